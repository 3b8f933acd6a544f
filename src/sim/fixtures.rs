//! The obstacles and the player on the GPU.

use glam::{DVec2, Vec2};
use wgpu::{BindGroup, Buffer, ComputePass};

use super::atlas::atlas_of;
use super::layout::{self, AIRBORNE, Controls, Look, Play, SOLID, TRIPS_SHIFT};
use super::space::Space;
use crate::gpu::Access::{self, Uniform, Write};
use crate::gpu::{Dispatch, Gpu, Kernel, Part, Program};
use crate::scene::{Moves, Obstacle, Patrol, Player, Shape, TICKS_PER_SECOND, World};
use crate::{Error, Result, shaders};

/// What obstacles/fixed.wgsl and obstacles/map.wgsl declare.
pub const MAP_ACCESS: [Access; 2] =
    [Access::At { binding: 16, writes: false }, Access::At { binding: 17, writes: false }];

/// A patrol goes straight within a step, so its way from turn to turn takes at least this many.
const STEPS_PER_LEG: f64 = 8.0;
/// The most round trips that a patrol makes in a tick.
const MAX_TRIPS: f64 = 32.0;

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
        let kept = self.kept_hazards(gpu, &obstacles, tick)?;
        let before = (self.shapes.clone(), self.atlas.clone(), self.any_solid(), self.any_moving());
        ((self.shapes, self.atlas), self.obstacles) = (buffers, obstacles);

        gpu.submit(|encoder| encoder.clear_buffer(&self.shapes, 0, None));
        gpu.write_at(&self.shapes, 0, &shapes);
        gpu.write_at(&self.atlas, 0, &words);
        if let Some((old_shapes, moves)) = kept {
            let look = |index: usize| {
                ((1 + index) * size_of::<layout::Obstacle>() + std::mem::offset_of!(layout::Obstacle, look)) as u64
            };
            gpu.submit(|encoder| {
                for [from, to] in moves {
                    encoder.copy_buffer_to_buffer(&old_shapes, look(from), &self.shapes, look(to), 4);
                }
            });
        }
        gpu.write_at(&self.play, (std::mem::offset_of!(Play, tick) / 4) as u32, &[tick as u32]);
        if self.any_moving() {
            let (resume, bindings) = self.kernel(gpu, "resume", world_uniform);
            gpu.compute(|pass| resume.run(pass, &bindings, shapes.len() as u32));
        }
        Ok(before != (self.shapes.clone(), self.atlas.clone(), self.any_solid(), self.any_moving()))
    }

    /// A hazard's look says whether the player is touching it, which must outlast a change to other obstacles. This is
    /// a copy of the shapes, and the old and the new index of each hazard that stays.
    fn kept_hazards(&self, gpu: &Gpu, new: &[Obstacle], tick: u64) -> Result<Option<(Buffer, Vec<[usize; 2]>)>> {
        if tick == 0 || self.player.is_none() {
            return Ok(None);
        }
        let old = &self.obstacles;
        // Most keep their index, so the search starts there.
        let find = |to: usize| (to..old.len()).chain((0..to.min(old.len())).rev()).find(|&from| old[from] == new[to]);
        let moves = (0..new.len()).filter(|&to| new[to].damage > 0.0).filter_map(|to| Some([find(to)?, to])).collect();
        let copy = gpu.buffer("the obstacles", self.shapes.size(), wgpu::BufferUsages::COPY_SRC)?;
        gpu.submit(|encoder| encoder.copy_buffer_to_buffer(&self.shapes, 0, &copy, 0, None));
        Ok(Some((copy, moves)))
    }

    fn any_solid(&self) -> bool {
        self.player.is_some() || self.obstacles.iter().any(|obstacle| obstacle.solid)
    }

    fn any_moving(&self) -> bool {
        self.player.is_some() || self.obstacles.iter().any(|obstacle| obstacle.patrol.is_some())
    }

    fn solid_patrols(&self) -> impl Iterator<Item = Patrol> {
        self.obstacles.iter().filter(|obstacle| obstacle.solid).filter_map(|obstacle| obstacle.patrol)
    }

    /// Of anything solid, as it usually goes, in px/s.
    pub fn fastest(&self) -> f32 {
        self.solid_patrols()
            .map(|patrol| patrol.speed)
            .chain(self.player.map(|player| player.speed))
            .fold(0.0, f32::max)
    }

    /// The fewest steps in a tick that follow every solid patrol.
    pub fn steps(&self) -> u32 {
        let trips = self.solid_patrols().map(round_trips_a_tick).fold(0.0, f64::max).min(MAX_TRIPS);
        (2.0 * STEPS_PER_LEG * trips).ceil().max(1.0) as u32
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

fn round_trips_a_tick(Patrol { by, speed }: Patrol) -> f64 {
    if by == DVec2::ZERO { 0.0 } else { f64::from(speed) / f64::from(TICKS_PER_SECOND) / (2.0 * by.length()) }
}

/// Refuses a patrol that turns too often to be followed.
pub fn check_patrols(obstacles: &[Obstacle]) -> Result<()> {
    let is_too_quick = |obstacle: &Obstacle| obstacle.patrol.map_or(0.0, round_trips_a_tick) > MAX_TRIPS;
    obstacles.iter().position(is_too_quick).map_or(Ok(()), |index| {
        let most = MAX_TRIPS * f64::from(TICKS_PER_SECOND);
        Err(Error::Input(format!(
            "obstacle {index}: its `patrol` goes there and back more than {most} times a second; use a lower `speed` \
             or a longer `by`"
        )))
    })
}

fn shape_of(obstacle: &Obstacle, space: Space) -> layout::Obstacle {
    let shape = obstacle.outline.rounded_box();
    let by = obstacle.patrol.map_or(DVec2::ZERO, |patrol| patrol.by);
    let trips = obstacle.patrol.map_or(0.0, round_trips_a_tick).min(MAX_TRIPS);
    let pace = (trips * 2_f64.powi(32)).round() as u64;
    let flags = ((pace >> 32) as u32) << TRIPS_SHIFT | if obstacle.solid { SOLID } else { 0 };
    layout::Obstacle {
        position: space.to_units(shape.centre),
        home: space.to_units(shape.centre),
        velocity: Vec2::ZERO,
        axis: shape.axis.as_vec2(),
        half_size: shape.half_size.as_vec2(),
        by: (by * space.units_per_px).as_vec2(),
        rounding: shape.rounding as f32,
        pace: pace as u32,
        look: Look::new(obstacle.color, Shape::Circle).0 | flags,
        damage: obstacle.damage,
    }
}
