//! A look at one ball and at the player, which nothing waits for.

use crate::Result;
use crate::gpu::{Gpu, Readback};
use crate::scene::Ball;
use crate::sim::common::layout::PlayerData;
use crate::sim::obstacles::PlayerState;
use crate::sim::state::Store;
use crate::sim::state::fields::{STORE_BYTES_PER_BALL, unpack};

/// The ball comes first, and then the player, from here.
const PLAYER_OFFSET: u64 = STORE_BYTES_PER_BALL.next_multiple_of(16);

/// What was there when it was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// The tick then.
    pub tick: u64,
    /// The id that was asked for.
    pub id: Option<u32>,
    /// That ball, if there is one.
    pub ball: Option<Ball>,
    /// If the scene has one.
    pub player: Option<PlayerState>,
}

#[derive(Debug)]
pub struct Watcher {
    readback: Readback,
    /// The tick and the id of the last request, and whether that id was in the store.
    asked: (u64, Option<u32>, bool),
}

impl Watcher {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            readback: Readback::new(gpu, PLAYER_OFFSET + size_of::<PlayerData>() as u64)?,
            asked: (0, None, false),
        })
    }

    pub fn is_busy(&self) -> bool {
        self.readback.is_busy()
    }

    pub fn request(&mut self, store: &Store, tick: u64, id: Option<u32>) {
        let stored = id.filter(|&id| id < store.next_id);
        self.asked = (tick, id, stored.is_some());
        self.readback.request(|encoder, staging| {
            stored.into_iter().for_each(|id| store.copy_out(encoder, store.piece_at(id, 1), staging, 0, 1));
            encoder.copy_buffer_to_buffer(&store.obstacles.player_data, 0, staging, PLAYER_OFFSET, None);
        });
    }

    pub fn try_take(&mut self, store: &Store) -> Result<Option<Sight>> {
        (self.is_busy() && self.readback.has_arrived()?).then(|| self.take(store)).transpose()
    }

    pub fn take(&mut self, store: &Store) -> Result<Sight> {
        let (tick, id, is_stored) = self.asked;
        self.readback.take(|bytes: &[u8]| {
            let play: PlayerData = bytemuck::pod_read_unaligned(&bytes[PLAYER_OFFSET as usize..]);
            Sight {
                tick,
                id,
                ball: unpack(bytes, 1, 1, store.space).pop().filter(|ball| is_stored && ball.radius > 0.0),
                player: store.obstacles.player.map(|_| PlayerState::new(&play, store.space)),
            }
        })
    }
}
