//! What the window says about its controls: the hint at the start, and the help.

use egui::{Align2, Grid, Label, ScrollArea, Ui, Vec2, Window};

use crate::app::action::Action;
use crate::app::panel::status::Status;
use crate::app::panel::style::{MARGIN, frame, room_for_box};
use crate::scene::Moves;

const COLUMN_GAP: f32 = 18.0;
/// What the help's title takes from its height, in logical pixels.
const TITLE_HEIGHT: f32 = 40.0;

const TOUCHES: &[(&str, &str)] =
    &[("one finger", "the current tool"), ("lift it while it moves", "throw the ball"), ("two fingers", "pan, zoom")];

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
    #[cfg(not(browser))]
    ("F9", "start or end a video"),
    ("F11, F12", "full screen, screenshot"),
    ("Ctrl+O, Ctrl+Shift+S", "open a file, save as a scene"),
    ("Ctrl+S", "save a snapshot"),
    ("drop a file", "open a .toml, .csv or .snap"),
    #[cfg(not(browser))]
    ("Esc or Q", "quit"),
];

const RECIPES: [&str; 3] = [
    "To build a machine, choose the scene empty and press 6. An emitter is a spout, and a sink is a drain.",
    "To have balls settle into a picture, let an emitter fill the world, save the scene, and run:",
    "ballstorm run mine.toml --ticks 1200 --paint face.png --out face.mp4",
];

pub fn hint(status: &Status, has_seen_touch: bool) -> &'static str {
    match status.player.map(|player| player.moves) {
        _ if has_seen_touch => "Drag a ball with one finger to throw it. Two fingers pan and zoom.",
        Some(Moves::Platform) => "Arrows walk and jump. Drag a ball to throw it. F1 for help.",
        Some(Moves::Free) => "Arrows steer. Drag a ball to throw it. F1 for help.",
        None => "Drag a ball to throw it. Keys 1 to 6 choose a tool. F1 for help.",
    }
}

pub fn show(ui: &Ui, has_seen_touch: bool, actions: &mut Vec<Action>) {
    let (mut is_open, room) = (true, room_for_box(ui));
    let window =
        Window::new("Controls").open(&mut is_open).anchor(Align2::CENTER_CENTER, Vec2::ZERO).collapsible(false);
    window.order(egui::Order::Foreground).frame(frame(ui)).auto_sized().show(ui.ctx(), |ui| {
        ui.set_max_width(room.x);
        let height = (room.y - TITLE_HEIGHT).max(0.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let grid = Grid::new("keys").spacing([COLUMN_GAP, 3.0]).max_col_width((room.x - COLUMN_GAP).max(0.0) / 2.0);
            grid.min_row_height(18.0).show(ui, |ui| {
                for &(keys, effect) in TOUCHES.iter().filter(|_| has_seen_touch).chain(KEYS) {
                    ui.strong(keys);
                    ui.label(effect);
                    ui.end_row();
                }
            });
            ui.add_space(MARGIN);
            RECIPES.into_iter().for_each(|line| _ = ui.add(Label::new(line).wrap()));
        });
    });
    actions.extend((!is_open).then_some(Action::ToggleHelp));
}
