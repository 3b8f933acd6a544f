//! Divides a scene's balls into size classes, called levels, and chooses each level's grid. It also chooses the fine
//! units, in which springs measure lengths.

use glam::{UVec2, Vec2};

use crate::scene::{RADII_IN_PERIOD, Sizes, World};
use crate::shaders::constants::{MAX_LEVELS, PLACE_BITS};
use crate::sim::common::Space;
use crate::sim::contacts::layout::Level;

/// The radii in one level differ by at most this factor, so that even the largest ball's contact list can hold all the
/// balls that touch it.
const LEVEL_RATIO: f32 = 2.5;
/// A cell is as wide as the level's largest ball plus this many skins, so that a usual search spans three rows.
const SKINS_IN_CELL: f64 = 1.5;
/// The thinnest skin, as a share of a level's largest radius. Anchors are rounded to places, and this stays well above
/// that error.
const MIN_SKIN: f32 = 0.2;
/// The number of places across a cell. A place is the unit in which the grid stores an anchor.
const PLACES: f64 = (1 << PLACE_BITS) as f64;
/// The radii of the first level are about 2 to this power fine units, unless [`MAX_RADIUS_BITS`] forbids it.
const SMALL_RADIUS_BITS: i32 = 18;
/// The largest radius is kept within 2 to this power fine units.
const MAX_RADIUS_BITS: i32 = 29;
/// A position unit is at most 2 to this power fine units.
const MAX_FINE_SHIFT: f64 = 22.0;

/// A period in places keeps this far from the multiples of 2¹⁶, which is more than a search reaches.
const MIN_ALIAS_DISTANCE: f64 = 8.0 * PLACES;

fn distance_to_multiple(value: f64, of: f64) -> f64 {
    (value - (value / of).round() * of).abs()
}

