//! The kernel that moves the obstacles and the player before each tick or step.

use wgpu::BindGroup;

use crate::gpu::{Dispatch, Kernel};

/// The kernel that moves the obstacles and the player, bound to its buffers.
#[derive(Debug)]
pub struct Kinematics {
    pub(super) kernel: Kernel,
    pub(super) bindings: BindGroup,
}

impl Kinematics {
    pub fn dispatch(&self) -> Dispatch<'_> {
        Dispatch { stage: "moving obstacles", kernel: &self.kernel, bindings: &self.bindings, workgroups: 1, cost: 1 }
    }
}
