//! Line charts, as SVG.

use plotters::prelude::*;

use super::page::Lines;
use crate::units::{short_count, three_digits};

const SIZE: (u32, u32) = (360, 210);
/// A grey that is visible on both light and dark pages.
const GRAY: RGBColor = RGBColor(0x80, 0x88, 0x98);
/// The colours of a chart's series, and of a bar's parts.
const COLORS: [u32; 12] = [
    0x3f8ef5, 0xff7a45, 0x20b896, 0xe0a800, 0xe8559a, 0x8c7bff, 0x38b6d4, 0x8fb339, 0xc0504d, 0x9aa3b2, 0xa9714b,
    0x4d5fa8,
];

pub fn color(index: usize) -> u32 {
    COLORS[index % COLORS.len()]
}

fn tick_label(value: f64) -> String {
    if value >= 1000.0 {
        short_count(value.round() as u64)
    } else {
        three_digits(value).parse().unwrap_or(value).to_string()
    }
}

/// Draws a chart, or returns `None` if its points cannot be plotted. The SVG holds only numbers and fixed text; the
/// page shows the names of the series.
pub fn svg(lines: &Lines) -> Option<String> {
    let points = || lines.series.iter().flat_map(|(_, points)| points.iter().copied());
    let (low, high) = points().fold(((f64::MAX, f64::MAX), (0.0, 0.0)), |(low, high), (x, y)| {
        ((x.min(low.0), y.min(low.1)), (x.max(high.0), y.max(high.1)))
    });
    if !(high.0 > 0.0 && high.1 > 0.0) || (lines.is_logarithmic && low.0.min(low.1) <= 0.0) {
        return None;
    }
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    builder.margin(8).margin_right(20).x_label_area_size(38).y_label_area_size(48);
    // The two kinds of axes are different types.
    macro_rules! draw {
        ($x:expr, $y:expr) => {{
            let mut chart = builder.build_cartesian_2d($x, $y).ok()?;
            (chart.configure_mesh().x_desc(lines.x_name).x_labels(6).y_labels(6))
                .x_label_formatter(&|x| tick_label(*x))
                .y_label_formatter(&|y| tick_label(*y))
                .label_style(("sans-serif", 15).into_font().color(&GRAY))
                .axis_style(GRAY)
                .bold_line_style(GRAY.mix(0.25))
                .max_light_lines(0)
                .draw()
                .ok()?;
            for (index, (_, points)) in lines.series.iter().enumerate() {
                let [_, red, green, blue] = color(index).to_be_bytes();
                let style = RGBColor(red, green, blue).filled().stroke_width(2);
                let dot = if points.len() < 30 { 3 } else { 0 };
                chart.draw_series(LineSeries::new(points.iter().copied(), style).point_size(dot)).ok()?;
            }
        }};
    }
    if lines.is_logarithmic {
        let decades = |low: f64, high: f64| 10_f64.powf(low.log10().floor())..10_f64.powf(high.log10().floor() + 1.0);
        draw!((low.0 / 1.5..high.0 * 1.5).log_scale(), decades(low.1, high.1).log_scale());
    } else {
        draw!(0.0..high.0, 0.0..high.1 * 1.1);
    }
    area.present().ok()?;
    drop(builder);
    drop(area);
    Some(svg)
}
