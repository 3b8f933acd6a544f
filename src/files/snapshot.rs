//! The container of a `.snap`: a header and a body, versioned and checksummed. docs/files.md describes it.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::Draft;
use crate::platform::disk::{self, File};
use crate::{Error, Result};

/// The file signature. Its first byte is not text, and its CRLF reveals a transfer that converted line endings.
const MAGIC: [u8; 12] = *b"\x89ballstorm\r\n";
const VERSION: u32 = 2;
const PREFACE_BYTES: u64 = 32;
const CHECKSUM_BYTES: u64 = 4;
/// The size limit of the header, which is enough for the largest allowed number of obstacles and all of the images.
const MAX_HEADER_BYTES: u64 = 160 << 20;

/// Writes a snapshot. `body` is called with a function that appends bytes, and must append `body_bytes` in total.
pub fn write_snapshot(
    draft: &mut Draft,
    header: &[u8],
    body_bytes: u64,
    body: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
) -> Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    let mut append = |bytes: &[u8]| {
        checksum.update(bytes);
        draft.write(|out| out.write_all(bytes))
    };
    let sizes = [header.len() as u64, body_bytes].map(u64::to_le_bytes);
    append(&[&MAGIC[..], &VERSION.to_le_bytes(), sizes.as_flattened(), header].concat())?;
    body(&mut append)?;
    draft.write(|out| out.write_all(&checksum.finalize().to_le_bytes()))
}

/// An open snapshot whose size and checksum have been verified. It stays readable if its path is replaced.
#[derive(Debug)]
pub struct SnapshotFile {
    path: PathBuf,
    file: File,
    /// The format version, from 1. All versions use the same container.
    pub format: u32,
    /// The header, as JSON.
    pub header: Vec<u8>,
    /// The size of the body.
    pub body_bytes: u64,
}

impl SnapshotFile {
    /// Opens the file and verifies it in one streaming pass, which needs little memory.
    pub fn open(path: &Path) -> Result<Self> {
        let refuse = |problem| Error::at(path.display(), problem);
        let file = File::open(path).map_err(|error| refuse(format!("cannot read it: {error}; check the path")))?;
        let (format, header, body_bytes) = check(&file).map_err(|error| refuse(error.to_string()))?;
        Ok(Self { path: path.into(), file, format, header, body_bytes })
    }

    /// The error to report when the snapshot's contents are invalid.
    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.path.display(), format_args!("the snapshot is damaged: {cause}"))
    }

    /// Returns a reader: a function that fills each slice it is given with the next bytes of the body.
    pub fn body(&self) -> Result<impl FnMut(&mut [u8]) -> Result<()>> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(PREFACE_BYTES + self.header.len() as u64)).map_err(|error| self.damaged(error))?;
        Ok(move |piece: &mut [u8]| file.read_exact(piece).map_err(|error| self.damaged(error)))
    }
}

/// Verifies the signature, the sizes and the checksum. Returns the format, the header and the size of the body.
fn check(mut file: &File) -> io::Result<(u32, Vec<u8>, u64)> {
    let refuse = |problem: String| Err(io::Error::other(problem));
    let size = disk::size_of(file)?;
    let mut preface = Vec::new();
    file.take(PREFACE_BYTES).read_to_end(&mut preface)?;
    if preface.iter().zip(MAGIC).any(|(&found, wanted)| found != wanted) {
        return refuse("it is not a ballstorm snapshot".into());
    }
    let truncated = |wanted: u64| refuse(format!("the snapshot is truncated: it has {size} of {wanted} bytes"));
    if size < PREFACE_BYTES {
        return truncated(PREFACE_BYTES);
    }
    let number =
        |at: usize, len: usize| preface[at..at + len].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let (version, header_bytes, body_bytes) = (number(12, 4), number(16, 8), number(24, 8));
    let wanted = header_bytes.saturating_add(body_bytes).saturating_add(PREFACE_BYTES + CHECKSUM_BYTES);
    if version > VERSION.into() {
        return refuse(format!(
            "it is a newer snapshot, of format {version}; this reads {VERSION}, so update ballstorm"
        ));
    } else if size < wanted {
        return truncated(wanted);
    } else if size > wanted || version == 0 || header_bytes > MAX_HEADER_BYTES {
        return refuse("the snapshot is damaged: its preface does not match its size".into());
    }

    let mut header = Vec::new();
    file.take(header_bytes).read_to_end(&mut header)?;
    let mut checksum = crc32fast::Hasher::new();
    [&preface, &header].into_iter().for_each(|bytes| checksum.update(bytes));
    let mut body = BufReader::with_capacity(1 << 18, file.take(body_bytes));
    while let piece @ [_, ..] = body.fill_buf()? {
        checksum.update(piece);
        let len = piece.len();
        body.consume(len);
    }
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stored)?;
    if checksum.finalize().to_le_bytes() != stored {
        return refuse("the snapshot is damaged: its checksum does not match".into());
    }
    Ok((version as u32, header, body_bytes))
}
