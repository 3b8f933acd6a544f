//! A scene in a `.toml` file, with its balls in a CSV file beside it if they are many.

use std::path::{Path, PathBuf};

use super::SceneRequest;
use super::open::SCENE_LIMIT_IN_MIB;
use crate::Result;
use crate::files::{CSV_HEADER, Destination, Draft, read_text, write_csv_rows};
use crate::scene::write::to_toml;
use crate::scene::{Scene, SceneFile};
use crate::sim::Simulation;

/// More balls than this go into a CSV file.
const MAX_LISTED_BALLS: usize = 100;

/// Writes the balls as they are now, in their world. All else is written as it starts.
pub fn write_state_as_scene(sim: &Simulation, destination: &Destination) -> Result<()> {
    let is_listed = sim.count() as usize <= MAX_LISTED_BALLS;
    let scene = Scene {
        world: sim.world().clone(),
        balls: if is_listed { sim.read(0..sim.next_id())? } else { Vec::new() },
        copies: 0,
        swarms: Vec::new(),
        emitters: sim.emitters().to_vec(),
        sinks: sim.sinks().to_vec(),
        obstacles: sim.obstacles().to_vec(),
        player: sim.player().copied(),
    };
    let target = Target::read(destination)?;
    let rows = |draft: &mut Draft| sim.read_all(|id, balls| draft.write(|out| write_csv_rows(out, id, balls)));
    let imports = if is_listed { Vec::new() } else { vec![target.write_csv(rows)?] };
    target.write(&SceneFile { scene, imports })
}

/// Writes a scene, which must have no `copies`.
pub fn write_scene(mut scene: Scene, destination: &Destination) -> Result<()> {
    let target = Target::read(destination)?;
    let has_same_balls = |old: &&SceneFile| {
        !old.imports.is_empty()
            && old.scene.world == scene.world
            && SceneRequest::named(destination.path()).load().is_ok_and(|old| old.balls == scene.balls)
    };
    let mut imports = Vec::new();
    if let Some(old) = target.scene.as_ref().filter(has_same_balls) {
        scene.balls.truncate(old.scene.balls.len());
        imports.clone_from(&old.imports);
    } else if scene.balls.len() > MAX_LISTED_BALLS {
        let balls = std::mem::take(&mut scene.balls);
        imports.push(target.write_csv(|draft| draft.write(|out| write_csv_rows(out, 0, &balls)))?);
    }
    target.write(&SceneFile { scene, imports })
}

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
        let text = if path.is_file() { read_text(path, SCENE_LIMIT_IN_MIB)? } else { String::new() };
        Ok(Self { destination, scene: SceneFile::parse("", &text, &[]).ok(), text })
    }

    /// Writes a CSV file beside the scene, and returns its name. It replaces no file but the scene's own.
    fn write_csv(&self, write_rows: impl FnOnce(&mut Draft) -> Result<()>) -> Result<PathBuf> {
        let path = self.destination.path();
        let stem = path.file_stem().unwrap_or_default().display();
        let is_own = |name: &Path| self.scene.as_ref().is_some_and(|old| old.imports.iter().any(|file| file == name));
        let (mut name, mut number) = (PathBuf::from(format!("{stem}-balls.csv")), 1);
        while path.with_file_name(&name).exists() && !is_own(&name) {
            number += 1;
            name = format!("{stem}-balls-{number}.csv").into();
        }
        let mut draft = Destination::check(&path.with_file_name(&name))?.draft()?;
        draft.write(|out| writeln!(out, "{CSV_HEADER}"))?;
        write_rows(&mut draft)?;
        draft.commit().map(|()| name)
    }

    fn write(&self, file: &SceneFile) -> Result<()> {
        let mut draft = self.destination.draft()?;
        draft.write(|out| out.write_all(to_toml(file, &self.text).as_bytes()))?;
        draft.commit()
    }
}
