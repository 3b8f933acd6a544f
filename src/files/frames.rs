//! Writing a PNG for each frame, under names such as `frame-%04d.png`.

use std::path::{Path, PathBuf};

use super::{Destination, Picture, extension};
use crate::{Error, Result};

/// The most digits that a number is padded to, which is as many as any number has.
const MAX_DIGITS: usize = 20;

/// A path with a place for a number in its file name.
#[derive(Clone, Debug, PartialEq)]
struct Pattern {
    folder: PathBuf,
    prefix: String,
    digits: usize,
    suffix: String,
}

impl Pattern {
    /// Finds `%d` or `%04d` in the name of a PNG file. Any other `%` is part of the name.
    fn find(path: &Path) -> Result<Option<Self>> {
        let name = path.file_name().and_then(|name| name.to_str()).filter(|_| extension(path) == "png").unwrap_or("");
        let mut places = name.match_indices('%').filter_map(|(at, _)| {
            let (digits, suffix) = name[at + 1..].split_once('d')?;
            digits.bytes().all(|digit| digit.is_ascii_digit()).then_some((&name[..at], digits, suffix))
        });
        let Some((prefix, digits, suffix)) = places.next() else { return Ok(None) };
        let digits = format!("0{digits}").parse().ok().filter(|&digits| digits <= MAX_DIGITS);
        let (Some(digits), None) = (digits, places.next()) else {
            let problem = format_args!("give one number of up to {MAX_DIGITS} digits, as in frame-%04d.png");
            return Err(Error::at(path.display(), problem));
        };
        let folder = path.parent().unwrap_or(Path::new("")).into();
        Ok(Some(Self { folder, prefix: prefix.into(), digits, suffix: suffix.into() }))
    }

    fn path(&self, number: u64) -> PathBuf {
        let Self { folder, prefix, digits, suffix } = self;
        folder.join(format!("{prefix}{number:0digits$}{suffix}"))
    }
}

/// Pictures that are numbered from 0. Each is an output of its own, which replaces an old file whole or not at all.
#[derive(Clone, Debug)]
pub struct NumberedFrames {
    pattern: Pattern,
    first: Destination,
    written: u64,
}

impl NumberedFrames {
    /// Checks that the first frame can be written. Returns `None` if `path` has no place for a number.
    pub fn check(path: &Path) -> Result<Option<Self>> {
        let Some(pattern) = Pattern::find(path)? else { return Ok(None) };
        Ok(Some(Self { first: Destination::check(&pattern.path(0))?, pattern, written: 0 }))
    }

    /// Where frame 0 goes.
    pub fn first(&self) -> &Destination {
        &self.first
    }

    /// Writes the next frame.
    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        let mut draft = Destination::resolve(&self.pattern.path(self.written))?.draft()?;
        draft.write(|out| picture.write_png(out))?;
        self.written += 1;
        draft.commit()
    }

    /// Warns if an earlier run left later frames, which a program that reads the sequence would take for its end.
    pub fn finish(self) {
        let next = self.pattern.path(self.written);
        if next.exists() {
            log::warn!("{} and any frames after it are not from this run", next.display());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_in_the_name_of_a_png_is_a_pattern() {
        let frame = |path: &str| Pattern::find(path.as_ref()).map(|found| found.map(|pattern| pattern.path(123)));
        for (path, wanted) in [
            ("frame-%04d.png", Some("frame-0123.png")),
            ("%d.PNG", Some("123.PNG")),
            ("%d/50%-é%02dd.png", Some("%d/50%-é123d.png")),
            ("50% speed.png", None),
            ("%04d/a.png", None),
            ("a%d.mp4", None),
        ] {
            assert_eq!(frame(path).unwrap(), wanted.map(PathBuf::from), "{path}");
        }
        for path in ["%d-%d.png", "%021d.png", "%099999999999999999999999d.png"] {
            assert!(frame(path).unwrap_err().to_string().contains("give one number"), "{path}");
        }
    }
}
