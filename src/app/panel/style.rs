//! The appearance that the panel and the overlays share.

use egui::{Color32, Frame, Ui, Vec2};

use crate::scene::Color;

/// The gap between a widget and the edge of the window, in logical pixels.
pub const MARGIN: f32 = 10.0;
pub const FILL: Color32 = Color32::from_rgb(0x17, 0x1b, 0x2b);

pub fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The most that a framed box may hold and still leave a gap to the edges of the window.
pub fn room_for_box(ui: &Ui) -> Vec2 {
    (ui.ctx().content_rect().size() - Vec2::splat(4.0 * MARGIN)).max(Vec2::ZERO)
}

pub fn frame(ui: &Ui) -> Frame {
    Frame::window(ui.style()).fill(FILL).shadow(egui::Shadow::NONE)
}
