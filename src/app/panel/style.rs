//! The appearance that the panel and the overlays share.

use egui::{Color32, Frame, Ui};

use crate::scene::Color;

/// The gap between a widget and the edge of the window, in logical pixels.
pub const MARGIN: f32 = 10.0;
pub const FILL: Color32 = Color32::from_rgb(0x17, 0x1b, 0x2b);

pub fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn frame(ui: &Ui) -> Frame {
    Frame::window(ui.style()).fill(FILL).shadow(egui::Shadow::NONE)
}
