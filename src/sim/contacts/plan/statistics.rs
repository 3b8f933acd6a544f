//! The statistics that ticks are planned from, and how the GPU's samples add up to them.

use crate::shaders::constants::{MAX_LEVELS, TICK};
use crate::sim::contacts::layout::{Activity, Sample};

/// The usual speed leaves out this share of the balls, the fastest. Those get longer paths of their own.
const FAST_SHARE: f32 = 0.03;
/// The usual speed leaves out at least this many balls.
const FAST_BALLS: f32 = 4.0;
/// From about this many times the usual speed, a heavy ball may have to wait for shorter steps.
const PLOUGH_SPEED: f32 = 1.5;
/// A level with fewer sampled contacts is ignored, because its mean overlap is unreliable.
const MIN_CONTACTS: f32 = 16.0;

/// The balls' speeds and masses at one moment. Speeds are in px/s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motions {
    pub top_speed: f32,
    /// The top speed among the heavy balls: those too heavy to count as peers of the lightest.
    pub top_heavy_speed: f32,
    /// The speed that all but the fastest few balls are within.
    pub usual_speed: f32,
    pub mean_speed: f32,
    /// The speed at which the lightest ball would have the mean kinetic energy.
    pub thermal_speed: f32,
    /// The usual speed among the pressed balls.
    pub pressed_speed: f32,
    /// The speed at which the lightest ball would have the energy of the most energetic pressed ball.
    pub blow_speed: f32,
    /// The speed that would take the held ball to the pointer in one tick.
    pub held_speed: f32,
    /// The smallest mass.
    pub lightest: f32,
    /// The largest mass.
    pub heaviest: f32,
    pub least_retention: f32,
    /// The share of the balls that are pressed, from 0 to 1.
    pub pressed_share: f32,
    /// The potential energy per unit of mass, in px²/s².
    pub potential: f32,
}

impl Motions {
    /// Whether a heavy ball is too fast for the steps that the others need, should it run into them.
    pub fn may_plough(&self, small_radius: f32) -> bool {
        self.top_heavy_speed > (PLOUGH_SPEED * self.usual_speed).max(small_radius / TICK)
    }
}

/// What the springs bore at the end of a tick. Overlaps are shares of the smaller radius, once forces have relaxed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loads {
    /// The stiffness that the springs had when these loads were measured.
    pub stiffness_in_substeps: f32,
    /// The mean overlap of the size class in which that mean is largest.
    pub mean_overlap: f32,
    pub worst_overlap: f32,
    /// The total mass of the pressed balls.
    pub mass: f32,
    /// The pressed balls' potential energy per unit of mass, in px²/s².
    pub potential: f32,
    /// The pressed balls' potential energy, divided by the integral of their stress along gravity.
    pub weight_over_support: f32,
    /// The pressed balls' potential energy, divided by the integral of all their stress.
    pub weight_over_stress: f32,
}

/// The impacts of a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rounds {
    pub steps: u32,
    pub events: u32,
    /// The most rounds that any step took.
    pub most: u32,
    /// The most events that any step left unresolved.
    pub left_over: u32,
    /// The top speed of a heavy ball that was ploughing through light ones, in px/s.
    pub ploughing_speed: f32,
    /// For each of the first rounds of a step, the most events that it had.
    pub sizes: Vec<u32>,
}

/// All that is measured of one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    pub motions: Motions,
    pub loads: Loads,
    pub rounds: Rounds,
    /// Whether `motions` was measured after an edit. It is then newer than the rest, and no tick has followed it.
    pub is_after_edit: bool,
}

