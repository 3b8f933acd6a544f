//! The select tool: which part is selected, its handles, and what dragging them does. Nothing here needs a GPU.

use std::ops::Range;

use glam::DVec2;

use crate::app::part::{Part, belong_together, straightened};
use crate::app::tools::{ToolContext, snap};
use crate::scene::{Obstacle, Outline, Region};
use crate::sim::Edit;

/// How far from a handle or an obstacle a press still takes it, in logical pixels.
const REACH: f64 = 7.0;
/// How far the pointer moves before a click becomes a drag, in logical pixels.
const SLACK: f64 = 3.0;
/// How far the handle for turning stands off the part, in logical pixels.
const TURN_HANDLE_GAP: f64 = 24.0;
/// With Shift, a part turns in steps of this many degrees.
const COARSE_TURN: f64 = 15.0;
/// The signs that lead from the middle to each corner, in order around it.
pub const CORNERS: [DVec2; 4] = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Body,
    Turn,
    /// One of [`CORNERS`].
    Corner(DVec2),
    /// The first or the second end of a segment.
    End(usize),
}

/// The handles of a part and their places, while a logical pixel is `scale` px.
pub fn handles(part: &Part, scale: f64) -> Vec<(Handle, DVec2)> {
    let bounds = part.bounds();
    let only = if let [only] = part.0[..] { Some(straightened(only).outline) } else { None };
    let mut handles = match only {
        Some(Outline::Segment { ends, .. }) => vec![(Handle::End(0), ends[0]), (Handle::End(1), ends[1])],
        _ => CORNERS.map(|side| (Handle::Corner(side), bounds.corner(side))).into(),
    };
    if !matches!(only, Some(Outline::Circle { .. })) {
        let above = bounds.centre - bounds.axis.perp() * (bounds.half_size.y + TURN_HANDLE_GAP * scale);
        handles.push((Handle::Turn, above));
    }
    handles
}

#[derive(Debug)]
struct Drag {
    handle: Handle,
    /// The part as it was at the press. Working from it keeps rounding from adding up.
    part: Part,
    from: DVec2,
    has_begun: bool,
}

impl Drag {
    /// The part with the pointer at `to`.
    fn result(&self, to: DVec2, scale: f64, is_coarse: bool) -> Part {
        let (bounds, round) = (self.part.bounds(), |point: DVec2| point.map(|at| snap(at, scale)));
        let (offset, mut first) = (to - self.from, straightened(self.part.0[0]));
        let [before, after] = [self.from, to].map(|point| point - bounds.centre);
        match (self.handle, &mut first.outline) {
            (Handle::Turn, _) => {
                let step = if is_coarse { COARSE_TURN } else { 1.0 };
                let [start, by] = [bounds.axis.to_angle(), after.to_angle() - before.to_angle()].map(f64::to_degrees);
                return self.part.turned(((start + by) / step).round() * step - start);
            }
            (Handle::End(index), Outline::Segment { ends, .. }) => ends[index] = round(ends[index] + offset),
            (Handle::Corner(side), Outline::Box(Region { corner, size })) if self.part.0.len() == 1 => {
                let along = DVec2::new(bounds.axis.dot(offset), bounds.axis.perp_dot(offset));
                *size = round((*size + side * along).max(DVec2::splat(scale)));
                *corner = bounds.corner(-side) + bounds.axis.rotate(side * *size / 2.0) - *size / 2.0;
            }
            (Handle::Corner(_), _) => {
                // The factor is one that gives a circle or a ring a round radius.
                let radius = match first.outline {
                    Outline::Circle { radius, .. } | Outline::Ring { radius, .. } => radius,
                    _ => bounds.half_size.max_element(),
                };
                let wanted = radius * after.length() / before.length().max(scale);
                let factor = if radius > 0.0 { snap(wanted.max(scale), scale) / radius } else { 1.0 };
                return self.part.scaled(factor, round);
            }
            (Handle::Body | Handle::End(_), _) => return self.part.moved(round(offset)),
        }
        Part(vec![first])
    }
}

#[derive(Debug, Default)]
pub struct Selector {
    /// The indices of the selected obstacles. It is empty if none is selected.
    selected: Range<usize>,
    drag: Option<Drag>,
}

