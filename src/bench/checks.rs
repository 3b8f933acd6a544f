//! Correctness checks that a result must pass to count. Each fails with [`Error::Wrong`].

use crate::files::Picture;
use crate::scene::{Color, Scene, World};
use crate::sim::Measurement;
use crate::units::{percent, three_digits};
use crate::{Error, Result};

/// The rms speed, in px/s, below which balls count as at rest. One tick of free fall adds 30 px/s.
pub const RESTING_SPEED: f64 = 5.0;
/// The allowed brightness of a picture, as factors on the lowest and the highest expected coverage. Shading removes up
/// to a tenth of a large ball's light.
const LIGHT_RANGE: (f64, f64) = (0.8, 1.1);
/// The width, in pixels, of the picture's edge that is ignored because the walls are drawn there.
const BORDER: u32 = 4;

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    holds.ok_or_else(|| Error::Wrong(otherwise()))
}

/// The mass-weighted rms speed, in px/s.
pub fn rms_speed(state: &Measurement) -> f64 {
    (2.0 * state.kinetic / state.mass).sqrt()
}

pub fn energy_kept(before: &Measurement, after: &Measurement, tolerance: f64) -> Result<()> {
    after.check()?;
    require(after.checksum != before.checksum, || "the balls did not move".into())?;
    let change = after.energy() / before.energy() - 1.0;
    require(change.abs() <= tolerance, || {
        format!("the energy changed by {}, where {} is allowed", percent(change), percent(tolerance))
    })
}

pub fn pile_rests(world: &World, end: &Measurement, overlap: f64) -> Result<()> {
    end.check()?;
    let speed = rms_speed(end);
    require(speed <= RESTING_SPEED, || format!("the pile still moves at {} px/s", three_digits(speed)))?;
    let most = f64::from(world.overlap);
    require((most / 2.0..=most).contains(&overlap), || {
        format!("the pile's overlap is {}, where just under {} is right", percent(overlap), percent(most))
    })
}

/// Checks the picture's mean brightness against the area of the balls. The balls must be white on black, in a world
/// that fills the picture.
pub fn picture_shows(scene: &Scene, picture: &Picture) -> Result<()> {
    let layers = scene.area() / scene.world.size.element_product();
    let (at_random, side_by_side) = (1.0 - (-layers).exp(), layers.min(1.0));

    let linear: Vec<f64> = (0..=u8::MAX).map(|code| Color([code; 3]).linear()[0]).collect();
    let inner = picture.size - 2 * BORDER;
    let pixels = (0..inner.y).flat_map(|y| (0..inner.x).map(move |x| picture.pixel(BORDER + x, BORDER + y)));
    let light = pixels.map(|[_, green, _]| linear[usize::from(green)]).sum::<f64>() / inner.element_product() as f64;
    require((LIGHT_RANGE.0 * at_random..=LIGHT_RANGE.1 * side_by_side).contains(&light), || {
        format!("balls cover {} of the picture, where {} is right", percent(light), percent(at_random))
    })
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::super::workloads::{self, GAS};
    use super::*;
    use crate::scene::Grow;

    const GOOD: Measurement = Measurement {
        count: 9,
        invalid: 0,
        checksum: 1,
        kinetic: 1.0,
        potential: 99.0,
        mass: 9.0,
        momentum: glam::DVec2::ZERO,
    };

    #[test]
    fn lost_energy_lost_balls_and_a_tick_that_never_ran_are_wrong() {
        let moved = Measurement { checksum: 2, ..GOOD };
        assert!(energy_kept(&GOOD, &moved, 0.02).is_ok());
        for end in [GOOD, Measurement { invalid: 1, ..moved }, Measurement { potential: 96.0, ..moved }] {
            assert!(matches!(energy_kept(&GOOD, &end, 0.02), Err(Error::Wrong(_))), "{end:?}");
        }
    }

    #[test]
    fn a_pile_that_falls_floats_or_is_crushed_is_wrong() {
        let falling = Measurement { kinetic: 200.0, ..GOOD };
        let passes = [(GOOD, 0.046), (falling, 0.046), (GOOD, 0.0), (GOOD, 0.06)]
            .map(|(end, overlap)| pile_rests(&World::default(), &end, overlap).is_ok());
        assert_eq!(passes, [true, false, false, false]);
    }

    #[test]
    fn a_picture_with_too_little_or_too_much_light_is_wrong() {
        let scene = workloads::scene(GAS, 1000, Grow::Both).unwrap();
        let gray = |code| Picture { size: UVec2::splat(16), pixels: vec![[code; 3]; 256] };
        assert_eq!(
            [0, 100, 148, 255].map(|code| picture_shows(&scene, &gray(code)).is_ok()),
            [false, false, true, false]
        );
    }
}
