//! What each event of the window does.

use web_time::Instant;
use winit::event::{TouchPhase, WindowEvent};

use super::scene_files::Departure;
use super::{Session, routing};
use crate::Result;
use crate::app::action::Action;
use crate::app::input::{Input, answer_of};
use crate::app::touch::{Gesture, Touch};

impl Session {
    pub(super) fn handle_event(&mut self, time: Instant, event: &WindowEvent) -> Result<()> {
        if self.display.is_stalled() {
            self.instruments.reset_rates();
        }
        if self.display.consume_frame_callback(time, event) {
            return Ok(());
        }
        self.panel.has_been_used |= matches!(event, WindowEvent::KeyboardInput { is_synthetic: false, .. });
        if let WindowEvent::Touch(touch) = event {
            self.panel.has_seen_touch |= touch.phase == TouchPhase::Ended;
        }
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
            Input::ToolButton { .. }
            | Input::FocusLost
            | Input::Touch(Touch { phase: TouchPhase::Started | TouchPhase::Ended | TouchPhase::Cancelled, .. })
                if scene.sim.held().is_some() && self.saver.blocks_simulation() =>
            {
                // The held ball must be released, but that would change the snapshot, so wait until it is written.
                self.report_saves(true)?;
                return self.handle_input(time, input);
            }
            Input::ToolButton { is_down: true } => {
                self.panel.has_been_used = true;
                pointer.press(None, &mut scene.sim, view)?;
            }
            Input::ToolButton { is_down: false } => pointer.release(Some(time), &mut scene.sim, view)?,
            Input::Touch(touch) => {
                let Some(gesture) = pointer.fingers.handle(touch) else { return Ok(()) };
                // The first touch brings up the hint about touch, so only a later one ends it.
                self.panel.has_been_used |= self.panel.has_seen_touch && matches!(gesture, Gesture::Press(_));
                pointer.follow(time, gesture, scene, view)?;
            }
            Input::FocusLost => {
                (pointer.is_panning, pointer.fingers) = Default::default();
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
}
