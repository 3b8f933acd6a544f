//! The pointer in the world: it grabs, or makes strokes with the other tools.

use std::collections::VecDeque;
use std::time::Duration;

use glam::DVec2;
use web_time::Instant;

use crate::Result;
use crate::app::grab::{Grab, GrabCommand, PointerHistory};
use crate::app::layout::Parts;
use crate::app::loaded_scene::LoadedScene;
use crate::app::select::Selector;
use crate::app::tools::{Stroke, Tool, ToolContext, ToolSettings};
use crate::app::touch::{Fingers, Gesture};
use crate::app::view::View;
use crate::gpu::Pending;
use crate::scene::limits;
use crate::sim::{Picked, Probe, Simulation};

/// How far from a ball a press still picks it, in logical pixels.
const PICK_TOLERANCE: f64 = 8.0;
/// How many times less exact a finger is than a mouse.
const FINGER_BLUNTNESS: f64 = 2.0;
/// The fingers of a pinch never land at once, so a finger's stroke waits this long for a second one.
const PINCH_WAIT: Duration = Duration::from_millis(120);

#[derive(Debug)]
pub struct Pointer {
    pub tool: Tool,
    pub settings: ToolSettings,
    pub selector: Selector,
    pub fingers: Fingers,
    pub is_panning: bool,
    /// Whether the world is paused or hidden. No tick will then move a held ball, so it is snapped to the pointer.
    pub is_world_stopped: bool,
    history: PointerHistory,
    grab: Grab,
    pick: Option<Pending<Option<Picked>>>,
    last_drag: Option<GrabCommand>,
    /// The strokes that have yet to be applied, oldest first. All but the last are finished.
    strokes: VecDeque<Stroke>,
    /// When a finger made the latest press, or `None` if a mouse made it.
    touched_at: Option<Instant>,
    random: fastrand::Rng,
}

