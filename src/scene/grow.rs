//! Changing a scene's ball count, and resizing its world to match.

use glam::DVec2;

use super::{Named, Scene, limits};

/// A world or a region does not shrink below this many times the largest radius, so that a few balls still fit.
const MIN_SIDE_IN_RADII: f64 = 32.0;

/// How the world is resized when the ball count changes. Balls keep their size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grow {
    /// Both sides scale, so the density stays the same and piles get deeper.
    #[default]
    Both,
    /// Only the width scales, so piles keep their depth.
    Wide,
    /// The world keeps its size.
    None,
}

impl Named for Grow {
    const NAMES: &'static [(&'static str, Self)] = &[("both", Self::Both), ("wide", Self::Wide), ("none", Self::None)];
}

impl Scene {
    /// Divides `count` among the swarms in proportion to their counts, and resizes the world as `grow` says. A scene
    /// with no swarm gets `count` balls in total: its listed balls, then copies of them.
    pub fn set_count(&mut self, count: u64, grow: Grow) {
        let before = if self.swarms.is_empty() { self.repeat_listed(count) } else { self.share_among_swarms(count) };
        if before == 0 || count == 0 {
            return;
        }
        let ratio = count as f64 / before as f64;
        let min_side = MIN_SIDE_IN_RADII * self.radii().map_or(0.0, |radii| f64::from(radii.high));
        let areas = self.swarms.iter().map(|swarm| swarm.region.size).filter(|size| size.min_element() > 0.0);
        let smallest = areas.fold(self.world.size, DVec2::min);
        let least = (min_side / smallest).max(limits::SIZE.low / self.world.size).min(DVec2::ONE);
        match grow {
            Grow::Both => self.stretch(DVec2::splat(ratio.sqrt().max(least.max_element()))),
            Grow::Wide => self.stretch(DVec2::new(ratio.max(least.x), 1.0)),
            Grow::None => {}
        }
    }

    /// Drops or copies listed balls until there are `count`. Returns the previous count.
    fn repeat_listed(&mut self, count: u64) -> u64 {
        let before = self.count();
        self.balls.truncate(usize::try_from(count).unwrap_or(usize::MAX));
        self.copies = count - self.balls.len() as u64;
        before
    }

    /// Divides `count` among the swarms. Returns their previous total.
    fn share_among_swarms(&mut self, count: u64) -> u64 {
        let before = self.swarms.iter().map(|swarm| swarm.count).fold(0, u64::saturating_add);
        let weight = |swarm_count: u64| u128::from(if before == 0 { 1 } else { swarm_count });
        let mut weight_left: u128 = self.swarms.iter().map(|swarm| weight(swarm.count)).sum();
        let mut count_left = count;
        for swarm in &mut self.swarms {
            let own = weight(swarm.count);
            swarm.count = (u128::from(count_left) * own + weight_left / 2).checked_div(weight_left).unwrap_or(0) as u64;
            count_left -= swarm.count;
            weight_left -= own;
        }
        before
    }

    fn stretch(&mut self, factor: DVec2) {
        self.world.size *= factor;
        for ball in &mut self.balls {
            ball.position *= factor;
        }
        for swarm in &mut self.swarms {
            swarm.region = swarm.region.stretched(factor);
        }
        self.emitters.iter_mut().for_each(|emitter| emitter.stretch(factor));
        self.sinks.iter_mut().for_each(|sink| sink.region = sink.region.stretched(factor));
        self.obstacles.iter_mut().for_each(|obstacle| obstacle.stretch(factor));
        self.player.iter_mut().for_each(|player| player.stretch(factor));
    }
}
