//! Window events, as what the user means by them.

use glam::{DVec2, UVec2};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

const ZOOM_PER_NOTCH: f64 = 1.25;
/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// In pixels of the window.
    PointerAt(DVec2),
    Grab,
    Throw,
    Panning(bool),
    Zoom(f64),
    FocusLost,
    Resized(UVec2),
    DisplayScale(f64),
    Hidden(bool),
    Redraw,
    TogglePause,
    Step,
    Restart,
    Fit,
    ToggleFullScreen,
    Quit,
}

impl Input {
    pub fn from_event(event: WindowEvent) -> Option<Self> {
        Some(match event {
            WindowEvent::CursorMoved { position, .. } => Self::PointerAt(DVec2::new(position.x, position.y)),
            WindowEvent::MouseInput { button: MouseButton::Left, state: ElementState::Pressed, .. } => Self::Grab,
            WindowEvent::MouseInput { button: MouseButton::Left, state: ElementState::Released, .. } => Self::Throw,
            WindowEvent::MouseInput { button: MouseButton::Right | MouseButton::Middle, state, .. } => {
                Self::Panning(state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } => Self::Zoom(ZOOM_PER_NOTCH.powf(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
            })),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => Self::Zoom(delta.exp()),
            WindowEvent::Focused(false) => Self::FocusLost,
            WindowEvent::Resized(size) => Self::Resized(UVec2::new(size.width, size.height)),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => Self::DisplayScale(scale_factor),
            WindowEvent::Occluded(hidden) => Self::Hidden(hidden),
            WindowEvent::RedrawRequested => Self::Redraw,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Self::Quit,
            // A synthetic press is a key that was already down when the window took the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                return Self::from_key(&event);
            }
            _ => return None,
        })
    }

    fn from_key(event: &KeyEvent) -> Option<Self> {
        let input = match &event.logical_key {
            Key::Named(NamedKey::Space) => Self::TogglePause,
            Key::Named(NamedKey::Home) => Self::Fit,
            Key::Named(NamedKey::F11) => Self::ToggleFullScreen,
            Key::Named(NamedKey::Escape) => Self::Quit,
            Key::Character(text) => match text.to_lowercase().as_str() {
                "p" => Self::TogglePause,
                "." => Self::Step,
                "r" => Self::Restart,
                "q" => Self::Quit,
                _ => return None,
            },
            _ => return None,
        };
        (!event.repeat || input == Self::Step).then_some(input)
    }
}
