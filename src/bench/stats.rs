//! Statistics for timing samples, mostly robust against outliers. For an empty input they give NaN or `None`.

/// Scales a median absolute deviation to the standard deviation of normal data.
const SIGMA_PER_DEVIATION: f64 = 1.4826;
/// The ratio of the median's standard error to the mean's, for normal data.
const MEDIAN_ERROR: f64 = 1.2533;

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &[f64]) -> f64 {
    match sorted(values) {
        values if values.is_empty() => f64::NAN,
        values => values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]),
    }
}

/// The nearest-rank percentile: the smallest value that at least `percent` of the values do not exceed.
pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let rank = (values.len() * percent).div_ceil(100).max(1);
    sorted(values).get(rank - 1).copied().unwrap_or(f64::NAN)
}

/// A robust standard deviation, as a fraction of the median. It needs at least two values.
pub fn spread(values: &[f64]) -> Option<f64> {
    let middle = median(values);
    let deviations: Vec<f64> = values.iter().map(|value| (value - middle).abs()).collect();
    (values.len() > 1).then(|| SIGMA_PER_DEVIATION * median(&deviations) / middle)
}

/// The sample standard deviation. Unlike [`spread`], it notices a minority of values that lie apart.
pub fn deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (squares / values.len().saturating_sub(1) as f64).sqrt()
}

/// The standard error of the median, as a fraction of the median.
pub fn noise(values: &[f64]) -> Option<f64> {
    spread(values).map(|spread| MEDIAN_ERROR * spread / (values.len() as f64).sqrt())
}

/// The geometric mean, in which doubling any one value has the same effect.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_sample_moves_neither_the_median_nor_the_spread() {
        for last in [12.0, 1e6] {
            let samples = [10.0, 8.0, 11.0, 9.0, last];
            assert_eq!((median(&samples), spread(&samples)), (10.0, Some(0.14826)));
        }
        assert_eq!((median(&[4.0, 1.0]), spread(&[4.0])), (2.5, None));
    }

    #[test]
    fn the_99th_percentile_of_200_frames_forgives_two() {
        let frames: Vec<f64> = (1..=200).rev().map(f64::from).collect();
        assert_eq!([percentile(&frames, 99), percentile(&frames, 100), percentile(&[7.0], 99)], [198.0, 200.0, 7.0]);
    }

    #[test]
    fn the_geometric_mean_is_the_root_of_the_product() {
        assert!((geometric_mean(&[1.0, 10.0, 100.0]) - 10.0).abs() < 1e-12);
    }
}
