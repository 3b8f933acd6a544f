//! The compact panel of a small window: the tools, and the buttons that are needed most without a keyboard.

use egui::{Button, Ui};

use crate::app::action::Action;
use crate::app::panel::controls::pause_label;
use crate::app::panel::placement::Placement;
use crate::app::panel::status::Status;
use crate::app::panel::toolbox;
use crate::app::panel::widgets::cell_size;

const BUTTON_HEIGHT: f32 = 36.0;

pub fn show(ui: &mut Ui, status: &Status, placement: Placement, actions: &mut Vec<Action>) {
    let columns = match placement {
        Placement::Right { .. } => 2,
        Placement::Bottom { .. } => 6,
    };
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.button_padding.x) = (spacing.item_spacing.x, 0.0);
    let size = cell_size(ui, columns, BUTTON_HEIGHT);
    toolbox::tools(ui, status, size, actions);
    let buttons = [
        (pause_label(status), Action::TogglePause, true),
        ("Restart", Action::Restart, true),
        ("Undo", Action::Undo, status.history.can_undo()),
        ("Fit", Action::Fit, true),
        ("Help", Action::ToggleHelp, true),
        ("More", Action::ToggleCompact, true),
    ];
    ui.horizontal_wrapped(|ui| {
        for (name, action, is_enabled) in buttons {
            actions.extend(ui.add_enabled(is_enabled, Button::new(name).min_size(size)).clicked().then_some(action));
        }
    });
}
