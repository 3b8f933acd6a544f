//! Finding the header of a CSV file, and what its headings mean.

use csv::StringRecord;

use super::csv_export::{CSV_HEADER, IMAGE_HEADING, SPIN_HEADINGS};
use super::csv_rows::{DELIMITERS, Rows, Source, is_blank, unpadded};
use crate::{Error, Result};

/// How many rows are searched for the header, which may be under a title.
const MAX_TITLE_ROWS: usize = 100;
const MAX_TITLE_BYTES: usize = 1 << 20;

/// The columns, in the order of an export.
#[derive(Clone, Copy)]
pub(super) enum Column {
    X = 1,
    Y,
    Vx,
    Vy,
    Radius,
    Mass,
    Retention,
    Friction,
    Color,
    Shape,
    Angle,
    Spin,
    Image,
}

/// What other programs call the columns, best first. ParaView numbers the components of a vector.
const OTHER_NAMES: [(Column, &[&str]); 6] = [
    (Column::X, &["points:0", "points_0"]),
    (Column::Y, &["points:1", "points_1"]),
    (Column::Vx, &["velocity:0", "velocity_0", "v:0", "v_0"]),
    (Column::Vy, &["velocity:1", "velocity_1", "v:1", "v_1"]),
    (Column::Radius, &["diameter", "r"]),
    (Column::Color, &["colour"]),
];
/// If the file has one of these columns, `r` is not a radius: it is red, or the distance from an origin.
const NOT_BESIDE_A_RADIUS: [&str; 3] = ["g", "theta", "phi"];
/// The error values that spreadsheets write, without their leading `#`.
const SPREADSHEET_ERRORS: [&str; 7] = ["N/A", "DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];

pub(super) fn column_names() -> impl Iterator<Item = &'static str> {
    CSV_HEADER.split(',').chain(SPIN_HEADINGS).chain([IMAGE_HEADING])
}

struct Heading {
    written: String,
    /// The heading in lower case, without its unit.
    name: String,
    /// The unit in brackets, as in `x (m)`.
    unit: Option<String>,
}

impl Heading {
    fn new(cell: &str) -> Self {
        let written = unpadded(cell).to_owned();
        let lower = written.to_lowercase();
        match lower.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '['])) {
            Some((name, unit)) => Self { written, name: name.trim().into(), unit: Some(unit.into()) },
            None => Self { written, name: lower, unit: None },
        }
    }

    /// The column that this heading names, and its rank among headings for that column. The lowest rank wins: our own
    /// name beats another program's, and a plain heading beats one with a unit.
    fn meaning(&self) -> Option<(usize, (usize, bool))> {
        let own = column_names().position(|name| name == self.name).map(|column| (column, 0));
        let other = |(column, names): &(Column, &[&str])| {
            Some((*column as usize, 1 + names.iter().position(|&name| name == self.name)?))
        };
        own.or_else(|| OTHER_NAMES.iter().find_map(other)).map(|(column, rank)| (column, (rank, self.unit.is_some())))
    }

    /// Splits a unit such as `m/s` or `m s^-1` into its length unit and its time unit.
    fn units(&self) -> Option<(&str, &str)> {
        let words = self.unit.as_ref()?.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
        let mut words = words.map(|word| match word.trim_end_matches('s') {
            "pixel" => "px",
            "metre" | "meter" => "m",
            "sec" | "second" => "s",
            _ => word,
        });
        Some((words.next()?, words.next().unwrap_or("s")))
    }
}

pub(super) struct Header {
    pub delimiter: u8,
    /// The byte offset of the first row under the header.
    pub body: usize,
    start: usize,
    is_comment: bool,
    headings: Vec<Heading>,
    /// Where in a row each [`Column`] is.
    indices: Vec<Option<usize>>,
}

impl Header {
    /// The column of images is ignored unless the import `has_images`, and those of spin unless the world `has_spin`.
    pub fn find(source: Source, has_images: bool, has_spin: bool) -> Result<Self> {
        let Source { name, text } = source;
        let top = &text[..text.floor_char_boundary(MAX_TITLE_BYTES)];
        // Prose can be mistaken for a space-separated or commented header, so those are the last choices.
        let likeliest = DELIMITERS
            .into_iter()
            .filter_map(|delimiter| Self::search(top, delimiter))
            .min_by_key(|header| (header.delimiter == b' ', header.is_comment));
        let problem = if is_blank(text) { "it is empty" } else { "no row names the columns x and y" };
        let mut header = likeliest
            .and_then(|header| Self::search(text, header.delimiter))
            .ok_or_else(|| Error::at(name, format_args!("{problem}; start with a header such as x,y,radius")))?;
        header.assign_columns(source, has_images, has_spin)?;
        header.check_units().map_err(|problem| Error::at(source.row(header.start), problem))?;
        Ok(header)
    }

    /// Finds the first header row that uses this delimiter. A header in a comment, as numpy writes it, counts unless
    /// the next row is a header too.
    fn search(text: &str, delimiter: u8) -> Option<Self> {
        let (mut rows, mut row) = (Rows::new(text, delimiter, 0).ok()?, StringRecord::new());
        let (mut commented, mut titles) = (None, 0);
        while titles < MAX_TITLE_ROWS {
            let start = rows.offset();
            if let Some(comment) = rows.comment() {
                rows.skip_line().ok()?;
                let header = Self::of(comment.split(char::from(delimiter)), delimiter, start, rows.offset());
                commented = header.map(|header| Self { is_comment: true, ..header }).or(commented);
            } else if !rows.read(&mut row).ok()? {
                break;
            } else if let Some(header) = Self::of(row.iter(), delimiter, start, rows.offset()) {
                return Some(header);
            } else if commented.is_some() && !row.iter().all(is_blank) {
                break;
            } else {
                titles += 1;
            }
        }
        commented
    }

