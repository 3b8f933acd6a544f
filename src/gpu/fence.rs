//! A mark in the queue, to wait for the work before it.

use super::Gpu;
use crate::Result;

cfg_select! {
    browser => {
        use std::sync::Arc;
        use std::sync::atomic::{AtomicBool, Ordering};

        #[derive(Debug)]
        pub struct Fence(Arc<AtomicBool>);

        impl Fence {
            pub fn new(gpu: &Gpu) -> Self {
                let is_passed = Arc::<AtomicBool>::default();
                let own = Self(is_passed.clone());
                gpu.queue.on_submitted_work_done(move || {
                    is_passed.store(true, Ordering::Relaxed);
                    crate::platform::wake();
                });
                own
            }

            pub fn wait(self, gpu: &Gpu) -> Result<()> {
                gpu.wait_until(|| self.0.load(Ordering::Relaxed))
            }
        }
    }
    _ => {
        #[derive(Debug)]
        pub struct Fence(wgpu::SubmissionIndex);

        impl Fence {
            pub fn new(gpu: &Gpu) -> Self {
                Self(gpu.submit(|_| ()))
            }

            pub fn wait(self, gpu: &Gpu) -> Result<()> {
                gpu.wait_for(self.0)
            }
        }
    }
}
