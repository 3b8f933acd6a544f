//! Draws the emitters and the sinks. They are few, so each frame places them afresh, and they follow any edit.

use std::ops::Range;

use glam::{DVec2, Vec2};
use wgpu::{BindGroup, Buffer, ColorTargetState, RenderPass, RenderPipeline};

use super::camera::Camera;
use super::layout::Fixture;
use crate::Result;
use crate::gpu::{Gpu, Program};
use crate::scene::limits::MAX_EMITTERS_OR_SINKS;
use crate::scene::{Emitter, Shape, Sink, World};
use crate::sim::Simulation;
use crate::sim::common::layout::Look;

/// The size of a sink's details, as a share of the world's shorter side.
const DETAIL: f64 = 1.0 / 80.0;

#[derive(Debug)]
pub struct Fixtures {
    fixtures: Buffer,
    bindings: BindGroup,
    /// The pipeline of each kind, and where those of the kind are in the buffer: drains, counters and spouts.
    kinds: [(RenderPipeline, Range<u32>); 3],
}

/// Whether the simulation has anything for [`Fixtures`] to draw.
pub fn are_in(sim: &Simulation) -> bool {
    !sim.emitters().is_empty() || !sim.sinks().is_empty()
}

impl Fixtures {
    pub fn new(gpu: &Gpu, view: &Buffer, target: ColorTargetState, constants: &[(&str, f64)]) -> Result<Self> {
        let program = Program::drawing(gpu, "render/fixtures");
        let fixtures = gpu.storage::<Fixture>("the emitters and the sinks", 2 * MAX_EMITTERS_OR_SINKS as u32)?;
        let kind = |fragment| (program.strips("fixture_patch", fragment, target.clone(), constants), 0..0);
        let bindings = program.bind([("view", view), ("fixtures", &fixtures)]);
        Ok(Self { fixtures, bindings, kinds: ["drain", "counter", "spout"].map(kind) })
    }

    /// Puts them where `camera` sees them.
    pub fn place(&mut self, sim: &Simulation, camera: &Camera) {
        let sinks = |remove| sim.sinks().iter().filter(move |sink| sink.remove == remove);
        let [drains, counters] =
            [true, false].map(|it| sinks(it).map(|sink| frame(sink, sim.world(), camera)).collect());
        let spouts: Vec<_> = sim.emitters().iter().map(|emitter| spout(emitter, sim.world(), camera)).collect();
        let mut next = 0;
        for ((_, range), placed) in self.kinds.iter_mut().zip([drains, counters, spouts]) {
            sim.gpu().write_at(&self.fixtures, next, &placed);
            *range = next..next + placed.len() as u32;
            next = range.end;
        }
    }

    pub fn draw_sinks(&self, pass: &mut RenderPass) {
        self.draw(pass, &self.kinds[..2]);
    }

    pub fn draw_spouts(&self, pass: &mut RenderPass) {
        self.draw(pass, &self.kinds[2..]);
    }

    fn draw(&self, pass: &mut RenderPass, kinds: &[(RenderPipeline, Range<u32>)]) {
        for (pipeline, range) in kinds.iter().filter(|(_, range)| !range.is_empty()) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.draw(0..4, range.clone());
        }
    }
}

fn frame(Sink { region, .. }: &Sink, world: &World, camera: &Camera) -> Fixture {
    // A sink may reach far past the walls, where the shaders' numbers would be too coarse for its edge.
    let (first, last) = (world.corner() - world.size, 3.0 * world.size);
    let [low, high] = [region.corner, region.corner + region.size].map(|corner| corner.clamp(first, last));
    Fixture {
        centre: camera.screen_from_world(low.midpoint(high)).as_vec2(),
        axis: Vec2::X,
        // A sink that is only a line still takes balls, so it shows.
        half_size: ((high - low) * camera.zoom() / 2.0).as_vec2().max(Vec2::splat(0.75)),
        detail: (DETAIL * world.size.min_element() * camera.zoom()) as f32,
        look: 0,
    }
}

/// A short pipe that ends at the mouth, with a lip in the balls' first colour.
fn spout(emitter: &Emitter, world: &World, camera: &Camera) -> Fixture {
    let DVec2 { x: width, y: length } = emitter.pipe(world);
    let (heading, lip) = (emitter.heading(world), length / 4.0);
    Fixture {
        centre: camera.screen_from_world(emitter.position - heading * length / 2.0).as_vec2(),
        axis: heading.as_vec2(),
        half_size: (DVec2::new(length / 2.0, width / 2.0 + 0.6 * lip) * camera.zoom()).as_vec2(),
        detail: (lip * camera.zoom()) as f32,
        look: emitter.balls.colors.first().map_or(0, |&color| Look::new(color, Shape::Circle).0),
    }
}
