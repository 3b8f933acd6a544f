//! All that is drawn over the world. It takes a [`Status`] and returns [`Action`]s, so it needs no GPU.

mod controls;
mod inspector;
mod overlay;
mod plots;
#[cfg(test)]
mod tests;

use egui::{Align2, CollapsingHeader, Color32, Frame, Ui, Window, vec2};

use super::action::Action;
use super::meters::Meters;
use super::tools::Tool;
use super::view::View;
use crate::scene::{Ball, Color, Player, World};

const WIDTH: f32 = 264.0;
const MARGIN: f32 = 10.0;

/// Something to tell the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
}

/// What there is to show.
#[derive(Clone, Copy, Debug)]
pub struct Status<'a> {
    pub scene: &'a str,
    pub world: &'a World,
    pub count: u32,
    pub next_id: u32,
    /// Where the count slider stands, or `None` where the count is fixed.
    pub wanted_count: Option<u64>,
    pub usual_ball: Ball,
    pub player: Option<&'a Player>,
    pub can_be_hurt: bool,
    pub tick: u64,
    pub paused: bool,
    pub pace: f64,
    pub tool: Tool,
    pub brush: f32,
    pub is_holding: bool,
    pub view: &'a View,
    pub meters: &'a Meters,
    pub adapter: &'a str,
    pub memory_bytes: u64,
    pub message: Option<&'a Message>,
}

#[derive(Debug, Default)]
pub struct Panel {
    pub is_hidden: bool,
    pub shows_help: bool,
    /// The hint stays until the user has done something.
    pub has_been_used: bool,
    /// Whether the plots were open when it was last shown.
    pub wants_plots: bool,
    /// While the slider is dragged or typed in.
    count: Option<f64>,
}

fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

fn frame(ui: &Ui) -> Frame {
    Frame::window(ui.style()).fill(Color32::from_rgb(0x17, 0x1b, 0x2b)).shadow(egui::Shadow::NONE)
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<Action> {
        let mut actions = Vec::new();
        self.wants_plots = false;
        overlay::show(ui, status, !self.has_been_used, &mut actions);
        if self.shows_help {
            overlay::help(ui, &mut actions);
        }
        if !self.is_hidden {
            let room = ui.ctx().content_rect().height() - 2.0 * MARGIN - 16.0;
            Window::new("ballstorm")
                .title_bar(false)
                .anchor(Align2::RIGHT_TOP, vec2(-MARGIN, MARGIN))
                .frame(frame(ui))
                .auto_sized()
                .show(ui.ctx(), |ui| {
                    ui.set_width(WIDTH);
                    ui.spacing_mut().slider_width = 120.0;
                    let scroll = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
                    scroll.show(ui, |ui| self.sections(ui, status, &mut actions));
                });
        }
        actions
    }

    fn sections(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        controls::scene(ui, status, &mut self.count, actions);
        controls::time(ui, status, actions);
        ui.separator();
        controls::tools(ui, status, actions);
        controls::paint(ui, status, actions);
        ui.separator();
        CollapsingHeader::new("Physics").show(ui, |ui| controls::physics(ui, status, actions));
        CollapsingHeader::new("Ball").default_open(true).show(ui, |ui| inspector::show(ui, status, actions));
        self.wants_plots =
            CollapsingHeader::new("Plots").show(ui, |ui| plots::show(ui, status.meters)).body_returned.is_some();
        ui.separator();
        plots::figures(ui, status);
    }
}
