//! Plans each tick from the statistics of an earlier one: its steps, its substeps, its grid and its rounds.
//!
//! The [`StatisticsReader`] measures the solver's balls on the GPU. The [`Planner`] reads those statistics and returns
//! a [`Plan`]. It needs no GPU and no clock, so a run repeats exactly. A plan that is too small costs time and never
//! energy: a ball that outruns it gets a path and rounds of its own.

mod inputs;
mod reader;
mod statistics;
mod stiffness;
#[cfg(test)]
mod tests;
mod tick_plan;

pub use inputs::PlanInputs;
pub use reader::{Readings, StatisticsReader};
pub use statistics::{Loads, Motions, Rounds, Statistics};
pub use stiffness::{Stiffness, deepest_overlap, stiffness_for, stiffness_to_substeps};
pub use tick_plan::{MAX_SUBSTEPS, Plan};

use self::stiffness::{MAX_LASTING_SHARE, share_for};
use self::tick_plan::{MAX_SKIN, USUAL_PATIENCE};
use crate::shaders::constants::{LEG_SHARE, MAX_SUBSTEP_TRAVEL, PEER_MASS_RATIO, TICK};
use crate::{Error, Result};

/// The thinnest skin, in small radii. A thicker skin means longer searches, and a thinner one more steps.
const MIN_SKIN: f32 = 0.4;
/// How many skins a ball at the usual speed travels in a step. It could go a little further, but impacts turn it.
const USUAL_TRAVEL: f32 = 1.5;
/// The share of the usual speed that counts as slow.
const SLOW_SHARE: f32 = 0.25;
/// The fastest ball's path through a step is cut into at most this many legs, each of which takes a round.
const MAX_LEGS: f32 = 64.0;
/// The limit on gravity x step duration², in small radii. It bounds how far a path bends.
const MAX_FALL: f32 = 0.3;
/// The limit on drag x step duration, within which the shaders' series for drag are accurate.
const MAX_DECAY: f32 = 0.25;
/// The most events per ball in a step. With more, impacts come out of order often enough to change their rate.
const MAX_EVENTS: f32 = 4.0;
/// Events may raise the steps to at most this many times what motion needs, because events also come from jams, which
/// more steps do not clear.
const MAX_FOR_EVENTS: f32 = 8.0;
/// From one tick to the next, the steps and the stiffness for a crash keep at least this share of their value.
const STEP_FALL: f32 = 0.85;
/// The top speed of the held ball, in small radii a second.
const FASTEST_HAND: f32 = 9600.0;
/// A round with fewer events is left to the one workgroup that finishes the step.
const MIN_WIDE_ROUND: u32 = 256;
/// The fewest wide rounds to dispatch when their number must be guessed.
const MIN_GUESSED_ROUNDS: usize = 8;
/// The most wide rounds to dispatch when their number must be guessed.
const MAX_GUESSED_ROUNDS: usize = 64;
/// The finishing workgroup has a bounded run, so it is dispatched this many times if a step may take many rounds.
const FINISHES_FOR_MANY_ROUNDS: u32 = 8;
/// The finishing workgroup is dispatched this many times if a heavy ball may set a crowd moving, or after a step has
/// run out of rounds.
const MAX_FINISHES: u32 = 32;
/// A ball that travels this many small radii in a step may start many rounds without warning.
const BULLET_TRAVEL: f32 = 4.0;
/// A heavy ball that travels this many small radii in a tick may start many rounds without warning.
const HEAVY_TRAVEL: f32 = 0.5;
/// After a step with more rounds than this, the plan expects many again.
const MANY_ROUNDS: u32 = 96;
/// The [`Plan::patience`] under a heavy ball, where balls must keep trying to part for longer.
const PATIENCE_UNDER_HEAVY_BALL: u32 = 127;
/// Springs are stiff enough for a crash if a ball at the usual speed travels at most this many small radii in a
/// substep.
const CRASH_TRAVEL: f32 = 0.33;
/// Like [`CRASH_TRAVEL`], for a blow from one heavy ball, whose energy several light ones share.
const BLOW_TRAVEL: f32 = 1.2;
/// A blow raises the stiffness in substeps by at most this factor. A far heavier ball is also wide, and so spreads its
/// blow.
const MAX_FOR_BLOW: f32 = 2.5;
/// The fewest substeps in a step with springs.
const MIN_SUBSTEPS_PER_STEP: f32 = 2.0;
/// The most substeps in a step that a difference in mass can ask for.
const MAX_SUBSTEPS_FOR_MASS: f32 = 16.0;
/// Springs stay on for this many ticks after the last pressed ball.
const SPRING_TICKS: u32 = 8;
/// The balls are sorted again once they have gone this many small radii on average.
const TRAVEL_BETWEEN_SORTS: f32 = 64.0;
/// Scenes with fewer balls are not sorted again, because they fit in any cache in any order.
const MIN_SORTED: u32 = 4096;
/// With `substeps` fixed, a pile has collapsed if its mean overlap stays above this share of the smaller radius.
const COLLAPSE_OVERLAP: f32 = 0.3;
/// How many ticks in a row the overlap must stay above [`COLLAPSE_OVERLAP`].
const COLLAPSE_TICKS: u32 = 30;

