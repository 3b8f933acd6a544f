//! Sharing the scene as an address.

use super::Session;
use crate::app::messages::Message;
use crate::platform::{block_on, page};
use crate::{Error, Result};

impl Session {
    pub(super) fn copy_link(&mut self) -> Result<()> {
        self.finish_building()?;
        let toml = self.scene.self_contained_toml()?;
        // The page's answer is a sentence for the user, whether it succeeds or fails.
        let sentence = |value: wasm_bindgen::JsValue| value.as_string().unwrap_or_else(|| format!("{value:?}"));
        let answer = block_on(page::copy_link(&toml).into_future());
        self.post(Message::notice(answer.map(sentence).map_err(sentence).map_err(Error::Input)?));
        Ok(())
    }
}
