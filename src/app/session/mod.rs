//! The render thread's loop: it applies input, submits the ticks that are due, and draws.
//!
//! [`Session`] only coordinates, here and in `building` and `scene_files`. Each of its parts owns the state of one job
//! and knows nothing of the session.

mod building;
mod display;
mod instruments;
mod output_files;
mod playback;
mod routing;
mod scene_files;
mod title;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use glam::UVec2;
use winit::event::WindowEvent;
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use self::display::{Display, Frame};
use self::instruments::Instruments;
use self::output_files::OutputFiles;
use self::playback::Playback;
use self::scene_files::{Departure, Errand};
use crate::app::action::Action;
use crate::app::command::WindowCommand;
use crate::app::dialog::Dialog;
use crate::app::filming::Filming;
use crate::app::history::History;
use crate::app::input::{Input, Keyboard, TimedEvent, answer_of};
use crate::app::launch::Launch;
use crate::app::layout::Parts;
use crate::app::loaded_scene::LoadedScene;
use crate::app::messages::{Message, Messages};
use crate::app::panel::{Panel, Status};
use crate::app::pointer::Pointer;
use crate::app::saving::Saver;
use crate::app::screen::Screen;
use crate::app::select::Place;
use crate::app::view::View;
use crate::app::waiting;
use crate::gpu::Gpu;
use crate::render::ColorMode;
use crate::runner::SceneRequest;
use crate::scene::World;
use crate::sim::{Edit, Measurement};
use crate::{Error, Result};

/// How long the loop waits for an event while work is in progress.
const BUSY_TIMEOUT: Duration = Duration::from_millis(1);
/// The longest that the loop waits for an event.
const IDLE_TIMEOUT: Duration = Duration::from_millis(100);

pub struct Session {
    output_files: OutputFiles,
    saver: Saver,
    filming: Filming,
    scene: LoadedScene,
    view: View,
    pointer: Pointer,
    keyboard: Keyboard,
    panel: Panel,
    messages: Messages,
    display: Display,
    instruments: Instruments,
    playback: Playback,
    /// What waits for the user to say what becomes of unsaved work.
    question: Option<Departure>,
    dialog: Option<(Dialog, Errand)>,
    is_quitting: bool,
}

/// The main loop.
impl Session {
    pub fn start(
        launch: Launch,
        window: Arc<Window>,
        window_size: UVec2,
        mut screen: Screen,
        commands: EventLoopProxy<WindowCommand>,
    ) -> Result<Self> {
        let Launch { request, start, paused, has_overlay, outputs, framing, .. } = launch;
        let mut scene = LoadedScene::new(screen.gpu(), request, start)?;
        let (now, size) = (Instant::now(), screen.resize(window_size));
        Ok(Self {
            output_files: OutputFiles::start(outputs, &mut scene.sim)?,
            saver: Saver::default(),
            filming: Filming::default(),
            view: View::new(scene.sim.world(), size, window.scale_factor()).framed(scene.sim.world(), &framing),
            pointer: Pointer::new(),
            keyboard: Keyboard::default(),
            panel: Panel::default(),
            messages: Messages::default(),
            display: Display::new(window, commands, screen, &scene.sim, has_overlay)?,
            instruments: Instruments::new(),
            playback: Playback::new(now, paused),
            question: None,
            dialog: None,
            is_quitting: false,
            scene,
        })
    }

    /// Runs until the user quits or `should_stop` returns true. Then writes the outputs and measures the final state.
    pub fn run(mut self, events: &Receiver<TimedEvent>, should_stop: fn() -> bool) -> Result<Measurement> {
        // A driver may compile the solver during the first tick, and the first frame need not wait for that.
        self.make_room_for_panel();
        let outcome = self.draw();
        self.report(outcome)?;
        while !(self.is_quitting || should_stop()) {
            let outcome = self.update();
            self.report(outcome)?;
            let first = match waiting::receive(events, self.event_timeout()) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            for TimedEvent { time, event } in first.into_iter().chain(events.try_iter()) {
                let outcome = if self.is_quitting { Ok(()) } else { self.handle_event(time, &event) };
                self.report(outcome)?;
            }
        }
        self.finish()
    }

