//! The rows of a CSV file, and the comment lines between them.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, StringRecord};

/// The cell separators that are recognised. A run of spaces counts as one separator.
pub(super) const DELIMITERS: [u8; 5] = *b",;\t| ";
const LINE_ENDS: [char; 2] = ['\r', '\n'];

pub(super) struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    reader: Reader<Cursor<&'a str>>,
}

impl<'a> Rows<'a> {
    /// The rows from byte `start` on.
    pub fn new(text: &'a str, delimiter: u8, start: usize) -> csv::Result<Self> {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::new(text));
        let mut rows = Self { text, delimiter, reader };
        rows.go_to(start).map(|()| rows)
    }

    fn go_to(&mut self, offset: usize) -> csv::Result<()> {
        let mut position = Position::new();
        position.set_byte(offset as u64);
        self.reader.seek_raw(SeekFrom::Start(offset as u64), position)
    }

    /// The byte at which the next line that is not empty starts.
    pub fn offset(&self) -> usize {
        self.text.len() - self.text[self.reader.position().byte() as usize..].trim_start_matches(LINE_ENDS).len()
    }

    /// The text after the `#`, if the next line starts with one. A spreadsheet may have put the line in quotes.
    pub fn comment(&self) -> Option<&'a str> {
        self.text[self.offset()..].trim_start_matches([' ', '"']).strip_prefix('#')?.split(LINE_ENDS).next()
    }

    /// Skips a line without parsing it, because a comment may open a quote and never close it.
    pub fn skip_line(&mut self) -> csv::Result<()> {
        let start = self.offset();
        self.go_to(self.text[start..].find(LINE_ENDS).map_or(self.text.len(), |length| start + length))
    }

    /// Reads the next row into `row`. Returns false at the end of the text.
    pub fn read(&mut self, row: &mut StringRecord) -> csv::Result<bool> {
        let found = self.reader.read_record(row)?;
        if self.delimiter == b' ' {
            *row = row.iter().filter(|cell| !cell.is_empty()).collect();
        }
        Ok(found)
    }
}

/// Trims spaces and quotes from a cell. The CSV reader leaves the quotes in when padding comes before them.
pub(super) fn unpadded(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

pub(super) fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// A file's name and text, for giving rows and cells in messages.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn row(self, offset: usize) -> String {
        let before = &self.text[..offset];
        format!("{}, row {}", self.name, before.matches('\n').count().max(before.matches('\r').count()) + 1)
    }

    pub fn cell(self, offset: usize, column: &str) -> String {
        format!("{}, column {column}", self.row(offset))
    }
}
