//! The controls for the scene, time, the colours and the physics.

use egui::{Button, ComboBox, Sense, Slider, SliderClamping, Ui, vec2};
use glam::Vec2;

use crate::app::action::Action;
use crate::app::loaded_scene::Balls;
use crate::app::panel::status::Status;
use crate::app::panel::style::{color32, room_for_box};
use crate::app::panel::widgets::{button, choices, slider};
use crate::render::{ColorMode, Coloring, ramp_color};
use crate::scene::{BUILT_IN, parse_count};
use crate::sim::Change;
use crate::units::short_count;

/// The top of the count slider. A larger count can be typed.
const MAX_SLIDER_COUNT: f64 = 1e8;
const TIME_SCALES: [(&str, f64); 3] = [("1x", 1.0), ("1/4", 0.25), ("1/10", 0.1)];

pub fn scene(ui: &mut Ui, status: &Status, pending: &mut Option<f64>, actions: &mut Vec<Action>) {
    let list_height = room_for_box(ui).y.min(400.0);
    ui.horizontal(|ui| {
        ComboBox::from_label("scene").selected_text(status.scene).width(120.0).height(list_height).truncate().show_ui(
            ui,
            |ui| {
                for scene in BUILT_IN {
                    if ui
                        .selectable_label(scene.name == status.scene, scene.name)
                        .on_hover_text(scene.summary())
                        .clicked()
                    {
                        actions.push(Action::Open(scene.name.into()));
                    }
                }
            },
        );
        ui.menu_button("File", |ui| file_menu(ui, actions));
        actions.extend(ui.button("Help").on_hover_text("F1").clicked().then_some(Action::ToggleHelp));
    });
    #[cfg(browser)]
    ui.horizontal(|ui| {
        let link = ui.button("Copy link").on_hover_text("An address that opens this scene as you built it");
        actions.extend(link.clicked().then_some(Action::CopyLink));
        actions.extend(ui.button("Benchmark").on_hover_text("Scores this GPU").clicked().then_some(Action::Benchmark));
    });
    let Some(wanted) = status.requested_count else { return };
    let mut count = pending.unwrap_or(wanted as f64);
    let slider = Slider::new(&mut count, 1.0..=MAX_SLIDER_COUNT)
        .logarithmic(true)
        .clamping(SliderClamping::Never)
        .update_while_editing(false)
        .custom_formatter(|count, _| short_count(count.round() as u64))
        .custom_parser(|text| parse_count(text).ok().map(|count| count as f64))
        .text("balls");
    let row = ui.horizontal(|ui| {
        (ui.add(slider), ui.button("auto").on_hover_text("As many as this GPU moves smoothly").clicked())
    });
    let (response, is_automatic) = row.inner;
    actions.extend(is_automatic.then_some(Action::AutoCount));
    *pending = response.changed().then_some(count).or(*pending);
    // Rebuilding the scene can take seconds, so the count is applied only when the button is released.
    if !ui.input(|input| input.pointer.any_down()) {
        actions.extend(pending.take().map(|count| Action::Count(count.round() as u64)));
    }
}

fn file_menu(ui: &mut Ui, actions: &mut Vec<Action>) {
    for (name, key, action) in [
        ("Open…", "Ctrl+O", Action::Browse),
        ("Save as a scene…", "Ctrl+Shift+S", Action::SaveScene(None)),
        ("Save with the balls as they are…", "", Action::SaveScene(Some(Balls::Current))),
        ("Save a snapshot", "Ctrl+S", Action::Save),
        ("Save a screenshot", "F12", Action::Screenshot),
    ] {
        actions.extend(ui.add(Button::new(name).shortcut_text(key)).clicked().then_some(action));
    }
}

pub fn pause_label(status: &Status) -> &'static str {
    if status.paused { "Play" } else { "Pause" }
}

pub fn time(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        let pause = pause_label(status);
        for (name, key, action) in
            [(pause, "P", Action::TogglePause), ("Step", ".", Action::Step), ("Restart", "R", Action::Restart)]
        {
            actions.extend(button(ui, name, key, true).then_some(action));
        }
        for (name, time_scale) in TIME_SCALES {
            actions.extend(
                ui.selectable_label(status.time_scale == time_scale, name)
                    .clicked()
                    .then_some(Action::TimeScale(time_scale)),
            );
        }
    });
}

pub fn color_mode(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.label("Colour by");
        actions.extend(choices::<ColorMode>(ui, status.view.color_mode).map(Action::ColorMode));
    });
    let top = match status.view.style().coloring {
        Coloring::Own => return,
        Coloring::Pressure(_) if !status.world.collisions => {
            ui.weak("Pressure needs collisions.");
            return;
        }
        Coloring::Speed(top) => format!("{} px/s", short_count(top as u64)),
        Coloring::Pressure(top) => format!("{} mass/s²", short_count(top as u64)),
    };
    ui.horizontal(|ui| {
        ui.label("0");
        let (bar, _) = ui.allocate_exact_size(vec2(140.0, 10.0), Sense::hover());
        for step in 0..70_u8 {
            let piece = egui::Rect::from_min_size(bar.min + vec2(2.0 * f32::from(step), 0.0), vec2(2.5, bar.height()));
            ui.painter().rect_filled(piece, 0, color32(ramp_color(f64::from(step) / 69.0)));
        }
        ui.label(top);
    });
}

pub fn physics(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let mut world = status.world.clone();
    let Vec2 { x, y } = &mut world.gravity;
    let edited = [
        ui.add(slider(x, -3000.0..=3000.0, "gravity x", "px/s²")),
        ui.add(slider(y, -3000.0..=3000.0, "gravity y", "px/s²")),
        ui.add(slider(&mut world.drag, 0.0..=5.0, "drag", "/s")),
        ui.add(slider(&mut world.bounce_stop, 0.0..=200.0, "bounce_stop", "px/s")),
        ui.add(slider(&mut world.contact_friction, 0.0..=1.0, "contact_friction", ""))
            .on_hover_text("Friction between balls that press on each other"),
        ui.checkbox(&mut world.collisions, "collisions"),
    ];
    let resistance =
        world.spin.then(|| ui.add(slider(&mut world.rolling_resistance, 0.0..=1.0, "rolling_resistance", "")));
    actions.extend(edited.iter().chain(&resistance).any(egui::Response::changed).then_some(Action::World(world)));
    ui.weak("For every ball:");
    actions.extend(material(ui, status.typical_ball.retention, status.typical_ball.friction).map(Action::ChangeAll));
}

/// Shows the sliders for retention and friction, and returns the change if either was edited.
pub fn material(ui: &mut Ui, mut retention: f32, mut friction: f32) -> Option<Change> {
    let retention = ui.add(slider(&mut retention, 0.0..=1.0, "retention", "")).changed().then_some(retention);
    let friction = ui.add(slider(&mut friction, 0.0..=500.0, "friction", "px/s²")).changed().then_some(friction);
    retention.or(friction).map(|_| Change { retention, friction, ..Change::default() })
}