    /// Does everything in one pass of the loop except handling events.
    fn update(&mut self) -> Result<()> {
        self.report_saves(false)?;
        self.display.request_redraw_if(self.messages.remove_expired());
        self.pointer.is_world_stopped = !self.is_running();
        let mut is_frame_delayed = false;
        if !self.saver.blocks_simulation() {
            if self.scene.poll_file_change() {
                let outcome = self.leave(Departure::Reload);
                self.report(outcome)?;
            }
            self.poll_dialog()?;
            let has_changed = self.pointer.update_grab(&mut self.scene.sim, &mut self.view, false)?;
            self.display.request_redraw_if(has_changed);
            self.submit_due_work()?;
            is_frame_delayed = self.playback.delays_frame();
        }
        if !is_frame_delayed {
            self.draw()?;
        }
        self.update_title();
        Ok(())
    }

    /// How long to wait for an event before there is something else to do.
    fn event_timeout(&self) -> Duration {
        let has_work = self.playback.has_pending_ticks() || self.playback.is_gpu_busy() || self.scene.has_edits();
        let can_draw = self.display.can_draw(&self.view);
        if self.saver.blocks_simulation() {
            return IDLE_TIMEOUT;
        } else if has_work || self.pointer.is_busy() || (self.display.needs_redraw() && can_draw) {
            return BUSY_TIMEOUT;
        }
        let deadline = if self.is_running() {
            self.playback.next_tick(self.display.is_throttled())
        } else {
            self.display.next_gui_repaint().filter(|_| can_draw)
        };
        deadline.map_or(IDLE_TIMEOUT, |due| due.saturating_duration_since(Instant::now()).min(IDLE_TIMEOUT))
    }

    /// Completes any gesture that is still pending, so that it is part of the final state, and writes the outputs.
    fn finish(mut self) -> Result<Measurement> {
        self.filming.end(&mut self.saver);
        self.report_saves(true)?;
        self.scene.sim.gpu().wait()?;
        self.pointer.is_world_stopped = true;
        self.pointer.update_grab(&mut self.scene.sim, &mut self.view, true)?;
        self.finish_building()?;
        self.output_files.finish(&mut self.scene.sim)?;
        self.scene.sim.measure()
    }

    /// Whether time passes in the world. It stops while paused and while the window is hidden.
    fn is_running(&self) -> bool {
        !self.playback.is_paused() && self.display.is_visible(&self.view)
    }

    /// Reports the screenshots and snapshots that have been written, after waiting for all of them if `wait` is set.
    fn report_saves(&mut self, wait: bool) -> Result<()> {
        self.saver.take_finished(wait).into_iter().try_for_each(|outcome| {
            let saved = outcome.map(|path| self.post(Message::notice(format!("Saved {}", path.display()))));
            self.report(saved)
        })
    }

    /// Shows an error as a message, so that the scene runs on. Only a device error is returned, and ends the loop.
    fn report(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error @ Error::Device(_)) => return Err(error),
            Err(error) => self.post(Message::error(error)),
            Ok(()) => {}
        }
        Ok(())
    }

    fn post(&mut self, message: Message) {
        self.messages.post(message);
        self.display.request_redraw();
    }
}

/// Events and actions.
impl Session {
    fn handle_event(&mut self, time: Instant, event: &WindowEvent) -> Result<()> {
        if self.display.is_stalled() {
            self.instruments.reset_rates();
        }
        if self.display.consume_frame_callback(time, event) {
            return Ok(());
        }
        self.panel.has_been_used |= matches!(event, WindowEvent::KeyboardInput { is_synthetic: false, .. });
        if let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event
            && self.question.is_some()
            && event.state.is_pressed()
        {
            return answer_of(event).map_or(Ok(()), |answer| self.apply_action(Action::Answer(answer)));
        }
        let moves = self.scene.sim.player().map(|player| player.moves);
        routing::route(event, &mut self.keyboard, &mut self.display, &self.view, self.pointer.pixel(), moves)
            .map_or(Ok(()), |input| self.handle_input(time, input))
    }

