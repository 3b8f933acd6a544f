//! Seeded random numbers for unit tests.

use glam::DVec2;

/// A linear congruential generator, which starts from the seed that it is given.
pub struct Random(pub u64);

impl Random {
    /// A uniform number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 11) as f64 / 2_f64.powi(53)
    }

    /// A uniform point in the box from `low` to `high`.
    pub fn point(&mut self, low: DVec2, high: DVec2) -> DVec2 {
        DVec2::new(self.between(low.x, high.x), self.between(low.y, high.y))
    }
}
