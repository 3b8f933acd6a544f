//! Everything that can go wrong, grouped by what the user can do about it.

use std::fmt;

/// A failure whose text names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, an option or a path is wrong.
    #[error("{0}")]
    Input(String),
    /// A number is outside its limits.
    #[error("{place}: {flaw}")]
    OutOfRange {
        /// What holds the number, such as `swarm 2`.
        place: String,
        /// Its key, and what is wrong with it.
        flaw: Flaw,
    },
    /// An id has not been given to any ball yet.
    #[error("there is no ball {id}; the scene has {next_id}, numbered from 0")]
    NoSuchBall {
        /// The id that was asked for.
        id: u32,
        /// The id that the next new ball gets.
        next_id: u32,
    },
    /// An allocation failed.
    #[error("the GPU has no memory left for {what}; use fewer balls")]
    OutOfMemory {
        /// What the memory was for.
        what: String,
    },
    /// The machine or this build lacks something, such as an adapter, a display or a feature.
    #[error("{0}")]
    Unavailable(String),
    /// The scene has more balls than the adapter, the world or a region holds.
    #[error("{wanted} balls do not fit {place}; the largest count that would is {largest}")]
    DoesNotFit {
        /// The scene's count.
        wanted: u64,
        /// The most that fit now.
        largest: u64,
        /// Where, with its preposition.
        place: String,
    },
    /// The device was lost or stopped answering.
    #[error("the GPU device failed: {0}")]
    Device(String),
    /// The device gave a result that fails its check.
    #[error("wrong result: {0}")]
    Wrong(String),
    /// The scene needs more work than the contact solver gives any, or its emitters have used all the room.
    #[error("{0}")]
    PastLimit(String),
    /// The caller asked for a stop.
    #[error("interrupted")]
    Interrupted,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Bad input, prefixed with where it is: a file, a line, an option.
    pub(crate) fn at(place: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self::Input(format!("{place}: {problem}"))
    }

    pub(crate) fn out_of_range(place: impl fmt::Display, flaw: Flaw) -> Self {
        Self::OutOfRange { place: place.to_string(), flaw }
    }

    /// Goes through all the results. Returns the first failure, and logs the others so that none is lost.
    pub(crate) fn first_of(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
        let mut failures = results.into_iter().filter_map(Result::err);
        let first = failures.next();
        failures.for_each(|other| log::error!("{other}"));
        first.map_or(Ok(()), Err)
    }
}

/// A value that is not allowed. The caller that read the value adds its location to the message.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// The key that holds the value.
    pub key: &'static str,
    /// The component, where the key is a vector.
    pub axis: usize,
    /// What is wrong, as the rest of a sentence that starts with the key.
    pub problem: String,
}

impl Flaw {
    pub(crate) fn new(key: &'static str, problem: String) -> Self {
        Self { key, axis: 0, problem }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}` {}", self.key, self.problem)
    }
}
