//! Parsing an `[[obstacle]]` of a scene file.

use glam::DVec2;

use super::document::{Node, Table};
use super::keys::OBSTACLE_KEYS;
use super::limits::{self, Flaw};
use super::parse_value::{color, one_image, point, region};
use super::{Images, Obstacle, Outline, Patrol, Shake, Turn, World};
use crate::Result;

const OUTLINES: [&str; 5] = ["box", "circle", "segment", "ring", "path"];
/// The keys that only some outlines take, and those outlines.
const DETAILS: [(&str, &[&str]); 4] = [
    ("thickness", &["segment", "ring", "path"]),
    ("arc", &["ring"]),
    ("closed", &["path"]),
    ("falls", &["box", "circle", "segment"]),
];

/// The obstacles that one table stands for. A `path` gives one for each of its segments.
pub fn obstacles(node: &Node, world: &World, images: &mut Images) -> Result<Vec<Obstacle>> {
    let table = node.table(&OBSTACLE_KEYS)?;
    let given: Vec<_> = OUTLINES.into_iter().filter_map(|key| Some((key, table.get(key)?))).collect();
    let [(kind, value)] = given[..] else {
        return Err(node.refuse("give it one of `box`, `circle`, `segment`, `ring` and `path`"));
    };
    for (key, kinds) in DETAILS.into_iter().filter(|(_, kinds)| !kinds.contains(&kind)) {
        if let Some(stray) = table.get(key) {
            return Err(stray.refuse(format_args!("a {kind} has no `{key}`; only a {} has", kinds.join(" or a "))));
        }
    }
    let default = Obstacle::new(Outline::Circle { centre: DVec2::ZERO, radius: 0.0 });
    let name = table.get("name").map(Node::text).transpose()?.map(str::parse);
    let common = Obstacle {
        name: name.transpose().map_err(|flaw| table.locate(flaw))?,
        angle: table.read_or("angle", Node::number, default.angle)?,
        solid: table.read_or("solid", Node::boolean, default.solid)?,
        color: table.read_or("color", color, default.color)?,
        patrol: table.get("patrol").map(patrol).transpose()?,
        turn: table.get("turn").map(turn).transpose()?,
        shake: table.get("shake").map(shake).transpose()?,
        falls: table.read_or("falls", Node::boolean, default.falls)?,
        damage: table.read_or("damage", Node::float, default.damage)?,
        image: one_image(&table, images)?,
        tile: table.get("tile").map(Node::number).transpose()?,
        ..default
    };
    limits::ANGLE.check(common.angle).map_err(|flaw| table.locate(flaw))?;
    let thickness = table.read_or("thickness", Node::number, Outline::DEFAULT_THICKNESS)?;
    let all = match kind {
        "path" => path(value, &table, thickness, common)?,
        _ => vec![Obstacle { outline: outline(kind, value, &table, thickness)?, ..common }],
    };
    // A flaw in a segment of a path is reported at the path.
    let locate = |flaw: Flaw| table.locate(Flaw { key: if flaw.key == "segment" { kind } else { flaw.key }, ..flaw });
    all.iter().try_for_each(|obstacle| obstacle.check(world.reach())).map_err(locate)?;
    Ok(all)
}

fn outline(kind: &str, node: &Node, table: &Table, thickness: f64) -> Result<Outline> {
    let circle = || node.array("[x, y, radius]", Node::number).map(|[x, y, radius]| (DVec2::new(x, y), radius));
    match kind {
        "box" => region(node).map(Outline::Box),
        "circle" => circle().map(|(centre, radius)| Outline::Circle { centre, radius }),
        "ring" => {
            let arc = table.get("arc").map(|node| node.array("[from, to] in degrees", Node::number)).transpose()?;
            circle().map(|(centre, radius)| Outline::Ring { centre, radius, thickness, arc })
        }
        _ => {
            let [x1, y1, x2, y2] = node.array("[x1, y1, x2, y2]", Node::number)?;
            Ok(Outline::Segment { ends: [DVec2::new(x1, y1), DVec2::new(x2, y2)], thickness })
        }
    }
}

/// The segments of a path. They are turned about the middle of the whole path, so that they stay joined.
fn path(node: &Node, table: &Table, thickness: f64, common: Obstacle) -> Result<Vec<Obstacle>> {
    let points = node.items().iter().map(point).collect::<Result<Vec<_>>>();
    let Some(mut points) = points.ok().filter(|points| points.len() > 1) else {
        return Err(node.expected("two or more points, such as [[0, 0], [90, 40]]"));
    };
    let [low, high] = [DVec2::min, DVec2::max].map(|outer| points.iter().copied().fold(points[0], outer));
    let (middle, rotation) = (low.midpoint(high), DVec2::from_angle(common.angle.to_radians()));
    if common.angle != 0.0 {
        points.iter_mut().for_each(|point| *point = middle + rotation.rotate(*point - middle));
    }
    if table.read_or("closed", Node::boolean, false)? {
        points.push(points[0]);
    }
    let turn = common.turn.map(|turn| Turn { about: turn.about.or(Some(middle)), ..turn });
    let segment = |&ends| Obstacle { outline: Outline::Segment { ends, thickness }, angle: 0.0, turn, ..common };
    Ok(points.array_windows().map(segment).collect())
}

fn patrol(node: &Node) -> Result<Patrol> {
    let table = node.table(&["by", "speed"])?;
    Ok(Patrol { by: point(table.require("by", "[640, 0]")?)?, speed: table.read_or("speed", Node::float, 100.0)? })
}

fn turn(node: &Node) -> Result<Turn> {
    let table = node.table(&["speed", "about"])?;
    Ok(Turn { speed: table.require("speed", "45")?.number()?, about: table.get("about").map(point).transpose()? })
}

fn shake(node: &Node) -> Result<Shake> {
    let table = node.table(&["by", "frequency"])?;
    Ok(Shake { by: point(table.require("by", "[0, 4]")?)?, frequency: table.require("frequency", "20")?.number()? })
}
