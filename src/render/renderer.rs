//! Records the passes of a frame: the ground and the splats, the obstacles, the balls, the player and the highlight.

use glam::{DVec2, UVec2};
use wgpu::{BindGroup, Buffer, LoadOp, RenderPipeline, TextureFormat};

use super::camera::Camera;
use super::tint::{self, Coloring};
use super::{layout, splat};
use crate::gpu::{Gpu, Program, Recorder, Timer};
use crate::scene::{Ceiling, Color, Floor, Shape};
use crate::sim::Simulation;
use crate::sim::common::layout::Look;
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
    /// Balls with a smaller radius on screen, in pixels, are splatted. Usually [`QUAD_RADIUS`]; quads are far slower.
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
    obstacles: RenderPipeline,
    player: RenderPipeline,
    obstacle_bindings: BindGroup,
    splatter: splat::Splatter,
    ground_program: Program,
    ground: RenderPipeline,
    border: RenderPipeline,
    /// Whether the target takes linear colours. Otherwise the shaders encode sRGB themselves.
    holds_linear: bool,
    /// The last size that was drawn, and the ground's bindings to the splat buffer of that size.
    ground_bindings: Option<(UVec2, BindGroup)>,
    balls: RenderPipeline,
    highlight: RenderPipeline,
    quad_bindings: Vec<BindGroup>,
}

impl Renderer {
    /// A renderer for targets of `format`. With an sRGB or a float format, edges blend in linear light.
    pub fn new(sim: &Simulation, format: TextureFormat) -> Result<Self> {
        Self::with_style(sim, format, Style::default())
    }

