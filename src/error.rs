//! Everything that can go wrong, grouped by what the user can do about it.

/// A failure whose text names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A scene, an option or a path is wrong.
    #[error("{0}")]
    Input(String),
    /// The machine lacks something: an adapter, a display, memory.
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
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Bad input, prefixed with where it is: a file, a line, an option.
    pub fn at(place: impl std::fmt::Display, problem: impl std::fmt::Display) -> Self {
        Self::Input(format!("{place}: {problem}"))
    }
}
