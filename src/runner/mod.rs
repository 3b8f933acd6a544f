//! What every command does: open a scene, apply overrides, advance, and write outputs.

#[cfg(feature = "files")]
mod headless;
#[cfg(feature = "files")]
mod imports;
#[cfg(feature = "files")]
mod open;
#[cfg(feature = "files")]
mod outputs;
mod request;
#[cfg(feature = "files")]
mod series;
#[cfg(feature = "files")]
mod snapshot;
#[cfg(feature = "files")]
mod start;
mod strays;
#[cfg(feature = "files")]
mod timing;

#[cfg(feature = "files")]
pub(crate) use headless::{Batcher, Run, Summary};
#[cfg(feature = "files")]
pub use outputs::Outputs;
#[cfg(feature = "files")]
pub(crate) use outputs::Recording;
pub use request::SceneRequest;
#[cfg(feature = "files")]
pub(crate) use series::Series;
#[cfg(feature = "files")]
pub use series::parse_ids;
#[cfg(feature = "files")]
pub use snapshot::Snapshot;
#[cfg(feature = "files")]
pub(crate) use snapshot::write_state;
#[cfg(feature = "files")]
pub use start::Start;
#[cfg(feature = "files")]
pub use timing::time_on;
