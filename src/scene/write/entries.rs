//! The keys that stand for each part of a scene.
//!
//! Each function takes its struct apart without `..`, so that a new field cannot be left out of a saved scene.

use toml_edit::{InlineTable, Value};

use super::values::{self, Spell};
use crate::scene::{
    Ball, Emitter, ImageId, Images, Import, Named, Obstacle, ObstacleName, Outline, Patrol, Player, Shake, Sink, Swarm,
    Turn, World, paths,
};

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub value: Value,
    /// Whether leaving the key out means the same.
    pub is_default: bool,
}

/// The keys of one table. The first tells it from others in the same list.
#[derive(Debug, Default)]
pub struct Entry(pub Vec<Key>);

impl Entry {
    fn required(self, name: &'static str, value: impl Spell) -> Self {
        self.optional(name, Some(value))
    }

    fn optional(mut self, name: &'static str, value: Option<impl Spell>) -> Self {
        self.0.extend(value.map(|value| Key { name, value: value.spell(), is_default: false }));
        self
    }

    fn key<T: Spell + PartialEq>(mut self, name: &'static str, value: T, default: T) -> Self {
        self.0.push(Key { name, value: value.spell(), is_default: value == default });
        self
    }

    /// The paths of these images, if there are any.
    fn images<'a>(self, name: &'static str, ids: impl IntoIterator<Item = &'a ImageId>, images: &Images) -> Self {
        let paths = Vec::from_iter(ids.into_iter().filter_map(|&id| Some(images.get(id)?.path.as_str())));
        self.optional(name, (!paths.is_empty()).then_some(paths))
    }

    /// The keys that differ from their defaults.
    pub fn to_table(&self) -> InlineTable {
        self.0.iter().filter(|key| !key.is_default).map(|key| (key.name, key.value.clone())).collect()
    }
}

impl Spell for Entry {
    fn spell(&self) -> Value {
        self.to_table().into()
    }
}

pub fn world(world: &World, images: &Images) -> Entry {
    let World {
        size,
        gravity,
        bounce_stop,
        drag,
        ceiling,
        floor,
        sides,
        collisions,
        contact_friction,
        spin,
        rolling_resistance,
        overlap,
        substeps,
        seed,
        background,
    } = *world;
    let default = World::with_gravity(gravity);
    let mut entry = Entry::default()
        .required("size", size)
        .key("gravity", gravity, World::default().gravity)
        .key("bounce_stop", bounce_stop, default.bounce_stop)
        .key("drag", drag, default.drag)
        .key("ceiling", ceiling.name(), default.ceiling.name())
        .key("floor", floor.name(), default.floor.name())
        .key("sides", sides.name(), default.sides.name())
        .key("collisions", collisions, default.collisions)
        .key("contact_friction", contact_friction, default.contact_friction)
        .key("spin", spin, default.spin)
        .key("rolling_resistance", rolling_resistance, default.rolling_resistance)
        .key("overlap", overlap, default.overlap)
        .key("seed", seed, default.seed)
        .key("background", background, default.background)
        .images("backdrop", &images.backdrop, images);
    let value = substeps.map_or("auto".spell(), |count| u64::from(count).spell());
    entry.0.push(Key { name: "substeps", value, is_default: substeps.is_none() });
    entry
}

pub fn ball(id: usize, ball: &Ball, world: &World, images: &Images) -> Entry {
    let Ball { position, velocity, angle, spin, radius, mass, retention, friction, color, shape, image } = *ball;
    let default = Ball::new(world, id, position, radius);
    Entry::default()
        .required("position", position)
        .key("velocity", velocity, default.velocity)
        .key("angle", angle, default.angle)
        .key("spin", spin, default.spin)
        .key("radius", radius, Ball::DEFAULT_RADIUS)
        .key("mass", mass, default.mass)
        .key("retention", retention, default.retention)
        .key("friction", friction, default.friction)
        .key("color", color, default.color)
        .key("shape", shape.name(), default.shape.name())
        .images("image", &image, images)
}

pub fn swarm(swarm: &Swarm, world: &World, images: &Images) -> Entry {
    let whole_world = Swarm::new(world, 0).region;
    with_ranges(
        Entry::default().required("count", swarm.count).key("region", swarm.region, whole_world),
        swarm,
        world,
        images,
    )
}

