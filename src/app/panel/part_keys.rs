//! The keys of the selected part, and the buttons that add, copy and delete parts.

use egui::Ui;
use glam::DVec2;

use crate::app::action::Action;
use crate::app::panel::status::Status;
use crate::app::panel::widgets::{self, button, numbers, slider};
use crate::app::part::Part;
use crate::app::presets::{Preset, TURN_SPEED};
use crate::app::tools::snap;
use crate::scene::{Named, Obstacle, Outline, Patrol, Region, Shake, Turn};

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    ui.weak("Add:");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &(name, preset) in Preset::NAMES {
            actions.extend(ui.button(name).clicked().then_some(Action::AddPart(preset)));
        }
    });
    let Some(part) = status.part else {
        ui.weak("Click an obstacle to move or change it.");
        return;
    };
    ui.separator();
    let (mut edited, scale) = (part.clone(), status.view.px_per_logical_pixel());
    shape(ui, &mut edited, scale);
    motion(ui, &mut edited, scale);
    ui.horizontal(|ui| {
        shared(&mut edited, |it| Some(&mut it.color), |color| *color = widgets::color(ui, *color).unwrap_or(*color));
        shared(&mut edited, |it| Some(&mut it.solid), |solid| _ = ui.checkbox(solid, "solid"));
        if let [only] = &mut edited.0[..]
            && !matches!(only.outline, Outline::Ring { .. })
        {
            ui.checkbox(&mut only.falls, "falls");
        }
    });
    if status.player.is_some() {
        shared(&mut edited, |it| Some(&mut it.damage), |damage| _ = ui.add(slider(damage, 0.0..=10.0, "damage", "")));
    }
    actions.extend((edited != *part).then_some(Action::ChangePart(edited)));
    ui.horizontal(|ui| {
        actions.extend(button(ui, "Duplicate", "Ctrl+D", true).then_some(Action::DuplicatePart));
        actions.extend(button(ui, "Delete", "Delete", true).then_some(Action::DeletePart));
    });
}

/// Shows the first value of a key in the part, if there is one, and gives all its obstacles an edited value.
fn shared<T: Copy + PartialEq>(part: &mut Part, key: fn(&mut Obstacle) -> Option<&mut T>, edit: impl FnOnce(&mut T)) {
    let Some(&mut before) = part.0.iter_mut().find_map(key) else { return };
    let mut after = before;
    edit(&mut after);
    if after != before {
        part.0.iter_mut().filter_map(key).for_each(|value| *value = after);
    }
}

fn thickness_of(obstacle: &mut Obstacle) -> Option<&mut f64> {
    match &mut obstacle.outline {
        Outline::Segment { thickness, .. } | Outline::Ring { thickness, .. } => Some(thickness),
        Outline::Box(_) | Outline::Circle { .. } => None,
    }
}

fn point(ui: &mut Ui, key: &str, point: &mut DVec2, scale: f64) {
    numbers(ui, key, "px", point.as_mut(), scale);
}

fn shape(ui: &mut Ui, part: &mut Part, scale: f64) {
    if let [only] = &mut part.0[..] {
        outline(ui, &mut only.outline, scale);
        if !matches!(only.outline, Outline::Circle { .. }) {
            ui.add(slider(&mut only.angle, -180.0..=180.0, "angle", "").suffix("°"));
        }
    } else {
        let before = part.bounds().centre;
        let mut after = before;
        point(ui, "middle", &mut after, scale);
        if after != before {
            *part = part.moved(after - before);
        }
    }
    shared(part, thickness_of, |thickness| _ = ui.add(widgets::thickness(thickness, scale)));
}

fn outline(ui: &mut Ui, outline: &mut Outline, scale: f64) {
    ui.strong(outline.key());
    match outline {
        Outline::Box(Region { corner, size }) => {
            point(ui, "x, y", corner, scale);
            point(ui, "width, height", size, scale);
        }
        Outline::Segment { ends: [from, to], .. } => {
            point(ui, "x1, y1", from, scale);
            point(ui, "x2, y2", to, scale);
        }
        Outline::Circle { centre, radius } | Outline::Ring { centre, radius, .. } => {
            point(ui, "x, y", centre, scale);
            ui.add(slider(radius, scale..=500.0 * scale, "radius", "px").logarithmic(true));
        }
    }
    if let Outline::Ring { arc, .. } = outline {
        optional(ui, "arc", arc, [0.0, 180.0], |ui, arc| _ = numbers(ui, "from, to", "°", arc, 1.0));
    }
}

/// Shows a checkbox that gives a key the value `initial` or takes it away, and `edit` below it.
fn optional<T>(ui: &mut Ui, key: &str, value: &mut Option<T>, initial: T, edit: impl FnOnce(&mut Ui, &mut T)) {
    let mut is_set = value.is_some();
    if ui.checkbox(&mut is_set, key).changed() {
        *value = is_set.then_some(initial);
    }
    if let Some(value) = value {
        ui.indent(key, |ui| edit(ui, value));
    }
}

fn motion(ui: &mut Ui, part: &mut Part, scale: f64) {
    let (middle, length) = (part.bounds().centre, |pixels: f64| snap(pixels * scale, scale));
    // Each obstacle would turn about its own middle, so several need a pivot that they share.
    let turn = Turn { speed: TURN_SPEED, about: (part.0.len() > 1).then_some(middle) };
    shared(
        part,
        |it| Some(&mut it.turn),
        |value| {
            optional(ui, "turn", value, turn, |ui, Turn { speed, about }| {
                ui.add(slider(speed, -360.0..=360.0, "speed", "").suffix("°/s"));
                *about = widgets::pair(ui, "about", "px", about.unwrap_or(middle), scale).or(*about);
            })
        },
    );
    let patrol = Patrol { by: DVec2::X * length(200.0), speed: length(100.0) as f32 };
    shared(
        part,
        |it| Some(&mut it.patrol),
        |value| {
            optional(ui, "patrol", value, patrol, |ui, Patrol { by, speed }| {
                point(ui, "by", by, scale);
                ui.add(slider(speed, 0.0..=10.0 * patrol.speed, "speed", "px/s"));
            })
        },
    );
    let shake = Shake { by: DVec2::Y * length(4.0), frequency: 10.0 };
    shared(
        part,
        |it| Some(&mut it.shake),
        |value| {
            optional(ui, "shake", value, shake, |ui, Shake { by, frequency }| {
                point(ui, "by", by, scale);
                ui.add(slider(frequency, 0.0..=30.0, "frequency", "Hz"));
            })
        },
    );
}
