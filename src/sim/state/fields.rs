//! Everything that is kept for each ball, declared once.
//!
//! The store's buffers, uploads, reads, snapshots and the memory budget follow from the table of [`Field`]s. The
//! contact solver's buffers, its sorting, its share of a snapshot and its budget follow from [`SOLVER_COLUMNS`].

use crate::scene::{Ball, World};
use crate::shaders::constants::SLOTS;
use crate::sim::common::Space;
use crate::sim::common::layout::{Look, Material, Motion, Spin};

/// Declares [`Field`] and its conversions. Each row is a field, its buffer's name in the shaders, its type there, and
/// its section's name in a snapshot.
macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident => $buffer:ident: $type:ty, $section:literal;)*) => {
        /// What is stored for each ball. Each field has its own buffers, so a pass reads only those that it needs.
        #[derive(Clone, Copy, Debug)]
        pub enum Field {
            $($(#[$doc])* $field),*
        }

        /// One ball's element of each buffer.
        struct Stored {
            $($buffer: $type),*
        }

        impl Field {
            /// Every field, including [`Field::Spin`], which not every world has.
            pub const ALL: [Self; [$($section),*].len()] = [$(Self::$field),*];

            /// The size of one ball's value.
            pub const fn size_in_bytes(self) -> u64 {
                [$(size_of::<$type>()),*][self as usize] as u64
            }

            pub(crate) fn buffer_name(self) -> &'static str {
                [$(stringify!($buffer)),*][self as usize]
            }

            pub(crate) fn section_name(self) -> &'static str {
                [$($section),*][self as usize]
            }

            /// Gives `write` this field of all the `balls`, as its buffer holds it.
            pub(crate) fn pack(self, balls: &[Ball], space: Space, write: impl FnOnce(&[u8])) {
                let stored = balls.iter().map(|ball| Stored::new(ball, space));
                match self {
                    $(Self::$field => write(bytemuck::cast_slice(&Vec::from_iter(stored.map(|it| it.$buffer))))),*
                }
            }
        }

        /// The first `count` balls in `bytes`, which hold `slots` values of each field, one field after the other.
        /// A field that the world lacks reads as zeros.
        pub fn unpack(bytes: &[u8], fields: Fields, slots: u32, count: u32, space: Space) -> Vec<Ball> {
            let column = |field: Field| {
                let [start, size] =
                    [field.bytes_before(), field.size_in_bytes()].map(|it| it as usize * slots as usize);
                fields.has(field).then(|| &bytes[start..][..size])
            };
            $(let $buffer: Option<&[$type]> = column(Field::$field).map(bytemuck::cast_slice);)*
            let stored = |slot| Stored { $($buffer: $buffer.map_or_else(bytemuck::Zeroable::zeroed, |it| it[slot])),* };
            (0..count as usize).map(|slot| stored(slot).to_ball(space)).collect()
        }
    };
}

fields! {
    /// The position in units, as two `i32`, then the velocity in px/s, as two `f32`.
    Motion => motions: Motion, "balls.motion";
    /// The radius in px, as an `f32`. It is 0 for an erased ball.
    Radius => radii: f32, "balls.radius";
    /// The retention, then the friction, as two `f32`.
    Material => materials: Material, "balls.material";
    /// The mass, as an `f32`.
    Mass => masses: f32, "balls.mass";
    /// One byte each for red, green and blue, two bits for the shape, and six for the image's index plus 1, or 0.
    Look => looks: Look, "balls.look";
    /// The angle in degrees, then the spin in degrees/s, as two `f32`. Only a world with spin has this field.
    Spin => spins: Spin, "balls.spin";
}

/// The fields that the balls of one world have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fields {
    pub has_spin: bool,
}

impl Fields {
    /// Those of a world without spin.
    pub const PLAIN: Self = Self { has_spin: false };

    pub fn of(world: &World) -> Self {
        Self { has_spin: world.spin }
    }

    pub fn has(self, field: Field) -> bool {
        self.has_spin || !matches!(field, Field::Spin)
    }

    pub fn iter(self) -> impl Iterator<Item = Field> {
        Field::ALL.into_iter().filter(move |&field| self.has(field))
    }

    /// The size of all the fields of a ball. The spin comes last, so the others keep their offsets without it.
    pub const fn store_bytes(self) -> u64 {
        Field::Spin.bytes_before() + if self.has_spin { Field::Spin.size_in_bytes() } else { 0 }
    }

    /// The solver's columns, buffer by buffer.
    pub fn solver_columns(self) -> impl Iterator<Item = &'static Column> + Clone {
        SOLVER_COLUMNS.iter().filter(move |column| self.has_spin || !column.is_for_spin)
    }

    /// The most columns that one buffer of the solver has.
    pub fn most_columns(self) -> u64 {
        self.solver_columns().map(|column| u64::from(column.number) + 1).fold(1, u64::max)
    }

    /// The columns of a contact list: its slots, and with spin their twists.
    pub const fn list_columns(self) -> u32 {
        SLOTS + if self.has_spin { TWIST_COLUMNS } else { 0 }
    }

    /// All the memory that the solver takes for each ball.
    pub const fn solver_bytes(self) -> u64 {
        let (mut columns, mut at) = (self.list_columns() as u64, 0);
        while at < SOLVER_COLUMNS.len() {
            columns += (self.has_spin || !SOLVER_COLUMNS[at].is_for_spin) as u64;
            at += 1;
        }
        columns * PAIR_BYTES + WORKING_BYTES
    }
}

