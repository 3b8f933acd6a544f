//! Builds the distance field of the solid obstacles, which obstacles/distance_field.wgsl reads. A fine grid holds the
//! clearance around each cell and its nearest obstacle, and a coarse grid lists the obstacles that may reach into each cell.

use glam::{DVec2, IVec2};

use super::motion::{MAX_TURN, spin_of};
use crate::scene::limits::MAX_OBSTACLES;
use crate::scene::{COPIED_SHARE, Figure, Obstacle, Outline, World};
use crate::shaders::constants::{CLEARANCE_STEPS, COARSENESS, NEIGHBOUR_BITS};
use crate::sim::common::Space;
use crate::sim::common::gauges::gauges_of;
use crate::sim::common::layout::FieldGrid;

/// About how many fine cells there are: few enough to stay in a cache, and to be made afresh while a wall is drawn.
const CELLS: f64 = 1.5e5;
/// About the most fine cells along one axis.
const MAX_ACROSS: f64 = 4096.0;
/// The cells are enlarged until the coarse grid's lists hold no more than this many entries in all.
const MAX_ENTRIES: usize = 1 << 21;
/// The clearance is measured exactly within this many fine cells of an obstacle.
const EXACT_CELLS: f64 = 8.0;
/// The thinnest skin, in px. The skin is the gap below which rounding makes distances meaningless, so it also exceeds
/// the rounding of positions and of the largest obstacle's size.
const MIN_SKIN: f64 = 0.002;
/// The reach of all but the smallest and the largest worlds, in px.
const USUAL_REACH: f64 = 16_384.0;

const _: () = assert!(MAX_OBSTACLES < 1 << NEIGHBOUR_BITS);

/// All the space that an obstacle covers as it moves.
struct Swept {
    figure: Figure,
    patrol: DVec2,
    /// How far it may fall upwards and downwards, in px. The first is not positive.
    fall: [f64; 2],
    /// How far it strays from the figure and the patrol, in px.
    slack: f64,
}

impl Swept {
    fn of(obstacle: &Obstacle, world: &World) -> Self {
        let (mut figure, pivot) = (obstacle.figure(), obstacle.pivot());
        let mut slack = obstacle.shake.map_or(0.0, |shake| shake.by.length());
        if obstacle.turn.is_some() {
            // Within a step, its centre cuts across the circle that it follows.
            slack += figure.centre.distance(pivot) * MAX_TURN * MAX_TURN / 8.0;
            let outer = figure.reach_from(pivot);
            let inner = Some(figure.distance_to(pivot)).filter(|&inner| inner > 0.0).unwrap_or(-outer);
            let (radius, thickness) = (inner.midpoint(outer), outer - inner);
            figure = Outline::Ring { centre: pivot, radius, thickness, arc: None }.figure();
        }
        let fall = if obstacle.falls {
            [(-figure.centre.y).min(0.0), (world.size.y - figure.centre.y).max(0.0)]
        } else {
            [0.0; 2]
        };
        Self { figure, fall, patrol: obstacle.patrol.map_or(DVec2::ZERO, |patrol| patrol.by), slack }
    }

    /// Points, in px, whose convex hull holds all that is within `margin` of it.
    fn hull(&self, margin: f64) -> Vec<DVec2> {
        let mut shifts = Vec::from_iter(self.fall.iter().flat_map(|&y| [DVec2::Y * y, DVec2::Y * y + self.patrol]));
        shifts.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        shifts.dedup();
        shifts.iter().flat_map(|shift| self.figure.corners(margin + self.slack).map(|corner| corner + shift)).collect()
    }

    /// A lower bound on the distance from `point` to it.
    fn least_distance(&self, point: DVec2) -> f64 {
        let [up, down] = self.fall;
        let (middle, half_span) =
            (self.patrol / 2.0 + DVec2::Y * up.midpoint(down), (self.patrol + DVec2::Y * (down - up)) / 2.0);
        self.figure.distance_to(point - middle) - half_span.length() - self.slack
    }
}

/// The obstacles around the middle of a fine cell.
#[derive(Clone, Copy)]
struct Neighbours {
    /// The number of the nearest, or 0 if it is far, moves or is not convex.
    number: u32,
    /// The distances in px to the nearest and to the second nearest, or lower bounds on them.
    distances: [f32; 2],
}

impl Neighbours {
    fn add(&mut self, number: u32, distance: f32) {
        let [nearest, second] = self.distances;
        if distance < nearest {
            *self = Self { number, distances: [distance, nearest] };
        } else {
            self.distances[1] = second.min(distance);
        }
    }
}

struct Grid {
    corner: DVec2,
    cell: f64,
    size: IVec2,
}

