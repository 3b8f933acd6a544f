//! Saving the running scene as a scene file, which it then continues as.

use std::path::Path;

use super::{LoadedScene, give_material};
use crate::Result;
use crate::app::file_watch::FileWatch;
use crate::app::thinning::thin_to_fit;
use crate::files::Destination;
use crate::runner::{SceneRequest, Start, write_scene, write_state_as_scene};
use crate::scene::Scene;
use crate::sim::{Change, Simulation};

/// Which balls a saved scene gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Balls {
    /// Those that a restart makes, so that a swarm stays a few lines.
    Starting,
    Current,
}

impl LoadedScene {
    /// The balls to save unless the user says otherwise. Those that were arranged by hand are part of the work.
    pub fn balls_to_save(&self) -> Balls {
        let makes_balls = matches!(&self.start, Start::Scene(scene) if scene.swarms.len() + scene.emitters.len() > 0);
        if self.has_edited_balls && !makes_balls { Balls::Current } else { Balls::Starting }
    }

    /// Writes the file, and returns which balls it got. No edit may be waiting.
    pub fn save(&mut self, path: &Path, balls: Balls) -> Result<Balls> {
        let destination = Destination::check(path)?;
        let saved = match (balls == Balls::Starting).then(|| self.starting_scene()).flatten() {
            Some(scene) => write_scene(scene, &destination).map(|()| Balls::Starting)?,
            None => write_state_as_scene(&self.sim, &destination).map(|()| Balls::Current)?,
        };
        self.history.mark_saved();
        self.file_watch = FileWatch::new(self.request.file());
        let request = SceneRequest { grow: self.request.grow, ..SceneRequest::named(path) };
        (self.start, self.file_watch, self.request) = (request.start()?, FileWatch::new(Some(path)), request);
        // The history refers to images by their numbers, which the new file may have changed.
        self.start.number_images_as(self.sim.images());
        Ok(saved)
    }

    /// The text of a scene file that needs no other file. No edit may be waiting.
    #[cfg(browser)]
    pub fn self_contained_toml(&self) -> Result<String> {
        use crate::scene::{SceneFile, write::to_toml};

        const MOST_LISTED: usize = 10_000;
        let refuse = |cause| crate::Error::Input(format!("a link cannot hold {cause}; save the scene as a file"));
        let starting = (self.balls_to_save() == Balls::Starting).then(|| self.starting_scene()).flatten();
        if starting.as_ref().map_or(self.sim.count() as usize, |scene| scene.balls.len()) > MOST_LISTED {
            return Err(refuse("so many single balls"));
        }
        let scene = match starting {
            Some(scene) => scene,
            None => crate::runner::scene_of(&self.sim, self.sim.read(0..self.sim.next_id())?),
        };
        if scene.image_ids().filter_map(|id| scene.images.get(id)).any(|image| !image.is_built_in()) {
            return Err(refuse("your own images"));
        }
        Ok(to_toml(&SceneFile { scene, imports: Vec::new() }, ""))
    }

    /// The scene that a restart gives, or `None` if a file cannot say how its balls are made.
    fn starting_scene(&self) -> Option<Scene> {
        let Start::Scene(start) = &self.start else { return None };
        let mut scene = (start.copies == 0).then(|| Scene { world: self.sim.world().clone(), ..(**start).clone() })?;
        self.history.current().put_into(&mut scene);
        let Change { retention, friction, .. } = self.overrides;
        for ball in &mut scene.balls {
            (ball.retention, ball.friction) = (retention.unwrap_or(ball.retention), friction.unwrap_or(ball.friction));
        }
        scene.swarms.iter_mut().for_each(|swarm| give_material(swarm, self.overrides));
        if scene != **start && scene.has_contacts() && !scene.swarms.is_empty() {
            // The file must open again. If this trial fails for another cause, such as memory, it is still worth saving.
            _ = thin_to_fit(&mut scene, |scene| Simulation::new(self.sim.gpu(), scene));
        }
        Some(scene)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::history::History;
    use crate::gpu::Gpu;
    use crate::sim::Edit;

    #[test]
    fn an_obstacle_that_undo_brings_back_after_a_save_still_has_its_image() {
        let (gpu, folder) = (Gpu::open(&Default::default()).unwrap(), tempfile::tempdir().unwrap());
        let request = SceneRequest::named(folder.path().join("a.toml"));
        let obstacle = |name| format!("[[obstacle]]\nbox = [0, 0, 9, 9]\nimage = 'builtin:{name}'\n");
        std::fs::write(&request.source, obstacle("earth") + &obstacle("enemy") + "[[swarm]]\ncount = 1").unwrap();
        let mut scene = LoadedScene::new(&gpu, request.clone(), request.start().unwrap()).unwrap();
        let paths = |sim: &Simulation| {
            Vec::from_iter(sim.obstacles().iter().map(|it| sim.images().get(it.image.unwrap()).unwrap().path.clone()))
        };
        scene.queue_edits([Edit::Obstacles(scene.sim.obstacles()[1..].to_vec())]);
        scene.end_step();
        scene.finish_edits().unwrap();
        scene.save(&folder.path().join("b.toml"), Balls::Starting).unwrap();
        scene.restart().unwrap();
        assert_eq!(paths(&scene.sim), ["builtin:enemy"]);
        scene.set_count(0).unwrap();
        scene.revisit(History::undo).unwrap();
        assert_eq!(paths(&scene.sim), ["builtin:earth", "builtin:enemy"]);
    }
}
