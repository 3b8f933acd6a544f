//! Checks that the work which was timed really ran.
//!
//! Metal reports aborted work as done. Buffers then keep their old contents, so a result that only repeats the previous
//! one proves nothing.

use glam::DVec2;

use super::checks::{RESTING_SPEED, require, rms_speed};
use crate::Result;
use crate::gpu::Timer;
use crate::render::Offscreen;
use crate::sim::{Measurement, Simulation};

/// The shortest side, in pixels, of a picture that can be checked. A smaller one may look the same from any camera.
const MIN_CHECKED_SIDE: u32 = 16;

/// Checks ticks that run one at a time: each must change the checksum of the balls.
pub struct TickCheck {
    last: Measurement,
    /// Below this rms speed, in px/s, the balls may be at rest, and a tick need not change them.
    least_speed: f64,
    has_moved: bool,
}

impl TickCheck {
    /// A check for any scene, which allows slow balls to be at rest.
    pub fn new(start: Measurement) -> Self {
        Self { last: start, least_speed: RESTING_SPEED, has_moved: false }
    }

    /// A check for a scene that is known never to be completely at rest.
    pub fn always_moving(start: Measurement) -> Self {
        Self { least_speed: 0.0, ..Self::new(start) }
    }

    /// Checks the state after one more tick.
    pub fn observe(&mut self, now: Measurement) -> Result<()> {
        now.check()?;
        let before = std::mem::replace(&mut self.last, now);
        let has_changed = now.checksum != before.checksum;
        self.has_moved |= has_changed;
        let may_rest = before.mass == 0.0 || rms_speed(&before) < self.least_speed;
        require(has_changed || may_rest, || "a tick did not run: it left the balls as they were".into())
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }
}

/// Checks that repeated runs of the same ticks all start with one checksum and end with one. The two are read
/// alternately, so a stale buffer cannot pass for both.
#[derive(Default)]
pub struct Replays {
    start: Option<u64>,
    end: Option<u64>,
}

impl Replays {
    pub fn begin(&mut self, state: Measurement) -> Result<Measurement> {
        agree(&mut self.start, &state, "the balls were not put back as they were at the start").map(|()| state)
    }

    pub fn end(&mut self, state: Measurement) -> Result<()> {
        agree(&mut self.end, &state, "the same ticks from the same state gave two results")
    }
}

fn agree(first: &mut Option<u64>, state: &Measurement, otherwise: &str) -> Result<()> {
    state.check()?;
    require(*first.get_or_insert(state.checksum) == state.checksum, || otherwise.into())
}

/// Draws a different view, centred on the world's corner, so that the next picture is right only if it is really drawn.
pub fn draw_other_view(screen: &mut Offscreen, sim: &Simulation) -> Result<()> {
    let camera = screen.camera;
    screen.camera.look_at(DVec2::ZERO);
    let drawn = screen.draw(sim);
    screen.camera = camera;
    drawn
}

/// Runs one more frame and checks that it replaces the previous picture. This works for any scene.
pub fn frame_is_drawn(screen: &mut Offscreen, sim: &mut Simulation) -> Result<()> {
    draw_other_view(screen, sim)?;
    let aside = screen.read().wait()?;
    screen.frame(sim, &mut Timer::off())?;
    let is_new = aside.size.min_element() < MIN_CHECKED_SIDE || screen.read().wait()? != aside;
    require(is_new, || "a frame was not drawn: it left the picture as it was".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(checksum: u64, speed: f64) -> Measurement {
        Measurement { checksum, mass: 2.0, kinetic: speed * speed, ..Measurement::default() }
    }

    #[test]
    fn a_tick_that_changes_nothing_is_wrong_unless_the_balls_may_be_at_rest() {
        let passes = |mut tick_check: TickCheck, speed| {
            [2, 2, 3].map(|checksum| tick_check.observe(state(checksum, speed)).is_ok())
        };
        assert_eq!(passes(TickCheck::new(state(1, 100.0)), 100.0), [true, false, true]);
        assert_eq!(passes(TickCheck::new(state(1, 0.1)), 0.1), [true, true, true]);
        assert_eq!(passes(TickCheck::always_moving(state(1, 0.1)), 0.1), [true, false, true]);
    }

    #[test]
    fn a_device_that_only_repeats_its_last_answer_is_wrong() {
        let mut replays = Replays::default();
        for _ in 0..2 {
            replays.begin(state(1, 0.0)).unwrap();
            replays.end(state(2, 0.0)).unwrap();
        }
        assert!(replays.begin(state(2, 0.0)).is_err() && replays.end(state(1, 0.0)).is_err());
    }
}
