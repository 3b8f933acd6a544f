//! The part of a scene that the user builds, as opposed to the balls that move through it.

use glam::DVec2;

use crate::scene::{Obstacle, Scene};
use crate::sim::{Edit, Simulation};

/// Everything that undo covers and that survives a restart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub obstacles: Vec<Obstacle>,
}

impl Layout {
    pub fn of(sim: &Simulation) -> Self {
        Self { obstacles: sim.obstacles().to_vec() }
    }

    /// The edits that give `sim` this layout.
    pub fn edits_for(&self, sim: &Simulation) -> Vec<Edit> {
        Vec::from_iter((self.obstacles != sim.obstacles()).then(|| Edit::Obstacles(self.obstacles.clone())))
    }

    pub fn put_into(&self, scene: &mut Scene) {
        scene.obstacles.clone_from(&self.obstacles);
    }

    /// Follows a world whose sides grew by `factor`.
    pub fn stretch(&mut self, factor: DVec2) {
        self.obstacles.iter_mut().for_each(|obstacle| obstacle.stretch(factor));
    }
}
