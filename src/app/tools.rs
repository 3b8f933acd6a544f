//! What a stroke of each tool does to the world. Nothing here needs a GPU.

use std::collections::HashSet;

use glam::{DVec2, Vec2};

use crate::scene::{Ball, Color, Named, Obstacle, Outline, Span, World};
use crate::sim::{Edit, MAX_POURED};

/// The share of the brush that one tick's pour fills.
const POUR_DENSITY: f64 = 0.25;
/// In px/s at a scale of 1: downhill, which makes room for the next, and in a random direction.
const POUR_SPEEDS: [f32; 2] = [220.0, 40.0];
/// Each colliding ball in the brush is tested against each new one.
const MAX_POURED_COLLIDING: usize = 256;
/// In px/s at a scale of 1: the first kick of a blast, the push while it is held, and an attraction's pull.
const BLAST_SPEEDS: [f32; 3] = [700.0, 60.0, -110.0];
/// A blast reaches this many brushes out.
const BLAST_REACH: f64 = 3.0;
/// In logical pixels.
const WALL_THICKNESS: f64 = 6.0;
const WALL_STEP: f64 = 14.0;
const WALL_COLOR: Color = Color([0xb4, 0xc2, 0xe8]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Grab,
    Pour,
    Erase,
    Blast,
    Wall,
}

impl Named for Tool {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("Grab", Self::Grab),
        ("Pour", Self::Pour),
        ("Erase", Self::Erase),
        ("Blast", Self::Blast),
        ("Wall", Self::Wall),
    ];
}

impl Tool {
    /// The radius that it works in, for a `brush` of that radius.
    pub fn reach(self, brush: f64) -> Option<f64> {
        match self {
            Self::Pour | Self::Erase => Some(brush),
            Self::Blast => Some(BLAST_REACH * brush),
            Self::Grab | Self::Wall => None,
        }
    }
}

/// What a tool needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub world: &'a World,
    pub obstacles: &'a [Obstacle],
    /// The px in a logical pixel of the window.
    pub scale: f64,
    /// In logical pixels.
    pub brush: f64,
    pub attracts: bool,
    /// Poured balls have these radii, and are otherwise like this one.
    pub radii: Span,
    pub like: Ball,
}

/// The way that the pointer has gone with the button down, and that the tool has not yet acted on.
#[derive(Debug)]
pub struct Stroke {
    tool: Tool,
    /// In the world. It is never empty.
    path: Vec<DVec2>,
    turns: u32,
    has_moved: bool,
    has_built: bool,
    pub is_finished: bool,
}

impl Stroke {
    pub fn new(tool: Tool, point: DVec2) -> Self {
        Self { tool, path: vec![point], turns: 0, has_moved: false, has_built: false, is_finished: false }
    }

    pub fn extend(&mut self, point: DVec2) {
        if !self.is_finished {
            self.path.push(point);
            self.has_moved = true;
        }
    }

    /// Whether it has anything to do even though no tick has passed.
    pub fn is_fresh(&self) -> bool {
        self.turns == 0 || self.has_moved || self.is_finished
    }

    /// Takes one turn.
    pub fn edits(&mut self, setting: &Setting, random: &mut fastrand::Rng) -> Vec<Edit> {
        let (first, last) = (self.path[0], self.path[self.path.len() - 1]);
        let radius = self.tool.reach(setting.brush * setting.scale).unwrap_or(0.0);
        let is_first = self.turns == 0;
        let mut rest = last;
        let edits = match self.tool {
            Tool::Grab => Vec::new(),
            Tool::Pour | Tool::Blast if self.is_finished && !is_first => Vec::new(),
            Tool::Pour => {
                vec![Edit::Pour(pour(setting, last, radius, random))]
            }
            Tool::Blast => {
                let speed = BLAST_SPEEDS[if setting.attracts { 2 } else { usize::from(!is_first) }];
                vec![Edit::Blast { centre: last, radius: radius as f32, speed: speed * setting.scale.sqrt() as f32 }]
            }
            Tool::Erase => {
                // Its corners are kept, but no more of them than matter to a brush of this size.
                let strokes = joined(&self.path, radius / 2.0, true);
                let is_spared = |obstacle: &&Obstacle| {
                    let is_wall = matches!(obstacle.outline, Outline::Segment { .. });
                    !is_wall || strokes.iter().all(|&stroke| !touches(&obstacle.outline, stroke, radius))
                };
                let spared: Vec<Obstacle> = setting.obstacles.iter().filter(is_spared).copied().collect();
                let walls = (spared.len() < setting.obstacles.len()).then_some(Edit::Obstacles(spared));
                strokes.iter().map(|&stroke| Edit::Erase { stroke, radius: radius as f32 }).chain(walls).collect()
            }
            Tool::Wall => {
                let mut segments = joined(&self.path, WALL_STEP * setting.scale, self.is_finished);
                // A point makes a peg, but not at the end of a wall.
                segments.retain(|[from, to]| from != to || !self.has_built);
                self.has_built |= !segments.is_empty();
                rest = segments.last().map_or(first, |[_, end]| *end);
                let wall = |ends: &[DVec2; 2]| {
                    let ends = ends.map(|end| end.clamp(DVec2::NEG_Y * setting.world.sky(), setting.world.size));
                    let outline = Outline::Segment { ends, thickness: WALL_THICKNESS * setting.scale };
                    Obstacle { color: WALL_COLOR, ..Obstacle::new(outline) }
                };
                let all = setting.obstacles.iter().copied().chain(segments.iter().map(wall));
                Vec::from_iter((!segments.is_empty()).then(|| Edit::Obstacles(all.collect())))
            }
        };
        self.path = if rest == last { vec![last] } else { vec![rest, last] };
        (self.turns, self.has_moved) = (self.turns + 1, false);
        edits
    }
}