    fn handle_input(&mut self, time: Instant, input: Input) -> Result<()> {
        self.pointer.is_world_stopped = !self.is_running();
        let Self { pointer, view, scene, .. } = self;
        match input {
            Input::PointerMoved(pixel) => {
                pointer.move_to(time, pixel, view);
                self.display.request_redraw_if(pointer.is_panning);
                return Ok(());
            }
            Input::ToolButton { .. } | Input::FocusLost
                if scene.sim.held().is_some() && self.saver.blocks_simulation() =>
            {
                // The held ball must be released, but that would change the snapshot, so wait until it is written.
                self.report_saves(true)?;
                return self.handle_input(time, input);
            }
            Input::ToolButton { is_down: true } => {
                self.panel.has_been_used = true;
                pointer.press(&mut scene.sim, view)?;
            }
            Input::ToolButton { is_down: false } => pointer.release(Some(time), &mut scene.sim, view)?,
            Input::FocusLost => {
                pointer.is_panning = false;
                self.keyboard.release_all();
                pointer.release(None, &mut scene.sim, view)?;
            }
            Input::PanButton { is_down } => pointer.is_panning = is_down,
            Input::Zoom(factor) => {
                let middle = view.camera.size().as_dvec2() / 2.0;
                view.camera.zoom_about(pointer.pixel().filter(|_| !view.follows).unwrap_or(middle), factor);
            }
            Input::Resized(size) => view.frame_size = self.display.resize(size),
            Input::Hidden(is_hidden) => {
                self.display.set_hidden(is_hidden);
                self.instruments.reset_rates();
            }
            Input::Destroyed => {
                self.display.set_hidden(true);
                self.leave(Departure::Quit)?;
            }
            Input::Redraw => view.display_scale = self.display.scale_factor(),
            Input::Action(action) => self.apply_action(action)?,
        }
        self.make_room_for_panel();
        self.display.request_redraw();
        Ok(())
    }

    fn apply_action(&mut self, action: Action) -> Result<()> {
        self.display.request_redraw();
        self.instruments.invalidate_measurement();
        if matches!(action, Action::Step | Action::Save) {
            self.wait_for_snapshots()?;
        }
        match action {
            Action::Open(source) => self.leave(Departure::Open(SceneRequest::named(source)))?,
            Action::Browse => self.choose_file(Errand::Open),
            Action::SaveScene(balls) => {
                self.choose_file(Errand::Save { balls: balls.unwrap_or(self.scene.balls_to_save()), then: None })
            }
            Action::Answer(answer) => self.answer(answer)?,
            Action::Count(count) => self.replace_scene(|scene| scene.set_count(count))?,
            Action::Restart => self.replace_scene(LoadedScene::restart)?,
            Action::World(world) => {
                self.scene.queue_edits([Edit::World(self.scene.sim.world().with_live_keys(&world))])
            }
            Action::ChangeAll(change) => self.scene.change_all(change),
            Action::ChangeOne { id, change } => self.scene.queue_edits([Edit::Change(id..id + 1, change)]),
            Action::TogglePause => self.set_paused(!self.playback.is_paused()),
            Action::TimeScale(time_scale) => self.restart_clock(time_scale),
            Action::Step => {
                self.set_paused(true);
                self.scene.finish_edits()?;
                self.submit_tick()?;
            }
            Action::ColorMode(mode) => self.view.color_mode = mode,
            Action::Tool(tool) => self.choose_tool(tool)?,
            Action::AddPart(preset) => self.add_part(preset)?,
            Action::ChangePart(part) => self.change_part(part)?,
            Action::EndStep => self.scene.end_step(),
            Action::DuplicatePart => self.duplicate_part()?,
            Action::DeletePart => self.delete_part()?,
            Action::ToolSettings(settings) => self.pointer.settings = settings,
            Action::Undo => self.revisit(History::undo)?,
            Action::Redo => self.revisit(History::redo)?,
            Action::Select(id) => self.view.select(id),
            Action::ToggleFollow if self.view.selected.is_none() => {
                self.post(Message::notice("Grab a ball first, to follow it."))
            }
            Action::ToggleFollow => self.view.follows ^= true,
            Action::Fit => self.view.fit(self.scene.sim.world()),
            Action::TogglePanel => self.panel.is_hidden ^= true,
            Action::ToggleHelp => self.panel.shows_help ^= true,
            Action::ToggleFullScreen => self.display.toggle_full_screen(),
            Action::ToggleVideo if self.filming.is_on() => self.filming.end(&mut self.saver),
            Action::ToggleVideo => {
                self.filming.start(&self.scene.sim, self.view.camera, self.display.style(&self.view))?;
                self.post(Message::notice("Recording a video; F9 ends it."));
            }
            Action::Screenshot => {
                self.saver.screenshot(&self.scene.sim, self.view.camera, self.display.style(&self.view))?
            }
            Action::Save => {
                self.scene.finish_edits()?;
                self.saver.snapshot(&mut self.scene.sim)?;
            }
            Action::Dismiss => self.messages.dismiss(),
            Action::Quit => self.leave(Departure::Quit)?,
        }
        Ok(())
    }

