//! Chooses how stiff the springs are under a lasting load.
//!
//! Stiffness is expressed as the substeps in a tick that it needs, and overlap goes as the inverse square of that
//! number. It follows the measured load, but only as far as weight explains that load. The rest comes from a sway, a
//! jam or the held ball, and answering those would pump the sway or run to the limit of work.

use std::collections::VecDeque;

use super::inputs::PlanInputs;
use super::statistics::Statistics;
use crate::scene::World;
use crate::shaders::constants::TICK;

/// A spring's instant stiffness: the square of its angular frequency times the substep. With the look-ahead's damping,
/// much more is unstable.
const STIFFNESS: f32 = 0.72;
/// The instant stiffness with friction, whose tangential springs use up some of the stable range.
const STIFFNESS_WITH_FRICTION: f32 = 0.62;
/// The largest share of the instant stiffness that a lasting load meets. Less damps a pile sooner, but needs more
/// substeps.
pub const MAX_LASTING_SHARE: f32 = 0.86;

/// The share of the scene's overlap that is aimed for.
const OVERLAP_AIM: f32 = 0.95;
/// No two balls are left overlapping by more than this share of the smaller radius, whatever the mean.
const DEEPEST_OVERLAP: f32 = 0.52;
/// A lasting load is kept within this share of the deepest overlap.
const LASTING_SHARE_OF_DEEPEST: f32 = 0.92;
/// A measured load raises the stiffness in substeps by at most this factor in a tick.
const FASTEST_RISE: f32 = 1.3;
/// A worst overlap counts once it has lasted this many ticks. Until then it is a blow.
const LASTING_TICKS: usize = 4;
/// One ball's weight compresses a contact by no more than this share of a small radius.
const OWN_WEIGHT_OVERLAP: f32 = 0.02;
/// The lowest stiffness, however small the load.
const MIN_STIFFNESS_IN_SUBSTEPS: f32 = 4.0;
/// At rest, a pile's stress along gravity integrates to at most its potential energy. Weight explains up to this many
/// times that, which allows for sampling and friction.
const MAX_SUPPORT: f32 = 1.1;
/// At rest, all of a pile's stress integrates to about twice its potential energy. Weight explains up to this many
/// times that energy, with the same allowance.
const MAX_STRESS: f32 = 3.5;

/// A pile is wedged if it stays overloaded and still for this many ticks, which is longer than a sway pauses at its
/// turn.
const WEDGED_TICKS: u32 = 6;
/// Balls are still if they are slower than this share of √(gravity x small radius).
const STILL_SPEED: f32 = 0.15;

/// The pressed mass has grown suddenly if it is this many times what it was a tick before.
const SUDDEN_GROWTH: f32 = 2.0;
/// Balls no faster than a fall of this many ticks were at rest, and not crashing.
const FROM_REST: f32 = 2.5;

/// Changes of less than this share are not made, so that a pile at rest is left alone.
const DEAD_BAND: f32 = 0.01;
/// About how many ticks the stiffness takes to fall to what is needed.
const FALL_TICKS: f32 = 12.0;
/// About how many ticks [`Stiffness::usual_need`] is averaged over.
const SMOOTHING_TICKS: f32 = 20.0;

/// A measured factor. The period of a pile's sway, in ticks, is this x its overlap in px x its stiffness in substeps /
/// gravity in px per tick².
const SWAY_FACTOR: f32 = 6.5;
/// The lower bound on the estimated period, in substeps.
const SHORTEST_SWAY: f32 = 48.0;
/// The upper bound on the estimated period, in ticks.
pub const LONGEST_SWAY: f32 = 200.0;
/// Relaxation damps a sway best when it takes about this share of the period.
const RELAXATION_PER_SWAY: f32 = 0.19;

/// The instant stiffness of this world's springs, as [`STIFFNESS`] defines it.
pub fn stiffness_for(world: &World) -> f32 {
    if world.contact_friction > 0.0 { STIFFNESS_WITH_FRICTION } else { STIFFNESS }
}

/// The deepest overlap that is allowed, as a share of the smaller radius. It grows if the scene asks for a large
/// `overlap`.
pub fn deepest_overlap(world: &World) -> f32 {
    DEEPEST_OVERLAP.max(3.5 * world.overlap)
}

/// The share of a spring's instant stiffness that gives this lasting stiffness, in a tick that has `substeps`.
pub fn share_for(stiffness_in_substeps: f32, substeps: u32) -> f32 {
    (MAX_LASTING_SHARE * (stiffness_in_substeps / substeps as f32).powi(2)).min(MAX_LASTING_SHARE)
}

/// Converts a lasting `stiffness` in 1/s² to the substeps in a tick that it needs.
pub fn stiffness_to_substeps(world: &World, stiffness: f32) -> f32 {
    TICK * (stiffness / (MAX_LASTING_SHARE * stiffness_for(world))).sqrt()
}

/// The stiffness in substeps at which a contact between two equal balls bears `weights` times the weight of one, with
/// this `overlap` in px.
fn to_bear(world: &World, weights: f32, overlap: f32) -> f32 {
    stiffness_to_substeps(world, 2.0 * weights * world.gravity.length() / overlap)
}

