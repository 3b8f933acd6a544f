//! What every command does: open a scene, apply overrides, advance, and write outputs.

mod headless;
mod open;
mod outputs;
mod series;

pub use headless::{Batcher, Run, Summary};
pub use open::SceneRequest;
pub use outputs::Outputs;
pub use series::{Series, parse_ids};
