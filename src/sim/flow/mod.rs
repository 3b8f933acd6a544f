//! The emitters and the sinks, and the counts of what they have done.
//!
//! Both erase balls on the GPU: a sink those that enter it, and an emitter those of its new balls that find no room.
//! The host learns how many only when it takes the counters, so no tick has to wait for them.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use wgpu::Buffer;

use super::common::{Space, layout};
use crate::Result;
use crate::gpu::{Gpu, NamedBuffer, Pending};
use crate::scene::{Emitter, Floor, Region, Sink, Swarm, TICKS_PER_SECOND, World, check_flow};

/// A stream is steady once it has run for this many ticks, and has made this many balls.
const STEADY_TICKS: f64 = 4.0;
const STEADY_BALLS: f64 = 256.0;

/// The part of a [`Flow`] that is on the host. It is in a snapshot's header, so its names are a file format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlowState {
    pub emitters: Vec<Emitter>,
    pub sinks: Vec<Sink>,
    /// For each emitter, the balls that it has made, with any that are erased but not yet counted as refused.
    pub emitted: Vec<u64>,
    /// For each sink, the balls that entered it until the counters were last taken.
    pub sunk: Vec<u64>,
    /// Whether an emitter has just reached its total. It may go on if the counters say that some balls were refused.
    pub awaits_refusals: bool,
}

/// The balls that one emitter is to make before a tick.
#[derive(Debug)]
pub struct Due {
    /// The emitter's index.
    pub emitter: usize,
    pub swarm: Swarm,
    /// Each ball's centre, and the largest radius that it may get.
    pub sites: Vec<(DVec2, f32)>,
}

impl FlowState {
    pub fn new(emitters: &[Emitter], sinks: &[Sink]) -> Self {
        let (emitted, sunk) = (vec![0; emitters.len()], vec![0; sinks.len()]);
        Self { emitters: emitters.to_vec(), sinks: sinks.to_vec(), emitted, sunk, awaits_refusals: false }
    }

    /// The state with other emitters and sinks, which take over the counts as [`crate::sim::Edit::Flow`] says.
    pub fn replaced(&self, emitters: Vec<Emitter>, sinks: Vec<Sink>) -> Self {
        let emitted = carried_over(&self.emitted, &self.emitters, &emitters);
        let sunk = carried_over(&self.sunk, &self.sinks, &sinks);
        Self { emitters, sinks, emitted, sunk, awaits_refusals: false }
    }

    pub fn is_empty(&self) -> bool {
        self.emitters.is_empty() && self.sinks.is_empty()
    }

    /// The number of counters: one for all erased balls, then one for each sink, then one for each emitter's refusals.
    pub fn counters(&self) -> u32 {
        (1 + self.sinks.len() + self.emitters.len()) as u32
    }

    pub fn refusal_counter(&self, emitter: usize) -> u32 {
        (1 + self.sinks.len() + emitter) as u32
    }

    /// What the emitters are to make before `tick`, leaving out those with nothing.
    pub fn due(&self, world: &World, tick: u64) -> Vec<Due> {
        let due = self.emitters.iter().zip(&self.emitted).enumerate().map(|(index, (emitter, &emitted))| {
            let left = emitter.total.map_or(u64::MAX, |total| total.saturating_sub(emitted));
            let centres = emitter.sites(world, tick).into_iter().take(left.try_into().unwrap_or(usize::MAX));
            let mouth = Region { corner: emitter.position, size: DVec2::ZERO };
            let sites = centres.map(|centre| (centre, emitter.balls.radius.high)).collect();
            Due { emitter: index, swarm: Swarm { region: mouth, ..emitter.balls.clone() }, sites }
        });
        due.filter(|due| !due.sites.is_empty()).collect()
    }

    /// Whether an emitter pours a stream, of which the solver's statistics have seen enough to plan for the next balls.
    /// Measuring again would take a pass over all balls, and make the tick wait for it.
    pub fn is_steady(&self, emitter: usize) -> bool {
        let each_tick = self.emitters[emitter].rate / f64::from(TICKS_PER_SECOND);
        each_tick >= 1.0 && self.emitted[emitter] as f64 >= (STEADY_TICKS * each_tick).max(STEADY_BALLS)
    }

