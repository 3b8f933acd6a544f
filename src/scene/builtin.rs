//! The scenes and the images that ship inside the program.

use include_dir::{Dir, include_dir};

use crate::{Error, Result};

/// A path that starts with this names an image inside the program, so a printed built-in scene works in any folder.
pub(super) const IMAGE_PREFIX: &str = "builtin:";
static IMAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes/images");

/// An ordinary scene file, embedded.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The name that commands take.
    pub name: &'static str,
    /// The file's text.
    pub toml: &'static str,
}

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, toml: include_str!(concat!("../../scenes/", $name, ".toml")) }),*]
    };
}

/// Every built-in scene. The first is the default, except in the window.
pub const BUILT_IN: &[BuiltIn] = built_in![
    "swarm",
    "storm",
    "classic",
    "gas",
    "cradle",
    "ramp",
    "shapes",
    "galton",
    "hourglass",
    "drum",
    "cascade",
    "jump",
    "blocks",
    "platformer",
    "empty"
];

impl BuiltIn {
    /// The scene of this name, in any letter case.
    pub fn find(name: &str) -> Result<Self> {
        let found = BUILT_IN.iter().find(|scene| scene.name.eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| Error::Input(super::unknown("scene", name, BUILT_IN.iter().map(|scene| scene.name))))
    }

    /// A one-line description, taken from the comment on the file's first line.
    pub fn summary(&self) -> &'static str {
        self.toml.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

/// The PNG of this name in `scenes/images`.
pub(super) fn built_in_image(name: &str) -> Result<&'static [u8]> {
    let all = || IMAGES.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".png")?, file.contents())));
    let found = all().find(|&(own, _)| own == name).map(|(_, bytes)| bytes);
    found.ok_or_else(|| Error::Input(super::unknown("built-in image", name, all().map(|(name, _)| name))))
}
