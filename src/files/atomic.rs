//! Output files that are checked before the work starts, and replaced whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::draft_file::{self, DraftFile};
use crate::scene::Named;
use crate::{Error, Result};

/// In lower case, and empty where there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Checks each path, and gives it the format that its extension names.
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

/// A path that could be written when it was checked.
#[derive(Clone, Debug)]
pub struct Destination {
    shown: PathBuf,
    /// With links followed, so that writing through one keeps it.
    real: PathBuf,
    /// Where a result went instead. A report that is rewritten again and again replaces that one.
    stand_in: Arc<OnceLock<PathBuf>>,
}

impl Destination {
    /// Checks that a file can be written at `path`, and clears the drafts that killed runs left beside it.
    pub fn check(path: &Path) -> Result<Self> {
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

    /// For [`Draft::commit_numbered`]: the place of a file in the current folder, whatever is there now.
    pub fn numbered(name: &str) -> Self {
        Self::new(name.as_ref(), Path::new(".").join(name))
    }

    fn new(shown: &Path, real: PathBuf) -> Self {
        let destination = Self { shown: shown.into(), real, stand_in: Arc::default() };
        draft_file::clear_abandoned(destination.folder());
        destination
    }

    fn folder(&self) -> &Path {
        self.real.parent().unwrap_or(Path::new("."))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// Whether both name one file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.real == other.real
    }

    /// Whether `path` leads to the file that is there now.
    pub fn would_replace(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real == self.real)
    }

    /// Starts the new file beside the old one or, if that can no longer be done, elsewhere.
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

/// Windows cannot replace a file that is open, as it is in a spreadsheet. Nor can other systems on a Windows share.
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

    /// Puts the finished file in the old one's place. Failing that, it gets another name, which the error gives.
    pub fn commit(mut self) -> Result<()> {
        self.write(|out| out.flush())?;
        let file = self.file.get_mut();
        let Err(error) = file.rename(&self.destination.real, true) else { return Ok(()) };
        let cause = file.trouble.take().unwrap_or_else(|| error.to_string());
        let kept = match self.destination.stand_in.get() {
            Some(earlier) if file.rename(earlier, true).is_ok() => earlier.clone(),
            _ => self.name_with_number()?,
        };
        self.destination.stand_in.get_or_init(|| kept.clone());
        Err(self
            .destination
            .cannot_write(format_args!("{cause}; the result is kept as {}", shortened(&kept).display())))
    }

    /// Gives the finished file its name with the first number that no file has, as in `name-1.png`, and returns that.
    /// If it had to go to another folder, that is a whole path.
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
                Err(error) => file.move_on(error).map_err(|error| self.destination.cannot_write(error))?,
            }
        }
    }
}

/// Without the current folder in front.
fn shortened(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}
