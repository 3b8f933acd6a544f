//! The scene that is running: where it came from, what the user has changed in it, and replacing it with another.

mod count;
mod save;

use std::collections::VecDeque;

use glam::DVec2;

pub use self::save::Balls;
use crate::Result;
use crate::app::file_watch::FileWatch;
use crate::app::history::History;
use crate::app::layout::Layout;
use crate::app::thinning::thin_to_fit;
use crate::gpu::Gpu;
use crate::runner::{SceneRequest, Start};
use crate::scene::{Ball, PALETTE, Span, Swarm};
use crate::sim::{Change, Edit, Simulation};

/// How long poured balls keep one colour of the palette.
const TICKS_PER_COLOR: u64 = 60;

#[derive(Debug)]
enum Queued {
    Edit(Edit),
    /// A change to the balls of all emitters, as those are once the edits before it are made.
    Material(Change),
    /// The edits up to here are undone together.
    EndOfStep,
}

#[derive(Debug)]
pub struct LoadedScene {
    pub sim: Simulation,
    pub request: SceneRequest,
    start: Start,
    /// What the panel has set for all balls. Like the world's live settings, it survives a restart and a new count.
    overrides: Change,
    /// The initial state of the scene's first ball, which is the template for poured balls.
    first: Ball,
    /// Edits that are waiting for the GPU to finish the previous edit or tick.
    edits: VecDeque<Queued>,
    history: History<Layout>,
    /// Whether balls have been poured or erased since the start.
    has_edited_balls: bool,
    file_watch: FileWatch,
}

impl LoadedScene {
    pub fn new(gpu: &Gpu, request: SceneRequest, start: Start) -> Result<Self> {
        let (sim, file_watch) = (start.build(gpu)?, FileWatch::new(request.file()));
        let mut fallback = Ball::new(sim.world(), 0, DVec2::ZERO, Ball::DEFAULT_RADIUS);
        if let Some(Swarm { radius, retention, friction, .. }) = sim.emitters().first().map(|emitter| &emitter.balls) {
            (fallback.radius, fallback.retention, fallback.friction) = (radius.high, retention.high, friction.high);
        }
        let first = sim.read(0..sim.next_id().min(1))?.pop().unwrap_or(fallback);
        let history = History::new(Layout::of(&sim));
        Ok(Self {
            sim,
            request,
            start,
            history,
            has_edited_balls: false,
            overrides: Change::default(),
            first,
            edits: VecDeque::new(),
            file_watch,
        })
    }

    /// Replaces this scene with another. If that fails, this one is left as it was.
    pub fn open(&mut self, request: SceneRequest) -> Result<()> {
        let start = request.start()?;
        Self::new(self.sim.gpu(), request, start).map(|new| *self = new)
    }

    /// Starts the balls again, among what has been built.
    pub fn restart(&mut self) -> Result<()> {
        self.start.set_live_keys(self.sim.world());
        if let Start::Scene(scene) = &self.start {
            let mut scene = scene.clone();
            self.history.current().put_into(&mut scene);
            thin_to_fit(&mut scene, |scene| self.sim.restart(scene))?;
        } else {
            self.start.restart(&mut self.sim)?;
        }
        self.has_edited_balls = false;
        self.edits.clear();
        // A snapshot brings its own layout back.
        self.queue_edits(self.history.current().edits_for(&self.sim));
        self.change_balls(self.overrides);
        Ok(())
    }

    /// Returns true, once for each change, if the scene's file has changed on disk. Snapshots are not watched.
    pub fn poll_file_change(&mut self) -> bool {
        !matches!(self.start, Start::Snapshot(_)) && self.file_watch.poll(self.request.file())
    }

    /// The template for poured balls. Its colour cycles through the palette as ticks pass.
    pub fn typical_ball(&self) -> Ball {
        Ball {
            retention: self.overrides.retention.unwrap_or(self.first.retention),
            friction: self.overrides.friction.unwrap_or(self.first.friction),
            color: PALETTE[(self.sim.tick() / TICKS_PER_COLOR) as usize % PALETTE.len()],
            image: None,
            ..self.first
        }
    }

