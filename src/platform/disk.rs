//! Reading the system's files. memory_disk.rs stands in for this in a browser.

pub use std::fs::File;
use std::io;
use std::path::Path;

pub fn size_of(file: &File) -> io::Result<u64> {
    file.metadata().map(|metadata| metadata.len())
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
