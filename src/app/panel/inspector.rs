//! The inspector, which shows and edits the selected ball's properties.

use egui::{DragValue, Ui};
use glam::{DVec2, Vec2};

use crate::app::action::Action;
use crate::app::panel::controls::{choices, material, slider};
use crate::app::panel::status::Status;
use crate::scene::{Ball, Color};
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
        let change = properties(ui, sample.ball);
        actions.extend((change != Change::default()).then_some(Action::ChangeOne { id, change }));
    }
}

/// Shows a field each for x and y, and returns the vector if either was edited.
fn pair(ui: &mut Ui, name: &str, value: DVec2) -> Option<DVec2> {
    let mut parts = value.to_array();
    let changed = ui.horizontal(|ui| {
        let fields = parts
            .each_mut()
            .map(|part| ui.add_sized([60.0, 18.0], DragValue::new(part).fixed_decimals(1).update_while_editing(false)));
        let label = ui.label(name).id;
        fields.map(|field| field.labelled_by(label).changed()).contains(&true)
    });
    changed.inner.then_some(parts.into())
}

fn properties(
    ui: &mut Ui,
    Ball { position, velocity, mut radius, mut mass, color, shape, retention, friction }: Ball,
) -> Change {
    let position = pair(ui, "position", position);
    let velocity: Option<Vec2> = pair(ui, "velocity", velocity.as_dvec2()).map(|velocity| velocity.as_vec2());
    let radius = ui.add(slider(&mut radius, 0.5..=100.0, "radius").logarithmic(true)).changed().then_some(radius);
    let mass = ui.add(slider(&mut mass, 0.1..=1e5, "mass").logarithmic(true)).changed().then_some(mass);
    let material = material(ui, retention, friction).unwrap_or_default();
    let (color, shape) = ui
        .horizontal(|ui| {
            let mut bytes = color.0;
            (ui.color_edit_button_srgb(&mut bytes).changed().then_some(Color(bytes)), choices(ui, shape))
        })
        .inner;
    Change { position, velocity, radius, mass, color, shape, ..material }
}
