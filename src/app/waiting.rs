//! Waiting for an event with a precise timeout.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use web_time::Instant;

/// On Windows a channel's timeout is rounded up to the system timer's period of 15.6 ms, whereas a sleep is exact.
const TIMER_PERIOD: Duration = Duration::from_millis(16);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Like [`Receiver::recv_timeout`], but polls between short sleeps near the end, so that it does not overshoot.
#[cfg(not(browser))]
pub fn receive<T>(events: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let start = Instant::now();
    if timeout > TIMER_PERIOD {
        match events.recv_timeout(timeout - TIMER_PERIOD) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received,
        }
    }
    loop {
        match (events.try_recv(), timeout.saturating_sub(start.elapsed())) {
            (Ok(event), _) => return Ok(event),
            (Err(TryRecvError::Disconnected), _) => return Err(RecvTimeoutError::Disconnected),
            (Err(TryRecvError::Empty), Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
            (Err(TryRecvError::Empty), left) => std::thread::sleep(left.min(POLL_INTERVAL)),
        }
    }
}

/// Lets the page run until an event or a readback arrives, or the `timeout` has passed.
#[cfg(browser)]
pub fn receive<T>(events: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    events.try_recv().or_else(|_| {
        crate::platform::nap(timeout);
        events.try_recv().map_err(|_| RecvTimeoutError::Timeout)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_of_any_length_ends_with_an_event_its_time_or_the_sender() {
        for timeout in [Duration::ZERO, POLL_INTERVAL, 2 * TIMER_PERIOD] {
            let (sender, events) = std::sync::mpsc::channel();
            sender.send(7).unwrap();
            assert_eq!(receive(&events, timeout), Ok(7));
            let start = Instant::now();
            assert_eq!(receive(&events, timeout), Err(RecvTimeoutError::Timeout));
            assert!(start.elapsed() >= timeout, "it gave up early");
            drop(sender);
            assert_eq!(receive(&events, timeout), Err(RecvTimeoutError::Disconnected));
        }
    }
}
