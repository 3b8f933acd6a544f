//! Records the passes of a frame: the ground and the splats, the sinks, the obstacles, the balls, the spouts,
//! the player and the highlight.

use std::cell::OnceCell;

use glam::UVec2;
use wgpu::{BindGroup, Buffer, ColorTargetState, LoadOp, RenderPipeline, TextureFormat};

use super::camera::Camera;
use super::fixtures::{self, Fixtures};
use super::images::ImageBuffer;
use super::layout;
use super::lists::Lists;
use super::obstacles::Obstacles;
use super::seams;
use super::splat::Splatter;
use super::tiles::{self, Tiler};
use super::tint::{self, Coloring};
use super::view::{self, SizesInView};
use crate::gpu::{Gpu, NamedBuffer, Program, Recorder, Timer};
use crate::scene::Color;
use crate::sim::Simulation;
use crate::{Error, Result};

/// The radius on screen at which a ball is one pixel wide.
pub const QUAD_RADIUS: f32 = 0.5;
/// The longest side of a target: WebGPU's default limit.
pub const LONGEST_SIDE: u32 = 8192;

/// About the most pixels of balls in one submission, far below what trips a driver's watchdog on the slowest GPUs.
const MAX_FRAGMENTS: f64 = (1 << 29) as f64;

/// How to draw, apart from the camera.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Balls with a smaller radius on screen, in pixels, are splatted. Usually [`QUAD_RADIUS`]; the rest are slower.
    pub quad_radius: f32,
    /// Pixels for each logical pixel of the display, which sets the width of lines.
    pub line_scale: f32,
    /// What the balls' colours show.
    pub coloring: Coloring,
    /// A ball to highlight while none is held.
    pub selected: Option<u32>,
}

impl Default for Style {
    fn default() -> Self {
        Self { quad_radius: QUAD_RADIUS, line_scale: 1.0, coloring: Coloring::Own, selected: None }
    }
}

/// Draws a simulation straight from its buffers. It binds them again if they are replaced, or if it is given another
/// simulation on the same device.
#[derive(Debug)]
pub struct Renderer {
    /// How to draw.
    pub style: Style,
    format: TextureFormat,
    /// The generation of the store's buffers that the bind groups were made for.
    generation: u64,
    view: Buffer,
    tinter: Option<tint::Tinter>,
    images: ImageBuffer,
    obstacles: Obstacles,
    /// It is made when a frame first has an emitter or a sink.
    fixtures: Option<Fixtures>,
    lists: Lists,
    ground_program: Program,
    ground: RenderPipeline,
    /// The ground where there are no splats: all of it over a backdrop, and otherwise only its border.
    bare_ground: RenderPipeline,
    /// What was made for the last size that was drawn.
    pixels: Option<PixelBuffers>,
    /// The balls where they are, and then beyond each seam.
    balls: Vec<RenderPipeline>,
    highlight: RenderPipeline,
    quad_bindings: Vec<BindGroup>,
}

/// The parts of a renderer that depend on the target's size.
#[derive(Debug)]
struct PixelBuffers {
    size: UVec2,
    splatter: Splatter,
    ground_bindings: BindGroup,
    /// It is made when a frame first wants it. If the device has no room for it, quads do its work.
    tiler: OnceCell<Option<Tiler>>,
}

/// Whether a target takes linear colours. Otherwise the shaders encode sRGB themselves.
fn holds_linear(format: TextureFormat) -> bool {
    format.is_srgb() || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat)
}

/// The `override` constants of the shaders that draw a simulation into a target.
fn constants_for(sim: &Simulation, format: TextureFormat) -> [(&'static str, f64); 4] {
    [
        ("ENCODE_SRGB", !holds_linear(format)),
        ("HAS_IMAGES", !sim.images().is_empty()),
        ("HAS_SPIN", sim.world().spin),
        ("HAS_SEAMS", sim.world().wraps()),
    ]
    .map(|(name, is_set)| (name, is_set.into()))
}

fn blended(format: TextureFormat) -> ColorTargetState {
    ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() }
}

/// For each chunk, the buffers that a stage of drawing may bind.
fn chunk_buffers<'a>(
    sim: &'a Simulation,
    shared: [NamedBuffer<'a>; 2],
    tinter: Option<&'a tint::Tinter>,
    lists: &'a Lists,
) -> Vec<Vec<NamedBuffer<'a>>> {
    let chunks = tint::tinted_chunks(sim.view(), tinter).zip(lists.chunks());
    chunks.map(|(balls, list)| balls.chain(list.buffers()).chain(shared).collect()).collect()
}

