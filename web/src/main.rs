//! ballstorm's entry points in a browser. web/page calls one of them, and it runs for the life of the page.

// wasm-bindgen marks its support for JSPI as experimental in this way, and its exports have unsafe glue.
#![allow(deprecated, unsafe_code)]

mod benchmark;

use ballstorm::app::{self, Launch};
use ballstorm::platform::{disk, page};
use ballstorm::runner::{Framing, Outputs, SceneRequest};
use ballstorm::scene::{BuiltIn, parse_count};
use ballstorm::{Error, Result};
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {
    _ = console_log::init_with_level(log::Level::Warn);
    std::panic::set_hook(Box::new(|panic| page::show_failure(&format!("ballstorm has a bug: {panic}"))));
}

/// Shows why the program has ended, with the remedy.
fn report(outcome: Result<()>) {
    match outcome {
        Err(error @ Error::Device(_)) => {
            page::show_failure(&format!("{error}\nReload the page, and if it happens again, use fewer balls."));
        }
        Err(error) => page::show_failure(&error.to_string()),
        Ok(()) => {}
    }
}

/// Runs the built-in `scene`, or the one whose text a link holds, with the count that the address gives.
#[wasm_bindgen(jspi)]
pub fn play(scene: Option<String>, linked: Option<String>, balls: Option<String>) {
    report(launch(scene, linked, balls).and_then(app::run).map(drop));
}

fn launch(scene: Option<String>, linked: Option<String>, balls: Option<String>) -> Result<Launch> {
    let source = match (scene, linked) {
        (_, Some(toml)) => {
            disk::put("link.toml".as_ref(), toml.as_bytes());
            Some("link.toml")
        }
        (Some(name), None) => Some(BuiltIn::find(&name)?.name),
        (None, None) => None,
    };
    let has_auto_count = balls.as_ref().map_or(source.is_none(), |balls| balls == "auto");
    let balls =
        if has_auto_count { Some(app::FEWEST_SMOOTH) } else { balls.as_deref().map(parse_count).transpose()? };
    let request = SceneRequest { balls, ..SceneRequest::named(source.unwrap_or(app::FIRST_SCENE)) };
    Ok(Launch {
        start: request.start()?,
        request,
        has_auto_count,
        choice: Default::default(),
        framing: Framing::default(),
        paused: false,
        has_overlay: true,
        outputs: Outputs::check(&[], None)?,
        should_stop: || false,
    })
}

/// Keeps a file that the user has chosen, for scenes to read.
#[wasm_bindgen(js_name = addFile)]
pub fn add_file(name: &str, bytes: &[u8]) {
    disk::put(name.as_ref(), bytes);
}

/// Opens a file that has been added.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: &str) {
    // The folder keeps a name without an extension from being taken for that of a built-in scene.
    let has_extension = std::path::Path::new(name).extension().is_some();
    app::open_file(if has_extension { name.into() } else { format!("./{name}").into() });
}
