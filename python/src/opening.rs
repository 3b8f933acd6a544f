//! From the arguments of `Simulation` to what a run starts from.

use std::path::PathBuf;

use ballstorm::Result;
use ballstorm::runner::{SceneRequest, Start};
use ballstorm::scene::{BUILT_IN, Grow, Named, Setting, parse_count};
use pyo3::prelude::*;

/// The names of the built-in scenes.
#[pyfunction]
pub fn scenes() -> Vec<&'static str> {
    BUILT_IN.iter().map(|scene| scene.name).collect()
}

/// Each of the `settings` is the path, the value and the origin of a [`Setting`]. Without a `source`, they are the whole
/// scene.
pub fn open(
    source: Option<PathBuf>,
    settings: Vec<(String, String, String)>,
    balls: Option<&str>,
    grow: Option<&str>,
) -> Result<Start> {
    let (balls, grow) = (balls.map(parse_count).transpose()?, grow.map(Grow::from_name).transpose()?);
    SceneRequest::check_grow(grow, balls.is_some())?;
    let settings = settings.into_iter().map(|(path, value, origin)| Setting { path, value, origin }).collect();
    let request = SceneRequest { source: "the scene".into(), settings, balls, grow: grow.unwrap_or_default() };
    match source {
        Some(source) => SceneRequest { source, ..request }.start(),
        None => request.load_settings().map(Start::from),
    }
}
