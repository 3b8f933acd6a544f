//! The solver's own copy of the balls, and its working memory. The shaders that declare each buffer explain it.

use std::mem::offset_of;

use wgpu::Buffer;

use super::layout::{self, Counters, Step};
use crate::Result;
use crate::gpu::{Gpu, NamedBuffer, Part, Scan};
use crate::shaders::constants::{SEGMENT_BITS, SEGMENT_WORDS, WORKGROUP};
use crate::sim::common::gauges::IMPULSE_WORDS;
use crate::sim::common::layout::World;
use crate::sim::state::fields::{Fields, PAIR_BYTES};

/// The largest size of a slab's contact lists, which bounds the time of one dispatch. wgpu takes memory in blocks of
/// 128 or 256 MiB, which buffers of this size fill without gaps.
const MAX_SLAB_BYTES: u64 = 128 << 20;
/// The fewest keys in the grid's hash table with one level.
const MIN_KEYS: u32 = 64;
/// The fewest keys with several levels. A large ball searches long rows, which would share keys in a small table.
const MIN_KEYS_WITH_LEVELS: u32 = 1 << 14;
/// The grid's second table holds linked lists, for paths that stray from their anchors. It has one node for every this
/// many balls.
const BALLS_PER_NODE: u32 = 4;
/// The second table has one list head for every this many keys of the first.
const KEYS_PER_HEAD: u32 = 8;
/// The fewest nodes. It lets all the balls of a small scene stray, which takes several nodes each.
const MIN_NODES: u32 = 1 << 16;
const MIN_HEADS: u32 = 1 << 12;
/// The statistics look closely at one ball in this many.
const BALLS_PER_SAMPLE: u32 = 256;
/// The fewest samples over all slabs together, if there are that many balls.
const MIN_SAMPLES: u32 = 1536;

/// The name of the snapshot section that holds the contact lists, with their twists in a world with spin.
const LISTS: &str = "contacts.lists";
/// The name of the snapshot section that holds the duration of the last substep.
const LAST_SUBSTEP: &str = "contacts.last_substep";
const LAST_SUBSTEP_WORD: u32 = (offset_of!(Counters, last_substep) / size_of::<u32>()) as u32;

/// A run of balls that one dispatch covers, with its own buffer of contact lists.
#[derive(Clone, Debug)]
pub struct Slab {
    pub count: u32,
    pub capacity: u32,
    pub samples: u32,
    /// The slab's uniform for even substeps and for odd ones.
    pub uniforms: [Buffer; 2],
    pub lists: Buffer,
}

/// All the buffers that the solver's stages bind, and their sizes.
#[derive(Clone, Debug)]
pub struct Buffers {
    /// The world's uniform, with the constants for one step rather than for a whole tick.
    pub world: Buffer,
    pub step: Buffer,
    pub fields: Fields,
    pub count: u32,
    pub capacity: u32,
    /// The number of cells in the grid's hash table.
    pub keys: u32,
    /// The number of list heads in the second table.
    pub heads: u32,
    /// The number of list nodes in the second table.
    pub nodes: u32,
    pub cells: Scan,
    named: Vec<(&'static str, Buffer)>,
    pub slabs: Vec<Slab>,
}

impl Buffers {
    /// Allocates buffers for `capacity` balls. They hold none until [`Self::set_count`].
    pub fn new(gpu: &Gpu, fields: Fields, capacity: u32, levels: u32) -> Result<Self> {
        let pairs = |len: u32| gpu.storage::<u64>("the contacts", len);
        let most_pairs = (gpu.largest_binding() / PAIR_BYTES).min(u32::MAX.into()) as u32;
        let slab_len = (gpu.largest_binding().min(MAX_SLAB_BYTES) / list_bytes(fields)) as u32 / WORKGROUP * WORKGROUP;
        let slab = |index: u32| {
            let capacity = slab_len.min(capacity - index * slab_len);
            let uniform = || gpu.uniform(&layout::Slab::default());
            Ok(Slab {
                count: 0,
                capacity,
                samples: 0,
                uniforms: [uniform()?, uniform()?],
                lists: pairs(capacity * fields.list_columns())?,
            })
        };
        // A gas that covers a third of its world has about as many cells as balls.
        let keys =
            (capacity - capacity / 4).next_power_of_two().max(if levels > 1 { MIN_KEYS_WITH_LEVELS } else { MIN_KEYS });
        let heads = (keys / KEYS_PER_HEAD).max(MIN_HEADS);
        let nodes = (capacity / BALLS_PER_NODE).max(MIN_NODES).min(most_pairs - capacity);
        let fixed_words =
            (size_of::<Counters>() / size_of::<u32>()) as u32 + (SEGMENT_WORDS << SEGMENT_BITS) + IMPULSE_WORDS;
        let queue_words = fixed_words + 3 * capacity + heads;
        let cells = Scan::new(gpu, keys.max(capacity) + 1)?;

        let mut named = vec![
            ("cells", cells.values().clone()),
            ("entries", pairs(capacity + nodes)?),
            ("queues", gpu.storage::<u32>("the contacts", queue_words)?),
        ];
        for columns in Vec::from_iter(fields.solver_columns()).chunk_by(|a, b| a.buffer == b.buffer) {
            named.push((columns[0].buffer, pairs(columns.len() as u32 * capacity)?));
        }
        Ok(Self {
            world: gpu.uniform(&World::default())?,
            step: gpu.uniform(&Step::default())?,
            fields,
            count: 0,
            capacity,
            keys,
            heads,
            nodes,
            cells,
            named,
            slabs: (0..capacity.div_ceil(slab_len)).map(slab).collect::<Result<_>>()?,
        })
    }

