//! The kernels that change stored balls, and that find free space for new ones.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};
use wgpu::{BindGroup, Buffer, ComputePass};

use super::request::{Change, MAX_POURED};
use crate::Result;
use crate::gpu::{Gpu, Program, Readback, Recorder, Timer};
use crate::scene::{Ball, Color, Shape};
use crate::sim::common::layout::{self, Admission, Brush, Look, Motion, Site, Sites};
use crate::sim::state::{Piece, Store};

/// The result of the last erasure or pour.
#[derive(Debug)]
pub enum Answer {
    /// The number of balls that were erased.
    Erased(u32),
    /// The poured balls that found free space.
    Poured(Vec<Ball>),
}

/// Runs edits on the store. Its kernels are compiled when they are first used.
#[derive(Debug)]
pub struct Editor {
    gpu: Gpu,
    program: Program,
    bindings: Vec<BindGroup>,
    brush: Buffer,
    change: Buffer,
    erased: Buffer,
    sites: Buffer,
    all_sites: Buffer,
    readback: Readback,
    /// The balls whose sites are being tested. It is empty while the readback belongs to an erasure.
    poured: Vec<Ball>,
}

impl Editor {
    pub fn new(gpu: &Gpu, store: &Store) -> Result<Self> {
        let program = Program::compute(gpu, "edit/change");
        let (brush, change) = (gpu.uniform(&Brush::default())?, gpu.uniform(&layout::Change::default())?);
        let (erased, sites) = (gpu.storage::<u32>("a count", 1)?, gpu.storage::<Site>("new balls", MAX_POURED as u32)?);
        let own = [("brush", &brush), ("change", &change), ("erased", &erased)];
        let bindings = store.chunks.iter().map(|chunk| program.bind(store.buffers(chunk).chain(own)));
        Ok(Self {
            gpu: gpu.clone(),
            bindings: bindings.collect(),
            all_sites: gpu.uniform(&Sites::default())?,
            readback: Readback::new(gpu, sites.size())?,
            poured: Vec::new(),
            program,
            brush,
            change,
            erased,
            sites,
        })
    }

    fn run(&self, entry: &str, store: &Store, slots: Range<u32>, brush: Brush) {
        self.run_with(&mut Recorder::new(&self.gpu, None, &mut Timer::off()), entry, store, slots, brush);
    }

    /// Runs `entry` over the balls in these `slots`. With a caller's encoder they must lie in one chunk, since all
    /// pieces would see the last one's uniform.
    fn run_with(&self, recorder: &mut Recorder, entry: &str, store: &Store, slots: Range<u32>, brush: Brush) {
        for piece in store.pieces(slots, u32::MAX) {
            self.gpu.write(&self.brush, &Brush { first_index: piece.first_index, count: piece.count, ..brush });
            recorder.record(|encoder, timer| {
                self.program.kernel_with(entry, &store.constants()).run(
                    &mut timer.pass(encoder, "edit"),
                    &self.bindings[piece.chunk],
                    piece.count,
                );
            });
        }
    }

    pub fn change(&self, recorder: &mut Recorder, store: &Store, slots: Range<u32>, to: &Change) {
        let weights = |first: bool, second: bool| Vec2::new(f32::from(first), f32::from(second));
        let pair = |first: Option<f32>, second: Option<f32>| Vec2::new(first.unwrap_or(0.0), second.unwrap_or(0.0));
        let change = layout::Change {
            motion: Motion {
                position: store.space.to_units(to.position.unwrap_or_default()),
                velocity: to.velocity.unwrap_or_default(),
            },
            motion_weights: weights(to.position.is_some(), to.velocity.is_some()),
            material: pair(to.retention, to.friction),
            material_weights: weights(to.retention.is_some(), to.friction.is_some()),
            sizes: pair(to.radius, to.mass),
            size_weights: weights(to.radius.is_some(), to.mass.is_some()),
            turning: pair(to.angle, to.spin),
            turning_weights: weights(to.angle.is_some(), to.spin.is_some()),
            look: Look::new(to.color.unwrap_or(Color([0; 3])), to.shape.unwrap_or(Shape::Circle)).0,
            look_mask: to.color.map_or(0, |_| !Look::SHAPE_BITS) | to.shape.map_or(0, |_| Look::SHAPE_BITS),
        };
        self.gpu.write(&self.change, &change);
        self.run_with(recorder, "set_values", store, slots, Brush::default());
    }

    pub fn blast(&self, store: &Store, centre: DVec2, radius: f32, speed: f32) {
        self.run("blast", store, 0..store.slots, Brush { speed, ..brush_along(store, [centre; 2], radius) });
    }

    /// Erases the balls in `slots` that touch any of the strokes. The last answer must have been taken.
    pub fn erase(&mut self, store: &Store, slots: Range<u32>, strokes: &[[DVec2; 2]], radius: f32) {
        self.gpu.write(&self.erased, &0_u32);
        for &stroke in strokes {
            self.run("erase", store, slots.clone(), brush_along(store, stroke, radius));
        }
        self.readback.request(|encoder, staging| encoder.copy_buffer_to_buffer(&self.erased, 0, staging, 0, None));
    }

