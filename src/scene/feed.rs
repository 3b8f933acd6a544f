//! The count of a scene whose balls come from emitters. A larger one gives the same streams, made of smaller balls.

use super::{Emitter, Scene, Span, limits, significant};

/// An emitter with no `total` counts for the balls that it makes in this many seconds, which is about how long a ball
/// takes through a machine that fills a screen.
const SECONDS_IN_THE_WORLD: f64 = 6.0;
/// Balls do not grow beyond the world's shorter side divided by this, in radius, since they would jam a machine.
const MIN_SIDE_IN_RADII: f64 = 64.0;

impl Emitter {
    fn count(&self) -> f64 {
        self.total.map_or(SECONDS_IN_THE_WORLD * self.rate, |total| total as f64)
    }

    /// Makes `ratio` times as many balls, with the same area and mass in all. The numbers stay short, for a saved scene.
    pub(crate) fn refine(&mut self, ratio: f64) {
        if ratio == 1.0 {
            return;
        }
        let divided = |span: Span, by: f64, limit: limits::Limit| {
            let [low, high] = [span.low, span.high].map(|end| significant(f64::from(end) / by, 4));
            Span::new(low.clamp(limit.low, limit.high) as f32, high.clamp(limit.low, limit.high) as f32)
        };
        self.rate = significant(self.rate * ratio, 4).min(limits::RATE.high);
        self.total = self.total.map(|total| (total as f64 * ratio).round() as u64);
        self.balls.radius = divided(self.balls.radius, ratio.sqrt(), limits::RADIUS);
        self.balls.mass = self.balls.mass.map(|mass| divided(mass, ratio, limits::MASS));
    }
}

impl Scene {
    /// About how many balls its emitters keep in the world. It is `None` if they make none, or if the scene has swarms
    /// or copies to count instead.
    pub fn fed_count(&self) -> Option<u64> {
        self.count_fed_by(&self.emitters)
    }

    /// What [`Self::fed_count`] would be with these emitters.
    pub(crate) fn count_fed_by(&self, emitters: &[Emitter]) -> Option<u64> {
        let count: f64 = emitters.iter().map(Emitter::count).sum();
        (count > 0.0 && self.count() == self.balls.len() as u64).then_some(count.round() as u64)
    }

    /// Brings [`Self::fed_count`] as near to `count` as the limits of rates and radii allow, and returns the factor by
    /// which it grew. Nothing but the emitters changes.
    pub fn set_fed_count(&mut self, count: u64) -> f64 {
        if self.fed_count().is_none() {
            return 1.0;
        }
        let largest_radius = self.world.size.min_element() / MIN_SIDE_IN_RADII;
        let (mut least, mut most) = (0.0_f64, f64::MAX);
        for Emitter { rate, balls, .. } in &self.emitters {
            least = least.max((f64::from(balls.radius.high) / largest_radius).powi(2));
            most = most.min(limits::RATE.high / rate).min((f64::from(balls.radius.low) / limits::RADIUS.low).powi(2));
        }
        let wanted = count as f64 / self.emitters.iter().map(Emitter::count).sum::<f64>();
        let ratio = wanted.clamp(least.min(1.0), most.max(1.0));
        self.emitters.iter_mut().for_each(|emitter| emitter.refine(ratio));
        ratio
    }
}