/// The speed that all but the fastest few of the sampled balls are within.
fn usual_speed<'a>(samples: impl Iterator<Item = &'a Sample>) -> f32 {
    let (mut speeds, mut balls) = (Vec::new(), 0.0);
    for sample in samples.filter(|sample| sample.weight > 0.0) {
        speeds.push(sample.speed);
        balls += sample.weight;
    }
    let left_out = (speeds.len() as f32 * FAST_SHARE.max(FAST_BALLS / balls)) as usize;
    match speeds.len().checked_sub(left_out.saturating_add(1)) {
        Some(rank) => *speeds.select_nth_unstable_by(rank, f32::total_cmp).1,
        None => 0.0,
    }
}

/// Adds up the GPU's `activity` and `samples`. The steps and the stiffness, which the GPU does not report, come from
/// `planned`.
pub fn added_up(planned: &Statistics, activity: &Activity, samples: &[Sample]) -> Statistics {
    let most = |field: fn(&Sample) -> f32| samples.iter().map(field).fold(0.0, f32::max);
    let least = |field: fn(&Sample) -> f32| samples.iter().map(field).fold(f32::MAX, f32::min);
    let sum = |field: fn(&Sample) -> f32| samples.iter().map(field).map(f64::from).sum::<f64>();
    let balls = sum(|it| it.weight).max(1.0);

    // Each entry is a level's number of contacts and their summed overlap. The last entry covers all levels.
    let mut levels = [[0.0_f32; 2]; MAX_LEVELS as usize + 1];
    for sample in samples {
        for level in [(sample.level as usize).min(MAX_LEVELS as usize - 1), MAX_LEVELS as usize] {
            levels[level] = [levels[level][0] + sample.contacts, levels[level][1] + sample.overlap];
        }
    }
    let enough = MIN_CONTACTS.min(levels[MAX_LEVELS as usize][0]).max(1.0);
    let means = levels.iter().filter(|[contacts, _]| *contacts >= enough).map(|[contacts, overlap]| overlap / contacts);
    let over = |stress: f64| (sum(|it| it.pressed_potential) / stress.max(f64::MIN_POSITIVE)).min(1e20) as f32;
    let speed_of_lightest = |energy: f32| (2.0 * energy * most(|it| it.most_inverse_mass)).sqrt().min(1e20);

    Statistics {
        is_after_edit: false,
        motions: Motions {
            top_speed: most(|it| it.top_speed),
            top_heavy_speed: most(|it| it.top_heavy_speed),
            usual_speed: usual_speed(samples.iter()),
            mean_speed: (sum(|it| it.speed * it.weight) / balls) as f32,
            pressed_speed: usual_speed(samples.iter().filter(|it| it.is_pressed != 0)),
            blow_speed: speed_of_lightest(most(|it| it.pressed_energy)),
            thermal_speed: speed_of_lightest((sum(|it| it.kinetic_energy) / balls) as f32),
            held_speed: most(|it| it.held_speed),
            lightest: most(|it| it.most_inverse_mass).recip(),
            heaviest: least(|it| it.least_inverse_mass).recip(),
            least_retention: least(|it| it.least_retention),
            pressed_share: (sum(|it| it.pressed) / balls) as f32,
            potential: (sum(|it| it.potential_energy) / sum(|it| it.mass).max(f64::MIN_POSITIVE)).min(1e20) as f32,
        },
        loads: Loads {
            stiffness_in_substeps: planned.loads.stiffness_in_substeps,
            mean_overlap: means.fold(0.0, f32::max),
            worst_overlap: f32::from_bits(activity.worst_overlap),
            mass: sum(|it| it.pressed_mass) as f32,
            potential: over(sum(|it| it.pressed_mass)),
            weight_over_support: over(sum(|it| it.support * it.weight)),
            weight_over_stress: over(sum(|it| it.stress * it.weight)),
        },
        rounds: Rounds {
            steps: planned.rounds.steps,
            events: activity.events,
            most: activity.rounds,
            left_over: activity.left_over,
            ploughing_speed: f32::from_bits(activity.ploughing_speed),
            sizes: activity.round_sizes.iter().copied().take_while(|&events| events > 0).collect(),
        },
    }
}
