//! Loading the scene that a command's `SCENE` argument names, with its overrides.

use std::path::{Path, PathBuf};

#[cfg(feature = "files")]
use super::imports::add_import;
use super::strays::warn_of_strays;
#[cfg(feature = "files")]
use crate::files::read_image;
use crate::scene::{BUILT_IN, BuiltIn, Grow, Scene, SceneFile, Setting};
use crate::{Error, Result};

/// The name or path of a scene, and the overrides to apply to it.
#[derive(Clone, Debug)]
pub struct SceneRequest {
    /// A built-in name, a `.toml` scene, a `.csv` of balls or a `.snap` snapshot.
    pub source: PathBuf,
    /// Overrides of single keys, applied in order.
    pub settings: Vec<Setting>,
    /// A ball count that replaces the scene's own; see [`Scene::set_count`] and [`Scene::set_fed_count`].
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

    /// Reads the scene, its imports and its images, and applies the overrides. Without the feature `files`, only
    /// built-in scenes load.
    pub fn load(&self) -> Result<Scene> {
        let name = self.source.display().to_string();
        let scene = match self.file() {
            None => self.load_toml(&name, BuiltIn::find(&name)?.toml)?,
            Some(_) => self.load_file(&name)?,
        };
        self.complete(&name, scene)
    }

    /// As [`Self::load`], for a scene that the settings alone describe. `source` is only its name in messages, and the
    /// place that its paths are relative to.
    pub fn load_settings(&self) -> Result<Scene> {
        let name = self.source.display().to_string();
        self.complete(&name, self.with_imports(SceneFile::parse(&name, "", &self.settings)?)?)
    }

    /// Refuses a choice of `grow` that no count would follow.
    pub fn check_grow(grow: Option<Grow>, has_count: bool) -> Result<()> {
        if grow.is_some() && !has_count {
            return Err(Error::at("--grow", "it says how the world follows --balls; add that, or leave it out"));
        }
        Ok(())
    }

    fn complete(&self, name: &str, mut scene: Scene) -> Result<Scene> {
        scene.images.load(|path| read_image(&self.beside(path)))?;
        warn_of_strays(name, &scene);
        if let Some(count) = self.balls {
            self.apply_count(name, &mut scene, count)?;
        }
        Ok(scene)
    }

    fn apply_count(&self, name: &str, scene: &mut Scene, count: u64) -> Result<()> {
        if scene.fed_count().is_none() {
            scene.set_count(count, self.grow);
            return Ok(());
        } else if self.grow != Grow::default() {
            return Err(Error::at(name, "its emitters make smaller balls in the same world, so leave out --grow"));
        }
        scene.set_fed_count(count);
        if let Some(reached) = scene.fed_count().filter(|reached| reached.abs_diff(count) > count / 100 + 1) {
            log::warn!("{name}: about {reached} balls is the nearest that its emitters can come");
        }
        Ok(())
    }

    /// Where a `path` in the scene leads.
    fn beside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.source.parent().unwrap_or(Path::new("")).join(path)
    }

    pub(super) fn load_toml(&self, name: &str, text: &str) -> Result<Scene> {
        let file = SceneFile::parse(name, text, &self.settings)?;
        let SceneFile { scene, imports } = &file;
        if imports.is_empty()
            && *scene == (Scene { world: scene.world.clone(), images: scene.images.clone(), ..Scene::default() })
        {
            log::warn!("{name}: the scene is empty; add a [[ball]], a [[swarm]] or an [[import]]");
        }
        self.with_imports(file)
    }

    fn with_imports(&self, SceneFile { mut scene, imports }: SceneFile) -> Result<Scene> {
        imports.iter().try_for_each(|import| add_import(&self.beside(&import.file), &import.images, &mut scene))?;
        Ok(scene)
    }
}

#[cfg(not(feature = "files"))]
impl SceneRequest {
    fn load_file(&self, _: &str) -> Result<Scene> {
        Err(needs_files(&self.source))
    }
}

#[cfg(not(feature = "files"))]
fn read_image(path: &Path) -> Result<Vec<u8>> {
    Err(needs_files(path))
}

#[cfg(not(feature = "files"))]
fn add_import(path: &Path, _: &[crate::scene::ImageId], _: &mut Scene) -> Result<()> {
    Err(needs_files(path))
}

#[cfg(not(feature = "files"))]
fn needs_files(path: &Path) -> Error {
    Error::Unavailable(format!("{}: reading a file needs ballstorm's feature `files`", path.display()))
}
