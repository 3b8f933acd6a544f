//! The hidden file behind a draft. It is locked while its run lives, and moves on if its folder fails it.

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
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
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
        // Opened by `File`, a draft gets the usual permissions; a temporary file's would be 0600.
        let file = File::create_new(path)?;
        // A file system without locks gives none to `clear_abandoned` either.
        _ = file.lock();
        // Another run may have cleared it just before the lock. This error asks for another name.
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })
}

#[derive(Debug)]
pub(super) struct DraftFile {
    /// `None` once it has its name.
    file: Option<NamedTempFile>,
    /// Where it can still go, last first.
    refuges: Vec<PathBuf>,
    /// Why it first had to leave a folder.
    pub trouble: Option<String>,
}

impl DraftFile {
    /// Starts in `folder`, or failing that in the current one or the system's temporary one.
    pub fn start(folder: &Path) -> io::Result<Self> {
        let mut draft = Self { file: None, refuges: vec![std::env::temp_dir(), ".".into()], trouble: None };
        match create_in(folder) {
            Ok(file) => draft.file = Some(file),
            Err(error) => draft.move_on(error)?,
        }
        Ok(draft)
    }

    fn open(&self) -> io::Result<&NamedTempFile> {
        self.file.as_ref().ok_or_else(|| io::Error::other("the draft is already finished"))
    }

    /// A file system that has none refuses them, which must not cost the result.
    pub fn set_permissions(&self, permissions: fs::Permissions) {
        _ = self.open().and_then(|file| file.as_file().set_permissions(permissions));
    }

    /// Goes on in the next folder that takes all that was written so far. With none left, it returns the `cause`.
    pub fn move_on(&mut self, cause: io::Error) -> io::Result<()> {
        self.trouble.get_or_insert_with(|| cause.to_string());
        let copy_to = |folder: PathBuf| {
            let mut new = create_in(&folder)?;
            if let Some(mut old) = self.file.as_ref().map(NamedTempFile::as_file) {
                _ = new.as_file().set_permissions(old.metadata()?.permissions());
                old.rewind()?;
                io::copy(&mut old, new.as_file_mut())?;
            }
            io::Result::Ok(new)
        };
        let moved = std::iter::from_fn(|| self.refuges.pop()).find_map(|folder| copy_to(folder).ok());
        self.file = Some(moved.ok_or(cause)?);
        Ok(())
    }

    /// The path of `name` in the folder that it is in now.
    pub fn beside(&self, name: &Path) -> io::Result<PathBuf> {
        Ok(self.open()?.path().with_file_name(name))
    }

    /// Gives it its name once it is on the disk. After a failure it is still a draft.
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
                Err(error) if error.kind() != io::ErrorKind::Interrupted => self.move_on(error)?,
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
        let mut draft = DraftFile { refuges: vec![roomy.path().into()], ..DraftFile::start(full.path()).unwrap() };
        draft.write_all(b"first ").unwrap();
        // A handle that only reads fails as a full disk does.
        let file = draft.file.as_mut().unwrap();
        *file.as_file_mut() = File::open(file.path()).unwrap();
        draft.write_all(b"second").unwrap();
        draft.rename(&draft.beside("a.csv".as_ref()).unwrap(), false).unwrap();
        assert_eq!(fs::read(roomy.path().join("a.csv")).unwrap(), b"first second");
        assert_eq!(fs::read_dir(full.path()).unwrap().count(), 0);
    }
}
