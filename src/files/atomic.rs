//! Output files that are checked before the work starts, and replaced whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::draft_file::{self, DraftFile};
use crate::{Error, Result};

/// A path that could be written when it was checked.
#[derive(Clone, Debug)]
pub struct Destination {
    shown: PathBuf,
    /// The path with symbolic links resolved, so that writing through a link does not replace the link.
    real: PathBuf,
    /// Where a result was saved when it could not be moved to `real`. Later failures reuse this path, so a report that
    /// is rewritten many times leaves only one extra file.
    fallback_path: Arc<OnceLock<PathBuf>>,
}

impl Destination {
    /// Checks that a file can be written at `path`, and clears the drafts that killed runs left beside it.
    pub fn check(path: &Path) -> Result<Self> {
        Self::resolve(path).inspect(|destination| draft_file::clear_abandoned(destination.folder()))
    }

    /// As [`Self::check`], but it leaves old drafts, since finding them takes long in a folder of many files.
    pub(super) fn resolve(path: &Path) -> Result<Self> {
        let refuse = |problem: &str| Error::at(path.display(), problem);
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let real = match (fs::metadata(path), folder.canonicalize(), path.file_name()) {
            (Ok(old), ..) if !old.is_file() => return Err(refuse("it is not an ordinary file; name a file")),
            (Ok(old), ..) if old.permissions().readonly() => return Err(refuse("it is read-only; name another file")),
            (Ok(_), ..) if is_in_use(path) => {
                return Err(refuse("another program has it open; close it there, or name another file"));
            }
            (Ok(_), ..) => path.canonicalize().map_err(|error| refuse(&error.to_string()))?,
            (_, Ok(folder), Some(name)) => folder.join(name),
            _ => return Err(refuse(&format!("the folder {} does not exist; create it first", folder.display()))),
        };
        let destination = Self::new(path, real);
        draft_file::create_in(destination.folder()).map_err(|error| destination.cannot_write(error))?;
        Ok(destination)
    }

    /// A destination in the current folder for [`Draft::commit_numbered`]. It is not checked, because no existing file
    /// will be replaced.
    pub fn numbered(name: &str) -> Self {
        draft_file::clear_abandoned(".".as_ref());
        Self::new(name.as_ref(), Path::new(".").join(name))
    }

    fn new(shown: &Path, real: PathBuf) -> Self {
        Self { shown: shown.into(), real, fallback_path: Arc::default() }
    }

    fn folder(&self) -> &Path {
        self.real.parent().unwrap_or(Path::new("."))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// Whether both destinations are the same file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.real == other.real
    }

    /// Whether writing this destination would replace the existing file at `path`.
    pub fn would_replace(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real == self.real)
    }

    /// Starts a draft in the destination's folder, or in a fallback folder if that can no longer be written.
    pub fn draft(&self) -> Result<Draft> {
        let file = DraftFile::start(self.folder()).map_err(|error| self.cannot_write(error))?;
        if let Some(old) = fs::metadata(&self.real).ok().filter(fs::Metadata::is_file) {
            file.set_permissions(old.permissions());
        }
        Ok(Draft { destination: self.clone(), file: BufWriter::with_capacity(1 << 18, file) })
    }

    fn cannot_write(&self, error: impl Display) -> Error {
        Error::at(self.shown.display(), format_args!("cannot write it: {error}"))
    }
}

/// Whether another program has the file open in a way that prevents replacing it, as a spreadsheet does on Windows. The
/// same happens on other systems for a file on a Windows share.
fn is_in_use(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let mut options = fs::File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
    options.write(true).open(path).is_err_and(|error| {
        error.kind() == io::ErrorKind::ResourceBusy
            || (cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION))
    })
}

/// A file being written. If it is dropped before [`Draft::commit`], the old file stays.
#[derive(Debug)]
pub struct Draft {
    destination: Destination,
    file: BufWriter<DraftFile>,
}

