//! Waiting for an event, no longer than was asked.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

/// On Windows a channel's timeout ends only on a tick of the system's timer, which is 15.6 ms. A sleep is exact.
const TIMER_TICK: Duration = Duration::from_millis(16);
const NAP: Duration = Duration::from_millis(1);

/// As [`Receiver::recv_timeout`], but the end of the wait is spent in naps.
pub fn receive<T>(events: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    let start = Instant::now();
    if patience > TIMER_TICK {
        match events.recv_timeout(patience - TIMER_TICK) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received,
        }
    }
    loop {
        match (events.try_recv(), patience.saturating_sub(start.elapsed())) {
            (Ok(event), _) => return Ok(event),
            (Err(TryRecvError::Disconnected), _) => return Err(RecvTimeoutError::Disconnected),
            (Err(TryRecvError::Empty), Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
            (Err(TryRecvError::Empty), left) => std::thread::sleep(left.min(NAP)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_of_any_length_ends_with_an_event_its_time_or_the_sender() {
        for patience in [Duration::ZERO, NAP, 2 * TIMER_TICK] {
            let (sender, events) = std::sync::mpsc::channel();
            sender.send(7).unwrap();
            assert_eq!(receive(&events, patience), Ok(7));
            let start = Instant::now();
            assert_eq!(receive(&events, patience), Err(RecvTimeoutError::Timeout));
            assert!(start.elapsed() >= patience, "it gave up early");
            drop(sender);
            assert_eq!(receive(&events, patience), Err(RecvTimeoutError::Disconnected));
        }
    }
}
