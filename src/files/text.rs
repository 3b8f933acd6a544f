//! Reading a text file.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::platform::disk::{self, File};
use crate::{Error, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, and refuses a file of more than `limit_in_mib`.
pub fn read_text(path: &Path, limit_in_mib: u64) -> Result<String> {
    let cannot_read = |error| Error::at(path.display(), format_args!("cannot read it: {error}; check the path"));
    let limit = limit_in_mib << 20;
    let file = File::open(path).map_err(cannot_read)?;
    let size = disk::size_of(&file).map_err(cannot_read)?;
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.reserve(size as usize);
        DecodeReaderBytesBuilder::new().build(&file).take(limit + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(Error::at(path.display(), format_args!("it is larger than {limit_in_mib} MiB; split it")));
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}