impl Draft {
    /// Appends what `write` writes.
    pub fn write<T>(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        write(&mut self.file).map_err(|error| self.destination.cannot_write(error))
    }

    /// The path of the hidden file, for another program to write it.
    pub(super) fn lend(&self) -> Result<PathBuf> {
        self.file.get_ref().lend().map_err(|error| self.cannot_write(error))
    }

    /// The error for a failure to write this file.
    pub(super) fn cannot_write(&self, cause: impl Display) -> Error {
        self.destination.cannot_write(cause)
    }

    /// Renames the finished file over the destination. If that fails, the file is kept under a numbered name, which the
    /// error reports.
    pub fn commit(mut self) -> Result<()> {
        self.write(|out| out.flush())?;
        let file = self.file.get_mut();
        let Err(error) = file.rename(&self.destination.real, true) else { return Ok(()) };
        let cause = file.first_error.take().unwrap_or_else(|| error.to_string());
        let kept = match self.destination.fallback_path.get() {
            Some(earlier) if file.rename(earlier, true).is_ok() => earlier.clone(),
            _ => self.name_with_number()?,
        };
        self.destination.fallback_path.get_or_init(|| kept.clone());
        Err(self
            .destination
            .cannot_write(format_args!("{cause}; the result is kept as {}", shortened(&kept).display())))
    }

    /// Saves the finished file under the first unused numbered name, such as `name-1.png`, and returns that name. If
    /// the file had to go to a fallback folder, the result is its full path.
    pub fn commit_numbered(mut self) -> Result<PathBuf> {
        self.write(|out| out.flush())?;
        let folder = std::path::absolute(self.destination.folder()).unwrap_or_default();
        self.name_with_number().map(|named| named.strip_prefix(folder).unwrap_or(&named).into())
    }

    fn name_with_number(&mut self) -> Result<PathBuf> {
        let (file, wanted) = (self.file.get_mut(), &self.destination.real);
        let mut number = 1_u64;
        loop {
            let mut name = PathBuf::from(format!("{}-{number}", wanted.file_stem().unwrap_or_default().display()));
            name.add_extension(wanted.extension().unwrap_or_default());
            match file.beside(&name).and_then(|path| file.rename(&path, false).map(|()| path)) {
                Ok(path) => return Ok(path),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => file.relocate(error).map_err(|error| self.destination.cannot_write(error))?,
            }
        }
    }
}

/// The path relative to the current folder, if it is inside that folder.
fn shortened(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use tempfile::tempdir;

    use super::*;

    #[test]
    fn a_file_that_is_rewritten_in_vain_has_one_fallback() {
        let folder = tempdir().unwrap();
        let destination = Destination::check(&folder.path().join("soak.v2.json")).unwrap();
        fs::create_dir(destination.path()).unwrap();
        for text in ["early", "late"] {
            let mut draft = destination.draft().unwrap();
            draft.write(|out| out.write_all(text.as_bytes())).unwrap();
            let error = draft.commit().unwrap_err().to_string();
            assert!(error.contains("soak.v2.json: cannot write it") && error.contains("soak.v2-1.json"), "{error}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert_eq!(fs::read_to_string(folder.path().join("soak.v2-1.json")).unwrap(), "late");
    }

    #[test]
    fn a_numbered_file_never_replaces_another() {
        let folder = tempdir().unwrap();
        let destination = Destination::check(&folder.path().join("shot.png")).unwrap();
        fs::write(folder.path().join("shot-2.png"), "precious").unwrap();
        let names = [destination.draft(), destination.draft()].map(|draft| draft.unwrap().commit_numbered().unwrap());
        assert_eq!(names.map(|name| name.display().to_string()), ["shot-1.png", "shot-3.png"]);
        assert_eq!(fs::read_to_string(folder.path().join("shot-2.png")).unwrap(), "precious");
    }
}
