//! The widgets drawn over the world. They read a [`Status`] and return [`Action`]s, so they need no GPU.

mod controls;
mod flow_keys;
mod inspector;
mod obstacle_keys;
mod overlay;
mod part_keys;
mod plots;
mod question;
mod selection;
mod status;
mod style;
#[cfg(test)]
mod tests;
mod toolbox;
mod widgets;

use egui::{CollapsingHeader, Frame, ScrollArea, Ui};

pub use self::status::Status;
use self::style::{FILL, MARGIN};
use crate::app::action::Action;
use crate::app::tools::Tool;

/// The width of the panel, in logical pixels.
pub const WIDTH: f32 = 300.0;
/// This leaves room for a value with its unit, and for the longest key.
const SLIDER_WIDTH: f32 = 100.0;

#[derive(Debug, Default)]
pub struct Panel {
    pub is_hidden: bool,
    pub shows_help: bool,
    /// Whether the user has pressed a key or clicked in the world. The hint is shown until then.
    pub has_been_used: bool,
    /// Whether the plots were open when the panel was last shown.
    pub wants_plots: bool,
    /// The value of the count slider while it is dragged or typed in, before it is applied.
    pending_count: Option<f64>,
    /// Whether a part has been changed since the button was last up.
    is_changing_part: bool,
}

impl Panel {
    /// The width that the panel takes from the world, in logical pixels.
    pub fn width(&self) -> f32 {
        if self.is_hidden { 0.0 } else { WIDTH }
    }

    /// Lays out the widgets for one frame, and returns what the user asked for with them.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<Action> {
        let mut actions = Vec::new();
        self.wants_plots = false;
        if !self.is_hidden {
            let panel = egui::Panel::right("panel").exact_size(WIDTH).resizable(false).show_separator_line(false);
            panel.frame(Frame::new().fill(FILL).inner_margin(MARGIN)).show(ui, |ui| {
                let spacing = ui.spacing_mut();
                (spacing.slider_width, spacing.item_spacing.x, spacing.button_padding.x) = (SLIDER_WIDTH, 6.0, 6.0);
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.sections(ui, status, &mut actions));
            });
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
        overlay::show(ui, status, !self.has_been_used, &mut actions);
        if self.shows_help {
            overlay::help(ui, &mut actions);
        }
        if let Some(doing) = status.question {
            actions.extend(question::show(ui, doing).map(Action::Answer));
        }
        actions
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
        ui.separator();
        plots::figures(ui, status);
    }
}
