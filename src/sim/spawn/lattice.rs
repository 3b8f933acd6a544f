//! Places generated balls without overlap, each in a free cell of a lattice over its region.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec2, UVec2};
use wgpu::Buffer;

use super::batch::batch_for;
use crate::gpu::{Gpu, Kernel, Pending, Program, Scan};
use crate::scene::{Sizes, Swarm};
use crate::shaders::constants::TURNS;
use crate::sim::common::layout::Lattice;
use crate::sim::state::{Piece, Store};
use crate::{Error, Result};

/// The most cells for each ball in and around a region. More would only cost memory, so in a sparse region the cells
/// grow instead.
const CELLS_PER_BALL: f64 = 8.0;
/// The limit on a lattice's cells is at least this, however few balls there are.
const MIN_CELLS: f64 = 1e5;
/// The most rows of cells that one ball may cover. One invocation strikes them all out, and some drivers cut a longer
/// loop short.
const MAX_ROWS_OF_A_BALL: f64 = 16_384.0;

/// Groups with the same region and radii within an eighth are placed together, if there are at least this many.
const MIN_JOINED: usize = 4;

/// Balls with consecutive ids that share a region.
pub struct Group<'a> {
    /// What error messages call the group.
    pub name: String,
    pub ids: Range<u32>,
    pub swarm: &'a Swarm,
}

/// Places groups one after another, each clear of those before it.
struct Placer<'a> {
    gpu: &'a Gpu,
    store: &'a Store,
    program: Program,
    kernels: [Kernel; 4],
    listed: u32,
    /// For each set of groups placed so far: its swarm with the largest balls, the ids that it spans, and its number of
    /// balls.
    placed: Vec<(&'a Swarm, Range<u32>, usize)>,
}

