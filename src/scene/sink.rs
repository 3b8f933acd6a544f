//! Sinks, which count the balls that enter them and may erase those.

use serde::{Deserialize, Serialize};

use super::Region;
use super::column_name::check_name;
use super::limits::Flaw;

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
    /// Checks its values, and that none of the `earlier` sinks has its name.
    pub(crate) fn check(&self, earlier: &[Self]) -> Result<(), Flaw> {
        self.region.check("box")?;
        let Some(name) = &self.name else { return Ok(()) };
        check_name(name)?;
        if earlier.iter().any(|sink| sink.name == self.name) {
            return Err(Flaw::new("name", format!("is {name:?}, which another sink has too")));
        }
        Ok(())
    }
}
