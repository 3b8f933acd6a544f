//! What the program asks of its page. web/page/host.js has each function, and says what it does.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub fn nap(ms: f64) -> js_sys::Promise;
    pub fn wake();
    pub fn canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = adapterName)]
    pub fn adapter_name() -> String;
    #[wasm_bindgen(js_name = deviceMemory)]
    pub fn device_memory() -> Option<f64>;
    #[wasm_bindgen(js_name = showStatus)]
    pub fn show_status(title: &str, has_unsaved_work: bool);
    #[wasm_bindgen(js_name = showProgress)]
    pub fn show_progress(share: Option<f64>, doing: &str);
    pub fn drawn() -> js_sys::Promise;
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(message: &str);
    #[wasm_bindgen(js_name = expectsTouch)]
    pub fn expects_touch() -> bool;
    pub fn announce(message: &str);
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files();
    pub fn deliver(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = copyLink)]
    pub fn copy_link(toml: &str) -> js_sys::Promise;
    #[wasm_bindgen(js_name = openBenchmark)]
    pub fn open_benchmark();
}
