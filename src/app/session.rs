//! The drawing thread: it applies input, runs the ticks that are due, and draws.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2, Vec2};
use indicatif::HumanCount;
use winit::event_loop::EventLoopProxy;
use winit::window::CursorIcon;

use super::clock::Clock;
use super::grab::{Action, Grab, Trail};
use super::input::Input;
use super::screen::Screen;
use super::{Launch, Request};
use crate::Result;
use crate::render::{Camera, Renderer};
use crate::scene::limits;
use crate::sim::{Probe, Simulation};

/// How far from a ball a press still catches it, in logical pixels.
const REACH: f64 = 8.0;
/// One frame may run on the GPU while the next is prepared. More would only add lag.
const FRAMES_IN_FLIGHT: usize = 1;
const BUSY_POLL: Duration = Duration::from_millis(1);
/// A frame waits no longer than this for ticks that wait for the one before.
const LONGEST_FRAME_DELAY: Duration = Duration::from_millis(30);
const IDLE_POLL: Duration = Duration::from_millis(100);
const STATUS_INTERVAL: Duration = Duration::from_secs(1);

pub struct Session {
    launch: Launch,
    requests: EventLoopProxy<Request>,
    screen: Screen,
    sim: Simulation,
    renderer: Renderer,
    camera: Camera,
    clock: Clock,
    trail: Trail,
    grab: Grab,
    panning: bool,
    paused: bool,
    hidden: bool,
    needs_drawing: bool,
    /// Ticks that are due in this frame and have not been submitted, and when the frame began.
    owed: (u32, Instant),
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    /// When the title's rate was last worked out, and the tick then.
    rate_since: (Instant, u64),
}

impl Session {
    pub fn start(
        launch: Launch,
        screen: Screen,
        size: UVec2,
        display_scale: f64,
        requests: EventLoopProxy<Request>,
    ) -> Result<Self> {
        let sim = Simulation::new(screen.gpu(), &launch.scene)?;
        let mut renderer = Renderer::new(&sim, screen.format())?;
        renderer.style.line_scale = display_scale as f32;
        let now = Instant::now();
        Ok(Self {
            camera: Camera::fit(sim.world(), size),
            clock: Clock::starting(now),
            trail: Trail::default(),
            grab: Grab::default(),
            panning: false,
            paused: launch.paused,
            hidden: false,
            needs_drawing: true,
            owed: (0, now),
            in_flight: VecDeque::new(),
            rate_since: (now, 0),
            launch,
            requests,
            screen,
            sim,
            renderer,
        })
    }

    pub fn run(mut self, inputs: &Receiver<(Instant, Input)>) -> Result<Simulation> {
        self.frame()?;
        self.show_status(None);
        while !(self.launch.should_stop)() {
            let first = match inputs.recv_timeout(self.patience()) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            for (time, input) in first.into_iter().chain(inputs.try_iter()) {
                if input == Input::Quit {
                    return self.finish();
                }
                self.handle(time, input)?;
            }
            self.follow_pointer()?;
            self.frame()?;
        }
        self.finish()
    }

    /// A gesture whose pick is still on its way belongs to the state that is written.
    fn finish(mut self) -> Result<Simulation> {
        self.sim.gpu().wait()?;
        self.follow_pointer()?;
        Ok(self.sim)
    }

    fn is_visible(&self) -> bool {
        !self.hidden && self.camera.size().min_element() > 0
    }

    fn is_running(&self) -> bool {
        !self.paused && self.is_visible()
    }

    /// How long to wait for input before there is something else to do.
    fn patience(&self) -> Duration {
        if self.owed.0 > 0 {
            return BUSY_POLL;
        }
        let urgent = self.grab.is_picking() || (self.needs_drawing && self.is_visible());
        let poll = if urgent { BUSY_POLL } else { IDLE_POLL };
        if self.is_running() { poll.min(self.clock.next_due().saturating_duration_since(Instant::now())) } else { poll }
    }

    fn handle(&mut self, time: Instant, input: Input) -> Result<()> {
        let pixel = self.trail.position().unwrap_or(self.camera.size().as_dvec2() / 2.0);
        let point = self.camera.world_from_screen(pixel);
        match input {
            Input::PointerAt(to) => {
                self.trail.push(time, to);
                if self.panning {
                    self.camera.pan(to - pixel);
                } else if self.sim.held().is_none() {
                    return Ok(());
                }
            }
            Input::Grab => {
                self.let_go(point, DVec2::ZERO)?;
                self.trail.restart();
                self.grab.press(point);
                let (style, zoom) = (self.renderer.style, self.camera.zoom() as f32);
                self.sim.pick(Probe {
                    point,
                    reach: REACH as f32 * style.line_scale / zoom,
                    solid_radius: style.quad_radius / zoom,
                });
            }
            Input::Throw => self.let_go(point, self.trail.velocity(time) / self.camera.zoom())?,
            Input::FocusLost => {
                self.panning = false;
                self.let_go(point, DVec2::ZERO)?;
            }
            Input::Panning(panning) => self.panning = panning,
            Input::Zoom(factor) => self.camera.zoom_about(pixel, factor),
            Input::Fit => self.camera = Camera::fit(self.sim.world(), self.camera.size()),
            Input::Resized(size) => self.camera.resize(size),
            Input::DisplayScale(scale) => self.renderer.style.line_scale = scale as f32,
            Input::Hidden(hidden) => self.hidden = hidden,
            Input::TogglePause => self.set_paused(!self.paused),
            Input::Step => {
                self.sim.advance(1)?;
                self.set_paused(true);
            }
            Input::Restart => {
                self.grab = Grab::Idle;
                self.sim.restart(&self.launch.scene)?;
                self.request(Request::Cursor(CursorIcon::Default));
                self.set_paused(self.paused);
            }
            Input::ToggleFullScreen => self.request(Request::ToggleFullScreen),
            Input::Redraw | Input::Quit => {}
        }
        self.needs_drawing = true;
        Ok(())
    }

    fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.clock = Clock::starting(Instant::now());
        self.show_status(None);
    }

    fn let_go(&mut self, point: DVec2, velocity: DVec2) -> Result<()> {
        let velocity: Vec2 = velocity.clamp_length_max(limits::SPEED.high).as_vec2();
        let action = self.grab.release(point, velocity);
        self.apply(action)
    }

    fn follow_pointer(&mut self) -> Result<()> {
        if let Some(picked) = self.sim.picked()? {
            let action = self.grab.answer(picked);
            self.apply(action)?;
            self.needs_drawing = true;
        }
        match self.trail.position() {
            Some(pixel) if self.needs_drawing => self.apply(self.grab.drag(self.camera.world_from_screen(pixel))),
            _ => Ok(()),
        }
    }

    fn apply(&mut self, action: Option<Action>) -> Result<()> {
        let was_holding = self.sim.held().is_some();
        match action {
            Some(Action::Hold { id, at }) => self.hold(id, at)?,
            Some(Action::Throw { id, from, velocity }) => {
                self.hold(id, from)?;
                self.sim.release(velocity)?;
            }
            None => {}
        }
        if was_holding != self.sim.held().is_some() {
            self.request(Request::Cursor(if was_holding { CursorIcon::Default } else { CursorIcon::Grabbing }));
            self.show_status(None);
        }
        Ok(())
    }

    fn hold(&mut self, id: u32, at: DVec2) -> Result<()> {
        self.sim.hold(id, at)?;
        if !self.is_running() {
            self.sim.snap_held();
        }
        Ok(())
    }

    /// Submits the ticks that are due and can start. Returns whether the frame should wait for more of them.
    fn tick(&mut self) -> Result<bool> {
        let now = Instant::now();
        if !self.is_running() {
            self.owed.0 = 0;
        } else if self.owed.0 == 0 {
            self.owed = (self.clock.take_ticks(now), now);
        }
        while self.owed.0 > 0 && self.sim.is_ready()? {
            self.sim.advance(1)?;
            self.owed.0 -= 1;
            self.needs_drawing = true;
        }
        let (since, tick) = self.rate_since;
        if self.is_running() && since.elapsed() >= STATUS_INTERVAL {
            self.show_status(Some((self.sim.tick() - tick) as f64 / since.elapsed().as_secs_f64()));
        }
        Ok(self.owed.0 > 0 && self.owed.1.elapsed() < LONGEST_FRAME_DELAY)
    }

    fn frame(&mut self) -> Result<()> {
        if self.tick()? || !(self.needs_drawing && self.is_visible()) {
            return Ok(());
        }
        let gpu = self.sim.gpu();
        let Some(frame) = self.screen.acquire(self.camera.size())? else { return gpu.wait() };
        let target = frame.texture.create_view(&Default::default());
        self.in_flight.push_back(self.renderer.draw(&self.sim, &self.camera, &target)?);
        gpu.queue.present(frame);
        self.needs_drawing = false;
        let excess = self.in_flight.len().saturating_sub(FRAMES_IN_FLIGHT);
        self.in_flight.drain(..excess).try_for_each(|frame| gpu.wait_for(frame))
    }

    fn show_status(&mut self, ticks_per_second: Option<f64>) {
        self.rate_since = (Instant::now(), self.sim.tick());
        let mut parts = vec![format!("ballstorm: {}", self.launch.name)];
        if self.launch.shows_status {
            parts.push(format!("{} balls", HumanCount(self.sim.count().into())));
            parts.extend(self.paused.then(|| format!("paused at tick {}", self.sim.tick())));
            parts.extend(ticks_per_second.map(|rate| format!("{rate:.0} ticks/s")));
            parts.extend(self.sim.held().map(|id| format!("holding ball {id}")));
        }
        self.request(Request::Title(parts.join(" | ")));
    }

    fn request(&self, request: Request) {
        // It fails only when the window is closing.
        _ = self.requests.send_event(request);
    }
}