/// Makes the plans. Its fields are all that planning carries from tick to tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planner {
    pub stiffness: Stiffness,
    /// The steps in a tick, before rounding up.
    pub steps: f32,
    /// The stiffness that a recent crash asks for. It decays once the crash is over.
    pub crash_stiffness_in_substeps: f32,
    /// How many more ticks the springs stay on if nothing needs them.
    pub spring_ticks_left: u32,
    /// How far the balls have gone on average since they were last sorted, in small radii.
    pub travel_since_sort: f32,
    /// How many ticks in a row the mean overlap has been that of a collapsed pile.
    pub collapsed_ticks: u32,
}

impl Planner {
    /// Plans the next tick. If the scene is past the limit of work, it fails and leaves the planner unchanged.
    pub fn plan(&mut self, inputs: &PlanInputs, statistics: &Statistics) -> Result<Plan> {
        let mut next = self.clone();
        let plan = next.advance(inputs, statistics)?;
        *self = next;
        Ok(plan)
    }

    fn advance(&mut self, inputs: &PlanInputs, statistics: &Statistics) -> Result<Plan> {
        let PlanInputs { world, small_radius, .. } = *inputs;
        let motions = &statistics.motions;
        let held_speed = if inputs.is_holding { motions.held_speed.min(FASTEST_HAND * small_radius) } else { 0.0 };
        // The statistics are two ticks old, and what an obstacle hits leaves at twice its speed.
        let gain = 2.0 * TICK * world.gravity.length();
        let usual_speed = (motions.usual_speed + gain * (1.0 - motions.pressed_share))
            .max(held_speed)
            .max(statistics.rounds.ploughing_speed)
            .max(2.0 * inputs.obstacle_speed);
        // Light balls among heavy ones speed up within a tick of the start, before any statistics can show it.
        let is_start = statistics.rounds.steps == 0;
        let warmed_up = (motions.thermal_speed * f32::from(is_start)).min(MAX_FOR_EVENTS * usual_speed);
        let travels =
            [usual_speed.max(warmed_up) / USUAL_TRAVEL, (motions.top_speed + gain) / (2.0 * LEG_SHARE * MAX_LEGS)];
        let skins = travels[0].max(travels[1]) * TICK;

        let for_speed = skins / (MAX_SKIN * small_radius);
        let mut steps = self.choose_steps(inputs, &statistics.rounds, for_speed)?;
        self.stiffness.follow(inputs, statistics);
        let has_springs = self.wants_springs(inputs, motions);
        // A crash loads the balls that have stopped far more than their weight does, and too suddenly to be measured
        // first.
        let [for_crash, for_blow] = [motions.usual_speed / CRASH_TRAVEL, motions.blow_speed / BLOW_TRAVEL]
            .map(|speed| speed * TICK / small_radius * f32::from(motions.least_retention < 1.0));
        let for_crash = for_blow.min(MAX_FOR_BLOW * for_crash.max(self.stiffness.in_substeps)).max(for_crash);
        self.crash_stiffness_in_substeps =
            for_crash.max(self.crash_stiffness_in_substeps * STEP_FALL).min(MAX_SUBSTEPS as f32);
        let stiffness_in_substeps = self.stiffness.in_substeps.max(self.crash_stiffness_in_substeps);
        let mut substeps = substeps_for(inputs, motions, stiffness_in_substeps, steps);
        if let Some(fixed) = world.substeps {
            self.check_collapse(fixed, &statistics.loads)?;
            // Impacts still get the steps that they need. Otherwise the steps share the substeps evenly.
            steps = if has_springs {
                (steps..=fixed).find(|steps| fixed % steps == 0).unwrap_or(steps)
            } else {
                steps.max(fixed)
            };
            substeps = (fixed / steps).max(1);
            self.stiffness.in_substeps = self.stiffness.in_substeps.min((steps * substeps) as f32);
        } else if has_springs && self.stiffness.in_substeps > MAX_SUBSTEPS as f32 {
            return Err(past_limit(
                self.stiffness.in_substeps,
                "to bear its weight; use less `gravity`, a larger `overlap`, or larger balls",
            ));
        }

        self.travel_since_sort += motions.mean_speed * TICK / small_radius;
        let sorts_first = self.travel_since_sort > TRAVEL_BETWEEN_SORTS;
        self.travel_since_sort *= f32::from(!sorts_first);
        let [lasting_share, yielding_share] =
            [self.stiffness.in_substeps, stiffness_in_substeps].map(|it| share_for(it, steps * substeps));
        let is_mixed = inputs.is_holding || motions.heaviest > 0.99 * PEER_MASS_RATIO * motions.lightest;
        let has_bullet = motions.top_speed * TICK > BULLET_TRAVEL * small_radius * steps as f32;
        let has_heavy = motions.top_heavy_speed * TICK > HEAVY_TRAVEL * small_radius;
        let has_blow = has_springs && (for_blow > self.stiffness.in_substeps || has_bullet || has_heavy);
        let is_ploughing = motions.may_plough(small_radius) || (has_blow && statistics.rounds.ploughing_speed > 0.0);
        let is_jammed = statistics.rounds.left_over > 0;
        Ok(Plan {
            steps,
            substeps: if has_springs { substeps } else { 0 },
            skin: (skins / steps as f32).clamp(MIN_SKIN * small_radius, MAX_SKIN * small_radius),
            round_sizes: wide_rounds(inputs, &statistics.rounds),
            finishes: finishes_for(statistics, has_blow, is_ploughing),
            sorts_first: sorts_first && inputs.count >= MIN_SORTED,
            held_speed,
            slow_speed: SLOW_SHARE * usual_speed,
            ringing_speed: 1.5 * motions.pressed_speed,
            potential: motions.potential,
            stiffness_in_substeps: (steps * substeps) as f32 * (lasting_share / MAX_LASTING_SHARE).sqrt(),
            lasting_share,
            yielding_share,
            relaxation: self.stiffness.relaxation(inputs, steps),
            loosens: self.stiffness.loosens(),
            patience: if (is_ploughing || has_heavy) && !is_jammed {
                PATIENCE_UNDER_HEAVY_BALL
            } else {
                USUAL_PATIENCE
            },
            heavy_below: if is_mixed { (0.99 * PEER_MASS_RATIO * motions.lightest).recip() } else { 0.0 },
        })
    }

