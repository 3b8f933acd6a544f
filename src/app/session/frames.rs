//! The work of one frame: the edits and the ticks that are due, the readbacks that have arrived, and the picture.

use web_time::Instant;

use super::display::Frame;
use super::scene_files::Departure;
use super::{Session, title};
use crate::Result;
use crate::app::action::Action;
use crate::app::layout::Parts;
use crate::app::panel::Status;
use crate::app::select::Place;
use crate::gpu::Gpu;
use crate::render::ColorMode;

impl Session {
    /// Submits the work that is due, and draws a frame if one is needed.
    pub(super) fn update(&mut self) -> Result<()> {
        self.display.request_redraw_if(self.messages.remove_expired());
        self.pointer.is_world_stopped = !self.is_running();
        let mut is_frame_delayed = false;
        if !self.saver.blocks_simulation() {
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

    pub(super) fn submit_tick(&mut self) -> Result<()> {
        self.playback.mark_tick_submitted();
        self.display.request_redraw();
        let sim = &mut self.scene.sim;
        if let Some(player) = sim.player() {
            sim.steer(self.keyboard.take_steering(player.moves));
        }
        // Pause on failure: a scene that exceeds the work limit would fail on every tick until it is changed.
        sim.advance_timed(1, self.instruments.timer()).inspect_err(|_| self.playback.set_paused(true))?;
        self.instruments.count_tick();
        self.record_tick()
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
        if !self.saver.blocks_simulation() {
            self.instruments.follow_forces(sim, self.panel.wants_forces)?;
        }
        self.instruments.set_timing(sim.gpu(), self.panel.wants_plots)
    }

    /// Draws and presents a frame if one is needed, and then applies what the user did in the panel.
    pub(super) fn draw(&mut self) -> Result<()> {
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
        self.display.set_status(title, !self.scene.history().is_saved());
    }
}
