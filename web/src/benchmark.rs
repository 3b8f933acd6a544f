//! The benchmark suite in a browser.

use ballstorm::Result;
use ballstorm::bench::{Bench, Observer, Plan, ReportFiles, WORKLOADS, Workload};
use ballstorm::gpu::{headless_instance, list_adapters};
use ballstorm::platform::{block_on, page};
use wasm_bindgen::prelude::wasm_bindgen;

struct Progress;

impl Observer for Progress {
    fn progress(&mut self, share: Option<f64>, doing: &str) {
        page::show_progress(share, doing);
        // The browser draws the page with the GPU that is about to be timed.
        _ = block_on(page::drawn().into_future());
    }
}

#[wasm_bindgen]
extern "C" {
    /// What the page knows of its browser; see web/page/browser.js.
    pub type Browser;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Browser) -> String;
    #[wasm_bindgen(method, getter)]
    fn system(this: &Browser) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn threads(this: &Browser) -> Option<usize>;
    #[wasm_bindgen(method)]
    fn warnings(this: &Browser) -> Vec<String>;
}

/// Runs the suite, or `only` the workloads in a list with commas, and delivers its report as HTML and as JSON.
#[wasm_bindgen(jspi)]
pub fn benchmark(quick: bool, only: Option<String>, browser: Browser) {
    crate::report(run(quick, only.as_deref(), &browser));
}

fn run(quick: bool, only: Option<&str>, browser: &Browser) -> Result<()> {
    let workloads = only.map_or(Ok(WORKLOADS.to_vec()), |names| names.split(',').map(Workload::find).collect())?;
    let bench = Bench { plan: Plan::Workloads(workloads), quick, portable: false, label: None };
    let files = ReportFiles::check(&["ballstorm-bench.html".into(), "ballstorm-bench.json".into()])?;
    let (mut report, _) = bench.run(&list_adapters(&headless_instance(), None)?, &files, &mut Progress)?;
    let machine = &mut report.machine;
    (machine.browser, machine.os, machine.threads) = (Some(browser.name()), browser.system(), browser.threads());
    report.warnings.extend(browser.warnings());
    files.write(&report)
}
