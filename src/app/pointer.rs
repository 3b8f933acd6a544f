//! The pointer in the world: it grabs, or makes strokes with the other tools.

use std::collections::VecDeque;
use std::time::Instant;

use glam::DVec2;

use crate::Result;
use crate::app::grab::{Grab, GrabCommand, PointerHistory};
use crate::app::layout::Parts;
use crate::app::loaded_scene::LoadedScene;
use crate::app::select::Selector;
use crate::app::tools::{Stroke, Tool, ToolContext, ToolSettings};
use crate::app::view::View;
use crate::gpu::Pending;
use crate::scene::limits;
use crate::sim::{Picked, Probe, Simulation};

/// How far from a ball a press still picks it, in logical pixels.
const PICK_TOLERANCE: f64 = 8.0;

#[derive(Debug)]
pub struct Pointer {
    pub tool: Tool,
    pub settings: ToolSettings,
    pub selector: Selector,
    pub is_panning: bool,
    /// Whether the world is paused or hidden. No tick will then move a held ball, so it is snapped to the pointer.
    pub is_world_stopped: bool,
    history: PointerHistory,
    grab: Grab,
    pick: Option<Pending<Option<Picked>>>,
    last_drag: Option<GrabCommand>,
    /// The strokes that have yet to be applied, oldest first. All but the last are finished.
    strokes: VecDeque<Stroke>,
    random: fastrand::Rng,
}

impl Pointer {
    pub fn new() -> Self {
        Self {
            tool: Tool::default(),
            settings: ToolSettings::default(),
            selector: Selector::default(),
            is_panning: false,
            is_world_stopped: false,
            history: PointerHistory::default(),
            grab: Grab::default(),
            pick: None,
            last_drag: None,
            strokes: VecDeque::new(),
            random: fastrand::Rng::with_seed(1),
        }
    }

    /// The pointer's position in physical pixels, once it is known.
    pub fn pixel(&self) -> Option<DVec2> {
        self.history.position()
    }

    /// The pointer's position in world coordinates.
    fn point(&self, view: &View) -> DVec2 {
        self.pixel().map_or(view.camera.centre(), |pixel| view.camera.world_from_screen(pixel))
    }

    /// Whether a pick or a stroke is pending, which should not have to wait for the next event.
    pub fn is_busy(&self) -> bool {
        self.grab.is_picking() || self.strokes.front().is_some_and(Stroke::has_new_input)
    }

    /// Abandons the grab and the strokes when the scene is replaced.
    pub fn cancel_gestures(&mut self) {
        (self.grab, self.pick) = (Grab::Idle, None);
        self.strokes.clear();
        self.selector.clear();
    }

    pub fn move_to(&mut self, time: Instant, pixel: DVec2, view: &mut View) {
        if let Some(before) = self.pixel().filter(|_| self.is_panning) {
            view.pan(pixel - before);
        }
        self.history.push(time, pixel);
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
        self.history.restart();
        self.grab.press(point);
        self.last_drag = None;
        let solid_radius = view.style().quad_radius / view.camera.zoom() as f32;
        let reach = (PICK_TOLERANCE * view.px_per_logical_pixel()) as f32;
        self.pick = Some(sim.pick(Probe { point, reach, solid_radius }));
        Ok(())
    }

    /// Ends the gesture. A held ball is thrown with the pointer's velocity at `time`, or dropped if that is `None`.
    pub fn release(&mut self, time: Option<Instant>, sim: &mut Simulation, view: &View) -> Result<()> {
        self.strokes.iter_mut().for_each(|stroke| stroke.is_finished = true);
        let velocity = time.map_or(DVec2::ZERO, |time| self.history.velocity(time) / view.camera.zoom());
        let command = self.grab.release(self.point(view), velocity.clamp_length_max(limits::SPEED.high).as_vec2());
        self.execute(command, sim)
    }

    /// Takes the result of a pick, and keeps a held ball at the pointer. Returns whether anything changed.
    pub fn update_grab(&mut self, sim: &mut Simulation, view: &mut View, before_tick: bool) -> Result<bool> {
        let pick = Pending::take_arrived(&mut self.pick)?;
        if let Some(picked) = pick {
            view.select(picked.map(|ball| ball.id));
            let command = self.grab.resolve_pick(picked);
            self.execute(command, sim)?;
        }
        // With collisions on, a tick waits for each new target of the held ball, so a fast mouse could starve the
        // ticks. The target then moves only once per tick.
        let is_due = before_tick || self.is_world_stopped || !sim.world().collisions || pick.is_some();
        let drag = self.grab.drag(self.point(view));
        let has_moved = is_due && std::mem::replace(&mut self.last_drag, drag) != drag;
        if has_moved {
            self.execute(drag, sim)?;
        }
        Ok(has_moved || pick.is_some())
    }

    fn execute(&self, command: Option<GrabCommand>, sim: &mut Simulation) -> Result<()> {
        let Some(GrabCommand::Hold { id, at } | GrabCommand::Throw { id, from: at, .. }) = command else {
            return Ok(());
        };
        sim.hold(id, at)?;
        if self.is_world_stopped {
            sim.snap_held()?;
        }
        if let Some(GrabCommand::Throw { velocity, .. }) = command { sim.release(velocity) } else { Ok(()) }
    }

    /// Queues the edits that the oldest stroke makes now. A stroke is applied once before each tick or, while the
    /// world is stopped, whenever it has new input.
    pub fn apply_tool(&mut self, scene: &mut LoadedScene, view: &View, is_shift_down: bool, before_tick: bool) {
        let is_world_stopped = self.is_world_stopped;
        let is_due = |stroke: &&mut Stroke| before_tick || (is_world_stopped && stroke.has_new_input());
        let Some(stroke) = self.strokes.front_mut().filter(is_due) else { return };
        let context = ToolContext {
            world: scene.sim.world(),
            parts: Parts::of(&scene.sim),
            falls: view.falls.latest(),
            scale: view.px_per_logical_pixel(),
            settings: self.settings,
            tick: scene.sim.tick(),
            is_shift_down,
            radii: scene.typical_radii(),
            template: scene.typical_ball(),
        };
        let edits = stroke.apply(&context, &mut self.selector, &mut self.random);
        scene.queue_edits(edits);
        if self.strokes.pop_front_if(|stroke| stroke.is_finished).is_some() {
            scene.end_step();
        }
    }

    /// Ends every stroke and applies what is left of it, which blocks. Returns the first refusal.
    pub fn finish_strokes(&mut self, scene: &mut LoadedScene, view: &View) -> Result<()> {
        self.strokes.iter_mut().for_each(|stroke| stroke.is_finished = true);
        let mut outcome = scene.finish_edits();
        while !self.strokes.is_empty() {
            self.apply_tool(scene, view, false, true);
            outcome = outcome.and(scene.finish_edits());
        }
        outcome
    }
}
