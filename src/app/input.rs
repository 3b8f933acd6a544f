//! Translates window events and keys into what the user means by them.

use glam::{DVec2, UVec2, Vec2};
use web_time::Instant;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use crate::app::action::{Action, Answer};
use crate::app::tools::Tool;
use crate::app::touch::Touch;
use crate::scene::{Moves, Named};
use crate::sim::Steering;

const ZOOM_PER_NOTCH: f64 = 1.25;
/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 50.0;

/// A window event with the time at which the main thread received it.
#[derive(Debug)]
pub struct TimedEvent {
    pub time: Instant,
    pub event: WindowEvent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// The pointer moved to this position, in physical pixels.
    PointerMoved(DVec2),
    /// The left button went down or up.
    ToolButton {
        is_down: bool,
    },
    /// The right or middle button went down or up.
    PanButton {
        is_down: bool,
    },
    /// Multiplies the zoom by this factor.
    Zoom(f64),
    Touch(Touch),
    FocusLost,
    Resized(UVec2),
    Hidden(bool),
    /// Another program has destroyed the window.
    Destroyed,
    Redraw,
    Action(Action),
}

impl Input {
    /// Translates any event except a key, which [`Keyboard`] handles.
    pub fn from_event(event: &WindowEvent) -> Option<Self> {
        Some(match *event {
            WindowEvent::CursorMoved { position, .. } => Self::PointerMoved(DVec2::new(position.x, position.y)),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                Self::ToolButton { is_down: state.is_pressed() }
            }
            WindowEvent::MouseInput { button: MouseButton::Right | MouseButton::Middle, state, .. } => {
                Self::PanButton { is_down: state.is_pressed() }
            }
            WindowEvent::MouseWheel { delta, .. } => Self::Zoom(ZOOM_PER_NOTCH.powf(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
            })),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => Self::Zoom(delta.exp()),
            WindowEvent::Touch(winit::event::Touch { id, phase, location, .. }) => {
                Self::Touch(Touch { id, phase, pixel: DVec2::new(location.x, location.y) })
            }
            WindowEvent::Focused(false) => Self::FocusLost,
            WindowEvent::Resized(size) => Self::Resized(UVec2::new(size.width, size.height)),
            WindowEvent::Occluded(hidden) => Self::Hidden(hidden),
            WindowEvent::RedrawRequested | WindowEvent::ScaleFactorChanged { .. } => Self::Redraw,
            WindowEvent::DroppedFile(ref path) => Self::Action(Action::Open(path.clone())),
            WindowEvent::CloseRequested => Self::Action(Action::Quit),
            WindowEvent::Destroyed => Self::Destroyed,
            _ => return None,
        })
    }

    /// Where this input starts a gesture, if it does. One that starts on the GUI is not for the world.
    pub fn start(&self, pointer: Option<DVec2>) -> Option<DVec2> {
        match *self {
            Self::ToolButton { is_down: true } | Self::PanButton { is_down: true } | Self::Zoom(_) => pointer,
            // A finger does not hover, so the pointer is still wherever the last gesture left it.
            Self::Touch(Touch { phase: TouchPhase::Started, pixel, .. }) => Some(pixel),
            _ => None,
        }
    }
}

/// What a key says to the question about unsaved work.
pub fn answer_of(event: &KeyEvent) -> Option<Answer> {
    let answer = match event.logical_key.as_ref() {
        Key::Named(NamedKey::Enter) => Answer::Save,
        Key::Character("n" | "N") => Answer::Discard,
        Key::Named(NamedKey::Escape) => Answer::Cancel,
        _ => return None,
    };
    (!event.repeat).then_some(answer)
}

/// Turns keys into actions, and tracks the keys that steer the player.
#[derive(Debug, Default)]
pub struct Keyboard {
    pub modifiers: ModifiersState,
    /// The steering keys that are down.
    down: Vec<Key>,
    /// The steering keys pressed since the last tick. Even the shortest tap steers for one tick.
    tapped: Vec<Key>,
}