/// Moves the balls of each group, largest first, to places clear of each other and of the first `listed` balls.
pub async fn place_without_overlap(gpu: &Gpu, store: &Store, listed: u32, mut groups: Vec<Group<'_>>) -> Result<()> {
    groups.retain(|group| !group.ids.is_empty());
    if groups.is_empty() {
        return Ok(());
    }
    groups.sort_by(|a, b| b.swarm.radius.high.total_cmp(&a.swarm.radius.high));
    let (mut kinds, mut indices) = (Vec::<Vec<Group>>::new(), HashMap::new());
    for group in groups {
        let Swarm { region, radius, .. } = group.swarm;
        let bounds = [region.corner, region.size].map(|it| it.to_array().map(f64::to_bits));
        let index = *indices.entry((bounds, Sizes::bin_of(radius.high))).or_insert(kinds.len());
        kinds.resize_with(kinds.len().max(index + 1), Vec::new);
        kinds[index].push(group);
    }
    let program = Program::compute(gpu, "spawn/lattice");
    let kernels =
        ["lift", "strike", "mark_free", "settle"].map(|entry| program.kernel_with(entry, &store.obstacles.constants()));
    let mut placer = Placer { gpu, store, program, kernels, listed, placed: Vec::new() };
    let (unused, covers, free_before) = (gpu.uniform(&Lattice::default())?, Scan::new(gpu, 1)?, Scan::new(gpu, 1)?);
    let buffers = [&unused, covers.values(), free_before.values()];
    placer.for_balls(&placer.kernels[0], &kinds[0][0], listed..store.slots, buffers)?;
    for kind in &kinds {
        // Placed together, all groups get cells for the largest ball, so they may fit only when placed one by one.
        if kind.len() >= MIN_JOINED {
            match placer.place(kind).await {
                Ok(()) => continue,
                Err(Error::DoesNotFit { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        for one in kind.chunks(1) {
            placer.place(one).await?;
        }
    }
    Ok(())
}

fn spanning(a: Range<u32>, b: Range<u32>) -> Range<u32> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// Whether a ball of one swarm could touch a ball of the other.
fn may_meet(a: &Swarm, b: &Swarm) -> bool {
    // A ball sticks out of a region that is narrower than it, and a wall may push it further.
    let reach = (a.region.size + b.region.size) / 2.0 + 2.0 * f64::from(a.radius.high + b.radius.high);
    let apart = (a.region.corner + a.region.size / 2.0) - (b.region.corner + b.region.size / 2.0);
    apart.abs().cmple(reach).all()
}

impl<'a> Placer<'a> {
    /// Lays out a lattice over the group's region, which has this many `balls` in and around it.
    fn lattice_for(&self, group: &Group, balls: usize) -> Lattice {
        let bindable = (self.gpu.largest_binding() / size_of::<u32>() as u64 - 64).min(1 << 27) as f64;
        let most_cells = (balls as f64 * CELLS_PER_BALL).max(MIN_CELLS).min(bindable);
        let (world, space) = (&self.store.world, self.store.space);
        let diameter = 2.0 * f64::from(group.swarm.radius.high);
        let region = group.swarm.region_inside(world);
        let size = region.size.max(DVec2::splat(diameter));
        let corner = (region.corner + (region.size - size) / 2.0).min(world.size - size).max(world.corner());

        let widest = 2.0 * f64::from(self.store.sizes.range().unwrap_or_default().high);
        let finest = (size / DVec2::new(diameter, diameter.max(widest / MAX_ROWS_OF_A_BALL))).floor().max(DVec2::ONE);
        let thinning = (finest.element_product() / most_cells).max(1.0).sqrt();
        let fewer = (finest.min_element() / thinning).floor().max(1.0);
        let more = (most_cells / fewer).floor().min(finest.max_element());
        let wanted = if finest.x < finest.y { DVec2::new(fewer, more) } else { DVec2::new(more, fewer) };
        let size_in_units = (size * space.units_per_px).max(DVec2::ONE);
        let cells = wanted.min(size_in_units).as_uvec2();
        let cell = (size_in_units / cells.as_dvec2()).as_uvec2().max(UVec2::ONE);
        Lattice { corner: space.to_units(corner), cell, cells, ..Default::default() }
    }

    /// Places `groups` on one lattice. The first must have the largest balls. If they do not fit, no ball has moved.
    async fn place(&mut self, groups: &[Group<'a>]) -> Result<()> {
        let Self { gpu, store, kernels: [_, strike, mark_free, settle], listed, placed, .. } = &*self;
        let (group, count) = (&groups[0], groups.iter().map(|group| group.ids.len()).sum::<usize>());
        let nearby = placed.iter().filter(|(swarm, ..)| may_meet(swarm, group.swarm));
        let around = *listed as usize + nearby.clone().map(|(.., count)| count).sum::<usize>();
        // One run of ids takes one dispatch. The balls in it that have no place yet are lifted out of the way.
        let mut earlier = nearby.map(|(_, ids, _)| ids.clone()).reduce(spanning).into_iter().chain(Some(0..*listed));
        let mut lattice = self.lattice_for(group, count + around);
        let cells = lattice.cells.element_product();
        let (covers, free_before) = (Scan::new(gpu, cells + 1)?, Scan::new(gpu, cells + 1)?);
        let uniform = gpu.uniform(&lattice)?;
        let buffers = [&uniform, covers.values(), free_before.values()];

        earlier.try_for_each(|ids| self.for_balls(strike, group, ids, buffers))?;
        let any_piece = store.piece_at(group.ids.start, 1);
        let bindings = self.bind(group, any_piece, buffers)?;
        gpu.compute(|pass| {
            covers.run(pass);
            mark_free.run(pass, &bindings, cells.div_ceil(TURNS));
            free_before.run(pass);
        });
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &Buffer| {
            encoder.copy_buffer_to_buffer(free_before.values(), u64::from(cells) * 4, staging, 0, 4)
        };
        let free = u64::from(Pending::request(gpu, 4, copy, |words: &[u32]| words[0]).await?);
        let count = count as u64;
        if free < count {
            let place = format!("in the region of {} without overlap (enlarge it, or turn collisions off)", group.name);
            return Err(Error::DoesNotFit { wanted: count, largest: free, place });
        }

        (lattice.stride, lattice.stride_fraction) = ((free / count) as u32, (((free % count) << 32) / count) as u32);
        lattice.shuffled = if groups.len() > 1 { count as u32 } else { 0 };
        let mut before = 0;
        for group in groups {
            gpu.write(&uniform, &Lattice { first_id: group.ids.start.wrapping_sub(before), ..lattice });
            self.for_balls(settle, group, group.ids.clone(), buffers)?;
            before += group.ids.len() as u32;
        }
        let ids = groups.iter().map(|group| group.ids.clone()).fold(group.ids.clone(), spanning);
        self.placed.push((group.swarm, ids, count as usize));
        Ok(())
    }

    fn for_balls(&self, kernel: &Kernel, group: &Group, ids: Range<u32>, buffers: [&Buffer; 3]) -> Result<()> {
        self.store.pieces(ids, u32::MAX).try_for_each(|piece| {
            let bindings = self.bind(group, piece, buffers)?;
            self.gpu.compute(|pass| kernel.run(pass, &bindings, piece.count));
            Ok(())
        })
    }

    fn bind(
        &self,
        group: &Group,
        piece: Piece,
        [lattice, covers, free_before]: [&Buffer; 3],
    ) -> Result<wgpu::BindGroup> {
        let (store, chunk) = (self.store, &self.store.chunks[piece.chunk]);
        let batch = self.gpu.uniform(&batch_for(store, group.swarm, piece))?;
        let own = [("batch", &batch), ("lattice", lattice), ("covers", covers), ("free_before", free_before)];
        Ok(self.program.bind(store.buffers(chunk).chain(own)))
    }
}
