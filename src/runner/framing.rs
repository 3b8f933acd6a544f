//! What pictures and videos show.

use glam::UVec2;

use crate::render::{Camera, ColorMode, ColorScale, Style, size_for_extent};
use crate::scene::{Region, World};
use crate::sim::Simulation;
use crate::{Error, Result};

/// The size of pictures and videos, and what they show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// Their size in pixels. The default is that of what they show, within limits.
    pub size: Option<UVec2>,
    /// The part of the world that they show. The default is all of it.
    pub view: Option<Region>,
    /// What the balls' colours show.
    pub color_mode: ColorMode,
}

impl Framing {
    /// Refuses options that would show nothing of `world`.
    pub(crate) fn check(&self, world: &World) -> Result<()> {
        let misses =
            |view: Region| (view.corner.cmpge(world.size) | (view.corner + view.size).cmple(world.corner())).any();
        if self.view.is_some_and(misses) {
            let problem =
                format_args!("it lies outside the {}x{} world, which starts at 0,0", world.size.x, world.size.y);
            return Err(Error::at("--view", problem));
        }
        if self.color_mode == ColorMode::Pressure && !world.collisions {
            return Err(Error::at("--color-by", "only balls that collide have a pressure; add --collisions on"));
        }
        Ok(())
    }

    /// The size that was asked for, or else a fitting one no larger than `most`.
    pub(super) fn size_within(&self, world: &World, most: UVec2) -> UVec2 {
        self.size.unwrap_or_else(|| size_for_extent(self.view.map_or(world.size, |view| view.size), most))
    }

    /// The camera for a target of `size` pixels.
    pub(crate) fn camera(&self, world: &World, size: UVec2) -> Camera {
        self.view.map_or_else(|| Camera::fit(world, size), |view| Camera::fit_region(world, view, size))
    }

    /// The camera and the style for a picture of `sim` as it is now. If the colours show a quantity, it waits for the
    /// GPU, and moves `scale` a `share` of the way to what it measures.
    pub(super) fn shot(
        &self,
        sim: &mut Simulation,
        size: UVec2,
        scale: &mut ColorScale,
        share: f64,
    ) -> Result<(Camera, Style)> {
        if self.color_mode != ColorMode::Own {
            let totals = sim.measure()?;
            scale.fit(sim, &totals, share);
        }
        let camera = self.camera(sim.world(), size);
        Ok((camera, Style { coloring: scale.coloring(self.color_mode), ..Style::default() }))
    }
}
