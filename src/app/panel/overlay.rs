//! The overlays outside the panel: the trail, the brush, health, the hint, messages and the panel's button.

use egui::{
    Align2, Area, Button, Color32, CursorIcon, Id, LayerId, Pos2, ProgressBar, Stroke, TextWrapMode, Ui, Vec2, vec2,
};
use glam::DVec2;

use crate::app::action::Action;
use crate::app::panel::selection;
use crate::app::panel::status::Status;
use crate::app::panel::style::{FILL, MARGIN, color32, frame};
use crate::app::tools::Tool;

const ERROR: Color32 = Color32::from_rgb(0xff, 0x8f, 0x80);
const HEALTH: Color32 = Color32::from_rgb(0xc2, 0x3b, 0x4e);

pub fn show(ui: &mut Ui, status: &Status, hint: Option<&str>, actions: &mut Vec<Action>) {
    marks(ui, status);
    if let Some((player, state)) = status.player.zip(status.view.player).filter(|_| status.can_be_hurt) {
        note(ui, "health", Align2::LEFT_TOP, vec2(MARGIN, MARGIN), false, |ui| {
            let bar = ProgressBar::new(state.health / player.health).desired_width(160.0).fill(HEALTH);
            ui.add(bar.text(format!("Health {}", (state.health * 100.0).round() / 100.0)));
        });
    }
    let (bottom, width) = (vec2(0.0, -MARGIN), ui.available_width());
    if let Some(message) = status.message {
        note(ui, "message", Align2::CENTER_BOTTOM, bottom, true, |ui| {
            ui.set_max_width(0.8 * width);
            ui.colored_label(if message.is_error { ERROR } else { Color32::WHITE }, &message.text);
            actions.extend((message.is_error && ui.button("Dismiss").clicked()).then_some(Action::Dismiss));
        });
    } else if let Some(hint) = hint {
        note(ui, "hint", Align2::CENTER_BOTTOM, bottom, false, |ui| {
            ui.set_max_width((width - 4.0 * MARGIN).max(0.0));
            ui.label(hint);
        });
    }
}

/// Shows the button that hides and shows the panel, in a corner of the world.
pub fn panel_button(ui: &Ui, is_hidden: bool, actions: &mut Vec<Action>) {
    let name = if is_hidden { "Show panel" } else { "Hide panel" };
    area(ui, "panel button", Align2::RIGHT_TOP, vec2(-MARGIN, MARGIN)).show(ui.ctx(), |ui| {
        let button = ui.add(Button::new(name).fill(FILL).wrap_mode(TextWrapMode::Extend));
        actions.extend(button.on_hover_text("Key: Tab").clicked().then_some(Action::TogglePanel));
    });
}

/// A place at a corner or an edge of what the panel leaves of the window.
fn area(ui: &Ui, name: &str, corner: Align2, offset: Vec2) -> Area {
    Area::new(Id::unique(name)).anchor(corner, offset).constrain_to(ui.available_rect_before_wrap())
}

/// Shows a small framed box at a corner or an edge of the window.
fn note(ui: &Ui, name: &str, corner: Align2, offset: Vec2, takes_clicks: bool, add: impl FnOnce(&mut Ui)) {
    area(ui, name, corner, offset).interactable(takes_clicks).show(ui.ctx(), |ui| frame(ui).show(ui, add));
}

/// Draws the selected ball's trail and the brush's outline, and sets the cursor.
fn marks(ui: &Ui, status: &Status) {
    let (context, view) = (ui.ctx(), status.view);
    let painter = context.layer_painter(LayerId::background()).with_clip_rect(ui.available_rect_before_wrap());
    let on_screen =
        |point: &DVec2| Pos2::from((view.camera.screen_from_world(*point) / view.display_scale).as_vec2().to_array());
    if status.tool == Tool::Select {
        selection::paint(&painter, status, on_screen);
    }
    if let Some(sample) = view.sample {
        let color = color32(sample.ball.color).lerp_to_gamma(Color32::WHITE, 0.5);
        for (index, (from, to)) in view.trail.iter().zip(view.trail.iter().skip(1)).enumerate() {
            let strength = (index + 1) as f32 / view.trail.len() as f32;
            painter.line_segment([from, to].map(on_screen), Stroke::new(2.0, color.gamma_multiply(strength)));
        }
    }
    let pointer = context.pointer_hover_pos().filter(|_| !context.is_pointer_over_egui());
    if let Some((pointer, radius)) = pointer.zip(status.tool.radius(status.settings.brush_radius.into())) {
        painter.circle_stroke(pointer, radius as f32, Stroke::new(1.5, Color32::from_white_alpha(140)));
    }
    if status.is_holding {
        context.set_cursor_icon(CursorIcon::Grabbing);
    }
}
