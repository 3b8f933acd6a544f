//! Moving the balls to new indices.

use super::StillGrid;
use crate::Result;
use crate::gpu::Dispatch;
use crate::shaders::constants::SLOTS;
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::layout::Column;
use crate::sim::contacts::stage::{Extras, Stage, Wiring};
use crate::sim::state::fields::SOLVER_COLUMNS;

const NAME: &str = "sorting";

/// Takes one column out to its new order, and back.
#[derive(Debug)]
struct Mover {
    stages: [Stage; 2],
    is_for_springs: bool,
}

#[derive(Debug)]
pub struct Reorder {
    by_grid: [Stage; 2],
    by_marks: Stage,
    rename: Stage,
    movers: Vec<Mover>,
}

impl Reorder {
    pub fn new(wiring: Wiring) -> Result<Self> {
        let route = |entry| wiring.entry(NAME, "contacts/broad_phase/route", entry, Extras::default());
        // Without a `buffer`, the column is a slot of each slab's lists.
        let mover = |buffer: Option<&str>, number, is_for_springs| {
            let column = wiring.gpu.uniform(&Column { number, is_list: buffer.is_none().into() })?;
            let data = buffer.map(|name| ("column_data", wiring.buffers.named(name)));
            let buffers: Vec<_> = data.into_iter().chain([("column", &column)]).collect();
            let stage = |entry| wiring.entry(NAME, "contacts/broad_phase/reorder", entry, Extras::buffers(&buffers));
            Ok(Mover { stages: ["send", "receive"].map(stage), is_for_springs })
        };
        let lasting = SOLVER_COLUMNS.iter().filter(|it| it.section.is_some());
        let columns = lasting.map(|it| mover(Some(it.buffer), it.number, it.is_for_springs));
        Ok(Self {
            by_grid: ["find_full_cells", "by_grid"].map(route),
            by_marks: route("by_marks"),
            rename: wiring.each_ball(NAME, "contacts/broad_phase/rename", Extras::default()),
            movers: columns.chain((0..SLOTS).map(|slot| mover(None, slot, true))).collect::<Result<_>>()?,
        })
    }

    /// Into the order of the grid. Unless the last step `had_springs`, their columns hold nothing and stay.
    pub fn sort<'a>(
        &'a self,
        buffers: &'a Buffers,
        grid: &'a StillGrid,
        had_springs: bool,
    ) -> impl Iterator<Item = Dispatch<'a>> {
        let route = self.by_grid.iter().flat_map(|stage| stage.all(buffers));
        grid.around(buffers, route).chain(self.move_all(buffers, had_springs))
    }

    /// Together, given a mark in the cells for each ball that stays. A new count must follow.
    pub fn compact<'a>(&'a self, buffers: &'a Buffers, grid: &'a StillGrid) -> impl Iterator<Item = Dispatch<'a>> {
        let route = buffers.cells.dispatches(NAME).chain(self.by_marks.all(buffers));
        route.chain([grid.clear(buffers)]).chain(self.move_all(buffers, true))
    }

    fn move_all<'a>(&'a self, buffers: &'a Buffers, with_springs: bool) -> impl Iterator<Item = Dispatch<'a>> {
        let movers = self.movers.iter().filter(move |mover| with_springs || !mover.is_for_springs);
        let stages = with_springs.then_some(&self.rename).into_iter().chain(movers.flat_map(|mover| &mover.stages));
        stages.flat_map(|stage| stage.all(buffers))
    }
}
