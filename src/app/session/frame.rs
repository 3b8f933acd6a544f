//! One frame: the ticks that are due, the picture, and the title.

use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::super::Request;
use super::super::action::Paint;
use super::super::panel::Status;
use super::super::tools::Tool;
use super::Session;
use crate::Result;
use crate::gpu::Timer;
use crate::render::Style;
use crate::scene::Named;

/// One frame may run on the GPU while the next is prepared. More would only add lag.
const FRAMES_IN_FLIGHT: usize = 1;
/// A frame waits no longer than this for ticks that wait for the one before.
const LONGEST_FRAME_DELAY: Duration = Duration::from_millis(30);

impl Session {
    /// Submits the edits and ticks that are due and can start. Returns whether the frame should wait for more of them.
    pub(super) fn tick(&mut self) -> Result<bool> {
        let now = Instant::now();
        if !self.is_running() {
            self.owed.0 = 0;
        } else if self.owed.0 == 0 && !self.is_ahead() {
            self.owed = (self.clock.take_ticks(now), now);
        }
        loop {
            // What an edit did shows once it has come back.
            self.needs_drawing |= self.show.has_edits() || (self.is_waiting && !self.is_running());
            self.is_waiting = !self.show.catch_up()?;
            if self.is_waiting {
                break;
            }
            let before_tick = self.owed.0 > 0;
            if before_tick && self.tool_has_acted {
                self.advance()?;
                continue;
            }
            let edits = self.pointer.edits(&self.show, &self.view, self.keyboard.modifiers.shift_key(), before_tick);
            self.show.queue(edits);
            if before_tick {
                self.tool_has_acted = true;
                self.pointer.follow(&mut self.show.sim, &mut self.view, true)?;
            } else if self.show.has_edits() {
                self.needs_measuring = true;
            } else {
                break;
            }
        }
        Ok(self.owed.0 > 0 && self.owed.1.elapsed() < LONGEST_FRAME_DELAY)
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        (self.owed.0, self.tool_has_acted, self.needs_drawing) = (self.owed.0.saturating_sub(1), false, true);
        self.has_ticked = true;
        let sim = &mut self.show.sim;
        if let Some(player) = sim.player() {
            sim.steer(self.keyboard.take_steering(player.moves));
        }
        // A scene that is past the limit of work stays so until it is changed.
        sim.advance_timed(1, self.timer.as_mut().unwrap_or(&mut Timer::off())).inspect_err(|_| self.paused = true)?;
        self.meters.count_tick();
        let recorded = self.recording.iter_mut().try_for_each(|recording| recording.follow(sim));
        recorded.inspect_err(|_| self.recording = None)
    }

    pub(super) fn style(&self) -> Style {
        let style = self.view.style();
        Style { selected: style.selected.filter(|_| self.gui.is_some()), ..style }
    }

    /// Takes the readbacks that have come, and asks for those that are due.
    fn look(&mut self) -> Result<()> {
        let sim = &mut self.show.sim;
        self.needs_drawing |= self.view.watch(sim)? && self.paused;
        if let Some(totals) = sim.measured()? {
            self.meters.add_energies(totals.kinetic, totals.potential);
            self.view.rescale(&totals, sim.sizes().area());
            self.needs_drawing |= self.paused;
        }
        let is_wanted = self.panel.wants_plots || self.view.paint != Paint::Own;
        if is_wanted && self.needs_measuring && sim.is_settled() {
            self.needs_measuring = false;
            sim.start_measuring()?;
        }
        if self.panel.wants_plots != self.timer.is_some() {
            self.timer = self.panel.wants_plots.then(|| Timer::polling(sim.gpu())).transpose()?;
        }
        Ok(())
    }

    pub(super) fn draw(&mut self) -> Result<()> {
        if !self.can_draw() {
            return Ok(());
        }
        self.look()?;
        let is_animating = self.gui.as_ref().and_then(|gui| gui.due).is_some_and(|due| due <= Instant::now());
        if !(self.needs_drawing || (is_animating && !self.is_running())) {
            return Ok(());
        }
        self.needs_drawing = false;
        let gpu = self.show.sim.gpu().clone();
        let frame = match self.screen.acquire(self.saver.is_idle()) {
            Ok(Some(frame)) => frame,
            skipped => {
                self.needs_drawing = true;
                return gpu.wait().and(skipped.map(drop));
            }
        };
        let target = frame.texture.create_view(&Default::default());
        self.renderer.style = self.style();
        let mut off = Timer::off();
        let timer = self.timer.as_mut().unwrap_or(&mut off);
        let drawn = self.renderer.draw_timed(&self.show.sim, &self.view.camera, &target, timer);
        // The tints may be what there is no memory for.
        drawn.inspect_err(|_| self.view.paint = Paint::Own)?;

        let mut actions = Vec::new();
        if let Some(gui) = &mut self.gui {
            let (sim, name, info) = (&self.show.sim, self.show.request.name(), gpu.info());
            let status = Status {
                scene: &name,
                world: sim.world(),
                count: sim.count(),
                next_id: sim.next_id(),
                wanted_count: self.show.wanted_count(),
                usual_ball: self.show.usual_ball().1,
                player: sim.player(),
                can_be_hurt: sim.obstacles().iter().any(|obstacle| obstacle.damage > 0.0),
                tick: sim.tick(),
                paused: self.paused,
                pace: self.pace,
                tool: self.pointer.tool,
                brush: self.pointer.brush,
                is_holding: sim.held().is_some(),
                view: &self.view,
                meters: &self.meters,
                adapter: &format!("{} ({})", info.name, info.backend),
                memory_bytes: sim.memory_bytes(),
                message: self.message.as_ref().map(|(message, _)| message),
            };
            gui.draw(&gpu, &target, self.view.camera.size(), |ui| actions.extend(self.panel.show(ui, &status)));
        }
        self.in_flight.push_back(gpu.submit(|_| ()));
        self.has_ticked = false;
        self.pacing.present(&self.window, || self.screen.present(frame))?;
        if self.is_running() {
            let stages = || self.timer.as_mut().map(Timer::take_totals).unwrap_or_default();
            self.needs_measuring |= self.meters.count_frame(Instant::now(), stages);
        }
        let excess = self.in_flight.len().saturating_sub(FRAMES_IN_FLIGHT);
        self.in_flight.drain(..excess).try_for_each(|frame| gpu.wait_for(frame))?;
        actions.into_iter().try_for_each(|action| self.act(action))
    }

    pub(super) fn show_title(&mut self) {
        let sim = &self.show.sim;
        let mut parts = vec![format!("ballstorm: {}", self.show.request.name())];
        if self.gui.is_some() {
            parts.push(format!("{} balls", HumanCount(sim.count().into())));
            parts.extend(self.paused.then(|| format!("paused at tick {}", sim.tick())));
            parts.extend(self.meters.rates.map(|(_, rate)| format!("{rate:.0} ticks/s")));
            parts.extend((self.pointer.tool != Tool::Grab).then(|| self.pointer.tool.name().to_lowercase()));
            parts.extend(sim.held().map(|id| format!("holding ball {id}")));
            parts.extend(self.view.player.map(|player| format!("health {}", player.health)));
        }
        let title = parts.join(" | ");
        if title != self.title {
            self.title = title.clone();
            self.request(Request::Title(title));
        }
    }
}
