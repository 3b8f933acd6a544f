//! The keys of a selected emitter or sink.

use egui::{CollapsingHeader, TextEdit, Ui};
use glam::DVec2;
use indicatif::HumanCount;

use crate::app::panel::status::Status;
use crate::app::panel::widgets::{self, optional, pair, point, slider};
use crate::app::part::aim;
use crate::app::select::Place;
use crate::app::tools::snap;
use crate::scene::limits::{self, Limit};
use crate::scene::{Color, Emitter, Named, Shape, Sink, Span, Swarm};

/// A `total` that is switched on starts at this many seconds' worth of balls.
const TOTAL_SECONDS: f64 = 30.0;

pub fn emitter(ui: &mut Ui, status: &Status, emitter: &mut Emitter) {
    let (world, scale) = (status.world, status.view.px_per_logical_pixel());
    ui.strong("emitter");
    point(ui, "position", &mut emitter.position, scale);
    emitter.position = emitter.position.clamp(world.corner(), world.size);
    if let Some(velocity) = pair(ui, "velocity", "px/s", emitter.mean_velocity(), scale) {
        aim(emitter, velocity);
    }
    ui.add(slider(&mut emitter.rate, 1.0..=limits::RATE.high, "rate", "/s").logarithmic(true));
    span(ui, limits::RADIUS, "px", &mut emitter.balls.radius, scale / 20.0);
    span(ui, limits::RETENTION, "", &mut emitter.balls.retention, 0.005);
    colors(ui, &mut emitter.balls.colors);
    let width = snap(emitter.width_in(world), scale);
    optional(ui, "width", &mut emitter.width, width, |ui, width| {
        ui.add(slider(width, scale..=1000.0 * scale, "across", "px").logarithmic(true));
    });
    optional(ui, "total", &mut emitter.total, (TOTAL_SECONDS * emitter.rate).ceil() as u64, |ui, total| {
        ui.add(slider(total, 1..=1_000_000, "in all", "").logarithmic(true));
    });
    CollapsingHeader::new("More keys").show(ui, |ui| {
        ui.add(slider(&mut emitter.start, 0.0..=60.0, "start", "s"));
        if world.spin {
            span(ui, limits::spin_at(emitter.balls.radius.high), "°/s", &mut emitter.balls.spin, 5.0);
        }
        rarer_keys(ui, &mut emitter.balls, scale);
    });
}

fn rarer_keys(ui: &mut Ui, Swarm { speed, friction, mass, radius, shapes, .. }: &mut Swarm, scale: f64) {
    span(ui, limits::SPEED, "px/s", speed, scale);
    span(ui, limits::FRICTION, "px/s²", friction, scale);
    let usual = radius.mean_square();
    optional(ui, "mass", mass, (usual as f32).into(), |ui, mass| {
        span(ui, Limit { key: "from, to", ..limits::MASS }, "", mass, usual / 50.0)
    });
    ui.horizontal_wrapped(|ui| {
        for &(name, shape) in Shape::NAMES {
            let mut is_used = shapes.contains(&shape);
            if !ui.checkbox(&mut is_used, name).changed() {
                continue;
            } else if is_used {
                shapes.push(shape);
            } else if shapes.iter().any(|&other| other != shape) {
                shapes.retain(|&other| other != shape);
            }
        }
    });
}

/// Shows both ends of a range. One that is moved past the other takes that along.
fn span(ui: &mut Ui, limit: Limit, unit: &str, span: &mut Span, speed: f64) {
    let before = DVec2::new(span.low.into(), span.high.into());
    let Some(after) = pair(ui, limit.key, unit, before, speed) else { return };
    let [low, high] = after.to_array().map(|end| end.clamp(limit.low, limit.high) as f32);
    *span = if after.x == before.x { Span::new(low.min(high), high) } else { Span::new(low, high.max(low)) };
}

fn colors(ui: &mut Ui, colors: &mut Vec<Color>) {
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().interact_size.x, ui.spacing_mut().item_spacing.x) = (18.0, 3.0);
        ui.label("color");
        for Color(bytes) in colors.iter_mut() {
            let mut edited = *bytes;
            if ui.color_edit_button_srgb(&mut edited).changed() {
                *bytes = edited;
            }
        }
        if ui.button("+").on_hover_text("One more colour").clicked() {
            colors.extend(colors.last().copied());
        }
        if ui.add_enabled(colors.len() > 1, egui::Button::new("−")).on_hover_text("One colour less").clicked() {
            colors.pop();
        }
    });
}

pub fn sink(ui: &mut Ui, status: &Status, sink: &mut Sink) {
    ui.strong("sink");
    widgets::region(ui, &mut sink.region, status.view.px_per_logical_pixel());
    name(ui, &mut sink.name);
    ui.checkbox(&mut sink.remove, "remove").on_hover_text("Otherwise it only counts");
    if let Some(&Place::Sink(index)) = status.place
        && let Some(&count) = status.view.sunk.latest().get(index)
    {
        ui.weak(format!("{} balls have entered", HumanCount(count)));
    }
}

/// Shows a field for a name, which is taken when the field is left.
fn name(ui: &mut Ui, name: &mut Option<String>) {
    let id = ui.scope_id().with("name");
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).or(name.clone()).unwrap_or_default();
    let field = ui.horizontal(|ui| {
        ui.add(TextEdit::singleline(&mut text).hint_text("Enter sets it").desired_width(162.0))
            .labelled_by(ui.label("name").id)
    });
    if field.inner.lost_focus() {
        *name = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    } else if field.inner.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    }
}
