//! How stiff the springs are under a lasting load.
//!
//! Firmness is that stiffness, given as the number of substeps that it needs. It follows the load that the last tick
//! measured, but keeps to the peak of a whole sway: if it followed the sway, it would pump it as a child does a swing.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::survey::Findings;
use super::{MOST_SUBSTEPS, TICK};
use crate::scene::World;

/// A contact's angular frequency times the substep, squared. With the damping of spring.wgsl, more is unstable.
const STIFFNESS: f32 = 0.72;
/// Friction adds sideways springs, which take some of that allowance.
const STIFFNESS_WITH_FRICTION: f32 = 0.62;
/// The most of that which a lasting load meets. Less damps a pile sooner, and needs more substeps.
const MOST_LASTING_SHARE: f32 = 0.86;

/// The share of the scene's overlap that is aimed for.
const OVERLAP_AIM: f32 = 0.95;
/// No single ball is left more squeezed than this share of its radius, whatever the mean.
const WORST_OVERLAP: f32 = 0.4;
/// A pressed ball falls by half a substep too much, and this keeps that small.
const LEAST: f32 = 8.0;
/// While a ball is held, load asks for no more.
const MOST_FOR_A_HAND: f32 = 32.0;
/// Among moving obstacles, it may ask for this or for what weight could need.
const LEAST_FOR_AN_OBSTACLE: f32 = 12.0;

/// Changes of less than this share are not made, so that a pile at rest is left alone.
const DEAD_BAND: f32 = 0.01;
/// About how many ticks firmness takes to fall, and the usual need to follow.
const FALL_TICKS: f32 = 12.0;
const SMOOTHING_TICKS: f32 = 20.0;

/// Measured: a pile sways once in this x its overlap in px x its firmness / its fall in px per tick², in ticks.
const SWAY_FACTOR: f32 = 6.5;
/// Bounds on that estimate, in ticks.
const SWAY_RANGE: (f32, f32) = (6.0, 200.0);
/// Creep damps a sway best when it takes about this share of it.
const CREEP_PER_SWAY: f32 = 0.19;

/// What can force any overlap, which no stiffness would undo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forcing {
    None,
    Hand,
    Obstacle,
}

pub fn stiffness_for(world: &World) -> f32 {
    if world.contact_friction > 0.0 { STIFFNESS_WITH_FRICTION } else { STIFFNESS }
}

pub fn worst_overlap(world: &World) -> f32 {
    WORST_OVERLAP.max(4.0 * world.overlap)
}

fn ceiling(world: &World) -> f32 {
    world.substeps.unwrap_or(MOST_SUBSTEPS) as f32
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Firmness {
    pub substeps: f32,
    pub small_radius: f32,
    /// What each recent tick asked for, the latest first, and the same smoothed.
    recent_needs: VecDeque<f32>,
    usual_need: f32,
}

impl Firmness {
    pub fn new(small_radius: f32) -> Self {
        Self { substeps: LEAST, small_radius, recent_needs: VecDeque::new(), usual_need: 0.0 }
    }

    /// Starts from a known `stiffness`, in 1/s².
    pub fn start_at(&mut self, world: &World, stiffness: f32) {
        self.substeps = (TICK * (stiffness / (MOST_LASTING_SHARE * stiffness_for(world))).sqrt()).min(ceiling(world));
        self.recent_needs.push_front(self.substeps);
        self.usual_need = self.substeps;
    }

    /// Follows a tick of `substeps`. Returns what it asked for, which may be more than it can have.
    pub fn follow(&mut self, world: &World, found: &Findings, substeps: u32, forcing: Forcing) -> f32 {
        // Overlap goes as the inverse square of firmness.
        let excess = (found.load / OVERLAP_AIM).max(found.worst_load / worst_overlap(world));
        let most = match forcing {
            Forcing::None => f32::MAX,
            Forcing::Hand => self.substeps.max(MOST_FOR_A_HAND),
            Forcing::Obstacle => self.for_a_full_world(world).max(LEAST_FOR_AN_OBSTACLE),
        };
        let need = (self.substeps.min(substeps as f32) * excess.sqrt()).min(most).min(2.0 * self.substeps);

        self.recent_needs.push_front(need);
        self.recent_needs.truncate((1.5 * self.sway_in_ticks(world)).max(SMOOTHING_TICKS) as usize);
        self.usual_need += (need - self.usual_need) / SMOOTHING_TICKS;
        let peak = self.recent_needs.iter().copied().fold(LEAST, f32::max).min(ceiling(world));
        if peak > self.substeps * (1.0 + DEAD_BAND) {
            self.substeps = peak;
        } else if peak < self.substeps * (1.0 - 2.0 * DEAD_BAND) {
            self.substeps -= ((self.substeps - peak) / FALL_TICKS).max(self.substeps * DEAD_BAND);
        }
        need
    }

    /// Half as much again as the weight of a pile as deep as the world needs.
    fn for_a_full_world(&self, world: &World) -> f32 {
        let energy = world.size.as_vec2().dot(world.gravity.abs());
        TICK * (energy / world.overlap).sqrt() / self.small_radius
    }

    /// The share of a spring's instant stiffness that a lasting load meets, in a tick of `substeps`.
    pub fn lasting_share(&self, substeps: u32) -> f32 {
        MOST_LASTING_SHARE * (self.substeps / substeps as f32).min(1.0).powi(2)
    }

    /// The share of the way there that a spring creeps in one of `substeps`.
    pub fn relaxation(&self, world: &World, substeps: u32) -> f32 {
        (CREEP_PER_SWAY * self.sway_in_ticks(world) * substeps as f32).recip().min(0.1)
    }

    fn sway_in_ticks(&self, world: &World) -> f32 {
        let overlap = world.overlap * self.small_radius * (self.usual_need / self.substeps).min(1.0).powi(2);
        let fall = world.gravity.length() * TICK * TICK;
        let sway = if fall > 0.0 { SWAY_FACTOR * overlap * self.substeps / fall } else { self.substeps };
        sway.clamp(SWAY_RANGE.0, SWAY_RANGE.1)
    }
}