impl Grid {
    fn coarse(&self) -> Self {
        Self { corner: self.corner, cell: self.cell * f64::from(COARSENESS), size: (self.size - 1) / COARSENESS + 1 }
    }

    fn len(&self) -> usize {
        self.size.element_product() as usize
    }

    /// The cells that a hull reaches into, as a run of indices for each row.
    fn runs(&self, hull: &[DVec2]) -> impl Iterator<Item = std::ops::Range<usize>> {
        let points: Vec<DVec2> = hull.iter().map(|point| (point - self.corner) / self.cell).collect();
        let (top, bottom) = points.iter().fold((f64::MAX, f64::MIN), |(a, b), point| (a.min(point.y), b.max(point.y)));
        (top.floor().max(0.0) as i32..=(bottom.floor() as i32).min(self.size.y - 1)).filter_map(move |row| {
            let (mut left, mut right, [above, below]) = (f64::MAX, f64::MIN, [row, row + 1].map(f64::from));
            for (a, b) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
                if a.y <= b.y && a.y <= below && b.y >= above {
                    let at = |y: f64| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y).max(1e-12)).clamp(0.0, 1.0);
                    (left, right) = (left.min(at(above)).min(at(below)), right.max(at(above)).max(at(below)));
                }
            }
            let (first, last) = (left.floor().max(0.0) as i32, (right.floor() as i32).min(self.size.x - 1));
            (first <= last).then(|| (row * self.size.x + first) as usize..(row * self.size.x + last + 1) as usize)
        })
    }

    /// For each cell, the obstacles that are within [`EXACT_CELLS`] of its middle.
    fn neighbours(&self, world: &World, obstacles: &[Obstacle]) -> Vec<Neighbours> {
        let (exact_reach, width) = (EXACT_CELLS * self.cell, self.size.x as usize);
        let mut cells = vec![Neighbours { number: 0, distances: [exact_reach as f32; 2] }; self.len()];
        for (number, obstacle) in (1..).zip(obstacles).filter(|(_, obstacle)| obstacle.solid) {
            let swept = Swept::of(obstacle, world);
            let number = if obstacle.moves() || swept.figure.half_arc.is_some() { 0 } else { number };
            for at in self.runs(&swept.hull(exact_reach)).flatten() {
                let middle = self.corner + (DVec2::new((at % width) as f64, (at / width) as f64) + 0.5) * self.cell;
                cells[at].add(number, swept.least_distance(middle) as f32);
            }
        }
        cells
    }

    /// The clearances of all cells, then their neighbour words.
    fn words(&self, world: &World, obstacles: &[Obstacle], hulls: &[(u32, Vec<DVec2>)]) -> Vec<u32> {
        let (near, cell) = (self.neighbours(world, obstacles), self.cell as f32);
        let far = self.steps_to(hulls).into_iter().map(|steps| (steps as f32 - 0.5) * cell);
        // Casts round down and saturate, so each value stays a lower bound.
        let steps = |distance: f32| distance.max(0.0) / cell * CLEARANCE_STEPS;
        let mut roots: Vec<u8> =
            near.iter().zip(far).map(|(near, far)| steps(near.distances[0].max(far)).sqrt() as u8).collect();
        roots.resize(roots.len().next_multiple_of(4), 0);
        let neighbour_words = near.iter().map(|near| near.number | (steps(near.distances[1]) as u32) << NEIGHBOUR_BITS);
        roots.as_chunks().0.iter().copied().map(u32::from_le_bytes).chain(neighbour_words).collect()
    }

    /// For each cell, the distance in cells to the nearest cell that a hull reaches into.
    fn steps_to(&self, hulls: &[(u32, Vec<DVec2>)]) -> Vec<u32> {
        let mut starts = vec![0_i32; self.len() + 1];
        for run in hulls.iter().flat_map(|(_, hull)| self.runs(hull)) {
            starts[run.start] += 1;
            starts[run.end] -= 1;
        }
        let covers = starts[..self.len()].iter().scan(0, |sum, start| Some(*sum + start).inspect(|now| *sum = *now));
        let mut steps: Vec<u32> = covers.map(|covers| if covers > 0 { 0 } else { 1 << 30 }).collect();
        // Chessboard distance never overstates the true distance. It takes one sweep from each end.
        let width = self.size.x as usize;
        for _ in 0..2 {
            for at in 0..steps.len() {
                let (x, up) = (at % width, at.checked_sub(width));
                let above = up.into_iter().flat_map(|up| up - usize::from(x > 0)..=up + usize::from(x + 1 < width));
                let nearest = above.chain((x > 0).then(|| at - 1)).map(|other| steps[other] + 1).min();
                steps[at] = steps[at].min(nearest.unwrap_or(u32::MAX));
            }
            steps.reverse();
        }
        steps
    }
}

