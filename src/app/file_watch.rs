//! Notices when a scene's file changes on disk, by polling its metadata.

use std::path::Path;
use std::time::{Duration, SystemTime};

use web_time::Instant;

/// A change is reported once the file has stayed the same for this long, so that it is not read half written.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Version {
    modified: SystemTime,
    bytes: u64,
}

fn version_of(file: Option<&Path>) -> Option<Version> {
    let metadata = file?.metadata().ok()?;
    Some(Version { modified: metadata.modified().ok()?, bytes: metadata.len() })
}

#[derive(Debug)]
pub struct FileWatch {
    /// The version that was last loaded or reported.
    loaded: Option<Version>,
    /// The version that the last poll found.
    polled: Option<Version>,
    polled_at: Instant,
}

impl FileWatch {
    /// Starts from the file as it is now. `file` is `None` for a built-in scene, which never changes.
    pub fn new(file: Option<&Path>) -> Self {
        let version = version_of(file);
        Self { loaded: version, polled: version, polled_at: Instant::now() }
    }

    /// Returns true once for each new version of the file.
    pub fn poll(&mut self, file: Option<&Path>) -> bool {
        if self.polled_at.elapsed() < POLL_INTERVAL {
            return false;
        }
        let version = version_of(file);
        let previous = std::mem::replace(&mut self.polled, version);
        self.polled_at = Instant::now();
        version.is_some() && version == previous && std::mem::replace(&mut self.loaded, version) != version
    }
}
