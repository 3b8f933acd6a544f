//! Fixed-point positions, and the world in the shaders' terms.

use glam::{DVec2, IVec2};

use super::layout;
use crate::scene::{Floor, Obstacle, TICKS_PER_SECOND, World, with_copies};
use crate::shaders::constants::FAR_BOUND;

/// Positions stay within this many units of the origin, so that any difference of two fits in an `i32`.
const REACH_IN_UNITS: f64 = (1 << 30) as f64;
/// A small world's reach is this many times its longer side. A fast ball's path is followed on past the walls.
const SPARE_REACH: f64 = 256.0;
/// A bounce lower than this many units would be mostly rounding, and could go on for ever.
const MIN_BOUNCE_IN_UNITS: f64 = 4.0;

/// A margin that exceeds the rounding error of a few `f32` operations on a position.
const FLOAT_ERROR_IN_UNITS: f64 = 1024.0;

/// The scale between px and the integer units of a world. It is a power of two, so converting to px is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub units_per_px: DVec2,
}

impl Space {
    /// The finest scale that suits a scene. Small worlds get finer units than [`World::reach`] implies, so that a scene
    /// behaves the same at any size.
    pub fn of(world: &World, obstacles: &[Obstacle]) -> Self {
        let wanted =
            DVec2::splat(SPARE_REACH * world.size.max_element()).max(span_of(world, &with_copies(world, obstacles)));
        Self::with_reach(wanted.map(|length| length.log2().ceil().exp2()).min(world.reach()))
    }

    pub fn with_reach(reach: DVec2) -> Self {
        Self { units_per_px: REACH_IN_UNITS / reach }
    }

    /// The px that positions can cover on each axis, on either side of the origin.
    pub fn reach(self) -> DVec2 {
        REACH_IN_UNITS / self.units_per_px
    }

    /// Whether this scale is valid for the scene: a power of two, no finer than [`Self::of`], and within the world's
    /// reach.
    pub fn suits(self, world: &World, obstacles: &[Obstacle]) -> bool {
        let reach = self.reach();
        reach == reach.map(|length| length.log2().round().exp2())
            && reach.cmpge(Self::of(world, obstacles).reach()).all()
            && reach.cmple(world.reach()).all()
    }

    /// The nearest position that can be stored.
    pub fn to_units(self, px: DVec2) -> IVec2 {
        (px * self.units_per_px).round().map(|units| units.clamp(-REACH_IN_UNITS, REACH_IN_UNITS)).as_ivec2()
    }

    /// The nearest position that can be stored, and the remaining offset from there to the point, in px.
    pub fn split(self, px: DVec2) -> (IVec2, glam::Vec2) {
        let units = self.to_units(px);
        (units, (px - self.to_px(units)).as_vec2())
    }

    pub fn to_px(self, units: IVec2) -> DVec2 {
        units.as_dvec2() / self.units_per_px
    }
}

/// The furthest from the origin that the sky or an obstacle's centre gets on each axis, as it moves.
fn span_of(world: &World, obstacles: &[Obstacle]) -> DVec2 {
    let ends = obstacles.iter().flat_map(Obstacle::range);
    ends.map(DVec2::abs).fold(-world.corner(), DVec2::max)
}

