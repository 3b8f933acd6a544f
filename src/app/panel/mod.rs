//! The widgets drawn over the world. They read a [`Status`] and return [`Action`]s, so they need no GPU.

mod compact;
mod controls;
mod flow_keys;
mod help;
mod inspector;
mod obstacle_keys;
mod overlay;
mod part_keys;
mod placement;
mod plots;
mod question;
mod selection;
mod status;
mod style;
#[cfg(test)]
mod tests;
mod toolbox;
mod widgets;

use egui::{Button, CollapsingHeader, Frame, ScrollArea, Ui, vec2};
use glam::Vec2;

pub use self::placement::WIDTH;
use self::placement::{Placement, is_small};
pub use self::status::Status;
use self::style::{FILL, MARGIN};
use crate::app::action::Action;
use crate::app::tools::Tool;
use crate::app::view::View;

/// This leaves room for a value with its unit, and for the longest key.
const SLIDER_WIDTH: f32 = 100.0;
/// The least height of a widget in a small window, which is likely to be used with a finger.
const FINGER_ROW_HEIGHT: f32 = 28.0;

#[derive(Debug, Default)]
pub struct Panel {
    pub is_hidden: bool,
    /// Whether the user has asked for the whole panel in a small window.
    pub is_expanded: bool,
    pub shows_help: bool,
    /// Whether the hint and the help speak of touch.
    pub has_seen_touch: bool,
    /// Whether the user has pressed a key or clicked in the world. The hint is shown until then.
    pub has_been_used: bool,
    /// Whether the plots were open when the panel was last shown.
    pub wants_plots: bool,
    /// The same for the plot of forces, which is apart from the others because measuring slows the ticks.
    pub wants_forces: bool,
    /// The value of the count slider while it is dragged or typed in, before it is applied.
    pending_count: Option<f64>,
    /// Whether a part has been changed since the button was last up.
    is_changing_part: bool,
}

impl Panel {
    pub fn new(expects_touch: bool) -> Self {
        Self { has_seen_touch: expects_touch, ..Self::default() }
    }

    /// What the panel takes from the world's width and height, in logical pixels.
    pub fn room(&self, view: &View) -> Vec2 {
        if self.is_hidden { Vec2::ZERO } else { self.placement(view).room() }
    }

    fn is_compact(&self, view: &View) -> bool {
        is_small(view.logical_size()) && !self.is_expanded
    }

    fn placement(&self, view: &View) -> Placement {
        Placement::new(view.logical_size(), self.is_compact(view))
    }

    /// Lays out the widgets for one frame, and returns what the user asked for with them.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<Action> {
        let mut actions = Vec::new();
        (self.wants_plots, self.wants_forces) = (false, false);
        let usual_height = egui::Spacing::default().interact_size.y;
        let row_height = if is_small(status.view.logical_size()) { FINGER_ROW_HEIGHT } else { usual_height };
        // Menus and boxes take their style from the context, and the panel from `ui`.
        ui.ctx().global_style_mut(|style| style.spacing.interact_size.y = row_height);
        ui.spacing_mut().interact_size.y = row_height;
        if !self.is_hidden {
            let panel = match self.placement(status.view) {
                Placement::Right { width } => egui::Panel::right("panel").exact_size(width),
                Placement::Bottom { height } => egui::Panel::bottom("sheet").exact_size(height),
            };
            let panel = panel.resizable(false).show_separator_line(false);
            panel
                .frame(Frame::new().fill(FILL).inner_margin(MARGIN))
                .show(ui, |ui| self.contents(ui, status, &mut actions));
        }
        // All the changes of one drag are one step to undo.
        let has_emitters = !status.parts.emitters.is_empty();
        self.is_changing_part |= actions.iter().any(|action| match action {
            Action::ChangeAll(_) => has_emitters,
            other => matches!(other, Action::ChangePart(_)),
        });
        if !ui.input(|input| input.pointer.any_down()) && std::mem::take(&mut self.is_changing_part) {
            actions.push(Action::EndStep);
        }
        overlay::show(ui, status, (!self.has_been_used).then(|| help::hint(status, self.has_seen_touch)), &mut actions);
        overlay::panel_button(ui, self.is_hidden, &mut actions);
        if self.shows_help {
            help::show(ui, self.has_seen_touch, &mut actions);
        }
        if let Some(doing) = status.question {
            actions.extend(question::show(ui, doing).map(Action::Answer));
        }
        actions
    }

    fn contents(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        let (placement, is_compact) = (self.placement(status.view), self.is_compact(status.view));
        let spare_width = (ui.available_width() + 2.0 * MARGIN - WIDTH).max(0.0);
        let spacing = ui.spacing_mut();
        spacing.slider_width = SLIDER_WIDTH + spare_width;
        (spacing.item_spacing.x, spacing.button_padding.x) = (6.0, 6.0);
        if is_small(status.view.logical_size()) && !is_compact {
            let less = ui.add_sized(vec2(ui.available_width(), FINGER_ROW_HEIGHT), Button::new("Less"));
            actions.extend(less.clicked().then_some(Action::ToggleCompact));
        }
        ScrollArea::vertical().id_salt(is_compact).auto_shrink(false).show(ui, |ui| {
            if is_compact { compact::show(ui, status, placement, actions) } else { self.sections(ui, status, actions) }
        });
    }

    fn sections(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        controls::scene(ui, status, &mut self.pending_count, actions);
        controls::time(ui, status, actions);
        ui.separator();
        toolbox::show(ui, status, actions);
        if status.tool == Tool::Select {
            part_keys::show(ui, status, actions);
        }
        ui.separator();
        controls::color_mode(ui, status, actions);
        ui.separator();
        CollapsingHeader::new("Physics").show(ui, |ui| controls::physics(ui, status, actions));
        CollapsingHeader::new("Ball").default_open(true).show(ui, |ui| inspector::show(ui, status, actions));
        self.wants_plots =
            CollapsingHeader::new("Plots").show(ui, |ui| plots::show(ui, status.meters)).body_returned.is_some();
        self.wants_forces =
            CollapsingHeader::new("Forces").show(ui, |ui| plots::forces(ui, status.meters)).body_returned.is_some();
        ui.separator();
        plots::figures(ui, status);
    }
}
