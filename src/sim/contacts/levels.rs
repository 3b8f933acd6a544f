//! The grid's levels, from the sizes of a scene's balls.

use glam::{DVec2, UVec2, Vec2};

use super::layout::{Grid, Level, MOST_LEVELS, STEP_BITS};
use super::pace::Skin;
use crate::scene::{Sizes, World};
use crate::sim::space::Space;

/// The radii of a level differ at most this much. Then even its largest ball has room in its list for all that
/// touch it.
const LEVEL_RATIO: f32 = 2.5;

const STEPS: f64 = (1 << STEP_BITS) as f64;
/// How far two positions can come apart by being scaled as `f32`.
const ROUNDING_IN_UNITS: f64 = 256.0;

/// What the solver needs to know of the sizes of the balls.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels {
    /// The largest radius of each level, rising.
    tops: Vec<f32>,
    /// The radius that steps and margins are measured in: that of a small ball, but not of a rare speck.
    pub small: f32,
}

impl Levels {
    pub fn of(sizes: &Sizes) -> Self {
        let spans = sizes.iter();
        let mut tops = Vec::new();
        let mut covered = 0.0;
        // Each level starts at the smallest radius not yet covered, so sizes that no ball has cost nothing.
        while let Some(bottom) = spans
            .clone()
            .filter(|(span, _)| span.high > covered)
            .map(|(span, _)| span.low.max(covered))
            .reduce(f32::min)
        {
            let limit = bottom * LEVEL_RATIO;
            covered = spans
                .clone()
                .filter(|(span, _)| span.low <= limit)
                .map(|(span, _)| span.high.min(limit))
                .fold(0.0, f32::max);
            tops.push(covered);
        }
        let mean = spans.clone().map(|(span, count)| f64::from(span.low.midpoint(span.high)) * count).sum::<f64>()
            / spans.map(|(_, count)| count).sum::<f64>();
        let smallest = sizes.range().map_or(1.0, |radii| radii.low);
        Self { tops, small: (mean as f32 / 2.0).clamp(smallest, 8.0 * smallest) }
    }

    pub fn are_those_of(&self, other: &Self) -> bool {
        self.tops == other.tops
    }

    pub fn are_several(&self) -> bool {
        self.tops.len() > 1
    }

    /// About how many cells the finest level has, with the thinnest skin.
    pub fn most_cells(&self, world: &World) -> u32 {
        let cell = 2.2 * f64::from(self.tops.first().copied().unwrap_or(f32::MAX));
        (world.size / cell + 4.0).element_product() as u32
    }

    /// The grid for lists with this `skin`, in a table of `keys` cells, which is a power of two.
    pub fn grid(&self, world: &World, keys: u32, skin: Skin) -> Grid {
        let space = Space::of(world);
        let mut levels = [Level::default(); MOST_LEVELS];
        for (index, (level, &top)) in levels.iter_mut().zip(&self.tops).enumerate() {
            let cell =
                (f64::from(2.0 * top + skin.free) * space.units_per_px + ROUNDING_IN_UNITS) * (1.0 + 2.0 / STEPS);
            let px_per_step = cell / STEPS / space.units_per_px;
            let cells = (world.size * space.units_per_px / cell).ceil() + DVec2::splat(3.0);
            // Where the rows do not fit end to end, golden-ratio steps spread any run of them evenly over the table.
            let golden = (f64::from(keys) * 0.618_033_988_749_895) as u32 | 1;
            *level = Level {
                steps_per_unit: (STEPS / cell).as_vec2(),
                px_per_step: px_per_step.as_vec2(),
                slack: (px_per_step + ROUNDING_IN_UNITS / space.units_per_px).length() as f32,
                index: index as u32,
                radii: Vec2::new(index.checked_sub(1).map_or(0.0, |below| self.tops[below]), top),
                row_stride: if cells.element_product() <= keys.into() { cells.x as u32 } else { golden },
                first_key: (f64::from(keys) * (index as f64 * std::f64::consts::SQRT_2).fract()) as u32,
                _padding: UVec2::ZERO,
            };
        }
        Grid {
            levels,
            level_count: self.tops.len() as u32,
            key_mask: keys - 1,
            skin: skin.free,
            pressed_skin: skin.pressed,
            _padding: [0; 3],
            least_skin: self.small / 4.0,
        }
    }
}
