//! Waiting in a browser. Only one stack ever waits, so one signal serves to wake it.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use super::page;

/// A future is polled at least this often, so that it sees a device that was lost without a word to it.
const LONGEST_NAP: Duration = Duration::from_millis(100);

/// Lets the page run until [`wake`] is called or the `timeout` has passed.
pub fn nap(timeout: Duration) {
    #[expect(deprecated, reason = "wasm-bindgen marks its support for JSPI as experimental in this way")]
    let _never_rejected = js_sys::futures::jspi_block_on_promise(&page::nap(1e3 * timeout.as_secs_f64()));
}

/// Ends the nap that is under way.
pub fn wake() {
    page::wake();
}

struct EndsNap;

impl Wake for EndsNap {
    fn wake(self: Arc<Self>) {
        wake();
    }
}

/// Runs a future to its end, and lets the page run meanwhile.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let (mut future, waker) = (std::pin::pin!(future), Waker::from(Arc::new(EndsNap)));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(answer) => return answer,
            Poll::Pending => nap(LONGEST_NAP),
        }
    }
}

/// Work that would get a thread elsewhere. Here it is done at once, while the world waits.
#[derive(Debug)]
pub struct Task<T>(T);

impl<T> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T) -> Self {
        Self(work())
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn join(self) -> T {
        self.0
    }
}
