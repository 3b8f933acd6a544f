//! Everything that is kept for each ball, declared once.
//!
//! The store's buffers, uploads, reads, snapshots and the memory budget follow from the table of [`Field`]s. The
//! contact solver's buffers, its sorting, its share of a snapshot and its budget follow from [`SOLVER_COLUMNS`].

use crate::scene::Ball;
use crate::shaders::constants::SLOTS;
use crate::sim::common::Space;
use crate::sim::common::layout::{Look, Material, Motion};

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
            /// Every field.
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
        pub fn unpack(bytes: &[u8], slots: u32, count: u32, space: Space) -> Vec<Ball> {
            let column = |field: Field| {
                let [start, size] =
                    [field.bytes_before(), field.size_in_bytes()].map(|it| it as usize * slots as usize);
                &bytes[start..][..size]
            };
            $(let $buffer: &[$type] = bytemuck::cast_slice(column(Field::$field));)*
            (0..count as usize).map(|slot| Stored { $($buffer: $buffer[slot]),* }.to_ball(space)).collect()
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
}

impl Stored {
    fn new(ball: &Ball, space: Space) -> Self {
        Self {
            motions: Motion { position: space.to_units(ball.position), velocity: ball.velocity },
            radii: ball.radius,
            materials: Material { retention: ball.retention, friction: ball.friction },
            masses: ball.mass,
            looks: Look::new(ball.color, ball.shape).with_image(ball.image),
        }
    }

    fn to_ball(&self, space: Space) -> Ball {
        let (Motion { position, velocity }, Material { retention, friction }) = (self.motions, self.materials);
        let (position, (color, shape)) = (space.to_px(position), self.looks.unpack());
        let (radius, mass, image) = (self.radii, self.masses, self.looks.image());
        Ball { position, velocity, radius, mass, retention, friction, color, shape, image }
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

/// The size of all the fields of a ball.
pub const STORE_BYTES_PER_BALL: u64 = {
    let last = Field::ALL[Field::ALL.len() - 1];
    last.bytes_before() + last.size_in_bytes()
};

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
}

const fn column(buffer: &'static str, number: u32, section: Option<&'static str>) -> Column {
    Column { buffer, number, section, is_for_springs: false }
}

/// All of the solver's columns. The shader that declares each buffer explains its columns.
pub const SOLVER_COLUMNS: &[Column] = &[
    column("sorted_motions", 0, Some("contacts.positions")),
    column("sorted_motions", 1, Some("contacts.velocities")),
    column("bodies", 0, Some("contacts.bodies")),
    column("bodies", 1, Some("contacts.inertias")),
    column("tags", 0, None),
    column("tags", 1, Some("contacts.frictions")),
    column("notes", 0, Some("contacts.ids")),
    column("notes", 1, None),
    column("look_aheads", 0, None),
    Column { is_for_springs: true, ..column("look_aheads", 1, Some("contacts.shown")) },
];

/// The size of one element of a column.
pub const PAIR_BYTES: u64 = 8;
/// The size of a ball's contact list.
pub const LIST_BYTES: u64 = SLOTS as u64 * PAIR_BYTES;
/// The solver's working memory for each ball: 10 bytes of grid entries, 12 of work lists and 8 of hash tables.
const WORKING_BYTES: u64 = 30;
/// All the memory that the solver takes for each ball.
pub const SOLVER_BYTES_PER_BALL: u64 = SOLVER_COLUMNS.len() as u64 * PAIR_BYTES + LIST_BYTES + WORKING_BYTES;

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
        assert_eq!(bytes.len() as u64, 20 * STORE_BYTES_PER_BALL);
        assert_eq!(unpack(bytes, 20, 20, space), balls);
        assert_eq!(unpack(bytes, 20, 7, space), balls[..7]);
    }
}
