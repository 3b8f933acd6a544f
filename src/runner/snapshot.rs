//! A simulation's state in a `.snap` file.

use std::path::Path;

use crate::files::{Draft, SnapshotFile, write_snapshot};
use crate::scene::World;
use crate::sim::{Checkpoint, Edit, Header, Simulation};
use crate::{Error, Result};

/// Writes a state to a draft. The caller commits the draft.
pub fn write_state(state: &Checkpoint, draft: &mut Draft) -> Result<()> {
    let header = draft.write(|_| Ok(serde_json::to_vec(state.header())?))?;
    write_snapshot(draft, &header, state.header().body_bytes(), |append| state.read_body(append))
}

/// A snapshot that has been checked, and can be loaded any number of times.
#[derive(Debug)]
pub struct Snapshot {
    file: SnapshotFile,
    header: Header,
    /// The world to run in, initially the stored one. Changes to its live keys are applied after loading; see
    /// [`World::with_live_keys`].
    pub world: World,
}

impl Snapshot {
    /// Opens and checks a snapshot. This needs no GPU and little memory.
    pub fn open(path: &Path) -> Result<Self> {
        let file = SnapshotFile::open(path)?;
        let header = Header::parse(file.format, &file.header).map_err(|error| match error {
            Error::Unavailable(lack) => Error::at(path.display(), lack),
            flaw => file.damaged(flaw),
        })?;
        if header.body_bytes() != file.body_bytes {
            return Err(file.damaged("its header does not match its body"));
        }
        Ok(Self { world: header.world.clone(), file, header })
    }

    /// The number of balls.
    pub fn count(&self) -> u32 {
        self.header.count
    }

    /// Replaces the state of `sim` with the snapshot's.
    pub fn load_into(&self, sim: &mut Simulation) -> Result<()> {
        sim.reload(&self.header, self.file.body()?)?;
        if sim.measure()?.invalid > 0 {
            return Err(self.file.damaged("some of its balls are missing, not finite or not inside the walls"));
        }
        if self.world == self.header.world { Ok(()) } else { sim.apply(Edit::World(self.world.clone())) }
    }
}
