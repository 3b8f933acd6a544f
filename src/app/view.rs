//! What is looked at: the camera, the colours, and the selected ball.

use std::collections::VecDeque;

use glam::{DVec2, UVec2};

use super::action::Paint;
use crate::Result;
use crate::render::{Camera, Coloring, Style};
use crate::scene::{Ball, TICKS_PER_SECOND, World};
use crate::sim::{Measurement, PlayerState, Simulation};

const TRAIL_POINTS: usize = 240;
/// The top of a colour scale, over the mean speed and the mean pressure.
const TOP_OVER_MEAN: (f64, f64) = (2.0, 3.0);
/// In px/s. It keeps a pile at rest from showing its rounding.
const MIN_TOP_SPEED: f64 = 30.0;

#[derive(Debug)]
pub struct View {
    pub camera: Camera,
    /// Pixels for each logical pixel.
    pub display_scale: f64,
    pub paint: Paint,
    pub selected: Option<u32>,
    /// The selected ball as it was last seen, and the tick then.
    pub seen: Option<(Ball, u64)>,
    pub trail: VecDeque<DVec2>,
    pub follows: bool,
    pub player: Option<PlayerState>,
    /// Of speed and of pressure.
    tops: (f64, f64),
}

impl View {
    pub fn new(world: &World, size: UVec2, display_scale: f64) -> Self {
        Self {
            camera: Camera::fit(world, size),
            display_scale,
            paint: Paint::default(),
            selected: None,
            seen: None,
            trail: VecDeque::new(),
            follows: false,
            player: None,
            tops: (0.0, 0.0),
        }
    }

    /// The px in a logical pixel.
    pub fn scale(&self) -> f64 {
        self.display_scale / self.camera.zoom()
    }

    pub fn fit(&mut self, world: &World) {
        (self.camera, self.follows) = (Camera::fit(world, self.camera.size()), false);
    }

    pub fn pan(&mut self, pixels: DVec2) {
        self.camera.pan(pixels);
        self.follows = false;
    }

    pub fn select(&mut self, id: Option<u32>) {
        if self.selected != id {
            (self.selected, self.seen) = (id, None);
            self.trail.clear();
            self.follows &= id.is_some();
        }
    }

    /// For another scene.
    pub fn forget(&mut self) {
        self.select(None);
        (self.player, self.tops) = (None, (0.0, 0.0));
    }

    pub fn style(&self) -> Style {
        let coloring = match self.paint {
            Paint::Own => Coloring::Own,
            Paint::Speed => Coloring::Speed(self.tops.0.max(MIN_TOP_SPEED) as f32),
            Paint::Pressure => Coloring::Pressure(self.tops.1 as f32),
        };
        Style { line_scale: self.display_scale as f32, coloring, selected: self.selected, ..Style::default() }
    }

    /// Fits the colour scales to the balls, which cover `area` px².
    pub fn rescale(&mut self, totals: &Measurement, area: f64) {
        let speed = (2.0 * totals.kinetic / totals.mass.max(f64::MIN_POSITIVE)).sqrt();
        // In a pile at rest, the stress along gravity adds up to the potential energy.
        let pressure = totals.potential.abs().max(totals.kinetic) / area.max(f64::MIN_POSITIVE);
        // Halfway each time, so that the colours do not jump.
        let towards = |old: f64, new: f64| if old > 0.0 { old.midpoint(new) } else { new };
        self.tops = (towards(self.tops.0, TOP_OVER_MEAN.0 * speed), towards(self.tops.1, TOP_OVER_MEAN.1 * pressure));
    }

    /// Takes what was seen of the selected ball and the player, and looks again. Returns whether either has changed.
    pub fn watch(&mut self, sim: &mut Simulation) -> Result<bool> {
        let before = (self.seen, self.player);
        if let Some(sight) = sim.watched()? {
            self.player = sight.player;
            if sight.id == self.selected {
                self.seen = sight.ball.map(|ball| (ball, sight.tick));
                self.select(self.seen.and(self.selected));
            }
        }
        if self.selected.is_some() || sim.player().is_some() {
            sim.watch(self.selected);
        }
        if let Some((ball, tick)) = self.seen {
            if self.trail.back() != Some(&ball.position) {
                self.trail.push_back(ball.position);
                self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
            }
            // A camera that followed a held ball would carry it away.
            if self.follows && sim.held().is_none() {
                let late = sim.tick().saturating_sub(tick) as f64 / f64::from(TICKS_PER_SECOND);
                self.camera.look_at(ball.position + ball.velocity.as_dvec2() * late);
            }
        }
        Ok(before != (self.seen, self.player))
    }
}
