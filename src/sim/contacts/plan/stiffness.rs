//! How stiff the springs are under a lasting load.
//!
//! Firmness is that stiffness, given as the substeps in a tick that it needs. Overlap goes as its inverse square. It
//! follows the load that was measured, but only as far as weight explains it: the rest comes from a sway, a jam or the
//! hand, and answering those would pump the sway or run to the limit.

use std::collections::VecDeque;

use super::Setting;
use super::statistics::Statistics;
use crate::scene::World;
use crate::shaders::constants::TICK;

/// A contact's angular frequency times the substep, squared. With the look-ahead's damping, much more is unstable.
const STIFFNESS: f32 = 0.72;
/// Friction adds tangential springs, which take some of that allowance.
const STIFFNESS_WITH_FRICTION: f32 = 0.62;
/// The most of that which a lasting load meets. Less damps a pile sooner, and needs more substeps.
pub const MAX_LASTING_SHARE: f32 = 0.86;

/// The share of the scene's overlap that is aimed for.
const OVERLAP_AIM: f32 = 0.95;
/// No balls are left deeper in each other than this share of the smaller radius, whatever the mean. A lasting load
/// stays a little short of it.
const DEEPEST_OVERLAP: f32 = 0.52;
const LASTING_SHARE_OF_DEEPEST: f32 = 0.92;
/// The most that a measured load raises firmness by in a tick, as a factor.
const FASTEST_RISE: f32 = 1.3;
/// A worst overlap counts once it has lasted this many ticks. Until then it is a blow.
const LASTING_TICKS: usize = 4;
/// One ball's weight compresses a contact by no more than this share of a small radius.
const OWN_WEIGHT_OVERLAP: f32 = 0.02;
const LEAST: f32 = 4.0;
/// At rest, a pile's stress along gravity integrates to at most its potential energy, and all its stress to about twice
/// that. These leave room for sampling and for friction.
const MAX_SUPPORT: f32 = 1.1;
const MAX_STRESS: f32 = 3.5;

/// A pile is wedged if it stays overloaded while it is still, for longer than a sway is at its turn. Still balls are
/// slower than this share of √(gravity x radius).
const WEDGED_TICKS: u32 = 6;
const STILL_SPEED: f32 = 0.15;

/// The pressed mass has grown suddenly if it is this many times what it was a tick before.
const SUDDEN_GROWTH: f32 = 2.0;
/// Balls no faster than a fall of this many ticks were at rest, and not crashing.
const FROM_REST: f32 = 2.5;

/// Changes of less than this share are not made, so that a pile at rest is left alone.
const DEAD_BAND: f32 = 0.01;
/// About how many ticks firmness takes to fall, and the usual need to follow.
const FALL_TICKS: f32 = 12.0;
const SMOOTHING_TICKS: f32 = 20.0;

/// Measured: a pile sways once in this x its overlap in px x its firmness / its fall in px per tick², in ticks.
const SWAY_FACTOR: f32 = 6.5;
/// Bounds on that estimate: in substeps, and in ticks.
const SHORTEST_SWAY: f32 = 48.0;
pub const LONGEST_SWAY: f32 = 200.0;
/// Relaxation damps a sway best when it takes about this share of it.
const RELAXATION_PER_SWAY: f32 = 0.19;

pub fn stiffness_for(world: &World) -> f32 {
    if world.contact_friction > 0.0 { STIFFNESS_WITH_FRICTION } else { STIFFNESS }
}

/// As a share of the smaller radius. A scene that asks for much overlap gets more here too.
pub fn deepest_overlap(world: &World) -> f32 {
    DEEPEST_OVERLAP.max(3.5 * world.overlap)
}

/// The share of a spring's instant stiffness that gives this `firmness`, in a tick of `substeps`.
pub fn share_for(firmness: f32, substeps: u32) -> f32 {
    (MAX_LASTING_SHARE * (firmness / substeps as f32).powi(2)).min(MAX_LASTING_SHARE)
}

/// The firmness that gives this lasting `stiffness`, in 1/s².
pub fn firmness_for(world: &World, stiffness: f32) -> f32 {
    TICK * (stiffness / (MAX_LASTING_SHARE * stiffness_for(world))).sqrt()
}

