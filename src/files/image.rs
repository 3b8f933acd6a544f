//! Reading PNG and JPEG files, and keeping those of a scene beside it.

use std::io::Read;
use std::path::Path;

use super::Destination;
use crate::platform::disk::{self, File};
use crate::scene::{Image, ImageFile};
use crate::{Error, Result};

const FILE_LIMIT_IN_MIB: u64 = 256;

impl Image {
    /// Reads a PNG or JPEG file, whatever its extension; see [`Self::decode`].
    pub fn open(path: &Path) -> Result<Self> {
        Self::decode(path.display(), &read_image(path)?)
    }
}

/// The bytes of an image's file, which are not checked.
pub fn read_image(path: &Path) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (FILE_LIMIT_IN_MIB << 20, Vec::new());
    File::open(path)
        .and_then(|file| (&file).take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::at(path.display(), format_args!("cannot read it: {error}; check the path")))?;
    if bytes.len() as u64 > limit {
        let problem = format_args!("it is larger than {FILE_LIMIT_IN_MIB} MiB; scale it down");
        return Err(Error::at(path.display(), problem));
    }
    Ok(bytes)
}

/// Makes the image's path lead from the `scene` file to its bytes. Unless it already does, they are copied into a
/// folder beside that file. No file is replaced.
pub fn keep_image_beside(scene: &Path, image: &mut ImageFile) -> Result<()> {
    let beside = |path: &str| scene.parent().unwrap_or(Path::new("")).join(path);
    let is_at = |path: &str| {
        let path = beside(path);
        let size = || File::open(&path).and_then(|file| disk::size_of(&file)).ok();
        disk::is_file(&path)
            && size() == Some(image.bytes.len() as u64)
            && read_image(&path).is_ok_and(|bytes| *bytes == *image.bytes)
    };
    if image.is_built_in() || is_at(&image.path) {
        return Ok(());
    }
    // A browser downloads each file by itself, and can make no folder.
    let folder = format!("{}-images", scene.file_stem().unwrap_or_default().display());
    let prefix = format!("{folder}{}", if cfg!(browser) { '-' } else { '/' });
    let (stem, extension) = plain_name(image);
    let (mut path, mut number) = (format!("{prefix}{stem}.{extension}"), 1);
    while disk::is_taken(&beside(&path)) && !is_at(&path) {
        number += 1;
        path = format!("{prefix}{stem}-{number}.{extension}");
    }
    if !is_at(&path) {
        #[cfg(not(browser))]
        std::fs::create_dir_all(beside(&folder))
            .map_err(|error| Error::at(beside(&folder).display(), format_args!("cannot make this folder: {error}")))?;
        let mut draft = Destination::check(&beside(&path))?.draft()?;
        draft.write(|out| out.write_all(&image.bytes))?;
        draft.commit()?;
    }
    image.path = path;
    Ok(())
}

/// The stem and the extension for a copy. A path from a snapshot may be any text, so only its plain letters are used.
fn plain_name(image: &ImageFile) -> (String, &'static str) {
    let name = image.path.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem: String = stem.chars().filter(|&it| it.is_alphanumeric() || "-_ ".contains(it)).take(48).collect();
    (
        if stem.is_empty() { "image".into() } else { stem },
        if image.bytes.starts_with(b"\x89PNG") { "png" } else { "jpg" },
    )
}
