//! The scene that is running: where it came from, what the user has changed in it, and replacing it with another.

use std::collections::VecDeque;

use glam::DVec2;

use crate::Result;
use crate::app::file_watch::FileWatch;
use crate::gpu::Gpu;
use crate::runner::{SceneRequest, Start};
use crate::scene::{Ball, PALETTE, Span};
use crate::sim::{Change, Edit, Simulation};

/// How long poured balls keep one colour of the palette.
const TICKS_PER_COLOR: u64 = 60;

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
    edits: VecDeque<Edit>,
    file_watch: FileWatch,
}

impl LoadedScene {
    pub fn new(gpu: &Gpu, request: SceneRequest, start: Start) -> Result<Self> {
        let (sim, file_watch) = (start.build(gpu)?, FileWatch::new(request.file()));
        let fallback = Ball::new(sim.world(), 0, DVec2::ZERO, Ball::DEFAULT_RADIUS);
        let first = sim.read(0..sim.next_id().min(1))?.pop().unwrap_or(fallback);
        Ok(Self { sim, request, start, overrides: Change::default(), first, edits: VecDeque::new(), file_watch })
    }

    /// Replaces this scene with another. If that fails, this one is left as it was.
    pub fn open(&mut self, request: SceneRequest) -> Result<()> {
        let start = request.start()?;
        Self::new(self.sim.gpu(), request, start).map(|new| *self = new)
    }

    pub fn set_count(&mut self, count: u64) -> Result<()> {
        let request = SceneRequest { balls: Some(count), ..self.request.clone() };
        let mut start = request.start()?;
        start.set_live_keys(self.sim.world());
        *self = Self { overrides: self.overrides, ..Self::new(self.sim.gpu(), request, start)? };
        self.change_all(self.overrides);
        Ok(())
    }

    pub fn restart(&mut self) -> Result<()> {
        self.start.set_live_keys(self.sim.world());
        self.start.restart(&mut self.sim)?;
        self.edits.clear();
        self.change_all(self.overrides);
        Ok(())
    }

    /// The value of the count slider, or `None` for a snapshot, whose count is fixed.
    pub fn requested_count(&self) -> Option<u64> {
        let Start::Scene(scene) = &self.start else { return None };
        let listed = if scene.swarms.is_empty() { 0 } else { scene.balls.len() as u64 };
        Some(scene.count() - listed)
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
            ..self.first
        }
    }

    /// The range of radii that most balls have.
    pub fn typical_radii(&self) -> Span {
        let commonest = self.sim.sizes().iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let largest = (self.sim.world().size.min_element() / 2.0) as f32;
        commonest.map_or(self.first.radius.min(largest).into(), |(radii, _)| radii)
    }

    pub fn change_all(&mut self, to: Change) {
        self.overrides.retention = to.retention.or(self.overrides.retention);
        self.overrides.friction = to.friction.or(self.overrides.friction);
        if to != Change::default() {
            self.queue_edits([Edit::Change(0..self.sim.next_id(), to)]);
        }
    }

    pub fn queue_edits(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.edits.extend(edits);
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Applies as many queued edits as it can without blocking. Returns whether all are done and a tick can start.
    pub fn poll_edits(&mut self) -> Result<bool> {
        while self.sim.is_ready()? {
            // Settle here, because a paused world runs no tick that would finish the last edit.
            let Some(edit) = self.edits.pop_front() else { return self.sim.settle().map(|()| true) };
            self.sim.apply(edit)?;
        }
        Ok(false)
    }

    /// Applies all queued edits, and blocks until they are done.
    pub fn finish_edits(&mut self) -> Result<()> {
        self.edits.drain(..).try_for_each(|edit| self.sim.apply(edit))?;
        self.sim.settle()
    }
}
