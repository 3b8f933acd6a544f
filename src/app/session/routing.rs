//! Decides whether a window event goes to the GUI, to the world, or to both.

use glam::DVec2;
use winit::event::{Touch, TouchPhase, WindowEvent};
use winit::keyboard::NamedKey;

use crate::app::input::{Input, Keyboard};
use crate::app::session::display::Display;
use crate::app::view::View;
use crate::scene::Moves;

/// Passes `event` to the keyboard and the GUI as needed, and returns the input that is left for the session.
///
/// `pointer` is in physical pixels. `moves` is how the player moves, if the scene has one.
pub fn route(
    event: &WindowEvent,
    keyboard: &mut Keyboard,
    display: &mut Display,
    view: &View,
    pointer: Option<DVec2>,
    moves: Option<Moves>,
) -> Option<Input> {
    let mut is_for_gui = true;
    let input = match event {
        WindowEvent::ModifiersChanged(modifiers) => {
            keyboard.modifiers = modifiers.state();
            None
        }
        // A synthetic press is a key that was already down when the window took the focus.
        WindowEvent::KeyboardInput { is_synthetic: true, .. } => None,
        WindowEvent::KeyboardInput { event, .. } => {
            // Given Tab, egui would move its focus to a button, which would then take Space and Esc.
            is_for_gui = event.logical_key != NamedKey::Tab && display.gui_wants_keys();
            let is_for_world = !(is_for_gui && event.state.is_pressed()) || keyboard.shortcut(event).is_some();
            is_for_world.then(|| keyboard.handle_event(event, moves)).flatten().map(Input::Action)
        }
        _ => Input::from_event(event),
    };
    // egui follows one finger until it ends, so it must hear of an end that comes while the window is hidden.
    if is_for_gui && (display.is_visible(view) || matches!(event, WindowEvent::Touch(_))) {
        match *event {
            // egui keeps its button down after a cancelled touch, and a slider would then jump to the next one.
            WindowEvent::Touch(touch @ Touch { phase: TouchPhase::Cancelled, .. }) => {
                display.send_to_gui(&WindowEvent::Touch(Touch { phase: TouchPhase::Ended, ..touch }))
            }
            _ => display.send_to_gui(event),
        }
    }
    let is_over_gui = |pixel: DVec2| pixel.cmpge(view.camera.size().as_dvec2()).any() || display.gui_covers(pixel);
    input.filter(|input| !input.start(pointer).is_some_and(is_over_gui))
}