    /// Starts to test which of `balls` lie in free space. There must be at least one, and the last answer must have
    /// been taken.
    pub fn pour(&mut self, store: &Store, balls: Vec<Ball>) -> Result<()> {
        let circles = Vec::from_iter(balls.iter().map(|ball| (ball.position, ball.radius)));
        self.gpu.compute(|pass| self.test_sites(pass, store, &circles));
        let bytes = (balls.len() * size_of::<Site>()) as u64;
        self.readback.request(|encoder, staging| encoder.copy_buffer_to_buffer(&self.sites, 0, staging, 0, bytes));
        self.poured = balls;
        self.gpu.check()
    }

    /// Marks those of the `circles`, each a centre and a radius, that are not in free space. A submission has room
    /// for one such test.
    pub fn test_sites(&self, pass: &mut ComputePass, store: &Store, circles: &[(DVec2, f32)]) {
        let at = |point| store.space.to_units(point);
        let sites =
            Vec::from_iter(circles.iter().map(|&(centre, radius)| Site { position: at(centre), radius, is_taken: 0 }));
        let edges = |sign: f64| circles.iter().map(move |&(centre, radius)| at(centre + sign * f64::from(radius)));
        let (low, high) = (edges(-1.0).fold(IVec2::MAX, IVec2::min), edges(1.0).fold(IVec2::MIN, IVec2::max));
        self.gpu.write(&self.all_sites, &Sites { low, high, count: sites.len() as u32, _padding: 0 });
        self.gpu.write_at(&self.sites, 0, &sites);

        let [among_obstacles, among_balls] =
            ["edit/among_obstacles", "edit/among_balls"].map(|path| Program::compute(&self.gpu, path));
        let own = [("all_sites", &self.all_sites), ("sites", &self.sites)];
        if store.obstacles.any_solid() {
            let bindings = among_obstacles.bind(store.shared_buffers().chain(own));
            let kernel = among_obstacles.kernel_with("test_sites", &store.obstacles.constants());
            kernel.run(pass, &bindings, sites.len() as u32);
        }
        for chunk in store.chunks.iter().filter(|_| store.world.collisions) {
            let bindings = among_balls.bind(store.buffers(chunk).chain(own));
            among_balls.kernel("test_sites").run(pass, &bindings, chunk.count);
        }
    }

    /// Moves the new balls in `slots` to the sites that were last tested. Those whose sites are taken are erased, and
    /// counted in the flow's `counter`.
    pub fn admit(&self, pass: &mut ComputePass, store: &Store, slots: Range<u32>, counter: u32) -> Result<()> {
        let program = Program::compute(&self.gpu, "flow/admit");
        for Piece { chunk, first_index, first_slot, count } in store.pieces(slots.clone(), u32::MAX) {
            let first_site = first_slot - slots.start;
            let admission = self.gpu.uniform(&Admission { _unread: 0, first_index, first_site, count, counter })?;
            let own = [("admission", &admission), ("sites", &self.sites)];
            let bindings = program.bind(store.buffers(&store.chunks[chunk]).chain(own));
            program.kernel("admit").run(pass, &bindings, count);
        }
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        self.readback.is_busy()
    }

    /// Whether [`Self::answer`] would return at once.
    pub fn is_ready(&self) -> Result<bool> {
        self.readback.has_arrived()
    }

    /// Waits for the result of the last erasure or pour, if one is due.
    pub fn answer(&mut self) -> Result<Option<Answer>> {
        let poured = std::mem::take(&mut self.poured);
        let read = |bytes: &[u8]| {
            let in_free_space =
                poured.iter().zip(bytemuck::cast_slice::<_, Site>(bytes)).filter(|(_, site)| site.is_taken == 0);
            match poured.is_empty() {
                true => Answer::Erased(bytemuck::pod_read_unaligned(&bytes[..4])),
                false => Answer::Poured(in_free_space.map(|(ball, _)| *ball).collect()),
            }
        };
        self.readback.is_busy().then(|| self.readback.take(read)).transpose()
    }
}

/// The brush for a stroke. A stroke may be far longer than floats resolve, so it is cut to the part that can be nearest
/// to a ball.
fn brush_along(store: &Store, [from, to]: [DVec2; 2], radius: f32) -> Brush {
    let (direction, length) = ((to - from).normalize_or_zero(), from.distance(to));
    let span = 2.0 * (store.world.size + store.world.sky()).length();
    let [start, end] = [-span, span].map(|past| from + direction * (past - from.dot(direction)).clamp(0.0, length));
    let (point, remainder) = store.space.split(start);
    Brush { point, remainder, stroke: (end - start).as_vec2(), radius, ..Brush::default() }
}
