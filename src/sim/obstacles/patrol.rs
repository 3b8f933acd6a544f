//! How often patrols turn, and what that asks of a tick.

use glam::DVec2;

use crate::scene::{Obstacle, Patrol, TICKS_PER_SECOND};
use crate::{Error, Result};

/// A patrol goes straight within a step, so its way from turn to turn takes at least this many.
const STEPS_PER_LEG: f64 = 8.0;
/// The most round trips that a patrol makes in a tick.
const MAX_TRIPS: f64 = 32.0;

fn round_trips_a_tick(Patrol { by, speed }: Patrol) -> f64 {
    if by == DVec2::ZERO { 0.0 } else { f64::from(speed) / f64::from(TICKS_PER_SECOND) / (2.0 * by.length()) }
}

/// Refuses a patrol that turns too often to be followed.
pub fn check_patrols(obstacles: &[Obstacle]) -> Result<()> {
    let is_too_quick = |obstacle: &Obstacle| obstacle.patrol.map_or(0.0, round_trips_a_tick) > MAX_TRIPS;
    obstacles.iter().position(is_too_quick).map_or(Ok(()), |index| {
        let most = MAX_TRIPS * f64::from(TICKS_PER_SECOND);
        Err(Error::Input(format!(
            "obstacle {index}: its `patrol` goes there and back more than {most} times a second; use a lower `speed` \
             or a longer `by`"
        )))
    })
}

/// The fewest steps in a tick that follow all of these patrols.
pub fn steps_for(patrols: impl Iterator<Item = Patrol>) -> u32 {
    let trips = patrols.map(round_trips_a_tick).fold(0.0, f64::max).min(MAX_TRIPS);
    (2.0 * STEPS_PER_LEG * trips).ceil().max(1.0) as u32
}

/// The round trips in a tick, in fixed point with 32 bits of fraction.
pub fn pace_of(patrol: Patrol) -> u64 {
    (round_trips_a_tick(patrol).min(MAX_TRIPS) * 2_f64.powi(32)).round() as u64
}
