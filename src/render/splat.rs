//! The compute pass before drawing: it splats small balls and lists the rest.

use glam::{UVec2, UVec4};
use wgpu::{BindGroup, Buffer, BufferUsages};

use super::tint::{Tinter, tinted_chunks};
use crate::Result;
use crate::gpu::{Gpu, Kernel, Program, Recorder, Scan};
use crate::sim::{DRAWING_BYTES_PER_BALL, StateView};

const MARKS_PER_WORD: u32 = u32::BITS;
// Drawing's budget must cover an index for each ball, and less than a byte for its mark and its share of the prefix
// sum.
const _: () = assert!((size_of::<u32>() as u64) < DRAWING_BYTES_PER_BALL);

/// The balls of one chunk that need a quad.
#[derive(Debug)]
pub struct List {
    pub listed: Buffer,
    pub draw: Buffer,
    marks: Buffer,
}

#[derive(Debug)]
pub struct Splatter {
    program: Program,
    classify: Kernel,
    count: Kernel,
    list: Kernel,
    /// The prefix sum over the marks, which the chunks use in turn.
    scan: Scan,
    lists: Vec<List>,
    splats: Buffer,
    shift: u32,
    bindings: Vec<BindGroup>,
}

impl Splatter {
    pub fn new(gpu: &Gpu, state: StateView) -> Result<Self> {
        let program = Program::compute(gpu, "render/splat");
        let lists = state.chunks().map(|chunk| {
            Ok(List {
                listed: gpu.storage::<u32>("the list of visible balls", chunk.capacity)?,
                draw: gpu.buffer(
                    "a draw",
                    size_of::<UVec4>() as u64,
                    BufferUsages::STORAGE | BufferUsages::INDIRECT,
                )?,
                marks: gpu.storage::<u32>("the marks of visible balls", chunk.capacity.div_ceil(MARKS_PER_WORD))?,
            })
        });
        Ok(Self {
            classify: program.kernel("classify"),
            count: program.kernel("count"),
            list: program.kernel("list"),
            scan: Scan::new(gpu, state.chunks().next().map_or(0, |chunk| chunk.capacity.div_ceil(MARKS_PER_WORD)))?,
            lists: lists.collect::<Result<_>>()?,
            splats: gpu.storage::<UVec4>("the splats", 0)?,
            shift: 0,
            bindings: Vec::new(),
            program,
        })
    }

    pub fn lists(&self) -> &[List] {
        &self.lists
    }

    /// A cell of the splat buffer is 2 to this power pixels wide. It is 0 unless the buffer would not fit in a binding.
    pub fn shift(&self) -> u32 {
        self.shift
    }

    /// Makes a splat buffer for a target of `size` pixels, binds it, and returns it.
    pub fn resize(
        &mut self,
        gpu: &Gpu,
        state: StateView,
        view: &Buffer,
        tinter: Option<&Tinter>,
        size: UVec2,
    ) -> Result<&Buffer> {
        let most = gpu.largest_binding() / size_of::<UVec4>() as u64;
        let cells = |shift: u32| size.map(|side| side.div_ceil(1 << shift)).element_product();
        self.shift = (0..).find(|&shift| u64::from(cells(shift)) <= most).unwrap_or(0);
        self.splats = gpu.storage::<UVec4>("the splats", cells(self.shift))?;
        let shared = [("view", view), ("splats", &self.splats), ("offsets", self.scan.values())];
        let bindings = tinted_chunks(state, tinter).zip(&self.lists).map(|(buffers, List { listed, draw, marks })| {
            self.program.bind(buffers.chain(shared).chain([("listed", listed), ("draw", draw), ("marks", marks)]))
        });
        self.bindings = bindings.collect();
        Ok(&self.splats)
    }

    /// Splats the small balls and lists the rest. Each chunk gets a submission of its own, which bounds its time.
    pub fn record(&self, recorder: &mut Recorder, state: StateView, has_splats: bool) {
        if has_splats {
            recorder.record(|encoder, _| encoder.clear_buffer(&self.splats, 0, None));
        }
        for (chunk, bindings) in state.chunks().zip(&self.bindings) {
            recorder.record(|encoder, timer| {
                let (pass, words) = (&mut timer.pass(encoder, "small balls"), chunk.capacity.div_ceil(MARKS_PER_WORD));
                self.classify.run(pass, bindings, chunk.count());
                self.count.run(pass, bindings, words);
                self.scan.run(pass);
                self.list.run(pass, bindings, words);
            });
        }
    }
}
