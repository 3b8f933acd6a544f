//! The parts that the panel adds.

use glam::DVec2;

use crate::app::part::Part;
use crate::app::tools::{WALL_COLOR, snap};
use crate::scene::{Named, Obstacle, Outline, Region, Turn};

/// Half the width of a new part, in logical pixels.
const HALF_WIDTH: f64 = 80.0;
/// The thickness of a new line, in logical pixels.
const THICKNESS: f64 = 8.0;
/// In degrees/s.
pub const TURN_SPEED: f64 = 45.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Box,
    Circle,
    Segment,
    Ring,
    Bowl,
    Wheel,
}

impl Named for Preset {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("box", Self::Box),
        ("circle", Self::Circle),
        ("segment", Self::Segment),
        ("ring", Self::Ring),
        ("bowl", Self::Bowl),
        ("wheel", Self::Wheel),
    ];
}

impl Preset {
    /// Makes the part around `centre`, at a size that suits a view in which a logical pixel is `scale` px.
    pub fn make(self, centre: DVec2, scale: f64) -> Part {
        let centre = centre.map(|at| snap(at, scale));
        let [radius, thickness] = [HALF_WIDTH, THICKNESS].map(|length| snap(length * scale, scale));
        let line = |half: DVec2| Outline::Segment { ends: [centre - half, centre + half], thickness };
        let half_box = DVec2::new(radius, 2.0 * thickness);
        let outlines = match self {
            Self::Box => vec![Outline::Box(Region { corner: centre - half_box, size: 2.0 * half_box })],
            Self::Circle => vec![Outline::Circle { centre, radius: radius / 2.0 }],
            Self::Segment => vec![line(radius * DVec2::X)],
            Self::Ring => vec![Outline::Ring { centre, radius, thickness, arc: None }],
            Self::Bowl => vec![Outline::Ring { centre, radius, thickness, arc: Some([0.0, 180.0]) }],
            Self::Wheel => vec![line(radius * DVec2::X), line(radius * DVec2::Y)],
        };
        let turn = (self == Self::Wheel).then_some(Turn { speed: TURN_SPEED, about: Some(centre) });
        Part(
            outlines
                .into_iter()
                .map(|outline| Obstacle { color: WALL_COLOR, turn, ..Obstacle::new(outline) })
                .collect(),
        )
    }
}
