//! Reading and writing CSV files, snapshots and pictures. Nothing here uses the GPU.

mod animation;
mod atomic;
mod csv_export;
mod csv_header;
mod csv_import;
mod csv_rows;
mod decimal;
mod draft_file;
mod palette;
mod picture;
mod snapshot;
mod text;

pub use animation::Animation;
pub use atomic::{Destination, Draft, destinations, extension};
pub use csv_export::{CSV_HEADER, write_csv_rows};
pub use csv_import::{import_csv, parse_csv};
pub use picture::Picture;
pub use snapshot::{SnapshotFile, write_snapshot};
pub use text::read_text;
