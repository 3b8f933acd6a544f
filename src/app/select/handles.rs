//! The handles of a selected part, and what dragging each does.

use glam::DVec2;

use crate::app::part::{Bounds, Group, Part, aim, straightened};
use crate::app::tools::{ToolContext, pour_speed, snap};
use crate::scene::{Emitter, Outline, Region, Sink, World};

/// How far the handle for turning stands off the part, in logical pixels.
const TURN_HANDLE_GAP: f64 = 24.0;
/// With Shift, a part turns in steps of this many degrees.
const COARSE_TURN: f64 = 15.0;
/// The signs that lead from the middle to each corner, in order around it.
pub const CORNERS: [DVec2; 4] = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)];
/// The signs that lead from the middle of an emitter's mouth to its ends.
const ENDS: [DVec2; 2] = [DVec2::NEG_X, DVec2::X];
/// The ends of a narrower mouth have their handles this far out, in logical pixels, so that it can still be moved.
const LEAST_HALF_MOUTH: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Body,
    Turn,
    /// One of [`CORNERS`].
    Corner(DVec2),
    /// The first or the second end of a segment or of an emitter's mouth.
    End(usize),
}

/// The handles of a part and their places, while a logical pixel is `scale` px.
pub fn handles(part: &Part, world: &World, scale: f64) -> Vec<(Handle, DVec2)> {
    let bounds = part.bounds(world);
    let corners = CORNERS.map(|side| (Handle::Corner(side), bounds.corner(side))).to_vec();
    let turn = (Handle::Turn, bounds.centre - bounds.axis.perp() * (bounds.half_size.y + TURN_HANDLE_GAP * scale));
    let ends = |[first, second]: [DVec2; 2]| vec![(Handle::End(0), first), (Handle::End(1), second), turn];
    match part {
        Part::Sink(_) => corners,
        Part::Emitter(_) => {
            let wide = Bounds { half_size: bounds.half_size.max(DVec2::X * LEAST_HALF_MOUTH * scale), ..bounds };
            ends(ENDS.map(|side| wide.corner(side)))
        }
        Part::Obstacles(Group(all)) => match straightened(all[0]).outline {
            Outline::Segment { ends: own, .. } if all.len() == 1 => ends(own),
            Outline::Circle { .. } if all.len() == 1 => corners,
            _ => [corners, vec![turn]].concat(),
        },
    }
}

/// A handle that has been dragged.
pub struct Pull<'a> {
    pub context: &'a ToolContext<'a>,
    pub handle: Handle,
    pub from: DVec2,
    pub to: DVec2,
}

impl Pull<'_> {
    /// What becomes of `part`.
    pub fn result(&self, part: &Part) -> Part {
        let bounds = part.bounds(self.context.world);
        match (part, self.handle) {
            (_, Handle::Body) => part.moved(self.round(self.to - self.from), self.context.world),
            (Part::Obstacles(group), _) => Part::Obstacles(self.group(group, bounds)),
            (Part::Emitter(emitter), _) => Part::Emitter(self.emitter(emitter.clone(), bounds)),
            (Part::Sink(sink), Handle::Corner(side)) => {
                Part::Sink(Sink { region: self.region(bounds, side), ..sink.clone() })
            }
            (Part::Sink(_), _) => part.clone(),
        }
    }

    fn round(&self, point: DVec2) -> DVec2 {
        point.map(|at| snap(at, self.context.scale))
    }

    /// The degrees by which the part turns, so that it ends at a round angle.
    fn turn(&self, bounds: Bounds) -> f64 {
        let step = if self.context.is_shift_down { COARSE_TURN } else { 1.0 };
        let [before, after] = [self.from, self.to].map(|point| (point - bounds.centre).to_angle());
        let [start, by] = [bounds.axis.to_angle(), after - before].map(f64::to_degrees);
        ((start + by) / step).round() * step - start
    }

    /// The box, before any turn, whose corner towards `side` has moved while the opposite one stays.
    fn region(&self, bounds: Bounds, side: DVec2) -> Region {
        let wanted = 2.0 * bounds.half_size + side * bounds.along_sides(self.to - self.from);
        let size = self.round(wanted.max(DVec2::splat(self.context.scale)));
        Region { corner: bounds.corner(-side) + bounds.axis.rotate(side * size / 2.0) - size / 2.0, size }
    }

    fn emitter(&self, mut emitter: Emitter, bounds: Bounds) -> Emitter {
        let ToolContext { world, scale, .. } = *self.context;
        if let Handle::End(index) = self.handle {
            let wider = 2.0 * ENDS[index].dot(bounds.along_sides(self.to - self.from));
            emitter.width = Some(snap((2.0 * bounds.half_size.x + wider).max(scale), scale));
        } else {
            // Balls at rest have no direction, so they get a speed.
            let speed = Some(emitter.mean_velocity().length()).filter(|&speed| speed > 0.0);
            let heading = DVec2::from_angle(self.turn(bounds).to_radians()).rotate(emitter.heading(world));
            aim(&mut emitter, self.round(heading * speed.unwrap_or(pour_speed(scale))));
        }
        emitter
    }

    fn group(&self, group: &Group, bounds: Bounds) -> Group {
        let (scale, mut first) = (self.context.scale, straightened(group.0[0]));
        match (self.handle, &mut first.outline) {
            (Handle::Turn, _) => return group.turned(self.turn(bounds)),
            (Handle::End(index), Outline::Segment { ends, .. }) => {
                ends[index] = self.round(ends[index] + (self.to - self.from))
            }
            (Handle::Corner(side), Outline::Box(region)) if group.0.len() == 1 => *region = self.region(bounds, side),
            _ => {
                // The factor is one that gives a circle or a ring a round radius.
                let radius = match first.outline {
                    Outline::Circle { radius, .. } | Outline::Ring { radius, .. } => radius,
                    _ => bounds.half_size.max_element(),
                };
                let wanted = radius * self.to.distance(bounds.centre) / self.from.distance(bounds.centre).max(scale);
                let factor = if radius > 0.0 { snap(wanted.max(scale), scale) / radius } else { 1.0 };
                return group.scaled(factor, |point| self.round(point));
            }
        }
        Group(vec![first])
    }
}
