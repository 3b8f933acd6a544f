//! What a stroke of each tool does to the world. Nothing here needs a GPU.
//!
//! The speeds below are in px/s when a logical pixel is one px. They grow with the square root of that scale.

use std::collections::HashSet;

use glam::{DVec2, Vec2};

use crate::app::layout::Parts;
use crate::app::part::as_seen;
use crate::app::select::Selector;
use crate::scene::{Ball, Color, Named, Obstacle, Outline, Span, World};
use crate::sim::{Edit, MAX_POURED};

/// The fraction of the brush that one tick of pouring fills.
const POUR_DENSITY: f64 = 0.25;
/// The speed of poured balls along gravity, which clears the brush for the next ones.
const POUR_SPEED: f64 = 220.0;
/// The most speed that a poured ball gets in a random direction.
const POUR_SPREAD: f32 = 40.0;
/// With collisions on, fewer balls are poured at once, because each is tested against every ball in the brush.
const MAX_POURED_COLLIDING: usize = 256;
/// The outward speed that a blast adds when the button goes down.
const BLAST_KICK: f32 = 700.0;
/// The outward speed that a blast adds on each later tick.
const BLAST_PUSH: f32 = 60.0;
/// The inward speed that an attracting blast adds on each tick.
const BLAST_PULL: f32 = 110.0;
/// A blast's radius, as a multiple of the brush's.
const BLAST_RADIUS_FACTOR: f64 = 3.0;
/// The thickness of a drawn wall until the user chooses one, in logical pixels.
const WALL_THICKNESS: f64 = 6.0;
/// How far the pointer moves before a wall gets another segment, in logical pixels.
const WALL_STEP: f64 = 14.0;
pub const WALL_COLOR: Color = Color([0xb4, 0xc2, 0xe8]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Grab,
    Pour,
    Erase,
    Blast,
    Wall,
    Select,
}

impl Named for Tool {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("Grab", Self::Grab),
        ("Pour", Self::Pour),
        ("Erase", Self::Erase),
        ("Blast", Self::Blast),
        ("Wall", Self::Wall),
        ("Select", Self::Select),
    ];
}

impl Tool {
    /// The radius that the tool acts within, or `None` if it uses no brush.
    pub fn radius(self, brush_radius: f64) -> Option<f64> {
        match self {
            Self::Pour | Self::Erase => Some(brush_radius),
            Self::Blast => Some(BLAST_RADIUS_FACTOR * brush_radius),
            Self::Grab | Self::Wall | Self::Select => None,
        }
    }
}

/// What the user has chosen for the tools.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToolSettings {
    /// The brush's radius, in logical pixels.
    pub brush_radius: f32,
    /// The radius of poured balls, in px, or `None` for that of the scene's balls.
    pub pour_radius: Option<f32>,
    /// The colour of poured balls, or `None` to cycle through the palette.
    pub pour_color: Option<Color>,
    /// The thickness of walls, in px, or `None` to follow the zoom.
    pub wall_thickness: Option<f64>,
    /// Whether the eraser removes only walls.
    pub spares_balls: bool,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self { brush_radius: 40.0, pour_radius: None, pour_color: None, wall_thickness: None, spares_balls: false }
    }
}

impl ToolSettings {
    /// The thickness of a wall that is drawn while a logical pixel is `scale` px.
    pub fn thickness_at(&self, scale: f64) -> f64 {
        self.wall_thickness.unwrap_or_else(|| snap(WALL_THICKNESS * scale, scale))
    }

    /// Forgets the lengths in px, which may not suit a world of another scale.
    pub fn forget_scene(&mut self) {
        (self.pour_radius, self.wall_thickness) = (None, None);
    }
}

/// Rounds a length to the fewest decimals that still resolve `scale`, so that what is drawn saves as short numbers.
pub fn snap(length: f64, scale: f64) -> f64 {
    let steps_per_px = 10_f64.powi(-(scale.log10().round() as i32).min(0));
    (length * steps_per_px).round() / steps_per_px
}

/// The speed at which new balls start, in px/s, while a logical pixel is `scale` px.
pub fn pour_speed(scale: f64) -> f64 {
    POUR_SPEED * scale.sqrt()
}

/// What a tool needs to know.
#[derive(Clone, Copy, Debug)]
pub struct ToolContext<'a> {
    pub world: &'a World,
    pub parts: Parts<'a>,
    /// How far each obstacle has fallen, in px, as far as that is known.
    pub falls: &'a [f64],
    pub tick: u64,
    /// The length of a logical pixel in the world's px.
    pub scale: f64,
    pub settings: ToolSettings,
    /// Shift makes a blast pull balls in, and a part turn in steps.
    pub is_shift_down: bool,
    /// How many times less exact the pointer is than a mouse.
    pub bluntness: f64,
    /// The range of radii that most of the scene's balls have.
    pub radii: Span,
    /// The ball that poured balls take their other properties from.
    pub template: Ball,
}

