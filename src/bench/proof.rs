//! Proof that the work which was timed also happened.
//!
//! Metal reports work that it aborted as done. Buffers then keep what they held, so an answer that only repeats the
//! last one proves nothing.

use glam::DVec2;

use super::checks::{RESTING_SPEED, require, rms_speed};
use crate::Result;
use crate::gpu::Timer;
use crate::render::Offscreen;
use crate::sim::{Measurement, Simulation};

/// In pixels. A smaller picture may look the same from anywhere.
const MIN_TELLING_SIDE: u32 = 16;

/// Follows ticks that run one at a time, and requires each to change the balls.
pub struct Pulse {
    last: Measurement,
    /// In px/s rms. Slower balls may be at rest, and need not change.
    least_speed: f64,
    has_moved: bool,
}

impl Pulse {
    /// For any scene.
    pub fn new(start: Measurement) -> Self {
        Self { last: start, least_speed: RESTING_SPEED, has_moved: false }
    }

    /// For a scene that is known never to stand quite still.
    pub fn restless(start: Measurement) -> Self {
        Self { least_speed: 0.0, ..Self::new(start) }
    }

    /// Takes the state after one more tick.
    pub fn hear(&mut self, now: Measurement) -> Result<()> {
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

/// The checksums with which runs of the same ticks begin and end. Both are read each time, so neither can be stale.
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

/// Draws only a quarter of the world, so that the next picture cannot pass for right unless it is really drawn.
pub fn draw_aside(screen: &mut Offscreen, sim: &Simulation) -> Result<()> {
    let camera = screen.camera;
    screen.camera.look_at(DVec2::ZERO);
    let drawn = screen.draw(sim, &mut Timer::off());
    screen.camera = camera;
    drawn
}

/// Requires one more frame of any scene to replace the picture before it.
pub fn frame_is_drawn(screen: &mut Offscreen, sim: &mut Simulation) -> Result<()> {
    draw_aside(screen, sim)?;
    let aside = screen.read()?;
    screen.frame(sim, &mut Timer::off())?;
    let is_new = aside.size.min_element() < MIN_TELLING_SIDE || screen.read()? != aside;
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
        let heard = |mut pulse: Pulse, speed| [2, 2, 3].map(|checksum| pulse.hear(state(checksum, speed)).is_ok());
        assert_eq!(heard(Pulse::new(state(1, 100.0)), 100.0), [true, false, true]);
        assert_eq!(heard(Pulse::new(state(1, 0.1)), 0.1), [true, true, true]);
        assert_eq!(heard(Pulse::restless(state(1, 0.1)), 0.1), [true, false, true]);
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
