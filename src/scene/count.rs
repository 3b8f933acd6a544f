//! Counts as people type them.

use crate::{Error, Result};

/// Reads `5000`, `5,000`, `5_000`, `250k`, `2.5M`, `1e6` or `1B`, in either letter case.
pub fn parse_count(text: &str) -> Result<u64> {
    let refuse = |problem: &str| {
        Error::Input(format!("{text:?} {problem}; write a count as 5000, 5,000, 250k, 2.5M, 1e6 or 1B"))
    };
    let lower = text.trim().to_ascii_lowercase().replace('_', "");
    let (number, exponent) = [("k", "e3"), ("m", "e6"), ("b", "e9")]
        .into_iter()
        .find_map(|(suffix, exponent)| Some((lower.strip_suffix(suffix)?.trim_end(), exponent)))
        .unwrap_or((&lower, ""));

    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let misplaced_comma = whole.starts_with(',') || whole.split(',').skip(1).any(|group| group.len() != 3);
    // `5.000` is five thousand in much of the world, and `2,500M` two and a half million.
    let point_may_group = exponent.is_empty() && fraction == "000";
    let comma_may_be_decimal = !exponent.is_empty() && whole.contains(',');
    if misplaced_comma || fraction.contains(',') || point_may_group || comma_may_be_decimal {
        return Err(refuse("is ambiguous"));
    }
    // The suffix becomes an exponent in the text: in floating point 4.1e6 is a whole number, but 4.1 x 1e6 is not.
    match format!("{}{exponent}", number.replace(',', "")).parse::<f64>() {
        Ok(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
        _ => Err(refuse("is not a whole number of 0 or more")),
    }
}

/// Rounds to this many significant digits, so that a number that was computed reads like one that was typed.
pub(crate) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value)
}
