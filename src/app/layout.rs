//! The part of a scene that the user builds, as opposed to the balls that move through it.

use glam::DVec2;

use crate::scene::{Emitter, Obstacle, Scene, Sink, World};
use crate::sim::{Edit, Simulation};

/// Everything that undo covers and that survives a restart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub obstacles: Vec<Obstacle>,
    pub emitters: Vec<Emitter>,
    pub sinks: Vec<Sink>,
}

/// A borrowed [`Layout`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Parts<'a> {
    pub obstacles: &'a [Obstacle],
    pub emitters: &'a [Emitter],
    pub sinks: &'a [Sink],
}

impl<'a> Parts<'a> {
    pub fn of(sim: &'a Simulation) -> Self {
        Self { obstacles: sim.obstacles(), emitters: sim.emitters(), sinks: sim.sinks() }
    }

    pub fn lengths(&self) -> [usize; 3] {
        [self.obstacles.len(), self.emitters.len(), self.sinks.len()]
    }
}

impl Layout {
    pub fn of(sim: &Simulation) -> Self {
        Self { obstacles: sim.obstacles().to_vec(), emitters: sim.emitters().to_vec(), sinks: sim.sinks().to_vec() }
    }

    /// The edits that give `sim` this layout.
    pub fn edits_for(&self, sim: &Simulation) -> Vec<Edit> {
        let obstacles = (self.obstacles != sim.obstacles()).then(|| Edit::Obstacles(self.obstacles.clone()));
        let has_other_flow = self.emitters != sim.emitters() || self.sinks != sim.sinks();
        let flow = has_other_flow.then(|| Edit::Flow(self.emitters.clone(), self.sinks.clone()));
        obstacles.into_iter().chain(flow).collect()
    }

    pub fn put_into(&self, scene: &mut Scene) {
        Self { obstacles: scene.obstacles, emitters: scene.emitters, sinks: scene.sinks } = self.clone();
    }

    /// Follows a scene whose emitters make `ratio` times as many balls.
    pub fn refine(&mut self, ratio: f64) {
        self.emitters.iter_mut().for_each(|emitter| emitter.refine(ratio));
    }

    /// Follows a world whose sides grew by `factor`, so that it is now `world`.
    pub fn stretch(&mut self, factor: DVec2, world: &World) {
        self.obstacles.iter_mut().for_each(|obstacle| obstacle.stretch(factor));
        self.sinks.iter_mut().for_each(|sink| sink.region = sink.region.stretched(factor));
        for emitter in &mut self.emitters {
            emitter.stretch(factor);
            // Rounding may have put one that lay on a wall outside it.
            emitter.position = emitter.position.min(world.size);
        }
    }
}
