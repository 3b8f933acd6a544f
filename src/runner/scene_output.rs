//! A scene in a `.toml` file, with its images beside it, and its balls in a CSV file if they are many.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::SceneRequest;
use super::open::SCENE_LIMIT_IN_MIB;
use crate::Result;
use crate::files::{CsvColumns, Destination, keep_image_beside, read_text};
use crate::platform::disk;
use crate::scene::write::to_toml;
use crate::scene::{Ball, ImageId, Images, Import, Scene, SceneFile, World};
use crate::sim::Simulation;

/// More balls than this go into a CSV file.
const MAX_LISTED_BALLS: usize = 100;

/// The scene that has these `balls` in the simulation's world.
pub fn scene_of(sim: &Simulation, balls: Vec<Ball>) -> Scene {
    Scene {
        world: sim.world().clone(),
        balls,
        copies: 0,
        swarms: Vec::new(),
        emitters: sim.emitters().to_vec(),
        sinks: sim.sinks().to_vec(),
        obstacles: sim.obstacles().to_vec(),
        player: sim.player().copied(),
        images: sim.images().clone(),
    }
}

/// Writes the balls as they are now, in their world. All else is written as it starts.
pub fn write_state_as_scene(sim: &Simulation, destination: &Destination) -> Result<()> {
    let is_listed = sim.count() as usize <= MAX_LISTED_BALLS;
    let scene = scene_of(sim, if is_listed { sim.read(0..sim.next_id())? } else { Vec::new() });
    let target = Target::read(destination)?;
    let import =
        (!is_listed).then(|| target.write_csv(sim.world(), sim.images(), |each| sim.read_all(each))).transpose()?;
    target.write(SceneFile { scene, imports: Vec::from_iter(import) })
}

/// Writes a scene, which must have no `copies`.
pub fn write_scene(mut scene: Scene, destination: &Destination) -> Result<()> {
    let target = Target::read(destination)?;
    let mut imports = Vec::new();
    if let Some((listed, old_imports)) = target.imports_that_give(&scene) {
        scene.balls.truncate(listed);
        imports = old_imports;
    } else if scene.balls.len() > MAX_LISTED_BALLS {
        let balls = std::mem::take(&mut scene.balls);
        imports.push(target.write_csv(&scene.world, &scene.images, |each| each(0, &balls))?);
    }
    target.write(SceneFile { scene, imports })
}

/// What takes runs of balls, each with its first id.
type EachRun<'a> = &'a mut dyn FnMut(u32, &[Ball]) -> Result<()>;

/// A scene file as it is before it is written.
struct Target<'a> {
    destination: &'a Destination,
    /// It is empty if there is no file yet.
    text: String,
    scene: Option<SceneFile>,
}

impl<'a> Target<'a> {
    fn read(destination: &'a Destination) -> Result<Self> {
        let path = destination.path();
        let text = if disk::is_file(path) { read_text(path, SCENE_LIMIT_IN_MIB)? } else { String::new() };
        Ok(Self { destination, scene: SceneFile::parse("", &text, &[]).ok(), text })
    }

    /// If the file's imports still give the balls of `scene`, returns how many it lists itself, and those imports.
    fn imports_that_give(&self, scene: &Scene) -> Option<(usize, Vec<Import>)> {
        let old = self.scene.as_ref().filter(|old| !old.imports.is_empty() && old.scene.world == scene.world)?;
        let mut loaded = SceneRequest::named(self.destination.path()).load().ok()?;
        let mut imports = old.imports.clone();
        for id in imports.iter_mut().flat_map(|import| &mut import.images) {
            *id = scene.images.find(loaded.images.get(*id)?)?;
        }
        loaded.number_images_as(&scene.images);
        (loaded.balls == scene.balls).then_some((old.scene.balls.len(), imports))
    }

    /// Writes the balls that `read` gives to a CSV file beside the scene. It replaces no file but the scene's own.
    fn write_csv(&self, world: &World, all_images: &Images, read: impl Fn(EachRun) -> Result<()>) -> Result<Import> {
        let mut images = Vec::new();
        if !all_images.is_empty() {
            read(&mut |_, balls| {
                for id in balls.iter().filter_map(|ball| ball.image) {
                    if !images.contains(&id) && all_images.get(id).is_some() {
                        images.push(id);
                    }
                }
                Ok(())
            })?;
        }
        let path = self.destination.path();
        let stem = path.file_stem().unwrap_or_default().display();
        let is_own = |name: &Path| self.scene.as_ref().is_some_and(|old| old.imports.iter().any(|it| it.file == name));
        let (mut name, mut number) = (PathBuf::from(format!("{stem}-balls.csv")), 1);
        while disk::is_taken(&path.with_file_name(&name)) && !is_own(&name) {
            number += 1;
            name = format!("{stem}-balls-{number}.csv").into();
        }
        let mut draft = Destination::check(&path.with_file_name(&name))?.draft()?;
        let columns = CsvColumns::of(world).with_images(&images);
        draft.write(|out| writeln!(out, "{}", columns.header()))?;
        read(&mut |id, balls| draft.write(|out| columns.write_rows(out, id, balls)))?;
        draft.commit().map(|()| Import { file: name, images })
    }

    fn write(&self, mut file: SceneFile) -> Result<()> {
        let imported = file.imports.iter().flat_map(|import| import.images.iter().copied());
        let used: HashSet<ImageId> = file.scene.image_ids().chain(imported).collect();
        for (image, index) in file.scene.images.files.iter_mut().zip(0..) {
            if used.contains(&ImageId(index)) {
                keep_image_beside(self.destination.path(), image)?;
            }
        }
        let mut draft = self.destination.draft()?;
        draft.write(|out| out.write_all(to_toml(&file, &self.text).as_bytes()))?;
        draft.commit()
    }
}
