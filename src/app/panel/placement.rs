//! Where the panel goes in a window of a given size. Lengths are in logical pixels.

use glam::Vec2;

/// The width of the whole panel at the side of the window.
pub const WIDTH: f32 = 300.0;
/// In a narrower window, a panel at the side would take more than half.
const NARROW: f32 = 2.0 * WIDTH;
/// A window that is less than this on both axes is like a phone on its side.
const LOW: Vec2 = Vec2::new(1000.0, 450.0);
/// The share of the window's height that the whole panel takes at the bottom.
const SHEET_SHARE: f32 = 0.45;
/// The compact panel has room for two buttons across, in columns at the side or in rows at the bottom.
const COMPACT: Vec2 = Vec2::new(146.0, 98.0);

/// Whether the window is about the size of a phone. The panel then starts compact, and its rows suit a finger.
pub fn is_small(window: Vec2) -> bool {
    window.x < NARROW || window.cmplt(LOW).all()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Right { width: f32 },
    Bottom { height: f32 },
}

impl Placement {
    pub fn new(window: Vec2, is_compact: bool) -> Self {
        if window.x < NARROW.min(window.y) {
            Self::Bottom { height: if is_compact { COMPACT.y } else { (SHEET_SHARE * window.y).round() } }
        } else {
            Self::Right { width: if is_compact { COMPACT.x } else { WIDTH } }
        }
    }

    /// What the panel takes from the world's width and height.
    pub fn room(self) -> Vec2 {
        match self {
            Self::Right { width } => Vec2::X * width,
            Self::Bottom { height } => Vec2::Y * height,
        }
    }
}
