//! Paints crowds of balls a few pixels wide tile by tile, which is faster than a quad for each. `tiles.wgsl` explains
//! how tiles and quads share a picture.

use glam::{UVec2, UVec4};
use wgpu::{BindGroup, Buffer, ColorTargetState, RenderPass, RenderPipeline};

use super::camera::Camera;
use super::lists::{Lists, words_for};
use crate::Result;
use crate::gpu::{Dispatch, Gpu, Kernel, NamedBuffer, Program, Recorder, Scan};
use crate::shaders::constants::{MAX_TILED_RADIUS, MAX_UNMARKED_RADIUS, TILE_SIDE, TILES_PER_GROUP};
use crate::sim::{Simulation, StateView};

const TILE_PIXELS: u32 = TILE_SIDE * TILE_SIDE;
/// The room for entries, for each tile and in all. An entry takes 20 bytes, and a ball needs about three.
const ENTRIES_PER_TILE: u32 = 128;
const MAX_ENTRIES: u32 = 1 << 22;
/// Tiles cost something even where they are empty. With more pixels than this for each ball, quads are faster.
const MAX_PIXELS_PER_BALL: f64 = 128.0;
/// With fewer pixels than this for each ball, there is no room for the entries of most tiles.
const MIN_PIXELS_PER_BALL: f64 = 0.25;
const STAGE: &str = "tiles";

/// Whether tiles are likely to speed up a frame, to judge by balls that are spread evenly. The picture looks the same
/// either way.
pub fn are_worthwhile(sim: &Simulation, camera: &Camera, quad_radius: f32) -> bool {
    // A tile would have to list the balls beyond a seam too.
    if sim.world().wraps() {
        return false;
    }
    let largest_tiled = if sim.world().spin { MAX_UNMARKED_RADIUS } else { MAX_TILED_RADIUS };
    let (mut suited, mut blocked_pixels) = (0.0, 0.0);
    for (radius, count) in sim.sizes().iter() {
        let [low, high] = [radius.low, radius.high].map(|radius| radius * camera.zoom() as f32);
        let count_from =
            |least: f32| count * f64::from(if low >= least { 1.0 } else { ((high - least) / (high - low)).max(0.0) });
        let large = count_from(largest_tiled.next_up());
        suited += count_from(quad_radius) - large;
        blocked_pixels += large * (2.0 * f64::from(high) + f64::from(TILE_SIDE)).powi(2);
    }
    let pixels = camera.size().as_dvec2().max(sim.world().size * camera.zoom()).element_product();
    // Tiles that a large ball touches are left to quads, so only the balls in the others count.
    let painted = suited * (-blocked_pixels / pixels).exp();
    pixels <= MAX_PIXELS_PER_BALL * painted && pixels >= MIN_PIXELS_PER_BALL * suited
}

/// The tiles of one size of target, and the kernels that fill and paint them.
#[derive(Debug)]
pub struct Tiler {
    grid: UVec2,
    steps: Scan,
    cursors: Scan,
    tally: Kernel,
    sum_columns: Kernel,
    allot: Kernel,
    fill: Kernel,
    bin_bindings: Vec<BindGroup>,
    sort: Kernel,
    paint: Kernel,
    paint_bindings: BindGroup,
    alone: RenderPipeline,
    on_ground: RenderPipeline,
    draw_bindings: BindGroup,
    quads: RenderPipeline,
    quad_bindings: Vec<BindGroup>,
}

