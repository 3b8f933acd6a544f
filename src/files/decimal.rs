//! Parsing numbers whose decimal mark may be a point or a comma, and detecting files where it is ambiguous.

use std::str::FromStr;

/// The thousands separators of various locales.
const GROUP_SEPARATORS: [char; 6] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\''];

/// Parses the numbers of one file. It remembers the first cell with each decimal mark, as a `C`, for messages.
pub(super) struct Decimals<C> {
    point: Option<C>,
    comma: Option<C>,
    commas_are_decimal: bool,
}

impl<C> Decimals<C> {
    pub fn new(delimiter: u8) -> Self {
        // Spreadsheets separate with semicolons exactly where the comma is the decimal mark.
        Self { point: None, comma: None, commas_are_decimal: delimiter == b';' }
    }

    /// Parses one number. `cell` is called only if the number is the first with its decimal mark.
    pub fn parse<T: FromStr>(&mut self, text: &str, cell: impl FnOnce() -> C) -> Option<T> {
        if let Ok(number) = text.parse() {
            if self.point.is_none() && text.contains('.') {
                self.point = Some(cell());
            }
            return Some(number);
        }
        let (sign, unsigned) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
        let (whole, rest) = unsigned.split_at(unsigned.rfind(['.', ',']).unwrap_or(unsigned.len()));
        let (mark, fraction) = rest.split_at(rest.len().min(1));
        let groups: Vec<&str> = whole.split(GROUP_SEPARATORS).collect();
        if groups[1..].iter().any(|group| group.len() != 3) || (!mark.is_empty() && whole.contains(mark)) {
            return None;
        }
        let number = format!("{sign}{}.{fraction}", groups.concat()).parse().ok()?;
        match mark {
            "." => _ = self.point.get_or_insert_with(cell),
            "," => {
                let may_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
                self.commas_are_decimal |= !may_be_thousands;
                self.comma.get_or_insert_with(cell);
            }
            _ => {}
        }
        Some(number)
    }

    /// A cell that may have been misread, and why.
    pub fn doubt(self) -> Option<(C, &'static str)> {
        let comma = self.comma?;
        if self.point.is_some() {
            return Some((
                comma,
                "has a comma where other numbers have a point; use one decimal mark and no thousands separators",
            ));
        }
        (!self.commas_are_decimal).then_some((comma, "is ambiguous; use a decimal point and no thousands separators"))
    }
}
