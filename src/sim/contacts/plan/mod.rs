//! Plans each tick from the statistics of an earlier one: its steps, its substeps, its grid and its rounds.
//!
//! It needs no GPU and no clock, so a run repeats exactly. A plan that is too small costs time and never energy: a ball
//! that outruns it gets a path and rounds of its own.

mod statistics;
mod stiffness;
#[cfg(test)]
mod tests;

pub use statistics::{Gauge, Loads, Motions, Readings, Rounds, Statistics};
pub use stiffness::{Stiffness, deepest_overlap, firmness_for, stiffness_for};

use self::stiffness::{MAX_LASTING_SHARE, share_for};
use super::MAX_SUBSTEPS;
use crate::scene::World;
use crate::shaders::constants::{LEG_SHARE, MAX_SUBSTEP_TRAVEL, PEER_MASS_RATIO, TICK};
use crate::{Error, Result};

/// In small radii. A thicker skin means longer searches, and a thinner one more steps.
const MIN_SKIN: f32 = 0.4;
const MAX_SKIN: f32 = 1.5;
/// In skins: how far the usual ball goes in a step. It could go a little further, but impacts turn it.
const USUAL_TRAVEL: f32 = 1.5;
/// The share of the usual speed that counts as slow.
const SLOW_SHARE: f32 = 0.25;
/// The fastest ball's path through a step is cut into at most this many legs, each of which takes a round.
const MAX_LEGS: f32 = 64.0;
/// In small radii: gravity x a step², which bounds how far a path bends.
const MAX_FALL: f32 = 0.3;
/// Drag x a step, within which the shaders' series for it hold.
const MAX_DECAY: f32 = 0.25;
/// For each ball in a step. With more, impacts come out of order often enough to change their rate.
const MAX_EVENTS: f32 = 4.0;
/// The steps that events may ask for, over those that speed does. Events also come from jams, which steps do not clear.
const MAX_FOR_EVENTS: f32 = 8.0;
/// The most that the steps fall by in a tick, as a factor.
const STEP_FALL: f32 = 0.85;
/// In small radii a second: the fastest that the hand moves a ball.
const FASTEST_HAND: f32 = 9600.0;
/// A round with fewer events is left to the one workgroup that finishes the step.
const MIN_WIDE_ROUND: u32 = 256;
/// The least and the most such rounds where their number must be guessed.
const GUESSED_ROUNDS: (usize, usize) = (8, 64);
/// That workgroup has a bounded run. So it is run the first number of times where a step may take many rounds, and the
/// second where a heavy ball may set a crowd moving, or after a step has run out.
const FINISHES: (u32, u32) = (8, 32);
/// In small radii a step: a ball this fast may start many rounds without warning.
const BULLET_TRAVEL: f32 = 4.0;
/// In small radii a tick: so may a heavy ball that is this fast.
const HEAVY_TRAVEL: f32 = 0.5;
const MANY_ROUNDS: u32 = 96;
/// Balls soon give up on parting in a jam, which has no room to give. Under a heavy ball they must try for longer.
const PATIENCE: (u32, u32) = (3, 127);
/// In small radii: how far the usual ball goes in a substep, where springs are stiff enough for a crash at its speed.
const CRASH_TRAVEL: f32 = 0.33;
/// The same for one heavy ball, whose energy several light ones share.
const BLOW_TRAVEL: f32 = 1.2;
/// The most that such a ball multiplies the firmness by. One that is far heavier is also wide, and spreads its blow.
const MAX_FOR_BLOW: f32 = 2.5;
/// The least substeps in a step, and the most that a difference in mass asks for.
const SUBSTEPS_FOR_BLOWS: (f32, f32) = (2.0, 16.0);
/// Springs stay on for this many ticks after the last pressed ball.
const SPRING_TICKS: u32 = 8;
/// The balls are sorted again once they have gone this many small radii on average.
const TRAVEL_BETWEEN_SORTS: f32 = 64.0;
/// Fewer balls fit in any cache, in any order.
const MIN_SORTED: u32 = 4096;
/// With `substeps` fixed, a pile whose mean overlap stays above this for so many ticks has collapsed.
const COLLAPSE: (f32, u32) = (0.3, 30);

