//! The overlays outside the panel: the trail, the brush, health, the hint, messages and help.

use egui::{Align2, Area, Color32, CursorIcon, Grid, Id, LayerId, Pos2, ProgressBar, Stroke, Ui, Vec2, Window, vec2};
use glam::DVec2;

use crate::app::action::Action;
use crate::app::panel::selection;
use crate::app::panel::status::Status;
use crate::app::panel::style::{MARGIN, color32, frame};
use crate::app::tools::Tool;
use crate::scene::Moves;

const ERROR: Color32 = Color32::from_rgb(0xff, 0x8f, 0x80);
const HEALTH: Color32 = Color32::from_rgb(0xc2, 0x3b, 0x4e);

const KEYS: &[(&str, &str)] = &[
    ("left drag", "the current tool"),
    ("1 to 5", "grab, pour, erase, blast (Shift attracts), draw a wall"),
    ("6", "select a part, or add one from the panel"),
    ("drag it, a square, the dot", "move, resize, turn it (Shift turns by 15°)"),
    ("Delete, Ctrl+D", "delete, duplicate it"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo what you built"),
    ("right drag, wheel", "pan, zoom"),
    ("Space or P, ., R", "pause, one tick, restart"),
    ("F, Home", "follow the selected ball, fit the world"),
    ("arrows or A, D, W, S", "steer the player"),
    ("Up, W or Space", "jump, and then only P pauses"),
    ("Tab, F1", "the panel, this help"),
    ("F9, F11, F12", "start or end a video, full screen, screenshot"),
    ("Ctrl+O, Ctrl+Shift+S", "open a file, save as a scene"),
    ("Ctrl+S", "save a snapshot"),
    ("drop a file", "open a .toml, .csv or .snap"),
    ("Esc or Q", "quit"),
];

const RECIPES: [&str; 3] = [
    "To build a machine, choose the scene empty and press 6. An emitter is a spout, and a sink is a drain.",
    "To have balls settle into a picture, let an emitter fill the world, save the scene, and run:",
    "ballstorm run mine.toml --ticks 1200 --paint face.png --out face.mp4",
];

pub fn show(ui: &mut Ui, status: &Status, shows_hint: bool, actions: &mut Vec<Action>) {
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
    } else if shows_hint {
        let hint = match status.player.map(|player| player.moves) {
            Some(Moves::Platform) => "Arrows walk and jump. Drag a ball to throw it. F1 for help.",
            Some(Moves::Free) => "Arrows steer. Drag a ball to throw it. F1 for help.",
            None => "Drag a ball to throw it. Keys 1 to 6 choose a tool. F1 for help.",
        };
        note(ui, "hint", Align2::CENTER_BOTTOM, bottom, false, |ui| _ = ui.add(egui::Label::new(hint).extend()));
    }
}

/// Shows a small framed box at a corner or an edge of the window.
fn note(ui: &Ui, name: &str, corner: Align2, offset: Vec2, takes_clicks: bool, add: impl FnOnce(&mut Ui)) {
    Area::new(Id::unique(name))
        .anchor(corner, offset)
        .constrain_to(ui.available_rect_before_wrap())
        .interactable(takes_clicks)
        .show(ui.ctx(), |ui| frame(ui).show(ui, add));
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

pub fn help(ui: &mut Ui, actions: &mut Vec<Action>) {
    let mut is_open = true;
    let window =
        Window::new("Controls").open(&mut is_open).anchor(Align2::CENTER_CENTER, Vec2::ZERO).collapsible(false);
    window.order(egui::Order::Foreground).frame(frame(ui)).auto_sized().show(ui.ctx(), |ui| {
        Grid::new("keys").spacing([18.0, 3.0]).show(ui, |ui| {
            for &(keys, effect) in KEYS {
                ui.strong(keys);
                ui.label(effect);
                ui.end_row();
            }
        });
        ui.add_space(MARGIN);
        RECIPES.into_iter().for_each(|line| _ = ui.add(egui::Label::new(line).extend()));
    });
    actions.extend((!is_open).then_some(Action::ToggleHelp));
}
