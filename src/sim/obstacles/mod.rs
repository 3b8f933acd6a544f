//! The obstacles and the player on the GPU, and the kinematic update that moves them.
//!
//! It reads the scene's obstacles and the player's steering, and no ball. It writes the buffers in which the other
//! stages find obstacles.

mod distance_field;
mod kinematics;
mod motion;
mod player;

use std::mem::offset_of;
use std::ops::Range;

use glam::{DVec2, Vec2};
use wgpu::{BindGroup, Buffer};

pub use kinematics::Kinematics;
pub use motion::check_patrols;
pub use player::{PlayerState, Steering};

use self::distance_field::distance_field_of;
use crate::Result;
use crate::gpu::{Gpu, Kernel, NamedBuffer, Part, Pending, Program};
use crate::scene::{Obstacle, Outline, Player, Shape, World, with_copies};
use crate::shaders::constants::{SOLID, TRIPS_SHIFT};
use crate::sim::common::Space;
use crate::sim::common::layout::{self, Controls, Drive, Look, PlayerData};

/// Some bytes of an old shape that go to a new one. The indices leave out the player.
struct Kept {
    from: usize,
    to: usize,
    bytes: Range<usize>,
}

#[derive(Debug)]
pub struct Obstacles {
    pub list: Vec<Obstacle>,
    /// The list, followed by its copies beyond the seams. They follow from it and from the tick, so they are not saved.
    pub with_copies: Vec<Obstacle>,
    pub player: Option<Player>,
    /// The shapes on the GPU: first the player, then the obstacles, then zeros up to the capacity.
    obstacles: Buffer,
    /// How each of the shapes turns and shakes. It has as many elements as they do.
    drives: Buffer,
    pub player_data: Buffer,
    distance_field: Buffer,
    controls: Buffer,
    pub space: Space,
    /// The scale in which the shapes were last written.
    shapes_space: Space,
}

impl Obstacles {
    /// Makes the buffers, with no obstacles yet.
    pub fn new(gpu: &Gpu, world: &World, space: Space, player: Option<Player>) -> Result<Self> {
        let empty = Self {
            list: Vec::new(),
            with_copies: Vec::new(),
            player,
            space,
            shapes_space: space,
            obstacles: gpu.storage::<layout::Obstacle>("the obstacles", 1)?,
            drives: gpu.storage::<Drive>("the obstacles", 1)?,
            player_data: gpu.storage::<PlayerData>("the player", 1)?,
            distance_field: gpu.storage::<u32>("the distance field", 16)?,
            controls: gpu.uniform(&Controls::default())?,
        };
        empty.restart(gpu, world);
        Ok(empty)
    }

    /// Puts the player back at its start. [`Self::replace`] must follow.
    pub fn restart(&self, gpu: &Gpu, world: &World) {
        gpu.write(&self.player_data, &player::at_start(self.player, world, self.space));
        self.steer(gpu, world, Steering::default());
    }

    /// How many shapes its buffers can hold.
    pub fn capacity(&self) -> u32 {
        (self.obstacles.size() as usize / size_of::<layout::Obstacle>()) as u32
    }

    pub fn steer(&self, gpu: &Gpu, world: &World, steering: Steering) {
        if let Some(player) = self.player {
            gpu.write(&self.controls, &player::controls(player, steering, world, self.space));
        }
    }

