//! How a measurement ended.

use crate::Error;

/// How a measurement ended, from the least serious to the most. Of two, the greater is the one to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// It ran to its end, and the result was checked.
    Done,
    /// The machine lacks something, or nothing could be measured.
    Unavailable,
    /// The input was bad, or a file could not be written.
    BadInput,
    /// It stopped early, on request.
    Interrupted,
    /// A result was wrong or too slow for a gate, or a scene was past the limit of work.
    CheckFailed,
    /// The device was lost or stopped answering.
    DeviceFailed,
}

impl Ending {
    /// The ending that this error causes.
    pub fn of(error: &Error) -> Self {
        match error {
            Error::Input(_) | Error::OutOfRange { .. } | Error::NoSuchBall { .. } => Self::BadInput,
            Error::Unavailable(_) | Error::OutOfMemory { .. } | Error::DoesNotFit { .. } => Self::Unavailable,
            Error::Device(_) => Self::DeviceFailed,
            Error::Wrong(_) | Error::PastLimit(_) => Self::CheckFailed,
            Error::Interrupted => Self::Interrupted,
        }
    }

    /// Logs the error, and returns its ending.
    pub(crate) fn logging(error: Error) -> Self {
        log::error!("{error}");
        Self::of(&error)
    }
}
