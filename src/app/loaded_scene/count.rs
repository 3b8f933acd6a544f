//! The scene at another count, with what the user has built in it.

use glam::UVec2;

use super::LoadedScene;
use crate::app::history::History;
use crate::app::layout::Layout;
use crate::app::smooth_count;
use crate::runner::{SceneRequest, Start};
use crate::scene::Scene;
use crate::{Error, Result};

impl LoadedScene {
    /// The value of the count slider, or `None` for a snapshot, whose count is fixed.
    pub fn requested_count(&self) -> Option<u64> {
        let Start::Scene(scene) = &self.start else { return None };
        let listed = if scene.swarms.is_empty() { 0 } else { scene.balls.len() as u64 };
        Some(scene.count_fed_by(self.sim.emitters()).unwrap_or(scene.count() - listed))
    }

    /// Rebuilds the scene with `count` balls. No edit may be waiting.
    pub fn set_count(&mut self, count: u64) -> Result<()> {
        let (scene, history) = self.at_count(count)?;
        let request = SceneRequest { balls: Some(count), ..self.request.clone() };
        let new = Self::new(self.sim.gpu(), request, scene.into())?;
        *self = Self { overrides: self.overrides, history: history.unwrap_or(new.history), ..new };
        self.change_balls(self.overrides);
        Ok(())
    }

    /// Rebuilds the scene with as many balls as the GPU moves smoothly in a picture of this `size`.
    pub fn set_smooth_count(&mut self, size: UVec2) -> Result<()> {
        self.set_count(smooth_count::find(self.sim.gpu(), size, |count| Ok(self.at_count(count)?.0))?)
    }

    /// The scene with `count` balls, and the history that goes with it if the user has built anything.
    fn at_count(&self, count: u64) -> Result<(Scene, Option<History<Layout>>)> {
        let Start::Scene(start) = &self.start else {
            return Err(Error::Input("a snapshot's balls are already made, so their count cannot change".into()));
        };
        let mut history = self.history.has_steps().then(|| self.history.clone());
        let mut scene = if start.count_fed_by(self.sim.emitters()).is_some() {
            // The emitters may be the user's, so the count is that of the scene as it is now.
            let mut scene = (**start).clone();
            self.history.current().put_into(&mut scene);
            let ratio = scene.set_fed_count(count);
            history.iter_mut().for_each(|history| history.change_all(|layout| layout.refine(ratio)));
            scene
        } else {
            let mut scene = SceneRequest { balls: None, ..self.request.clone() }.load()?;
            scene.number_images_as(self.sim.images());
            scene.set_count(count, self.request.grow);
            if let Some(history) = &mut history {
                history.change_all(|layout| layout.stretch(scene.world.size / self.sim.world().size, &scene.world));
                history.current().put_into(&mut scene);
            }
            scene
        };
        scene.world = scene.world.with_live_keys(self.sim.world());
        Ok((scene, history))
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::gpu::Gpu;
    use crate::scene::{Obstacle, Outline, SceneFile, Span};
    use crate::sim::{Change, Edit};

    #[test]
    fn what_was_built_and_its_history_grow_with_a_new_count() {
        let gpu = Gpu::open(&Default::default()).unwrap();
        let request = SceneRequest { balls: Some(100), ..SceneRequest::named("storm") };
        let mut scene = LoadedScene::new(&gpu, request.clone(), request.start().unwrap()).unwrap();
        let peg = |size: DVec2| Obstacle::new(Outline::Circle { centre: size / 2.0, radius: size.y / 8.0 });
        scene.queue_edits([Edit::Obstacles(vec![peg(scene.sim.world().size)])]);
        scene.end_step();
        scene.finish_edits().unwrap();
        scene.set_count(400).unwrap();
        let size = scene.sim.world().size;
        let depth = scene.sim.obstacles()[0].outline.distance_to(size / 2.0);
        assert!((depth + size.y / 8.0).abs() < 1e-9 && !scene.history.is_saved());
        scene.revisit(History::undo).unwrap();
        assert!(scene.sim.obstacles().is_empty() && scene.history.is_saved());
    }

    #[test]
    fn built_emitters_are_what_a_count_scales_and_they_are_restarted_and_saved() {
        let (gpu, folder) = (Gpu::open(&Default::default()).unwrap(), tempfile::tempdir().unwrap());
        let request = SceneRequest::named("empty");
        let mut scene = LoadedScene::new(&gpu, request.clone(), request.start().unwrap()).unwrap();
        let text = "emitter = [{ position = [99, 9], rate = 100, radius = 8 }]\nsink = [{ box = [0, 900, 500, 9] }]";
        let Scene { emitters, sinks, .. } = SceneFile::parse("", text, &[]).unwrap().scene;
        scene.queue_edits([Edit::Flow(emitters, sinks.clone())]);
        scene.end_step();
        scene.change_all(Change { retention: Some(0.25), ..Change::default() });
        scene.end_step();
        scene.finish_edits().unwrap();
        assert_eq!(scene.requested_count(), Some(600));

        scene.set_count(2400).unwrap();
        scene.restart().unwrap();
        let path = folder.path().join("machine.toml");
        scene.save(&path, scene.balls_to_save()).unwrap();
        let saved = SceneRequest::named(path).load().unwrap();
        assert_eq!((&saved.emitters[..], saved.sinks, saved.world.size.x), (scene.sim.emitters(), sinks, 1920.0));
        let keys = |scene: &LoadedScene| {
            scene.sim.emitters().first().map(|it| (it.rate, it.balls.radius, it.balls.retention.high == 0.25))
        };
        assert_eq!((keys(&scene), scene.requested_count()), (Some((400.0, Span::from(4.0), true)), Some(2400)));
        scene.revisit(History::undo).unwrap();
        assert_eq!(keys(&scene), Some((400.0, Span::from(4.0), false)));
        scene.revisit(History::undo).unwrap();
        assert_eq!((keys(&scene), scene.requested_count()), (None, Some(0)));
    }
}
