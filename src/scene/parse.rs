//! The keys of a scene file.

use std::path::PathBuf;

use glam::{DVec2, Vec2};

use super::document::{Node, Table, Value};
use super::{Ball, Color, Region, Scene, Setting, Span, Swarm, World, parse_count};
use crate::{Error, Result};

pub(super) const SECTIONS: [&str; 4] = ["world", "ball", "swarm", "import"];
#[rustfmt::skip]
const WORLD_KEYS: [&str; 12] = [
    "size", "gravity", "bounce_stop", "drag", "ceiling", "floor", "collisions", "contact_friction", "overlap",
    "substeps", "seed", "background",
];
const BALL_KEYS: [&str; 8] = ["position", "velocity", "radius", "mass", "retention", "friction", "color", "shape"];
const SWARM_KEYS: [&str; 10] =
    ["count", "region", "speed", "velocity", "radius", "mass", "retention", "friction", "color", "shape"];

/// A parsed scene file, whose imports are still to be read.
#[derive(Clone, Debug)]
pub struct SceneFile {
    /// Everything but the imported balls.
    pub scene: Scene,
    /// CSV files, relative to the scene file, whose rows follow the listed balls.
    pub imports: Vec<PathBuf>,
}

impl SceneFile {
    /// Parses and validates `text`, which messages call `name`, after applying `settings` to it.
    pub fn parse(name: &str, text: &str, settings: &[Setting]) -> Result<Self> {
        let mut root = Node::parse_file(name, text)?;
        settings.iter().try_for_each(|setting| setting.apply(&mut root))?;
        if let Value::Table(entries) = &root.value
            && let Some(stray) = entries.iter().find(|entry| WORLD_KEYS.contains(&&*entry.key))
        {
            return Err(Error::at(&stray.place, format_args!("`{}` belongs under a [world] line", stray.key)));
        }
        let file = root.table(&SECTIONS)?;
        let section = |name| file.get(name).map_or(&[][..], Node::items).iter();

        let world = file.read_or("world", world, World::default())?;
        let balls = section("ball").enumerate().map(|(id, node)| ball(node, id, &world)).collect::<Result<_>>()?;
        let swarms = section("swarm").map(|node| swarm(node, &world)).collect::<Result<_>>()?;
        let imports = section("import").map(import).collect::<Result<_>>()?;
        Ok(Self { scene: Scene { world, balls, copies: 0, swarms }, imports })
    }
}

fn world(node: &Node) -> Result<World> {
    let table = node.table(&WORLD_KEYS)?;
    let default = World::with_gravity(table.read_or("gravity", vector, World::default().gravity)?);
    let world = World {
        size: table.read_or(
            "size",
            |node| node.array("[width, height]", Node::number).map(DVec2::from),
            default.size,
        )?,
        gravity: default.gravity,
        bounce_stop: table.read_or("bounce_stop", Node::float, default.bounce_stop)?,
        drag: table.read_or("drag", Node::float, default.drag)?,
        ceiling: table.read_or("ceiling", Node::choice, default.ceiling)?,
        floor: table.read_or("floor", Node::choice, default.floor)?,
        collisions: table.read_or("collisions", Node::boolean, default.collisions)?,
        contact_friction: table.read_or("contact_friction", Node::float, default.contact_friction)?,
        overlap: table.read_or("overlap", Node::float, default.overlap)?,
        substeps: table.read_or("substeps", substeps, default.substeps)?,
        seed: table.read_or("seed", Node::whole, default.seed)?,
        background: table.read_or("background", color, default.background)?,
    };
    world.check().map_err(|flaw| table.locate(flaw))?;
    Ok(world)
}

fn ball(node: &Node, id: usize, world: &World) -> Result<Ball> {
    let table = node.table(&BALL_KEYS)?;
    let position = table.require("position", "[50, 50]")?.array("[x, y]", Node::number)?.into();
    let default = Ball::new(world, id, position, table.read_or("radius", Node::float, Ball::DEFAULT_RADIUS)?);
    let ball = Ball {
        velocity: table.read_or("velocity", vector, default.velocity)?,
        mass: table.read_or("mass", Node::float, default.mass)?,
        retention: table.read_or("retention", Node::float, default.retention)?,
        friction: table.read_or("friction", Node::float, default.friction)?,
        color: table.read_or("color", color, default.color)?,
        shape: table.read_or("shape", Node::choice, default.shape)?,
        ..default
    };
    ball.check(world).map_err(|flaw| table.locate(flaw))?;
    Ok(ball)
}

fn swarm(node: &Node, world: &World) -> Result<Swarm> {
    let table = node.table(&SWARM_KEYS)?;
    let default = Swarm::new(world, count(&table)?);
    let swarm = Swarm {
        count: default.count,
        region: table.read_or("region", region, default.region)?,
        speed: table.read_or("speed", span, default.speed)?,
        velocity: table.read_or("velocity", |node| node.array("[x, y]", span), default.velocity)?,
        radius: table.read_or("radius", span, default.radius)?,
        mass: table.read_or("mass", |node| span(node).map(Some), default.mass)?,
        retention: table.read_or("retention", span, default.retention)?,
        friction: table.read_or("friction", span, default.friction)?,
        colors: table.read_or("color", |node| node.items().iter().map(color).collect(), default.colors)?,
        shapes: table.read_or("shape", |node| node.items().iter().map(Node::choice).collect(), default.shapes)?,
    };
    swarm.check(world).map_err(|flaw| table.locate(flaw))?;
    Ok(swarm)
}

fn import(node: &Node) -> Result<PathBuf> {
    Ok(node.table(&["file"])?.require("file", "\"balls.csv\"")?.text()?.into())
}

fn count(swarm: &Table) -> Result<u64> {
    let node = swarm.require("count", "20000")?;
    match &node.value {
        Value::Text(text) => parse_count(text).map_err(|problem| node.refuse(problem)),
        _ => node.whole(),
    }
}

fn substeps(node: &Node) -> Result<Option<u32>> {
    match (&node.value, node.whole()) {
        (Value::Text(word), _) if word.eq_ignore_ascii_case("auto") => Ok(None),
        (_, Ok(count)) => Ok(Some(count.try_into().unwrap_or(u32::MAX))),
        _ => Err(node.expected("\"auto\" or a whole number")),
    }
}

fn vector(node: &Node) -> Result<Vec2> {
    node.array("[x, y]", Node::float).map(Vec2::from)
}

fn region(node: &Node) -> Result<Region> {
    let [x, y, width, height] = node.array("[x, y, width, height]", Node::number)?;
    Ok(Region { corner: DVec2::new(x, y), size: DVec2::new(width, height) })
}

fn span(node: &Node) -> Result<Span> {
    if let Ok(value) = node.float() {
        return Ok(value.into());
    }
    node.array("a number or [low, high]", Node::float).map(|[low, high]| Span::new(low, high))
}

fn color(node: &Node) -> Result<Color> {
    node.text()?.parse().map_err(|problem| node.refuse(problem))
}
