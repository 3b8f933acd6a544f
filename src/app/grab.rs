//! Grabbing and throwing, as a state machine that needs no GPU.

use std::collections::VecDeque;
use std::time::Duration;

use glam::{DVec2, Vec2};
use web_time::Instant;

use crate::sim::Picked;

/// A thrown ball gets the pointer's mean velocity over this much time before the release.
const THROW_INTERVAL: Duration = Duration::from_millis(80);

/// The pointer's recent positions in physical pixels, each with its time.
#[derive(Debug, Default)]
pub struct PointerHistory(VecDeque<(Instant, DVec2)>);

impl PointerHistory {
    pub fn push(&mut self, time: Instant, position: DVec2) {
        self.0.push_back((time, position));
        // Keep one sample from before the interval, to know where the pointer was when the interval began.
        while self.0.get(1).is_some_and(|(then, _)| time.duration_since(*then) >= THROW_INTERVAL) {
            self.0.pop_front();
        }
    }

    pub fn position(&self) -> Option<DVec2> {
        self.0.back().map(|&(_, position)| position)
    }

    /// Forgets how the pointer came to where it is.
    pub fn restart(&mut self) {
        self.0.drain(..self.0.len().saturating_sub(1));
    }

    /// The pointer's mean velocity over the last [`THROW_INTERVAL`], in physical pixels per second.
    pub fn velocity(&self, now: Instant) -> DVec2 {
        let age = |time: Instant| now.duration_since(time).as_secs_f64();
        let interval = THROW_INTERVAL.as_secs_f64();
        let steps = self.0.iter().zip(self.0.iter().skip(1)).map(|(&(start, from), &(end, to))| {
            // A move that follows a rest happened just before it was reported, so its duration is capped.
            let took = end.duration_since(start).as_secs_f64().clamp(1e-6, interval / 2.0);
            (to - from) * ((interval - age(end)) / took).clamp(0.0, 1.0)
        });
        steps.sum::<DVec2>() / interval
    }
}

/// What to do to the grabbed ball. Positions are those of its centre, in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GrabCommand {
    Hold { id: u32, at: DVec2 },
    Throw { id: u32, from: DVec2, velocity: Vec2 },
}

/// Where the button was released, and the pointer's velocity then.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    pointer: DVec2,
    velocity: Vec2,
}

/// The state of the grab tool. Pointer positions here are in world coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub enum Grab {
    #[default]
    Idle,
    /// The GPU has not yet said which ball was picked. `release` is set if the button has come up meanwhile.
    Picking { pressed_at: DVec2, release: Option<Release> },
    /// A ball is held, with its centre at `offset` from the pointer.
    Holding { id: u32, offset: DVec2 },
}

impl Grab {
    pub fn press(&mut self, pointer: DVec2) {
        *self = Self::Picking { pressed_at: pointer, release: None };
    }

    pub fn is_picking(&self) -> bool {
        matches!(self, Self::Picking { .. })
    }

    /// Takes the result of the pick. If the button is already up, the ball is thrown now, so that a quick gesture does
    /// the same on a slow GPU as on a fast one.
    pub fn resolve_pick(&mut self, picked: Option<Picked>) -> Option<GrabCommand> {
        let Self::Picking { pressed_at, release } = *self else { return None };
        *self = picked.map_or(Self::Idle, |ball| Self::Holding { id: ball.id, offset: ball.position - pressed_at });
        release.and_then(|Release { pointer, velocity }| self.release(pointer, velocity))
    }

    pub fn drag(&self, pointer: DVec2) -> Option<GrabCommand> {
        let Self::Holding { id, offset } = *self else { return None };
        Some(GrabCommand::Hold { id, at: pointer + offset })
    }

    pub fn release(&mut self, pointer: DVec2, velocity: Vec2) -> Option<GrabCommand> {
        match self {
            Self::Idle => None,
            Self::Picking { release, .. } => {
                release.get_or_insert(Release { pointer, velocity });
                None
            }
            &mut Self::Holding { id, offset } => {
                *self = Self::Idle;
                Some(GrabCommand::Throw { id, from: pointer + offset, velocity })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BALL: Picked = Picked { id: 7, position: DVec2::new(103.0, 96.0) };
    const PRESS: DVec2 = DVec2::new(100.0, 100.0);

    /// A pointer that moves right at 1,000 pixels a second for 200 ms, and the time at which it stops.
    fn steady_history(report_every_ms: usize) -> (PointerHistory, Instant) {
        let (mut history, start) = (PointerHistory::default(), Instant::now());
        for ms in (0..=200_u32).step_by(report_every_ms) {
            history.push(start + Duration::from_millis(ms.into()), DVec2::new(ms.into(), 0.0));
        }
        (history, start + Duration::from_millis(200))
    }

    #[test]
    fn a_throw_has_the_pointers_velocity_at_any_report_rate() {
        for every in [1, 8, 25] {
            let (history, end) = steady_history(every);
            assert!(history.velocity(end).distance(DVec2::new(1000.0, 0.0)) < 1e-6, "every {every} ms");
        }
    }

    #[test]
    fn a_pause_before_the_release_drops_the_ball() {
        let (history, end) = steady_history(8);
        assert_eq!(history.velocity(end + THROW_INTERVAL), DVec2::ZERO);
    }

    #[test]
    fn the_way_to_a_ball_is_no_part_of_its_throw() {
        let (mut history, end) = steady_history(8);
        history.restart();
        assert_eq!((history.velocity(end), history.position()), (DVec2::ZERO, Some(DVec2::new(200.0, 0.0))));
    }

    #[test]
    fn a_held_ball_keeps_its_offset() {
        let mut grab = Grab::default();
        grab.press(PRESS);
        assert_eq!((grab.drag(PRESS), grab.resolve_pick(Some(BALL))), (None, None));
        assert_eq!(grab.drag(DVec2::ZERO), Some(GrabCommand::Hold { id: 7, at: DVec2::new(3.0, -4.0) }));
    }

    #[test]
    fn a_click_shorter_than_the_readback_throws_and_holds_nothing() {
        let mut grab = Grab::default();
        grab.press(PRESS);
        assert_eq!(grab.release(PRESS, Vec2::X), None);
        assert_eq!(
            grab.resolve_pick(Some(BALL)),
            Some(GrabCommand::Throw { id: 7, from: BALL.position, velocity: Vec2::X })
        );
        assert_eq!(grab.drag(PRESS), None);
    }

    #[test]
    fn a_miss_or_an_answer_to_no_press_holds_nothing() {
        let mut grab = Grab::default();
        grab.press(PRESS);
        assert_eq!([grab.resolve_pick(None), grab.resolve_pick(Some(BALL)), grab.drag(PRESS)], [None; 3]);
    }
}
