//! All that later ticks depend on, taken out of a simulation and put back.

use serde::{Deserialize, Serialize};

use super::{Mover, Simulation, Store, check_fit, contacts};
use crate::gpu::{Gpu, Part};
use crate::scene::{Obstacle, Player, Sizes, World, check_fixtures};
use crate::{Error, Result};

/// The part of a simulation's state that is on the host. It is a snapshot's header, so its names are a file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The walls and the forces.
    pub world: World,
    /// The ticks so far.
    pub tick: u64,
    /// The balls that are not erased.
    pub count: u32,
    next_id: u32,
    substeps: u64,
    sizes: Sizes,
    obstacles: Vec<Obstacle>,
    player: Option<Player>,
    solver: Option<contacts::Carried>,
}

/// A simulation's state.
#[derive(Debug)]
pub struct Checkpoint {
    gpu: Gpu,
    header: Header,
    parts: Vec<Part>,
}

impl Header {
    /// For one that came from outside.
    pub fn check(&self) -> Result<()> {
        self.world.check().map_err(|flaw| Error::at("world", flaw))?;
        check_fixtures(&self.world, &self.obstacles, self.player.as_ref())?;
        let is_sound = self.count <= self.next_id
            && self.tick.max(self.substeps) < 1 << 62
            && self.sizes.is_sound(&self.world)
            && self.sizes.range().is_some() == (self.count > 0)
            && self.solver.is_some() == (self.world.collisions && self.count > 1)
            && self.solver.as_ref().is_none_or(|solver| solver.is_sound(self.count));
        if is_sound { Ok(()) } else { Err(Error::Input("its counts and sizes disagree".into())) }
    }

    /// How many bytes the rest of the state is.
    pub fn body_bytes(&self) -> u64 {
        let solver = self.solver.as_ref().map_or(0, |_| u64::from(self.count) * contacts::CARRIED_BYTES_PER_BALL);
        Store::bytes_for(self.next_id, self.obstacles.len()) + solver
    }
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
    fn parts(&self) -> Vec<Part> {
        let solver = if let Mover::Contacts(contacts) = &self.mover { contacts.parts() } else { Vec::new() };
        self.store.parts().chain(solver).collect()
    }

    /// The state in its own buffers, so it holds only until the next tick or edit. Waits for the last.
    pub fn state(&mut self) -> Result<Checkpoint> {
        self.settle()?;
        let Store { world, count, next_id, sizes, fixtures, .. } = &self.store;
        let header = Header {
            world: world.clone(),
            tick: self.tick,
            count: *count,
            next_id: *next_id,
            substeps: self.substeps,
            sizes: sizes.clone(),
            obstacles: fixtures.obstacles.clone(),
            player: fixtures.player,
            solver: self.mover.contacts().map(|contacts| contacts.carried()).transpose()?,
        };
        Ok(Checkpoint { gpu: self.gpu.clone(), header, parts: self.parts() })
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
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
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
        let shape = |header: &Header| {
            let solver = header.solver.as_ref().map(|solver| (solver.capacity, header.count, header.sizes.clone()));
            (header.world.clone(), header.next_id, header.obstacles.clone(), header.player, solver)
        };
        if shape(&self.state()?.header) != shape(header) {
            let gpu = &self.gpu;
            check_fit(gpu, header.next_id.into(), false)?;
            let mut store = Store::new(gpu, &header.world, header.player)?;
            header.solver.iter().try_for_each(|solver| check_fit(gpu, solver.capacity.into(), true).map(drop))?;
            store.extend(gpu, header.next_id)?;
            store.set_obstacles(gpu, header.obstacles.clone(), header.tick)?;
            (store.count, store.sizes) = (header.count, header.sizes.clone());
            let mover = match &header.solver {
                Some(solver) => Mover::Contacts(Box::new(contacts::Contacts::empty(gpu, &store, solver.capacity)?)),
                None => Mover::flight(gpu, &store),
            };
            *self = Self::assemble(gpu, store, mover)?;
        }
        (self.store.count, self.store.sizes) = (header.count, header.sizes.clone());
        (self.tick, self.substeps, self.held) = (header.tick, header.substeps, None);
        if let Some((contacts, carried)) = self.mover.contacts().zip(header.solver.as_ref()) {
            contacts.resume(&self.store, carried)?;
        }
        fill(&self.gpu, &self.parts())
    }
}
