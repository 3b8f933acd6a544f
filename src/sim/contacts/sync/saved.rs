//! The solver's state on the host, as a snapshot stores it. The serialized names are a file format, so they change only
//! with its version, whatever the planner calls its own fields.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::gpu::Part;
use crate::shaders::constants::COUNTED_ROUNDS;
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::plan::{Loads, Motions, Plan, Planner, Readings, Rounds, Statistics, Stiffness};
use crate::sim::contacts::{Contacts, MAX_SUBSTEPS};
use crate::sim::state::{Fields, Store};

/// Declares a stored struct, and its conversions to and from the solver's struct with the same fields.
macro_rules! stored {
    ($($name:ident for $own:ident { $($(#[$rule:meta])? $field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        struct $name { $($(#[$rule])? $field: $type),* }

        impl From<$own> for $name {
            fn from(own: $own) -> Self {
                Self { $($field: own.$field.into()),* }
            }
        }

        impl From<$name> for $own {
            fn from(stored: $name) -> Self {
                Self { $($field: stored.$field.into()),* }
            }
        }
    )*};
}

stored! {
    SavedStiffness for Stiffness {
        #[serde(rename = "firmness")] in_substeps: f32, needs: Vec<f32>, usual_need: f32, worst_needs: Vec<f32>,
        last_mass: f32, wedged_ticks: u32
    }
    SavedPlanner for Planner {
        stiffness: SavedStiffness, steps: f32, #[serde(rename = "crash_firmness")] crash_stiffness_in_substeps: f32,
        spring_ticks_left: u32, travel_since_sort: f32, collapsed_ticks: u32
    }
    SavedMotions for Motions {
        top_speed: f32, top_heavy_speed: f32, usual_speed: f32, mean_speed: f32, pressed_speed: f32,
        blow_speed: f32, thermal_speed: f32, held_speed: f32, lightest: f32, heaviest: f32, least_retention: f32,
        pressed_share: f32, #[serde(default)] potential: f32
    }
    SavedLoads for Loads {
        #[serde(rename = "firmness")] stiffness_in_substeps: f32, mean_overlap: f32, worst_overlap: f32,
        mass: f32, potential: f32, weight_over_support: f32, weight_over_stress: f32
    }
    SavedRounds for Rounds { steps: u32, events: u32, most: u32, left_over: u32, ploughing_speed: f32, sizes: Vec<u32> }
    SavedStatistics for Statistics { motions: SavedMotions, loads: SavedLoads, rounds: SavedRounds,
        is_after_edit: bool }
}

/// The part of the last tick's plan that the stages between ticks need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTick {
    steps: u32,
    substeps: u32,
    lasting_share: f32,
}

/// What the host carries from one tick to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// The solver's capacity, which sets the sizes of the hash tables.
    pub capacity: u32,
    planner: SavedPlanner,
    last_tick: SavedTick,
    statistics: [SavedStatistics; 2],
    after_edit: Option<SavedMotions>,
}

impl Saved {
    /// Whether state that was read from a file is safe to resume from: no number is negative, and none makes a loop
    /// endless.
    pub fn is_sound(&self, count: u32) -> bool {
        fn is_in_range(value: &serde_json::Value) -> bool {
            match value {
                serde_json::Value::Number(number) => number.as_f64().is_some_and(|it| (0.0..1e30).contains(&it)),
                serde_json::Value::Array(items) => items.iter().all(is_in_range),
                serde_json::Value::Object(fields) => fields.values().all(is_in_range),
                _ => true,
            }
        }
        let SavedTick { steps, substeps, .. } = self.last_tick;
        let are_rounds_sound = |SavedRounds { sizes, left_over, .. }: &SavedRounds| {
            sizes.len() <= COUNTED_ROUNDS as usize
                && sizes.iter().chain([left_over]).all(|&events| events <= self.capacity)
        };
        count <= self.capacity
            && serde_json::to_value(self).is_ok_and(|all| is_in_range(&all))
            && (1..=MAX_SUBSTEPS).contains(&steps)
            && substeps.max(self.planner.collapsed_ticks).max(self.planner.stiffness.wedged_ticks) <= MAX_SUBSTEPS
            && self.statistics.iter().all(|statistics| are_rounds_sound(&statistics.rounds))
    }

    /// The name and the size in bytes of each of [`Contacts::sections`].
    pub fn section_sizes(fields: Fields, count: u32) -> impl Iterator<Item = (&'static str, u64)> {
        Buffers::section_sizes(fields, count)
    }
}

impl Contacts {
    /// Returns the host's state. Waits for the last tick.
    pub fn saved(&mut self) -> Result<Saved> {
        let Readings { ticks, edit } = self.statistics_reader.readings()?;
        let Plan { steps, substeps, lasting_share, .. } = self.plan;
        Ok(Saved {
            capacity: self.capacity(),
            planner: self.planner.clone().into(),
            last_tick: SavedTick { steps, substeps, lasting_share },
            statistics: ticks.map(Into::into),
            after_edit: edit.map(Into::into),
        })
    }

    /// The state that the GPU carries from one tick to the next.
    pub fn sections(&self) -> Vec<Vec<Part>> {
        self.buffers.sections()
    }

    /// Restores the host's state from `saved`. The caller must also restore the contents of [`Self::sections`].
    pub fn resume(&mut self, store: &Store, saved: &Saved) -> Result<()> {
        let Saved { planner, last_tick: SavedTick { steps, substeps, lasting_share }, statistics, after_edit, .. } =
            saved.clone();
        self.planner = planner.into();
        self.plan = Plan { steps, substeps, lasting_share, ..Plan::idle(self.levels.small) };
        self.buffers.set_count(&self.gpu, store.count);
        self.between_ticks(store, 0..0, None);
        self.statistics_reader.resume(Readings { ticks: statistics.map(Into::into), edit: after_edit.map(Into::into) })
    }
}