    /// Runs `replace` and resets what belonged to the old scene. The camera stays if the world's bounds are the same.
    fn replace_scene(&mut self, replace: impl FnOnce(&mut LoadedScene) -> Result<()>) -> Result<()> {
        let bounds = |world: &World| (world.size, world.ceiling);
        let before = bounds(self.scene.sim.world());
        self.finish_building()?;
        replace(&mut self.scene)?;
        if bounds(self.scene.sim.world()) != before {
            self.view.fit(self.scene.sim.world());
            self.pointer.settings.forget_scene();
        }
        self.pointer.cancel_gestures();
        self.view.forget_scene();
        self.instruments.reset();
        self.messages.dismiss();
        self.display.request_redraw();
        self.restart_clock(self.playback.time_scale());
        Ok(())
    }

    fn make_room_for_panel(&mut self) {
        self.view.make_room(if self.display.has_gui() { self.panel.width() } else { 0.0 });
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.playback.set_paused(is_paused);
        self.restart_clock(self.playback.time_scale());
    }

    fn restart_clock(&mut self, time_scale: f64) {
        self.playback.restart_clock(time_scale);
        self.instruments.reset_rates();
    }
}

/// Ticks and frames.
impl Session {
    /// Submits the edits and ticks that are due, until one of them would have to wait for the GPU.
    fn submit_due_work(&mut self) -> Result<()> {
        let now = Instant::now();
        if self.is_running() {
            self.playback.schedule_ticks(now, self.display.is_throttled());
        } else {
            self.playback.cancel_ticks();
        }
        loop {
            // An edit's effect can be drawn only once the GPU has finished it, so keep redrawing until then.
            let is_editing = self.scene.has_edits() || (self.playback.is_gpu_busy() && !self.is_running());
            self.display.request_redraw_if(is_editing);
            let is_ready = self.scene.poll_edits()?;
            self.playback.set_gpu_busy(!is_ready);
            if !is_ready {
                return Ok(());
            }
            let before_tick = self.playback.has_pending_ticks();
            if before_tick && self.playback.is_tool_applied() {
                self.submit_tick()?;
                continue;
            }
            let is_shift_down = self.keyboard.modifiers.shift_key();
            self.pointer.apply_tool(&mut self.scene, &self.view, is_shift_down, before_tick);
            if before_tick {
                self.playback.mark_tool_applied();
                self.pointer.update_grab(&mut self.scene.sim, &mut self.view, true)?;
            } else if self.scene.has_edits() {
                self.instruments.invalidate_measurement();
            } else {
                return Ok(());
            }
        }
    }

    fn submit_tick(&mut self) -> Result<()> {
        self.playback.mark_tick_submitted();
        self.display.request_redraw();
        let sim = &mut self.scene.sim;
        if let Some(player) = sim.player() {
            sim.steer(self.keyboard.take_steering(player.moves));
        }
        // Pause on failure: a scene that exceeds the work limit would fail on every tick until it is changed.
        sim.advance_timed(1, self.instruments.timer()).inspect_err(|_| self.playback.set_paused(true))?;
        self.instruments.count_tick();
        let filmed = self.filming.add_frame(sim, self.view.camera, self.display.style(&self.view));
        Error::first_of([filmed, self.output_files.record_tick(sim)])
    }