/// The springs' lasting stiffness, and the recent history that it follows. Each need is a stiffness in substeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stiffness {
    /// The stiffness, as the substeps in a tick that it needs.
    pub in_substeps: f32,
    /// The stiffness that the load needed in each recent tick, the latest first.
    pub needs: VecDeque<f32>,
    /// A moving average of the stiffness that the mean overlap needed.
    pub usual_need: f32,
    /// The stiffness that the worst overlap needed in each of the last few ticks.
    pub worst_needs: VecDeque<f32>,
    /// The mass of the pressed balls when it was last measured.
    pub last_mass: f32,
    /// How many ticks in a row the pile has seemed wedged, up to [`WEDGED_TICKS`].
    pub wedged_ticks: u32,
}

impl Stiffness {
    /// Starts from a pile whose stiffness is known. No pressed mass then counts as sudden growth.
    pub fn known(in_substeps: f32) -> Self {
        Self { in_substeps, needs: [in_substeps].into(), usual_need: in_substeps, last_mass: 1e29, ..Self::default() }
    }

    /// Moves the stiffness towards what the measured loads need.
    pub fn follow(&mut self, inputs: &PlanInputs, Statistics { loads, motions, .. }: &Statistics) {
        let world = inputs.world;
        let explained = (MAX_SUPPORT * loads.weight_over_support).min(MAX_STRESS * loads.weight_over_stress).min(1.0);
        let is_still = motions.pressed_speed < STILL_SPEED * (world.gravity.length() * inputs.small_radius).sqrt();
        let is_wedged = explained < 1.0 && loads.mean_overlap > OVERLAP_AIM * world.overlap && !inputs.is_forced();
        self.wedged_ticks =
            if is_wedged && (is_still || self.loosens()) { (self.wedged_ticks + 1).min(WEDGED_TICKS) } else { 0 };
        let for_mean =
            loads.stiffness_in_substeps * (explained * loads.mean_overlap / (OVERLAP_AIM * world.overlap)).sqrt();

        // No contact bears more than all the weight there is.
        let worst = LASTING_SHARE_OF_DEEPEST * deepest_overlap(world);
        let for_all_weight =
            to_bear(world, loads.mass / motions.lightest.max(f32::MIN_POSITIVE), worst * inputs.smallest_radius);
        let most = if inputs.is_forced() { self.in_substeps } else { for_all_weight };
        self.worst_needs.push_front((loads.stiffness_in_substeps * (loads.worst_overlap / worst).sqrt()).min(most));
        self.worst_needs.resize(LASTING_TICKS, 0.0);
        let for_worst = self.worst_needs.iter().copied().fold(f32::MAX, f32::min);

        // Balls that are pressed all at once, as a lattice is at the start, must not sink before their load is
        // measured: making up for that later would throw them up. Their height bounds that load.
        let is_sudden = loads.mass > SUDDEN_GROWTH * self.last_mass
            && loads.weight_over_support > SUDDEN_GROWTH
            && motions.pressed_speed <= FROM_REST * TICK * world.gravity.length();
        let weights = loads.potential / (2.0 * inputs.small_radius * world.gravity.length()).max(f32::MIN_POSITIVE);
        let for_height = if is_sudden { to_bear(world, weights, world.overlap * inputs.small_radius) } else { 0.0 };
        if loads.stiffness_in_substeps > 0.0 {
            self.last_mass = loads.mass;
        }

        // The stiffness holds the highest need over a whole sway.
        let least = to_bear(world, 1.0, OWN_WEIGHT_OVERLAP * inputs.small_radius).max(MIN_STIFFNESS_IN_SUBSTEPS);
        self.in_substeps = self.in_substeps.max(least);
        self.needs.push_front(
            for_mean
                .max(for_worst)
                .min(FASTEST_RISE * self.in_substeps.max(loads.stiffness_in_substeps))
                .max(for_height),
        );
        self.needs.truncate((1.5 * self.sway_in_ticks(inputs)).max(SMOOTHING_TICKS) as usize);
        self.usual_need += (for_mean - self.usual_need) / SMOOTHING_TICKS;
        let peak = self.needs.iter().copied().fold(least, f32::max);
        if peak > self.in_substeps * (1.0 + DEAD_BAND) {
            self.in_substeps = peak;
        } else if peak < self.in_substeps * (1.0 - 2.0 * DEAD_BAND) {
            self.in_substeps -= ((self.in_substeps - peak) / FALL_TICKS).max(self.in_substeps * DEAD_BAND);
        }
    }

    /// Whether the walls should let a wedged pile rise, until its weight explains its stress. A crash compresses
    /// springs far more than it would real balls, and friction on the walls of a narrow pile can lock that in.
    pub fn loosens(&self) -> bool {
        self.wedged_ticks == WEDGED_TICKS
    }

    /// The share of the way to its lasting force that a spring relaxes in one of a tick's `steps`.
    pub fn relaxation(&self, inputs: &PlanInputs, steps: u32) -> f32 {
        (RELAXATION_PER_SWAY * self.sway_in_ticks(inputs) * steps as f32).recip().min(0.5)
    }

    /// Estimates the period of the pile's slow sway.
    fn sway_in_ticks(&self, PlanInputs { world, small_radius, .. }: &PlanInputs) -> f32 {
        let overlap = world.overlap * small_radius * (self.usual_need / self.in_substeps).min(1.0).powi(2);
        let fall = (world.gravity.length() * TICK * TICK).max(f32::MIN_POSITIVE);
        (SWAY_FACTOR * overlap * self.in_substeps / fall).max(SHORTEST_SWAY / self.in_substeps).min(LONGEST_SWAY)
    }
}