impl Tiler {
    /// Prepares to paint the balls in the buffers of `chunks` for a `target` of `size` pixels. Returns `None` if there
    /// are no chunks, or if the target is too large for the device's limits.
    pub fn new(
        gpu: &Gpu,
        chunks: &[Vec<NamedBuffer>],
        splats: &Buffer,
        size: UVec2,
        target: ColorTargetState,
        constants: &[(&str, f64)],
    ) -> Result<Option<Self>> {
        let grid = size.map(|side| side.div_ceil(TILE_SIDE));
        let tiles = grid.element_product();
        let capacity = (tiles * ENTRIES_PER_TILE).min(MAX_ENTRIES);
        let bytes = (capacity as usize * size_of::<UVec4>()).max((tiles * TILE_PIXELS) as usize * size_of::<UVec2>());
        let fits = bytes as u64 <= gpu.largest_binding()
            && tiles.div_ceil(TILES_PER_GROUP) <= gpu.device.limits().max_compute_workgroups_per_dimension;
        let Some(first_chunk) = chunks.first().filter(|_| fits) else { return Ok(None) };

        // A ball's last corner can be one column and one row past the grid.
        let (steps, cursors) = (Scan::new(gpu, tiles + grid.x + 1)?, Scan::new(gpu, tiles)?);
        let own = [
            ("splats", splats),
            ("steps", steps.values()),
            ("cursors", cursors.values()),
            ("loads", &gpu.storage::<u32>("the tiles", tiles)?),
            ("entries", &gpu.storage::<UVec4>("the tiles", capacity)?),
            ("order", &gpu.storage::<u32>("the tiles", capacity)?),
            ("painted", &gpu.storage::<UVec2>("the tiles", tiles * TILE_PIXELS)?),
        ];
        let bind = |program: &Program, buffers: &[NamedBuffer]| program.bind(buffers.iter().copied().chain(own));
        let [bin, paint] = ["render/bin", "render/paint"].map(|path| Program::compute(gpu, path));
        let [tiled, between] = ["render/tiled", "render/between_tiles"].map(|path| Program::drawing(gpu, path));
        // A software driver's wave is as wide as a tile, and is faster if it knows that it has only one.
        let at_once = if gpu.is_software() { 1 } else { TILES_PER_GROUP };
        let paint_constants = [constants, &[("TILES_AT_ONCE", at_once.into())]].concat();
        Ok(Some(Self {
            grid,
            tally: bin.kernel_with("tally", constants),
            sum_columns: bin.kernel("sum_columns"),
            allot: bin.kernel("allot"),
            fill: bin.kernel_with("fill", constants),
            bin_bindings: chunks.iter().map(|buffers| bind(&bin, buffers)).collect(),
            sort: paint.kernel_with("sort", &paint_constants),
            paint: paint.kernel_with("paint", &paint_constants),
            paint_bindings: bind(&paint, first_chunk),
            alone: tiled.strips("whole_target", "tiles_alone", target.clone(), constants),
            on_ground: tiled.strips("whole_target", "tiles_on_ground", target.format.into(), constants),
            draw_bindings: bind(&tiled, first_chunk),
            quads: between.strips("ball_quad", "ball_between_tiles", target, constants),
            quad_bindings: chunks.iter().map(|buffers| bind(&between, buffers)).collect(),
            steps,
            cursors,
        }))
    }

    /// Paints the marked balls, and leaves marked only those that also need a quad.
    pub fn record(&self, recorder: &mut Recorder, state: StateView) {
        let tiles = self.grid.element_product();
        recorder.record(|encoder, _| encoder.clear_buffer(self.steps.values(), 0, None));
        self.record_each_chunk(recorder, state, &self.tally);
        recorder.record(|encoder, timer| {
            let pass = &mut timer.pass(encoder, STAGE);
            self.steps.run(pass);
            self.sum_columns.run(pass, &self.bin_bindings[0], self.grid.x);
            self.cursors.run(pass);
            self.allot.run(pass, &self.bin_bindings[0], tiles);
        });
        self.record_each_chunk(recorder, state, &self.fill);
        recorder.dispatch([&self.sort, &self.paint].map(|kernel| Dispatch {
            stage: STAGE,
            kernel,
            bindings: &self.paint_bindings,
            workgroups: tiles.div_ceil(TILES_PER_GROUP),
            cost: tiles * TILE_PIXELS,
        }));
    }

    /// Runs a kernel over the marks. Each chunk gets a submission of its own, which bounds its time.
    fn record_each_chunk(&self, recorder: &mut Recorder, state: StateView, kernel: &Kernel) {
        for (chunk, bindings) in state.chunks().zip(&self.bin_bindings) {
            recorder.record(|encoder, timer| {
                kernel.run(&mut timer.pass(encoder, STAGE), bindings, words_for(chunk.count()));
            });
        }
    }

    /// Draws the painted tiles, and the listed balls in the other tiles. If `with_ground`, that is drawn beneath them.
    pub fn draw(&self, pass: &mut RenderPass, lists: &Lists, with_ground: bool) {
        pass.set_pipeline(if with_ground { &self.on_ground } else { &self.alone });
        pass.set_bind_group(0, &self.draw_bindings, &[]);
        pass.draw(0..4, 0..1);
        lists.draw(pass, &self.quads, &self.quad_bindings);
    }
}