    /// Takes the readbacks that have arrived, and requests those that are due.
    fn poll_readbacks(&mut self) -> Result<()> {
        let (sim, is_paused) = (&mut self.scene.sim, self.playback.is_paused());
        self.display.request_redraw_if(self.view.poll_tracked(sim)? && is_paused);
        self.display.request_redraw_if(self.view.falls.poll(|| sim.falls())? && is_paused);
        if let Some(Place::Sink(_)) = self.pointer.selector.place() {
            self.display.request_redraw_if(self.view.sunk.poll(|| sim.sink_counts())? && is_paused);
        }
        if let Some(totals) = self.instruments.poll_measurement()? {
            self.view.rescale_colors(sim, &totals);
            self.display.request_redraw_if(is_paused);
        }
        if self.panel.wants_plots || self.view.color_mode != ColorMode::Own {
            self.instruments.refresh_measurement(sim);
        }
        self.instruments.set_timing(sim.gpu(), self.panel.wants_plots)
    }

    /// Draws and presents a frame if one is needed, and then applies what the user did in the panel.
    fn draw(&mut self) -> Result<()> {
        if !self.display.can_draw(&self.view) {
            return Ok(());
        }
        self.poll_readbacks()?;
        let is_gui_animating = self.display.next_gui_repaint().is_some_and(|due| due <= Instant::now());
        if !(self.display.needs_redraw() || (is_gui_animating && !self.is_running())) {
            return Ok(());
        }
        let gpu = self.scene.sim.gpu().clone();
        let Some(frame) = self.display.begin_frame(&gpu, self.saver.is_idle())? else { return Ok(()) };
        let drawn = self.display.draw_world(&frame, &self.scene.sim, &self.view, self.instruments.timer());
        // Colouring by speed or pressure takes extra memory, which may be why drawing failed.
        drawn.inspect_err(|_| self.view.color_mode = ColorMode::Own)?;
        let actions = if self.display.has_gui() { self.draw_panel(&gpu, &frame) } else { Vec::new() };
        self.playback.mark_frame_presented();
        self.display.present(&gpu, frame)?;
        if self.is_running() {
            self.instruments.count_frame();
        }
        self.display.wait_for_old_frames(&gpu)?;
        actions.into_iter().try_for_each(|action| self.apply_action(action))
    }

    fn draw_panel(&mut self, gpu: &Gpu, frame: &Frame) -> Vec<Action> {
        let (sim, name, info) = (&self.scene.sim, self.scene.request.name(), gpu.info());
        let question = self.question.as_ref().map(Departure::gerund);
        let part = self.pointer.selector.part(Parts::of(sim));
        let status = Status {
            scene: &name,
            world: sim.world(),
            parts: Parts::of(sim),
            place: self.pointer.selector.place(),
            part: part.as_ref(),
            count: sim.count(),
            next_id: sim.next_id(),
            requested_count: self.scene.requested_count(),
            typical_ball: self.scene.typical_ball(),
            player: sim.player(),
            can_be_hurt: sim.obstacles().iter().any(|obstacle| obstacle.damage > 0.0),
            tick: sim.tick(),
            paused: self.playback.is_paused(),
            time_scale: self.playback.time_scale(),
            tool: self.pointer.tool,
            settings: self.pointer.settings,
            typical_radius: self.scene.typical_radii().high,
            history: self.scene.history(),
            is_holding: sim.held().is_some(),
            view: &self.view,
            meters: self.instruments.meters(),
            adapter: &format!("{} ({})", info.name, info.backend),
            memory_bytes: sim.memory_bytes(),
            message: self.messages.current(),
            question: question.as_deref(),
        };
        let mut actions = Vec::new();
        self.display.draw_gui(gpu, frame, self.view.frame_size, |ui| actions.extend(self.panel.show(ui, &status)));
        actions
    }

    fn update_title(&mut self) {
        let title = if self.display.has_gui() {
            let meters = self.instruments.meters();
            title::with_status(&self.scene, &self.view, meters, self.pointer.tool, self.playback.is_paused())
                + if self.filming.is_on() { " | recording" } else { "" }
        } else {
            title::plain(&self.scene)
        };
        self.display.set_title(title);
    }
}