/// What a plan depends on, apart from the statistics.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub world: &'a World,
    pub count: u32,
    /// In px.
    pub small_radius: f32,
    pub smallest_radius: f32,
    /// Of the fastest solid obstacle, in px/s.
    pub obstacle_speed: f32,
    /// In a tick, to follow the patrols.
    pub least_steps: u32,
    pub is_holding: bool,
}

impl Setting<'_> {
    /// Whether something can force an overlap that no stiffness would undo.
    fn is_forced(&self) -> bool {
        self.is_holding || self.obstacle_speed > 0.0
    }
}

/// How a tick is run. The shaders' `Step` explains the fields that it shares.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub steps: u32,
    /// In each step; 0 without springs.
    pub substeps: u32,
    /// In px.
    pub skin: f32,
    /// The events to expect in each round that gets dispatches of its own.
    pub round_sizes: Vec<u32>,
    /// How often the workgroup that takes the rest of the rounds is run.
    pub finishes: u32,
    pub sorts_first: bool,
    pub held_speed: f32,
    pub slow_speed: f32,
    pub ringing_speed: f32,
    pub potential: f32,
    /// What the springs have, which with `substeps` fixed may be less than they need.
    pub firmness: f32,
    pub lasting_share: f32,
    pub yielding_share: f32,
    pub relaxation: f32,
    pub loosens: bool,
    pub patience: u32,
    pub heavy_below: f32,
}

impl Plan {
    /// For the stages that run before the first tick.
    pub fn idle(small_radius: f32) -> Self {
        Self {
            steps: 1,
            substeps: 0,
            skin: MAX_SKIN * small_radius,
            round_sizes: Vec::new(),
            finishes: 1,
            sorts_first: false,
            held_speed: 0.0,
            slow_speed: 0.0,
            ringing_speed: 0.0,
            potential: 0.0,
            firmness: 0.0,
            lasting_share: MAX_LASTING_SHARE,
            yielding_share: MAX_LASTING_SHARE,
            relaxation: 0.0,
            loosens: false,
            patience: PATIENCE.0,
            heavy_below: 0.0,
        }
    }

    /// The passes at the fastest rate, which is what users know as substeps.
    pub fn passes(&self) -> u32 {
        self.steps * self.substeps.max(1)
    }
}

/// All that planning carries from tick to tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planner {
    pub stiffness: Stiffness,
    /// Before rounding up.
    pub steps: f32,
    pub crash_firmness: f32,
    pub spring_ticks_left: u32,
    /// In small radii.
    pub travel_since_sort: f32,
    pub collapsed_ticks: u32,
}

impl Planner {
    /// Fails, and stays as it was, if the scene is past the limit of work.
    pub fn plan(&mut self, setting: &Setting, statistics: &Statistics) -> Result<Plan> {
        let mut next = self.clone();
        let plan = next.advance(setting, statistics)?;
        *self = next;
        Ok(plan)
    }