/// What the solver needs to know of the sizes of the balls.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels {
    /// The largest radius of each level, in rising order.
    tops: Vec<f32>,
    /// The small radius, in px, which steps and margins are measured in. It is that of a typical small ball, and
    /// ignores rare specks.
    pub small: f32,
    /// The smallest radius, in px.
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

    /// Whether both have the same size classes, so that contact lists made for `other` stay valid.
    pub fn has_same_classes(&self, other: &Self) -> bool {
        self.tops == other.tops
    }

    pub fn count(&self) -> u32 {
        self.tops.len() as u32
    }

    /// Returns the fine units per px and, for each axis, log2 of the fine units per position unit.
    pub fn fine_units(&self, world: &World, space: Space) -> (f64, UVec2) {
        let bits_for = |radius: Option<&f32>| f64::from(*radius.unwrap_or(&1.0)).log2().ceil();
        let wanted = (f64::from(SMALL_RADIUS_BITS) + 1.0 - bits_for(self.tops.first()))
            .min(f64::from(MAX_RADIUS_BITS) - bits_for(self.tops.last()));
        let own = space.units_per_px.map(f64::log2);
        let mut bits = wanted.min(own.min_element() + MAX_FINE_SHIFT).max(own.max_element());
        // Fine positions are kept modulo 2³². What that leaves of a period must be 0, or much longer than a contact.
        let period = space.to_px(space.to_units(world.period()));
        let is_telling = |bits: f64| {
            let longest = 0.9 * RADII_IN_PERIOD * f64::from(*self.tops.last().unwrap_or(&1.0)) * bits.exp2();
            let left = (period * bits.exp2()).map(|fine| distance_to_multiple(fine, 2_f64.powi(32)));
            left.to_array().iter().all(|&left| left == 0.0 || left >= longest)
        };
        while bits > own.max_element() && !is_telling(bits) {
            bits -= 1.0;
        }
        (bits.exp2(), (bits - own).as_uvec2())
    }

    /// Lays out each level's grid in a hash table of `keys` cells, which must be a power of two. Small balls get this
    /// `skin`, and large ones a thicker one.
    pub fn grid(&self, world: &World, space: Space, keys: u32, skin: f32) -> [Level; MAX_LEVELS as usize] {
        let mut levels = [Level::default(); MAX_LEVELS as usize];
        for (index, (level, &top)) in levels.iter_mut().zip(&self.tops).enumerate() {
            let skin = skin.max(MIN_SKIN * top).max(4.0 / space.units_per_px.min_element() as f32);
            // Places are square, and at least four position units wide.
            let wanted = (2.0 * f64::from(top) + SKINS_IN_CELL * f64::from(skin)) / PLACES;
            let mut place = wanted.max(4.0 / space.units_per_px.min_element());
            // An entry keeps its place modulo 2¹⁶. If a period were near a multiple of that, a search beyond the seam
            // could find again what the search on this side has.
            let is_confusing = |places: f64| {
                places > MIN_ALIAS_DISTANCE && distance_to_multiple(places, 65_536.0) < MIN_ALIAS_DISTANCE
            };
            while (world.period() / place).to_array().into_iter().any(is_confusing) {
                place *= 1.01;
            }
            let units_per_place = place * space.units_per_px;
            let scale = (2_f64.powi(32) / units_per_place).floor();
            let px_per_place = 2_f64.powi(32) / scale / space.units_per_px;
            let cells = (world.size / (px_per_place * PLACES)).ceil() + 3.0;
            // Where the rows do not fit end to end, golden-ratio steps spread any run of them evenly over the table.
            let golden = (f64::from(keys) * 0.618_033_988_749_895) as u32 | 1;
            // Sixteen bits must hold the longest rest length, and the shaders keep three bits of the unit's mantissa.
            let length_unit = (2.0 * f64::from(top) * self.fine_units(world, space).0 / 65_535.0) as f32;
            *level = Level {
                scale: scale.as_uvec2(),
                px_per_place: px_per_place.as_vec2(),
                radii: Vec2::new(index.checked_sub(1).map_or(0.0, |below| self.tops[below]), top),
                row_stride: if cells.element_product() <= keys.into() { cells.x as u32 } else { golden },
                first_key: (f64::from(keys) * (index as f64 * std::f64::consts::SQRT_2).fract()) as u32,
                skin,
                // A period is rounded to places too.
                rounding: (px_per_place.length() * if world.wraps() { 1.5 } else { 1.0 }) as f32,
                length_unit: f32::from_bits(length_unit.to_bits().next_multiple_of(1 << 20)),
                index: index as u32,
                period: (world.period() / px_per_place).round().as_ivec2(),
                _padding: UVec2::ZERO,
            };
        }
        levels
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Span;
    use crate::sim::common::random::Random;

    fn levels_of(spans: &[(f32, f32, f64)]) -> Levels {
        Levels::of(&spans.iter().map(|&(low, high, count)| (Span { low, high }, count)).collect())
    }

    #[test]
    fn a_wide_range_is_cut_into_levels_and_a_gap_gets_none() {
        assert_eq!(levels_of(&[(1.0, 10.0, 100.0)]).tops, [2.5, 6.25, 10.0]);
        assert_eq!(levels_of(&[(1.0, 2.0, 100.0), (500.0, 500.0, 1.0)]).tops, [2.0, 500.0]);
    }

    #[test]
    fn the_small_radius_is_half_the_mean_within_one_to_eight_times_the_smallest() {
        let small_with = |radius| levels_of(&[(1.0, 1.0, 1.0), (radius, radius, 1.0)]).small;
        assert_eq!([2.0, 11.0, 99.0].map(small_with), [1.0, 3.0, 8.0]);
    }

    #[test]
    fn every_ball_has_one_level_whose_cells_and_rest_lengths_hold_it() {
        let (world, mut random) = (World::default(), Random(4));
        let space = Space::of(&world, &[]);
        for _ in 0..50 {
            let radii = [(); 8].map(|()| random.between(-2.0, 7.0).exp2() as f32);
            let levels = levels_of(&radii.map(|radius| (radius, radius, 10.0)));
            let grid = levels.grid(&world, space, 1 << 14, levels.small);
            for radius in radii {
                let own: Vec<_> = grid.iter().filter(|it| it.radii.x < radius && radius <= it.radii.y).collect();
                let [level] = own[..] else { panic!("{radius} is in {} levels", own.len()) };
                assert!(level.radii.y <= LEVEL_RATIO * radius);
                assert!(level.px_per_place.min_element() * PLACES as f32 >= 2.0 * radius + level.skin);
                assert!(level.length_unit * 65_536.0 >= 2.0 * radius * levels.fine_units(&world, space).0 as f32);
            }
        }
    }
}