/// The firmness at which a contact between two equal balls bears `weights` of one with this much `overlap`, in px.
fn to_bear(world: &World, weights: f32, overlap: f32) -> f32 {
    firmness_for(world, 2.0 * weights * world.gravity.length() / overlap)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stiffness {
    pub firmness: f32,
    /// What the mean overlap asked for in each recent tick, the latest first, and the same smoothed.
    pub needs: VecDeque<f32>,
    pub usual_need: f32,
    /// What the worst overlap asked for in each of the last few ticks.
    pub worst_needs: VecDeque<f32>,
    /// The mass that was pressed when it was last measured.
    pub last_mass: f32,
    pub wedged_ticks: u32,
}

impl Stiffness {
    /// For a pile whose `firmness` is known, so that no mass is a surprise.
    pub fn known(firmness: f32) -> Self {
        Self { firmness, needs: [firmness].into(), usual_need: firmness, last_mass: 1e29, ..Self::default() }
    }

    pub fn follow(&mut self, setting: &Setting, Statistics { loads, motions, .. }: &Statistics) {
        let world = setting.world;
        let explained = (MAX_SUPPORT * loads.weight_over_support).min(MAX_STRESS * loads.weight_over_stress).min(1.0);
        let is_still = motions.pressed_speed < STILL_SPEED * (world.gravity.length() * setting.small_radius).sqrt();
        let is_wedged = explained < 1.0 && loads.mean_overlap > OVERLAP_AIM * world.overlap && !setting.is_forced();
        self.wedged_ticks =
            if is_wedged && (is_still || self.loosens()) { (self.wedged_ticks + 1).min(WEDGED_TICKS) } else { 0 };
        let for_mean = loads.firmness * (explained * loads.mean_overlap / (OVERLAP_AIM * world.overlap)).sqrt();

        // No contact bears more than all the weight there is.
        let worst = LASTING_SHARE_OF_DEEPEST * deepest_overlap(world);
        let for_all_weight =
            to_bear(world, loads.mass / motions.lightest.max(f32::MIN_POSITIVE), worst * setting.smallest_radius);
        let most = if setting.is_forced() { self.firmness } else { for_all_weight };
        self.worst_needs.push_front((loads.firmness * (loads.worst_overlap / worst).sqrt()).min(most));
        self.worst_needs.resize(LASTING_TICKS, 0.0);
        let for_worst = self.worst_needs.iter().copied().fold(f32::MAX, f32::min);

        // Balls that are pressed all at once, as a lattice is at the start, must not sink before their load is
        // measured: making up for that later would throw them up. Their height bounds that load.
        let is_sudden = loads.mass > SUDDEN_GROWTH * self.last_mass
            && loads.weight_over_support > SUDDEN_GROWTH
            && motions.pressed_speed <= FROM_REST * TICK * world.gravity.length();
        let weights = loads.potential / (2.0 * setting.small_radius * world.gravity.length()).max(f32::MIN_POSITIVE);
        let for_height = if is_sudden { to_bear(world, weights, world.overlap * setting.small_radius) } else { 0.0 };
        if loads.firmness > 0.0 {
            self.last_mass = loads.mass;
        }

        // It keeps to the peak of a whole sway.
        let least = to_bear(world, 1.0, OWN_WEIGHT_OVERLAP * setting.small_radius).max(LEAST);
        self.firmness = self.firmness.max(least);
        self.needs
            .push_front(for_mean.max(for_worst).min(FASTEST_RISE * self.firmness.max(loads.firmness)).max(for_height));
        self.needs.truncate((1.5 * self.sway_in_ticks(setting)).max(SMOOTHING_TICKS) as usize);
        self.usual_need += (for_mean - self.usual_need) / SMOOTHING_TICKS;
        let peak = self.needs.iter().copied().fold(least, f32::max);
        if peak > self.firmness * (1.0 + DEAD_BAND) {
            self.firmness = peak;
        } else if peak < self.firmness * (1.0 - 2.0 * DEAD_BAND) {
            self.firmness -= ((self.firmness - peak) / FALL_TICKS).max(self.firmness * DEAD_BAND);
        }
    }

    /// A crash compresses springs far more than it would real balls, and friction on the walls of a narrow pile can
    /// lock that in. Such walls then let the pile rise until its weight explains its stress.
    pub fn loosens(&self) -> bool {
        self.wedged_ticks == WEDGED_TICKS
    }

    /// The share of the way there that a spring relaxes in one of `steps`.
    pub fn relaxation(&self, setting: &Setting, steps: u32) -> f32 {
        (RELAXATION_PER_SWAY * self.sway_in_ticks(setting) * steps as f32).recip().min(0.5)
    }

    fn sway_in_ticks(&self, Setting { world, small_radius, .. }: &Setting) -> f32 {
        let overlap = world.overlap * small_radius * (self.usual_need / self.firmness).min(1.0).powi(2);
        let fall = (world.gravity.length() * TICK * TICK).max(f32::MIN_POSITIVE);
        (SWAY_FACTOR * overlap * self.firmness / fall).max(SHORTEST_SWAY / self.firmness).min(LONGEST_SWAY)
    }
}
