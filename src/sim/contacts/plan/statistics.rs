//! What ticks are planned from, and how it comes back from the GPU.

use wgpu::Buffer;

use super::Plan;
use crate::Result;
use crate::gpu::{Readback, Recorder};
use crate::shaders::constants::{MAX_LEVELS, TICK};
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::layout::{Activity, Sample};
use crate::sim::contacts::stage::{Extras, Shape, Stage, Wiring};

/// The usual speed leaves out this share of the balls, and at least this many. Those get longer paths of their own.
const FAST_SHARE: f32 = 0.03;
const FAST_BALLS: f32 = 4.0;
/// In usual speeds: about the least at which a heavy ball may have to wait for shorter steps.
const PLOUGH_SPEED: f32 = 1.5;
/// A level with fewer sampled contacts has no mean worth holding.
const MIN_CONTACTS: f32 = 16.0;

/// The balls at one moment. Speeds are in px/s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motions {
    pub top_speed: f32,
    /// Among the balls that are too heavy to be the lightest one's peers.
    pub top_heavy_speed: f32,
    /// All but a few are slower than this.
    pub usual_speed: f32,
    pub mean_speed: f32,
    /// That at which the lightest ball would have the mean energy.
    pub thermal_speed: f32,
    /// The usual speed among the pressed balls.
    pub pressed_speed: f32,
    /// That at which the lightest ball would have the energy of the most energetic pressed one.
    pub blow_speed: f32,
    /// What would take the held ball to the pointer in a tick.
    pub held_speed: f32,
    pub lightest: f32,
    pub heaviest: f32,
    pub least_retention: f32,
    /// From 0 to 1.
    pub pressed_share: f32,
    /// The potential energy over the mass, in px²/s².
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
    /// The firmness that they were measured at.
    pub firmness: f32,
    /// That of the size class in which it is largest.
    pub mean_overlap: f32,
    pub worst_overlap: f32,
    /// Of the pressed balls: their mass, and their potential energy over it.
    pub mass: f32,
    pub potential: f32,
    /// Their potential energy, over the integral of their stress along gravity and over that of all their stress.
    pub weight_over_support: f32,
    pub weight_over_stress: f32,
}

/// The impacts of a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rounds {
    pub steps: u32,
    pub events: u32,
    /// The most rounds in a step, and the most events that one left undone.
    pub most: u32,
    pub left_over: u32,
    /// In px/s: the top speed of a heavy ball that was ploughing through light ones.
    pub ploughing_speed: f32,
    /// The most events that each of the first rounds of a step had.
    pub sizes: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    pub motions: Motions,
    pub loads: Loads,
    pub rounds: Rounds,
    /// The motions are newer than the rest, and no tick has followed them.
    pub is_after_edit: bool,
}

/// Statistics that are known, or on their way.
#[derive(Debug)]
struct Slot {
    readback: Readback,
    /// While the readback is busy, only what the plan tells of them.
    statistics: Statistics,
    samples: usize,
}

impl Slot {
    fn get(&mut self) -> Result<&mut Statistics> {
        if self.readback.is_busy() {
            let Self { statistics, samples, .. } = self;
            self.readback.take(|bytes: &[u8]| {
                let (activity, rest) = bytes.split_at(size_of::<Activity>());
                let samples = bytemuck::cast_slice(&rest[..*samples * size_of::<Sample>()]);
                *statistics = added_up(statistics, bytemuck::from_bytes(activity), samples);
            })?;
        }
        Ok(&mut self.statistics)
    }
}

/// What the gauge holds between ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readings {
    /// Of the last two ticks, the older first.
    pub ticks: [Statistics; 2],
    /// If the balls were changed after the last.
    pub edit: Option<Motions>,
}

/// A tick is planned from the last but one, so the GPU has the last to work on while the host reads and encodes.
#[derive(Debug)]
pub struct Gauge {
    measure: Stage,
    report: Buffer,
    /// The older first.
    ticks: [Slot; 2],
    edit: Slot,
    is_edited: bool,
}

impl Gauge {
    pub fn new(wiring: Wiring) -> Result<Self> {
        let samples: u32 = wiring.buffers.slabs.iter().map(|slab| wiring.buffers.samples_for(slab.capacity)).sum();
        let bytes = size_of::<Activity>() as u32 + samples * size_of::<Sample>() as u32;
        let report = wiring.gpu.storage::<u8>("the statistics", bytes)?;
        let slot = || {
            Readback::new(wiring.gpu, bytes.into()).map(|readback| Slot {
                readback,
                statistics: Statistics::default(),
                samples: 0,
            })
        };
        let (shape, own) = (Shape::on(wiring.gpu, 1), [("report", &report)]);
        let measure =
            wiring.shaped("statistics", "contacts/plan/statistics", "statistics", shape, Extras::buffers(&own));
        Ok(Self { measure, ticks: [slot()?, slot()?], edit: slot()?, report, is_edited: false })
    }

