//! How obstacles patrol, turn and shake, and how many steps a tick needs to follow them.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::scene::{Obstacle, TICKS_PER_SECOND, limits};
use crate::sim::common::layout::{Drive, Rate};
use crate::{Error, Result};

/// The fewest steps in a round trip of a patrol or a shake, since an obstacle moves straight within a step.
const STEPS_PER_TRIP: f64 = 16.0;
/// The most that an obstacle turns in a step, in radians.
pub const MAX_TURN: f64 = 0.05;

fn per_tick(per_second: f64) -> f64 {
    per_second / f64::from(TICKS_PER_SECOND)
}

/// How fast it turns, in radians/s.
pub fn spin_of(obstacle: &Obstacle) -> f64 {
    obstacle.turn.map_or(0.0, |turn| turn.speed.to_radians())
}

/// How fast the space that it covers turns, in radians/s. That of a wheel on its axle stands still.
fn sweep_of(obstacle: &Obstacle) -> f64 {
    let figure = obstacle.figure();
    if figure.is_symmetric() && figure.centre == obstacle.pivot() { 0.0 } else { spin_of(obstacle).abs() }
}

/// Refuses a patrol that turns too often to be followed.
pub fn check_patrols(obstacles: &[Obstacle]) -> Result<()> {
    let most = limits::FREQUENCY.high;
    let is_too_quick = |obstacle: &Obstacle| obstacle.patrol.is_some_and(|patrol| patrol.frequency() > most);
    obstacles.iter().position(is_too_quick).map_or(Ok(()), |index| {
        Err(Error::Input(format!(
            "obstacle {index}: its `patrol` goes there and back more than {most} times a second; use a lower `speed` \
             or a longer `by`"
        )))
    })
}

/// The fewest steps in a tick that follow the obstacle.
pub fn steps_for(obstacle: &Obstacle) -> u32 {
    let frequencies = [obstacle.patrol.map(|patrol| patrol.frequency()), obstacle.shake.map(|shake| shake.frequency)];
    let trips = frequencies.into_iter().flatten().fold(0.0, f64::max).min(limits::FREQUENCY.high);
    per_tick((STEPS_PER_TRIP * trips).max(sweep_of(obstacle) / MAX_TURN)).ceil().max(1.0) as u32
}

/// No part of it comes towards a ball faster than this, in px/s.
pub fn top_speed(obstacle: &Obstacle) -> f32 {
    let shaking = obstacle.shake.map_or(0.0, |shake| TAU * shake.frequency * shake.by.length());
    let turning = sweep_of(obstacle) * obstacle.figure().reach_from(obstacle.pivot());
    obstacle.patrol.map_or(0.0, |patrol| patrol.speed) + (shaking + turning) as f32
}

/// The cycles in a tick at a `frequency` in Hz, in fixed point with 32 bits of fraction.
pub fn pace_of(frequency: f64) -> i64 {
    (per_tick(frequency.min(limits::FREQUENCY.high)) * 2_f64.powi(32)).round() as i64
}

pub fn drive_of(obstacle: &Obstacle) -> Drive {
    let rate = |frequency| Rate { pace: pace_of(frequency) as u32, cycles: per_tick(frequency) as f32 };
    let figure = obstacle.figure();
    Drive {
        arm: (figure.centre - obstacle.pivot()).as_vec2(),
        axis: figure.axis.as_vec2(),
        shake: obstacle.shake.map_or(DVec2::ZERO, |shake| shake.by).as_vec2(),
        turning: rate(spin_of(obstacle) / TAU),
        shaking: rate(obstacle.shake.map_or(0.0, |shake| shake.frequency)),
        falls: obstacle.falls.into(),
        _padding: 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Outline, Patrol, Shake, Turn};

    fn peg() -> Obstacle {
        Obstacle::new(Outline::Circle { centre: DVec2::ZERO, radius: 5.0 })
    }

    /// The steps for a patrol that takes `ticks` to go from one turn to the next.
    fn turning_every(ticks: f64) -> u32 {
        let patrol = Patrol { by: DVec2::new(0.0, 4.0 * ticks), speed: 4.0 * TICKS_PER_SECOND as f32 };
        steps_for(&Obstacle { patrol: Some(patrol), ..peg() })
    }

    #[test]
    fn a_patrol_or_a_shake_gets_eight_steps_from_turn_to_turn() {
        assert_eq!([100.0, 8.0, 3.0, 1.0, 0.25].map(turning_every), [1, 1, 3, 8, 32]);
        assert_eq!(steps_for(&Obstacle { shake: Some(Shake { by: DVec2::Y, frequency: 30.0 }), ..peg() }), 8);
    }

    #[test]
    fn steps_are_at_least_one_and_bounded() {
        assert_eq!([steps_for(&peg()), turning_every(0.0), turning_every(1e-9)], [1, 1, 512]);
    }

    #[test]
    fn a_wheel_on_its_axle_needs_no_steps_and_one_off_it_does() {
        let turning = |about| Obstacle { turn: Some(Turn { speed: -1800.0, about }), ..peg() };
        assert_eq!([None, Some(DVec2::X)].map(|about| steps_for(&turning(about))), [1, 11]);
    }
}