/// The header and the words of the distance field. The obstacles are numbered from 1.
pub fn distance_field_of(
    world: &World,
    space: Space,
    obstacles: &[Obstacle],
    has_player: bool,
) -> (FieldGrid, Vec<u32>) {
    // The minimum lengths below shrink with a small world's units.
    let px = (space.reach().min_element() / USUAL_REACH).min(1.0);
    let solid = || (1..).zip(obstacles).filter(|(_, obstacle)| obstacle.solid);
    let hulls: Vec<(u32, Vec<DVec2>)> =
        solid().map(|(index, obstacle)| (index, Swept::of(obstacle, world).hull(0.0))).collect();
    let points = || hulls.iter().flat_map(|(_, hull)| hull.iter().copied());
    // Nothing is ever further out than a ball below a respawning floor, or than the copies beyond a seam.
    let copied = COPIED_SHARE * world.period();
    let (first, last) = (world.corner() - copied, space.reach().min(world.size * DVec2::new(1.0, 2.5) + copied));
    let low = points().fold(last, DVec2::min).clamp(first, last);
    let corner = space.to_px(space.to_units(low));
    let size = (points().fold(low, DVec2::max).min(last) - corner).max(DVec2::splat(px));

    let mut cell = (size.element_product() / CELLS).sqrt().max(size.max_element() / MAX_ACROSS).max(0.25 * px);
    let fine = loop {
        cell = f64::from(cell as f32);
        let fine = Grid { corner, cell, size: (size / cell).as_ivec2() + 1 };
        let coarse = fine.coarse();
        if hulls.iter().flat_map(|(_, hull)| coarse.runs(hull)).map(|run| run.len()).sum::<usize>() <= MAX_ENTRIES {
            break fine;
        }
        cell *= 2.0;
    };
    let coarse = fine.coarse();
    let mut lists = vec![Vec::new(); coarse.len()];
    for (index, hull) in &hulls {
        coarse.runs(hull).flatten().for_each(|cell| lists[cell].push(*index));
    }
    let mut words = fine.words(world, obstacles, &hulls);
    let first_start = words.len() as u32;
    let mut start = (words.len() + lists.len() + 1) as u32;
    words.push(start);
    for list in &lists {
        start += list.len() as u32;
        words.push(start);
    }
    words.extend(lists.concat());
    let first_spin = words.len() as u32;
    words.extend([0.0].into_iter().chain(obstacles.iter().map(spin_of)).map(|spin| (spin as f32).to_bits()));
    let first_gauge = words.len() as u32;
    words.extend([0].into_iter().chain(gauges_of(obstacles)));

    let largest = solid().map(|(_, obstacle)| obstacle.figure());
    let largest = largest.map(|shape| shape.half_size.max_element() + shape.rounding).fold(0.0, f64::max);
    let grid = FieldGrid {
        corner: space.to_units(corner),
        last: fine.size - 1,
        cell: cell as f32,
        skin: (MIN_SKIN * px).max(16.0 / space.units_per_px.min_element()).max(1e-6 * largest) as f32,
        first_start,
        first_spin,
        first_gauge,
        has_player: has_player.into(),
    };
    (grid, words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Patrol, Region, Shake, Turn};
    use crate::sim::common::random::Random;

    /// Sixteen obstacles of all outlines. Some patrol, turn or shake, and one is not solid.
    fn obstacles(world: &World, random: &mut Random) -> Vec<Obstacle> {
        let obstacle = |index: u32| {
            let centre = random.point(0.2 * world.size, 0.8 * world.size);
            let [size, by] = [0.002, -0.1].map(|low| random.point(low * world.size, 0.1 * world.size));
            let outline = match index % 4 {
                0 => Outline::Box(Region { corner: centre, size }),
                1 => Outline::Circle { centre, radius: size.y / 2.0 },
                2 => Outline::Ring { centre, radius: size.x, thickness: 8.0, arc: Some([by.x, by.y]) },
                _ => Outline::Segment { ends: [centre, centre + by.perp()], thickness: size.y / 10.0 },
            };
            Obstacle {
                angle: by.y,
                solid: index != 5,
                patrol: index.is_multiple_of(5).then_some(Patrol { by, speed: 50.0 }),
                turn: index.is_multiple_of(3).then_some(Turn { speed: 47.0, about: Some(centre + by / 4.0) }),
                shake: index.is_multiple_of(7).then_some(Shake { by: by / 8.0, frequency: 1.3 }),
                ..Obstacle::new(outline)
            }
        };
        (0..16).map(obstacle).collect()
    }

    /// The distance to the nearest of 17 places that the obstacle passes. The true distance is no larger.
    fn distance(obstacle: &Obstacle, point: DVec2) -> f64 {
        (0..=16).map(|at| obstacle.at_tick(29 * at).distance_to(point)).fold(f64::MAX, f64::min)
    }

    #[test]
    fn the_clearance_never_exceeds_the_true_distance_and_is_not_far_below_it() {
        let (world, random) = (World::default(), &mut Random(2));
        let obstacles = obstacles(&world, random);
        let space = Space::of(&world, &obstacles);
        let (grid, words) = distance_field_of(&world, space, &obstacles, false);
        let (mut clearances, mut distances) = (0.0, 0.0);
        for _ in 0..10_000 {
            let cell = random.point(DVec2::ZERO, (grid.last + 1).as_dvec2()).as_ivec2();
            let middle = space.to_px(grid.corner) + (cell.as_dvec2() + 0.5) * f64::from(grid.cell);
            let at = (cell.x + cell.y * (grid.last.x + 1)) as usize;
            let root = f32::from(words[at / 4].to_le_bytes()[at % 4]);
            let clearance = f64::from(root * root * grid.cell / CLEARANCE_STEPS);
            let nearest =
                obstacles.iter().filter(|it| it.solid).map(|it| distance(it, middle)).fold(f64::MAX, f64::min);
            // Inside an obstacle the distance is negative, and the clearance only has to be at most zero.
            assert!(clearance <= nearest.max(0.0) + 1e-3, "{clearance} > {nearest} at {middle}");
            (clearances, distances) = (clearances + clearance.max(0.0), distances + nearest.max(0.0));
        }
        assert!(clearances > 0.5 * distances, "{clearances} of {distances}");
    }

    #[test]
    fn a_neighbour_word_names_a_fixed_obstacle_and_all_others_are_beyond_its_clearance() {
        let (world, random) = (World::default(), &mut Random(4));
        let obstacles = obstacles(&world, random);
        let space = Space::of(&world, &obstacles);
        let (grid, words) = distance_field_of(&world, space, &obstacles, false);
        let (cells, mut named) = ((grid.last + 1).element_product() as usize, 0);
        for (at, word) in (0..).zip(&words[grid.first_start as usize - cells..][..cells]).step_by(7) {
            let number = word & ((1 << NEIGHBOUR_BITS) - 1);
            let cell = IVec2::new(at % (grid.last.x + 1), at / (grid.last.x + 1));
            let middle = space.to_px(grid.corner) + (cell.as_dvec2() + 0.5) * f64::from(grid.cell);
            let clearance = f64::from((word >> NEIGHBOUR_BITS) as f32 * grid.cell / CLEARANCE_STEPS);
            for (other, obstacle) in (1..).zip(&obstacles).filter(|_| number != 0) {
                if other == number {
                    assert!(obstacle.solid && !obstacle.moves(), "obstacle {number} at {middle}");
                    named += 1;
                } else if obstacle.solid {
                    assert!(clearance <= distance(obstacle, middle).max(0.0) + 1e-3, "obstacle {other} at {middle}");
                }
            }
        }
        assert!(named > 200, "{named}");
    }

    #[test]
    fn every_solid_obstacle_is_listed_in_the_coarse_cells_that_it_reaches() {
        let (world, random) = (World::default(), &mut Random(3));
        let obstacles = obstacles(&world, random);
        let space = Space::of(&world, &obstacles);
        let (grid, words) = distance_field_of(&world, space, &obstacles, false);
        for (number, obstacle) in (1..).zip(&obstacles) {
            let hull = Swept::of(obstacle, &world).hull(5.0);
            let (low, high) =
                hull.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &it| (low.min(it), high.max(it)));
            let inside: Vec<_> =
                (0..5000).map(|_| random.point(low, high)).filter(|&it| distance(obstacle, it) <= 0.0).collect();
            assert!(!inside.is_empty(), "no point was inside obstacle {number}");
            for point in inside {
                let fine = ((point - space.to_px(grid.corner)) / f64::from(grid.cell)).as_ivec2();
                let cell = fine.clamp(IVec2::ZERO, grid.last) / COARSENESS;
                let at = grid.first_start as usize + (cell.x + cell.y * (grid.last.x / COARSENESS + 1)) as usize;
                let list = &words[words[at] as usize..words[at + 1] as usize];
                assert_eq!(list.contains(&number), obstacle.solid, "obstacle {number} at {point}");
            }
        }
    }
}