impl Renderer {
    /// A renderer for targets of `format`. With an sRGB or a float format, edges blend in linear light.
    pub fn new(sim: &Simulation, format: TextureFormat) -> Result<Self> {
        Self::with_parts(sim, format, Style::default(), ImageBuffer::new(sim.gpu(), sim.images())?)
    }

    fn with_parts(sim: &Simulation, format: TextureFormat, style: Style, images: ImageBuffer) -> Result<Self> {
        let (gpu, state) = (sim.gpu(), sim.view());
        let tinter = (style.coloring != Coloring::Own).then(|| tint::Tinter::new(gpu, state)).transpose()?;
        let view = gpu.uniform(&layout::View::default())?;
        let lists = Lists::new(gpu, state)?;
        let shared = [("view", &view), ("images", &images.buffer)];
        let [ground_program, quads] = ["render/ground", "render/quads"].map(|path| Program::drawing(gpu, path));
        let chunks = chunk_buffers(sim, shared, tinter.as_ref(), &lists);
        let (constants, blended) = (constants_for(sim, format), blended(format));
        let bare_patch = if sim.images().backdrop.is_some() { "whole_target" } else { "border_strip" };
        Ok(Self {
            style,
            format,
            generation: state.generation(),
            quad_bindings: chunks.into_iter().map(|buffers| quads.bind(buffers)).collect(),
            obstacles: Obstacles::new(sim, shared, blended.clone(), &constants)?,
            fixtures: None,
            tinter,
            ground: ground_program.strips("whole_target", "ground", format.into(), &constants),
            bare_ground: ground_program.strips(bare_patch, "bare_ground", format.into(), &constants),
            balls: seams::crossings(sim.world())
                .map(|across| quads.strips("ball_quad", "ball", blended.clone(), &[&constants[..], &across].concat()))
                .collect(),
            highlight: quads.strips("highlight_quad", "highlight", blended, &constants),
            pixels: None,
            ground_program,
            lists,
            images,
            view,
        })
    }

    /// The longest side that a target can have on this device, in pixels.
    pub(crate) fn longest_side(gpu: &Gpu) -> u32 {
        LONGEST_SIDE.min(gpu.device.limits().max_texture_dimension_2d)
    }

    /// Refuses a size of target that the device cannot draw.
    pub fn check_size(gpu: &Gpu, size: UVec2) -> Result<()> {
        let longest = Self::longest_side(gpu);
        if size.min_element() == 0 || size.max_element() > longest {
            return Err(Error::Input(format!(
                "cannot draw {}x{} pixels; each side must be 1 to {longest}",
                size.x, size.y
            )));
        }
        Ok(())
    }

    /// Submits a frame that fills `target`, whose size is the camera's. The held ball is highlighted.
    pub fn draw(&mut self, sim: &Simulation, camera: &Camera, target: &wgpu::TextureView) -> Result<()> {
        self.draw_timed(sim, camera, target, &mut Timer::off())
    }

    /// As [`Self::draw`], with each stage timed.
    pub(crate) fn draw_timed(
        &mut self,
        sim: &Simulation,
        camera: &Camera,
        target: &wgpu::TextureView,
        timer: &mut Timer,
    ) -> Result<()> {
        self.paint(&mut Recorder::new(sim.gpu(), None, timer), sim, camera, target)?;
        timer.collect()
    }

