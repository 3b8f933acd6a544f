//! The small widgets that the parts of the panel share.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Button, DragValue, Slider, SliderClamping, Ui};
use glam::DVec2;

use crate::scene::{Color, Named};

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

/// Shows a field each for x and y, and returns the vector if either was edited.
pub fn pair(ui: &mut Ui, key: &str, unit: &str, value: DVec2) -> Option<DVec2> {
    let mut parts = value.to_array();
    let changed = ui.horizontal(|ui| {
        let fields = parts.each_mut().map(|part| {
            let field = DragValue::new(part).max_decimals(1).suffix(format!(" {unit}"));
            ui.add_sized([82.0, 18.0], field.update_while_editing(false))
        });
        let label = ui.label(key).id;
        fields.map(|field| field.labelled_by(label).changed()).contains(&true)
    });
    changed.inner.then_some(parts.into())
}

/// Shows a swatch that opens a picker, and returns the colour if it was edited.
pub fn color(ui: &mut Ui, Color(mut bytes): Color) -> Option<Color> {
    let swatch = ui.horizontal(|ui| ui.color_edit_button_srgb(&mut bytes).labelled_by(ui.label("color").id));
    swatch.inner.changed().then_some(Color(bytes))
}

/// Shows a button whose tooltip names its key, and returns whether it was clicked.
pub fn button(ui: &mut Ui, name: &str, key: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(format!("Key: {key}")).clicked()
}