    /// The buffers that all slabs share.
    pub fn shared(&self) -> impl Iterator<Item = NamedBuffer<'_>> {
        self.named.iter().map(|(name, buffer)| (*name, buffer)).chain([("world", &self.world), ("step", &self.step)])
    }

    /// Finds a shared buffer by its name in the shaders.
    pub fn named(&self, name: &str) -> &Buffer {
        self.shared().find(|(own, _)| *own == name).map(|(_, buffer)| buffer).expect("a solver's buffer")
    }

    /// How many samples the statistics take from a slab of `count` balls. It never falls as the count rises.
    pub fn samples_for(&self, count: u32) -> u32 {
        (count / BALLS_PER_SAMPLE).max(MIN_SAMPLES / self.slabs.len() as u32).max(1).min(count)
    }

    /// Sets the number of balls, and shares them out among the slabs.
    pub fn set_count(&mut self, gpu: &Gpu, count: u32) {
        self.count = count;
        let (mut first, mut first_sample) = (0, 0);
        for at in 0..self.slabs.len() {
            let own = count.saturating_sub(first).min(self.slabs[at].capacity);
            (self.slabs[at].count, self.slabs[at].samples) = (own, self.samples_for(own));
            let slab = &self.slabs[at];
            let Slab { count, capacity, samples, .. } = *slab;
            for (uniform, parity) in slab.uniforms.iter().zip(0..) {
                gpu.write(
                    uniform,
                    &layout::Slab { first, count, capacity, first_sample, samples, parity, ..Default::default() },
                );
            }
            (first, first_sample) = (first + capacity, first_sample + samples);
        }
    }

    /// Sets the duration of the last substep, in s. With 0, the next step's new contacts start with the force that
    /// their overlap stands for.
    pub fn set_last_substep(&self, gpu: &Gpu, duration: f32) {
        gpu.write_at(self.named("queues"), LAST_SUBSTEP_WORD, &[duration]);
    }

    /// The name and the size in bytes of each of [`Self::sections`], for `count` balls.
    pub fn section_sizes(fields: Fields, count: u32) -> impl Iterator<Item = (&'static str, u64)> {
        let columns =
            fields.solver_columns().filter_map(move |column| Some((column.section?, u64::from(count) * PAIR_BYTES)));
        columns.chain([(LISTS, u64::from(count) * list_bytes(fields)), (LAST_SUBSTEP, size_of::<f32>() as u64)])
    }

    /// The data that lasts from tick to tick, as snapshot sections. Their bytes depend on neither the capacity nor the
    /// size of a slab.
    pub fn sections(&self) -> Vec<Vec<Part>> {
        let lasting = self.fields.solver_columns().filter(|it| it.section.is_some());
        let columns = lasting.map(|it| vec![column(self.named(it.buffer), it.number, self.capacity, self.count)]);
        let last_substep =
            Part::new(self.named("queues"), LAST_SUBSTEP_WORD..LAST_SUBSTEP_WORD + 1, size_of::<f32>() as u64);
        columns.chain([self.list_parts().collect(), vec![last_substep]]).collect()
    }

    /// The contact lists, slot by slot: the first slot of all the balls, then the second, and so on.
    pub fn list_parts(&self) -> impl Iterator<Item = Part> {
        (0..self.fields.list_columns()).flat_map(|slot| {
            let slabs = self.slabs.iter().filter(|slab| slab.count > 0);
            slabs.map(move |slab| column(&slab.lists, slot, slab.capacity, slab.count))
        })
    }
}

/// The size of a ball's contact list.
fn list_bytes(fields: Fields) -> u64 {
    u64::from(fields.list_columns()) * PAIR_BYTES
}

/// The first `count` pairs of words in column `number` of `buffer`.
fn column(buffer: &Buffer, number: u32, capacity: u32, count: u32) -> Part {
    Part::new(buffer, number * capacity..number * capacity + count, PAIR_BYTES)
}
