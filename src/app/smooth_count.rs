//! Finding as many balls as a GPU moves smoothly, from a few short trials.

use glam::UVec2;

use crate::app::thinning::thin_to_fit;
use crate::gpu::{Gpu, Timer};
use crate::render::Offscreen;
use crate::runner::time_on;
use crate::scene::{Scene, Span, Swarm, significant};
use crate::sim::{Simulation, most_balls_in};
use crate::{Error, Result};

/// The count of the first trial, and the least that is ever chosen.
pub const FEWEST_SMOOTH: u64 = 500;
/// What a tick and its picture may take, in s. The rest of a frame at 60 Hz is for the panel and for busier moments.
const FRAME_BUDGET: f64 = 0.012;
/// Where even the fewest balls take longer than the budget, a count may cost this many times what they do.
const SLOW_DEVICE_MARGIN: f64 = 1.25;
/// The range of the factor between the counts of two trials.
const GROWTH: [f64; 2] = [2.0, 8.0];
/// A trial has this many frames, and its cost is the median of the last [`TIMED_FRAMES`].
const FRAMES: usize = 20;
const TIMED_FRAMES: usize = 5;
/// A trial ends early once its cost is this many times the limit.
const HOPELESS: f64 = 3.0;
/// The balls take at most one part in this many of the free memory, which leaves room to restart and to save.
const MEMORY_PARTS: u64 = 4;

/// The count at which the scene that `scene_at` gives runs smoothly in a picture of this `size`. Waits for the GPU.
pub fn find(gpu: &Gpu, size: UVec2, scene_at: impl Fn(u64) -> Result<Scene>) -> Result<u64> {
    let most = most_balls_in(gpu, &scene_at(FEWEST_SMOOTH)?.world) / MEMORY_PARTS;
    search(most, |count, limit| {
        let scene = scene_at(count)?;
        // Emitters have a limit of their own, past which every trial would cost the same.
        if count > FEWEST_SMOOTH && scene.fed_count().is_some_and(|reached| reached < count - count / 10) {
            return Ok(f64::INFINITY);
        }
        match frame_cost(gpu, size.max(UVec2::ONE), in_full_swing(scene), limit) {
            Err(error) if count > FEWEST_SMOOTH && !matches!(error, Error::Device(_)) => Ok(f64::INFINITY),
            cost => cost,
        }
    })
}

/// Raises the count, up to `most`, until its cost passes the limit that `cost_of` is given with it. The result lies
/// between the last two counts.
fn search(most: u64, mut cost_of: impl FnMut(u64, f64) -> Result<f64>) -> Result<u64> {
    let (mut count, mut cost) = (FEWEST_SMOOTH as f64, cost_of(FEWEST_SMOOTH, f64::INFINITY)?);
    let limit = FRAME_BUDGET.max(SLOW_DEVICE_MARGIN * cost);
    while count < most as f64 {
        let next = (count * (limit / cost).clamp(GROWTH[0], GROWTH[1])).round().min(most as f64);
        let next_cost = cost_of(next as u64, limit)?;
        if next_cost > limit {
            count += (next - count) * (limit - cost) / (next_cost - cost);
            break;
        }
        (count, cost) = (next, next_cost);
    }
    Ok(significant(count, 2) as u64)
}

/// A scene that costs at once about what `scene` does later. Emitters need seconds to fill a world, so their balls are
/// there from the start, and all balls are as fast as after a fall through half the world.
fn in_full_swing(mut scene: Scene) -> Scene {
    let (world, everywhere) = (&scene.world, Swarm::new(&scene.world, 0).region);
    let filling = scene.fed_count().into_iter().flat_map(|_| &scene.emitters).map(|emitter| Swarm {
        count: scene.count_fed_by(std::slice::from_ref(emitter)).unwrap_or(0),
        region: everywhere,
        velocity: Default::default(),
        ..emitter.balls.clone()
    });
    let swarms = scene.swarms.iter().cloned().chain(filling).collect();
    let down = world.gravity.normalize_or_zero();
    let falling = down * (world.gravity.length() * down.abs().dot(world.size.as_vec2())).sqrt();
    scene.swarms = swarms;
    for swarm in &mut scene.swarms {
        for (span, more) in swarm.velocity.iter_mut().zip(falling.to_array()) {
            *span = Span::new(span.low + more, span.high + more);
        }
    }
    // Balls then crash onto the floor, as they would into those that lie in a machine.
    scene.sinks.iter_mut().for_each(|sink| sink.remove = false);
    scene
}

/// The time of a tick and its picture, in s.
fn frame_cost(gpu: &Gpu, size: UVec2, mut scene: Scene, limit: f64) -> Result<f64> {
    let wanted = scene.count();
    let mut sim = thin_to_fit(&mut scene, |scene| Simulation::new(gpu, scene))?;
    let (mut screen, mut times, mut cost) = (Offscreen::new(&sim, size)?, Vec::new(), 0.0);
    while times.len() < FRAMES && cost < HOPELESS * limit {
        times.push(time_on(gpu, || screen.frame(&mut sim, &mut Timer::off()))?.as_secs_f64());
        // A median leaves out the frames in which a driver compiles a shader.
        if let Some(mut last) = times.last_chunk::<TIMED_FRAMES>().copied() {
            last.sort_by(f64::total_cmp);
            cost = last[TIMED_FRAMES / 2];
        }
    }
    Ok(cost * wanted.max(1) as f64 / scene.count().max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count and the number of trials, on a device that takes `fixed` seconds and then `each` for a ball.
    fn found(fixed: f64, each: f64, most: u64) -> (u64, usize) {
        let mut trials = 0;
        let count = search(most, |count, _| {
            trials += 1;
            Ok(fixed + each * count as f64)
        });
        (count.unwrap(), trials)
    }

    #[test]
    fn the_count_fills_the_budget_within_a_few_trials() {
        assert_eq!(found(0.002, 0.01 / 300e3, u64::MAX), (300_000, 6));
        assert_eq!(found(0.001, 0.011 / 90e6, u64::MAX), (90_000_000, 8));
    }

    #[test]
    fn memory_bounds_it_and_a_slow_device_gets_what_adds_little() {
        assert_eq!(found(0.001, 0.0, 70_000).0, 70_000);
        assert_eq!(found(0.039, 2e-6, u64::MAX).0, 5500);
        assert_eq!(found(0.0, f64::MIN_POSITIVE, 0).0, FEWEST_SMOOTH);
    }

    #[test]
    fn a_count_that_fails_leaves_the_one_before() {
        let count = search(u64::MAX, |count, _| Ok(if count > 5000 { f64::INFINITY } else { 0.001 }));
        assert_eq!(count.unwrap(), 4000);
    }
}
