//! The obstacles and the player on the GPU.

use glam::{DVec2, Vec2};
use wgpu::{BindGroup, Buffer, ComputePass};

use super::atlas::atlas_of;
use super::layout::{self, AIRBORNE, Controls, Look, Play, SOLID};
use super::space::Space;
use crate::gpu::Access::{self, Uniform, Write};
use crate::gpu::{Dispatch, Gpu, Kernel, Part, Program};
use crate::scene::{Moves, Obstacle, Player, Shape, TICKS_PER_SECOND, World};
use crate::{Result, shaders};

/// What obstacles/fixed.wgsl and obstacles/map.wgsl declare.
pub const MAP_ACCESS: [Access; 2] =
    [Access::At { binding: 16, writes: false }, Access::At { binding: 17, writes: false }];

/// What the player is asked to do, until it is asked something else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// From -1 to 1 on each axis. One that walks takes only x.
    pub direction: Vec2,
    /// Whenever it is on the ground.
    pub jump: bool,
}

/// The player, as ticks have left it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerState {
    /// Of its centre, in px.
    pub position: DVec2,
    /// Above zero.
    pub health: f32,
    /// Whether it could jump.
    pub on_ground: bool,
    /// The way it last went.
    pub facing: Vec2,
    /// How often it has started again.
    pub restarts: u32,
}

impl PlayerState {
    pub(super) fn new(play: &Play, space: Space) -> Self {
        let Play { health, facing, restarts, .. } = *play;
        Self { position: space.to_px(play.end), health, on_ground: play.ground != AIRBORNE, facing, restarts }
    }
}

#[derive(Debug)]
pub struct Fixtures {
    pub obstacles: Vec<Obstacle>,
    pub player: Option<Player>,
    /// The player, the obstacles, and zeros.
    pub shapes: Buffer,
    pub play: Buffer,
    atlas: Buffer,
    controls: Buffer,
    pub space: Space,
}

impl Fixtures {
    /// With no obstacles yet.
    pub fn new(gpu: &Gpu, world: &World, space: Space, player: Option<Player>) -> Result<Self> {
        let fixtures = Self {
            obstacles: Vec::new(),
            player,
            space,
            shapes: gpu.storage::<layout::Obstacle>("the obstacles", 1)?,
            play: gpu.storage::<Play>("the player", 1)?,
            atlas: gpu.storage::<u32>("the obstacles' map", 16)?,
            controls: gpu.uniform(&Controls::default())?,
        };
        fixtures.restart(gpu, world);
        Ok(fixtures)
    }

    /// [`Self::set_obstacles`] must follow.
    pub fn restart(&self, gpu: &Gpu, world: &World) {
        let (start, health) = (self.home(world), self.player.map_or(0.0, |player| player.health));
        gpu.write(
            &self.play,
            &Play { start, end: start, facing: Vec2::X, ground: AIRBORNE, health, ..Play::default() },
        );
        self.steer(gpu, world, Steering::default());
    }

    fn home(&self, world: &World) -> glam::IVec2 {
        let inside = |player: Player| {
            let extent = player.size.as_dvec2() / 2.0;
            player.position.min(world.size - extent).max(extent - DVec2::Y * world.sky())
        };
        self.space.to_units(self.player.map(inside).unwrap_or_default())
    }