fn direction_of(key: &Key, moves: Moves) -> Option<Vec2> {
    match key.as_ref() {
        Key::Named(NamedKey::ArrowLeft) | Key::Character("a") => Some(Vec2::NEG_X),
        Key::Named(NamedKey::ArrowRight) | Key::Character("d") => Some(Vec2::X),
        Key::Named(NamedKey::ArrowUp) | Key::Character("w") => Some(Vec2::NEG_Y),
        Key::Named(NamedKey::ArrowDown) | Key::Character("s") => Some(Vec2::Y),
        Key::Named(NamedKey::Space) if moves == Moves::Platform => Some(Vec2::NEG_Y),
        _ => None,
    }
}

impl Keyboard {
    /// Returns the key's action, if it has one. `moves` is how the player moves, if the scene has one.
    pub fn handle_event(&mut self, event: &KeyEvent, moves: Option<Moves>) -> Option<Action> {
        let key = match &event.logical_key {
            Key::Character(text) => Key::Character(text.to_lowercase().into()),
            other => other.clone(),
        };
        self.down.retain(|down| *down != key);
        if !event.state.is_pressed() {
            return None;
        }
        if self.has_command_key() {
            return match key.as_ref() {
                // These are no shortcuts, because a number that is being typed has its own undo.
                Key::Character("z") if !self.modifiers.shift_key() => Some(Action::Undo),
                Key::Character("z" | "y") => Some(Action::Redo),
                Key::Character("d") if !event.repeat => Some(Action::DuplicatePart),
                _ => self.shortcut(event),
            };
        }
        if moves.and_then(|moves| direction_of(&key, moves)).is_some() {
            if !event.repeat && !self.tapped.contains(&key) {
                self.tapped.push(key.clone());
            }
            self.down.push(key);
            return None;
        }
        let action = match key.as_ref() {
            Key::Named(NamedKey::Space) | Key::Character("p") => Action::TogglePause,
            Key::Named(NamedKey::Escape) | Key::Character("q") => Action::Quit,
            Key::Named(NamedKey::Delete | NamedKey::Backspace) => Action::DeletePart,
            Key::Named(NamedKey::Home) => Action::Fit,
            Key::Named(NamedKey::Tab) => Action::TogglePanel,
            Key::Named(NamedKey::F1) => Action::ToggleHelp,
            Key::Named(NamedKey::F9) => Action::ToggleVideo,
            Key::Named(NamedKey::F11) => Action::ToggleFullScreen,
            Key::Named(NamedKey::F12) => Action::Screenshot,
            Key::Character(".") => Action::Step,
            Key::Character("r") => Action::Restart,
            Key::Character("f") => Action::ToggleFollow,
            Key::Character(digit) => Action::Tool(Tool::NAMES.get(digit.parse::<usize>().ok()?.checked_sub(1)?)?.1),
            _ => return None,
        };
        (!event.repeat || action == Action::Step).then_some(action)
    }

    fn has_command_key(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    /// The key's action if Ctrl or Cmd is down. Shortcuts work even while a number is being typed.
    pub fn shortcut(&self, event: &KeyEvent) -> Option<Action> {
        let letter = event.logical_key.to_text().filter(|_| self.has_command_key() && !event.repeat)?;
        match letter {
            "s" | "S" if self.modifiers.shift_key() => Some(Action::SaveScene(None)),
            "o" | "O" => Some(Action::Browse),
            "s" | "S" => Some(Action::Save),
            "q" | "Q" => Some(Action::Quit),
            _ => None,
        }
    }

    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    /// Returns the steering for the next tick, and clears the taps.
    pub fn take_steering(&mut self, moves: Moves) -> Steering {
        let keys = self.tapped.drain(..).chain(self.down.iter().cloned());
        let (least, most) = (keys.filter_map(|key| direction_of(&key, moves)))
            .fold((Vec2::ZERO, Vec2::ZERO), |(least, most), direction| (least.min(direction), most.max(direction)));
        Steering { direction: least + most, jump: least.y < 0.0 }
    }
}
