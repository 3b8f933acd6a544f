//! Moves the balls to new indices in the solver's buffers, to sort them by cell or to close the gaps that erased balls
//! leave.

use super::grid::StillGrid;
use crate::Result;
use crate::gpu::Dispatch;
use crate::sim::contacts::buffers::Buffers;
use crate::sim::contacts::layout::Column;
use crate::sim::contacts::stage::{Stage, StageBuilder, StageOptions};

const NAME: &str = "sorting";

/// Reorders one column in two stages: out to scratch memory in the new order, and back.
#[derive(Debug)]
struct ColumnCopier {
    stages: [Stage; 2],
    is_for_springs: bool,
}

/// The stages that choose each ball's new index, update the indices in contact lists, and move the columns.
#[derive(Debug)]
pub struct Reorder {
    by_grid: [Stage; 2],
    by_marks: Stage,
    rename: Stage,
    copiers: Vec<ColumnCopier>,
}

impl Reorder {
    pub fn new(builder: StageBuilder) -> Result<Self> {
        let route = |entry| builder.entry(NAME, "contacts/broad_phase/route", entry, StageOptions::default());
        // Without a `buffer`, the column is a slot of each slab's lists.
        let copier = |buffer: Option<&str>, number, is_for_springs| {
            let column = builder.gpu.uniform(&Column { number, is_list: buffer.is_none().into() })?;
            let data = buffer.map(|name| ("column_data", builder.buffers.named(name)));
            let buffers: Vec<_> = data.into_iter().chain([("column", &column)]).collect();
            let stage =
                |entry| builder.entry(NAME, "contacts/broad_phase/reorder", entry, StageOptions::buffers(&buffers));
            Ok(ColumnCopier { stages: ["send", "receive"].map(stage), is_for_springs })
        };
        let fields = builder.buffers.fields;
        let lasting = fields.solver_columns().filter(|it| it.section.is_some());
        let columns = lasting.map(|it| copier(Some(it.buffer), it.number, it.is_for_springs));
        Ok(Self {
            by_grid: ["find_full_cells", "by_grid"].map(route),
            by_marks: route("by_marks"),
            rename: builder.each_ball(NAME, "contacts/broad_phase/rename", StageOptions::default()),
            copiers: columns
                .chain((0..fields.list_columns()).map(|slot| copier(None, slot, true)))
                .collect::<Result<_>>()?,
        })
    }

    /// Sorts the balls into the order of the grid. Unless the last step `had_springs`, the springs' columns hold
    /// nothing and are not moved.
    pub fn sort<'a>(
        &'a self,
        buffers: &'a Buffers,
        grid: &'a StillGrid,
        had_springs: bool,
    ) -> impl Iterator<Item = Dispatch<'a>> {
        let route = self.by_grid.iter().flat_map(|stage| stage.all(buffers));
        grid.around(buffers, route).chain(self.move_all(buffers, had_springs))
    }

    /// Packs the remaining balls together. The cells must hold a mark for each ball that stays, and the caller must set
    /// the new count afterwards.
    pub fn compact<'a>(&'a self, buffers: &'a Buffers, grid: &'a StillGrid) -> impl Iterator<Item = Dispatch<'a>> {
        let route = buffers.cells.dispatches(NAME).chain(self.by_marks.all(buffers));
        route.chain([grid.clear(buffers)]).chain(self.move_all(buffers, true))
    }

    fn move_all<'a>(&'a self, buffers: &'a Buffers, with_springs: bool) -> impl Iterator<Item = Dispatch<'a>> {
        let copiers = self.copiers.iter().filter(move |copier| with_springs || !copier.is_for_springs);
        let stages = with_springs.then_some(&self.rename).into_iter().chain(copiers.flat_map(|copier| &copier.stages));
        stages.flat_map(|stage| stage.all(buffers))
    }
}
