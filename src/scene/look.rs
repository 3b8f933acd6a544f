//! How a ball is drawn.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Named;
use crate::{Error, Result};

/// An opaque sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

/// The default ball colours: coral, amber, cream, mint, sky, periwinkle and rose.
pub const PALETTE: [Color; 7] = [
    Color([0xff, 0x6b, 0x57]),
    Color([0xff, 0xb1, 0x42]),
    Color([0xff, 0xe8, 0xb8]),
    Color([0x3d, 0xd6, 0xb0]),
    Color([0x3f, 0xa9, 0xf5]),
    Color([0x8c, 0x7b, 0xff]),
    Color([0xf2, 0x5f, 0xa5]),
];

impl Color {
    /// Red, green and blue in linear light, from 0 to 1.
    pub fn linear(self) -> [f64; 3] {
        let [red, green, blue] = self.0;
        let [red, green, blue, _] = csscolorparser::Color::from_rgba8(red, green, blue, u8::MAX).to_linear_rgba();
        [red, green, blue].map(f64::from)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
            Ok([red, green, blue, u8::MAX]) => Ok(Self([red, green, blue])),
            Ok(_) => Err(Error::Input(format!("{text:?} is translucent; use an opaque colour"))),
            Err(_) => Err(Error::Input(format!("{text:?} is not a CSS colour; use a name such as tomato, or #rrggbb"))),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{:06x}", u32::from_be_bytes([0, red, green, blue]))
    }
}

/// The outline that is drawn. A ball moves and is picked as its circle, whatever its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// The ball's circle.
    #[default]
    Circle,
    /// The square around the circle.
    Square,
    /// A triangle as wide and as high as the circle, pointing up.
    Triangle,
}

impl Named for Shape {
    const NAMES: &'static [(&'static str, Self)] =
        &[("circle", Self::Circle), ("square", Self::Square), ("triangle", Self::Triangle)];
}
