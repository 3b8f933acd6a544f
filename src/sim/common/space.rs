//! Fixed-point positions, and the world in the shaders' terms.

use glam::{DVec2, IVec2};

use super::layout;
use crate::scene::{Floor, Obstacle, TICKS_PER_SECOND, World};

/// Positions stay within this many units of the origin, so that any difference of two fits in an `i32`.
const REACH_IN_UNITS: f64 = (1 << 30) as f64;
/// A small world's reach is this many times its longer side. A fast ball's path is followed on past the walls.
const SPARE_REACH: f64 = 256.0;
/// A bounce lower than this many units would be mostly rounding, and could go on for ever.
const MIN_BOUNCE_IN_UNITS: f64 = 4.0;

/// More than a few `f32` operations on a position can be out by.
const FLOAT_ERROR_IN_UNITS: f64 = 1024.0;

/// The scale between px and the integer units of a world. It is a power of two, so converting to px is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub units_per_px: DVec2,
}

impl Space {
    /// The finest that suits a scene. Small worlds get finer units than [`World::reach`] says, so no length is special.
    pub fn of(world: &World, obstacles: &[Obstacle]) -> Self {
        let roomy = DVec2::splat(SPARE_REACH * world.size.max_element()).max(span_of(world, obstacles));
        Self::with_reach(roomy.map(|length| length.log2().ceil().exp2()).min(world.reach()))
    }

    pub fn with_reach(reach: DVec2) -> Self {
        Self { units_per_px: REACH_IN_UNITS / reach }
    }

    /// The px that positions can cover on each axis, on either side of the origin.
    pub fn reach(self) -> DVec2 {
        REACH_IN_UNITS / self.units_per_px
    }

    /// Whether it is one that this scene could have had.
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

    /// That position, and the px from it to the point.
    pub fn split(self, px: DVec2) -> (IVec2, glam::Vec2) {
        let units = self.to_units(px);
        (units, (px - self.to_px(units)).as_vec2())
    }

    pub fn to_px(self, units: IVec2) -> DVec2 {
        units.as_dvec2() / self.units_per_px
    }
}

/// How far from the origin the sky, an obstacle's middle or its patrol gets, on each axis.
fn span_of(world: &World, obstacles: &[Obstacle]) -> DVec2 {
    let ends = obstacles.iter().flat_map(|obstacle| {
        let centre = obstacle.outline.rounded_box().centre;
        [centre, centre + obstacle.patrol.map_or(DVec2::ZERO, |patrol| patrol.by)]
    });
    ends.map(DVec2::abs).fold(-world.corner(), DVec2::max)
}

/// The constants of one of a tick's `steps`, worked out once in double precision.
pub fn world_uniform(world: &World, space: Space, steps: u32) -> layout::World {
    let (scale, gravity) = (space.units_per_px, world.gravity.as_dvec2());
    let tick = 1.0 / f64::from(TICKS_PER_SECOND * steps);

    let near_walls = world.corner();
    // Nothing rests on a respawning floor, so it counts as out of reach.
    let far_walls = DVec2::new(world.size.x, if world.floor == Floor::Respawn { f64::MAX } else { world.size.y });

    // The exact solution of dv/dt = gravity - drag x v, as factors on the solution without drag.
    let decay = f64::from(world.drag) * tick;
    let (easing, fall_easing) = if decay < 1e-5 {
        (1.0 - decay / 2.0, 1.0 - decay / 3.0)
    } else {
        (-(-decay).exp_m1() / decay, 2.0 * (decay + (-decay).exp_m1()) / (decay * decay))
    };
    let fall = gravity * tick * tick / 2.0 * scale;
    // A ball that turns round within a tick ends it no further than one tick's fall from where it turned.
    let clear_low = near_walls * scale + fall.max(DVec2::ZERO);
    let clear_high = world.size * scale + fall.min(DVec2::ZERO);

    layout::World {
        size: space.to_units(world.size),
        units_per_px: scale.as_vec2(),
        px_per_unit: scale.recip().as_vec2(),
        gravity: world.gravity,
        downhill: gravity.map(|pull| if pull == 0.0 { 0.0 } else { pull.signum() }).as_vec2(),
        downhill_wall: space.to_units(DVec2::select(gravity.cmpgt(DVec2::ZERO), far_walls, near_walls)),
        gain: (gravity * tick * easing).as_vec2(),
        glide: (scale * tick * easing).as_vec2(),
        fall: (fall * fall_easing).as_vec2(),
        clear_centre: clear_low.midpoint(clear_high).as_vec2(),
        clear_reach: ((clear_high - clear_low) / 2.0 - FLOAT_ERROR_IN_UNITS).as_vec2(),
        least_rebound: (2.0 * gravity.abs() * MIN_BOUNCE_IN_UNITS / scale).map(f64::sqrt).as_vec2(),
        keep: (-decay).exp() as f32,
        drag_easing: easing as f32,
        drag: world.drag,
        bounce_stop: world.bounce_stop,
        top: space.to_units(near_walls).y,
        respawns: (world.floor == Floor::Respawn).into(),
        steps,
        ..Default::default()
    }
}
