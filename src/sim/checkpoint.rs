//! All that later ticks depend on, taken out of a simulation and put back.

use super::common::Space;
use super::header::Header;
use super::{Mover, Simulation, Store, check_fit, contacts};
use crate::gpu::{Gpu, Part};
use crate::{Error, Result};

/// A simulation's state.
#[derive(Debug)]
pub struct Checkpoint {
    gpu: Gpu,
    header: Header,
    parts: Vec<Part>,
}

impl Checkpoint {
    /// What is on the host.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Gives `each` the rest, in pieces. Waits for the GPU, and may run on another thread.
    pub fn read_body(&self, each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        Part::read_all(&self.gpu, &self.parts, each)
    }
}

impl Simulation {
    /// The GPU's share of the state, in the order of the sections of `header`, which must be like its own.
    fn parts(&self, header: &Header) -> Vec<Part> {
        let solver = match (&self.mover, &header.contacts) {
            (Mover::Contacts(contacts), Some(_)) => contacts.sections(),
            (Mover::Contacts(contacts), None) => vec![contacts.format_1_parts()],
            (Mover::Flight(_), _) => Vec::new(),
        };
        let own: Vec<_> = header.wanted_sections().into_iter().zip(self.store.sections().chain(solver)).collect();
        let parts_of = |section| own.iter().filter(move |(own, _)| own == section).flat_map(|(_, parts)| parts.clone());
        header.sections.iter().flat_map(parts_of).collect()
    }

    /// The state in its own buffers, so it holds only until the next tick or edit. Waits for the last.
    pub fn state(&mut self) -> Result<Checkpoint> {
        self.settle()?;
        let Store { world, count, next_id, sizes, obstacles, .. } = &self.store;
        let mut header = Header {
            world: world.clone(),
            tick: self.tick,
            count: *count,
            next_id: *next_id,
            substeps: self.substeps,
            sizes: sizes.clone(),
            obstacles: obstacles.list.clone(),
            player: obstacles.player,
            reach: self.store.space.reach(),
            contacts: self.mover.contacts().map(|contacts| contacts.saved()).transpose()?,
            sections: Vec::new(),
            solver: None,
        };
        header.sections = header.wanted_sections();
        Ok(Checkpoint { gpu: self.gpu.clone(), parts: self.parts(&header), header })
    }

    /// A copy of the state on the GPU, which takes about as much memory again. Taking it changes nothing.
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        let state = self.state()?;
        let bytes = state.header.body_bytes();
        if self.gpu.room(bytes) < bytes {
            return Err(Error::Unavailable("the GPU has no memory left for a copy of the balls".into()));
        }
        let parts = state.parts.iter().map(|part| part.detached(&self.gpu)).collect::<Result<_>>()?;
        Ok(Checkpoint { parts, ..state })
    }

    /// Goes back to a checkpoint from the same device. The same ticks then give the same result again.
    /// This simulation's own [`Self::state`] is refused, since it is no copy.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if checkpoint.parts.iter().any(|part| part.is_in(&self.store.obstacles.player_data)) {
            return Err(Error::Input("`state` is the simulation's own buffers; restore a `checkpoint` instead".into()));
        }
        self.take_up(&checkpoint.header, |gpu, parts| {
            checkpoint.parts.iter().zip(parts).for_each(|(from, to)| from.copy_to(gpu, to));
            Ok(())
        })
    }

    /// Goes back to a state whose body `fill` gives in pieces, as [`Checkpoint::read_body`] did.
    pub fn reload(&mut self, header: &Header, fill: impl FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
        header.check()?;
        self.take_up(header, |gpu, parts| Part::write_all(gpu, parts, fill))
    }

    /// It keeps its buffers if they suit. If it needs others and cannot have them, nothing has changed.
    fn take_up(&mut self, header: &Header, fill: impl FnOnce(&Gpu, &[Part]) -> Result<()>) -> Result<()> {
        let capacity_of = |header: &Header| {
            header.contacts.as_ref().map(|saved| saved.capacity).or(header.solver.as_ref().map(|_| header.count))
        };
        let shape = |header: &Header| {
            let solver = capacity_of(header).map(|capacity| (capacity, header.count, header.sizes.clone()));
            (header.world.clone(), header.next_id, header.obstacles.clone(), header.player, header.reach, solver)
        };
        if shape(&self.state()?.header) != shape(header) {
            let gpu = &self.gpu;
            check_fit(gpu, header.next_id.into(), false)?;
            let mut store = Store::new(gpu, &header.world, Space::with_reach(header.reach), header.player)?;
            capacity_of(header).into_iter().try_for_each(|capacity| check_fit(gpu, capacity.into(), true).map(drop))?;
            store.extend(gpu, header.next_id)?;
            store.set_obstacles(gpu, header.obstacles.clone(), header.tick)?;
            (store.count, store.sizes) = (header.count, header.sizes.clone());
            let mover = match capacity_of(header) {
                Some(capacity) => Mover::Contacts(Box::new(contacts::Contacts::empty(gpu, &store, capacity)?)),
                None => Mover::flight(gpu, &store),
            };
            *self = Self::assemble(gpu, store, mover)?;
        }
        (self.store.count, self.store.sizes) = (header.count, header.sizes.clone());
        (self.tick, self.substeps, self.held) = (header.tick, header.substeps, None);
        if let Some((contacts, saved)) = self.mover.contacts().zip(header.contacts.as_ref()) {
            contacts.resume(&self.store, saved)?;
        }
        if let Some((contacts, former)) = self.mover.contacts().zip(header.solver.as_ref()) {
            contacts.expect_format_1(&self.store, former)?;
        }
        fill(&self.gpu, &self.parts(header))?;
        if let Some(contacts) = self.mover.contacts().filter(|_| header.solver.is_some()) {
            contacts.convert_format_1(&self.store);
        }
        Ok(())
    }
}