    /// As [`Self::draw`], into the caller's `encoder`. Submit that before this renderer draws again.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sim: &Simulation,
        camera: &Camera,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        self.paint(&mut Recorder::new(sim.gpu(), Some(encoder), &mut Timer::off()), sim, camera, target)
    }

    fn paint(
        &mut self,
        recorder: &mut Recorder,
        sim: &Simulation,
        camera: &Camera,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let (gpu, state) = (sim.gpu(), sim.view());
        if self.generation != state.generation() || self.tinter.is_some() == (self.style.coloring == Coloring::Own) {
            let has_same_images = self.images.source == *sim.images();
            let images = if has_same_images { self.images.clone() } else { ImageBuffer::new(gpu, sim.images())? };
            *self = Self::with_parts(sim, self.format, self.style, images)?;
        }
        let (blended, constants) = (blended(self.format), constants_for(sim, self.format));
        if self.fixtures.is_none() && fixtures::are_in(sim) {
            self.fixtures = Some(Fixtures::new(gpu, &self.view, blended.clone(), &constants)?);
        }
        self.fixtures.iter_mut().for_each(|fixtures| fixtures.place(sim, camera));
        self.obstacles.dress(sim);
        let shared = [("view", &self.view), ("images", &self.images.buffer)];
        let chunks = || chunk_buffers(sim, shared, self.tinter.as_ref(), &self.lists);
        let pixels = match self.pixels.take().filter(|pixels| pixels.size == camera.size()) {
            Some(pixels) => pixels,
            None => {
                Self::check_size(gpu, camera.size())?;
                let splatter = Splatter::new(gpu, &chunks(), camera.size(), &constants)?;
                let ground_bindings =
                    self.ground_program.bind(shared.into_iter().chain([("splats", splatter.splats())]));
                PixelBuffers { size: camera.size(), splatter, ground_bindings, tiler: OnceCell::new() }
            }
        };
        // The index of the highlighted ball's chunk, and the ball's index in it.
        let highlighted = sim.held().or(self.style.selected).and_then(|id| {
            let slot = sim.slot_of(id)?;
            let (index, chunk) = state.chunks().enumerate().find(|(_, chunk)| chunk.slots.contains(&slot))?;
            Some((index, slot - chunk.slots.start))
        });
        let sizes = SizesInView::new(sim, camera, &self.style);
        let SizesInView { has_splats, has_quads, .. } = sizes;
        let view = view::uniform(sim, camera, &self.style, &sizes);
        let highlighted_index = highlighted.map_or(0, |(_, index)| index);
        gpu.write(
            &self.view,
            &layout::View { splat_shift: pixels.splatter.shift(), highlighted: highlighted_index, ..view },
        );

        self.tinter.iter().for_each(|tinter| tinter.record(recorder, sim, self.style.coloring));
        pixels.splatter.record(recorder, state, has_splats);
        let new_tiler = || Tiler::new(gpu, &chunks(), pixels.splatter.splats(), pixels.size, blended, &constants);
        let tiler = (has_quads && tiles::are_worthwhile(sim, camera, self.style.quad_radius))
            .then(|| pixels.tiler.get_or_init(|| new_tiler().ok().flatten()).as_ref())
            .flatten();
        tiler.iter().for_each(|tiler| tiler.record(recorder, state));
        if has_quads {
            self.lists.record(recorder);
        }

        let tiles_draw_ground = tiler.is_some() && sim.obstacles().is_empty() && sim.sinks().is_empty();
        let UVec2 { x: width, y: height } = camera.size();
        let layers = if has_quads { sim.sizes().area() / sim.world().size.element_product() } else { 0.0 };
        let rows = ((MAX_FRAGMENTS / layers / f64::from(width)) as u32).clamp(1, height);
        for top in (0..height).step_by(rows as usize) {
            let load = if top == 0 { LoadOp::Clear(self.clear_color(sim.world().background)) } else { LoadOp::Load };
            recorder.record(|encoder, timer| {
                let mut pass = timer.render_pass(encoder, "drawing", target, load);
                pass.set_scissor_rect(0, top, width, rows.min(height - top));
                if !tiles_draw_ground {
                    pass.set_pipeline(if has_splats { &self.ground } else { &self.bare_ground });
                    pass.set_bind_group(0, &pixels.ground_bindings, &[]);
                    pass.draw(0..4, 0..if has_splats || sim.images().backdrop.is_some() { 1 } else { 4 });
                }
                let [low, high] =
                    seams::cut(sim.world(), camera, [UVec2::new(0, top), UVec2::new(width, height.min(top + rows))]);
                pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
                self.fixtures.iter().for_each(|fixtures| fixtures.draw_sinks(&mut pass));
                self.obstacles.draw_obstacles(&mut pass, sim);
                match tiler {
                    Some(tiler) => tiler.draw(&mut pass, &self.lists, tiles_draw_ground),
                    None if has_quads => {
                        self.balls.iter().for_each(|balls| self.lists.draw(&mut pass, balls, &self.quad_bindings))
                    }
                    None => {}
                }
                self.fixtures.iter().for_each(|fixtures| fixtures.draw_spouts(&mut pass));
                self.obstacles.draw_player(&mut pass, sim);
                if let Some((chunk, _)) = highlighted {
                    pass.set_pipeline(&self.highlight);
                    pass.set_bind_group(0, &self.quad_bindings[chunk], &[]);
                    pass.draw(0..4, 0..1);
                }
            });
        }
        self.pixels = Some(pixels);
        gpu.check()
    }

    fn clear_color(&self, color: Color) -> wgpu::Color {
        let [r, g, b] =
            if holds_linear(self.format) { color.linear() } else { color.0.map(|code| f64::from(code) / 255.0) };
        wgpu::Color { r, g, b, a: 1.0 }
    }
}