impl Selector {
    pub fn part(&self, obstacles: &[Obstacle]) -> Option<Part> {
        obstacles.get(self.selected.clone()).filter(|run| !run.is_empty()).map(|run| Part(run.to_vec()))
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Takes a handle of the selected part, or else selects what is at `point`.
    pub fn press(&mut self, context: &ToolContext, point: DVec2) {
        let reach = REACH * context.scale;
        let all = self.part(context.obstacles).map(|part| handles(&part, context.scale)).unwrap_or_default();
        let handle = all.into_iter().rev().find(|(_, at)| at.distance(point) <= reach).map(|(handle, _)| handle);
        if handle.is_none() {
            self.selected = run_at(context, point, 0.0).or_else(|| run_at(context, point, reach)).unwrap_or_default();
        }
        let handle = handle.unwrap_or(Handle::Body);
        self.drag = self.part(context.obstacles).map(|part| Drag { handle, part, from: point, has_begun: false });
    }

    /// The edit that follows the pointer to `point`, if anything changes.
    pub fn drag_to(&mut self, context: &ToolContext, point: DVec2) -> Option<Edit> {
        let drag = self.drag.as_mut()?;
        drag.has_begun |= point.distance(drag.from) > SLACK * context.scale;
        let part = drag.has_begun.then(|| drag.result(point, context.scale, context.is_shift_down))?;
        self.replace(context.obstacles, part)
    }

    /// The edit that puts `part` in the place of the selected one, if anything changes.
    pub fn replace(&mut self, obstacles: &[Obstacle], part: Part) -> Option<Edit> {
        self.part(obstacles).filter(|old| *old != part)?;
        let Range { start, end } = self.selected;
        self.selected = start..start + part.0.len();
        Some(Edit::Obstacles([&obstacles[..start], &part.0, &obstacles[end..]].concat()))
    }

    /// The edit that adds `part` on top of the others. It becomes the selected one.
    pub fn add(&mut self, obstacles: &[Obstacle], part: Part) -> Edit {
        self.selected = obstacles.len()..obstacles.len() + part.0.len();
        Edit::Obstacles([obstacles, &part.0].concat())
    }

    pub fn delete(&mut self, obstacles: &[Obstacle]) -> Option<Edit> {
        self.replace(obstacles, Part(Vec::new()))
    }
}

/// The indices of the topmost part within `reach` of `point`. One that moves is found both where it is and where it
/// starts, which is where its handles are.
fn run_at(context: &ToolContext, point: DVec2, reach: f64) -> Option<Range<usize>> {
    let is_hit =
        |obstacle: &Obstacle| [0, context.tick].iter().any(|&tick| obstacle.at_tick(tick).distance_to(point) <= reach);
    let mut end = context.obstacles.len();
    context.obstacles.chunk_by(belong_together).rev().find_map(|run| {
        end -= run.len();
        run.iter().any(is_hit).then_some(end..end + run.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tools::ToolSettings;
    use crate::scene::{Ball, SceneFile, World};

    fn parse(obstacles: &str) -> Vec<Obstacle> {
        SceneFile::parse("", &format!("obstacle = [{obstacles}]"), &[]).unwrap().scene.obstacles
    }

    /// The obstacles after each drag, given as x and y from and to, at tick 60.
    fn after(obstacles: &str, drags: &[[f64; 4]]) -> Vec<Obstacle> {
        let (world, mut obstacles, mut selector) = (World::default(), parse(obstacles), Selector::default());
        for &[x1, y1, x2, y2] in drags {
            let context = ToolContext {
                world: &world,
                obstacles: &obstacles,
                tick: 60,
                scale: 1.0,
                settings: ToolSettings::default(),
                is_shift_down: false,
                radii: 1.0.into(),
                template: Ball::new(&world, 0, DVec2::ZERO, 1.0),
            };
            selector.press(&context, DVec2::new(x1, y1));
            if let Some(Edit::Obstacles(edited)) = selector.drag_to(&context, DVec2::new(x2, y2)) {
                obstacles = edited;
            }
        }
        obstacles
    }

    #[test]
    fn a_drag_moves_the_topmost_part_whole_and_a_click_moves_nothing() {
        let scene = "{ circle = [0, 0, 50] }, { path = [[0, 0], [90, 0], [90, 90]] }";
        assert_eq!(after(scene, &[[20.0, 1.0, 22.0, 1.0], [500.0, 500.0, 0.0, 0.0]]), parse(scene));
        let moved = "{ circle = [0, 0, 50] }, { path = [[10, 20], [100, 20], [100, 110]] }";
        assert_eq!(after(scene, &[[20.0, 1.0, 30.2, 20.9]]), parse(moved));
    }

    #[test]
    fn a_wheel_is_taken_where_it_has_turned_to_and_moves_with_its_pivot() {
        let wheel = |x: i32| {
            let turn = format!("turn = {{ speed = 45, about = [{x}, 0] }}");
            format!("{{ segment = [{}, 0, {}, 0], {turn} }}, {{ circle = [{x}, 0, 5], {turn} }}", x - 90, x + 90)
        };
        assert_eq!(after(&wheel(0), &[[50.0, 50.0, 150.0, 50.0]]), parse(&wheel(100)));
    }

    #[test]
    fn handles_resize_and_turn() {
        let cases = [
            ("{ box = [-50, -20, 100, 40] }", [-50.0, 20.0, -60.0, 50.0], "{ box = [-60, -20, 110, 70] }"),
            ("{ box = [-50, -20, 100, 40] }", [50.0, 20.0, -900.0, 20.0], "{ box = [-50, -20, 1, 40] }"),
            ("{ box = [-50, -20, 100, 40] }", [0.0, -44.0, 30.0, -30.0], "{ box = [-50, -20, 100, 40], angle = 45 }"),
            ("{ circle = [0, 0, 32] }", [32.0, 32.0, 64.0, 64.0], "{ circle = [0, 0, 64] }"),
            ("{ segment = [-50, 0, 50, 0] }", [50.0, 0.0, 70.0, 30.0], "{ segment = [-50, 0, 70, 30] }"),
        ];
        for (before, drag, wanted) in cases {
            assert_eq!(after(before, &[[0.0; 4], drag]), parse(wanted));
        }
    }

    #[test]
    fn a_turned_path_stays_one_part() {
        let path = Part(parse("{ path = [[0, 0], [90, 10], [100, 70], [30, 33]] }"));
        let turned = path.turned(37.0).moved(DVec2::splat(0.1)).scaled(1.7, |point| point);
        assert_eq!(turned.0.chunk_by(belong_together).count(), 1);
    }
}
