//! What a run starts from.

use super::Snapshot;
use crate::Result;
use crate::gpu::Gpu;
use crate::scene::{Scene, World};
use crate::sim::Simulation;

/// A scene or a snapshot.
#[derive(Debug)]
pub enum Start {
    /// Balls to make.
    Scene(Box<Scene>),
    /// A state to go on from.
    Snapshot(Box<Snapshot>),
}

impl From<Scene> for Start {
    fn from(scene: Scene) -> Self {
        Self::Scene(Box::new(scene))
    }
}

impl Start {
    /// The walls and the forces.
    pub fn world(&self) -> &World {
        match self {
            Self::Scene(scene) => &scene.world,
            Self::Snapshot(snapshot) => &snapshot.world,
        }
    }

    /// Takes the keys that [`World::with_live_keys`] does.
    pub fn set_live_keys(&mut self, from: &World) {
        let world = match self {
            Self::Scene(scene) => &mut scene.world,
            Self::Snapshot(snapshot) => &mut snapshot.world,
        };
        *world = world.with_live_keys(from);
    }

    /// The number of balls.
    pub fn count(&self) -> u64 {
        match self {
            Self::Scene(scene) => scene.count(),
            Self::Snapshot(snapshot) => snapshot.count().into(),
        }
    }

    /// Whether any ball can hit another.
    pub fn has_contacts(&self) -> bool {
        self.world().collisions && self.count() > 1
    }

    /// A new simulation.
    pub fn build(&self, gpu: &Gpu) -> Result<Simulation> {
        match self {
            Self::Scene(scene) => Simulation::new(gpu, scene),
            Self::Snapshot(snapshot) => {
                let mut sim = Simulation::new(gpu, &Scene::default())?;
                snapshot.load_into(&mut sim).map(|()| sim)
            }
        }
    }

    /// Takes `sim` back here, in its own buffers if they suit.
    pub fn restart(&self, sim: &mut Simulation) -> Result<()> {
        match self {
            Self::Scene(scene) => sim.restart(scene),
            Self::Snapshot(snapshot) => snapshot.load_into(sim),
        }
    }
}
