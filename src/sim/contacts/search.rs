//! The neighbour search: sorting into the grid, building the lists, and keeping the data in the grid's order.

use wgpu::{CommandEncoder, ComputePass};

use super::buffers::{Buffers, Slabs, Stage};
use super::layout::{Column, SLOTS};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Program, Timer};
use crate::{Result, shaders};

#[derive(Debug)]
pub struct Search {
    count: Stage,
    fill: Stage,
    rank: Stage,
    list: Stage,
    reorder: Program,
    columns: Vec<Slabs>,
}

impl Search {
    pub fn new(gpu: &Gpu, b: &Buffers) -> Result<Self> {
        let cell_starts = b.cell_starts.values();
        let arrivals = [(Read, cell_starts), (Read, &b.plans), (Write, &b.unsorted), (Write, &b.sorted)];
        let reorder = Buffers::program(gpu, shaders::REORDER, &[Read, Read, Write, Write, Write, Read]);

        let fields = [(&b.motions, 2), (&b.traits, 2), (&b.bodies, 1), (&b.statuses, 1)];
        let fields = fields
            .into_iter()
            .flat_map(|(data, stride)| (0..stride).map(move |offset| (Some(data), Column { stride, offset })));
        let lists = (0..SLOTS).map(|offset| (None, Column { stride: 0, offset }));
        let columns = fields.chain(lists).map(|(data, column)| {
            let column = gpu.uniform(&column)?;
            Ok(b.bind(&reorder, |slab| {
                [&column, &b.sorted, &b.unsorted, &b.plans, data.unwrap_or(&slab.lists), cell_starts]
            }))
        });

        Ok(Self {
            count: b.stage(gpu, shaders::COUNT, |_| {
                [(Read, &b.motions), (Read, &b.bodies), (Write, cell_starts), (Write, &b.plans)]
            }),
            fill: b.stage(gpu, shaders::FILL, |_| arrivals),
            rank: b.stage(gpu, shaders::RANK, |_| arrivals),
            list: b.stage(gpu, shaders::LIST, |slab| {
                [
                    (Read, cell_starts),
                    (Read, &b.sorted),
                    (Read, &b.motions),
                    (Write, &b.bodies),
                    (Write, &b.statuses),
                    (Write, &slab.lists),
                ]
            }),
            columns: columns.collect::<Result<_>>()?,
            reorder,
        })
    }

    pub fn fill_grid(&self, encoder: &mut CommandEncoder, timer: &mut Timer, b: &Buffers) {
        encoder.clear_buffer(b.cell_starts.values(), 0, None);
        encoder.clear_buffer(&b.unsorted, 0, None);
        self.count.run(&mut timer.pass(encoder, "count"), b);
        b.cell_starts.run(&mut timer.pass(encoder, "scan"));
        let mut pass = timer.pass(encoder, "rank");
        self.fill.run(&mut pass, b);
        self.rank.run(&mut pass, b);
    }

    pub fn rebuild(&self, encoder: &mut CommandEncoder, timer: &mut Timer, b: &Buffers) {
        self.fill_grid(encoder, timer, b);
        self.list.run(&mut timer.pass(encoder, "list"), b);
    }

    /// The grid is stale afterwards, so a rebuild must follow.
    pub fn reorder(&self, encoder: &mut CommandEncoder, timer: &mut Timer, b: &Buffers) {
        self.fill_grid(encoder, timer, b);
        self.move_balls(&mut timer.pass(encoder, "reorder"), b, "route");
    }

    /// Closes the gaps between the balls that are marked in the table. A new count and a rebuild must follow.
    pub fn compact(&self, pass: &mut ComputePass, b: &Buffers) {
        b.cell_starts.run(pass);
        self.move_balls(pass, b, "route_kept");
    }

    fn move_balls(&self, pass: &mut ComputePass, b: &Buffers, router: &str) {
        let [route, send, receive] = [router, "send", "receive"].map(|entry| self.reorder.kernel(entry));
        self.columns[0].run(pass, b, &route, 1);
        for column in &self.columns {
            column.run(pass, b, &send, 1);
            column.run(pass, b, &receive, 1);
        }
    }
}