    /// Waits for all that are on their way.
    pub fn readings(&mut self) -> Result<Readings> {
        let ticks = [self.ticks[0].get()?.clone(), self.ticks[1].get()?.clone()];
        Ok(Readings { ticks, edit: Some(self.edit.get()?.motions).filter(|_| self.is_edited) })
    }

    /// Drops those that are on their way.
    pub fn resume(&mut self, readings: Readings) -> Result<()> {
        self.ticks.iter_mut().zip(readings.ticks).try_for_each(|(slot, known)| slot.get().map(|old| *old = known))?;
        self.edit.get()?.motions = readings.edit.unwrap_or_default();
        self.is_edited = readings.edit.is_some();
        Ok(())
    }

    /// Whether [`Self::for_next_tick`] would return at once, and the last tick is done too.
    pub fn is_ready(&self) -> Result<bool> {
        self.ticks.iter().chain([&self.edit]).try_fold(true, |all, slot| Ok(all && slot.readback.has_arrived()?))
    }

    /// Waits for the last tick too, which fails if it was never submitted.
    pub fn wait(&mut self) -> Result<()> {
        self.ticks[1].get().map(drop)
    }

    pub fn for_next_tick(&mut self, small_radius: f32) -> Result<Statistics> {
        if self.is_edited {
            let motions = self.edit.get()?.motions;
            self.ticks
                .iter_mut()
                .try_for_each(|slot| slot.get().map(|known| (known.motions, known.is_after_edit) = (motions, true)))?;
            self.is_edited = false;
        }
        let mut statistics = self.ticks[0].get()?.clone();
        // Such a ball waits until the plan has caught up with it, so that is worth a pause of the GPU.
        if statistics.motions.may_plough(small_radius) || statistics.is_after_edit {
            let newest = self.ticks[1].get()?.rounds.ploughing_speed;
            statistics.rounds.ploughing_speed = statistics.rounds.ploughing_speed.max(newest);
        }
        Ok(statistics)
    }

    /// Ends a tick's `work` with a measurement.
    pub fn after_tick<'a>(
        &'a mut self,
        buffers: &'a Buffers,
        plan: &Plan,
        work: impl Iterator<Item = crate::gpu::Dispatch<'a>>,
        recorder: &mut Recorder,
    ) {
        self.ticks.swap(0, 1);
        let slot = &mut self.ticks[1];
        (slot.statistics.loads.firmness, slot.statistics.rounds.steps) = (plan.firmness, plan.steps);
        request(slot, (&self.measure, &self.report), buffers, work, recorder);
    }

    pub fn after_edit(&mut self, buffers: &Buffers, recorder: &mut Recorder) {
        self.is_edited = true;
        request(&mut self.edit, (&self.measure, &self.report), buffers, std::iter::empty(), recorder);
    }
}

fn request<'a>(
    slot: &mut Slot,
    (measure, report): (&'a Stage, &Buffer),
    buffers: &'a Buffers,
    work: impl Iterator<Item = crate::gpu::Dispatch<'a>>,
    recorder: &mut Recorder,
) {
    slot.samples = buffers.slabs.iter().map(|slab| slab.samples as usize).sum();
    let last = recorder.dispatch_all_but_last(work.chain(measure.sized(buffers, |slab| slab.samples)));
    slot.readback.request_with(recorder, |encoder, timer, staging| {
        timer.dispatch(encoder, &last);
        encoder.copy_buffer_to_buffer(report, 0, staging, 0, None);
    });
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

fn added_up(planned: &Statistics, activity: &Activity, samples: &[Sample]) -> Statistics {
    let most = |field: fn(&Sample) -> f32| samples.iter().map(field).fold(0.0, f32::max);
    let least = |field: fn(&Sample) -> f32| samples.iter().map(field).fold(f32::MAX, f32::min);
    let sum = |field: fn(&Sample) -> f32| samples.iter().map(field).map(f64::from).sum::<f64>();
    let balls = sum(|it| it.weight).max(1.0);

    // The contacts and their overlap for each level, and last for all.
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
            firmness: planned.loads.firmness,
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
