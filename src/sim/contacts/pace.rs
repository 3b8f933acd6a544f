//! Plans each tick from the state at the end of the last: its substeps, and when the neighbour lists are rebuilt.
//! Nothing here depends on the clock, so a run repeats exactly.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::firmness::{Firmness, Forcing, stiffness_for, worst_overlap};
use super::layout::Step;
use super::survey::Findings;
use super::{MOST_SUBSTEPS, TICK};
use crate::scene::{World, limits};

/// The most that the substeps for speed fall by in a tick, as a factor.
const SPEED_FALL: f32 = 0.97;

/// In small radii: how far the fastest ball may move in a substep.
const MOST_TRAVEL: f32 = 1.25;
/// In small radii. A thicker skin means longer lists, and a thinner one more rebuilds.
const LEAST_SKIN: f32 = 0.4;
const MOST_SKIN: f32 = 2.0 * MOST_TRAVEL;
/// Where balls are packed, the most that their lists have room for.
const PACKED_SKIN: f32 = 1.2;
/// For this long after lists had to be trimmed, the skin is as thin as can be.
const THIN_SKIN_TICKS: u32 = 20;
/// The data is sorted again after this many ticks in which lists were rebuilt.
const REBUILT_TICKS_BETWEEN_SORTS: u32 = 24;

/// How a tick is run.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub step: Step,
    /// `None` where the lists last through the tick.
    pub rebuild: Option<Rebuild>,
}

/// The gaps in px up to which balls are listed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// A free ball looks a substep ahead for impacts.
    pub free: f32,
    /// A pressed one needs only what touches it. That spares its list a second ring of neighbours.
    pub pressed: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Rebuild {
    /// Lists are rebuilt before the first substep, and after each this many.
    pub period: u32,
    pub sorts_first: bool,
}

/// All that planning carries from tick to tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    small_radius: f32,
    substeps: u32,
    for_speed: f32,
    firmness: Firmness,
    /// Of the lists as they stand.
    skin: Skin,
    rebuilt_ticks: u32,
    crowded_ticks: u32,
    thin_ticks_left: u32,
    has_warned: bool,
}

impl Pace {
    pub fn new(small_radius: f32) -> Self {
        let skin = Skin { free: LEAST_SKIN * small_radius, pressed: LEAST_SKIN * small_radius };
        Self {
            small_radius,
            substeps: 1,
            for_speed: 0.0,
            firmness: Firmness::new(small_radius),
            skin,
            rebuilt_ticks: 0,
            crowded_ticks: 0,
            thin_ticks_left: 0,
            has_warned: false,
        }
    }

    pub fn set_small_radius(&mut self, radius: f32) {
        (self.small_radius, self.firmness.small_radius) = (radius, radius);
    }

    /// Whether one from outside keeps every loop bounded.
    pub fn is_sound(&self) -> bool {
        let lengths = [self.small_radius, self.skin.free, self.skin.pressed];
        lengths.iter().all(|length| (1e-5..1e9).contains(length))
            && limits::SUBSTEPS.check(self.substeps).is_ok()
            && self.crowded_ticks.max(self.rebuilt_ticks) < u32::MAX / 2
            && (0.0..=limits::SUBSTEPS.high as f32).contains(&self.firmness.substeps)
    }

    pub fn skin(&self) -> Skin {
        self.skin
    }

    /// Takes up a pile whose lasting `stiffness`, in 1/s², is known.
    pub fn start_firm(&mut self, world: &World, stiffness: f32) {
        self.firmness.start_at(world, stiffness);
        self.substeps = world.substeps.unwrap_or((self.firmness.substeps.ceil() as u32).max(1));
    }