impl Pointer {
    pub fn new() -> Self {
        Self {
            tool: Tool::default(),
            settings: ToolSettings::default(),
            selector: Selector::default(),
            fingers: Fingers::default(),
            is_panning: false,
            is_world_stopped: false,
            history: PointerHistory::default(),
            grab: Grab::default(),
            pick: None,
            last_drag: None,
            strokes: VecDeque::new(),
            touched_at: None,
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

    /// Does what the fingers ask for.
    pub fn follow(&mut self, time: Instant, gesture: Gesture, scene: &mut LoadedScene, view: &mut View) -> Result<()> {
        match gesture {
            Gesture::Press(pixel) => {
                // A gesture that is still going on must not be drawn out to the new finger.
                self.release(None, &mut scene.sim, view)?;
                self.move_to(time, pixel, view);
                self.press(Some(time), &mut scene.sim, view)?;
            }
            Gesture::Drag(pixel) => self.move_to(time, pixel, view),
            Gesture::Lift(pixel) => {
                self.move_to(time, pixel, view);
                self.release(Some(time), &mut scene.sim, view)?;
            }
            Gesture::Abandon => self.abandon(scene, view)?,
            Gesture::Pinch { from, to, factor } => {
                view.pan(to - from);
                view.camera.zoom_about(to, factor);
            }
        }
        Ok(())
    }

    /// Drops a held ball, and forgets all of the gesture that has had no effect yet.
    fn abandon(&mut self, scene: &mut LoadedScene, view: &View) -> Result<()> {
        if self.grab.is_picking() {
            (self.grab, self.pick) = (Grab::Idle, None);
        }
        // Only the oldest stroke can have built anything, which is then a step to undo.
        if self.strokes.pop_back_if(|stroke| !stroke.is_finished).is_some() && self.strokes.is_empty() {
            scene.end_step();
        }
        self.release(None, &mut scene.sim, view)
    }

    fn bluntness(&self) -> f64 {
        if self.touched_at.is_some() { FINGER_BLUNTNESS } else { 1.0 }
    }

    /// Starts a gesture with the current tool. `touched_at` is the time of the press if a finger made it.
    pub fn press(&mut self, touched_at: Option<Instant>, sim: &mut Simulation, view: &View) -> Result<()> {
        self.release(None, sim, view)?;
        self.touched_at = touched_at;
        let point = self.point(view);
        if self.tool != Tool::Grab {
            self.strokes.push_back(Stroke::new(self.tool, point));
            return Ok(());
        }
        self.history.restart();
        self.grab.press(point);
        self.last_drag = None;
        let solid_radius = view.style().quad_radius / view.camera.zoom() as f32;
        let reach = (PICK_TOLERANCE * self.bluntness() * view.px_per_logical_pixel()) as f32;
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
        let (is_world_stopped, bluntness) = (self.is_world_stopped, self.bluntness());
        let may_be_pinch = self.touched_at.is_some_and(|time| time.elapsed() < PINCH_WAIT);
        let is_due = |stroke: &&mut Stroke| {
            (stroke.is_finished || !may_be_pinch) && (before_tick || (is_world_stopped && stroke.has_new_input()))
        };
        let Some(stroke) = self.strokes.front_mut().filter(is_due) else { return };
        let context = ToolContext {
            world: scene.sim.world(),
            parts: Parts::of(&scene.sim),
            falls: view.falls.latest(),
            scale: view.px_per_logical_pixel(),
            settings: self.settings,
            tick: scene.sim.tick(),
            is_shift_down,
            bluntness,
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

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec2};

    use super::*;
    use crate::gpu::Gpu;
    use crate::runner::SceneRequest;

    const BALL: DVec2 = DVec2::new(200.0, 300.0);
    const HOUR: Duration = Duration::from_secs(3600);

    /// A paused world with one small ball, in which a pixel is one px.
    struct Table {
        pointer: Pointer,
        scene: LoadedScene,
        view: View,
        /// The time of every gesture. It lies far ahead, so the wait for a second finger never runs out by itself.
        time: Instant,
    }

    impl Table {
        fn new() -> Self {
            let (gpu, folder) = (Gpu::open(&Default::default()).unwrap(), tempfile::tempdir().unwrap());
            let request = SceneRequest::named(folder.path().join("one.toml"));
            let text =
                "world = { size = [800, 600], collisions = false }\nball = [{ position = [200, 300], radius = 2 }]";
            std::fs::write(&request.source, text).unwrap();
            let scene = LoadedScene::new(&gpu, request.clone(), request.start().unwrap()).unwrap();
            let view = View::new(scene.sim.world(), UVec2::new(800, 600), 1.0);
            let pointer = Pointer { is_world_stopped: true, ..Pointer::new() };
            Self { pointer, scene, view, time: Instant::now() + HOUR }
        }

        /// Makes each gesture, and lets it take effect as a frame would.
        fn make(&mut self, gestures: &[Gesture]) {
            let Self { pointer, scene, view, time } = self;
            for &gesture in gestures {
                *time += Duration::from_millis(10);
                pointer.follow(*time, gesture, scene, view).unwrap();
                while pointer.grab.is_picking() {
                    scene.sim.gpu().wait().unwrap();
                    pointer.update_grab(&mut scene.sim, view, false).unwrap();
                }
                pointer.apply_tool(scene, view, false, false);
                scene.finish_edits().unwrap();
            }
        }

        fn velocity(&self) -> Vec2 {
            self.scene.sim.read(0..1).unwrap()[0].velocity
        }
    }

    #[test]
    fn a_finger_grabs_from_further_than_a_mouse_and_throws_only_by_lifting() {
        let (mut table, near) = (Table::new(), BALL + DVec2::X * 15.0);
        let far = near + DVec2::X * 40.0;
        table.make(&[Gesture::Drag(near)]);
        table.pointer.press(None, &mut table.scene.sim, &table.view).unwrap();
        table.make(&[Gesture::Drag(near)]);
        assert_eq!(table.view.selected, None);
        table.make(&[Gesture::Press(near), Gesture::Drag(far), Gesture::Abandon]);
        assert_eq!((table.view.selected, table.scene.sim.held(), table.velocity()), (Some(0), None, Vec2::ZERO));
        table.make(&[Gesture::Press(far), Gesture::Drag(near), Gesture::Lift(near)]);
        assert!(table.velocity().distance(Vec2::NEG_X * 500.0) < 0.1, "{}", table.velocity());
    }

    #[test]
    fn the_first_finger_of_a_pinch_leaves_nothing_behind_but_a_tap_does() {
        let (mut table, near) = (Table::new(), BALL + DVec2::X * 20.0);
        for tool in [Tool::Pour, Tool::Erase, Tool::Blast, Tool::Wall] {
            table.pointer.tool = tool;
            table.make(&[Gesture::Press(near), Gesture::Drag(near + 20.0), Gesture::Abandon]);
            let sim = &table.scene.sim;
            assert_eq!((sim.count(), sim.obstacles().len(), table.velocity()), (1, 0, Vec2::ZERO), "{tool:?}");
        }
        table.make(&[Gesture::Press(near), Gesture::Lift(near)]);
        assert_eq!(table.scene.sim.obstacles().len(), 1);
    }

    #[test]
    fn a_wall_that_a_second_finger_interrupts_is_a_step_to_undo() {
        let mut table = Table::new();
        table.pointer.tool = Tool::Wall;
        table.make(&[Gesture::Press(DVec2::splat(50.0))]);
        table.pointer.touched_at = Some(Instant::now() - PINCH_WAIT);
        table.make(&[Gesture::Drag(DVec2::splat(90.0)), Gesture::Drag(DVec2::splat(92.0)), Gesture::Abandon]);
        assert_eq!((table.scene.sim.obstacles().len(), table.scene.history().can_undo()), (1, true));
    }

    #[test]
    fn a_pinch_keeps_the_world_under_the_fingers() {
        let (mut table, to) = (Table::new(), DVec2::new(260.0, 280.0));
        table.make(&[Gesture::Pinch { from: BALL, to, factor: 2.0 }]);
        assert_eq!((table.view.camera.screen_from_world(BALL), table.view.camera.zoom()), (to, 2.0));
    }
}
