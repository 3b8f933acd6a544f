//! Changes to what the user has built that do not come from a stroke.

use glam::DVec2;

use super::Session;
use crate::Result;
use crate::app::history::History;
use crate::app::layout::{Layout, Parts};
use crate::app::part::Part;
use crate::app::presets::{Preset, Site};
use crate::app::select::Selector;
use crate::app::tools::{Tool, snap};
use crate::scene::{Ball, Swarm};
use crate::sim::Edit;

/// How far a duplicate lies from its original on each axis, in logical pixels.
const DUPLICATE_OFFSET: f64 = 20.0;

impl Session {
    /// Applies the strokes and the edits that are still waiting, so that the history has all that was built.
    pub(super) fn finish_building(&mut self) -> Result<()> {
        self.wait_for_snapshots()?;
        let mut outcome = self.pointer.finish_strokes(&mut self.scene, &self.view);
        self.scene.end_step();
        // A refused edit leaves those behind it in the queue.
        while self.scene.has_edits() {
            self.report(outcome)?;
            outcome = self.scene.finish_edits();
        }
        self.report(outcome)
    }

    /// Undoes or redoes a step.
    pub(super) fn revisit(&mut self, travel: fn(&mut History<Layout>)) -> Result<()> {
        self.finish_building()?;
        let lengths = Parts::of(&self.scene.sim).lengths();
        self.scene.revisit(travel)?;
        if Parts::of(&self.scene.sim).lengths() != lengths {
            // The selected indices may now be those of another part.
            self.pointer.selector.clear();
        }
        Ok(())
    }

    pub(super) fn choose_tool(&mut self, tool: Tool) -> Result<()> {
        if std::mem::replace(&mut self.pointer.tool, tool) == Tool::Select && tool != Tool::Select {
            // Other tools change the list of obstacles, so no selection may be left or still be on its way.
            self.finish_building()?;
            self.pointer.selector.clear();
        }
        Ok(())
    }

    pub(super) fn add_part(&mut self, preset: Preset) -> Result<()> {
        let (world, Ball { retention, friction, .. }) = (self.scene.sim.world(), self.scene.typical_ball());
        let balls = Swarm {
            radius: self.scene.typical_radii(),
            retention: retention.into(),
            friction: friction.into(),
            ..Swarm::new(world, 0)
        };
        let site = Site { world, in_sight: self.view.region_of(world), scale: self.view.px_per_logical_pixel(), balls };
        let part = preset.make(site);
        self.build_step(|selector, parts| Some(selector.add(parts, part)))
    }

    pub(super) fn duplicate_part(&mut self) -> Result<()> {
        let scale = self.view.px_per_logical_pixel();
        let offset = DVec2::splat(snap(DUPLICATE_OFFSET * scale, scale));
        let world = self.scene.sim.world().clone();
        self.build_step(|selector, parts| {
            selector.part(parts).map(|part| selector.add(parts, part.moved(offset, &world)))
        })
    }

    pub(super) fn delete_part(&mut self) -> Result<()> {
        self.build_step(Selector::delete)
    }

    /// Replaces the selected part, without ending the step.
    pub(super) fn change_part(&mut self, part: Part) -> Result<()> {
        self.wait_for_snapshots()?;
        self.scene.finish_edits()?;
        let edit = self.pointer.selector.replace(Parts::of(&self.scene.sim), part);
        self.scene.queue_edits(edit);
        Ok(())
    }

    /// Makes the edit that `make` gives, as a step of its own.
    fn build_step(&mut self, make: impl FnOnce(&mut Selector, Parts) -> Option<Edit>) -> Result<()> {
        self.finish_building()?;
        let edit = make(&mut self.pointer.selector, Parts::of(&self.scene.sim));
        self.scene.queue_edits(edit);
        self.finish_building()
    }
}
