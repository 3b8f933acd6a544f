//! Grabbing and throwing, as a state machine that needs no GPU.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::{DVec2, Vec2};

use crate::sim::Picked;

/// A throw has the pointer's mean velocity over this long.
const THROW_WINDOW: Duration = Duration::from_millis(80);

/// Where the pointer has lately been, in pixels of the window.
#[derive(Debug, Default)]
pub struct Trail(VecDeque<(Instant, DVec2)>);

impl Trail {
    pub fn push(&mut self, time: Instant, position: DVec2) {
        self.0.push_back((time, position));
        // One sample from before the window stays, to say where the window starts.
        while self.0.get(1).is_some_and(|(then, _)| time.duration_since(*then) >= THROW_WINDOW) {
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

    /// In pixels a second.
    pub fn velocity(&self, now: Instant) -> DVec2 {
        let age = |time: Instant| now.duration_since(time).as_secs_f64();
        let window = THROW_WINDOW.as_secs_f64();
        let steps = self.0.iter().zip(self.0.iter().skip(1)).map(|(&(start, from), &(end, to))| {
            // After a rest, a step was made just before it was reported, not all through the rest.
            let took = end.duration_since(start).as_secs_f64().clamp(1e-6, window / 2.0);
            (to - from) * ((window - age(end)) / took).clamp(0.0, 1.0)
        });
        steps.sum::<DVec2>() / window
    }
}

/// What to do to a ball. Positions are of its centre, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handling {
    Hold { id: u32, at: DVec2 },
    Throw { id: u32, from: DVec2, velocity: Vec2 },
}

/// Pointer positions here are in the world.
#[derive(Clone, Copy, Debug, Default)]
pub enum Grab {
    #[default]
    Idle,
    /// The pick is on its way. If the button is already up, `release` has where that was, and how fast.
    Picking {
        pressed_at: DVec2,
        release: Option<(DVec2, Vec2)>,
    },
    Holding {
        id: u32,
        offset: DVec2,
    },
}

impl Grab {
    pub fn press(&mut self, pointer: DVec2) {
        *self = Self::Picking { pressed_at: pointer, release: None };
    }

    pub fn is_picking(&self) -> bool {
        matches!(self, Self::Picking { .. })
    }

    /// A gesture that ended before its pick came back is played now, so it does the same on a slow machine.
    pub fn answer(&mut self, picked: Option<Picked>) -> Option<Handling> {
        let Self::Picking { pressed_at, release } = *self else { return None };
        *self = picked.map_or(Self::Idle, |ball| Self::Holding { id: ball.id, offset: ball.position - pressed_at });
        release.and_then(|(pointer, velocity)| self.release(pointer, velocity))
    }

    pub fn drag(&self, pointer: DVec2) -> Option<Handling> {
        let Self::Holding { id, offset } = *self else { return None };
        Some(Handling::Hold { id, at: pointer + offset })
    }

    pub fn release(&mut self, pointer: DVec2, velocity: Vec2) -> Option<Handling> {
        match self {
            Self::Idle => None,
            Self::Picking { release, .. } => {
                release.get_or_insert((pointer, velocity));
                None
            }
            &mut Self::Holding { id, offset } => {
                *self = Self::Idle;
                Some(Handling::Throw { id, from: pointer + offset, velocity })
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
    fn steady_trail(report_every_ms: usize) -> (Trail, Instant) {
        let (mut trail, start) = (Trail::default(), Instant::now());
        for ms in (0..=200_u32).step_by(report_every_ms) {
            trail.push(start + Duration::from_millis(ms.into()), DVec2::new(ms.into(), 0.0));
        }
        (trail, start + Duration::from_millis(200))
    }

    #[test]
    fn a_throw_has_the_pointers_velocity_at_any_report_rate() {
        for every in [1, 8, 25] {
            let (trail, end) = steady_trail(every);
            assert!(trail.velocity(end).distance(DVec2::new(1000.0, 0.0)) < 1e-6, "every {every} ms");
        }
    }

    #[test]
    fn a_pause_before_the_release_drops_the_ball() {
        let (trail, end) = steady_trail(8);
        assert_eq!(trail.velocity(end + THROW_WINDOW), DVec2::ZERO);
    }

    #[test]
    fn the_way_to_a_ball_is_no_part_of_its_throw() {
        let (mut trail, end) = steady_trail(8);
        trail.restart();
        assert_eq!((trail.velocity(end), trail.position()), (DVec2::ZERO, Some(DVec2::new(200.0, 0.0))));
    }

    #[test]
    fn a_held_ball_keeps_its_offset() {
        let mut grab = Grab::default();
        grab.press(PRESS);
        assert_eq!((grab.drag(PRESS), grab.answer(Some(BALL))), (None, None));
        assert_eq!(grab.drag(DVec2::ZERO), Some(Handling::Hold { id: 7, at: DVec2::new(3.0, -4.0) }));
    }

    #[test]
    fn a_click_shorter_than_the_readback_throws_and_holds_nothing() {
        let mut grab = Grab::default();
        grab.press(PRESS);
        assert_eq!(grab.release(PRESS, Vec2::X), None);
        assert_eq!(grab.answer(Some(BALL)), Some(Handling::Throw { id: 7, from: BALL.position, velocity: Vec2::X }));
        assert_eq!(grab.drag(PRESS), None);
    }

    #[test]
    fn a_miss_or_an_answer_to_no_press_holds_nothing() {
        let mut grab = Grab::default();
        grab.press(PRESS);
        assert_eq!([grab.answer(None), grab.answer(Some(BALL)), grab.drag(PRESS)], [None; 3]);
    }
}
