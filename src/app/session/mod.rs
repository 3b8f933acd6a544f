//! The drawing thread: it applies input, runs the ticks that are due, and draws.

mod actions;
mod frame;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use glam::UVec2;
use winit::event::WindowEvent;
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use super::clock::Clock;
use super::gui::Gui;
use super::input::Keyboard;
use super::meters::Meters;
use super::pacing::Pacing;
use super::panel::{Message, Panel};
use super::pointer::Pointer;
use super::saving::Saver;
use super::screen::Screen;
use super::show::Show;
use super::view::View;
use super::{Launch, Request, waiting};
use crate::gpu::Timer;
use crate::render::Renderer;
use crate::runner::{Outputs, Recording};
use crate::sim::Measurement;
use crate::{Error, Result};

const BUSY_POLL: Duration = Duration::from_millis(1);
const IDLE_POLL: Duration = Duration::from_millis(100);
/// For a message that is no error. An error stays until it is dismissed, or a scene opens.
const MESSAGE_TIME: Duration = Duration::from_secs(4);

pub struct Session {
    window: Arc<Window>,
    requests: EventLoopProxy<Request>,
    should_stop: fn() -> bool,
    outputs: Outputs,
    recording: Option<Recording>,
    saver: Saver,

    show: Show,
    view: View,
    pointer: Pointer,
    keyboard: Keyboard,
    panel: Panel,
    message: Option<(Message, Instant)>,
    title: String,

    screen: Screen,
    pacing: Pacing,
    renderer: Renderer,
    /// `None` without an overlay.
    gui: Option<Gui>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    meters: Meters,
    /// It is on only while the plots are open.
    timer: Option<Timer>,

    clock: Clock,
    pace: f64,
    paused: bool,
    hidden: bool,
    quits: bool,
    needs_drawing: bool,
    needs_measuring: bool,
    /// Ticks that are due in this frame and have not been submitted, and when the frame began.
    owed: (u32, Instant),
    /// The tool has had its turn before the next tick.
    tool_has_acted: bool,
    /// The last edit or tick has not come back.
    is_waiting: bool,
    /// A tick has run since the last frame was presented.
    has_ticked: bool,
}

impl Session {
    pub fn start(
        launch: Launch,
        window: Arc<Window>,
        window_size: UVec2,
        mut screen: Screen,
        requests: EventLoopProxy<Request>,
    ) -> Result<Self> {
        let Launch { request, start, paused, has_overlay, outputs, should_stop, .. } = launch;
        let show = Show::new(screen.gpu(), request, start)?;
        let (now, size) = (Instant::now(), screen.resize(window_size));
        Ok(Self {
            recording: outputs.record(&show.sim)?,
            saver: Saver::default(),
            view: View::new(show.sim.world(), size, window.scale_factor()),
            pointer: Pointer::new(),
            keyboard: Keyboard::default(),
            panel: Panel::default(),
            message: None,
            title: String::new(),
            pacing: Pacing::default(),
            renderer: Renderer::new(&show.sim, screen.format())?,
            gui: has_overlay.then(|| Gui::new(screen.gpu(), window.clone(), screen.format())),
            in_flight: VecDeque::new(),
            meters: Meters::default(),
            timer: None,
            clock: Clock::starting(now, 1.0),
            pace: 1.0,
            hidden: false,
            quits: false,
            needs_drawing: true,
            needs_measuring: true,
            owed: (0, now),
            tool_has_acted: false,
            is_waiting: false,
            has_ticked: false,
            window,
            requests,
            should_stop,
            outputs,
            show,
            screen,
            paused,
        })
    }

    /// Returns the final state, once the outputs are written.
    pub fn run(mut self, events: &Receiver<(Instant, WindowEvent)>) -> Result<Measurement> {
        // A driver may compile the solver during the first tick, and the first picture need not wait for that.
        let outcome = self.draw();
        self.report(outcome)?;
        while !(self.quits || (self.should_stop)()) {
            let outcome = self.turn();
            self.report(outcome)?;
            let first = match waiting::receive(events, self.patience()) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            for (time, event) in first.into_iter().chain(events.try_iter()) {
                let outcome = if self.quits { Ok(()) } else { self.hear(time, &event) };
                self.report(outcome)?;
            }
        }
        self.finish()
    }