impl ToolContext<'_> {
    pub fn fall_of(&self, obstacle: usize) -> f64 {
        self.falls.get(obstacle).copied().unwrap_or(0.0)
    }

    /// An obstacle that stands still where the one with this index is now.
    pub fn as_seen(&self, obstacle: usize) -> Obstacle {
        as_seen(&self.parts.obstacles[obstacle], self.tick, self.fall_of(obstacle))
    }
}

/// One drag of a tool, from the press to the release.
#[derive(Debug)]
pub struct Stroke {
    tool: Tool,
    /// The part of the pointer's path that has not been applied yet, in world coordinates. It is never empty.
    path: Vec<DVec2>,
    /// Whether the stroke has yet to be applied for the first time.
    is_new: bool,
    /// Whether the pointer has moved since the stroke was last applied.
    has_moved: bool,
    /// Whether the stroke has made any wall segment.
    has_built: bool,
    pub is_finished: bool,
}

impl Stroke {
    pub fn new(tool: Tool, point: DVec2) -> Self {
        Self { tool, path: vec![point], is_new: true, has_moved: false, has_built: false, is_finished: false }
    }

    pub fn extend(&mut self, point: DVec2) {
        if !self.is_finished {
            self.path.push(point);
            self.has_moved = true;
        }
    }

    /// Whether the stroke has begun, moved or ended since it was last applied.
    pub fn has_new_input(&self) -> bool {
        self.is_new || self.has_moved || self.is_finished
    }

    /// Applies the tool once, along the path so far, and returns the edits that this makes.
    pub fn apply(&mut self, context: &ToolContext, selector: &mut Selector, random: &mut fastrand::Rng) -> Vec<Edit> {
        let (first, last) = (self.path[0], self.path[self.path.len() - 1]);
        let radius = self.tool.radius(f64::from(context.settings.brush_radius) * context.scale).unwrap_or(0.0);
        let is_first = self.is_new;
        let mut rest = last;
        let edits = match self.tool {
            Tool::Grab => Vec::new(),
            Tool::Select => {
                if is_first {
                    selector.press(context, first);
                }
                Vec::from_iter(selector.drag_to(context, last))
            }
            Tool::Pour | Tool::Blast if self.is_finished && !is_first => Vec::new(),
            Tool::Pour => {
                vec![Edit::Pour(pour(context, last, radius, random))]
            }
            Tool::Blast => {
                let speed = match (context.is_shift_down, is_first) {
                    (true, _) => -BLAST_PULL,
                    (false, true) => BLAST_KICK,
                    (false, false) => BLAST_PUSH,
                };
                vec![Edit::Blast { centre: last, radius: radius as f32, speed: speed * context.scale.sqrt() as f32 }]
            }
            Tool::Erase => {
                // Follow the path's corners, but only as finely as a brush of this size needs.
                let strokes = simplify(&self.path, radius / 2.0, true);
                let all = context.parts.obstacles;
                let is_spared = |&index: &usize| {
                    let is_wall = matches!(all[index].outline, Outline::Segment { .. });
                    !is_wall || strokes.iter().all(|&stroke| !touches(&context.as_seen(index), stroke, radius))
                };
                let spared = Vec::from_iter((0..all.len()).filter(is_spared).map(|index| all[index]));
                let walls = (spared.len() < all.len()).then_some(Edit::Obstacles(spared));
                let balls =
                    (!context.settings.spares_balls).then_some(Edit::EraseAll { strokes, radius: radius as f32 });
                balls.into_iter().chain(walls).collect()
            }
            Tool::Wall => {
                let mut segments = simplify(&self.path, WALL_STEP * context.scale, self.is_finished);
                // A segment of zero length makes a peg, which is wanted for a click but not at the end of a wall.
                segments.retain(|[from, to]| from != to || !self.has_built);
                self.has_built |= !segments.is_empty();
                rest = segments.last().map_or(first, |[_, end]| *end);
                let wall = |ends: &[DVec2; 2]| {
                    let ends = ends.map(|end| {
                        end.map(|at| snap(at, context.scale)).clamp(context.world.corner(), context.world.size)
                    });
                    let outline = Outline::Segment { ends, thickness: context.settings.thickness_at(context.scale) };
                    Obstacle { color: WALL_COLOR, ..Obstacle::new(outline) }
                };
                let all = context.parts.obstacles.iter().copied().chain(segments.iter().map(wall));
                Vec::from_iter((!segments.is_empty()).then(|| Edit::Obstacles(all.collect())))
            }
        };
        self.path = if rest == last { vec![last] } else { vec![rest, last] };
        (self.is_new, self.has_moved) = (false, false);
        edits
    }
}

