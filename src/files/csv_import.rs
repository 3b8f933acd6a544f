//! CSV to balls, as spreadsheets save it and people type it.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use csv::{Reader, StringRecord};
use glam::{DVec2, Vec2};

use super::decimal::Decimals;
use super::{CSV_HEADER, read_text};
use crate::scene::{Ball, Named, Shape, World};
use crate::{Error, Result};

const LIMIT_IN_MIB: u64 = 4096;
/// Rows searched for the header, which may be under a title.
const MOST_TITLE_ROWS: usize = 100;
const MOST_TITLE_BYTES: usize = 1 << 20;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// The columns, in the order of an export.
#[derive(Clone, Copy)]
enum Column {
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
}

fn column_names() -> impl Iterator<Item = &'static str> {
    CSV_HEADER.split(',')
}

/// Appends the rows of a file to `balls`, with the defaults of `world` for what they leave out.
pub fn import_csv(path: &Path, world: &World, balls: &mut Vec<Ball>) -> Result<()> {
    parse_csv(&path.display().to_string(), &read_text(path, LIMIT_IN_MIB)?, world, balls)
}

/// As [`import_csv`], from `text` that messages call `name`.
pub fn parse_csv(name: &str, text: &str, world: &World, balls: &mut Vec<Ball>) -> Result<()> {
    let (delimiter, mut reader, header) = DELIMITERS
        .into_iter()
        .filter(|&delimiter| find_header(&text[..text.floor_char_boundary(MOST_TITLE_BYTES)], delimiter).is_some())
        .find_map(|delimiter| find_header(text, delimiter))
        .ok_or_else(|| Error::at(name, "no row names the columns x and y; start with a header such as x,y,radius"))?;
    let mut sheet = Sheet::new(name, text, delimiter, header)?;
    while reader.read_record(&mut sheet.row).map_err(|error| Error::at(name, error))? {
        if sheet.row.iter().any(|cell| !cell.trim().is_empty()) {
            balls.push(sheet.ball(world, balls.len())?);
        }
    }
    match sheet.decimals.doubt() {
        Some(((place, cell), problem)) => Err(Error::at(place, format_args!("{cell:?} {problem}"))),
        None => Ok(()),
    }
}

/// Returns a reader that stands after the header.
fn find_header(text: &str, delimiter: u8) -> Option<(u8, Reader<&[u8]>, StringRecord)> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let names = |row: &StringRecord, name| row.iter().any(|cell| heading(cell) == name);
    let mut rows = reader.records().take(MOST_TITLE_ROWS).map_while(Result::ok);
    let header = rows.find(|row| names(row, "x") && names(row, "y"))?;
    Some((delimiter, reader, header))
}

/// A quote after padding is not a quote to the CSV reader, so it is removed here.
fn unpadded(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

fn heading(cell: &str) -> String {
    unpadded(cell).to_lowercase()
}

/// Where in a file the current row is.
#[derive(Clone, Copy)]
struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl Source<'_> {
    fn row(self, row: &StringRecord) -> String {
        // The reader's position is the end of the row before, ahead of any empty lines.
        let offset = row.position().map_or(0, |position| position.byte() as usize);
        let rest = self.text[offset..].trim_start_matches(['\r', '\n']);
        let before = &self.text[..self.text.len() - rest.len()];
        format!("{}, row {}", self.name, before.matches('\n').count().max(before.matches('\r').count()) + 1)
    }

    fn cell(self, row: &StringRecord, column: usize) -> String {
        format!("{}, column {}", self.row(row), column_names().nth(column).unwrap_or_default())
    }
}

struct Sheet<'a> {
    source: Source<'a>,
    /// Where in a row each [`Column`] is.
    indices: Vec<Option<usize>>,
    width: usize,
    row: StringRecord,
    decimals: Decimals<(String, String)>,
}

impl<'a> Sheet<'a> {
    fn new(name: &'a str, text: &'a str, delimiter: u8, header: StringRecord) -> Result<Self> {
        let source = Source { name, text };
        let mut indices = vec![None; column_names().count()];
        let mut ignored = Vec::new();
        for (index, heading) in header.iter().map(heading).enumerate() {
            match column_names().position(|name| name == heading) {
                Some(column) if indices[column].replace(index).is_some() => {
                    return Err(Error::at(source.cell(&header, column), "the header names it twice; remove one"));
                }
                None if !heading.is_empty() => ignored.push(format!("{:?}", unpadded(&header[index]))),
                _ => {}
            }
        }
        if !ignored.is_empty() {
            log::warn!("{name}: ignoring these columns: {}", ignored.join(", "));
        }
        Ok(Self { source, indices, width: header.len(), row: header, decimals: Decimals::new(delimiter) })
    }

    fn refuse(&self, column: usize, problem: impl Display) -> Error {
        Error::at(self.source.cell(&self.row, column), problem)
    }

    fn word<T>(&self, column: Column, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        let text = cell(&self.row, self.indices[column as usize]);
        text.map(parse).transpose().map_err(|problem| self.refuse(column as usize, problem))
    }

    fn number<T: FromStr>(&mut self, column: Column) -> Result<Option<T>> {
        let column = column as usize;
        let Some(text) = cell(&self.row, self.indices[column]) else { return Ok(None) };
        match self.decimals.parse(text, || (self.source.cell(&self.row, column), text.into())) {
            Some(number) => Ok(Some(number)),
            None => {
                Err(self.refuse(column, format_args!("{text:?} is not a number; write it like 1234.5, with no unit")))
            }
        }
    }

    fn coordinate(&mut self, column: Column) -> Result<f64> {
        self.number(column)?.ok_or_else(|| self.refuse(column as usize, "it is empty; every ball needs x and y"))
    }

    fn ball(&mut self, world: &World, id: usize) -> Result<Ball> {
        if self.row.iter().skip(self.width).any(|cell| !cell.trim().is_empty()) {
            let problem = "it has more cells than the header; quote any cell that holds the separator";
            return Err(Error::at(self.source.row(&self.row), problem));
        }
        let position = DVec2::new(self.coordinate(Column::X)?, self.coordinate(Column::Y)?);
        let default = Ball::new(world, id, position, self.number(Column::Radius)?.unwrap_or(Ball::DEFAULT_RADIUS));
        let ball = Ball {
            velocity: Vec2::new(self.number(Column::Vx)?.unwrap_or(0.0), self.number(Column::Vy)?.unwrap_or(0.0)),
            mass: self.number(Column::Mass)?.unwrap_or(default.mass),
            retention: self.number(Column::Retention)?.unwrap_or(default.retention),
            friction: self.number(Column::Friction)?.unwrap_or(default.friction),
            color: self.word(Column::Color, str::parse)?.unwrap_or(default.color),
            shape: self.word(Column::Shape, Shape::from_name)?.unwrap_or(default.shape),
            ..default
        };
        ball.check(world).map(|()| ball).map_err(|flaw| {
            let column = match flaw.key {
                "position" => Column::X as usize + flaw.axis,
                "velocity" => Column::Vx as usize + flaw.axis,
                key => column_names().position(|name| name == key).unwrap_or_default(),
            };
            self.refuse(column, format_args!("it {}", flaw.problem))
        })
    }
}

/// The text of a cell that is there and not empty.
fn cell(row: &StringRecord, index: Option<usize>) -> Option<&str> {
    row.get(index?).map(unpadded).filter(|text| !text.is_empty())
}
