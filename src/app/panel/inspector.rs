//! The inspector, which shows and edits the selected ball's properties.

use egui::{DragValue, Ui};
use glam::Vec2;

use crate::app::action::Action;
use crate::app::panel::controls::material;
use crate::app::panel::status::Status;
use crate::app::panel::widgets::{self, choices, pair, slider};
use crate::scene::Ball;
use crate::sim::Change;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let view = status.view;
    ui.horizontal(|ui| {
        let label = ui.label("id");
        let mut id = view.selected.map_or(-1.0, f64::from);
        let field = DragValue::new(&mut id)
            .range(-1.0..=f64::from(status.next_id) - 1.0)
            .update_while_editing(false)
            .custom_formatter(|id, _| if id < 0.0 { "none".into() } else { format!("{id:.0}") });
        if ui.add(field).labelled_by(label.id).changed() {
            actions.push(Action::Select((id >= 0.0).then_some(id.round() as u32)));
        }
        if view.selected.is_some() {
            actions.extend(ui.selectable_label(view.follows, "Follow").clicked().then_some(Action::ToggleFollow));
        } else {
            ui.weak("Grab one, or type its id.");
        }
    });
    if let Some((id, sample)) = view.selected.zip(view.sample) {
        let change = properties(ui, sample.ball, status.world.spin);
        actions.extend((change != Change::default()).then_some(Action::ChangeOne { id, change }));
    }
}

fn properties(
    ui: &mut Ui,
    Ball { position, velocity, mut angle, mut spin, mut radius, mut mass, color, shape, retention, friction, .. }: Ball,
    has_spin: bool,
) -> Change {
    let position = pair(ui, "position", "px", position, 1.0);
    let velocity: Option<Vec2> =
        pair(ui, "velocity", "px/s", velocity.as_dvec2(), 1.0).map(|velocity| velocity.as_vec2());
    let angle = (has_spin && ui.add(slider(&mut angle, 0.0..=360.0, "angle", "°")).changed()).then_some(angle);
    let spin = (has_spin && ui.add(slider(&mut spin, -3600.0..=3600.0, "spin", "°/s")).changed()).then_some(spin);
    let radius = ui.add(slider(&mut radius, 0.5..=100.0, "radius", "px").logarithmic(true)).changed().then_some(radius);
    let mass = ui.add(slider(&mut mass, 0.1..=1e5, "mass", "").logarithmic(true)).changed().then_some(mass);
    let material = material(ui, retention, friction).unwrap_or_default();
    let color = widgets::color(ui, color);
    let shape = ui.horizontal(|ui| choices(ui, shape)).inner;
    Change { position, velocity, angle, spin, radius, mass, color, shape, ..material }
}
