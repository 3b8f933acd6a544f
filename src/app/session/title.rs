//! The text of the window's title.

use indicatif::HumanCount;

use crate::app::loaded_scene::LoadedScene;
use crate::app::meters::Meters;
use crate::app::tools::Tool;
use crate::app::view::View;
use crate::scene::Named;

/// The title without any status.
pub fn plain(scene: &LoadedScene) -> String {
    format!("ballstorm: {}", scene.request.name())
}

pub fn with_status(scene: &LoadedScene, view: &View, meters: &Meters, tool: Tool, is_paused: bool) -> String {
    let sim = &scene.sim;
    let mut parts = vec![plain(scene), format!("{} balls", HumanCount(sim.count().into()))];
    parts.extend((!scene.history().is_saved()).then(|| "unsaved".into()));
    parts.extend(is_paused.then(|| format!("paused at tick {}", sim.tick())));
    parts.extend(meters.rates.map(|rates| format!("{:.0} ticks/s", rates.ticks_per_second)));
    parts.extend((tool != Tool::Grab).then(|| tool.name().to_lowercase()));
    parts.extend(sim.held().map(|id| format!("holding ball {id}")));
    parts.extend(view.player.map(|player| format!("health {}", player.health)));
    parts.join(" | ")
}
