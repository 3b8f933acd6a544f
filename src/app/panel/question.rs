//! The question that comes before unsaved work is lost.

use egui::{Button, Id, Modal, Ui};

use crate::app::action::Answer;
use crate::app::panel::style::{MARGIN, frame, room_for_box};

const ANSWERS: [(&str, &str, Answer); 3] =
    [("Save…", "Enter", Answer::Save), ("Don't save", "N", Answer::Discard), ("Cancel", "Esc", Answer::Cancel)];

/// Asks whether to save before `doing` something, and returns the answer that was clicked.
pub fn show(ui: &Ui, doing: &str) -> Option<Answer> {
    let modal = Modal::new(Id::unique("question")).frame(frame(ui).inner_margin(2.0 * MARGIN));
    let (mut clicked, width) = (None, (room_for_box(ui).x - 2.0 * MARGIN).max(0.0));
    modal.show(ui.ctx(), |ui| {
        ui.set_max_width(width);
        ui.strong(format!("Save what you built before {doing}?"));
        ui.add_space(MARGIN);
        ui.horizontal_wrapped(|ui| {
            for (name, key, answer) in ANSWERS {
                clicked = ui.add(Button::new(name).shortcut_text(key)).clicked().then_some(answer).or(clicked);
            }
        });
    });
    clicked
}