    /// Chooses the steps in the tick, given the number that the balls' speed needs.
    fn choose_steps(&mut self, inputs: &PlanInputs, rounds: &Rounds, for_speed: f32) -> Result<u32> {
        let world = inputs.world;
        let for_gravity = TICK * (world.gravity.length() / (MAX_FALL * inputs.small_radius)).sqrt();
        if for_speed.max(for_gravity) > MAX_SUBSTEPS as f32 {
            return Err(past_limit(
                for_speed.max(for_gravity),
                "for the speed of its balls; use slower or larger ones",
            ));
        }
        let for_motion = for_speed.max(for_gravity).max(world.drag * TICK / MAX_DECAY).max(inputs.least_steps as f32);
        let for_events = rounds.events as f32 / (MAX_EVENTS * inputs.count.max(MIN_WIDE_ROUND) as f32);
        let for_left_over = if rounds.left_over > 0 { 2.0 * rounds.steps as f32 } else { 0.0 };
        let need = for_events.max(for_left_over).clamp(for_motion, MAX_FOR_EVENTS * for_motion);
        self.steps = need.max(self.steps * STEP_FALL).min(MAX_SUBSTEPS as f32);
        Ok(self.steps.ceil() as u32)
    }

    fn wants_springs(&mut self, inputs: &PlanInputs, motions: &Motions) -> bool {
        // Under gravity an inelastic ball may come to rest on another at any time, and any may start so.
        let may_settle =
            inputs.world.gravity != glam::Vec2::ZERO && (motions.least_retention < 1.0 || motions.top_speed == 0.0);
        let is_wanted = may_settle || inputs.is_holding || motions.pressed_share > 0.0;
        self.spring_ticks_left = if is_wanted { SPRING_TICKS } else { self.spring_ticks_left.saturating_sub(1) };
        self.spring_ticks_left > 0
    }

