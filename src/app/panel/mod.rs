//! The widgets drawn over the world. They read a [`Status`] and return [`Action`]s, so they need no GPU.

mod controls;
mod inspector;
mod overlay;
mod plots;
mod status;
mod style;
#[cfg(test)]
mod tests;

use egui::{Align2, CollapsingHeader, Ui, Window, vec2};

pub use self::status::Status;
use self::style::{MARGIN, frame};
use crate::app::action::Action;

const WIDTH: f32 = 264.0;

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
}

impl Panel {
    /// Lays out the widgets for one frame, and returns what the user asked for with them.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<Action> {
        let mut actions = Vec::new();
        self.wants_plots = false;
        overlay::show(ui, status, !self.has_been_used, &mut actions);
        if self.shows_help {
            overlay::help(ui, &mut actions);
        }
        if !self.is_hidden {
            let max_height = ui.ctx().content_rect().height() - 2.0 * MARGIN - 16.0;
            Window::new("ballstorm")
                .title_bar(false)
                .anchor(Align2::RIGHT_TOP, vec2(-MARGIN, MARGIN))
                .frame(frame(ui))
                .auto_sized()
                .show(ui.ctx(), |ui| {
                    ui.set_width(WIDTH);
                    ui.spacing_mut().slider_width = 120.0;
                    let scroll = egui::ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height);
                    scroll.show(ui, |ui| self.sections(ui, status, &mut actions));
                });
        }
        actions
    }

    fn sections(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        controls::scene(ui, status, &mut self.pending_count, actions);
        controls::time(ui, status, actions);
        ui.separator();
        controls::tools(ui, status, actions);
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