    fn with_style(sim: &Simulation, format: TextureFormat, style: Style) -> Result<Self> {
        let (gpu, state) = (sim.gpu(), sim.view());
        let tinter = (style.coloring != Coloring::Own).then(|| tint::Tinter::new(gpu, state)).transpose()?;
        let view = gpu.uniform(&layout::View::default())?;
        let splatter = splat::Splatter::new(gpu, state)?;
        let [obstacles, ground_program, quads] =
            ["render/obstacles", "render/ground", "render/quads"].map(|path| Program::drawing(gpu, path));
        let quad_bindings = tint::tinted_chunks(state, tinter.as_ref())
            .zip(splatter.lists())
            .map(|(buffers, list)| quads.bind(buffers.chain([("view", &view), ("listed", &list.listed)])));

        let holds_linear =
            format.is_srgb() || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat);
        let constants = [("ENCODE_SRGB", f64::from(u8::from(!holds_linear)))];
        let blended =
            wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() };
        Ok(Self {
            style,
            format,
            generation: state.generation(),
            quad_bindings: quad_bindings.collect(),
            obstacles: obstacles.strips("obstacle_patch", "obstacle_pixel", blended.clone(), &constants),
            player: obstacles.strips("player_patch", "player_pixel", blended.clone(), &constants),
            obstacle_bindings: obstacles.bind(state.buffers().chain([("view", &view)])),
            tinter,
            ground: ground_program.strips("whole_target", "ground", format.into(), &constants),
            border: ground_program.strips("border_strip", "bare_ground", format.into(), &constants),
            holds_linear,
            balls: quads.strips("ball_quad", "ball", blended.clone(), &constants),
            highlight: quads.strips("highlight_quad", "highlight", blended, &constants),
            ground_bindings: None,
            ground_program,
            splatter,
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
            *self = Self::with_style(sim, self.format, self.style)?;
        }
        let ground_bindings = match self.ground_bindings.take() {
            Some((size, bindings)) if size == camera.size() => bindings,
            _ => {
                Self::check_size(gpu, camera.size())?;
                let splats = self.splatter.resize(gpu, state, &self.view, self.tinter.as_ref(), camera.size())?;
                self.ground_program.bind([("view", &self.view), ("splats", splats)])
            }
        };
        // The index of the highlighted ball's chunk, and the ball's index in it.
        let highlighted = sim.held().or(self.style.selected).and_then(|id| {
            let (index, chunk) = state.chunks().enumerate().find(|(_, chunk)| chunk.ids.contains(&id))?;
            Some((index, id - chunk.ids.start))
        });
        gpu.write(&self.view, &self.view_uniform(sim, camera, highlighted.map_or(0, |(_, index)| index)));

        let radii = sim.sizes().range().unwrap_or_default();
        let is_quad = |radius: f32| radius * camera.zoom() as f32 >= self.style.quad_radius;
        let (has_splats, has_quads) = (!is_quad(radii.low), is_quad(radii.high));
        self.tinter.iter().for_each(|tinter| tinter.record(recorder, sim, self.style.coloring));
        self.splatter.record(recorder, state, has_splats);

        let UVec2 { x: width, y: height } = camera.size();
        let layers = if has_quads { sim.sizes().area() / sim.world().size.element_product() } else { 0.0 };
        let rows = ((MAX_FRAGMENTS / layers / f64::from(width)) as u32).clamp(1, height);
        for top in (0..height).step_by(rows as usize) {
            let load = if top == 0 { LoadOp::Clear(self.clear_color(sim.world().background)) } else { LoadOp::Load };
            recorder.record(|encoder, timer| {
                let mut pass = timer.render_pass(encoder, "drawing", target, load);
                pass.set_scissor_rect(0, top, width, rows.min(height - top));
                pass.set_pipeline(if has_splats { &self.ground } else { &self.border });
                pass.set_bind_group(0, &ground_bindings, &[]);
                pass.draw(0..4, 0..if has_splats { 1 } else { 4 });
                if !sim.obstacles().is_empty() {
                    pass.set_pipeline(&self.obstacles);
                    pass.set_bind_group(0, &self.obstacle_bindings, &[]);
                    pass.draw(0..4, 0..sim.obstacles().len() as u32);
                }
                pass.set_pipeline(&self.balls);
                for (bindings, list) in self.quad_bindings.iter().zip(self.splatter.lists()) {
                    pass.set_bind_group(0, bindings, &[]);
                    pass.draw_indirect(&list.draw, 0);
                }
                if sim.player().is_some() {
                    pass.set_pipeline(&self.player);
                    pass.set_bind_group(0, &self.obstacle_bindings, &[]);
                    pass.draw(0..4, 0..1);
                }
                if let Some((chunk, _)) = highlighted {
                    pass.set_pipeline(&self.highlight);
                    pass.set_bind_group(0, &self.quad_bindings[chunk], &[]);
                    pass.draw(0..4, 0..1);
                }
            });
        }
        self.ground_bindings = Some((camera.size(), ground_bindings));
        gpu.check()
    }

    fn clear_color(&self, color: Color) -> wgpu::Color {
        let [r, g, b] = if self.holds_linear { color.linear() } else { color.0.map(|code| f64::from(code) / 255.0) };
        wgpu::Color { r, g, b, a: 1.0 }
    }

    fn view_uniform(&self, sim: &Simulation, camera: &Camera, highlighted: u32) -> layout::View {
        let (world, space) = (sim.world(), sim.view().space());
        let anchor = space.to_units(camera.centre());
        let [top_left, bottom_right] =
            [DVec2::ZERO, world.size].map(|corner| camera.screen_from_world(corner).as_vec2());
        layout::View {
            walls: [top_left, bottom_right],
            background: Look::new(world.background, Shape::Circle).0,
            zoom: camera.zoom() as f32,
            anchor,
            anchor_on_screen: camera.screen_from_world(space.to_px(anchor)).as_vec2(),
            pixels_per_unit: (camera.zoom() / space.units_per_px).as_vec2(),
            size: camera.size(),
            splat_shift: self.splatter.shift(),
            quad_radius: self.style.quad_radius,
            line_scale: self.style.line_scale,
            open_ceiling: (world.ceiling == Ceiling::Open).into(),
            open_floor: (world.floor == Floor::Respawn).into(),
            highlighted,
        }
    }
}
