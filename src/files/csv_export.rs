//! Writing balls as CSV.

use std::io::{self, Write};

use crate::scene::{Ball, Named};

/// The first line of an export.
pub const CSV_HEADER: &str = "id,x,y,vx,vy,radius,mass,retention,friction,color,shape";

/// Writes a row for each ball, numbered from `first_id`. Numbers have the fewest digits that read back exactly.
pub fn write_csv_rows(out: &mut dyn Write, first_id: u32, balls: &[Ball]) -> io::Result<()> {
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
        writeln!(row, "{},{}", ball.color, ball.shape.name())?;
        out.write_all(&row)?;
    }
    Ok(())
}
