//! How often patrols turn, and how many steps a tick needs to follow them.

use glam::DVec2;

use crate::scene::{Obstacle, Patrol, TICKS_PER_SECOND};
use crate::{Error, Result};

/// The fewest steps from one turn of a patrol to the next, since a patrol moves straight within a step.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A patrol that takes `ticks` to go from one turn to the next.
    fn turning_every(ticks: f64) -> Patrol {
        Patrol { by: DVec2::new(0.0, 4.0 * ticks), speed: 4.0 * TICKS_PER_SECOND as f32 }
    }

    #[test]
    fn the_quickest_patrol_gets_eight_steps_from_turn_to_turn() {
        assert_eq!(
            [100.0, 8.0, 3.0, 1.0, 0.25].map(|ticks| steps_for([turning_every(ticks)].into_iter())),
            [1, 1, 3, 8, 32]
        );
        assert_eq!(steps_for([100.0, 0.5, 2.0].map(turning_every).into_iter()), 16);
    }

    #[test]
    fn steps_are_at_least_one_and_bounded() {
        assert_eq!(steps_for(std::iter::empty()), 1);
        assert_eq!(steps_for([Patrol { by: DVec2::ZERO, speed: 100.0 }].into_iter()), 1);
        assert_eq!(steps_for([turning_every(1e-9)].into_iter()), 512);
    }
}
