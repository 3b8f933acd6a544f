//! What pictures and videos show.

use glam::{DVec2, UVec2};

use crate::files::Picture;
use crate::render::{Camera, ColorMode, ColorScale, Offscreen, Style, size_for_extent};
use crate::scene::{Region, World, limits};
use crate::sim::Simulation;
use crate::{Error, Result};

pub(super) const LARGEST_DEFAULT_PICTURE: UVec2 = UVec2::new(1920, 1080);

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
    pub fn check(&self, world: &World) -> Result<()> {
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

    /// Draws `sim` as it is now. Waits for the GPU.
    pub fn picture(&self, sim: &mut Simulation) -> Result<Picture> {
        let size = self.size_within(sim.world(), LARGEST_DEFAULT_PICTURE);
        let mut offscreen = Offscreen::new(sim, size)?;
        let (camera, style) = self.shot(sim, size, &mut ColorScale::default(), 1.0)?;
        offscreen.capture(sim, camera, style)?.wait()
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

/// Parses a view, as `X,Y,WIDTH,HEIGHT`.
pub fn parse_view(text: &str) -> Result<Region, String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let Some(&[x, y, width, height]) = numbers.as_deref() else {
        return Err("write X,Y,WIDTH,HEIGHT in the world's px, such as 0,540,960,540".into());
    };
    let side = limits::Limit { low: limits::RADIUS.low, high: limits::POSITION.high, ..limits::SIZE };
    limits::POSITION.check_vector([x, y]).map_err(|flaw| format!("X and Y {}", flaw.problem))?;
    side.check_vector([width, height]).map_err(|flaw| format!("the width and the height {}", flaw.problem))?;
    Ok(Region { corner: DVec2::new(x, y), size: DVec2::new(width, height) })
}
