//! Starting a scene in which the user has built where its swarms begin.

use crate::scene::Scene;
use crate::{Error, Result};

/// Calls `start`, with fewer balls in the swarms each time, until their regions have room for them.
pub fn thin_to_fit<T>(scene: &mut Scene, mut start: impl FnMut(&Scene) -> Result<T>) -> Result<T> {
    loop {
        match start(scene) {
            Err(Error::DoesNotFit { wanted, largest, place })
                if place.contains("region") && (1..wanted).contains(&largest) =>
            {
                let share = |count: u64| (u128::from(count) * u128::from(largest) / u128::from(wanted)) as u64;
                scene.swarms.iter_mut().for_each(|swarm| swarm.count = share(swarm.count));
            }
            outcome => return outcome,
        }
    }
}
