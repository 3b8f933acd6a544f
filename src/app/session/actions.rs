//! What each action of a key or of the panel does.

use super::Session;
use super::scene_files::{Departure, Errand};
use crate::Result;
use crate::app::action::Action;
use crate::app::history::History;
use crate::app::loaded_scene::LoadedScene;
use crate::app::messages::Message;
use crate::runner::SceneRequest;
use crate::scene::World;
use crate::sim::Edit;

impl Session {
    pub(super) fn apply_action(&mut self, action: Action) -> Result<()> {
        self.display.request_redraw();
        self.instruments.invalidate_measurement();
        match action {
            Action::Open(source) => self.leave(Departure::Open(SceneRequest::named(source)))?,
            Action::Browse => self.choose_file(Errand::Open),
            Action::SaveScene(balls) => {
                self.choose_file(Errand::Save { balls: balls.unwrap_or(self.scene.balls_to_save()), then: None })
            }
            Action::Answer(answer) => self.answer(answer)?,
            Action::Count(count) => self.replace_scene(|scene| scene.set_count(count))?,
            Action::AutoCount => self.wants_auto_count = true,
            Action::Restart => self.replace_scene(LoadedScene::restart)?,
            Action::World(world) => {
                self.scene.queue_edits([Edit::World(self.scene.sim.world().with_live_keys(&world))])
            }
            Action::ChangeAll(change) => self.scene.change_all(change),
            Action::ChangeOne { id, change } => self.scene.queue_edits([Edit::Change(id..id + 1, change)]),
            Action::TogglePause => self.set_paused(!self.playback.is_paused()),
            Action::TimeScale(time_scale) => self.restart_clock(time_scale),
            Action::Step => {
                self.wait_for_snapshots()?;
                self.set_paused(true);
                self.scene.finish_edits()?;
                self.submit_tick()?;
            }
            Action::ColorMode(mode) => self.view.color_mode = mode,
            Action::Tool(tool) => self.choose_tool(tool)?,
            Action::AddPart(preset) => self.add_part(preset)?,
            Action::ChangePart(part) => self.change_part(*part)?,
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
            Action::TogglePanel => {
                self.panel.is_hidden ^= true;
                self.make_room_for_panel();
            }
            Action::ToggleCompact => {
                self.panel.is_expanded ^= true;
                self.make_room_for_panel();
            }
            Action::ToggleHelp => self.panel.shows_help ^= true,
            Action::ToggleFullScreen => self.display.toggle_full_screen(),
            Action::ToggleVideo => self.toggle_video()?,
            Action::Screenshot => self.save_screenshot()?,
            Action::Save => self.save_snapshot()?,
            Action::Dismiss => self.messages.dismiss(),
            #[cfg(browser)]
            Action::CopyLink => self.copy_link()?,
            #[cfg(browser)]
            Action::Benchmark => crate::platform::page::open_benchmark(),
            // A page ends when its tab is closed, and Esc is also the browser's way out of a full screen.
            Action::Quit if cfg!(browser) => {}
            Action::Quit => self.leave(Departure::Quit)?,
        }
        Ok(())
    }

    /// Runs `replace` and resets what belonged to the old scene. The camera stays if the world's bounds are the same.
    pub(super) fn replace_scene(&mut self, replace: impl FnOnce(&mut LoadedScene) -> Result<()>) -> Result<()> {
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

    fn set_paused(&mut self, is_paused: bool) {
        self.playback.set_paused(is_paused);
        self.restart_clock(self.playback.time_scale());
    }

    fn restart_clock(&mut self, time_scale: f64) {
        self.playback.restart_clock(time_scale);
        self.instruments.reset_rates();
    }
}
