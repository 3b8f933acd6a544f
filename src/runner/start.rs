//! What a run starts from.

use super::Snapshot;
use crate::Result;
use crate::gpu::Gpu;
use crate::scene::{Images, Scene, World};
use crate::sim::Simulation;

/// A scene or a snapshot.
#[derive(Debug)]
pub enum Start {
    /// A scene, whose balls are still to be generated.
    Scene(Box<Scene>),
    /// A saved state to resume.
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

    /// Copies the keys that may change during a run; see [`World::with_live_keys`].
    pub fn set_live_keys(&mut self, from: &World) {
        let world = match self {
            Self::Scene(scene) => &mut scene.world,
            Self::Snapshot(snapshot) => &mut snapshot.world,
        };
        *world = world.with_live_keys(from);
    }

    /// As [`Scene::number_images_as`]. A snapshot keeps its numbers.
    pub fn number_images_as(&mut self, known: &Images) {
        if let Self::Scene(scene) = self {
            scene.number_images_as(known);
        }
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
        self.world().has_contacts(self.count())
    }

    /// Creates a simulation in this starting state.
    pub fn build(&self, gpu: &Gpu) -> Result<Simulation> {
        match self {
            Self::Scene(scene) => Simulation::new(gpu, scene),
            Self::Snapshot(snapshot) => {
                let mut sim = Simulation::new(gpu, &Scene::default())?;
                snapshot.load_into(&mut sim).map(|()| sim)
            }
        }
    }

    /// Resets `sim` to this starting state, reusing its buffers where possible.
    pub fn restart(&self, sim: &mut Simulation) -> Result<()> {
        match self {
            Self::Scene(scene) => sim.restart(scene),
            Self::Snapshot(snapshot) => snapshot.load_into(sim),
        }
    }
}
