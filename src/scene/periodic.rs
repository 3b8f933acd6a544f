//! The copies that obstacles have beyond the seams of a world that wraps.

use glam::DVec2;

use super::{Obstacle, World};

/// The copies cover this share of the period on either side of the world.
pub const COPIED_SHARE: f64 = 0.25;

/// The obstacles, followed by those of their copies that may come near the world. One that falls has no copies.
pub fn with_copies(world: &World, obstacles: &[Obstacle]) -> Vec<Obstacle> {
    let period = world.period();
    let laps = |period: f64| if period > 0.0 { &[0.0, -1.0, 1.0][..] } else { &[0.0] };
    let shifts = laps(period.y).iter().flat_map(|&y| laps(period.x).iter().map(move |&x| period * DVec2::new(x, y)));
    let is_near = |copy: &Obstacle| {
        let ([low, high], figure) = (copy.range(), copy.figure());
        let reach = figure.reach_from(figure.centre) + COPIED_SHARE * period;
        (period.cmpeq(DVec2::ZERO) | ((high + reach).cmpgt(DVec2::ZERO) & (low - reach).cmplt(period))).all()
    };
    let copies =
        shifts.skip(1).flat_map(|shift| obstacles.iter().filter(|it| !it.falls).map(move |it| moved(it, shift)));
    obstacles.iter().copied().chain(copies.filter(|copy| is_near(copy) && copy.check(world.reach()).is_ok())).collect()
}

fn moved(obstacle: &Obstacle, shift: DVec2) -> Obstacle {
    let mut copy = Obstacle { outline: obstacle.outline.moved(shift), ..*obstacle };
    copy.turn.iter_mut().flat_map(|turn| &mut turn.about).for_each(|about| *about += shift);
    copy
}
