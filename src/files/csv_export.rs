//! Writing balls as CSV.

use std::io::{self, Write};

use crate::scene::{Ball, ImageId, Named};

/// The first line of an export.
pub const CSV_HEADER: &str = "id,x,y,vx,vy,radius,mass,retention,friction,color,shape";
/// The column that says which of its import's images a ball has. Only a saved scene's file gets it.
pub const IMAGE_HEADING: &str = "image";

/// Writes a row for each ball, numbered from `first_id`. Numbers have the fewest digits that read back exactly.
pub fn write_csv_rows(out: &mut dyn Write, first_id: u32, balls: &[Ball]) -> io::Result<()> {
    write_rows_with_images(out, first_id, balls, &[])
}

/// As [`write_csv_rows`]. If there are any `images`, a last cell has the index of the ball's among them.
pub fn write_rows_with_images(
    out: &mut dyn Write,
    first_id: u32,
    balls: &[Ball],
    images: &[ImageId],
) -> io::Result<()> {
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
        match images.iter().position(|&image| ball.image == Some(image)) {
            Some(index) => writeln!(row, ",{index}")?,
            None => row.extend_from_slice(if images.is_empty() { b"\n" } else { b",\n" }),
        }
        out.write_all(&row)?;
    }
    Ok(())
}
