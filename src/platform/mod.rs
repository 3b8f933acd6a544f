//! What a browser does differently from an operating system: waiting, work in the background, and reading files.
//!
//! The code above this module waits as it would on a thread of its own. In a browser each wait suspends the program's
//! stack and lets the page run, by WebAssembly's promise integration (JSPI).

#[cfg(browser)]
mod browser;
#[cfg_attr(browser, path = "memory_disk.rs")]
pub mod disk;
#[cfg(browser)]
pub mod page;
#[cfg(not(browser))]
mod system;

#[cfg(not(browser))]
pub use system::{Task, block_on, expects_touch};
#[cfg(browser)]
pub use {
    browser::{Task, block_on, nap, wake},
    page::expects_touch,
};
