//! Number formats for people to read.

/// Formats to three significant digits, but never drops digits before the decimal point.
pub fn three_digits(value: f64) -> String {
    let rounded_up = value.abs() / 0.9995;
    let decimals = if value.is_normal() { (2.0 - rounded_up.log10().floor()).clamp(0.0, 9.0) } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

fn with_prefix(value: f64, prefixes: [&'static str; 4]) -> (f64, &'static str) {
    let thousands = (0..3).take_while(|&power| value >= 999.5 * 1e3_f64.powi(power)).count();
    (value / 1e3_f64.powi(thousands as i32), prefixes[thousands])
}

/// Formats with an SI prefix, as in `1.25 G`.
pub fn si(value: f64) -> String {
    let (value, prefix) = with_prefix(value, ["", " k", " M", " G"]);
    three_digits(value) + prefix
}

/// Formats a count to three digits in the form that `--balls` takes, as in `250k`, `16M` or `1.25B`.
pub fn short_count(count: u64) -> String {
    let (value, suffix) = with_prefix(count as f64, ["", "k", "M", "B"]);
    format!("{}{suffix}", three_digits(value).parse().unwrap_or(value))
}

/// Formats a fraction as a percentage, as in `4.2%`.
pub fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share.abs() < 0.0995), 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        assert_eq!([0.0, 0.012_345, 12.345, 12_345.6].map(three_digits), ["0", "0.0123", "12.3", "12346"]);
        assert_eq!([999.0, 999_900.0, 2.5e12].map(si), ["999", "1.00 M", "2500 G"]);
        assert_eq!([0, 10_000, 16_000_000, 1_250_000_000].map(short_count), ["0", "10k", "16M", "1.25B"]);
    }
}
