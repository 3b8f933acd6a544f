//! The images of a scene, as the bytes of their files. The rest of the scene refers to them by number.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::builtin::{IMAGE_PREFIX, built_in_image};
use super::limits::{MAX_IMAGE_MIB, MAX_IMAGES, MAX_WALK_FRAMES};
use super::{Image, Scene};
use crate::{Error, Result};

/// The index of an image in [`Images::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageId(pub u8);

/// A PNG or a JPEG, still encoded.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ImageFile {
    /// What the scene file calls it.
    pub path: String,
    /// The file's content. It is empty until [`Images::load`] has read it.
    #[serde(with = "as_base64")]
    pub bytes: Arc<[u8]>,
}

/// The images of a scene, with those uses of them that only drawing knows of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Images {
    /// Up to [`MAX_IMAGES`].
    pub files: Vec<ImageFile>,
    /// What is drawn behind everything, stretched over the world.
    pub backdrop: Option<ImageId>,
    /// What the player is drawn as, in turn as it walks. It stands as the first.
    pub walk_cycle: Vec<ImageId>,
}

impl ImageFile {
    /// Whether it is the image that the program has under its path.
    pub fn is_built_in(&self) -> bool {
        self.path.strip_prefix(IMAGE_PREFIX).is_some_and(|name| built_in_image(name).is_ok_and(|it| *it == *self.bytes))
    }

    /// Its pixels.
    pub fn decode(&self) -> Result<Image> {
        Image::decode(&self.path, &self.bytes)
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} of {} bytes", self.path, self.bytes.len())
    }
}

impl Images {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The image of this number.
    pub fn get(&self, ImageId(index): ImageId) -> Option<&ImageFile> {
        self.files.get(usize::from(index))
    }

    /// The first image with the same bytes as `like`.
    pub(crate) fn find(&self, like: &ImageFile) -> Option<ImageId> {
        self.files.iter().position(|file| file.bytes == like.bytes).map(|index| ImageId(index as u8))
    }

    /// The image at `path`, which is added if it is new. Only a built-in one has its bytes at once.
    pub fn named(&mut self, path: &str) -> Result<ImageId> {
        let index = self.files.iter().position(|file| file.path == path).unwrap_or(self.files.len());
        if index >= MAX_IMAGES {
            return Err(too_many());
        } else if index == self.files.len() {
            let bytes = path.strip_prefix(IMAGE_PREFIX).map(built_in_image).transpose()?.unwrap_or_default();
            self.files.push(ImageFile { path: path.into(), bytes: bytes.into() });
        }
        Ok(ImageId(index as u8))
    }

    /// Gets the bytes that are missing from `read`, which is given each path, and checks that they decode.
    pub fn load(&mut self, mut read: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<()> {
        for index in 0..self.files.len() {
            if self.files[index].bytes.is_empty() {
                self.files[index].bytes = read(&self.files[index].path)?.into();
                self.check_size()?;
                self.files[index].decode()?;
            }
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let total: usize = self.files.iter().map(|file| file.bytes.len()).sum();
        match self.files.iter().max_by_key(|file| file.bytes.len()).filter(|_| total > MAX_IMAGE_MIB << 20) {
            Some(largest) => Err(Error::at(
                &largest.path,
                format_args!("with it the scene's images take over {MAX_IMAGE_MIB} MiB; scale it down"),
            )),
            None => Ok(()),
        }
    }

    /// Checks their number and their size, and that all are loaded.
    pub(crate) fn check(&self) -> Result<()> {
        if self.files.len() > MAX_IMAGES {
            return Err(too_many());
        } else if let Some(file) = self.files.iter().find(|file| file.bytes.is_empty()) {
            return Err(Error::at(&file.path, "the image is not loaded; call `Images::load`"));
        }
        if self.walk_cycle.len() > MAX_WALK_FRAMES {
            return Err(Error::Input(format!(
                "the player's `image` is too long a list; use at most {MAX_WALK_FRAMES}"
            )));
        }
        self.check_size()?;
        self.check_ids(self.backdrop.iter().chain(&self.walk_cycle).copied())
    }

    /// Checks that each of `ids` is one of these images.
    pub(crate) fn check_ids(&self, ids: impl IntoIterator<Item = ImageId>) -> Result<()> {
        ids.into_iter().find(|&id| self.get(id).is_none()).map_or(Ok(()), |ImageId(index)| {
            Err(Error::Input(format!("there is no image {index}; the scene has {}, numbered from 0", self.files.len())))
        })
    }
}

fn too_many() -> Error {
    Error::Input(format!("there are too many images; use at most {MAX_IMAGES} in a scene"))
}

impl Scene {
    /// Each use of an image.
    pub(crate) fn image_ids(&self) -> impl Iterator<Item = ImageId> {
        let swarms = self.swarms.iter().chain(self.emitters.iter().map(|emitter| &emitter.balls));
        let single = self.balls.iter().map(|ball| ball.image).chain(self.obstacles.iter().map(|it| it.image));
        let listed = swarms.flat_map(|swarm| &swarm.images).chain(&self.images.walk_cycle);
        single.flatten().chain(self.images.backdrop).chain(listed.copied())
    }

    /// Renumbers the images so that all of `known` keep their numbers, and adds those that it lacks. Parts of the scene
    /// that `known` came from can then be put into this one.
    pub fn number_images_as(&mut self, known: &Images) {
        let mut all = Images { files: known.files.clone(), ..Images::default() };
        let place = |file: ImageFile| {
            let id = all.find(&file).unwrap_or(ImageId(all.files.len() as u8));
            match all.files.get_mut(usize::from(id.0)) {
                Some(old) => *old = file,
                None => all.files.push(file),
            }
            id
        };
        let new_ids = Vec::from_iter(self.images.files.drain(..).map(place));
        let Images { files, backdrop, walk_cycle } = &mut self.images;
        let swarms = self.swarms.iter_mut().chain(self.emitters.iter_mut().map(|emitter| &mut emitter.balls));
        let single =
            self.balls.iter_mut().map(|it| &mut it.image).chain(self.obstacles.iter_mut().map(|it| &mut it.image));
        for id in single.chain([backdrop]).flatten().chain(swarms.flat_map(|it| &mut it.images)).chain(walk_cycle) {
            *id = new_ids.get(usize::from(id.0)).copied().unwrap_or(*id);
        }
        *files = all.files;
    }
}

/// JSON has no bytes of its own.
mod as_base64 {
    use std::sync::Arc;

    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(text: D) -> Result<Arc<[u8]>, D::Error> {
        STANDARD.decode(String::deserialize(text)?).map(Arc::from).map_err(serde::de::Error::custom)
    }
}
