//! The scenes that ship inside the program.

use crate::{Error, Result};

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