    /// The range of radii that most balls have.
    pub fn typical_radii(&self) -> Span {
        let commonest = self.sim.sizes().iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let largest = (self.sim.world().size.min_element() / 2.0) as f32;
        commonest.map_or(self.first.radius.min(largest).into(), |(radii, _)| radii)
    }

    /// Changes the retention or the friction of all balls, and of those that the emitters will make.
    pub fn change_all(&mut self, to: Change) {
        self.change_balls(to);
        self.edits.push_back(Queued::Material(to));
    }

    fn change_balls(&mut self, to: Change) {
        self.overrides.retention = to.retention.or(self.overrides.retention);
        self.overrides.friction = to.friction.or(self.overrides.friction);
        if to != Change::default() {
            self.queue_edits([Edit::Change(0..self.sim.next_id(), to)]);
        }
    }

    pub fn queue_edits(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.edits.extend(edits.into_iter().map(Queued::Edit));
    }

    /// Makes what has been queued since the last step one step to undo.
    pub fn end_step(&mut self) {
        self.edits.push_back(Queued::EndOfStep);
    }

    pub fn history(&self) -> &History<Layout> {
        &self.history
    }

    /// Moves through the history with `travel`, and gives the world the layout that it arrives at.
    pub fn revisit(&mut self, travel: fn(&mut History<Layout>)) -> Result<()> {
        travel(&mut self.history);
        self.queue_edits(self.history.current().edits_for(&self.sim));
        self.finish_edits()
    }

    fn apply(&mut self, queued: Queued) -> Result<()> {
        match queued {
            Queued::Edit(edit) => {
                self.has_edited_balls |= matches!(edit, Edit::Pour(_) | Edit::EraseAll { .. });
                self.sim.apply(edit)?;
            }
            Queued::Material(_) if self.sim.emitters().is_empty() => {}
            Queued::Material(change) => {
                let mut emitters = self.sim.emitters().to_vec();
                emitters.iter_mut().for_each(|emitter| give_material(&mut emitter.balls, change));
                self.sim.apply(Edit::Flow(emitters, self.sim.sinks().to_vec()))?;
            }
            // The layout is taken from the world, so an edit that was refused is no step.
            Queued::EndOfStep => self.history.record(Layout::of(&self.sim)),
        }
        Ok(())
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Applies as many queued edits as it can without blocking. Returns whether all are done and a tick can start.
    pub fn poll_edits(&mut self) -> Result<bool> {
        while self.sim.is_ready()? {
            // Settle here, because a paused world runs no tick that would finish the last edit.
            let Some(edit) = self.edits.pop_front() else { return self.sim.settle().map(|()| true) };
            self.apply(edit)?;
        }
        Ok(false)
    }

    /// Applies all queued edits, and blocks until they are done.
    pub fn finish_edits(&mut self) -> Result<()> {
        while let Some(edit) = self.edits.pop_front() {
            self.apply(edit)?;
        }
        self.sim.settle()
    }
}

fn give_material(swarm: &mut Swarm, Change { retention, friction, .. }: Change) {
    swarm.retention = retention.map_or(swarm.retention, Span::from);
    swarm.friction = friction.map_or(swarm.friction, Span::from);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Obstacle, Outline};

    #[test]
    fn a_swarm_that_was_built_over_is_thinned_so_that_it_restarts_and_reopens() {
        let (gpu, folder) = (Gpu::open(&Default::default()).unwrap(), tempfile::tempdir().unwrap());
        let request = SceneRequest::named(folder.path().join("full.toml"));
        std::fs::write(&request.source, "world.size = [100, 100]\nswarm = [{ count = 200 }]").unwrap();
        let mut scene = LoadedScene::new(&gpu, request.clone(), request.start().unwrap()).unwrap();
        let disc = Obstacle::new(Outline::Circle { centre: DVec2::splat(50.0), radius: 40.0 });
        scene.queue_edits([Edit::Obstacles(vec![disc])]);
        scene.end_step();
        scene.finish_edits().unwrap();
        scene.restart().unwrap();
        let thinned = scene.sim.count();
        assert!((50..200).contains(&thinned), "{thinned}");
        scene.save(&request.source, Balls::Starting).unwrap();
        scene.open(request).unwrap();
        assert_eq!((scene.sim.count(), scene.sim.obstacles()), (thinned, &[disc][..]));
    }
}
