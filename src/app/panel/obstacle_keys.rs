//! The keys of selected obstacles.

use egui::Ui;
use glam::DVec2;

use crate::app::panel::status::Status;
use crate::app::panel::widgets::{self, numbers, optional, point, slider};
use crate::app::part::Group;
use crate::app::presets::TURN_SPEED;
use crate::app::tools::snap;
use crate::scene::{Obstacle, Outline, Patrol, Shake, Turn};

pub fn show(ui: &mut Ui, status: &Status, part: &mut Group) {
    let scale = status.view.px_per_logical_pixel();
    shape(ui, part, scale);
    motion(ui, part, scale);
    ui.horizontal(|ui| {
        shared(part, |it| Some(&mut it.color), |color| *color = widgets::color(ui, *color).unwrap_or(*color));
        shared(part, |it| Some(&mut it.solid), |solid| _ = ui.checkbox(solid, "solid"));
        if let [only] = &mut part.0[..]
            && !matches!(only.outline, Outline::Ring { .. })
        {
            ui.checkbox(&mut only.falls, "falls");
        }
    });
    if status.player.is_some() {
        shared(part, |it| Some(&mut it.damage), |damage| _ = ui.add(slider(damage, 0.0..=10.0, "damage", "")));
    }
}

/// Shows the first value of a key in the part, if there is one, and gives all its obstacles an edited value.
fn shared<T: Copy + PartialEq>(part: &mut Group, key: fn(&mut Obstacle) -> Option<&mut T>, edit: impl FnOnce(&mut T)) {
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

fn shape(ui: &mut Ui, part: &mut Group, scale: f64) {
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
        Outline::Box(region) => widgets::region(ui, region, scale),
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

fn motion(ui: &mut Ui, part: &mut Group, scale: f64) {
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
