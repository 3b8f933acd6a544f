//! Parsing the sections and keys of a scene file.

use std::path::PathBuf;

use glam::DVec2;

use super::document::{Node, Table, Value};
use super::keys::{BALL_KEYS, EMITTER_KEYS, PLAYER_KEYS, SECTIONS, SINK_KEYS, SWARM_KEYS, WORLD_KEYS};
use super::parse_obstacle::obstacles;
use super::parse_value::{color, image, image_list, one_image, point, region, span, vector};
use super::{Ball, Emitter, ImageId, Images, Player, Scene, Setting, Sink, Swarm, World, parse_count};
use crate::{Error, Result};

/// A parsed scene file, whose imports and images are still to be read.
#[derive(Clone, Debug)]
pub struct SceneFile {
    /// Everything but the imported balls, and the bytes that [`Images::load`] reads.
    pub scene: Scene,
    /// The CSV files to import. Their balls come after the listed balls.
    pub imports: Vec<Import>,
}

/// A CSV file of balls that a scene file names.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// Its path, relative to the scene file.
    pub file: PathBuf,
    /// The images that its rows choose from.
    pub images: Vec<ImageId>,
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

        let mut found = Images::default();
        let images = &mut found;
        let world = file.get("world").map(|node| world(node, images)).transpose()?.unwrap_or_default();
        let balls =
            section("ball").enumerate().map(|(id, node)| ball(node, id, &world, images)).collect::<Result<_>>()?;
        let swarms = section("swarm").map(|node| swarm(node, &world, images)).collect::<Result<_>>()?;
        let imports = section("import").map(|node| import(node, images)).collect::<Result<_>>()?;
        let obstacles =
            section("obstacle").map(|node| obstacles(node, &world, images)).collect::<Result<Vec<_>>>()?.concat();
        let player = file.get("player").map(|node| player(node, &world, images)).transpose()?;
        let emitters = section("emitter").map(|node| emitter(node, &world, images)).collect::<Result<_>>()?;
        let mut sinks = Vec::new();
        for node in section("sink") {
            sinks.push(sink(node, &sinks)?);
        }
        let scene = Scene { world, balls, copies: 0, swarms, emitters, sinks, obstacles, player, images: found };
        Ok(Self { scene, imports })
    }
}

fn world(node: &Node, images: &mut Images) -> Result<World> {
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
        sides: table.read_or("sides", Node::choice, default.sides)?,
        collisions: table.read_or("collisions", Node::boolean, default.collisions)?,
        contact_friction: table.read_or("contact_friction", Node::float, default.contact_friction)?,
        spin: table.read_or("spin", Node::boolean, default.spin)?,
        rolling_resistance: table.read_or("rolling_resistance", Node::float, default.rolling_resistance)?,
        overlap: table.read_or("overlap", Node::float, default.overlap)?,
        substeps: table.read_or("substeps", substeps, default.substeps)?,
        seed: table.read_or("seed", Node::whole, default.seed)?,
        background: table.read_or("background", color, default.background)?,
    };
    world.check().map_err(|flaw| table.locate(flaw))?;
    images.backdrop = table.get("backdrop").map(|node| image(node, images)).transpose()?;
    Ok(world)
}

fn ball(node: &Node, id: usize, world: &World, images: &mut Images) -> Result<Ball> {
    let table = node.table(&BALL_KEYS)?;
    let position = point(table.require("position", "[50, 50]")?)?;
    let default = Ball::new(world, id, position, table.read_or("radius", Node::float, Ball::DEFAULT_RADIUS)?);
    let ball = Ball {
        velocity: table.read_or("velocity", vector, default.velocity)?,
        angle: table.read_or("angle", Node::float, default.angle)?,
        spin: table.read_or("spin", Node::float, default.spin)?,
        mass: table.read_or("mass", Node::float, default.mass)?,
        retention: table.read_or("retention", Node::float, default.retention)?,
        friction: table.read_or("friction", Node::float, default.friction)?,
        color: table.read_or("color", color, default.color)?,
        shape: table.read_or("shape", Node::choice, default.shape)?,
        image: one_image(&table, images)?,
        ..default
    };
    ball.check(world).map_err(|flaw| table.locate(flaw))?;
    Ok(ball)
}

