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
    /// The device gave a result that fails its check.
    #[error("wrong result: {0}")]
    Wrong(String),
    /// The scene needs more work than the contact solver gives any.
    #[error("{0}")]
    PastLimit(String),
    /// The caller asked for a stop.
    #[error("interrupted")]
    Interrupted,
}

/// How a command ended. The numbers are the program's exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Done, and the result was checked.
    Done = 0,
    /// A result was wrong or too slow for a gate, or a scene was past the limit of work.
    CheckFailed = 1,
    /// Bad usage or input, or a file could not be written.
    BadInput = 2,
    /// The machine lacks something, or nothing could be measured.
    Unavailable = 3,
    /// The device was lost or stopped answering.
    DeviceFailed = 4,
    /// Stopped early, on request.
    Interrupted = 130,
}

impl Exit {
    /// Whichever of the two a script most needs to hear of.
    pub fn or_worse(self, other: Self) -> Self {
        let worst_first = [Self::DeviceFailed, Self::CheckFailed, Self::Interrupted, Self::BadInput, Self::Unavailable];
        worst_first.into_iter().find(|exit| [self, other].contains(exit)).unwrap_or(Self::Done)
    }
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Bad input, prefixed with where it is: a file, a line, an option.
    pub fn at(place: impl std::fmt::Display, problem: impl std::fmt::Display) -> Self {
        Self::Input(format!("{place}: {problem}"))
    }

    /// The exit of a command that this ends.
    pub fn exit(&self) -> Exit {
        match self {
            Self::Input(_) => Exit::BadInput,
            Self::Unavailable(_) | Self::DoesNotFit { .. } => Exit::Unavailable,
            Self::Device(_) => Exit::DeviceFailed,
            Self::Wrong(_) | Self::PastLimit(_) => Exit::CheckFailed,
            Self::Interrupted => Exit::Interrupted,
        }
    }

    /// Goes through all the results. Returns the first failure, and logs the others so that none is lost.
    pub fn first_of(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
        let mut failures = results.into_iter().filter_map(Result::err);
        let first = failures.next();
        failures.for_each(|other| _ = other.logged());
        first.map_or(Ok(()), Err)
    }

    /// Logs it, and returns its exit.
    pub fn logged(&self) -> Exit {
        log::error!("{self}");
        self.exit()
    }
}
