//! Runs a scene in the interactive window.

use glam::UVec2;

use crate::Result;
use crate::app::launch::Launch;
use crate::app::panel;
use crate::app::session::Session;
use crate::app::window::{self, Opened, Request};
use crate::render::natural_size;
use crate::sim::Measurement;

/// Shows the window until it is closed. Then writes the outputs and returns a measurement of the final state.
pub fn run(launch: Launch) -> Result<Measurement> {
    let (choice, world, should_stop) = (launch.choice.clone(), launch.start.world().clone(), launch.should_stop);
    let panel = UVec2::X * if launch.has_overlay { panel::WIDTH as u32 } else { 0 };
    let request = Request {
        choice: &choice,
        size: launch.framing.size,
        default_size: &|most| natural_size(&world, most.saturating_sub(panel)) + panel,
        remedy: "use `ballstorm run --out picture.png`",
    };
    window::show(request, |Opened { window, size, screen, commands, events }| {
        Session::start(launch, window, size, screen, commands)?.run(&events, should_stop)
    })
}
