//! The scene that is running: where it came from, what the user has changed in it, and swapping it for another.

use std::collections::VecDeque;
use std::time::{Duration, Instant, SystemTime};

use glam::DVec2;

use crate::Result;
use crate::gpu::Gpu;
use crate::runner::{SceneRequest, Start};
use crate::scene::{Ball, PALETTE, Span};
use crate::sim::{Change, Edit, Simulation};

/// A file is reloaded once it has changed and then stayed the same for this long.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

const TICKS_PER_COLOR: u64 = 60;

type Stamp = Option<(SystemTime, u64)>;

#[derive(Debug)]
pub struct Show {
    pub sim: Simulation,
    pub request: SceneRequest,
    start: Start,
    /// What the panel has set for all balls. It outlasts a restart and a new count, as the world's live keys do.
    changed: Change,
    /// The first ball, as it started.
    first: Ball,
    /// Those that wait for the one before.
    edits: VecDeque<Edit>,
    /// Of the file when it was last read, and when it was last looked at.
    read: Stamp,
    seen: (Stamp, Instant),
}

fn stamp_of(request: &SceneRequest) -> Stamp {
    let metadata = request.file()?.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Show {
    pub fn new(gpu: &Gpu, request: SceneRequest, start: Start) -> Result<Self> {
        let (sim, read) = (start.build(gpu)?, stamp_of(&request));
        let usual = Ball::new(sim.world(), 0, DVec2::ZERO, Ball::DEFAULT_RADIUS);
        let first = sim.read(0..sim.next_id().min(1))?.pop().unwrap_or(usual);
        let (changed, edits, seen) = (Change::default(), VecDeque::new(), (read, Instant::now()));
        Ok(Self { sim, request, start, changed, first, edits, read, seen })
    }

    /// If it fails, the running scene stays.
    pub fn open(&mut self, request: SceneRequest) -> Result<()> {
        let start = request.start()?;
        Self::new(self.sim.gpu(), request, start).map(|new| *self = new)
    }

    pub fn set_count(&mut self, count: u64) -> Result<()> {
        let request = SceneRequest { balls: Some(count), ..self.request.clone() };
        let mut start = request.start()?;
        start.set_live_keys(self.sim.world());
        *self = Self { changed: self.changed, ..Self::new(self.sim.gpu(), request, start)? };
        self.change_all(self.changed);
        Ok(())
    }

    pub fn restart(&mut self) -> Result<()> {
        self.start.set_live_keys(self.sim.world());
        self.start.restart(&mut self.sim)?;
        self.edits.clear();
        self.change_all(self.changed);
        Ok(())
    }

    /// What the count slider stands at, or `None` where the count is fixed.
    pub fn wanted_count(&self) -> Option<u64> {
        let Start::Scene(scene) = &self.start else { return None };
        let listed = if scene.swarms.is_empty() { 0 } else { scene.balls.len() as u64 };
        Some(scene.count() - listed)
    }

    /// Whether a scene file has been saved since it was read. It says so once.
    pub fn was_saved(&mut self) -> bool {
        if self.seen.1.elapsed() < WATCH_INTERVAL || matches!(self.start, Start::Snapshot(_)) {
            return false;
        }
        let now = stamp_of(&self.request);
        let (before, _) = std::mem::replace(&mut self.seen, (now, Instant::now()));
        now.is_some() && now == before && std::mem::replace(&mut self.read, now) != now
    }

    /// The radii that most balls have, and a ball like them. Its colour goes round the palette with time.
    pub fn usual_ball(&self) -> (Span, Ball) {
        let commonest = self.sim.sizes().iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let ball = Ball {
            retention: self.changed.retention.unwrap_or(self.first.retention),
            friction: self.changed.friction.unwrap_or(self.first.friction),
            color: PALETTE[(self.sim.tick() / TICKS_PER_COLOR) as usize % PALETTE.len()],
            ..self.first
        };
        let largest = (self.sim.world().size.min_element() / 2.0) as f32;
        (commonest.map_or(self.first.radius.min(largest).into(), |(radii, _)| radii), ball)
    }

    pub fn change_all(&mut self, to: Change) {
        self.changed.retention = to.retention.or(self.changed.retention);
        self.changed.friction = to.friction.or(self.changed.friction);
        if to != Change::default() {
            self.queue([Edit::Change(0..self.sim.next_id(), to)]);
        }
    }

    pub fn queue(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.edits.extend(edits);
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Applies the edits that need not wait. Returns whether all are done, and a tick could start at once.
    pub fn catch_up(&mut self) -> Result<bool> {
        while self.sim.is_ready()? {
            // A paused world has no tick to finish the last edit.
            let Some(edit) = self.edits.pop_front() else { return self.sim.settle().map(|()| true) };
            self.sim.apply(edit)?;
        }
        Ok(false)
    }

    /// Waits for them instead.
    pub fn finish_edits(&mut self) -> Result<()> {
        self.edits.drain(..).try_for_each(|edit| self.sim.apply(edit))?;
        self.sim.settle()
    }
}