    /// Makes a header of these cells, if they include x and y.
    fn of<'a>(cells: impl Iterator<Item = &'a str>, delimiter: u8, start: usize, body: usize) -> Option<Self> {
        let mut headings: Vec<Heading> = Vec::new();
        for cell in cells.filter(|cell| delimiter != b' ' || !cell.is_empty()) {
            match headings.last_mut() {
                Some(last) if delimiter == b' ' && cell.starts_with(['(', '[']) => {
                    *last = Heading::new(&format!("{} {cell}", last.written))
                }
                _ => headings.push(Heading::new(cell)),
            }
        }
        let names = |wanted| headings.iter().filter_map(Heading::meaning).any(|(column, _)| column == wanted as usize);
        (names(Column::X) && names(Column::Y)).then(|| {
            let indices = vec![None; column_names().count()];
            Self { delimiter, body, start, is_comment: false, headings, indices }
        })
    }

    fn assign_columns(&mut self, source: Source, has_images: bool, has_spin: bool) -> Result<()> {
        let r_is_radius = !self.headings.iter().any(|heading| NOT_BESIDE_A_RADIUS.contains(&&*heading.name));
        let usable = self.headings.iter().enumerate().filter(|(_, heading)| r_is_radius || heading.name != "r");
        let usable = usable.filter(|(_, heading)| has_images || heading.name != IMAGE_HEADING);
        let usable = usable.filter(|(_, heading)| has_spin || !SPIN_HEADINGS.contains(&&*heading.name));
        let mut claims: Vec<_> = usable.filter_map(|(index, heading)| Some((heading.meaning()?, index))).collect();
        claims.sort();
        for rivals in claims.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let (meaning @ (column, _), index) = rivals[0];
            if rivals.get(1).is_some_and(|(next, _)| *next == meaning) {
                let place = source.cell(self.start, &self.headings[index].name);
                return Err(Error::at(place, "the header names it twice; remove one"));
            }
            self.indices[column] = Some(index);
        }
        let ignored = self.headings.iter().enumerate().filter(|(index, _)| !self.indices.contains(&Some(*index)));
        let ignored = ignored.map(|(_, heading)| &heading.written).filter(|written| !written.is_empty());
        let ignored: Vec<_> = ignored.map(|written| format!("{written:?}")).collect();
        if !ignored.is_empty() {
            log::warn!("{}: ignoring these columns: {}", source.name, ignored.join(", "));
        }
        Ok(())
    }

    /// Checks that all lengths share one unit, that velocities are per second and that angles are in degrees, because
    /// numbers are not converted.
    fn check_units(&self) -> Result<(), String> {
        let mut first = None;
        let lengths = [Column::X, Column::Y, Column::Vx, Column::Vy, Column::Radius];
        for heading in lengths.into_iter().filter_map(|column| self.index(column)).map(|index| &self.headings[index]) {
            let (Some((length, time)), written) = (heading.units(), &heading.written) else { continue };
            let (first_length, first_written) = *first.get_or_insert((length, written));
            if length != first_length {
                return Err(format!("{first_written:?} and {written:?} have different units; convert one of them"));
            } else if time != "s" {
                return Err(format!("{written:?} is not per second; convert it"));
            }
        }
        for heading in [Column::Angle, Column::Spin].into_iter().filter_map(|column| self.index(column)) {
            let Heading { written, unit, .. } = &self.headings[heading];
            if unit.as_ref().is_some_and(|unit| !unit.contains("deg") && !unit.contains('°')) {
                return Err(format!("{written:?} is not in degrees; convert it"));
            }
        }
        Ok(())
    }

    pub fn index(&self, column: Column) -> Option<usize> {
        self.indices[column as usize]
    }

    /// What this file calls a column.
    pub fn name(&self, column: usize) -> &str {
        self.indices[column].map_or(column_names().nth(column).unwrap_or_default(), |index| &self.headings[index].name)
    }

    pub fn width(&self) -> usize {
        self.headings.len()
    }

    /// Whether every row must have all its cells. In these layouts a short row may lack a cell at its start rather than
    /// at its end, which would shift the others.
    pub fn needs_full_rows(&self) -> bool {
        self.delimiter == b' ' || (self.is_comment && self.headings[0].written.is_empty())
    }

    /// Whether a line that starts with `#` and goes on with `rest` may be a ball, as in `#ff0000,5,5` or `#7,5,5`.
    pub fn may_be_a_ball(&self, rest: &str) -> bool {
        let starts_with_number = self.indices[Column::X as usize..=Column::Friction as usize].contains(&Some(0));
        let last_needed = self.index(Column::X).max(self.index(Column::Y)).unwrap_or_default();
        let cell = |index| rest.split(char::from(self.delimiter)).nth(index).map(unpadded);
        // A spreadsheet error is a bad cell, not a comment. Skipping its row would silently lose a ball.
        let has_failed = cell(0).is_some_and(|first| SPREADSHEET_ERRORS.contains(&first));
        has_failed
            || (!starts_with_number
                && rest.starts_with(char::is_alphanumeric)
                && cell(last_needed).is_some_and(|cell| cell.contains(|letter: char| letter.is_ascii_digit())))
    }
}
