//! The command line, CSV files and timing shared by the Rust peer drivers.

use std::error::Error;
use std::fmt::Write as _;
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub const TICKS_PER_SECOND: f32 = 60.0;
pub const PIXELS_PER_METRE: f32 = 10.0;
/// Replaces the engines' speed caps, in m/s. Far above any speed in the workloads.
pub const SPEED_CAP: f32 = 10_000.0;

const HEADER: &str = "x,y,vx,vy,radius,mass,retention";
const USAGE: &str = "usage: DRIVER IN.csv OUT.csv WIDTH HEIGHT GRAVITY WARM_TICKS TIMED_TICKS [SUBSTEPS]";
const DEFAULT_SUBSTEPS: usize = 4;
const WALL_HALF_THICKNESS: f32 = 20.0;

/// One ball, in metres and seconds.
pub struct Ball {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub radius: f32,
    pub mass: f32,
    pub retention: f32,
}

/// One side of the box, in metres.
pub struct Wall {
    pub centre: [f32; 2],
    pub half_size: [f32; 2],
}

/// The parsed command line and input file, converted from pixels to metres.
pub struct Job {
    pub balls: Vec<Ball>,
    pub gravity: f32,
    pub substeps: usize,
    output: String,
    size: [f32; 2],
    warm_ticks: u32,
    timed_ticks: u32,
}

impl Job {
    pub fn from_args() -> Result<Self> {
        let args: Vec<String> = std::env::args().skip(1).collect();
        let [input, output, width, height, gravity, warm, timed, rest @ ..] = &args[..] else {
            return Err(USAGE.into());
        };
        let metres = |text: &str| text.parse().map(|pixels: f32| pixels / PIXELS_PER_METRE);
        Ok(Self {
            balls: std::fs::read_to_string(input)?.lines().skip(1).map(parse_ball).collect::<Result<_>>()?,
            gravity: metres(gravity)?,
            substeps: rest.first().map_or(Ok(DEFAULT_SUBSTEPS), |text| text.parse())?,
            output: output.clone(),
            size: [metres(width)?, metres(height)?],
            warm_ticks: warm.parse()?,
            timed_ticks: timed.parse()?,
        })
    }

    /// How much stiffer than its default an engine's contacts can be at this substep count.
    pub fn stiffening(&self) -> f32 {
        self.substeps as f32 / DEFAULT_SUBSTEPS as f32
    }

    pub fn walls(&self) -> [Wall; 4] {
        let [width, height] = self.size;
        let half = WALL_HALF_THICKNESS;
        let upright = |x| Wall { centre: [x, height / 2.0], half_size: [half, height / 2.0 + 2.0 * half] };
        let level = |y| Wall { centre: [width / 2.0, y], half_size: [width / 2.0 + 2.0 * half, half] };
        [upright(-half), upright(width + half), level(-half), level(height + half)]
    }

    /// Runs the warm ticks, then the timed ones; returns milliseconds per timed tick.
    pub fn time(&self, mut tick: impl FnMut()) -> f64 {
        (0..self.warm_ticks).for_each(|_| tick());
        let start = Instant::now();
        (0..self.timed_ticks).for_each(|_| tick());
        start.elapsed().as_secs_f64() * 1e3 / f64::from(self.timed_ticks)
    }

    /// Writes the balls back in pixels and prints the JSON result line.
    pub fn finish(&self, peer: &str, ms_per_tick: f64) -> Result<()> {
        let mut text = format!("{HEADER}\n");
        for ball in &self.balls {
            let [x, y] = ball.position.map(|value| value * PIXELS_PER_METRE);
            let [vx, vy] = ball.velocity.map(|value| value * PIXELS_PER_METRE);
            let radius = ball.radius * PIXELS_PER_METRE;
            writeln!(text, "{x},{y},{vx},{vy},{radius},{},{}", ball.mass, ball.retention)?;
        }
        std::fs::write(&self.output, text)?;
        println!(r#"{{"peer": "{peer}", "substeps": {}, "ms_per_tick": {ms_per_tick}}}"#, self.substeps);
        Ok(())
    }
}

fn parse_ball(line: &str) -> Result<Ball> {
    let fields = line.split(',').map(|field| Ok(field.parse()?)).collect::<Result<Vec<f32>>>()?;
    let [x, y, vx, vy, radius, mass, retention] = fields[..] else {
        return Err(format!("expected {HEADER}, found {line}").into());
    };
    Ok(Ball {
        position: [x, y].map(|value| value / PIXELS_PER_METRE),
        velocity: [vx, vy].map(|value| value / PIXELS_PER_METRE),
        radius: radius / PIXELS_PER_METRE,
        mass,
        retention,
    })
}
