//! Words chosen from a fixed list, and the message for one that is not on it.

use crate::{Error, Result};

/// A choice that files and options spell as a word.
pub trait Named: Copy + PartialEq + 'static {
    /// Every choice with its word.
    const NAMES: &'static [(&'static str, Self)];

    /// Reads a word in any letter case.
    fn from_name(word: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        found
            .map(|&(_, choice)| choice)
            .ok_or_else(|| Error::Input(unknown("value", word, Self::NAMES.iter().map(|(name, _)| *name))))
    }

    /// The word for this choice.
    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, choice)| *choice == self).map_or("", |(name, _)| name)
    }
}

/// The message for an unknown `word`. It suggests the closest of the `known` words, or lists them if none is close.
pub fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const ALIKE: f64 = 0.75;
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.chars().take(60).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= ALIKE => format!("unknown {kind} {word:?}; did you mean `{nearest}`?"),
        _ => format!("unknown {kind} {word:?}; use one of: {}", known.join(", ")),
    }
}
