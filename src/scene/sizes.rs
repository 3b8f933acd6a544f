//! A compact histogram of the balls' radii.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Span, World};

/// The low mantissa bits that binning drops. A bin keeps the exponent and the top three bits of the mantissa.
const IGNORED_BITS: u32 = f32::MANTISSA_DIGITS - 1 - 3;

/// Ranges of radius, each with the number of balls in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sizes(Vec<(Span, f64)>);

impl Sizes {
    /// The bin of a radius. Radii in one bin are within an eighth of each other.
    pub(crate) fn bin_of(radius: f32) -> u32 {
        radius.to_bits() >> IGNORED_BITS
    }

    /// Adds `count` balls with radii in this range. Ranges whose ends fall in the same bins are merged.
    pub fn add(&mut self, radius: Span, count: f64) {
        let key = |span: Span| [span.low, span.high].map(Self::bin_of);
        match self.0.binary_search_by_key(&key(radius), |&(span, _)| key(span)) {
            Ok(at) => self.0[at] = (self.0[at].0.joined(radius), self.0[at].1 + count),
            Err(at) => self.0.insert(at, (radius, count)),
        }
    }

    /// Multiplies every count by `share`. Any range may still hold a ball, so ranges are dropped only if `share` is 0.
    pub fn scale(&mut self, share: f64) {
        self.0.iter_mut().for_each(|(_, count)| *count = (*count * share).max(f32::MIN_POSITIVE.into()));
        self.0.retain(|_| share > 0.0);
    }

    pub(crate) fn is_sound(&self, world: &World) -> bool {
        self.iter().all(|(Span { low, high }, count)| {
            world.check_radius(low).and(world.check_radius(high)).is_ok() && low <= high && count > 0.0 && count < 1e12
        })
    }

    /// Each range and its number of balls.
    pub fn iter(&self) -> impl Iterator<Item = (Span, f64)> + Clone {
        self.0.iter().copied()
    }

    /// The smallest and the largest radius, or `None` with no balls.
    pub fn range(&self) -> Option<Span> {
        self.iter().map(|(radius, _)| radius).reduce(Span::joined)
    }

    /// The approximate total area of the balls, in px².
    pub fn area(&self) -> f64 {
        area(self.iter())
    }
}

impl FromIterator<(Span, f64)> for Sizes {
    fn from_iter<I: IntoIterator<Item = (Span, f64)>>(spans: I) -> Self {
        let mut sizes = Self::default();
        spans.into_iter().for_each(|(radius, count)| sizes.add(radius, count));
        sizes
    }
}

pub(super) fn area(spans: impl Iterator<Item = (Span, f64)>) -> f64 {
    spans.map(|(radius, count)| PI * radius.mean_square() * count).sum()
}