    /// Replaces the obstacles, and puts them where they are at `tick`. Returns whether the stages that use them must be
    /// built again.
    pub fn replace(
        &mut self,
        gpu: &Gpu,
        (world, world_uniform): (&World, &Buffer),
        obstacles: Vec<Obstacle>,
        tick: u64,
    ) -> Result<bool> {
        let (space, all) = (self.space, with_copies(world, &obstacles));
        let player = self.player.map(player::as_obstacle).unwrap_or_default();
        let shapes: Vec<_> = std::iter::once(player).chain(all.iter().map(|each| shape_of(each, space))).collect();
        let (grid, words) = distance_field_of(world, space, &all, self.player.is_some());
        let words = [bytemuck::cast_slice(&[grid]), &words[..]].concat();

        // New buffers get spare capacity, so that drawing a wall seldom needs more.
        let large_enough = |old: &Buffer, bytes: usize| match bytes as u64 <= old.size() {
            true => Ok(old.clone()),
            false => gpu.storage::<u8>("the obstacles", bytes.next_power_of_two() as u32),
        };
        let buffers = (
            large_enough(&self.obstacles, size_of_val(&shapes[..]))?,
            large_enough(&self.distance_field, size_of_val(&words[..]))?,
        );
        let capacity = buffers.0.size() as usize / size_of::<layout::Obstacle>();
        let drives = large_enough(&self.drives, capacity * size_of::<Drive>())?;
        let kept = self.kept_state(gpu, &obstacles, tick)?;
        let before = self.bound_parts();
        ((self.obstacles, self.distance_field), self.drives, self.list) = (buffers, drives, obstacles);
        self.with_copies = all;

        gpu.submit(|encoder| {
            [&self.obstacles, &self.drives].into_iter().for_each(|it| encoder.clear_buffer(it, 0, None))
        });
        gpu.write_at(&self.drives, 1, &Vec::from_iter(self.with_copies.iter().map(motion::drive_of)));
        gpu.write_at(&self.obstacles, 0, &shapes);
        gpu.write_at(&self.distance_field, 0, &words);
        if let Some((old_shapes, kept)) = kept {
            gpu.submit(|encoder| {
                for Kept { from, to, bytes } in kept {
                    let at = |index: usize| ((1 + index) * size_of::<layout::Obstacle>() + bytes.start) as u64;
                    encoder.copy_buffer_to_buffer(&old_shapes, at(from), &self.obstacles, at(to), bytes.len() as u64);
                }
            });
        }
        self.shapes_space = space;
        gpu.write_at(&self.player_data, (offset_of!(PlayerData, tick) / 4) as u32, &[tick as u32]);
        if self.any_moving() {
            let (resume, bindings) = self.kernel(gpu, "resume", world_uniform);
            gpu.compute(|pass| resume.run(pass, &bindings, shapes.len() as u32));
        }
        Ok(before != self.bound_parts())
    }

    /// All that the stages are built from.
    fn bound_parts(&self) -> impl PartialEq + use<> {
        (self.buffers().map(|(_, buffer)| buffer.clone()), self.constants(), self.any_moving())
    }

    /// Returns a copy of the old shapes, and the state in them that must outlast a change to other obstacles: whether
    /// the player is touching a hazard, and how far an obstacle has fallen.
    fn kept_state(&self, gpu: &Gpu, new: &[Obstacle], tick: u64) -> Result<Option<(Buffer, Vec<Kept>)>> {
        let (old, has_same_units) = (&self.list, self.shapes_space == self.space);
        // Most keep their index, so the search starts there.
        let find = |to: usize| (to..old.len()).chain((0..to.min(old.len())).rev()).find(|&from| old[from] == new[to]);
        let look = offset_of!(layout::Obstacle, look)..offset_of!(layout::Obstacle, damage);
        let fall = offset_of!(layout::Obstacle, home)..offset_of!(layout::Obstacle, rounding);
        let hazards =
            (0..new.len()).filter(|&to| new[to].damage > 0.0 && self.player.is_some()).map(|to| (to, look.clone()));
        let fallers = (0..new.len()).filter(|&to| new[to].falls && has_same_units).map(|to| (to, fall.clone()));
        let moves =
            Vec::from_iter(hazards.chain(fallers).filter_map(|(to, bytes)| Some(Kept { from: find(to)?, to, bytes })));
        if tick == 0 || moves.is_empty() {
            return Ok(None);
        }
        let copy = gpu.buffer("the obstacles", self.obstacles.size(), wgpu::BufferUsages::COPY_SRC)?;
        gpu.submit(|encoder| encoder.copy_buffer_to_buffer(&self.obstacles, 0, &copy, 0, None));
        Ok(Some((copy, moves)))
    }

    /// Reads how far each obstacle has fallen, in px along y, or nothing if none falls.
    pub fn read_falls(&self, gpu: &Gpu) -> Pending<Vec<f64>> {
        if !self.list.iter().any(|obstacle| obstacle.falls) {
            return Pending::known(Ok(Vec::new()));
        }
        let starts = Vec::from_iter(self.list.iter().map(|it| it.falls.then(|| it.outline.middle().y)));
        let (stride, units_per_px) = (size_of::<layout::Obstacle>() as u64, self.space.units_per_px.y);
        let bytes = stride * starts.len() as u64;
        let record = |encoder: &mut wgpu::CommandEncoder, staging: &Buffer| {
            encoder.copy_buffer_to_buffer(&self.obstacles, stride, staging, 0, bytes)
        };
        Pending::request(gpu, bytes, record, move |shapes: &[layout::Obstacle]| {
            let heights = shapes.iter().map(|shape| f64::from(shape.position.y) / units_per_px);
            heights.zip(&starts).map(|(now, start)| start.map_or(0.0, |start| now - start)).collect()
        })
    }

