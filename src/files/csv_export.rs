//! Writing balls as CSV.

use std::io::{self, Write};

use crate::scene::{Ball, ImageId, Named, World};

/// The first line of an export from a world without spin.
pub const CSV_HEADER: &str = "id,x,y,vx,vy,radius,mass,retention,friction,color,shape";
/// The columns that an export from a world with spin has after those.
pub const SPIN_HEADINGS: [&str; 2] = ["angle", "spin"];
/// The column that says which of its import's images a ball has. Only a saved scene's file gets it.
pub const IMAGE_HEADING: &str = "image";

/// Writes a row under [`CSV_HEADER`] for each ball, numbered from `first_id`.
pub fn write_csv_rows(out: &mut dyn Write, first_id: u32, balls: &[Ball]) -> io::Result<()> {
    CsvColumns::default().write_rows(out, first_id, balls)
}

/// The columns of an export.
#[derive(Clone, Copy, Debug, Default)]
pub struct CsvColumns<'a> {
    has_spin: bool,
    /// If there are any, a last cell has the index of the ball's image among them.
    images: &'a [ImageId],
}

impl<'a> CsvColumns<'a> {
    /// The columns for the balls of `world`.
    pub fn of(world: &World) -> Self {
        Self { has_spin: world.spin, images: &[] }
    }

    pub(crate) fn with_images(self, images: &'a [ImageId]) -> Self {
        Self { images, ..self }
    }

    /// The first line.
    pub fn header(self) -> String {
        let spin = SPIN_HEADINGS.into_iter().filter(|_| self.has_spin);
        let image = (!self.images.is_empty()).then_some(IMAGE_HEADING);
        Vec::from_iter([CSV_HEADER].into_iter().chain(spin).chain(image)).join(",")
    }

    /// Writes a row for each ball, numbered from `first_id`. Numbers have the fewest digits that read back exactly.
    pub fn write_rows(self, out: &mut dyn Write, first_id: u32, balls: &[Ball]) -> io::Result<()> {
        let mut digits = zmij::Buffer::new();
        let mut row = Vec::new();
        for (ball, id) in balls.iter().zip(u64::from(first_id)..) {
            row.clear();
            write!(row, "{id},")?;
            for coordinate in ball.position.to_array() {
                row.extend_from_slice(digits.format(coordinate).as_bytes());
                row.push(b',');
            }
            for value in [ball.velocity.x, ball.velocity.y, ball.radius, ball.mass, ball.retention, ball.friction] {
                row.extend_from_slice(digits.format(value).as_bytes());
                row.push(b',');
            }
            write!(row, "{},{}", ball.color, ball.shape.name())?;
            for value in [ball.angle, ball.spin].into_iter().filter(|_| self.has_spin) {
                row.push(b',');
                row.extend_from_slice(digits.format(value).as_bytes());
            }
            match self.images.iter().position(|&image| ball.image == Some(image)) {
                Some(index) => writeln!(row, ",{index}")?,
                None => row.extend_from_slice(if self.images.is_empty() { b"\n" } else { b",\n" }),
            }
            out.write_all(&row)?;
        }
        Ok(())
    }
}