    fn advance(&mut self, setting: &Setting, statistics: &Statistics) -> Result<Plan> {
        let Setting { world, small_radius, .. } = *setting;
        let motions = &statistics.motions;
        let held_speed = if setting.is_holding { motions.held_speed.min(FASTEST_HAND * small_radius) } else { 0.0 };
        // The statistics are two ticks old, and what an obstacle hits leaves at twice its speed.
        let gain = 2.0 * TICK * world.gravity.length();
        let usual_speed = (motions.usual_speed + gain * (1.0 - motions.pressed_share))
            .max(held_speed)
            .max(statistics.rounds.ploughing_speed)
            .max(2.0 * setting.obstacle_speed);
        // Light balls among heavy ones speed up within a tick of the start, before any statistics can show it.
        let is_start = statistics.rounds.steps == 0;
        let warmed_up = (motions.thermal_speed * f32::from(is_start)).min(MAX_FOR_EVENTS * usual_speed);
        let travels =
            [usual_speed.max(warmed_up) / USUAL_TRAVEL, (motions.top_speed + gain) / (2.0 * LEG_SHARE * MAX_LEGS)];
        let skins = travels[0].max(travels[1]) * TICK;

        let mut steps = self.choose_steps(setting, &statistics.rounds, skins / (MAX_SKIN * small_radius))?;
        self.stiffness.follow(setting, statistics);
        let has_springs = self.wants_springs(setting, motions);
        // A crash loads the balls that have stopped far more than their weight does, and too suddenly to be measured
        // first.
        let [for_crash, for_blow] = [motions.usual_speed / CRASH_TRAVEL, motions.blow_speed / BLOW_TRAVEL]
            .map(|speed| speed * TICK / small_radius * f32::from(motions.least_retention < 1.0));
        let for_crash = for_blow.min(MAX_FOR_BLOW * for_crash.max(self.stiffness.firmness)).max(for_crash);
        self.crash_firmness = for_crash.max(self.crash_firmness * STEP_FALL).min(MAX_SUBSTEPS as f32);
        let firmness = self.stiffness.firmness.max(self.crash_firmness);
        let mut substeps = substeps_for(setting, motions, firmness, steps);
        if let Some(fixed) = world.substeps {
            self.check_collapse(fixed, &statistics.loads)?;
            // Impacts still get the steps that they need. Otherwise the steps share the substeps evenly.
            steps = if has_springs {
                (steps..=fixed).find(|steps| fixed % steps == 0).unwrap_or(steps)
            } else {
                steps.max(fixed)
            };
            substeps = (fixed / steps).max(1);
            self.stiffness.firmness = self.stiffness.firmness.min((steps * substeps) as f32);
        } else if has_springs && self.stiffness.firmness > MAX_SUBSTEPS as f32 {
            return Err(past_limit(
                self.stiffness.firmness,
                "to bear its weight; use less `gravity`, a larger `overlap`, or larger balls",
            ));
        }

        self.travel_since_sort += motions.mean_speed * TICK / small_radius;
        let sorts_first = self.travel_since_sort > TRAVEL_BETWEEN_SORTS;
        self.travel_since_sort *= f32::from(!sorts_first);
        let [lasting_share, yielding_share] =
            [self.stiffness.firmness, firmness].map(|it| share_for(it, steps * substeps));
        let is_mixed = setting.is_holding || motions.heaviest > 0.99 * PEER_MASS_RATIO * motions.lightest;
        let has_bullet = motions.top_speed * TICK > BULLET_TRAVEL * small_radius * steps as f32;
        let has_heavy = motions.top_heavy_speed * TICK > HEAVY_TRAVEL * small_radius;
        let has_blow = has_springs && (for_blow > self.stiffness.firmness || has_bullet || has_heavy);
        let is_ploughing = motions.may_plough(small_radius) || (has_blow && statistics.rounds.ploughing_speed > 0.0);
        let is_jammed = statistics.rounds.left_over > 0;
        Ok(Plan {
            steps,
            substeps: if has_springs { substeps } else { 0 },
            skin: (skins / steps as f32).clamp(MIN_SKIN * small_radius, MAX_SKIN * small_radius),
            round_sizes: wide_rounds(setting, &statistics.rounds),
            finishes: finishes_for(statistics, has_blow, is_ploughing),
            sorts_first: sorts_first && setting.count >= MIN_SORTED,
            held_speed,
            slow_speed: SLOW_SHARE * usual_speed,
            ringing_speed: 1.5 * motions.pressed_speed,
            potential: motions.potential,
            firmness: (steps * substeps) as f32 * (lasting_share / MAX_LASTING_SHARE).sqrt(),
            lasting_share,
            yielding_share,
            relaxation: self.stiffness.relaxation(setting, steps),
            loosens: self.stiffness.loosens(),
            patience: if (is_ploughing || has_heavy) && !is_jammed { PATIENCE.1 } else { PATIENCE.0 },
            heavy_below: if is_mixed { (0.99 * PEER_MASS_RATIO * motions.lightest).recip() } else { 0.0 },
        })
    }