    pub fn any_solid(&self) -> bool {
        self.player.is_some() || self.solid().next().is_some()
    }

    fn any_moving(&self) -> bool {
        self.player.is_some() || self.list.iter().any(Obstacle::moves)
    }

    fn solid(&self) -> impl Iterator<Item = &Obstacle> {
        self.list.iter().filter(|obstacle| obstacle.solid)
    }

    /// The highest nominal speed of any solid obstacle or of the player, in px/s.
    pub fn fastest(&self) -> f32 {
        let moving = self.solid().filter(|obstacle| obstacle.moves());
        moving.map(motion::top_speed).chain(self.player.map(|player| player.speed)).fold(0.0, f32::max)
    }

    /// The fewest steps in a tick that follow every solid obstacle.
    pub fn steps(&self) -> u32 {
        self.solid().filter(|obstacle| obstacle.moves()).map(motion::steps_for).fold(1, u32::max)
    }

    pub fn buffers(&self) -> [NamedBuffer<'_>; 5] {
        let Self { obstacles, drives, distance_field, player_data, controls, .. } = self;
        [
            ("obstacles", obstacles),
            ("drives", drives),
            ("distance_field", distance_field),
            ("player_data", player_data),
            ("controls", controls),
        ]
    }

    /// The `override` constants for the kernels that use the distance field.
    pub fn constants(&self) -> [(&'static str, f64); 3] {
        [
            ("HAS_OBSTACLES", self.any_solid().into()),
            ("HAS_RINGS", self.solid().any(|obstacle| matches!(obstacle.outline, Outline::Ring { .. })).into()),
            ("HAS_TURNING", self.solid().any(|obstacle| obstacle.turn.is_some()).into()),
        ]
    }

    /// The name and the size in bytes of each of [`Self::parts`], with this many obstacles.
    pub fn section_sizes(count: usize) -> [(&'static str, u64); 2] {
        [
            ("player", size_of::<PlayerData>() as u64),
            ("obstacles", ((1 + count) * size_of::<layout::Obstacle>()) as u64),
        ]
    }

    /// The buffer ranges that ticks change: the player's state and the shapes.
    pub fn parts(&self) -> [Part; 2] {
        let shapes = 0..1 + self.list.len() as u32;
        [
            Part::new(&self.player_data, 0..1, size_of::<PlayerData>() as u64),
            Part::new(&self.obstacles, shapes, size_of::<layout::Obstacle>() as u64),
        ]
    }

    /// The kernel that moves the obstacles and the player, or `None` if nothing moves. The `world_uniform` tells it how
    /// many times it runs in a tick.
    pub fn kinematics(&self, gpu: &Gpu, world_uniform: &Buffer) -> Option<Kinematics> {
        self.any_moving()
            .then(|| self.kernel(gpu, "update", world_uniform))
            .map(|(kernel, bindings)| Kinematics { kernel, bindings })
    }

    fn kernel(&self, gpu: &Gpu, entry: &str, world_uniform: &Buffer) -> (Kernel, BindGroup) {
        let program = Program::compute(gpu, "obstacles/kinematics");
        (program.kernel(entry), program.bind(self.buffers().into_iter().chain([("world", world_uniform)])))
    }
}

fn shape_of(obstacle: &Obstacle, space: Space) -> layout::Obstacle {
    let shape = obstacle.figure();
    let by = obstacle.patrol.map_or(DVec2::ZERO, |patrol| patrol.by);
    let pace = obstacle.patrol.map_or(0, |patrol| motion::pace_of(patrol.frequency()));
    let flags = ((pace >> 32) as u32) << TRIPS_SHIFT | if obstacle.solid { SOLID } else { 0 };
    // obstacles/shape.wgsl explains how an arc is kept in the half size.
    let arc = |half_arc: f64| shape.half_size.with_y(-(half_arc / 2.0).tan().clamp(1e-9, 1e9));
    let half_size = shape.half_arc.map_or(shape.half_size, arc);
    layout::Obstacle {
        position: space.to_units(shape.centre),
        home: space.to_units(obstacle.pivot()),
        velocity: Vec2::ZERO,
        axis: shape.axis.as_vec2(),
        half_size: half_size.as_vec2(),
        by: (by * space.units_per_px).as_vec2(),
        rounding: shape.rounding as f32,
        pace: pace as u32,
        look: Look::new(obstacle.color, Shape::Circle).0 | flags,
        damage: obstacle.damage,
    }
}
