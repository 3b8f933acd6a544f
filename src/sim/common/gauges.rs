//! The numbers of the gauges, which are what forces are measured for: the four walls, then each name of obstacles.

use crate::scene::limits::MAX_OBSTACLE_NAMES;
use crate::scene::{Obstacle, names_of};
use crate::shaders::constants::{FLOOR, SUM_WORDS};

/// The gauge of the first name.
pub const FIRST_NAMED: u32 = FLOOR + 1;
/// The words of one gauge's four sums.
pub const GAUGE_WORDS: u32 = 4 * SUM_WORDS;
/// The words of the sums of as many gauges as a scene can have.
pub const IMPULSE_WORDS: u32 = (FLOOR + MAX_OBSTACLE_NAMES as u32) * GAUGE_WORDS;

/// Each obstacle's gauge, or 0 if it has no name.
pub fn gauges_of(obstacles: &[Obstacle]) -> impl Iterator<Item = u32> {
    let names = names_of(obstacles);
    let gauge = move |obstacle: &Obstacle| names.iter().position(|&name| Some(name) == obstacle.name);
    obstacles.iter().map(gauge).map(|index| index.map_or(0, |index| FIRST_NAMED + index as u32))
}
