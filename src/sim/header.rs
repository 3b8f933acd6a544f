//! The part of a simulation's state that is on the host. It is a snapshot's header, so its names are a file format.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::common::Space;
use super::contacts;
use super::flow::FlowState;
use super::state::{Fields, Store};
use crate::scene::{Images, Obstacle, Player, Sizes, World, check_obstacles};
use crate::{Error, Result};

/// A named run of bytes in the body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Section {
    pub name: String,
    pub bytes: u64,
}

/// What only a world has that has emitters or sinks, or had them when its store was compacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedFlow {
    #[serde(flatten)]
    pub state: FlowState,
    /// How many slots the last compaction filled, and how many ids have lost their slots.
    pub compacted: u32,
    pub dropped: u32,
}

/// The part of a simulation's state that is on the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The walls and the forces.
    pub world: World,
    /// The ticks so far.
    pub tick: u64,
    /// The balls that are not erased.
    pub count: u32,
    pub(super) next_id: u32,
    pub(super) substeps: u64,
    pub(super) sizes: Sizes,
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) player: Option<Player>,
    /// The images' files, whole.
    #[serde(default, skip_serializing_if = "Images::is_empty")]
    pub images: Images,
    /// The length in px of 2³⁰ position units, on each axis.
    #[serde(default)]
    pub(super) reach: DVec2,
    #[serde(default)]
    pub(super) contacts: Option<contacts::Saved>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) flow: Option<SavedFlow>,
    #[serde(default)]
    pub(super) sections: Vec<Section>,
    /// The solver's state in format 1, which has this field in place of `reach`, `contacts` and `sections`.
    #[serde(default, skip_serializing)]
    pub(super) solver: Option<contacts::Format1>,
}

impl Header {
    /// Reads the JSON of a snapshot of this `format`, and checks it.
    pub fn parse(format: u32, json: &[u8]) -> Result<Self> {
        let mut header: Self = serde_json::from_slice(json).map_err(|error| Error::Input(error.to_string()))?;
        if format == 1 {
            header.reach = header.world.reach();
            header.sections = header.wanted_sections();
        }
        header.check()?;
        header.images.files.iter().try_for_each(|file| file.decode().map(drop)).map(|()| header)
    }

    /// The number of slots in the store.
    pub(super) fn slots(&self) -> u32 {
        self.next_id.saturating_sub(self.flow.as_ref().map_or(0, |flow| flow.dropped))
    }

    /// The sections that the header's other fields call for, in the order in which they are written.
    pub(super) fn wanted_sections(&self) -> Vec<Section> {
        let fields = Fields::of(&self.world);
        let contacts = self.contacts.iter().flat_map(|_| contacts::Saved::section_sizes(fields, self.count));
        let former = self.solver.iter().map(|_| contacts::Format1::section(self.count));
        let words = |flow: &SavedFlow| [("flow.counters", flow.state.counters()), ("balls.id", flow.compacted)];
        let flow = self.flow.iter().flat_map(words).map(|(name, words)| (name, 4 * u64::from(words)));
        let all =
            Store::section_sizes(fields, self.slots(), self.obstacles.len()).chain(contacts).chain(former).chain(flow);
        all.map(|(name, bytes)| Section { name: name.into(), bytes }).collect()
    }

    /// Checks that a header from a file is in range and consistent.
    pub fn check(&self) -> Result<()> {
        self.world.check().map_err(|flaw| Error::out_of_range("world", flaw))?;
        check_obstacles(&self.world, &self.obstacles, self.player.as_ref())?;
        self.images.check()?;
        let emitters = self.flow.iter().flat_map(|flow| &flow.state.emitters);
        self.images.check_ids(emitters.flat_map(|emitter| emitter.balls.images.iter().copied()))?;
        self.images.check_ids(self.obstacles.iter().filter_map(|obstacle| obstacle.image))?;
        let wanted = self.wanted_sections();
        if let Some(Section { name, .. }) = self.sections.iter().find(|it| wanted.iter().all(|own| own.name != it.name))
        {
            return Err(Error::Unavailable(format!(
                "it has a section {name:?}, which this version does not know; update ballstorm"
            )));
        }
        let solvers = usize::from(self.contacts.is_some()) + usize::from(self.solver.is_some());
        let is_sound = self.count <= self.slots()
            && self.flow.as_ref().is_none_or(|flow| {
                flow.state.is_sound(&self.world)
                    && (!flow.state.is_empty() || flow.dropped > 0)
                    && flow.compacted <= self.slots()
                    && flow.dropped <= self.next_id
            })
            && self.tick.max(self.substeps) < 1 << 62
            && self.sizes.is_sound(&self.world)
            && self.sizes.range().is_some() == (self.count > 0)
            && Space::with_reach(self.reach).suits(&self.world, &self.obstacles)
            && solvers == usize::from(self.world.has_contacts(self.count.into()))
            && !(self.world.spin && self.solver.is_some())
            && self.contacts.as_ref().is_none_or(|contacts| contacts.is_sound(self.count))
            && self.sections.len() == wanted.len()
            && wanted.iter().all(|section| self.sections.contains(section));
        is_sound.ok_or_else(|| Error::Input("its counts and sizes disagree".into()))
    }

    /// The size in bytes of the body, which is the rest of the state.
    pub fn body_bytes(&self) -> u64 {
        self.sections.iter().map(|section| section.bytes).sum()
    }
}