    fn choose_steps(&mut self, setting: &Setting, rounds: &Rounds, for_speed: f32) -> Result<u32> {
        let world = setting.world;
        let for_gravity = TICK * (world.gravity.length() / (MAX_FALL * setting.small_radius)).sqrt();
        if for_speed.max(for_gravity) > MAX_SUBSTEPS as f32 {
            return Err(past_limit(
                for_speed.max(for_gravity),
                "for the speed of its balls; use slower or larger ones",
            ));
        }
        let for_motion = for_speed.max(for_gravity).max(world.drag * TICK / MAX_DECAY).max(setting.least_steps as f32);
        let for_events = rounds.events as f32 / (MAX_EVENTS * setting.count.max(MIN_WIDE_ROUND) as f32);
        let for_left_over = if rounds.left_over > 0 { 2.0 * rounds.steps as f32 } else { 0.0 };
        let need = for_events.max(for_left_over).clamp(for_motion, MAX_FOR_EVENTS * for_motion);
        self.steps = need.max(self.steps * STEP_FALL).min(MAX_SUBSTEPS as f32);
        Ok(self.steps.ceil() as u32)
    }

    fn wants_springs(&mut self, setting: &Setting, motions: &Motions) -> bool {
        // Under gravity an inelastic ball may come to rest on another at any time, and any may start so.
        let may_settle =
            setting.world.gravity != glam::Vec2::ZERO && (motions.least_retention < 1.0 || motions.top_speed == 0.0);
        let is_wanted = may_settle || setting.is_holding || motions.pressed_share > 0.0;
        self.spring_ticks_left = if is_wanted { SPRING_TICKS } else { self.spring_ticks_left.saturating_sub(1) };
        self.spring_ticks_left > 0
    }

    fn check_collapse(&mut self, fixed: u32, loads: &Loads) -> Result<()> {
        let is_collapsed = loads.mean_overlap * loads.weight_over_stress.min(1.0) > COLLAPSE.0;
        self.collapsed_ticks = if is_collapsed { self.collapsed_ticks + 1 } else { 0 };
        if self.collapsed_ticks < COLLAPSE.1 {
            return Ok(());
        }
        Err(Error::PastLimit(format!(
            "the pile has collapsed, because `substeps` is fixed at {fixed}; use more, or \"auto\""
        )))
    }
}

fn substeps_for(setting: &Setting, motions: &Motions, firmness: f32, steps: u32) -> u32 {
    let for_speed = motions.pressed_speed * TICK / (MAX_SUBSTEP_TRAVEL * setting.small_radius);
    // A heavy ball drives a light one in by the square root of their ratio more than a peer would.
    let for_mass =
        (0.5 * (motions.heaviest / motions.lightest).sqrt()).max(SUBSTEPS_FOR_BLOWS.0).min(SUBSTEPS_FOR_BLOWS.1);
    (firmness.max(for_speed).min(MAX_SUBSTEPS as f32) / steps as f32).max(for_mass).ceil() as u32
}

fn finishes_for(Statistics { rounds, is_after_edit, .. }: &Statistics, has_blow: bool, is_ploughing: bool) -> u32 {
    if rounds.left_over > 0 || is_ploughing {
        FINISHES.1
    } else if *is_after_edit || has_blow || rounds.most > MANY_ROUNDS {
        FINISHES.0
    } else {
        1
    }
}

/// The sizes of the rounds that are worth dispatches of their own. Before the first statistics, and after a shortage,
/// the rounds that were never reached are guessed.
fn wide_rounds(setting: &Setting, rounds: &Rounds) -> Vec<u32> {
    let mut sizes: Vec<u32> = rounds.sizes.iter().copied().take_while(|&events| events >= MIN_WIDE_ROUND).collect();
    let unknown = if rounds.steps == 0 { setting.count / 8 } else { rounds.left_over };
    if unknown >= MIN_WIDE_ROUND {
        sizes.resize((2 * sizes.len()).clamp(GUESSED_ROUNDS.0, GUESSED_ROUNDS.1), unknown);
    }
    sizes
}

fn past_limit(need: f32, cause: &str) -> Error {
    Error::PastLimit(format!("the scene needs {need:.0} substeps a tick, past the limit of {MAX_SUBSTEPS}, {cause}"))
}
