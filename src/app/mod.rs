//! The interactive window.
//!
//! The main thread (`window`) only receives events and stamps them with the time. The render thread (`session`)
//! simulates and draws, so slow frames neither freeze the window nor distort the speed of a throw.
//!
//! `play` runs a scene in that window. `monitor` uses the same two threads to show pictures of other work.
//!
//! A window event becomes an `Input`. Keys and the panel produce `Action`s, which the session applies.
//!
//! Lengths come in three units: "px" is the world's unit, "physical pixels" are the display's, and "logical pixels"
//! are physical pixels divided by the display's scale factor.

mod action;
mod clock;
mod command;
#[cfg_attr(browser, path = "page_dialog.rs")]
mod dialog;
mod file_watch;
mod filming;
mod gauge;
mod grab;
mod gui;
mod history;
mod input;
mod launch;
mod layout;
mod loaded_scene;
mod messages;
mod meters;
#[cfg(not(browser))]
mod monitor;
mod panel;
mod part;
mod play;
mod pointer;
mod presets;
mod saving;
mod screen;
mod select;
mod session;
mod smooth_count;
mod thinning;
mod throttle;
mod tools;
mod touch;
mod view;
mod waiting;
mod window;

pub use launch::{FIRST_SCENE, Launch};
#[cfg(not(browser))]
pub use monitor::{Caption, Monitor};
pub use play::run;
pub use smooth_count::FEWEST_SMOOTH;
#[cfg(browser)]
pub use window::open_file;
