//! Plans each tick from the state at the end of the last: its substeps, and when the neighbour lists are rebuilt.
//! Nothing here depends on the clock, so a run repeats exactly.

use std::collections::VecDeque;

use glam::Vec2;

use super::layout::Step;
use super::survey::Findings;
use crate::scene::{TICKS_PER_SECOND, World};

const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The ceiling of work: the most substeps that a tick takes by itself.
pub const MOST_SUBSTEPS: u32 = 256;
/// With any lasting force. Springs fall by half a substep too much, and this keeps that small.
const LEAST_PRESSED_SUBSTEPS: u32 = 8;
/// A hand can force any overlap, which no stiffness would undo. So while it holds a ball, load asks for no more.
const MOST_FIRMNESS_FOR_A_HAND: f32 = 32.0;
/// Measured: a pile sways once in this x its overlap in px x its substeps / its fall in px per tick², in ticks.
const SWAY_FACTOR: f32 = 6.5;
/// Bounds on that estimate, in ticks.
const SWAY_RANGE: (f32, f32) = (6.0, 200.0);
/// Factors for a tick: the most that the substeps for speed fall by, and the least that firmness does when it falls.
const SPEED_FALL: f32 = 0.97;
const FIRMNESS_FALL: f32 = 0.99;

/// A contact's angular frequency times the substep, squared. With the damping of spring.wgsl, more is unstable.
const STIFFNESS: f32 = 0.72;
/// Friction adds sideways springs, which take some of that allowance.
const STIFFNESS_WITH_FRICTION: f32 = 0.62;
/// The share of that which a lasting load meets. Less damps a pile sooner, and needs more substeps.
const MOST_LASTING_SHARE: f32 = 0.86;
/// The share of the scene's overlap that is aimed for.
const OVERLAP_AIM: f32 = 0.95;
/// No single ball is left more squeezed than this share of its radius, whatever the mean.
const WORST_OVERLAP: f32 = 0.4;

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
#[derive(Clone, Copy, Debug)]
pub struct Skin {
    /// A free ball looks a substep ahead for impacts.
    pub free: f32,
    /// A pressed one needs only what touches it. That spares its list a second ring of neighbours.
    pub pressed: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Rebuild {
    pub skin: Skin,
    /// Lists are rebuilt before the first substep, and after each this many.
    pub period: u32,
    pub sorts_first: bool,
}

/// All that planning carries from tick to tick.
#[derive(Clone, Debug)]
pub struct Pace {
    small_radius: f32,
    substeps: u32,
    for_speed: f32,
    /// The stiffness under a lasting load, as the number of substeps that it needs.
    firmness: f32,
    /// The firmness that ticks have lately asked for, smoothed.
    usual_need: f32,
    /// The period of the pile's slowest sway, in ticks.
    sway: f32,
    /// The firmness that each recent tick asked for, the latest first.
    recent_needs: VecDeque<f32>,
    /// Of the lists as they stand.
    skin: Skin,
    rebuilt_ticks: u32,
    crowded_ticks: u32,
    thin_ticks_left: u32,
    has_warned: bool,
}

fn stiffness_for(world: &World) -> f32 {
    if world.contact_friction > 0.0 { STIFFNESS_WITH_FRICTION } else { STIFFNESS }
}

fn worst_overlap(world: &World) -> f32 {
    WORST_OVERLAP.max(4.0 * world.overlap)
}

impl Pace {
    pub fn new(small_radius: f32) -> Self {
        let skin = Skin { free: LEAST_SKIN * small_radius, pressed: LEAST_SKIN * small_radius };
        Self {
            small_radius,
            substeps: 1,
            for_speed: 0.0,
            firmness: LEAST_PRESSED_SUBSTEPS as f32,
            usual_need: 0.0,
            sway: SWAY_RANGE.0,
            recent_needs: VecDeque::new(),
            skin,
            rebuilt_ticks: 0,
            crowded_ticks: 0,
            thin_ticks_left: 0,
            has_warned: false,
        }
    }

    pub fn skin(&self) -> Skin {
        self.skin
    }

    /// Takes up a pile whose lasting `stiffness`, in 1/s², is known. Returns the step that its forces are for.
    pub fn start_firm(&mut self, world: &World, stiffness: f32) -> Step {
        let ceiling = world.substeps.unwrap_or(MOST_SUBSTEPS);
        self.firmness = (TICK * (stiffness / (MOST_LASTING_SHARE * stiffness_for(world))).sqrt()).min(ceiling as f32);
        self.substeps = world.substeps.unwrap_or((self.firmness.ceil() as u32).max(1));
        self.recent_needs.push_front(self.firmness);
        self.usual_need = self.firmness;
        self.estimate_sway(world);
        self.step(world)
    }

