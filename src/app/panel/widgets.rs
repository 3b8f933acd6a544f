//! The small widgets that the parts of the panel share.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Button, DragValue, Slider, SliderClamping, Ui, Vec2, vec2};
use glam::DVec2;

use crate::scene::{Color, Named, Region};

/// A slider that does not clamp, so a value outside its range is kept and can also be typed.
pub fn slider<'a, T: Numeric>(value: &'a mut T, range: RangeInclusive<T>, key: &str, unit: &str) -> Slider<'a> {
    let slider = Slider::new(value, range).clamping(SliderClamping::Never).update_while_editing(false).text(key);
    if unit.is_empty() { slider } else { slider.suffix(format!(" {unit}")) }
}

/// Shows a button for each value of `T`, and returns the one that was clicked.
pub fn choices<T: Named>(ui: &mut Ui, current: T) -> Option<T> {
    let clicked = T::NAMES.iter().filter(|(name, choice)| ui.radio(*choice == current, *name).clicked());
    clicked.fold(None, |_, (_, choice)| Some(*choice))
}

/// A slider for the thickness of a line, while a logical pixel is `scale` px.
pub fn thickness(value: &mut f64, scale: f64) -> Slider<'_> {
    slider(value, scale..=60.0 * scale, "thickness", "px").logarithmic(true)
}

/// Shows a field for each of two numbers, and returns whether either was edited. A drag changes one by `speed` for each
/// logical pixel.
pub fn numbers(ui: &mut Ui, key: &str, unit: &str, values: &mut [f64; 2], speed: f64) -> bool {
    let changed = ui.horizontal(|ui| {
        let fields = values.each_mut().map(|value| {
            let decimals = (1.0 - speed.log10().round()).max(1.0) as usize;
            let suffix = if unit.is_empty() { String::new() } else { format!(" {unit}") };
            let field = DragValue::new(value).speed(speed).max_decimals(decimals).suffix(suffix);
            ui.add_sized([82.0, ui.spacing().interact_size.y], field.update_while_editing(false))
        });
        let label = ui.label(key).id;
        fields.map(|field| field.labelled_by(label).changed()).contains(&true)
    });
    changed.inner
}

/// As [`numbers`], and returns the vector if it was edited.
pub fn pair(ui: &mut Ui, key: &str, unit: &str, mut value: DVec2, speed: f64) -> Option<DVec2> {
    numbers(ui, key, unit, value.as_mut(), speed).then_some(value)
}

/// Shows a swatch that opens a picker, and returns the colour if it was edited.
pub fn color(ui: &mut Ui, Color(mut bytes): Color) -> Option<Color> {
    let swatch = ui.horizontal(|ui| ui.color_edit_button_srgb(&mut bytes).labelled_by(ui.label("color").id));
    swatch.inner.changed().then_some(Color(bytes))
}

/// The size of each of `columns` widgets that fill a row.
pub fn cell_size(ui: &Ui, columns: u8, height: f32) -> Vec2 {
    let gap = ui.spacing().item_spacing.x;
    vec2((ui.available_width() + gap) / f32::from(columns) - gap, height).floor()
}

/// Shows a button whose tooltip names its key, and returns whether it was clicked.
pub fn button(ui: &mut Ui, name: &str, key: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(format!("Key: {key}")).clicked()
}

/// Shows a checkbox that gives a key the value `initial` or takes it away, and `edit` below it.
pub fn optional<T>(ui: &mut Ui, key: &str, value: &mut Option<T>, initial: T, edit: impl FnOnce(&mut Ui, &mut T)) {
    let mut is_set = value.is_some();
    if ui.checkbox(&mut is_set, key).changed() {
        *value = is_set.then_some(initial);
    }
    if let Some(value) = value {
        ui.indent(key, |ui| edit(ui, value));
    }
}

pub fn point(ui: &mut Ui, key: &str, point: &mut DVec2, scale: f64) {
    numbers(ui, key, "px", point.as_mut(), scale);
}

pub fn region(ui: &mut Ui, Region { corner, size }: &mut Region, scale: f64) {
    point(ui, "x, y", corner, scale);
    point(ui, "width, height", size, scale);
}