    pub fn plan(&mut self, world: &World, found: &Findings, forcing: Forcing) -> Schedule {
        let fastest_followed = MOST_TRAVEL * self.small_radius * world.substeps.unwrap_or(MOST_SUBSTEPS) as f32 / TICK;
        // What the held ball hits leaves at twice its speed.
        let held_speed = found.held_speed.min(fastest_followed / 2.0);
        let speed = found.speed.max(2.0 * held_speed) + world.gravity.length() * TICK / 2.0;
        let for_load = self.firmness.follow(world, found, self.substeps, forcing);
        if for_load > MOST_SUBSTEPS as f32 && world.substeps.is_none() {
            self.warn("balls overlap more than asked");
        }
        self.substeps = world.substeps.unwrap_or_else(|| self.choose_substeps(world, found, speed));
        self.crowded_ticks = if found.crowded { (self.crowded_ticks + 1).min(1 << 20) } else { 0 };

        let inbox_unit = (speed + self.small_radius / TICK) / (1 << 26) as f32;
        Schedule {
            step: Step { held_speed, inbox_unit, ..self.step(world) },
            rebuild: self.choose_rebuild(found, speed),
        }
    }

    pub fn step(&self, world: &World) -> Step {
        let duration = TICK / self.substeps as f32;
        Step {
            duration,
            count: self.substeps,
            compliance: duration * duration / stiffness_for(world),
            lasting_share: self.firmness.lasting_share(self.substeps),
            relaxation: self.firmness.relaxation(world, self.substeps),
            // A crowd under its own weight must push harder than one in the air, so the push grows until it has parted.
            urgency: (1.0 + self.crowded_ticks as f32 / 20.0).min(50.0),
            contact_friction: world.contact_friction,
            overlap: world.overlap,
            worst_overlap: worst_overlap(world),
            ..Step::default()
        }
    }

    fn choose_substeps(&mut self, world: &World, found: &Findings, speed: f32) -> u32 {
        let for_speed = speed * TICK / (MOST_TRAVEL * self.small_radius);
        if for_speed > MOST_SUBSTEPS as f32 * 1.01 {
            self.warn("the fastest balls may pass through others");
        }
        self.for_speed = for_speed.max(self.for_speed * SPEED_FALL).min(MOST_SUBSTEPS as f32);
        // Under gravity any ball may land on another. In a long substep it would sink in, and be thrown out.
        let may_bear_weight = world.gravity != Vec2::ZERO;
        let for_load = if found.lasting || found.crowded || may_bear_weight { self.firmness.substeps } else { 1.0 };
        (self.for_speed.max(for_load).ceil() as u32).min(MOST_SUBSTEPS)
    }

    fn warn(&mut self, effect: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "the scene needs more than {MOST_SUBSTEPS} substeps a tick, so {effect}; set `substeps` to allow more"
            );
        }
    }

    /// Whether no two balls can have closed the skin between them, after `closing` px more. A crowded ball
    /// searches the grid, which is not carried from tick to tick.
    pub fn lists_hold(&self, found: &Findings, closing: f32) -> bool {
        2.0 * found.travel + closing <= self.skin.pressed && !found.trimmed && !found.crowded
    }

    fn choose_rebuild(&mut self, found: &Findings, speed: f32) -> Option<Rebuild> {
        let closing = 2.0 * speed * TICK;
        let overflowed = found.trimmed || found.crowded;
        self.thin_ticks_left = if overflowed { THIN_SKIN_TICKS } else { self.thin_ticks_left.saturating_sub(1) };
        if self.lists_hold(found, closing) {
            return None;
        }
        let each_substep = closing / self.substeps as f32;
        let thickest = match (self.thin_ticks_left, found.lasting) {
            (1.., _) => LEAST_SKIN,
            (0, true) => PACKED_SKIN,
            (0, false) => MOST_SKIN,
        };
        let longest = ((thickest * self.small_radius / each_substep) as u32).clamp(1, self.substeps);
        let period = self.substeps.div_ceil(self.substeps.div_ceil(longest));
        // With substeps fixed too low the skin gives way, or every ball would list a crowd.
        let skin_for = |substeps: u32| {
            (each_substep * substeps as f32).clamp(LEAST_SKIN * self.small_radius, 2.0 * MOST_SKIN * self.small_radius)
        };
        self.skin = Skin { free: skin_for(period), pressed: skin_for(period - 1) };
        self.rebuilt_ticks = (self.rebuilt_ticks + 1) % REBUILT_TICKS_BETWEEN_SORTS;
        Some(Rebuild { period, sorts_first: self.rebuilt_ticks == 0 })
    }
}
