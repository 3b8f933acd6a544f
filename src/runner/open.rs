//! Opening the file that a request names.

use super::imports::add_bare;
use super::request::SceneRequest;
use super::snapshot::Snapshot;
use super::start::Start;
use crate::files::{extension, read_text};
use crate::scene::{Scene, SceneFile, Setting, World};
use crate::{Error, Result};

/// The size limit of a scene file. Parsing takes up to 200 times the file's size in memory, so long lists of balls
/// belong in an import.
pub(super) const SCENE_LIMIT_IN_MIB: u64 = 16;

impl SceneRequest {
    /// Like [`Self::load`], but also accepts a snapshot.
    pub fn start(&self) -> Result<Start> {
        if extension(&self.source) != "snap" {
            return self.load().map(Start::from);
        }
        if self.balls.is_some() {
            return Err(Error::at(
                self.source.display(),
                "a snapshot's balls are already made, so their count cannot change",
            ));
        }
        let mut snapshot = Snapshot::open(&self.source)?;
        for setting in &self.settings {
            set_live_key(&mut snapshot.world, setting)?;
        }
        Ok(Start::Snapshot(Box::new(snapshot)))
    }

    pub(super) fn load_file(&self, name: &str) -> Result<Scene> {
        match extension(&self.source).as_str() {
            "toml" => self.load_toml(name, &read_text(&self.source, SCENE_LIMIT_IN_MIB)?),
            "csv" | "tsv" => self.load_csv(name),
            "snap" => Err(Error::at(name, "a snapshot has a fixed count, so it cannot be used here; name a scene")),
            _ => Err(Error::at(name, "a scene is a built-in name, or a .toml, .csv or .snap file")),
        }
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
    let refusal = || Error::at(&setting.origin, "a snapshot is already made, so this cannot change; leave it out");
    let key = setting.world_key().filter(|&key| key != "backdrop").ok_or_else(refusal)?;
    // Start from the stored gravity, because a setting may change only one of its components.
    let stored = format!("world.gravity = {:?}", world.gravity.to_array());
    let given = SceneFile::parse("", &stored, std::slice::from_ref(setting))?.scene.world;
    // A world's fields have the names of its keys, so JSON can copy the one that was set.
    let mut fields = serde_json::json!(world);
    match serde_json::json!(given).get(key) {
        Some(value) => fields[key] = value.clone(),
        // Some keys are left out while they have their defaults.
        None => _ = fields.as_object_mut().map(|fields| fields.remove(key)),
    }
    let changed = serde_json::from_value(fields).ok().filter(|changed| world.with_live_keys(changed) == *changed);
    changed.map(|changed| *world = changed).ok_or_else(refusal)
}