impl Stored {
    fn new(ball: &Ball, space: Space) -> Self {
        Self {
            motions: Motion { position: space.to_units(ball.position), velocity: ball.velocity },
            radii: ball.radius,
            materials: Material { retention: ball.retention, friction: ball.friction },
            masses: ball.mass,
            looks: Look::new(ball.color, ball.shape).with_image(ball.image),
            spins: Spin { angle: ball.angle.rem_euclid(360.0), rate: ball.spin },
        }
    }

    fn to_ball(&self, space: Space) -> Ball {
        let (Motion { position, velocity }, Material { retention, friction }) = (self.motions, self.materials);
        let (position, (color, shape)) = (space.to_px(position), self.looks.unpack());
        let (radius, mass, image) = (self.radii, self.masses, self.looks.image());
        let Spin { angle, rate: spin } = self.spins;
        Ball { position, velocity, angle, spin, radius, mass, retention, friction, color, shape, image }
    }
}

impl Field {
    /// The offset of this field in bytes, if one ball's fields are laid end to end.
    pub(crate) const fn bytes_before(self) -> u64 {
        match (self as usize).checked_sub(1) {
            Some(previous) => Self::ALL[previous].bytes_before() + Self::ALL[previous].size_in_bytes(),
            None => 0,
        }
    }
}

/// The size of all the fields of a ball without spin.
pub const STORE_BYTES_PER_BALL: u64 = Fields::PLAIN.store_bytes();

/// A column of a solver's buffer: a pair of words for each ball, in the contact solver's own order.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The name of its buffer in the shaders.
    pub buffer: &'static str,
    /// Its index among that buffer's columns.
    pub number: u32,
    /// Its name in a snapshot, if it lasts from tick to tick. Such a column moves with its ball when those are sorted.
    pub section: Option<&'static str>,
    /// Whether it holds data only for balls that springs move.
    pub is_for_springs: bool,
    /// Whether only a world with spin has it.
    is_for_spin: bool,
}

const fn column(buffer: &'static str, number: u32, section: Option<&'static str>) -> Column {
    Column { buffer, number, section, is_for_springs: false, is_for_spin: false }
}

const fn spin_column(buffer: &'static str, number: u32, section: Option<&'static str>) -> Column {
    Column { is_for_spin: true, ..column(buffer, number, section) }
}

/// All of the solver's columns. The shader that declares each buffer explains its columns.
const SOLVER_COLUMNS: &[Column] = &[
    column("sorted_motions", 0, Some("contacts.positions")),
    column("sorted_motions", 1, Some("contacts.velocities")),
    spin_column("sorted_motions", 2, Some("contacts.spins")),
    column("bodies", 0, Some("contacts.bodies")),
    column("bodies", 1, Some("contacts.inertias")),
    column("tags", 0, None),
    column("tags", 1, Some("contacts.frictions")),
    spin_column("tags", 2, None),
    column("notes", 0, Some("contacts.ids")),
    column("notes", 1, None),
    column("look_aheads", 0, None),
    Column { is_for_springs: true, ..column("look_aheads", 1, Some("contacts.shown")) },
    spin_column("look_aheads", 2, None),
    Column { is_for_springs: true, ..spin_column("look_aheads", 3, Some("contacts.rolls")) },
];

/// The size of one element of a column.
pub const PAIR_BYTES: u64 = 8;
/// A contact's twist takes 16 bits, so four fill a column.
const TWIST_COLUMNS: u32 = SLOTS / 4;
/// The solver's working memory for each ball: 10 bytes of grid entries, 12 of work lists and 8 of hash tables.
const WORKING_BYTES: u64 = 30;

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::scene::{Color, ImageId, Shape};
    use crate::sim::common::random::Random;

    #[test]
    fn unpacking_gives_back_the_balls_that_were_packed() {
        let (space, mut random) = (Space::with_reach(DVec2::new(2048.0, 16_384.0)), Random(5));
        let ball = |index: usize| Ball {
            position: space.to_px(space.to_units(random.point(-space.reach(), space.reach()))),
            velocity: random.point(DVec2::splat(-900.0), DVec2::splat(900.0)).as_vec2(),
            angle: random.between(0.0, 359.0) as f32,
            spin: random.between(-900.0, 900.0) as f32,
            radius: random.between(0.1, 50.0) as f32,
            mass: random.between(0.1, 1e4) as f32,
            retention: random.between(0.0, 1.0) as f32,
            friction: random.between(0.0, 1.0) as f32,
            color: Color([(); 3].map(|()| random.between(0.0, 256.0) as u8)),
            shape: [Shape::Circle, Shape::Square, Shape::Triangle][index % 3],
            image: [None, Some(0), Some(17), Some(62)][index % 4].map(ImageId),
        };
        let balls: Vec<_> = (0..20).map(ball).collect();
        // Words keep the bytes aligned, as they are in a mapped buffer.
        let mut words = Vec::<u32>::new();
        for field in Field::ALL {
            field.pack(&balls, space, |bytes| words.extend_from_slice(bytemuck::cast_slice(bytes)));
        }
        let bytes: &[u8] = bytemuck::cast_slice(&words);
        let all = Fields { has_spin: true };
        assert_eq!(bytes.len() as u64, 20 * all.store_bytes());
        assert_eq!(unpack(bytes, all, 20, 20, space), balls);
        assert_eq!(unpack(bytes, all, 20, 7, space), balls[..7]);
        let without_spin = Vec::from_iter(balls.iter().map(|&ball| Ball { angle: 0.0, spin: 0.0, ..ball }));
        assert_eq!(unpack(&bytes[..20 * STORE_BYTES_PER_BALL as usize], Fields::PLAIN, 20, 20, space), without_spin);
    }
}