/// The path as straight pieces at least `step` long, `with_rest` and then what is left, even if that is a point.
fn joined(path: &[DVec2], step: f64, with_rest: bool) -> Vec<[DVec2; 2]> {
    let (mut pieces, mut from) = (Vec::new(), path[0]);
    for &point in path {
        if point.distance(from) >= step {
            pieces.push([std::mem::replace(&mut from, point), point]);
        }
    }
    let last = path[path.len() - 1];
    pieces.extend((with_rest && (pieces.is_empty() || from != last)).then_some([from, last]));
    pieces
}

fn touches(outline: &Outline, [from, to]: [DVec2; 2], radius: f64) -> bool {
    let steps = (2.0 * from.distance(to) / radius).ceil().max(1.0) as u32;
    (0..=steps).any(|step| outline.distance_to(from.lerp(to, f64::from(step) / f64::from(steps))) <= radius)
}

/// Balls in random squares of a lattice, so that none overlaps another.
fn pour(setting: &Setting, centre: DVec2, reach: f64, random: &mut fastrand::Rng) -> Vec<Ball> {
    let Setting { world, radii, like, .. } = *setting;
    let spacing = 2.05 * f64::from(radii.high);
    let across = (reach / spacing).min(1e6) as i32;
    let most = if world.collisions { MAX_POURED_COLLIDING } else { MAX_POURED };
    let tries = ((POUR_DENSITY * f64::from(2 * across + 1).powi(2)) as usize).clamp(1, most);
    let corner = centre + spacing * (DVec2::new(random.f64(), random.f64()) - 0.5);
    let [speed, spread] = POUR_SPEEDS.map(|speed| speed * setting.scale.sqrt() as f32);
    let downhill = world.gravity.normalize_or_zero() * speed;
    let mut taken = HashSet::new();
    let balls = (0..tries).filter_map(|_| {
        let square = glam::IVec2::new(random.i32(-across..=across), random.i32(-across..=across));
        let (position, radius) =
            (corner + square.as_dvec2() * spacing, radii.low + random.f32() * (radii.high - radii.low));
        let inside = position.clamp(DVec2::NEG_Y * world.sky() + f64::from(radius), world.size - f64::from(radius));
        let velocity = downhill + Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (spread * random.f32());
        let is_wanted = square.as_dvec2().length() <= across.into() && inside == position && taken.insert(square);
        is_wanted.then_some(Ball { position, velocity, radius, mass: radius * radius, ..like })
    });
    balls.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits(tool: Tool, obstacles: &[Obstacle], path: &[[f64; 2]]) -> Vec<Edit> {
        let world = World::default();
        let like = Ball::new(&world, 0, DVec2::ZERO, 3.0);
        let radii = Span::new(2.0, 4.0);
        let setting = Setting { world: &world, obstacles, scale: 1.0, brush: 80.0, attracts: false, radii, like };
        let mut stroke = Stroke::new(tool, path[0].into());
        path[1..].iter().for_each(|&point| stroke.extend(point.into()));
        stroke.is_finished = true;
        stroke.edits(&setting, &mut fastrand::Rng::with_seed(1))
    }

    #[test]
    fn poured_balls_are_apart_and_inside_the_walls() {
        let [Edit::Pour(balls)] = &edits(Tool::Pour, &[], &[[30.0, 500.0]])[..] else { panic!() };
        assert!(balls.len() > 10);
        for (index, ball) in balls.iter().enumerate() {
            assert!(ball.position.x >= ball.radius.into() && ball.position.distance(DVec2::new(30.0, 500.0)) < 90.0);
            assert!(balls[..index].iter().all(|other| other.position.distance(ball.position) > 8.0));
        }
    }

    #[test]
    fn a_wall_follows_the_pointer_without_gaps_and_a_quick_eraser_cuts_it() {
        let path = [[100.0, 100.0], [105.0, 100.0], [400.0, 100.0], [400.0, 400.0], [403.0, 400.0]];
        let [Edit::Obstacles(walls)] = &edits(Tool::Wall, &[], &path)[..] else { panic!() };
        let ends = |wall: &Obstacle| {
            if let Outline::Segment { ends, .. } = wall.outline { ends.map(|end| end.to_array()) } else { panic!() }
        };
        assert_eq!(
            walls.iter().map(ends).collect::<Vec<_>>(),
            [[path[0], path[2]], [path[2], path[3]], [path[3], path[4]]]
        );
        let erasing = edits(Tool::Erase, walls, &[[200.0, -200.0], [200.0, 900.0]]);
        assert!(matches!(&erasing[..], [Edit::Erase { .. }, Edit::Obstacles(left)] if left[..] == walls[1..]));
    }
}
