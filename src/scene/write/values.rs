//! A scene's values as TOML, and when two spellings mean the same.

use glam::{DVec2, Vec2};
use toml_edit::{Array, Item, Value};

use crate::scene::{Color, Region, Span, parse_count};

/// A length keeps this many decimals, or [`DIGITS`] digits if that is finer.
const DECIMALS: i32 = 4;
const DIGITS: i32 = 7;
const POINTS_IN_A_LINE: usize = 8;

/// Something that a scene file can spell.
pub trait Spell {
    fn spell(&self) -> Value;
}

/// A number, without a decimal point if it is whole.
fn exactly(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

impl Spell for f64 {
    /// Rounds away the long tails that turning and stretching leave.
    fn spell(&self) -> Value {
        let leading = self.abs().max(1e-9).log10().floor() as i32;
        let decimals = DECIMALS.max(DIGITS - 1 - leading) as usize;
        exactly(format!("{self:.decimals$}").parse().unwrap_or(*self))
    }
}

impl Spell for f32 {
    /// Goes through the shortest digits, since 0.1 would otherwise widen to 0.10000000149.
    fn spell(&self) -> Value {
        exactly(self.to_string().parse().unwrap_or(f64::from(*self)))
    }
}

impl Spell for u64 {
    /// `toml_edit` has no integer past `i64`, so a larger one is quoted, for [`super::to_toml`] to unquote.
    fn spell(&self) -> Value {
        i64::try_from(*self).map_or_else(|_| self.to_string().into(), Value::from)
    }
}

impl Spell for bool {
    fn spell(&self) -> Value {
        (*self).into()
    }
}

impl Spell for &str {
    fn spell(&self) -> Value {
        (*self).into()
    }
}

impl Spell for Value {
    fn spell(&self) -> Value {
        self.clone()
    }
}

impl Spell for Color {
    fn spell(&self) -> Value {
        self.to_string().into()
    }
}

impl<T: Spell, const N: usize> Spell for [T; N] {
    fn spell(&self) -> Value {
        self.iter().map(T::spell).collect()
    }
}

impl<T: Spell> Spell for Vec<T> {
    /// A list of one choice is written as that choice.
    fn spell(&self) -> Value {
        if let [only] = &self[..] { only.spell() } else { self.iter().map(T::spell).collect() }
    }
}

impl Spell for Vec2 {
    fn spell(&self) -> Value {
        self.to_array().spell()
    }
}

impl Spell for DVec2 {
    fn spell(&self) -> Value {
        self.to_array().spell()
    }
}

impl Spell for Region {
    fn spell(&self) -> Value {
        [self.corner.x, self.corner.y, self.size.x, self.size.y].spell()
    }
}

impl Spell for Span {
    fn spell(&self) -> Value {
        if self.low == self.high { self.low.spell() } else { [self.low, self.high].spell() }
    }
}

/// The points of a path, on as many lines as they need.
pub fn path(points: &[DVec2]) -> Value {
    let mut list: Array = points.iter().map(DVec2::spell).collect();
    list.iter_mut().step_by(POINTS_IN_A_LINE).skip(1).for_each(|point| point.decor_mut().set_prefix("\n        "));
    list.into()
}

/// A text that is the same for all spellings of a value, such as `2` and `2.0`, or `"red"` and `"#ff0000"`.
pub fn meaning(value: &Value) -> String {
    match value {
        Value::Float(number) => number.value().spell().to_string(),
        Value::String(text) => {
            let text = text.value();
            let count = parse_count(text).ok().map(|count| count.to_string());
            count.or(text.parse::<Color>().ok().map(|color| color.to_string())).unwrap_or_else(|| text.clone())
        }
        Value::Array(items) => format!("[{}]", items.iter().map(meaning).collect::<Vec<_>>().join(",")),
        Value::InlineTable(table) => {
            let mut keys: Vec<_> = table.iter().map(|(key, value)| format!("{key}={}", meaning(value))).collect();
            keys.sort();
            keys.join(",")
        }
        Value::Integer(number) => number.value().to_string(),
        Value::Boolean(flag) => flag.value().to_string(),
        Value::Datetime(date) => date.value().to_string(),
    }
}

/// As [`meaning`], for a value that may be written as a table with a header.
pub fn meaning_of_item(item: &Item) -> String {
    item.clone().into_value().as_ref().map(meaning).unwrap_or_default()
}
