//! Going back to an earlier tick, from a copy that stays on the GPU.

use wgpu::{Buffer, BufferUsages};

use super::{Field, Mover, Simulation, contacts};
use crate::{Error, Result};

/// All that ticks change in one simulation. With contacts it takes about as much memory as that does.
#[derive(Debug)]
pub struct Checkpoint {
    /// Each buffer and its copy.
    copies: Vec<(Buffer, Buffer)>,
    tick: u64,
    substeps: u64,
    held: contacts::Held,
    carried: Option<contacts::Carried>,
}

impl Simulation {
    fn changing_buffers(&self) -> Vec<&Buffer> {
        let mut buffers: Vec<&Buffer> = self.buffers(Field::Motion).map(|(_, buffer)| buffer).collect();
        if let Mover::Contacts(contacts) = &self.mover {
            buffers.extend(contacts.carried_buffers());
        }
        buffers
    }

    /// Copies the state, which this does not change. Waits for the last tick.
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        let carried = self.contacts().map(|(contacts, _)| contacts.carried()).transpose()?;
        let copy = |buffer: &Buffer| {
            let copy = self.gpu.buffer("a checkpoint", buffer.size(), BufferUsages::COPY_SRC)?;
            self.gpu.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None));
            Ok((buffer.clone(), copy))
        };
        let copies = self.changing_buffers().into_iter().map(copy).collect::<Result<_>>()?;
        Ok(Checkpoint { copies, tick: self.tick, substeps: self.substeps, held: self.held, carried })
    }

    /// Goes back to one of its own checkpoints. The same ticks then give the same result again.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if !self.changing_buffers().into_iter().eq(checkpoint.copies.iter().map(|(buffer, _)| buffer)) {
            return Err(Error::Input("the checkpoint is of another simulation".into()));
        }
        for (buffer, copy) in &checkpoint.copies {
            self.gpu.submit(|encoder| encoder.copy_buffer_to_buffer(copy, 0, buffer, 0, None));
        }
        (self.tick, self.substeps, self.held) = (checkpoint.tick, checkpoint.substeps, checkpoint.held);
        match (self.contacts(), &checkpoint.carried) {
            (Some((contacts, store)), Some(carried)) => contacts.resume(store, carried, checkpoint.held),
            _ => Ok(()),
        }
    }
}
