//! The message at the bottom of the window.

use std::time::Duration;

use web_time::Instant;

/// How long a notice is shown. An error stays until it is dismissed or a scene opens.
const NOTICE_DURATION: Duration = Duration::from_secs(4);

/// A notice or an error for the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
}

impl Message {
    pub fn notice(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_error: false }
    }

    pub fn error(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_error: true }
    }
}

#[derive(Debug)]
struct Posted {
    message: Message,
    at: Instant,
}

/// Keeps the latest message until it expires or is dismissed.
#[derive(Debug, Default)]
pub struct Messages {
    latest: Option<Posted>,
}

impl Messages {
    pub fn current(&self) -> Option<&Message> {
        self.latest.as_ref().map(|posted| &posted.message)
    }

    /// Replaces the current message, and logs the new one unless it is a repeat.
    pub fn post(&mut self, message: Message) {
        if self.current().is_none_or(|current| current.text != message.text) {
            #[cfg(browser)]
            crate::platform::page::announce(&message.text);
            #[cfg(not(browser))]
            log::log!(if message.is_error { log::Level::Error } else { log::Level::Warn }, "{}", message.text);
        }
        self.latest = Some(Posted { message, at: Instant::now() });
    }

    /// Removes a notice that has been shown for long enough. Returns whether there was one.
    pub fn remove_expired(&mut self) -> bool {
        self.latest.take_if(|posted| !posted.message.is_error && posted.at.elapsed() > NOTICE_DURATION).is_some()
    }

    pub fn dismiss(&mut self) {
        self.latest = None;
    }
}
