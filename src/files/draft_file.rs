//! The hidden file that holds a draft. It stays locked while its process lives, and moves to a fallback folder if
//! writing fails.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const PREFIX: &str = ".ballstorm-";
const RANDOM_LETTERS: usize = 12;
const SUFFIX: &str = ".draft";

/// Deletes the drafts in `folder` that no run has locked. The system drops a lock however its process ends.
pub(super) fn clear_abandoned(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_circumfix(PREFIX, SUFFIX));
        random.is_some_and(|random| random.len() == RANDOM_LETTERS && random.bytes().all(|c| c.is_ascii_alphanumeric()))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// A new, locked file in `folder`, which is deleted when it is dropped.
pub(super) fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX).make_in(folder, |path| {
        // Creating it with `File` gives the usual permissions, where `tempfile` would give 0600.
        let file = File::create_new(path)?;
        // A failure is harmless: without locks, `clear_abandoned` cannot lock the file either, and leaves it.
        _ = file.lock();
        // Another run may have deleted the file just before the lock. This error makes `tempfile` try another name.
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })
}

#[derive(Debug)]
pub(super) struct DraftFile {
    /// The temporary file, or `None` once it has been renamed.
    file: Option<NamedTempFile>,
    /// The fallback folders that have not been tried. They are taken from the end.
    fallback_folders: Vec<PathBuf>,
    /// The error that first forced the draft out of a folder.
    pub first_error: Option<String>,
}

impl DraftFile {
    /// Creates the file in `folder`, or failing that in the current folder or the system's temporary folder.
    pub fn start(folder: &Path) -> io::Result<Self> {
        let mut draft =
            Self { file: None, fallback_folders: vec![std::env::temp_dir(), ".".into()], first_error: None };
        match create_in(folder) {
            Ok(file) => draft.file = Some(file),
            Err(error) => draft.relocate(error)?,
        }
        Ok(draft)
    }

    fn open(&self) -> io::Result<&NamedTempFile> {
        self.file.as_ref().ok_or_else(|| io::Error::other("the draft is already finished"))
    }

    /// Sets the permissions if possible. Some file systems have none, which must not make the write fail.
    pub fn set_permissions(&self, permissions: fs::Permissions) {
        _ = self.open().and_then(|file| file.as_file().set_permissions(permissions));
    }

    /// Copies what has been written to the next fallback folder that accepts it, and continues there. Returns `cause`
    /// as the error if no folder is left.
    pub fn relocate(&mut self, cause: io::Error) -> io::Result<()> {
        self.first_error.get_or_insert_with(|| cause.to_string());
        let copy_to = |folder: PathBuf| {
            let mut new = create_in(&folder)?;
            if let Some(mut old) = self.file.as_ref().map(NamedTempFile::as_file) {
                _ = new.as_file().set_permissions(old.metadata()?.permissions());
                old.rewind()?;
                io::copy(&mut old, new.as_file_mut())?;
            }
            io::Result::Ok(new)
        };
        let moved = std::iter::from_fn(|| self.fallback_folders.pop()).find_map(|folder| copy_to(folder).ok());
        self.file = Some(moved.ok_or(cause)?);
        Ok(())
    }

    /// The file's full path, for another program to write it.
    pub fn lend(&self) -> io::Result<PathBuf> {
        let file = self.open()?;
        // On Windows the lock would keep that program out. There, its own handle keeps the file from being deleted.
        if cfg!(windows) {
            _ = file.as_file().unlock();
        }
        std::path::absolute(file.path())
    }

    /// The path of `name` in the draft's current folder.
    pub fn beside(&self, name: &Path) -> io::Result<PathBuf> {
        Ok(self.open()?.path().with_file_name(name))
    }

    /// Syncs the file to disk and renames it to `path`. After a failure it is still a draft.
    pub fn rename(&mut self, path: &Path, replaces: bool) -> io::Result<()> {
        self.open()?.as_file().sync_all()?;
        let renamed =
            self.file.take().map(|file| if replaces { file.persist(path) } else { file.persist_noclobber(path) });
        renamed.transpose().map(drop).map_err(|failed| {
            self.file = Some(failed.file);
            failed.error
        })
    }
}

impl Write for DraftFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.open()?.as_file().write(bytes) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => self.relocate(error)?,
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_cannot_grow_goes_on_elsewhere_with_all_its_bytes() {
        let [full, roomy] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let mut draft =
            DraftFile { fallback_folders: vec![roomy.path().into()], ..DraftFile::start(full.path()).unwrap() };
        draft.write_all(b"first ").unwrap();
        // Writes to a read-only handle fail, which simulates a full disk.
        let file = draft.file.as_mut().unwrap();
        *file.as_file_mut() = File::open(file.path()).unwrap();
        draft.write_all(b"second").unwrap();
        draft.rename(&draft.beside("a.csv".as_ref()).unwrap(), false).unwrap();
        assert_eq!(fs::read(roomy.path().join("a.csv")).unwrap(), b"first second");
        assert_eq!(fs::read_dir(full.path()).unwrap().count(), 0);
    }
}
