//! The names of sinks and obstacles, which head columns of a run's statistics.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::limits::Flaw;

/// Checks that a name is no formula and holds no separator, because it heads a column of a CSV file.
pub fn check_name(name: &str) -> Result<(), Flaw> {
    let is_plain = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_plain.ok_or_else(|| Flaw::new("name", format!("is {name:?}; use a letter, then only letters, digits and _")))
}

/// What the force on an obstacle is called. Make one with `parse`. It holds its text itself, so that an obstacle stays
/// plain data that can be copied.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ObstacleName([u8; Self::MAX_BYTES]);

impl ObstacleName {
    /// The longest name, in bytes of UTF-8.
    pub const MAX_BYTES: usize = 32;

    /// Its text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl FromStr for ObstacleName {
    type Err = Flaw;

    fn from_str(name: &str) -> Result<Self, Flaw> {
        let mut bytes = [0; Self::MAX_BYTES];
        let too_long = || Flaw::new("name", format!("has {} bytes; use at most {}", name.len(), Self::MAX_BYTES));
        bytes.get_mut(..name.len()).ok_or_else(too_long)?.copy_from_slice(name.as_bytes());
        check_name(name).map(|()| Self(bytes))
    }
}

impl TryFrom<String> for ObstacleName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map_err(|flaw: Flaw| format!("an obstacle's name {}", flaw.problem))
    }
}

impl From<ObstacleName> for String {
    fn from(name: ObstacleName) -> Self {
        name.as_str().into()
    }
}

impl fmt::Display for ObstacleName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl fmt::Debug for ObstacleName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(out)
    }
}
