//! The lists of the balls that are drawn as quads.

use glam::UVec4;
use wgpu::{BindGroup, Buffer, BufferUsages, RenderPass, RenderPipeline};

use crate::Result;
use crate::gpu::{Gpu, Kernel, NamedBuffer, Program, Recorder, Scan};
use crate::sim::{DRAWING_BYTES_PER_BALL, StateView};

// Drawing's budget must cover an index for each ball, and less than a byte for its mark and its share of the prefix
// sum.
const _: () = assert!((size_of::<u32>() as u64) < DRAWING_BYTES_PER_BALL);

/// The number of words that hold a bit for each of `count` things.
pub fn words_for(count: u32) -> u32 {
    count.div_ceil(u32::BITS)
}

/// The balls of one chunk that need a quad.
#[derive(Debug)]
pub struct List {
    marks: Buffer,
    listed: Buffer,
    draw: Buffer,
    words: u32,
}

impl List {
    fn new(gpu: &Gpu, capacity: u32) -> Result<Self> {
        Ok(Self {
            marks: gpu.storage::<u32>("the marks of visible balls", words_for(capacity))?,
            listed: gpu.storage::<u32>("the list of visible balls", capacity)?,
            draw: gpu.buffer("a draw", size_of::<UVec4>() as u64, BufferUsages::STORAGE | BufferUsages::INDIRECT)?,
            words: words_for(capacity),
        })
    }

    pub fn buffers(&self) -> [NamedBuffer<'_>; 3] {
        [("marks", &self.marks), ("listed", &self.listed), ("draw", &self.draw)]
    }
}

/// A list for each chunk, and the kernels that fill them.
#[derive(Debug)]
pub struct Lists {
    count: Kernel,
    list: Kernel,
    /// The prefix sum over the marks, which the chunks use in turn.
    scan: Scan,
    chunks: Vec<List>,
    bindings: Vec<BindGroup>,
}

impl Lists {
    pub fn new(gpu: &Gpu, state: StateView) -> Result<Self> {
        let program = Program::compute(gpu, "render/list");
        let chunks = state.chunks().map(|chunk| List::new(gpu, chunk.capacity)).collect::<Result<Vec<_>>>()?;
        let scan = Scan::new(gpu, chunks.first().map_or(0, |list| list.words))?;
        let bind = |list: &List| program.bind(list.buffers().into_iter().chain([("offsets", scan.values())]));
        let bindings = chunks.iter().map(bind).collect();
        Ok(Self { count: program.kernel("count"), list: program.kernel("list"), scan, chunks, bindings })
    }

    pub fn chunks(&self) -> &[List] {
        &self.chunks
    }

    /// Lists the marked balls. Each chunk gets a submission of its own, which bounds its time.
    pub fn record(&self, recorder: &mut Recorder) {
        for (list, bindings) in self.chunks.iter().zip(&self.bindings) {
            recorder.record(|encoder, timer| {
                let pass = &mut timer.pass(encoder, "small balls");
                self.count.run(pass, bindings, list.words);
                self.scan.run(pass);
                self.list.run(pass, bindings, list.words);
            });
        }
    }

    /// Draws the listed balls, with the `bindings` of each chunk.
    pub fn draw(&self, pass: &mut RenderPass, pipeline: &RenderPipeline, bindings: &[BindGroup]) {
        pass.set_pipeline(pipeline);
        for (list, bindings) in self.chunks.iter().zip(bindings) {
            pass.set_bind_group(0, bindings, &[]);
            pass.draw_indirect(&list.draw, 0);
        }
    }
}
