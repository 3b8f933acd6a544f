//! Reading and writing CSV files, trajectories, snapshots, pictures and videos. Nothing here uses the GPU.
//!
//! All but [`Picture`] and [`Image`] needs the feature `files`.

#[cfg(feature = "files")]
mod animation;
#[cfg(feature = "files")]
#[cfg_attr(browser, path = "download.rs")]
mod atomic;
#[cfg(feature = "files")]
mod csv_export;
#[cfg(feature = "files")]
mod csv_header;
#[cfg(feature = "files")]
mod csv_import;
#[cfg(feature = "files")]
mod csv_rows;
#[cfg(feature = "files")]
mod decimal;
#[cfg(all(feature = "files", not(browser)))]
mod draft_file;
#[cfg(feature = "files")]
mod formats;
#[cfg(feature = "files")]
mod frames;
#[cfg(feature = "files")]
mod image;
#[cfg(feature = "files")]
mod palette;
mod picture;
#[cfg(feature = "files")]
mod snapshot;
#[cfg(feature = "files")]
mod text;
#[cfg(feature = "files")]
mod video;
#[cfg(feature = "files")]
mod xyz;

#[cfg(feature = "files")]
pub(crate) use animation::Animation;
#[cfg(feature = "files")]
pub(crate) use atomic::{Destination, Draft};
#[cfg(feature = "files")]
pub use csv_export::{CSV_HEADER, CsvColumns, write_csv_rows};
#[cfg(feature = "files")]
pub(crate) use csv_import::import_with_images;
#[cfg(feature = "files")]
pub use csv_import::{import_csv, parse_csv};
#[cfg(feature = "files")]
pub(crate) use formats::{destinations, extension};
#[cfg(feature = "files")]
pub(crate) use frames::NumberedFrames;
#[cfg(feature = "files")]
pub(crate) use image::{keep_image_beside, read_image};
pub use picture::Picture;
#[cfg(feature = "files")]
pub(crate) use snapshot::{SnapshotFile, write_snapshot};
#[cfg(feature = "files")]
pub(crate) use text::read_text;
#[cfg(feature = "files")]
pub(crate) use video::{Container, Video};
#[cfg(feature = "files")]
pub(crate) use xyz::{XyzRows, write_xyz_heading};

pub use crate::scene::Image;