/// Simplifies the path to segments that are at least `step` long. `with_rest` adds the shorter remainder at the end,
/// which is a single point if the path has no length.
fn simplify(path: &[DVec2], step: f64, with_rest: bool) -> Vec<[DVec2; 2]> {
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

/// Whether a brush of this radius touches the obstacle as it moves along the segment.
fn touches(obstacle: &Obstacle, [from, to]: [DVec2; 2], radius: f64) -> bool {
    let steps = (2.0 * from.distance(to) / radius).ceil().max(1.0) as u32;
    (0..=steps).any(|step| obstacle.distance_to(from.lerp(to, f64::from(step) / f64::from(steps))) <= radius)
}

/// Makes new balls inside the brush, each in its own random cell of a grid so that they do not overlap.
fn pour(context: &ToolContext, centre: DVec2, brush_radius: f64, random: &mut fastrand::Rng) -> Vec<Ball> {
    let ToolContext { world, radii, template, settings, .. } = *context;
    let radii = settings.pour_radius.map_or(radii, Span::from);
    let template = Ball { color: settings.pour_color.unwrap_or(template.color), ..template };
    let spacing = 2.05 * f64::from(radii.high);
    let across = (brush_radius / spacing).min(1e6) as i32;
    let most = if world.collisions { MAX_POURED_COLLIDING } else { MAX_POURED };
    let tries = ((POUR_DENSITY * f64::from(2 * across + 1).powi(2)) as usize).clamp(1, most);
    let corner = centre + spacing * (DVec2::new(random.f64(), random.f64()) - 0.5);
    let spread = POUR_SPREAD * context.scale.sqrt() as f32;
    let downhill = world.gravity.normalize_or_zero() * pour_speed(context.scale) as f32;
    let mut taken = HashSet::new();
    let balls = (0..tries).filter_map(|_| {
        let square = glam::IVec2::new(random.i32(-across..=across), random.i32(-across..=across));
        let (position, radius) =
            (corner + square.as_dvec2() * spacing, radii.low + random.f32() * (radii.high - radii.low));
        let inside = position.clamp(world.corner() + f64::from(radius), world.size - f64::from(radius));
        let velocity = downhill + Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (spread * random.f32());
        let is_wanted = square.as_dvec2().length() <= across.into() && inside == position && taken.insert(square);
        is_wanted.then_some(Ball { position, velocity, radius, mass: radius * radius, ..template })
    });
    balls.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits(tool: Tool, obstacles: &[Obstacle], path: &[[f64; 2]]) -> Vec<Edit> {
        edits_with(ToolSettings { brush_radius: 80.0, ..ToolSettings::default() }, tool, obstacles, path)
    }

    fn edits_with(settings: ToolSettings, tool: Tool, obstacles: &[Obstacle], path: &[[f64; 2]]) -> Vec<Edit> {
        let world = World::default();
        let template = Ball::new(&world, 0, DVec2::ZERO, 3.0);
        let radii = Span::new(2.0, 4.0);
        let context = ToolContext {
            world: &world,
            parts: Parts { obstacles, ..Parts::default() },
            falls: &[],
            scale: 1.0,
            settings,
            tick: 0,
            is_shift_down: false,
            bluntness: 1.0,
            radii,
            template,
        };
        let mut stroke = Stroke::new(tool, path[0].into());
        path[1..].iter().for_each(|&point| stroke.extend(point.into()));
        stroke.is_finished = true;
        stroke.apply(&context, &mut Selector::default(), &mut fastrand::Rng::with_seed(1))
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
    fn the_settings_choose_what_is_poured_drawn_and_spared() {
        let (pour_radius, pour_color, wall_thickness) = (Some(7.0), Some(Color([1, 2, 3])), Some(11.0));
        let settings = ToolSettings { brush_radius: 80.0, pour_radius, pour_color, wall_thickness, spares_balls: true };
        let path = [[300.2, 299.9]];
        let [Edit::Pour(balls)] = &edits_with(settings, Tool::Pour, &[], &path)[..] else { panic!() };
        assert!(!balls.is_empty() && balls.iter().all(|ball| (ball.radius, ball.color.0) == (7.0, [1, 2, 3])));
        let [Edit::Obstacles(walls)] = &edits_with(settings, Tool::Wall, &[], &path)[..] else { panic!() };
        assert_eq!(walls[0].outline, Outline::Segment { ends: [DVec2::splat(300.0); 2], thickness: 11.0 });
        assert_eq!(edits_with(settings, Tool::Erase, walls, &path), [Edit::Obstacles(Vec::new())]);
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
        std::assert_matches!(&erasing[..], [Edit::EraseAll { .. }, Edit::Obstacles(left)] if left[..] == walls[1..]);
    }
}
