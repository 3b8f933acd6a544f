//! Draws the obstacles and the player, with their images.

use glam::Vec2;
use wgpu::{BindGroup, Buffer, ColorTargetState, RenderPass, RenderPipeline};

use super::images::number_of;
use super::layout::Skin;
use crate::Result;
use crate::gpu::{NamedBuffer, Program};
use crate::scene::{Obstacle, Outline};
use crate::sim::Simulation;

#[derive(Debug)]
pub struct Obstacles {
    obstacles: RenderPipeline,
    player: RenderPipeline,
    skins: Buffer,
    bindings: BindGroup,
}

impl Obstacles {
    /// It suits the simulation until that replaces a buffer. `shared` has the view and the images.
    pub fn new(
        sim: &Simulation,
        shared: [NamedBuffer; 2],
        target: ColorTargetState,
        constants: &[(&str, f64)],
    ) -> Result<Self> {
        let (gpu, state, images) = (sim.gpu(), sim.view(), sim.images());
        let program = Program::drawing(gpu, "render/obstacles");
        let capacity = if images.is_empty() { 0 } else { images.walk_cycle.len() as u32 + state.obstacle_capacity() };
        let skins = gpu.storage::<Skin>("the obstacles", capacity)?;
        let frame = |&image| Skin { axis: Vec2::X, tile: 0.0, image: number_of(Some(image)) };
        gpu.write_at(&skins, 0, &Vec::from_iter(images.walk_cycle.iter().map(frame)));
        Ok(Self {
            obstacles: program.strips("obstacle_patch", "obstacle_pixel", target.clone(), constants),
            player: program.strips("player_patch", "player_pixel", target, constants),
            bindings: program.bind(state.buffers().chain(shared).chain([("skins", &skins)])),
            skins,
        })
    }

    /// Says which image each obstacle has. An edit may change that without replacing any buffer.
    pub fn dress(&self, sim: &Simulation) {
        if !sim.images().is_empty() {
            let skins = Vec::from_iter(sim.view().obstacles().iter().map(skin_of));
            sim.gpu().write_at(&self.skins, sim.images().walk_cycle.len() as u32, &skins);
        }
    }

    pub fn draw_obstacles(&self, pass: &mut RenderPass, sim: &Simulation) {
        self.draw(pass, &self.obstacles, sim.view().obstacles().len() as u32);
    }

    pub fn draw_player(&self, pass: &mut RenderPass, sim: &Simulation) {
        self.draw(pass, &self.player, sim.player().is_some().into());
    }

    fn draw(&self, pass: &mut RenderPass, pipeline: &RenderPipeline, count: u32) {
        if count > 0 {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.draw(0..4, 0..count);
        }
    }
}

fn skin_of(&Obstacle { outline, image, tile, .. }: &Obstacle) -> Skin {
    // An arc's axis points to its middle, but its image is upright, as on the whole ring.
    let axis = if matches!(outline, Outline::Ring { .. }) { outline.figure().axis.as_vec2() } else { Vec2::X };
    Skin { axis, tile: tile.unwrap_or(0.0) as f32, image: number_of(image) }
}
