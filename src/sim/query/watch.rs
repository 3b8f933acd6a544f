//! Reads one ball and the player, without waiting for the GPU.

use crate::gpu::{Gpu, Pending};
use crate::scene::Ball;
use crate::sim::common::layout::PlayerData;
use crate::sim::obstacles::PlayerState;
use crate::sim::state::Store;
use crate::sim::state::fields::{Fields, unpack};

/// Where the player starts in the staging buffer, after the ball.
const PLAYER_OFFSET: u64 = Fields { has_spin: true }.store_bytes().next_multiple_of(16);

/// One ball and the player, as they were when they were asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// The tick at which they were read.
    pub tick: u64,
    /// The id that was asked for.
    pub id: Option<u32>,
    /// The ball with that id, if it exists.
    pub ball: Option<Ball>,
    /// The player, if the scene has one.
    pub player: Option<PlayerState>,
}

pub fn watch(gpu: &Gpu, store: &Store, tick: u64, id: Option<u32>) -> Pending<Sight> {
    let stored = id.and_then(|id| store.slot_of(id));
    let record = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
        stored.into_iter().for_each(|slot| store.copy_out(encoder, store.piece_at(slot, 1), staging, 0, 1));
        encoder.copy_buffer_to_buffer(&store.obstacles.player_data, 0, staging, PLAYER_OFFSET, None);
    };
    let (space, fields, has_player) = (store.space, store.fields(), store.obstacles.player.is_some());
    Pending::request(gpu, PLAYER_OFFSET + size_of::<PlayerData>() as u64, record, move |bytes: &[u8]| {
        let player: PlayerData = bytemuck::pod_read_unaligned(&bytes[PLAYER_OFFSET as usize..]);
        let ball = unpack(bytes, fields, 1, 1, space).pop().filter(|ball| stored.is_some() && ball.radius > 0.0);
        Sight { tick, id, ball, player: has_player.then(|| PlayerState::new(&player, space)) }
    })
}