    /// Notes that an emitter has made this many balls, of which some may yet be refused.
    pub fn count_emitted(&mut self, emitter: usize, balls: u64) {
        self.emitted[emitter] = self.emitted[emitter].saturating_add(balls);
        self.awaits_refusals |= self.emitters[emitter].total == Some(self.emitted[emitter]);
    }

    /// Adds the `counters` to the totals, and returns the number of erased balls.
    pub fn add(&mut self, counters: &[u32]) -> u32 {
        let (sunk, refused) = counters[1..].split_at(self.sinks.len());
        self.sunk.iter_mut().zip(sunk).for_each(|(total, &more)| *total = total.saturating_add(more.into()));
        self.emitted.iter_mut().zip(refused).for_each(|(total, &less)| *total = total.saturating_sub(less.into()));
        self.awaits_refusals = false;
        counters[0]
    }

    /// Whether a state from a file is in range and consistent.
    pub fn is_sound(&self, world: &World) -> bool {
        check_flow(world, &self.emitters, &self.sinks).is_ok()
            && (self.emitted.len(), self.sunk.len()) == (self.emitters.len(), self.sinks.len())
    }
}

/// The count for each of `new`, from the `counts` of the `old`. No count is given twice.
fn carried_over<T: PartialEq>(counts: &[u64], old: &[T], new: &[T]) -> Vec<u64> {
    let mut left = Vec::from_iter(counts.iter().copied().map(Some));
    let keeps_length = old.len() == new.len();
    // Of several that are alike, the one that has not moved is meant.
    let mut found = Vec::from_iter(
        new.iter().enumerate().map(|(at, item)| (keeps_length && old[at] == *item).then(|| left[at].take()).flatten()),
    );
    for (count, item) in found.iter_mut().zip(new).filter(|(count, _)| count.is_none()) {
        *count = old.iter().zip(&mut left).filter(|(old, _)| *old == item).find_map(|(_, count)| count.take());
    }
    let in_place = |at: usize| keeps_length.then(|| left[at]).flatten();
    found.into_iter().enumerate().map(|(at, count)| count.or(in_place(at)).unwrap_or(0)).collect()
}

#[derive(Debug)]
pub struct Flow {
    pub state: FlowState,
    sinks: Buffer,
    pub counters: Buffer,
}

impl Flow {
    /// Makes the buffers. [`Self::place_sinks`] must follow.
    pub fn new(gpu: &Gpu, state: FlowState) -> Result<Self> {
        let sinks = gpu.storage::<layout::Sink>("the sinks", state.sinks.len() as u32)?;
        Ok(Self { counters: gpu.storage::<u32>("the sinks", state.counters())?, sinks, state })
    }

    pub fn place_sinks(&self, gpu: &Gpu, world: &World, space: Space) {
        let in_units = |point: DVec2| (point * space.units_per_px).as_vec2();
        let longest_rise = if world.floor == Floor::Respawn { in_units(world.size).y / 2.0 } else { f32::MAX };
        let sink = |Sink { region, remove, .. }: &Sink| {
            let [low, high] = [region.corner, region.corner + region.size].map(in_units);
            layout::Sink { low, high, longest_rise, removes: (*remove).into() }
        };
        gpu.write_at(&self.sinks, 0, &Vec::from_iter(self.state.sinks.iter().map(sink)));
    }

    pub fn has_sinks(&self) -> bool {
        !self.state.sinks.is_empty()
    }

    pub fn buffers(&self) -> [NamedBuffer<'_>; 2] {
        [("sinks", &self.sinks), ("flow_counters", &self.counters)]
    }

    /// Reads the counters, and with `clears` sets them back to 0.
    pub fn read_counters(&self, gpu: &Gpu, clears: bool) -> Pending<Vec<u32>> {
        let record = |encoder: &mut wgpu::CommandEncoder, staging: &Buffer| {
            encoder.copy_buffer_to_buffer(&self.counters, 0, staging, 0, None);
            if clears {
                encoder.clear_buffer(&self.counters, 0, None);
            }
        };
        Pending::request(gpu, self.counters.size(), record, <[u32]>::to_vec)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_follows_what_it_counts() {
        let after = |new: &str| carried_over(&[1, 2, 3], b"aba", new.as_bytes());
        let wanted: [&[u64]; 6] = [&[1, 2, 3], &[1, 2, 3], &[2, 1, 3], &[1, 3], &[1, 2, 3, 0], &[]];
        assert_eq!(["aba", "xba", "baa", "aa", "abaa", ""].map(after), wanted);
    }
}
