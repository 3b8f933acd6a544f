//! The size classes of a scene's balls, and the grid and the fine units that suit them.

use glam::{UVec2, Vec2};

use crate::scene::{Sizes, World};
use crate::shaders::constants::{MAX_LEVELS, PLACE_BITS};
use crate::sim::common::Space;
use crate::sim::contacts::layout::Level;

/// The radii of a level differ at most this much. Then even its largest ball has room in its list for all that
/// touch it.
const LEVEL_RATIO: f32 = 2.5;
/// A cell is as wide as the largest ball and this many skins, so that a usual search spans three rows.
const SKINS_IN_CELL: f64 = 1.5;
/// As a share of a level's largest radius. Anchors are only as fine as a cell's places, and this stays well above that.
const MIN_SKIN: f32 = 0.2;
const PLACES: f64 = (1 << PLACE_BITS) as f64;
/// The smallest radius is about 2 to the first power fine units, unless the largest would then pass the second.
const FINE_BITS: (i32, i32) = (18, 29);
/// At most 2 to this power fine units make a position unit.
const MAX_FINE_SHIFT: f64 = 22.0;

/// What the solver needs to know of the sizes of the balls.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels {
    /// The largest radius of each level, rising.
    tops: Vec<f32>,
    /// The radius that steps and margins are measured in: that of a small ball, but not of a rare speck.
    pub small: f32,
    pub smallest: f32,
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
        Self { tops, small: (mean as f32 / 2.0).clamp(smallest, 8.0 * smallest), smallest }
    }

    /// Whether contact lists that were made for `other` mean the same here.
    pub fn are_those_of(&self, other: &Self) -> bool {
        self.tops == other.tops
    }

    pub fn count(&self) -> u32 {
        self.tops.len() as u32
    }

    /// The fine units in a px, and on each axis the power of two that makes them a position unit.
    pub fn fine_units(&self, space: Space) -> (f64, UVec2) {
        let bits_for = |radius: Option<&f32>| f64::from(*radius.unwrap_or(&1.0)).log2().ceil();
        let wanted = (f64::from(FINE_BITS.0) + 1.0 - bits_for(self.tops.first()))
            .min(f64::from(FINE_BITS.1) - bits_for(self.tops.last()));
        let own = space.units_per_px.map(f64::log2);
        let bits = wanted.min(own.min_element() + MAX_FINE_SHIFT).max(own.max_element());
        (bits.exp2(), (bits - own).as_uvec2())
    }

    /// The grid in which small balls have this `skin`, for a table of `keys` cells, which is a power of two.
    pub fn grid(&self, world: &World, space: Space, keys: u32, skin: f32) -> [Level; MAX_LEVELS as usize] {
        let mut levels = [Level::default(); MAX_LEVELS as usize];
        for (index, (level, &top)) in levels.iter_mut().zip(&self.tops).enumerate() {
            let skin = skin.max(MIN_SKIN * top).max(4.0 / space.units_per_px.min_element() as f32);
            // Places are square, and at least four position units wide.
            let wanted = (2.0 * f64::from(top) + SKINS_IN_CELL * f64::from(skin)) / PLACES;
            let units_per_place = wanted.max(4.0 / space.units_per_px.min_element()) * space.units_per_px;
            let scale = (2_f64.powi(32) / units_per_place).floor();
            let px_per_place = 2_f64.powi(32) / scale / space.units_per_px;
            let cells = (world.size / (px_per_place * PLACES)).ceil() + 3.0;
            // Where the rows do not fit end to end, golden-ratio steps spread any run of them evenly over the table.
            let golden = (f64::from(keys) * 0.618_033_988_749_895) as u32 | 1;
            // Sixteen bits must hold the longest rest length, and the shaders keep three bits of the unit's mantissa.
            let length_unit = (2.0 * f64::from(top) * self.fine_units(space).0 / 65_535.0) as f32;
            *level = Level {
                scale: scale.as_uvec2(),
                px_per_place: px_per_place.as_vec2(),
                radii: Vec2::new(index.checked_sub(1).map_or(0.0, |below| self.tops[below]), top),
                row_stride: if cells.element_product() <= keys.into() { cells.x as u32 } else { golden },
                first_key: (f64::from(keys) * (index as f64 * std::f64::consts::SQRT_2).fract()) as u32,
                skin,
                rounding: px_per_place.length() as f32,
                length_unit: f32::from_bits(length_unit.to_bits().next_multiple_of(1 << 20)),
                index: index as u32,
            };
        }
        levels
    }
}
