//! A page as one HTML file that needs nothing else. It carries its own JSON, so `compare` reads it too.

use std::io::{self, Write};

use askama::Template;

use super::chart;
use super::page::{Bar, Bars, Block, Lines, Page};
use crate::bench::report::{EMBEDDED_START, Illustration};
use crate::units::{percent, short_count};

#[derive(Template)]
#[template(path = "report.html")]
struct Html<'a> {
    title: &'a str,
    blocks: Vec<&'a Block>,
    data: String,
}

pub fn write(page: &Page, json: &str, out: &mut dyn Write) -> io::Result<()> {
    // Escape every `<`, so that nothing in the JSON can close the script element.
    let data = format!("{EMBEDDED_START}{}</script>", json.replace('<', "\\u003c"));
    Html { title: &page.title, blocks: page.shown_blocks(|_| true), data }.write_into(out)
}

fn css_color(index: usize) -> String {
    format!("#{:06x}", chart::color(index))
}

/// Each name with its colour.
fn legend<'a>(names: impl Iterator<Item = &'a String>) -> Vec<(String, &'a String)> {
    names.enumerate().map(|(index, name)| (css_color(index), name)).collect()
}

impl Illustration {
    fn caption(&self) -> String {
        format!("{}, {} balls", self.scene, short_count(self.balls))
    }

    /// The picture as an address that holds its own data.
    fn address(&self) -> Option<String> {
        let mut png = Vec::new();
        self.picture.write_png(&mut png).ok()?;
        Some(format!("data:image/png;base64,{}", base64(&png)))
    }
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = bytes.chunks(3).flat_map(|group| {
        let bits: usize = group.iter().zip([16, 8, 0]).map(|(&byte, shift)| usize::from(byte) << shift).sum();
        (0..4).map(move |at| if at <= group.len() { DIGITS[(bits >> (18 - 6 * at)) & 63] } else { b'=' })
    });
    digits.map(char::from).collect()
}

impl Lines {
    fn legend(&self) -> Vec<(String, &String)> {
        legend(self.series.iter().map(|(name, _)| name).filter(|_| self.series.len() > 1))
    }
}

impl Bar {
    /// The style that places its error bar.
    fn whisker(&self) -> Option<String> {
        self.range.map(|(low, high)| format!("left: {:.2}%; width: {:.2}%", 100.0 * low, 100.0 * (high - low)))
    }
}

impl Bars {
    fn legend(&self) -> Vec<(String, &String)> {
        legend(self.legend.iter())
    }

    /// The style and the tooltip of each part.
    fn parts(&self, bar: &Bar) -> Vec<(String, String)> {
        let part = |&(place, share): &(usize, f64)| {
            let tip = self.legend.get(place).map(|name| format!("{name}: {}", percent(share)));
            (format!("width: {:.2}%; background: {}", 100.0 * share, css_color(place)), tip.unwrap_or_default())
        };
        bar.parts.iter().map(part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base64_pads_each_length_and_uses_the_standard_digits() {
        let inputs: [&[u8]; 5] = [b"", b"f", b"fo", b"foobar", &[0xfb, 0xff, 0xfe]];
        assert_eq!(inputs.map(base64), ["", "Zg==", "Zm8=", "Zm9vYmFy", "+//+"]);
    }
}
