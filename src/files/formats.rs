//! Choosing a file's format by its extension.

use std::path::{Path, PathBuf};

use super::Destination;
use crate::scene::Named;
use crate::{Error, Result};

/// The path's extension in lower case, or an empty string if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Checks that each path can be written, and pairs it with the format that its extension names.
pub fn destinations<F: Named>(paths: &[PathBuf]) -> Result<Vec<(Destination, F)>> {
    let mut known: Vec<String> = F::NAMES.iter().map(|(name, _)| format!(".{name}")).collect();
    let last = known.pop().unwrap_or_default();
    let remedy = format!("the extension chooses the format; use {} or {last}", known.join(", "));
    let check = |path: &PathBuf| {
        let format = F::from_name(&extension(path)).map_err(|_| Error::at(path.display(), &remedy))?;
        Ok((Destination::check(path)?, format))
    };
    paths.iter().map(check).collect()
}
