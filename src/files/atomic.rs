//! Output files that are checked before the work starts, and replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
}

impl Destination {
    /// Checks that a file can be written at `path`, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<Self> {
        let refuse = |problem: &str| Error::at(path.display(), problem);
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let real = match (fs::metadata(path), folder.canonicalize(), path.file_name()) {
            (Ok(old), ..) if !old.is_file() => return Err(refuse("it is not an ordinary file; name a file")),
            (Ok(old), ..) if old.permissions().readonly() => return Err(refuse("it is read-only; name another file")),
            (Ok(_), ..) => path.canonicalize().map_err(|error| refuse(&error.to_string()))?,
            (_, Ok(folder), Some(name)) => folder.join(name),
            _ => return Err(refuse(&format!("the folder {} does not exist; create it first", folder.display()))),
        };
        let destination = Self { shown: path.into(), real };
        destination.draft()?;
        Ok(destination)
    }

    /// For [`Draft::commit_numbered`]: the place of a file in the current folder, whatever is there now.
    pub fn numbered(name: &str) -> Self {
        Self { shown: name.into(), real: Path::new(".").join(name) }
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

    /// Starts the new file beside the old one.
    pub fn draft(&self) -> Result<Draft> {
        let create = || {
            // Opened by `File`, a draft gets the usual permissions; a temporary file's would be 0600.
            let folder = self.real.parent().unwrap_or(Path::new("."));
            let file =
                tempfile::Builder::new().prefix(".ballstorm-").make_in(folder, |path| fs::File::create_new(path))?;
            if let Ok(old) = fs::metadata(&self.real) {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(file)
        };
        let file = create().map_err(|error| self.cannot_write(error))?;
        Ok(Draft { destination: self.clone(), file: BufWriter::with_capacity(1 << 18, file) })
    }

    fn cannot_write(&self, error: io::Error) -> Error {
        Error::at(self.shown.display(), format_args!("cannot write it: {error}"))
    }
}

/// A file being written. If it is dropped before [`Draft::commit`], the old file stays.
#[derive(Debug)]
pub struct Draft {
    destination: Destination,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    /// Appends what `write` writes.
    pub fn write<T>(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        write(&mut self.file).map_err(|error| self.destination.cannot_write(error))
    }

    /// Puts the finished file in the old one's place.
    pub fn commit(self) -> Result<()> {
        self.finish(|file, path| file.persist(path).map(drop).map_err(Into::into))
    }

    /// Gives the finished file its name with the first number that no file has, as in `name-1.png`, and returns that.
    pub fn commit_numbered(self) -> Result<PathBuf> {
        self.finish(|mut file, path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            for number in 1_u64.. {
                let name = format!("{stem}-{number}.{}", extension(path));
                match file.persist_noclobber(path.with_file_name(&name)) {
                    Ok(_) => return Ok(name.into()),
                    Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
                    Err(failed) => return Err(failed.error),
                }
            }
            Err(io::ErrorKind::AlreadyExists.into())
        })
    }

    fn finish<T>(self, place: impl FnOnce(NamedTempFile, &Path) -> io::Result<T>) -> Result<T> {
        let finish = || {
            let file = self.file.into_inner()?;
            file.as_file().sync_all()?;
            place(file, &self.destination.real)
        };
        finish().map_err(|error| self.destination.cannot_write(error))
    }
}
