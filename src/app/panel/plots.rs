//! Figures and plots.

use egui::{Color32, Ui};
use egui_plot::{Line, Plot, PlotPoints};
use indicatif::{HumanBytes, HumanCount};

use crate::app::meters::{Energies, History, Meters};
use crate::app::panel::status::Status;
use crate::app::panel::style::color32;
use crate::scene::PALETTE;
use crate::units::si;

pub fn figures(ui: &mut Ui, status: &Status) {
    let rates = status
        .meters
        .rates
        .map(|rates| format!("{:.0} frames/s, {:.0} ticks/s", rates.frames_per_second, rates.ticks_per_second));
    ui.label(format!("{} balls, {}", HumanCount(status.count.into()), HumanBytes(status.memory_bytes)));
    ui.label(rates.unwrap_or_else(|| format!("tick {}", HumanCount(status.tick))));
    ui.weak(status.adapter);
}

pub fn show(ui: &mut Ui, meters: &Meters) {
    plot(ui, "Frame time, ms", [("", &meters.frame_ms)]);
    plot(ui, "GPU time, ms a frame", meters.stage_ms.iter().map(|(name, history)| (*name, history)));
    let Energies { kinetic, potential, total } = &meters.energies;
    plot(ui, "Energy", [("kinetic", kinetic), ("potential", potential), ("total", total)]);
}

pub fn forces(ui: &mut Ui, meters: &Meters) {
    if meters.forces.is_empty() {
        ui.weak("They are measured while the world runs.");
    } else {
        plot(ui, "Force, mass x px/s²", meters.forces.iter().map(|(name, history)| (name.as_str(), history)));
    }
}

fn color_of(index: usize) -> Color32 {
    // Stepping through the palette by three gives neighbouring lines distinct colours. Reused colours are darker.
    let color = color32(PALETTE[(4 + 3 * index) % PALETTE.len()]);
    if index < PALETTE.len() { color } else { color.gamma_multiply(0.55) }
}

fn plot<'a>(ui: &mut Ui, title: &str, series: impl IntoIterator<Item = (&'a str, &'a History)>) {
    let series: Vec<_> = series.into_iter().collect();
    let top = series.iter().flat_map(|(_, history)| &history.0).map(|[_, value]| *value).reduce(f64::max);
    ui.label(top.map_or(title.into(), |top| format!("{title}, up to {}", si(top))));
    if series.is_empty() {
        ui.weak("None yet. Some adapters have no timestamps.");
        return;
    }
    Plot::new(title)
        .height(60.0)
        .include_y(0.0)
        .show_axes(false)
        .show_grid([false, true])
        .grid_spacing(16.0..=60.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| {
            for (index, (name, history)) in series.iter().enumerate() {
                plot.line(Line::new(*name, history.0.iter().copied().collect::<PlotPoints>()).color(color_of(index)));
            }
        });
    if series.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for (index, (name, _)) in series.iter().enumerate() {
                ui.label(egui::RichText::new(*name).color(color_of(index)).small());
            }
        });
    }
}
