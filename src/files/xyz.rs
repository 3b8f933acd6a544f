//! Writing balls as frames of extended XYZ, which ASE and OVITO read.

use std::io::{self, Write};
use std::sync::LazyLock;

use crate::scene::{Ball, World};

/// The columns, under the names that OVITO knows.
const PROPERTIES: &str = "species:S:1:pos:R:3:id:I:1:radius:R:1:velo:R:3:color:R:3";

/// Each level of a colour's channel as a share of 1, with a space in front. Three decimals tell all 256 apart.
static LEVELS: LazyLock<[String; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| format!(" {:.3}", level as f64 / 255.0)));

/// Writes the two lines that start a frame of `count` balls. The box is 1 deep, so that its volume is the world's area.
pub fn write_xyz_heading(out: &mut dyn Write, count: usize, world: &World, tick: u64, time: f64) -> io::Result<()> {
    let [width, height] = world.size.to_array();
    let [across, down] = world.period().to_array().map(|period| if period > 0.0 { 'T' } else { 'F' });
    writeln!(out, "{count}")?;
    write!(out, r#"Lattice="{width} 0 0 0 {height} 0 0 0 1" Properties={PROPERTIES} pbc="{across} {down} F" "#)?;
    writeln!(out, "Time={time:?} Timestep={tick}")
}

/// Writes the lines of balls, in one buffer that it uses again.
#[derive(Default)]
pub struct XyzRows {
    line: Vec<u8>,
}

impl XyzRows {
    /// Writes a line for each ball, numbered from `first_id`. Numbers have the fewest digits that read back exactly.
    pub fn write(&mut self, out: &mut dyn Write, first_id: u32, balls: &[Ball]) -> io::Result<()> {
        let levels = &*LEVELS;
        for (ball, id) in balls.iter().zip(first_id..) {
            self.line.clear();
            // ASE needs an element, and X is its name for none.
            self.line.push(b'X');
            self.push_numbers(ball.position.to_array());
            write!(self.line, " 0 {id}")?;
            self.push_numbers([ball.radius, ball.velocity.x, ball.velocity.y]);
            self.line.extend_from_slice(b" 0");
            for level in ball.color.0 {
                self.line.extend_from_slice(levels[usize::from(level)].as_bytes());
            }
            self.line.push(b'\n');
            out.write_all(&self.line)?;
        }
        Ok(())
    }

    fn push_numbers<const N: usize>(&mut self, numbers: [impl zmij::Float; N]) {
        for number in numbers {
            self.line.push(b' ');
            self.line.extend_from_slice(zmij::Buffer::new().format(number).as_bytes());
        }
    }
}
