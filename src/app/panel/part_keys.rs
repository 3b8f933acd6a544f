//! The buttons that add, copy and delete parts, and the keys of the selected one between them.

use egui::Ui;

use crate::app::action::Action;
use crate::app::panel::status::Status;
use crate::app::panel::widgets::button;
use crate::app::panel::{flow_keys, obstacle_keys};
use crate::app::part::Part;
use crate::app::presets::Preset;
use crate::scene::Named;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    ui.weak("Add:");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &(name, preset) in Preset::NAMES {
            let choice = match preset {
                Preset::Emitter => ui.button(name).on_hover_text("A spout that makes balls"),
                Preset::Sink => ui.button(name).on_hover_text("A drain that counts and erases balls"),
                _ => ui.button(name),
            };
            actions.extend(choice.clicked().then_some(Action::AddPart(preset)));
        }
    });
    let Some(part) = status.part else {
        ui.weak("Click a part to move or change it.");
        return;
    };
    ui.separator();
    let mut edited = part.clone();
    // What is half typed into a key of one part must not go to the next that is selected.
    ui.push_id(status.place, |ui| match &mut edited {
        Part::Obstacles(group) => obstacle_keys::show(ui, status, group),
        Part::Emitter(emitter) => flow_keys::emitter(ui, status, emitter),
        Part::Sink(sink) => flow_keys::sink(ui, status, sink),
    });
    actions.extend((edited != *part).then(|| Action::ChangePart(Box::new(edited))));
    ui.horizontal(|ui| {
        actions.extend(button(ui, "Duplicate", "Ctrl+D", true).then_some(Action::DuplicatePart));
        actions.extend(button(ui, "Delete", "Delete", true).then_some(Action::DeletePart));
    });
}