    pub fn steer(&self, gpu: &Gpu, world: &World, Steering { direction, jump }: Steering) {
        let Some(player) = self.player else { return };
        let controls = Controls {
            home: self.home(world),
            direction: direction.map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-1.0, 1.0) }),
            speed: player.speed,
            jump_speed: player.jump,
            full_health: player.health,
            jumps: jump.into(),
            flies: (player.moves == Moves::Free).into(),
            ..Controls::default()
        };
        gpu.write(&self.controls, &controls);
    }

    /// Puts them where they are at `tick`. Returns whether what binds them must be made again.
    pub fn set_obstacles(
        &mut self,
        gpu: &Gpu,
        (world, world_uniform): (&World, &Buffer),
        obstacles: Vec<Obstacle>,
        tick: u64,
    ) -> Result<bool> {
        let space = self.space;
        let player = self.player.map(player_shape).unwrap_or_default();
        let shapes: Vec<_> =
            std::iter::once(player).chain(obstacles.iter().map(|each| shape_of(each, space))).collect();
        let (map, words) = atlas_of(world, space, &obstacles, self.player.is_some());
        let words = [bytemuck::cast_slice(&[map]), &words[..]].concat();

        // With room to spare, so that drawing a wall seldom needs new buffers.
        let roomy = |old: &Buffer, bytes: usize| match bytes as u64 <= old.size() {
            true => Ok(old.clone()),
            false => gpu.storage::<u8>("the obstacles", bytes.next_power_of_two() as u32),
        };
        let buffers = (roomy(&self.shapes, size_of_val(&shapes[..]))?, roomy(&self.atlas, size_of_val(&words[..]))?);
        let before = (self.shapes.clone(), self.atlas.clone(), self.any_solid(), self.any_moving());
        ((self.shapes, self.atlas), self.obstacles) = (buffers, obstacles);

        gpu.submit(|encoder| encoder.clear_buffer(&self.shapes, 0, None));
        gpu.write_at(&self.shapes, 0, &shapes);
        gpu.write_at(&self.atlas, 0, &words);
        gpu.write_at(&self.play, (std::mem::offset_of!(Play, tick) / 4) as u32, &[tick as u32]);
        if self.any_moving() {
            let (resume, bindings) = self.kernel(gpu, "resume", world_uniform);
            gpu.compute(|pass| resume.run(pass, &bindings, shapes.len() as u32));
        }
        Ok(before != (self.shapes.clone(), self.atlas.clone(), self.any_solid(), self.any_moving()))
    }

    fn any_solid(&self) -> bool {
        self.player.is_some() || self.obstacles.iter().any(|obstacle| obstacle.solid)
    }

    fn any_moving(&self) -> bool {
        self.player.is_some() || self.obstacles.iter().any(|obstacle| obstacle.patrol.is_some())
    }

    /// Of anything solid, as it usually goes, in px/s.
    pub fn fastest(&self) -> f32 {
        let patrols = self.obstacles.iter().filter(|obstacle| obstacle.solid).filter_map(|obstacle| obstacle.patrol);
        patrols.map(|patrol| patrol.speed).chain(self.player.map(|player| player.speed)).fold(0.0, f32::max)
    }

    /// To bind as [`MAP_ACCESS`].
    pub fn map(&self) -> [&Buffer; 2] {
        [&self.shapes, &self.atlas]
    }

    /// The same, by the names that the shaders give them.
    pub fn named_map(&self) -> [(&'static str, &Buffer); 2] {
        [("obstacles", &self.shapes), ("atlas", &self.atlas)]
    }

    /// For the kernels that include the map.
    pub fn constants(&self) -> [(&'static str, f64); 1] {
        [("HAS_OBSTACLES", f64::from(u8::from(self.any_solid())))]
    }

    /// What ticks change.
    pub fn parts(&self) -> [Part; 2] {
        let shapes = 0..1 + self.obstacles.len() as u32;
        [
            Part::new(&self.play, 0..1, size_of::<Play>() as u64),
            Part::new(&self.shapes, shapes, size_of::<layout::Obstacle>() as u64),
        ]
    }

    /// `None` where nothing moves. The `world_uniform` says how many times it will run in a tick.
    pub fn stirrer(&self, gpu: &Gpu, world_uniform: &Buffer) -> Option<Stirrer> {
        self.any_moving()
            .then(|| self.kernel(gpu, "stir", world_uniform))
            .map(|(stir, bindings)| Stirrer { stir, bindings })
    }

    fn kernel(&self, gpu: &Gpu, entry: &str, world_uniform: &Buffer) -> (Kernel, BindGroup) {
        let access = [Uniform, Uniform, Write, Access::At { binding: 16, writes: true }, MAP_ACCESS[1]];
        let program = Program::compute(gpu, shaders::PLAY, &access);
        (program.kernel(entry), program.bind(&[world_uniform, &self.controls, &self.play, &self.shapes, &self.atlas]))
    }
}

/// Moves the patrols and the player.
#[derive(Debug)]
pub struct Stirrer {
    stir: Kernel,
    bindings: BindGroup,
}

impl Stirrer {
    pub fn run(&self, pass: &mut ComputePass) {
        self.stir.run(pass, &self.bindings, 1);
    }

    pub fn dispatch(&self) -> Dispatch<'_> {
        Dispatch { stage: "patrol", kernel: &self.stir, bindings: &self.bindings, workgroups: 1, cost: 1 }
    }
}

fn player_shape(player: Player) -> layout::Obstacle {
    let rounding = if player.shape == Shape::Circle { player.size.min_element() / 2.0 } else { 0.0 };
    let look = Look::new(player.color, Shape::Circle).0 | SOLID;
    layout::Obstacle { axis: Vec2::X, half_size: player.size / 2.0 - rounding, rounding, look, ..Default::default() }
}

fn shape_of(obstacle: &Obstacle, space: Space) -> layout::Obstacle {
    let shape = obstacle.outline.rounded_box();
    let (by, speed) = obstacle.patrol.map_or((DVec2::ZERO, 0.0), |patrol| (patrol.by, f64::from(patrol.speed)));
    let round_trips_a_tick = speed / f64::from(TICKS_PER_SECOND) / (2.0 * by.length()).max(f64::MIN_POSITIVE);
    layout::Obstacle {
        position: space.to_units(shape.centre),
        home: space.to_units(shape.centre),
        velocity: Vec2::ZERO,
        axis: shape.axis.as_vec2(),
        half_size: shape.half_size.as_vec2(),
        by: (by * space.units_per_px).as_vec2(),
        rounding: shape.rounding as f32,
        pace: (round_trips_a_tick.min(0.5) * 2_f64.powi(32)).round() as u32,
        look: Look::new(obstacle.color, Shape::Circle).0 | if obstacle.solid { SOLID } else { 0 },
        damage: obstacle.damage,
    }
}
