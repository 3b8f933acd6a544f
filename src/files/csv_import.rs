//! Reading balls from CSV, in the many forms that spreadsheets save and people type.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use csv::StringRecord;
use glam::{DVec2, Vec2};

use super::csv_header::{Column, Header, column_names};
use super::csv_rows::{DELIMITERS, Rows, Source, is_blank, unpadded};
use super::decimal::Decimals;
use super::read_text;
use crate::scene::{Ball, ImageId, Named, Shape, World};
use crate::{Error, Result};

const LIMIT_IN_MIB: u64 = 4096;

/// Appends the rows of a file to `balls`, with the defaults of `world` for what they leave out.
pub fn import_csv(path: &Path, world: &World, balls: &mut Vec<Ball>) -> Result<()> {
    import_with_images(path, world, &[], balls)
}

/// Like [`import_csv`]. Each ball gets the one of `images` that its row numbers, or the first if there is no such
/// column.
pub fn import_with_images(path: &Path, world: &World, images: &[ImageId], balls: &mut Vec<Ball>) -> Result<()> {
    parse(&path.display().to_string(), &read_text(path, LIMIT_IN_MIB)?, world, images, balls)
}

/// Like [`import_csv`], but parses `text`. Messages refer to it as `name`.
pub fn parse_csv(name: &str, text: &str, world: &World, balls: &mut Vec<Ball>) -> Result<()> {
    parse(name, text, world, &[], balls)
}

fn parse(name: &str, text: &str, world: &World, images: &[ImageId], balls: &mut Vec<Ball>) -> Result<()> {
    let source = Source { name, text: text.trim_start_matches('\u{feff}') };
    let header = Header::find(source, !images.is_empty(), world.spin)?;
    let unreadable = |error| Error::at(name, error);
    let mut rows = Rows::new(source.text, header.delimiter, header.body).map_err(unreadable)?;
    let decimals = Decimals::new(header.delimiter);
    let mut sheet = Sheet { source, header, images, row: StringRecord::new(), offset: 0, decimals };
    let (before, mut doubtful) = (balls.len(), None);
    loop {
        sheet.offset = rows.offset();
        match rows.comment() {
            Some(rest) if !sheet.header.may_be_a_ball(rest) => {
                rows.skip_line().map_err(unreadable)?;
                continue;
            }
            Some(_) if sheet.header.index(Column::Color) != Some(0) => _ = doubtful.get_or_insert(sheet.offset),
            _ => {}
        }
        if !rows.read(&mut sheet.row).map_err(unreadable)? {
            break;
        } else if !sheet.row.iter().all(is_blank) {
            balls.push(sheet.ball(world, balls.len())?);
        }
    }
    if let Some(place) = doubtful.map(|offset| source.row(offset)) {
        log::warn!("{place}: it starts with # but is read as a ball; to leave such a row out, put a space after the #");
    }
    if balls.len() == before {
        log::warn!("{name}: it has no rows under its header, so it gives no balls");
    }
    match sheet.decimals.doubt() {
        Some(((place, cell), problem)) => Err(Error::at(place, format_args!("{cell:?} {problem}"))),
        None => Ok(()),
    }
}

struct Sheet<'a> {
    source: Source<'a>,
    header: Header,
    images: &'a [ImageId],
    row: StringRecord,
    /// The byte at which the row starts.
    offset: usize,
    decimals: Decimals<(String, String)>,
}

impl Sheet<'_> {
    fn refuse(&self, column: usize, problem: impl Display) -> Error {
        Error::at(self.source.cell(self.offset, self.header.name(column)), problem)
    }

    fn word<T>(&self, column: Column, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let text = cell(&self.row, self.header.index(column));
        text.map(parse).transpose().map_err(|problem| self.refuse(column as usize, problem))
    }

    fn number<T: FromStr>(&mut self, column: Column) -> Result<Option<T>> {
        let Some(text) = cell(&self.row, self.header.index(column)) else { return Ok(None) };
        let column = column as usize;
        match self.decimals.parse(text, || (self.source.cell(self.offset, self.header.name(column)), text.into())) {
            Some(number) => Ok(Some(number)),
            None => {
                Err(self.refuse(column, format_args!("{text:?} is not a number; write it like 1234.5, with no unit")))
            }
        }
    }

    fn coordinate(&mut self, column: Column) -> Result<f64> {
        self.number(column)?.ok_or_else(|| self.refuse(column as usize, "it is empty; every ball needs x and y"))
    }

    fn image(&self) -> Result<Option<ImageId>> {
        if self.header.index(Column::Image).is_none() {
            return Ok(self.images.first().copied());
        }
        self.word(Column::Image, |text| {
            let last = self.images.len() - 1;
            let image = text.parse().ok().and_then(|index: usize| self.images.get(index).copied());
            image.ok_or_else(|| Error::Input(format!("{text:?} is none of the import's images; use 0 to {last}")))
        })
    }

    fn check_width(&self) -> Result<(), String> {
        let (cells, width) = (self.row.len(), self.header.width());
        if cells == 1 && unpadded(&self.row[0]).bytes().any(|byte| DELIMITERS.contains(&byte)) {
            let delimiter = char::from(self.header.delimiter);
            Err(format!("its cells are not separated by {delimiter:?}, as the header's are; use one separator"))
        } else if !self.row.iter().skip(width).all(is_blank) {
            Err("it has more cells than the header; quote any cell that holds the separator".into())
        } else if cells < width && self.header.needs_full_rows() {
            Err(format!(
                "it has {cells} cells under {width} headings, so it is unclear which is which; give one for each"
            ))
        } else {
            Ok(())
        }
    }

    fn ball(&mut self, world: &World, id: usize) -> Result<Ball> {
        self.check_width().map_err(|problem| Error::at(self.source.row(self.offset), problem))?;
        let position = DVec2::new(self.coordinate(Column::X)?, self.coordinate(Column::Y)?);
        let is_diameter = self.header.name(Column::Radius as usize) == "diameter";
        let radius = self.number(Column::Radius)?.map(|size: f32| if is_diameter { size / 2.0 } else { size });
        let default = Ball::new(world, id, position, radius.unwrap_or(Ball::DEFAULT_RADIUS));
        let ball = Ball {
            velocity: Vec2::new(self.number(Column::Vx)?.unwrap_or(0.0), self.number(Column::Vy)?.unwrap_or(0.0)),
            angle: self.number(Column::Angle)?.unwrap_or(default.angle),
            spin: self.number(Column::Spin)?.unwrap_or(default.spin),
            mass: self.number(Column::Mass)?.unwrap_or(default.mass),
            retention: self.number(Column::Retention)?.unwrap_or(default.retention),
            friction: self.number(Column::Friction)?.unwrap_or(default.friction),
            color: self.word(Column::Color, str::parse)?.unwrap_or(default.color),
            shape: self.word(Column::Shape, Shape::from_name)?.unwrap_or(default.shape),
            image: self.image()?,
            ..default
        };
        ball.check(world).map(|()| ball).map_err(|flaw| {
            let column = match flaw.key {
                "position" => Column::X as usize + flaw.axis,
                "velocity" => Column::Vx as usize + flaw.axis,
                key => column_names().position(|name| name == key).unwrap_or_default(),
            };
            let subject = if is_diameter && flaw.key == "radius" { "half of it" } else { "it" };
            self.refuse(column, format_args!("{subject} {}", flaw.problem))
        })
    }
}

/// The text of a cell that is there and not empty.
fn cell(row: &StringRecord, index: Option<usize>) -> Option<&str> {
    row.get(index?).map(unpadded).filter(|text| !text.is_empty())
}
