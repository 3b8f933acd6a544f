//! What every command does: open a scene, apply overrides, advance, and write outputs.

#[cfg(feature = "files")]
mod clip;
#[cfg(feature = "files")]
mod encoder;
#[cfg(feature = "files")]
mod framing;
#[cfg(feature = "files")]
mod headless;
#[cfg(feature = "files")]
mod ids;
#[cfg(feature = "files")]
mod imports;
#[cfg(feature = "files")]
mod open;
#[cfg(feature = "files")]
mod outputs;
#[cfg(feature = "files")]
mod paint;
#[cfg(feature = "files")]
mod recording;
mod request;
#[cfg(feature = "files")]
mod scene_output;
#[cfg(feature = "files")]
mod series;
#[cfg(feature = "files")]
mod snapshot;
#[cfg(feature = "files")]
mod start;
mod stats;
mod strays;
#[cfg(feature = "files")]
mod timing;
#[cfg(feature = "files")]
mod trace;

#[cfg(feature = "files")]
pub(crate) use clip::Clip;
#[cfg(feature = "files")]
pub(crate) use encoder::Encoder;
#[cfg(feature = "files")]
pub use framing::{Framing, parse_view};
#[cfg(feature = "files")]
pub use headless::Batcher;
#[cfg(feature = "files")]
pub(crate) use headless::{Run, Summary};
#[cfg(feature = "files")]
pub(crate) use ids::Ids;
#[cfg(feature = "files")]
pub use ids::parse_ids;
#[cfg(feature = "files")]
pub use outputs::Outputs;
#[cfg(feature = "files")]
pub(crate) use paint::Painting;
#[cfg(feature = "files")]
pub(crate) use recording::Recording;
pub use request::SceneRequest;
#[cfg(browser)]
pub(crate) use scene_output::scene_of;
#[cfg(feature = "files")]
pub(crate) use scene_output::{write_scene, write_state_as_scene};
#[cfg(feature = "files")]
pub(crate) use series::Series;
#[cfg(feature = "files")]
pub use snapshot::Snapshot;
#[cfg(feature = "files")]
pub(crate) use snapshot::write_state;
#[cfg(feature = "files")]
pub use start::Start;
pub use stats::{Statistic, Stats};
#[cfg(feature = "files")]
pub use timing::time_on;
#[cfg(feature = "files")]
pub(crate) use trace::Trace;