pub fn emitter(emitter: &Emitter, world: &World, images: &Images) -> Entry {
    let Emitter { position, width, rate, total, start, ref balls } = *emitter;
    let mouth = Entry::default().required("position", position).required("rate", rate).optional("width", width);
    with_ranges(mouth.optional("total", total).key("start", start, 0.0), balls, world, images)
}

pub fn sink(Sink { region, name, remove }: &Sink) -> Entry {
    Entry::default().required("box", *region).optional("name", name.as_deref()).key("remove", *remove, true)
}

/// Adds the keys that a swarm and an emitter share.
fn with_ranges(entry: Entry, swarm: &Swarm, world: &World, images: &Images) -> Entry {
    let Swarm {
        count,
        region: _,
        speed,
        velocity,
        spin,
        radius,
        mass,
        retention,
        friction,
        colors,
        shapes,
        images: own,
    } = swarm.clone();
    let default = Swarm::new(world, count);
    let [shapes, default_shapes] = [shapes, default.shapes].map(|all| Vec::from_iter(all.into_iter().map(Named::name)));
    entry
        .key("speed", speed, default.speed)
        .key("velocity", velocity, default.velocity)
        .key("spin", spin, default.spin)
        .key("radius", radius, default.radius)
        .optional("mass", mass)
        .key("retention", retention, default.retention)
        .key("friction", friction, default.friction)
        .key("color", colors, default.colors)
        .key("shape", shapes, default_shapes)
        .images("image", &own, images)
}

pub fn import(Import { file, images: own }: &Import, images: &Images) -> Entry {
    Entry::default().required("file", &*file.to_string_lossy()).images("image", own, images)
}

/// The entry for one obstacle, or for a run of segments that [`paths::continues`].
pub fn obstacle(run: &[Obstacle], images: &Images) -> Entry {
    let Obstacle { outline, angle, solid, color, patrol, turn, shake, falls, damage, image, tile, name } = run[0];
    let (default, new) = (Obstacle::new(outline), Entry::default);
    let thick = |entry: Entry, thickness| entry.key("thickness", thickness, Outline::DEFAULT_THICKNESS);
    let shape = match outline {
        Outline::Box(region) => new().required("box", region),
        Outline::Circle { centre, radius } => new().required("circle", [centre.x, centre.y, radius]),
        Outline::Ring { centre, radius, thickness, arc } => {
            thick(new().required("ring", [centre.x, centre.y, radius]).optional("arc", arc), thickness)
        }
        Outline::Segment { ends: [from, to], thickness } if run.len() == 1 => {
            thick(new().required("segment", [from.x, from.y, to.x, to.y]), thickness)
        }
        Outline::Segment { thickness, .. } => {
            let mut points = paths::points(run);
            let is_closed = points.len() > 3 && points.first() == points.last();
            points.pop_if(|_| is_closed);
            thick(new().required("path", values::path(&points)).key("closed", is_closed, false), thickness)
        }
    };
    shape
        .key("angle", angle, default.angle)
        .key("solid", solid, default.solid)
        .key("color", color, default.color)
        .optional("patrol", patrol.map(|Patrol { by, speed }| new().required("by", by).required("speed", speed)))
        .optional("turn", turn.map(|Turn { speed, about }| new().required("speed", speed).optional("about", about)))
        .optional(
            "shake",
            shake.map(|Shake { by, frequency }| new().required("by", by).required("frequency", frequency)),
        )
        .key("falls", falls, default.falls)
        .key("damage", damage, default.damage)
        .images("image", &image, images)
        .optional("tile", tile)
        .optional("name", name.as_ref().map(ObstacleName::as_str))
}

pub fn player(player: &Player, images: &Images) -> Entry {
    let Player { position, size, shape, moves, speed, jump, health, color } = *player;
    let default = Player::new(position);
    Entry::default()
        .required("position", position)
        .key("size", size, default.size)
        .key("shape", shape.name(), default.shape.name())
        .key("moves", moves.name(), default.moves.name())
        .key("speed", speed, default.speed)
        .key("jump", jump, default.jump)
        .key("health", health, default.health)
        .key("color", color, default.color)
        .images("image", &images.walk_cycle, images)
}