fn swarm(node: &Node, world: &World, images: &mut Images) -> Result<Swarm> {
    let table = node.table(&SWARM_KEYS)?;
    let swarm = swarm_keys(&table, Swarm::new(world, count(table.require("count", "20000")?)?), images)?;
    swarm.check(world).map_err(|flaw| table.locate(flaw))?;
    Ok(swarm)
}

fn emitter(node: &Node, world: &World, images: &mut Images) -> Result<Emitter> {
    let table = node.table(&EMITTER_KEYS)?;
    let emitter = Emitter {
        position: point(table.require("position", "[960, 40]")?)?,
        width: table.get("width").map(Node::number).transpose()?,
        rate: table.require("rate", "600")?.number()?,
        total: table.get("total").map(count).transpose()?,
        start: table.read_or("start", Node::number, 0.0)?,
        balls: swarm_keys(&table, Swarm::new(world, 0), images)?,
    };
    emitter.check(world).map_err(|flaw| table.locate(flaw))?;
    Ok(emitter)
}

fn sink(node: &Node, earlier: &[Sink]) -> Result<Sink> {
    let table = node.table(&SINK_KEYS)?;
    let sink = Sink {
        region: region(table.require("box", "[0, 1060, 1920, 20]")?)?,
        name: table.get("name").map(Node::text).transpose()?.map(String::from),
        remove: table.read_or("remove", Node::boolean, true)?,
    };
    sink.check(earlier).map_err(|flaw| table.locate(flaw))?;
    Ok(sink)
}

/// Reads the keys that say what the balls of a swarm or an emitter are like.
fn swarm_keys(table: &Table, default: Swarm, images: &mut Images) -> Result<Swarm> {
    Ok(Swarm {
        count: default.count,
        region: table.read_or("region", region, default.region)?,
        speed: table.read_or("speed", span, default.speed)?,
        velocity: table.read_or("velocity", |node| node.array("[x, y]", span), default.velocity)?,
        spin: table.read_or("spin", span, default.spin)?,
        radius: table.read_or("radius", span, default.radius)?,
        mass: table.read_or("mass", |node| span(node).map(Some), default.mass)?,
        retention: table.read_or("retention", span, default.retention)?,
        friction: table.read_or("friction", span, default.friction)?,
        colors: table.read_or("color", |node| node.items().iter().map(color).collect(), default.colors)?,
        shapes: table.read_or("shape", |node| node.items().iter().map(Node::choice).collect(), default.shapes)?,
        images: image_list(table, images)?,
    })
}

fn player(node: &Node, world: &World, images: &mut Images) -> Result<Player> {
    let table = node.table(&PLAYER_KEYS)?;
    let default = Player::new(point(table.require("position", "[400, 50]")?)?);
    let player = Player {
        position: default.position,
        size: table.read_or("size", vector, default.size)?,
        shape: table.read_or("shape", Node::choice, default.shape)?,
        moves: table.read_or("moves", Node::choice, default.moves)?,
        speed: table.read_or("speed", Node::float, default.speed)?,
        jump: table.read_or("jump", Node::float, default.jump)?,
        health: table.read_or("health", Node::float, default.health)?,
        color: table.read_or("color", color, default.color)?,
    };
    player.check(world).map_err(|flaw| table.locate(flaw))?;
    images.walk_cycle = image_list(&table, images)?;
    Ok(player)
}

fn import(node: &Node, images: &mut Images) -> Result<Import> {
    let table = node.table(&["file", "image"])?;
    Ok(Import { file: table.require("file", "\"balls.csv\"")?.text()?.into(), images: image_list(&table, images)? })
}

fn count(node: &Node) -> Result<u64> {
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
