//! The choice of a tool, its settings, and undo.

use egui::{Button, Ui, Vec2};

use crate::app::action::Action;
use crate::app::panel::status::Status;
use crate::app::panel::widgets::{self, button, cell_size, color, slider};
use crate::app::tools::{Tool, ToolSettings};
use crate::scene::Named;

const TOOLS_IN_A_ROW: u8 = 3;
const TOOL_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    tools(ui, status, cell_size(ui, TOOLS_IN_A_ROW, TOOL_HEIGHT), actions);
    ui.horizontal(|ui| {
        actions.extend(button(ui, "Undo", "Ctrl+Z", status.history.can_undo()).then_some(Action::Undo));
        actions.extend(button(ui, "Redo", "Ctrl+Shift+Z", status.history.can_redo()).then_some(Action::Redo));
    });
    let edited = settings(ui, status);
    actions.extend((edited != status.settings).then_some(Action::ToolSettings(edited)));
}

/// Shows a button of this size for each tool.
pub fn tools(ui: &mut Ui, status: &Status, size: Vec2, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        for (&(name, tool), key) in Tool::NAMES.iter().zip(1..) {
            let choice = ui.add(Button::new(name).selected(tool == status.tool).min_size(size));
            actions.extend(choice.on_hover_text(format!("Key: {key}")).clicked().then_some(Action::Tool(tool)));
        }
    });
}

/// Shows the settings of the current tool, and returns all of them.
fn settings(ui: &mut Ui, status: &Status) -> ToolSettings {
    let mut settings = status.settings;
    if status.tool.radius(1.0).is_some() {
        let brush = egui::Slider::new(&mut settings.brush_radius, 4.0..=200.0).integer();
        ui.add(brush.suffix(" pixels").text("brush"));
    }
    let scale = status.view.px_per_logical_pixel();
    match status.tool {
        Tool::Pour => {
            let (mut radius, pixel) = (settings.pour_radius.unwrap_or(status.typical_radius), scale as f32);
            if ui.add(slider(&mut radius, 0.5 * pixel..=50.0 * pixel, "radius", "px").logarithmic(true)).changed() {
                settings.pour_radius = Some(radius);
            }
            ui.horizontal(|ui| {
                let shown = settings.pour_color.unwrap_or(status.typical_ball.color);
                settings.pour_color = color(ui, shown).or(settings.pour_color);
                let mut cycles = settings.pour_color.is_none();
                ui.checkbox(&mut cycles, "changes as you pour");
                settings.pour_color = (!cycles).then(|| settings.pour_color.unwrap_or(shown));
            });
        }
        Tool::Erase => _ = ui.checkbox(&mut settings.spares_balls, "spare the balls"),
        Tool::Wall => {
            let mut thickness = settings.thickness_at(scale);
            if ui.add(widgets::thickness(&mut thickness, scale)).changed() {
                settings.wall_thickness = Some(thickness);
            }
        }
        Tool::Grab | Tool::Blast | Tool::Select => {}
    }
    settings
}
