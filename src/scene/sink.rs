//! Sinks, which count the balls that enter them and may erase those.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Region;
use super::limits::{self, Flaw, Limit};

/// A box that takes each ball whose centre enters it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sink {
    /// The box.
    pub region: Region,
    /// What its count is called in a run's statistics, if it is listed there.
    pub name: Option<String>,
    /// Whether it erases the balls. Otherwise it only counts them, each time they enter.
    pub remove: bool,
}

impl Sink {
    pub(super) fn stretch(&mut self, factor: DVec2) {
        self.region = Region { corner: self.region.corner * factor, size: self.region.size * factor };
    }

    /// Checks its values, and that none of the `earlier` sinks has its name.
    pub(crate) fn check(&self, earlier: &[Self]) -> Result<(), Flaw> {
        let coordinate = Limit { key: "box", ..limits::POSITION };
        coordinate.check_vector(self.region.corner.into())?;
        Limit { low: 0.0, ..coordinate }.check_vector(self.region.size.into())?;
        let Some(name) = &self.name else { return Ok(()) };
        // The name heads a column of a CSV file, where it must not be a formula or hold a separator.
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(|it| it.is_alphanumeric() || it == '_') {
            return Err(Flaw::new("name", format!("is {name:?}; use a letter, then only letters, digits and _")));
        } else if earlier.iter().any(|sink| sink.name == self.name) {
            return Err(Flaw::new("name", format!("is {name:?}, which another sink has too")));
        }
        Ok(())
    }
}
