//! The pointer in the world: it grabs, or makes strokes with the other tools.

use std::collections::VecDeque;
use std::time::Instant;

use glam::DVec2;

use super::grab::{Grab, Handling, Trail};
use super::show::Show;
use super::tools::{Setting, Stroke, Tool};
use super::view::View;
use crate::Result;
use crate::scene::limits;
use crate::sim::{Edit, Probe, Simulation};

/// How far from a ball a press still catches it, in logical pixels.
const REACH: f64 = 8.0;
const DEFAULT_BRUSH: f32 = 40.0;

#[derive(Debug)]
pub struct Pointer {
    pub tool: Tool,
    /// Its radius, in logical pixels.
    pub brush: f32,
    pub panning: bool,
    /// Whether the world stands still, so that a held ball must be put at the pointer.
    pub is_paused: bool,
    trail: Trail,
    grab: Grab,
    last_drag: Option<Handling>,
    /// All but the last are finished.
    strokes: VecDeque<Stroke>,
    random: fastrand::Rng,
}

impl Pointer {
    pub fn new() -> Self {
        Self {
            tool: Tool::default(),
            brush: DEFAULT_BRUSH,
            panning: false,
            is_paused: false,
            trail: Trail::default(),
            grab: Grab::default(),
            last_drag: None,
            strokes: VecDeque::new(),
            random: fastrand::Rng::with_seed(1),
        }
    }

    /// In pixels of the window.
    pub fn pixel(&self) -> Option<DVec2> {
        self.trail.position()
    }

    fn point(&self, view: &View) -> DVec2 {
        self.pixel().map_or(view.camera.centre(), |pixel| view.camera.world_from_screen(pixel))
    }

    /// Whether something is on its way that should not wait for the next event.
    pub fn is_busy(&self) -> bool {
        self.grab.is_picking() || self.strokes.front().is_some_and(Stroke::is_fresh)
    }

    /// For another scene.
    pub fn forget(&mut self) {
        self.grab = Grab::Idle;
        self.strokes.clear();
    }

    pub fn move_to(&mut self, time: Instant, pixel: DVec2, view: &mut View) {
        if let Some(before) = self.pixel().filter(|_| self.panning) {
            view.pan(pixel - before);
        }
        self.trail.push(time, pixel);
        let point = self.point(view);
        self.strokes.back_mut().into_iter().for_each(|stroke| stroke.extend(point));
    }

    pub fn press(&mut self, sim: &mut Simulation, view: &View) -> Result<()> {
        self.release(None, sim, view)?;
        let point = self.point(view);
        if self.tool != Tool::Grab {
            self.strokes.push_back(Stroke::new(self.tool, point));
            return Ok(());
        }
        self.trail.restart();
        self.grab.press(point);
        self.last_drag = None;
        let solid_radius = view.style().quad_radius / view.camera.zoom() as f32;
        sim.pick(Probe { point, reach: (REACH * view.scale()) as f32, solid_radius });
        Ok(())
    }

    /// With the `time` of a throw; otherwise a held ball is dropped.
    pub fn release(&mut self, time: Option<Instant>, sim: &mut Simulation, view: &View) -> Result<()> {
        self.strokes.iter_mut().for_each(|stroke| stroke.is_finished = true);
        let velocity = time.map_or(DVec2::ZERO, |time| self.trail.velocity(time) / view.camera.zoom());
        let handling = self.grab.release(self.point(view), velocity.clamp_length_max(limits::SPEED.high).as_vec2());
        self.handle(handling, sim)
    }

    /// Takes the answer to a pick, and keeps a held ball at the pointer. Returns whether anything changed.
    pub fn follow(&mut self, sim: &mut Simulation, view: &mut View, before_tick: bool) -> Result<bool> {
        let answer = sim.picked()?;
        if let Some(picked) = answer {
            view.select(picked.map(|ball| ball.id));
            let handling = self.grab.answer(picked);
            self.handle(handling, sim)?;
        }
        // With contacts a tick waits for each new aim, so a quick mouse would hold it off for ever.
        let is_due = before_tick || self.is_paused || !sim.world().collisions || answer.is_some();
        let drag = self.grab.drag(self.point(view));
        let has_moved = is_due && std::mem::replace(&mut self.last_drag, drag) != drag;
        if has_moved {
            self.handle(drag, sim)?;
        }
        Ok(has_moved || answer.is_some())
    }

    fn handle(&self, handling: Option<Handling>, sim: &mut Simulation) -> Result<()> {
        let Some(Handling::Hold { id, at } | Handling::Throw { id, from: at, .. }) = handling else { return Ok(()) };
        sim.hold(id, at)?;
        if self.is_paused {
            sim.snap_held()?;
        }
        if let Some(Handling::Throw { velocity, .. }) = handling { sim.release(velocity) } else { Ok(()) }
    }

    /// The tool takes a turn before each tick and, while none runs, when the pointer has done something.
    pub fn edits(&mut self, show: &Show, view: &View, attracts: bool, before_tick: bool) -> Vec<Edit> {
        let is_paused = self.is_paused;
        let is_due = |stroke: &&mut Stroke| before_tick || (is_paused && stroke.is_fresh());
        let Some(stroke) = self.strokes.front_mut().filter(is_due) else { return Vec::new() };
        let (sim, (radii, like)) = (&show.sim, show.usual_ball());
        let (world, obstacles, brush) = (sim.world(), sim.obstacles(), self.brush.into());
        let edits = stroke
            .edits(&Setting { world, obstacles, scale: view.scale(), brush, attracts, radii, like }, &mut self.random);
        self.strokes.pop_front_if(|stroke| stroke.is_finished);
        edits
    }
}