    fn turn(&mut self) -> Result<()> {
        self.hear_of_saving(false)?;
        let has_expired =
            |(message, since): &mut (Message, Instant)| !message.is_error && since.elapsed() > MESSAGE_TIME;
        self.needs_drawing |= self.message.take_if(has_expired).is_some();
        self.pointer.is_paused = !self.is_running();
        let mut waits = false;
        if !self.saver.holds_the_simulation() {
            if self.show.was_saved() {
                let outcome = self.open(self.show.request.clone());
                self.report(outcome)?;
            }
            self.needs_drawing |= self.pointer.follow(&mut self.show.sim, &mut self.view, false)?;
            waits = self.tick()?;
        }
        if !waits {
            self.draw()?;
        }
        self.show_title();
        Ok(())
    }

    /// A gesture that is still on its way belongs to the state that is written.
    fn finish(mut self) -> Result<Measurement> {
        self.hear_of_saving(true)?;
        self.show.sim.gpu().wait()?;
        self.pointer.is_paused = true;
        self.pointer.follow(&mut self.show.sim, &mut self.view, true)?;
        let mut edits = Vec::new();
        loop {
            self.show.queue(edits);
            let outcome = self.show.finish_edits();
            self.report(outcome)?;
            if !self.pointer.is_busy() {
                break;
            }
            edits = self.pointer.edits(&self.show, &self.view, false, false);
        }
        let recorded = self.recording.map_or(Ok(()), Recording::finish);
        self.outputs.write(&mut self.show.sim).and(recorded)?;
        self.show.sim.measure()
    }

    fn hear_of_saving(&mut self, waits: bool) -> Result<()> {
        self.saver.outcomes(waits).into_iter().try_for_each(|outcome| {
            let saved = outcome.map(|path| self.tell(format!("Saved {}", path.display()), false));
            self.report(saved)
        })
    }

    /// Only a failed device ends the session. Anything else is shown, and the scene runs on.
    fn report(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error @ Error::Device(_)) => return Err(error),
            Err(error) => self.tell(error.to_string(), true),
            Ok(()) => {}
        }
        Ok(())
    }

    fn tell(&mut self, text: String, is_error: bool) {
        if self.message.as_ref().is_none_or(|(shown, _)| shown.text != text) {
            log::log!(if is_error { log::Level::Error } else { log::Level::Warn }, "{text}");
        }
        self.message = Some((Message { text, is_error }, Instant::now()));
        self.needs_drawing = true;
    }

    fn is_visible(&self) -> bool {
        !self.hidden && !self.pacing.is_hidden() && self.view.camera.size().min_element() > 0
    }

    fn is_running(&self) -> bool {
        !self.paused && self.is_visible()
    }

    fn can_draw(&self) -> bool {
        self.is_visible() && self.pacing.wants_frame()
    }

    /// The next frame's ticks have run, and no more may until it is shown.
    fn is_ahead(&self) -> bool {
        self.has_ticked && !self.pacing.wants_frame()
    }

    /// How long to wait for input before there is something else to do.
    fn patience(&self) -> Duration {
        let has_work = self.owed.0 > 0 || self.is_waiting || self.show.has_edits();
        if self.saver.holds_the_simulation() {
            return IDLE_POLL;
        } else if has_work || self.pointer.is_busy() || (self.needs_drawing && self.can_draw()) {
            return BUSY_POLL;
        }
        let tick = (self.is_running() && !self.is_ahead()).then(|| self.clock.next_due());
        let gui = self.gui.as_ref().and_then(|gui| gui.due).filter(|_| self.can_draw() && !self.is_running());
        tick.or(gui).map_or(IDLE_POLL, |due| due.saturating_duration_since(Instant::now()).min(IDLE_POLL))
    }

    fn request(&self, request: Request) {
        // It fails only when the window is closing.
        _ = self.requests.send_event(request);
    }
}
