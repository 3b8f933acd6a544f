//! What part of the world is on screen. Screen coordinates are the target's pixels, from its top left.

use glam::{DVec2, UVec2};

use crate::scene::{Region, World};

/// The most screen pixels for each px of the world: enough to see the smallest ball whole.
const MAX_ZOOM: f64 = 16_384.0;
/// The least zoom, as a share of the zoom that fits the world.
const MIN_MAGNIFICATION: f64 = 1.0 / 8.0;

/// A size that suits a picture of `world`: its own, unless that is tiny or larger than `most`.
pub fn natural_size(world: &World, most: UVec2) -> UVec2 {
    size_for_extent(world.size, most)
}

/// As [`natural_size`], for a picture that shows `extent` px of a world.
pub(crate) fn size_for_extent(extent: DVec2, most: UVec2) -> UVec2 {
    const MIN_LONG_SIDE: f64 = 320.0;
    const MIN_SHORT_SIDE: u32 = 64;
    let enlarged = (MIN_LONG_SIDE / extent.max_element()).max(1.0);
    let scale = enlarged.min((most.as_dvec2() / extent).min_element());
    (extent * scale).round().as_uvec2().max(UVec2::splat(MIN_SHORT_SIDE))
}

/// A view of a world that keeps its proportions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    world_size: DVec2,
    sky: f64,
    size: UVec2,
    centre: DVec2,
    /// The size of what was fitted into the target, in px: the world, or a part of it.
    extent: DVec2,
    /// The zoom, as a multiple of the zoom that fits `extent`, so that a resized view shows what it did before.
    magnification: f64,
}

impl Camera {
    /// Shows the whole world, centred, on a target of `size` pixels.
    pub fn fit(world: &World, size: UVec2) -> Self {
        let extent = world.size;
        Self { world_size: extent, sky: world.sky(), size, centre: extent / 2.0, extent, magnification: 1.0 }
    }

    /// Shows all of `region`, centred, on a target of `size` pixels. A target of other proportions shows more on two
    /// sides.
    pub fn fit_region(world: &World, region: Region, size: UVec2) -> Self {
        let whole = Self::fit(world, size);
        let part = Self { centre: region.corner + region.size / 2.0, extent: region.size, ..whole };
        Self { magnification: (MAX_ZOOM.max(whole.zoom()) / part.zoom()).min(1.0), ..part }
    }

    /// The target's size, in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The point of the world in the middle of the target.
    pub fn centre(&self) -> DVec2 {
        self.centre
    }

    /// Screen pixels for each px of the world.
    pub fn zoom(&self) -> f64 {
        self.magnification * self.fitting_zoom()
    }

    fn fitting_zoom(&self) -> f64 {
        self.zoom_to_fit(self.extent)
    }

    fn zoom_to_fit(&self, extent: DVec2) -> f64 {
        (self.size.max(UVec2::ONE).as_dvec2() / extent).min_element()
    }

    /// Follows a target that changed its size.
    pub fn resize(&mut self, size: UVec2) {
        self.size = size;
    }

    /// A camera for a target of another size, on which everything is drawn at the same pixels.
    pub(crate) fn extended(&self, size: UVec2) -> Self {
        let resized = Self { size, centre: self.world_from_screen(size.as_dvec2() / 2.0), ..*self };
        Self { magnification: self.zoom() / resized.fitting_zoom(), ..resized }
    }

    /// Centres the view on `point`, or as near as the world reaches.
    pub fn look_at(&mut self, point: DVec2) {
        self.centre = point.clamp(DVec2::new(0.0, -self.sky), self.world_size);
    }

    /// Drags the world by `pixels` on screen.
    pub fn pan(&mut self, pixels: DVec2) {
        self.look_at(self.centre - pixels / self.zoom());
    }

    /// Zooms by `factor`, keeping what is at `pixel` in its place.
    pub fn zoom_about(&mut self, pixel: DVec2, factor: f64) {
        let point = self.world_from_screen(pixel);
        let least = MIN_MAGNIFICATION * (self.zoom_to_fit(self.world_size) / self.fitting_zoom());
        self.magnification = (self.magnification * factor).min(MAX_ZOOM / self.fitting_zoom()).max(least.min(1.0));
        self.pan(pixel - self.screen_from_world(point));
    }

    /// The point of the world at `pixel`.
    pub fn world_from_screen(&self, pixel: DVec2) -> DVec2 {
        self.centre + (pixel - self.size.as_dvec2() / 2.0) / self.zoom()
    }

    /// Where `point` is drawn.
    pub fn screen_from_world(&self, point: DVec2) -> DVec2 {
        (point - self.centre) * self.zoom() + self.size.as_dvec2() / 2.0
    }
}
