//! What a picture shows, and its encoding for a notebook.

use ballstorm::files::Picture;
use ballstorm::glam::UVec2;
use ballstorm::render::ColorMode;
use ballstorm::runner::{Framing, parse_view};
use ballstorm::scene::{Named, World};
use ballstorm::{Error, Result};
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;

/// The values of `--size`, `--view` and `--color-by`.
#[derive(FromPyObject)]
pub struct Shot(Option<[u32; 2]>, Option<String>, String);

impl Shot {
    pub fn framing(&self, world: &World) -> Result<Framing> {
        let Self(size, view, color_by) = self;
        let view = view.as_deref().map(parse_view).transpose().map_err(|why| Error::Input(format!("--view: {why}")))?;
        let framing = Framing { size: size.map(UVec2::from), view, color_mode: ColorMode::from_name(color_by)? };
        framing.check(world).map(|()| framing)
    }
}

/// A PNG of the first three channels of `pixels`.
#[pyfunction]
pub fn encode_png(pixels: PyReadonlyArray3<u8>) -> PyResult<Vec<u8>> {
    let pixels = pixels.as_array();
    let (height, width, _) = pixels.dim();
    let pixels = pixels.rows().into_iter().map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let mut png = Vec::new();
    Picture { size: UVec2::new(width as u32, height as u32), pixels }.write_png(&mut png)?;
    Ok(png)
}