/// The world's uniform for one step of a tick that has `steps`. Its constants are worked out in double precision.
pub fn world_uniform(world: &World, space: Space, steps: u32) -> layout::World {
    let (scale, gravity) = (space.units_per_px, world.gravity.as_dvec2());
    let duration = 1.0 / f64::from(TICKS_PER_SECOND * steps);

    let near_walls = world.corner();
    // Nothing rests on a respawning floor, so it counts as out of reach.
    let far_walls = DVec2::new(world.size.x, if world.floor == Floor::Respawn { f64::MAX } else { world.size.y });

    // The exact solution of dv/dt = gravity - drag x v, as factors on the solution without drag.
    let decay = f64::from(world.drag) * duration;
    let (easing, fall_easing) = if decay < 1e-5 {
        (1.0 - decay / 2.0, 1.0 - decay / 3.0)
    } else {
        (-(-decay).exp_m1() / decay, 2.0 * (decay + (-decay).exp_m1()) / (decay * decay))
    };
    let fall = gravity * duration * duration / 2.0 * scale;
    // A ball that turns round within a tick ends it no further than one tick's fall from where it turned.
    let clear_low = near_walls * scale + fall.max(DVec2::ZERO);
    let clear_high = world.size * scale + fall.min(DVec2::ZERO);

    let (size, period) = (space.to_units(world.size), space.to_units(world.period()));
    let (wraps, points_low) = (period.cmpgt(IVec2::ZERO), gravity.cmple(DVec2::ZERO));
    let downhill_wall = space.to_units(DVec2::select(points_low, near_walls, far_walls));
    let far_bound = IVec2::select(points_low, IVec2::splat(-FAR_BOUND), size.saturating_add(IVec2::splat(FAR_BOUND)));

    layout::World {
        shared_friction: -1.0,
        size,
        units_per_px: scale.as_vec2(),
        px_per_unit: scale.recip().as_vec2(),
        gravity: world.gravity,
        downhill: gravity.map(|pull| if pull == 0.0 { 0.0 } else { pull.signum() }).as_vec2(),
        downhill_wall: IVec2::select(wraps, far_bound, downhill_wall),
        gain: (gravity * duration * easing).as_vec2(),
        glide: (scale * duration * easing).as_vec2(),
        fall: (fall * fall_easing).as_vec2(),
        clear_centre: clear_low.midpoint(clear_high).as_vec2(),
        clear_reach: DVec2::select(
            wraps,
            DVec2::splat(f32::MAX.into()),
            (clear_high - clear_low) / 2.0 - FLOAT_ERROR_IN_UNITS,
        )
        .as_vec2(),
        period,
        per_period: DVec2::select(wraps, period.as_dvec2().recip(), DVec2::ZERO).as_vec2(),
        least_rebound: (2.0 * gravity.abs() * MIN_BOUNCE_IN_UNITS / scale).map(f64::sqrt).as_vec2(),
        keep: (-decay).exp() as f32,
        drag_easing: easing as f32,
        drag: world.drag,
        bounce_stop: world.bounce_stop,
        top: space.to_units(near_walls).y,
        respawns: (world.floor == Floor::Respawn).into(),
        steps,
        contact_friction: world.contact_friction,
        rolling_resistance: world.rolling_resistance,
        ..Default::default()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::sim::common::random::Random;

    #[test]
    fn any_point_of_a_world_is_stored_within_half_a_unit() {
        let mut random = Random(1);
        for side in [0.01, 3.0, 1280.0, 1e6] {
            let world = World { size: DVec2::new(side, 0.6 * side), ..World::default() };
            let space = Space::of(&world, &[]);
            assert!(space.suits(&world, &[]) && space.reach().cmpge(world.size).all(), "{side}");
            for _ in 0..100 {
                let point = random.point(DVec2::ZERO, world.size);
                let (units, remainder) = space.split(point);
                assert!((remainder.as_dvec2() * space.units_per_px).abs().max_element() <= 0.5);
                assert!(((space.to_px(units) + remainder.as_dvec2() - point) * space.units_per_px).length() < 1e-6);
                assert_eq!(space.to_units(space.to_px(units)), units);
            }
        }
    }

    #[test]
    fn a_point_out_of_reach_is_clamped() {
        let space = Space::with_reach(DVec2::splat(1024.0));
        assert_eq!(space.to_px(space.to_units(DVec2::new(1e9, -1e9))), DVec2::new(1024.0, -1024.0));
    }

    #[test]
    fn the_steps_of_a_second_add_up_to_the_closed_form_of_flight() {
        let (gravity, start) = (DVec2::new(-300.0, 1800.0), DVec2::new(250.0, -700.0));
        // The second drag is weak enough for the series, and the last two take the exponentials.
        for (drag, steps) in [(0.0, 1), (0.0005, 1), (0.5, 1), (8.0, 7)] {
            let world = World { drag, ..World::with_gravity(gravity.as_vec2()) };
            let space = Space::of(&world, &[]);
            let step = world_uniform(&world, space, steps);
            let (mut units, mut velocity) = (DVec2::ZERO, start);
            for _ in 0..TICKS_PER_SECOND * steps {
                units += velocity * step.glide.as_dvec2() + step.fall.as_dvec2();
                velocity = velocity * f64::from(step.keep) + step.gain.as_dvec2();
            }
            let (offset, end) = if drag == 0.0 {
                (start + gravity / 2.0, start + gravity)
            } else {
                let (drag, terminal) = (f64::from(drag), gravity / f64::from(drag));
                (terminal - (start - terminal) * (-drag).exp_m1() / drag, terminal + (start - terminal) * (-drag).exp())
            };
            assert!((units / space.units_per_px).distance(offset) < 0.01, "position at drag {drag}");
            assert!(velocity.distance(end) < 0.01, "velocity at drag {drag}");
        }
    }

    #[test]
    fn the_downhill_walls_are_those_that_gravity_points_at() {
        let world = World::with_gravity(Vec2::new(-5.0, 9.0));
        let space = Space::of(&world, &[]);
        let step = world_uniform(&world, space, 1);
        assert_eq!(step.downhill, Vec2::new(-1.0, 1.0));
        assert_eq!(space.to_px(step.downhill_wall), DVec2::new(0.0, world.size.y));
    }
}
