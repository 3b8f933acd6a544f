//! Stands in for disk.rs in a browser: the files that the user has opened or saved, in memory.
//!
//! A browser gives files without their folders, so a path counts only by its last name.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

static FILES: Mutex<BTreeMap<OsString, Arc<[u8]>>> = Mutex::new(BTreeMap::new());

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Adds a file, in place of any other of its name.
pub fn put(path: &Path, bytes: &[u8]) {
    locked(&FILES).insert(path.file_name().unwrap_or_default().into(), bytes.into());
}

/// An open file. Like the system's, it can be read through a shared reference, and outlasts its name.
#[derive(Debug)]
pub struct File(Mutex<Cursor<Arc<[u8]>>>);

impl File {
    pub fn open(path: &Path) -> io::Result<Self> {
        let bytes = path.file_name().and_then(|name| locked(&FILES).get(name).cloned());
        let missing = || io::Error::new(io::ErrorKind::NotFound, "it must be opened or dropped along with the scene");
        Ok(Self(Cursor::new(bytes.ok_or_else(missing)?).into()))
    }
}

impl Read for &File {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        locked(&self.0).read(into)
    }
}

impl Seek for &File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        locked(&self.0).seek(to)
    }
}

pub fn size_of(file: &File) -> io::Result<u64> {
    Ok(locked(&file.0).get_ref().len() as u64)
}

pub fn is_file(path: &Path) -> bool {
    File::open(path).is_ok()
}

pub use is_file as is_taken;
