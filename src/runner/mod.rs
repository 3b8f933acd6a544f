//! What every command does: open a scene, apply overrides, advance, and write outputs.

mod headless;
mod imports;
mod open;
mod outputs;
mod series;
mod snapshot;
mod start;

pub use headless::{Batcher, Run, Summary};
pub use open::SceneRequest;
pub use outputs::{Outputs, Recording};
pub use series::{Series, parse_ids};
pub use snapshot::{Snapshot, write_state};
pub use start::Start;
