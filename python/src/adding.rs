//! New balls from arrays.

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::scene::{Ball, Color, World};
use ballstorm::{Error, Result};
use numpy::{Element, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::error::raise;

/// The red, green and blue of a CSS colour.
#[pyfunction]
pub fn parse_color(text: &str) -> PyResult<(u8, u8, u8)> {
    text.parse().map(|Color(levels)| levels.into()).map_err(raise)
}

/// An array's numbers, row by row. It is a copy, because other threads may write to the array once the GIL is released.
struct Flat<T>(Vec<T>);

impl<'py, T: Element + Copy> FromPyObject<'_, 'py> for Flat<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(object.extract::<PyReadonlyArrayDyn<T>>()?.to_vec()?))
    }
}

/// A dict of contiguous arrays with a row for each ball. Where one is `None`, the balls get a scene's default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct NewBalls {
    positions: Flat<f64>,
    velocities: Option<Flat<f64>>,
    angles: Option<Flat<f64>>,
    spins: Option<Flat<f64>>,
    radii: Option<Flat<f64>>,
    masses: Option<Flat<f64>>,
    retention: Option<Flat<f64>>,
    friction: Option<Flat<f64>>,
    colors: Option<Flat<u8>>,
}

fn row<T: Copy, const N: usize>(array: &Option<Flat<T>>, index: usize) -> Option<[T; N]> {
    array.as_ref()?.0.as_chunks().0.get(index).copied()
}

impl NewBalls {
    /// The balls, which are to get ids from `first_id` on. A flaw is reported with its row.
    pub fn make(&self, world: &World, first_id: u32) -> Result<Vec<Ball>> {
        let ball = |(index, &position): (usize, &[f64; 2])| {
            let number = |array, default| row(array, index).map_or(default, |[number]: [f64; 1]| number as f32);
            let radius = number(&self.radii, Ball::DEFAULT_RADIUS);
            let usual = Ball::new(world, first_id as usize + index, position.into(), radius);
            let ball = Ball {
                velocity: row(&self.velocities, index).map_or(Vec2::ZERO, |it| DVec2::from_array(it).as_vec2()),
                angle: number(&self.angles, usual.angle),
                spin: number(&self.spins, usual.spin),
                mass: number(&self.masses, usual.mass),
                retention: number(&self.retention, usual.retention),
                friction: number(&self.friction, usual.friction),
                color: row(&self.colors, index).map_or(usual.color, Color),
                ..usual
            };
            ball.check(world).map(|()| ball).map_err(|flaw| Error::OutOfRange { place: format!("row {index}"), flaw })
        };
        self.positions.0.as_chunks().0.iter().enumerate().map(ball).collect()
    }
}
