//! What drawing may see of a simulation.

use std::ops::Range;

use wgpu::Buffer;

use super::common::Space;
use super::contacts::Contacts;
use super::state::Store;
use crate::gpu::{NamedBuffer, Recorder};

/// A read-only view of the state on the GPU.
#[derive(Clone, Copy, Debug)]
pub struct StateView<'a> {
    pub(super) store: &'a Store,
    pub(super) contacts: Option<&'a Contacts>,
}

/// A run of balls that has one buffer for each field.
#[derive(Clone, Debug)]
pub struct ChunkView<'a> {
    /// The slots in the chunk, those of erased balls included.
    pub slots: Range<u32>,
    pub capacity: u32,
    store: &'a Store,
    index: usize,
}

impl<'a> StateView<'a> {
    /// A number that changes whenever a buffer is replaced. Bind groups must then be made again.
    pub fn generation(self) -> u64 {
        self.store.generation
    }

    pub fn space(self) -> Space {
        self.store.space
    }

    /// The world, the obstacles and the player.
    pub fn buffers(self) -> impl Iterator<Item = NamedBuffer<'a>> {
        self.store.shared_buffers()
    }

    /// The obstacles on the GPU: the scene's, and then their copies beyond the seams.
    pub fn obstacles(self) -> &'a [crate::scene::Obstacle] {
        &self.store.obstacles.with_copies
    }

    /// How many obstacles there can be within this generation.
    pub fn obstacle_capacity(self) -> u32 {
        self.store.obstacles.capacity()
    }

    pub fn chunks(self) -> impl Iterator<Item = ChunkView<'a>> {
        let Self { store, .. } = self;
        let chunks = store.chunks.iter().enumerate();
        chunks.map(move |(index, chunk)| ChunkView { slots: chunk.slots(), capacity: chunk.capacity, store, index })
    }

    /// Writes each ball's pressure as an `f32`, into a buffer for each chunk. Without contacts, it writes nothing.
    pub fn write_pressures(self, recorder: &mut Recorder, targets: &[Buffer]) {
        self.contacts.into_iter().for_each(|contacts| contacts.write_pressures(self.store, recorder, targets));
    }
}

impl<'a> ChunkView<'a> {
    pub fn count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Its fields, and all of [`StateView::buffers`].
    pub fn buffers(&self) -> impl Iterator<Item = NamedBuffer<'a>> + use<'a> {
        self.store.buffers(&self.store.chunks[self.index])
    }
}
