//! Loading the scene that a command's `SCENE` argument names, with its overrides.

use std::path::{Path, PathBuf};

use super::imports::{add_bare, add_import, count_strays};
use super::{Snapshot, Start};
use crate::files::{extension, read_text};
use crate::scene::{BUILT_IN, BuiltIn, Grow, Scene, SceneFile, Setting, World};
use crate::{Error, Result};

/// The size limit of a scene file. Parsing takes up to 200 times the file's size in memory, so long lists of balls
/// belong in an import.
const SCENE_LIMIT_IN_MIB: u64 = 16;

/// The name or path of a scene, and the overrides to apply to it.
#[derive(Clone, Debug)]
pub struct SceneRequest {
    /// A built-in name, a `.toml` scene, a `.csv` of balls or a `.snap` snapshot.
    pub source: PathBuf,
    /// Overrides of single keys, applied in order.
    pub settings: Vec<Setting>,
    /// A ball count that replaces the scene's own; see [`Scene::set_count`].
    pub balls: Option<u64>,
    /// How the world is resized when `balls` changes the count.
    pub grow: Grow,
}

impl Default for SceneRequest {
    fn default() -> Self {
        Self::named(BUILT_IN[0].name)
    }
}

impl SceneRequest {
    /// A request for this scene with no overrides.
    pub fn named(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), settings: Vec::new(), balls: None, grow: Grow::default() }
    }

    /// The built-in name, or the file name without its folder.
    pub fn name(&self) -> String {
        self.source.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The scene's file, or `None` for a built-in scene.
    pub fn file(&self) -> Option<&Path> {
        (self.source.extension().is_some() || self.source.components().count() > 1).then_some(&self.source)
    }

    /// Like [`Self::load`], but also accepts a snapshot.
    pub fn start(&self) -> Result<Start> {
        if extension(&self.source) != "snap" {
            return self.load().map(Start::from);
        }
        if self.balls.is_some() {
            return Err(Error::at("--balls", "a snapshot's balls are already made; leave it out"));
        }
        let mut snapshot = Snapshot::open(&self.source)?;
        for setting in &self.settings {
            set_live_key(&mut snapshot.world, setting)?;
        }
        Ok(Start::Snapshot(Box::new(snapshot)))
    }

    /// Reads the scene and its imports, and applies the overrides.
    pub fn load(&self) -> Result<Scene> {
        let name = self.source.display().to_string();
        let mut scene = match extension(&self.source).as_str() {
            "toml" => self.load_toml(&name, &read_text(&self.source, SCENE_LIMIT_IN_MIB)?)?,
            "csv" | "tsv" => self.load_csv(&name)?,
            "snap" => {
                return Err(Error::at(name, "a snapshot has a fixed count, so it cannot be used here; name a scene"));
            }
            _ if self.file().is_none() => self.load_toml(&name, BuiltIn::find(&name).map_err(Error::Input)?.toml)?,
            _ => return Err(Error::at(name, "a scene is a built-in name, or a .toml, .csv or .snap file")),
        };
        warn_of_strays(&name, &scene);
        if let Some(count) = self.balls {
            scene.set_count(count, self.grow);
        }
        Ok(scene)
    }

    fn load_toml(&self, name: &str, text: &str) -> Result<Scene> {
        let SceneFile { mut scene, imports } = SceneFile::parse(name, text, &self.settings)?;
        if imports.is_empty() && scene == (Scene { world: scene.world.clone(), ..Scene::default() }) {
            log::warn!("{name}: the scene is empty; add a [[ball]], a [[swarm]] or an [[import]]");
        }
        let folder = self.source.parent().unwrap_or(Path::new(""));
        imports.iter().try_for_each(|file| add_import(&folder.join(file), &mut scene))?;
        Ok(scene)
    }

    /// Loads a CSV file into the default world, which is enlarged to hold the balls unless a setting gives its size.
    fn load_csv(&self, name: &str) -> Result<Scene> {
        let mut scene = SceneFile::parse(name, "", &self.settings)?.scene;
        let has_size = scene.world.size != World::default().size
            || self.settings.iter().any(|setting| setting.world_key() == Some("size"));
        add_bare(&self.source, &mut scene, !has_size).map(|()| scene)
    }
}

/// Applies a setting to a snapshot's world. Only keys that may change during a run are allowed.
fn set_live_key(world: &mut World, setting: &Setting) -> Result<()> {
    // Start from the stored gravity, because a setting may change only one of its components.
    let stored = format!("world.gravity = {:?}", world.gravity.to_array());
    let given = || SceneFile::parse("", &stored, std::slice::from_ref(setting)).map(|file| file.scene.world);
    match setting.world_key().unwrap_or_default() {
        "gravity" => world.gravity = given()?.gravity,
        "bounce_stop" => world.bounce_stop = given()?.bounce_stop,
        "drag" => world.drag = given()?.drag,
        "collisions" => world.collisions = given()?.collisions,
        "contact_friction" => world.contact_friction = given()?.contact_friction,
        "overlap" => world.overlap = given()?.overlap,
        "substeps" => world.substeps = given()?.substeps,
        "background" => world.background = given()?.background,
        _ => return Err(Error::at(&setting.origin, "a snapshot is already made, so this cannot change; leave it out")),
    }
    Ok(())
}

fn warn_of_strays(name: &str, Scene { world, balls, .. }: &Scene) {
    if let count @ 1.. = count_strays(world, balls) {
        log::warn!(
            "{name}: {count} of the balls start outside the {}x{} world, and are moved inside",
            world.size.x,
            world.size.y
        );
    }
}
