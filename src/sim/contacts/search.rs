//! The neighbour search: sorting into the grid, building the lists, and keeping the data in the grid's order.

use wgpu::CommandEncoder;

use super::buffers::{Buffers, Slabs, Stage};
use super::layout::{Column, SLOTS};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Gpu, Kernel, Timer};
use crate::{Result, shaders};

#[derive(Debug)]
pub struct Search {
    count: Stage,
    fill: Stage,
    rank: Stage,
    list: Stage,
    route: Kernel,
    send: Kernel,
    receive: Kernel,
    columns: Vec<Slabs>,
}

impl Search {
    pub fn new(gpu: &Gpu, b: &Buffers) -> Result<Self> {
        let cell_starts = b.cell_starts.values();
        let arrivals = [(Read, cell_starts), (Read, &b.plans), (Write, &b.unsorted), (Write, &b.sorted)];
        let reorder = Buffers::program(gpu, shaders::REORDER, &[Read, Read, Write, Write, Write]);

        let fields = [(&b.motions, 2), (&b.traits, 2), (&b.bodies, 1), (&b.statuses, 1)];
        let fields = fields
            .into_iter()
            .flat_map(|(data, stride)| (0..stride).map(move |offset| (Some(data), Column { stride, offset })));
        let lists = (0..SLOTS).map(|offset| (None, Column { stride: 0, offset }));
        let columns = fields.chain(lists).map(|(data, column)| {
            let column = gpu.uniform(&column)?;
            Ok(b.bind(&reorder, |slab| [&column, &b.sorted, &b.unsorted, &b.plans, data.unwrap_or(&slab.lists)]))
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
            route: reorder.kernel("route"),
            send: reorder.kernel("send"),
            receive: reorder.kernel("receive"),
            columns: columns.collect::<Result<_>>()?,
        })
    }

    pub fn fill_grid(&self, encoder: &mut CommandEncoder, timer: &mut Timer, buffers: &Buffers) {
        encoder.clear_buffer(buffers.cell_starts.values(), 0, None);
        encoder.clear_buffer(&buffers.unsorted, 0, None);
        self.count.run(&mut timer.pass(encoder, "count"));
        buffers.cell_starts.run(&mut timer.pass(encoder, "scan"));
        let mut pass = timer.pass(encoder, "rank");
        self.fill.run(&mut pass);
        self.rank.run(&mut pass);
    }

    pub fn rebuild(&self, encoder: &mut CommandEncoder, timer: &mut Timer, buffers: &Buffers) {
        self.fill_grid(encoder, timer, buffers);
        self.list.run(&mut timer.pass(encoder, "list"));
    }

    /// The grid is stale afterwards, so a rebuild must follow.
    pub fn reorder(&self, encoder: &mut CommandEncoder, timer: &mut Timer, buffers: &Buffers) {
        self.fill_grid(encoder, timer, buffers);
        let mut pass = timer.pass(encoder, "reorder");
        self.columns[0].run(&mut pass, &self.route, 1);
        for column in &self.columns {
            column.run(&mut pass, &self.send, 1);
            column.run(&mut pass, &self.receive, 1);
        }
    }
}
