//! Soaks on several GPUs at once, which also tests the power supply and the cooling that they share.

use std::sync::{Mutex, PoisonError};

use super::report::{Adapter, Body, Report, Verdict};
use super::{Ending, Observer, ReportFiles, Soak};
use crate::Error;
use crate::gpu::Gpu;

/// One GPU's part in [`soak_together`].
pub struct Load<'a> {
    /// What it runs.
    pub soak: Soak,
    /// The open device.
    pub gpu: Gpu,
    /// The device's description.
    pub adapter: Adapter,
    /// Receives this GPU's progress, on its thread.
    pub observer: Box<dyn Observer + Send + 'a>,
}

/// Runs each soak on a thread of its own, and writes `files` as [`Soak::run`] does. Each GPU gets its own verdict, and
/// one that fails or cannot start does not stop the others. The ending is the worst of them.
pub fn soak_together(loads: Vec<Load>, label: Option<String>, files: &ReportFiles) -> (Report, Ending) {
    let soaks = loads.iter().map(|load| load.soak.unstarted(load.adapter.clone())).collect();
    let mut report = Report::begin(label, Body::Soaks { soaks });
    report.warnings.extend(loads.iter().filter_map(|load| load.adapter.warning()));
    let report = Mutex::new(report);

    let run = |at: usize, Load { soak, gpu, adapter, mut observer }: Load| {
        // The lock is held while the files are written, so that an older report cannot replace a newer one.
        let save = |found: &_| {
            let mut report = report.lock().unwrap_or_else(PoisonError::into_inner);
            if let Body::Soaks { soaks } = &mut report.body {
                soaks[at].clone_from(found);
            }
            files.write_interim(&report);
        };
        let (found, ending) = soak.endure(&gpu, adapter.clone(), &save, &mut *observer).unwrap_or_else(|error| {
            let mut found = soak.unstarted(adapter);
            found.reason = Some(error.to_string());
            if matches!(error, Error::Device(_) | Error::Wrong(_)) {
                (found.verdict, found.errors) = (Verdict::Fail, 1);
            }
            (found, Ending::of(&error))
        });
        save(&found);
        ending
    };
    let ending = std::thread::scope(|scope| {
        let threads: Vec<_> =
            loads.into_iter().enumerate().map(|(at, load)| scope.spawn(move || run(at, load))).collect();
        let endings =
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        endings.fold(Ending::Done, Ending::max)
    });
    let report = report.into_inner().unwrap_or_else(PoisonError::into_inner);
    let written = files.write_or_log(&report);
    (report, ending.max(written))
}