    fn check_collapse(&mut self, fixed: u32, loads: &Loads) -> Result<()> {
        let is_collapsed = loads.mean_overlap * loads.weight_over_stress.min(1.0) > COLLAPSE_OVERLAP;
        self.collapsed_ticks = if is_collapsed { self.collapsed_ticks + 1 } else { 0 };
        if self.collapsed_ticks < COLLAPSE_TICKS {
            return Ok(());
        }
        Err(Error::PastLimit(format!(
            "the pile has collapsed, because `substeps` is fixed at {fixed}; use more, or \"auto\""
        )))
    }
}

/// The substeps in each of `steps` that the stiffness, the pressed balls' speed and the range of masses need.
fn substeps_for(inputs: &PlanInputs, motions: &Motions, stiffness_in_substeps: f32, steps: u32) -> u32 {
    let for_speed = motions.pressed_speed * TICK / (MAX_SUBSTEP_TRAVEL * inputs.small_radius);
    // A heavy ball drives a light one in by the square root of their ratio more than a peer would.
    #[expect(clippy::manual_clamp, reason = "`clamp` would pass on a NaN ratio, which `max` replaces")]
    let for_mass =
        (0.5 * (motions.heaviest / motions.lightest).sqrt()).max(MIN_SUBSTEPS_PER_STEP).min(MAX_SUBSTEPS_FOR_MASS);
    (stiffness_in_substeps.max(for_speed).min(MAX_SUBSTEPS as f32) / steps as f32).max(for_mass).ceil() as u32
}

/// Chooses [`Plan::finishes`].
fn finishes_for(Statistics { rounds, is_after_edit, .. }: &Statistics, has_blow: bool, is_ploughing: bool) -> u32 {
    if rounds.left_over > 0 || is_ploughing {
        MAX_FINISHES
    } else if *is_after_edit || has_blow || rounds.most > MANY_ROUNDS {
        FINISHES_FOR_MANY_ROUNDS
    } else {
        1
    }
}

/// The expected events in each round that is worth dispatches of its own. Before the first statistics, and after a step
/// has run out of rounds, the rounds that were never reached are guessed.
fn wide_rounds(inputs: &PlanInputs, rounds: &Rounds) -> Vec<u32> {
    let mut sizes: Vec<u32> = rounds.sizes.iter().copied().take_while(|&events| events >= MIN_WIDE_ROUND).collect();
    let unknown = if rounds.steps == 0 { inputs.count / 8 } else { rounds.left_over };
    if unknown >= MIN_WIDE_ROUND {
        sizes.resize((2 * sizes.len()).clamp(MIN_GUESSED_ROUNDS, MAX_GUESSED_ROUNDS), unknown);
    }
    sizes
}

fn past_limit(need: f32, cause: &str) -> Error {
    Error::PastLimit(format!("the scene needs {need:.0} substeps a tick, past the limit of {MAX_SUBSTEPS}, {cause}"))
}
