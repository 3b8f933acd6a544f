//! The library's errors as Python's exceptions.

use pyo3::{PyErr, import_exception};

import_exception!(ballstorm._errors, Error);
import_exception!(ballstorm._errors, InputError);

/// The exception for `error`, with the message that the command line prints.
pub fn raise(error: ballstorm::Error) -> PyErr {
    use ballstorm::Error::{Input, NoSuchBall, OutOfRange};
    match error {
        Input(_) | OutOfRange { .. } | NoSuchBall { .. } => InputError::new_err(error.to_string()),
        _ => Error::new_err(error.to_string()),
    }
}