    pub fn plan(&mut self, world: &World, found: &Findings, holding: bool) -> Schedule {
        let fastest_followed = MOST_TRAVEL * self.small_radius * world.substeps.unwrap_or(MOST_SUBSTEPS) as f32 / TICK;
        // What the held ball hits leaves at twice its speed.
        let held_speed = found.held_speed.min(fastest_followed / 2.0);
        let speed = found.speed.max(2.0 * held_speed) + world.gravity.length() * TICK / 2.0;
        self.follow_load(world, found, holding);
        self.substeps = world.substeps.unwrap_or_else(|| self.choose_substeps(world, found, speed));
        self.crowded_ticks = if found.crowded { self.crowded_ticks + 1 } else { 0 };

        let inbox_unit = (speed + self.small_radius / TICK) / (1 << 26) as f32;
        Schedule {
            step: Step { held_speed, inbox_unit, ..self.step(world) },
            rebuild: self.choose_rebuild(found, speed),
        }
    }

    pub fn step(&self, world: &World) -> Step {
        let substeps = self.substeps as f32;
        let duration = TICK / substeps;
        Step {
            duration,
            count: self.substeps,
            compliance: duration * duration / stiffness_for(world),
            lasting_share: MOST_LASTING_SHARE * (self.firmness / substeps).min(1.0).powi(2),
            // Creep damps a sway best when it takes about a radian of it.
            relaxation: (5.3 / (self.sway * substeps)).min(0.1),
            // A crowd under its own weight must push harder than one in the air, so the push grows until it has parted.
            urgency: (1.0 + self.crowded_ticks as f32 / 20.0).min(50.0),
            contact_friction: world.contact_friction,
            overlap: world.overlap,
            worst_overlap: worst_overlap(world),
            ..Step::default()
        }
    }

    /// Firmness keeps to the peak of a whole sway. If it followed the sway, it would pump it as a child does a swing.
    fn follow_load(&mut self, world: &World, found: &Findings, holding: bool) {
        // Overlap goes as the inverse square of firmness.
        let excess = (found.load / OVERLAP_AIM).max(found.worst_load / worst_overlap(world));
        let most = if holding { self.firmness.max(MOST_FIRMNESS_FOR_A_HAND) } else { 2.0 * self.firmness };
        let ceiling = world.substeps.unwrap_or(MOST_SUBSTEPS) as f32;
        let need = (self.firmness.min(self.substeps as f32) * excess.sqrt()).min(most);
        if need > ceiling && world.substeps.is_none() {
            self.warn("balls overlap more than asked");
        }
        self.recent_needs.push_front(need.min(ceiling));
        self.recent_needs.truncate((1.5 * self.sway).max(20.0) as usize);
        let peak = self.recent_needs.iter().copied().fold(0.0, f32::max);
        self.usual_need += (need - self.usual_need) / 20.0;
        self.estimate_sway(world);
        let peak = peak.max(LEAST_PRESSED_SUBSTEPS as f32).min(ceiling);
        if peak > self.firmness * 1.01 {
            self.firmness = peak;
        } else if peak < self.firmness * FIRMNESS_FALL * FIRMNESS_FALL {
            self.firmness = (self.firmness * FIRMNESS_FALL).min(self.firmness + (peak - self.firmness) / 12.0);
        }
    }

    fn estimate_sway(&mut self, world: &World) {
        let overlap = world.overlap * self.small_radius * (self.usual_need / self.firmness).min(1.0).powi(2);
        let fall = world.gravity.length() * TICK * TICK;
        let sway = if fall > 0.0 { SWAY_FACTOR * overlap * self.firmness / fall } else { self.firmness };
        self.sway = sway.clamp(SWAY_RANGE.0, SWAY_RANGE.1);
    }

    fn choose_substeps(&mut self, world: &World, found: &Findings, speed: f32) -> u32 {
        let for_speed = speed * TICK / (MOST_TRAVEL * self.small_radius);
        if for_speed > MOST_SUBSTEPS as f32 * 1.01 {
            self.warn("the fastest balls may pass through others");
        }
        self.for_speed = for_speed.max(self.for_speed * SPEED_FALL).min(MOST_SUBSTEPS as f32);
        // Without gravity a brief press, as when three balls of a gas meet, is over before it could matter.
        let may_bear_weight = found.pressed && world.gravity != Vec2::ZERO;
        let for_load = if found.lasting || found.crowded || may_bear_weight { self.firmness } else { 1.0 };
        (self.for_speed.max(for_load).ceil() as u32).min(MOST_SUBSTEPS)
    }

    fn warn(&mut self, effect: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "the scene needs more than {MOST_SUBSTEPS} substeps a tick, so {effect}; set `substeps` to allow more"
            );
        }
    }

    /// Whether no two balls can have closed the skin between them, after `closing` px more.
    pub fn lists_hold(&self, found: &Findings, closing: f32) -> bool {
        2.0 * found.travel + closing <= self.skin.pressed && !found.trimmed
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
        self.rebuilt_ticks += 1;
        Some(Rebuild {
            skin: self.skin,
            period,
            sorts_first: self.rebuilt_ticks.is_multiple_of(REBUILT_TICKS_BETWEEN_SORTS),
        })
    }
}
