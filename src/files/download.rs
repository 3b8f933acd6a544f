//! Stands in for atomic.rs in a browser, where a finished file becomes a download.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::platform::{disk, page};
use crate::{Error, Result};

/// The name of a download.
#[derive(Clone, Debug)]
pub struct Destination(PathBuf);

impl Destination {
    pub fn check(path: &Path) -> Result<Self> {
        Self::resolve(path)
    }

    pub(super) fn resolve(path: &Path) -> Result<Self> {
        Ok(Self(path.into()))
    }

    pub fn numbered(name: &str) -> Self {
        Self(name.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    pub fn would_replace(&self, path: &Path) -> bool {
        self.0 == path
    }

    pub fn draft(&self) -> Result<Draft> {
        Ok(Draft { path: self.0.clone(), bytes: Bytes::default() })
    }
}

/// Bytes whose growth fails with an error, not an abort, when the page runs out of memory.
#[derive(Debug, Default)]
struct Bytes(Vec<u8>);

impl Write for Bytes {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(more.len())?;
        self.0.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file being written. If it is dropped before [`Draft::commit`], nothing is downloaded.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    bytes: Bytes,
}

impl Draft {
    /// Appends what `write` writes.
    pub fn write<T>(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        write(&mut self.bytes).map_err(|error| self.cannot_write(error))
    }

    pub(super) fn lend(&self) -> Result<PathBuf> {
        Err(self.cannot_write("a page can start no other program"))
    }

    pub(super) fn cannot_write(&self, cause: impl Display) -> Error {
        Error::at(self.path.display(), format_args!("cannot write it: {cause}"))
    }

    /// Downloads the file, and keeps a copy, because a saved scene is read again with the files beside it.
    pub fn commit(self) -> Result<()> {
        disk::put(&self.path, &self.bytes.0);
        self.commit_numbered().map(drop)
    }

    /// Downloads the file. The browser adds a number to its name if that is taken.
    pub fn commit_numbered(self) -> Result<PathBuf> {
        page::deliver(&self.path.to_string_lossy(), &self.bytes.0);
        Ok(self.path)
    }
}
