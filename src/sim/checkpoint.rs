//! Saves and restores all the state that later ticks depend on.

use super::common::Space;
use super::flow::Flow;
use super::header::{Header, SavedFlow};
use super::state::budget::check_fit_of;
use super::state::{Fields, Ids};
use super::{Mover, Simulation, Store};
use crate::gpu::{Gpu, Part};
use crate::scene::Span;
use crate::{Error, Result};

/// A simulation's state.
#[derive(Debug)]
pub struct Checkpoint {
    gpu: Gpu,
    header: Header,
    parts: Vec<Part>,
    frictions: Option<Span>,
}

impl Checkpoint {
    /// The part of the state that is on the host.
    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Gives `each` the part of the state that is on the GPU, in pieces. Waits for the GPU, and may run on another
    /// thread.
    pub(crate) fn read_body(&self, each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        Part::read_all(&self.gpu, &self.parts, each)
    }
}

impl Simulation {
    /// The buffer ranges that hold the state, in the order of the sections of `header`. The header must describe a
    /// simulation of the same shape as this one.
    fn parts(&self, header: &Header) -> Vec<Part> {
        let solver = match (&self.mover, &header.contacts) {
            (Mover::Contacts(contacts), Some(_)) => contacts.sections(),
            (Mover::Contacts(contacts), None) => vec![contacts.format_1_parts()],
            (Mover::Flight(_), _) => Vec::new(),
        };
        let flow = header.flow.iter().flat_map(|flow| {
            [(&self.store.flow.counters, flow.state.counters()), (&self.store.id_buffer, flow.compacted)]
        });
        let all =
            self.store.sections().chain(solver).chain(flow.map(|(buffer, words)| vec![Part::new(buffer, 0..words, 4)]));
        let own: Vec<_> = header.wanted_sections().into_iter().zip(all).collect();
        let parts_of = |section| own.iter().filter(move |(own, _)| own == section).flat_map(|(_, parts)| parts.clone());
        header.sections.iter().flat_map(parts_of).collect()
    }

    /// A checkpoint that refers to the simulation's live buffers, so it is valid only until the next tick or edit.
    /// Waits for the last one.
    pub(crate) fn state(&mut self) -> Result<Checkpoint> {
        self.settle()?;
        let Store { world, count, ids, sizes, obstacles, flow, .. } = &self.store;
        let mut header = Header {
            world: world.clone(),
            tick: self.tick,
            count: *count,
            next_id: self.store.next_id(),
            substeps: self.substeps,
            sizes: sizes.clone(),
            obstacles: obstacles.list.clone(),
            player: obstacles.player,
            images: self.store.images.clone(),
            reach: self.store.space.reach(),
            contacts: self.mover.contacts().map(|contacts| contacts.saved()).transpose()?,
            flow: (!flow.state.is_empty() || ids.dropped > 0).then(|| SavedFlow {
                state: flow.state.clone(),
                compacted: ids.compacted.len() as u32,
                dropped: ids.dropped,
            }),
            sections: Vec::new(),
            solver: None,
        };
        header.sections = header.wanted_sections();
        Ok(Checkpoint { gpu: self.gpu.clone(), parts: self.parts(&header), header, frictions: self.store.frictions() })
    }

    /// Copies the state on the GPU, which takes about as much memory again. It does not affect the simulation.
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        let state = self.state()?;
        let bytes = state.header.body_bytes();
        if self.gpu.allocatable(bytes) < bytes {
            return Err(Error::OutOfMemory { what: "a copy of the balls".into() });
        }
        let parts = state.parts.iter().map(|part| part.detached(&self.gpu)).collect::<Result<_>>()?;
        Ok(Checkpoint { parts, ..state })
    }

    /// Goes back to a checkpoint from the same device. The same ticks then give the same result again.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.take_up(&checkpoint.header, checkpoint.frictions, |gpu, parts| {
            checkpoint.parts.iter().zip(parts).for_each(|(from, to)| from.copy_to(gpu, to));
            Ok(())
        })
    }

    /// Goes back to a state whose body `fill` gives in pieces, as [`Checkpoint::read_body`] did.
    pub(crate) fn reload(&mut self, header: &Header, fill: impl FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
        header.check()?;
        // A header does not say what frictions the balls have.
        self.take_up(header, Some(Span::new(0.0, f32::MAX)), |gpu, parts| Part::write_all(gpu, parts, fill))
    }

    /// Restores the state that `header` describes, and has `fill` write its body. The buffers are reused if they suit.
    /// If new ones are needed and cannot be allocated, nothing has changed.
    fn take_up(
        &mut self,
        header: &Header,
        frictions: Option<Span>,
        fill: impl FnOnce(&Gpu, &[Part]) -> Result<()>,
    ) -> Result<()> {
        let capacity_of = |header: &Header| {
            header.contacts.as_ref().map(|saved| saved.capacity).or(header.solver.as_ref().map(|_| header.count))
        };
        let shape = |header: &Header| {
            let solver = capacity_of(header).map(|capacity| (capacity, header.count, header.sizes.clone()));
            let fixtures = (header.obstacles.clone(), header.player, header.flow.clone(), header.images.clone());
            (header.world.clone(), header.next_id, fixtures, header.reach, solver)
        };
        if shape(&self.state()?.header) != shape(header) {
            let (gpu, fields) = (&self.gpu, Fields::of(&header.world));
            check_fit_of(gpu, header.slots().into(), fields, false)?;
            let mut store = Store::new(gpu, &header.world, Space::with_reach(header.reach), header.player)?;
            capacity_of(header)
                .into_iter()
                .try_for_each(|capacity| check_fit_of(gpu, capacity.into(), fields, true).map(drop))?;
            if let Some(flow) = &header.flow {
                store.flow = Flow::new(gpu, flow.state.clone())?;
                store.id_buffer = gpu.storage::<u32>("the ids", flow.compacted)?;
            }
            store.images = header.images.clone();
            store.extend(gpu, header.slots())?;
            store.set_obstacles(gpu, header.obstacles.clone(), header.tick)?;
            (store.count, store.sizes) = (header.count, header.sizes.clone());
            let mover = Mover::new(gpu, &store, capacity_of(header))?;
            *self = Self::assemble(gpu, store, mover)?;
        }
        self.stop_measuring_forces()?;
        (self.store.count, self.store.sizes) = (header.count, header.sizes.clone());
        self.store.set_frictions(&self.gpu, frictions);
        (self.tick, self.substeps, self.held) = (header.tick, header.substeps, None);
        if let Some((contacts, saved)) = self.mover.contacts().zip(header.contacts.as_ref()) {
            contacts.resume(&self.store, saved)?;
        }
        if let Some((contacts, former)) = self.mover.contacts().zip(header.solver.as_ref()) {
            contacts.expect_format_1(&self.store, former)?;
        }
        fill(&self.gpu, &self.parts(header))?;
        if let Some(flow) = &header.flow {
            let mut compacted = Vec::new();
            Part::read_all(&self.gpu, &[Part::new(&self.store.id_buffer, 0..flow.compacted, 4)], |bytes| {
                compacted.extend_from_slice(bytemuck::cast_slice(bytes));
                Ok(())
            })?;
            self.store.ids = Ids { compacted: compacted.into(), dropped: flow.dropped };
        }
        if let Some(contacts) = self.mover.contacts().filter(|_| header.solver.is_some()) {
            contacts.convert_format_1(&self.store);
        }
        Ok(())
    }
}
