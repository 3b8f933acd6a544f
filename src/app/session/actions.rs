//! What events and actions do.

use std::time::Instant;

use winit::event::WindowEvent;
use winit::keyboard::NamedKey;

use super::super::Request;
use super::super::action::Action;
use super::super::clock::Clock;
use super::super::input::Input;
use super::super::meters::Meters;
use super::Session;
use crate::Result;
use crate::runner::SceneRequest;
use crate::scene::World;
use crate::sim::Edit;

impl Session {
    pub(super) fn hear(&mut self, time: Instant, event: &WindowEvent) -> Result<()> {
        let was_hidden = self.pacing.is_hidden();
        let is_only_pace = self.pacing.hear(time, event);
        if was_hidden {
            self.meters.pause();
        }
        if is_only_pace {
            return Ok(());
        }
        let mut is_for_gui = true;
        let input = match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.keyboard.modifiers = modifiers.state();
                None
            }
            // A synthetic press is a key that was already down when the window took the focus.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => None,
            WindowEvent::KeyboardInput { event, .. } => {
                // Given Tab, egui would move its focus to a button, which would then take Space and Esc.
                is_for_gui =
                    event.logical_key != NamedKey::Tab && self.gui.as_ref().is_some_and(|gui| gui.wants_keys());
                let moves = self.show.sim.player().map(|player| player.moves);
                let is_ours = !(is_for_gui && event.state.is_pressed()) || self.keyboard.shortcut(event).is_some();
                self.panel.has_been_used = true;
                is_ours.then(|| self.keyboard.hear(event, moves)).flatten().map(Input::Do)
            }
            _ => Input::from_event(event),
        };
        let is_visible = self.is_visible();
        let Some(gui) = &mut self.gui else { return input.map_or(Ok(()), |input| self.handle(time, input)) };
        if is_for_gui && is_visible {
            gui.hear(event);
            self.needs_drawing = true;
        }
        let is_covered = self.pointer.pixel().is_some_and(|pixel| gui.covers(pixel));
        input
            .filter(|input| !(is_covered && input.starts_at_pointer()))
            .map_or(Ok(()), |input| self.handle(time, input))
    }

    fn handle(&mut self, time: Instant, input: Input) -> Result<()> {
        self.pointer.is_paused = !self.is_running();
        let Self { pointer, view, show, .. } = self;
        match input {
            Input::PointerAt(pixel) => {
                pointer.move_to(time, pixel, view);
                self.needs_drawing |= pointer.panning;
                return Ok(());
            }
            Input::Pressing(_) | Input::FocusLost if show.sim.held().is_some() && self.saver.holds_the_simulation() => {
                // A held ball must be let go even now, and a snapshot must not change while it is written.
                self.hear_of_saving(true)?;
                return self.handle(time, input);
            }
            Input::Pressing(true) => {
                self.panel.has_been_used = true;
                pointer.press(&mut show.sim, view)?;
            }
            Input::Pressing(false) => pointer.release(Some(time), &mut show.sim, view)?,
            Input::FocusLost => {
                pointer.panning = false;
                self.keyboard.release_all();
                pointer.release(None, &mut show.sim, view)?;
            }
            Input::Panning(panning) => pointer.panning = panning,
            Input::Zoom(factor) => {
                let middle = view.camera.size().as_dvec2() / 2.0;
                view.camera.zoom_about(pointer.pixel().filter(|_| !view.follows).unwrap_or(middle), factor);
            }
            Input::Resized(size) => view.camera.resize(self.screen.resize(size)),
            Input::Hidden(hidden) => {
                self.hidden = hidden;
                self.meters.pause();
            }
            Input::Redraw => view.display_scale = self.window.scale_factor(),
            Input::Do(action) => self.act(action)?,
        }
        self.needs_drawing = true;
        Ok(())
    }

    pub(super) fn act(&mut self, action: Action) -> Result<()> {
        (self.needs_drawing, self.needs_measuring) = (true, true);
        if matches!(action, Action::Step | Action::Restart | Action::Save) && self.saver.holds_the_simulation() {
            self.hear_of_saving(true)?;
        }
        match action {
            Action::Open(source) => self.open(SceneRequest::named(source))?,
            Action::Count(count) => self.swap(|session| session.show.set_count(count))?,
            Action::Restart => self.swap(|session| session.show.restart())?,
            Action::World(world) => self.show.queue([Edit::World(self.show.sim.world().with_live_keys(&world))]),
            Action::ChangeAll(to) => self.show.change_all(to),
            Action::ChangeOne(id, to) => self.show.queue([Edit::Change(id..id + 1, to)]),
            Action::TogglePause => self.set_time(!self.paused, self.pace),
            Action::Pace(pace) => self.set_time(self.paused, pace),
            Action::Step => {
                self.set_time(true, self.pace);
                self.show.finish_edits()?;
                self.advance()?;
            }
            Action::Paint(paint) => self.view.paint = paint,
            Action::Tool(tool) => self.pointer.tool = tool,
            Action::Brush(brush) => self.pointer.brush = brush,
            Action::Select(id) => self.view.select(id),
            Action::ToggleFollow if self.view.selected.is_none() => {
                self.tell("Grab a ball first, to follow it.".into(), false)
            }
            Action::ToggleFollow => self.view.follows ^= true,
            Action::Fit => self.view.fit(self.show.sim.world()),
            Action::TogglePanel => self.panel.is_hidden ^= true,
            Action::ToggleHelp => self.panel.shows_help ^= true,
            Action::ToggleFullScreen => self.request(Request::ToggleFullScreen),
            Action::Screenshot => self.saver.screenshot(&self.show.sim, self.view.camera, self.style())?,
            Action::Save => {
                self.show.finish_edits()?;
                self.saver.snapshot(&mut self.show.sim)?;
            }
            Action::Dismiss => self.message = None,
            Action::Quit => self.quits = true,
        }
        Ok(())
    }

    pub(super) fn open(&mut self, request: SceneRequest) -> Result<()> {
        self.swap(|session| session.show.open(request))
    }

    /// The view stays where it is if the new scene has the same walls.
    fn swap(&mut self, swap: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let walls = |world: &World| (world.size, world.ceiling);
        let before = walls(self.show.sim.world());
        swap(self)?;
        if walls(self.show.sim.world()) != before {
            self.view.fit(self.show.sim.world());
        }
        self.pointer.forget();
        self.view.forget();
        (self.meters, self.message) = (Meters::default(), None);
        (self.needs_drawing, self.needs_measuring) = (true, true);
        self.set_time(self.paused, self.pace);
        Ok(())
    }

    fn set_time(&mut self, paused: bool, pace: f64) {
        (self.paused, self.pace, self.clock) = (paused, pace, Clock::starting(Instant::now(), pace));
        self.meters.pause();
    }
}
