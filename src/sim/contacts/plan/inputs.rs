//! What the planner needs to know about the scene.

use crate::scene::World;

/// What a plan depends on, apart from the statistics.
#[derive(Clone, Copy, Debug)]
pub struct PlanInputs<'a> {
    pub world: &'a World,
    pub count: u32,
    /// The radius of a typical small ball, in px.
    pub small_radius: f32,
    /// The radius of the smallest ball, in px.
    pub smallest_radius: f32,
    /// The speed of the fastest solid obstacle, in px/s.
    pub obstacle_speed: f32,
    /// The fewest steps in a tick that can follow the obstacles.
    pub least_steps: u32,
    pub is_holding: bool,
}

impl PlanInputs<'_> {
    /// Whether something can force an overlap that no stiffness would undo.
    pub fn is_forced(&self) -> bool {
        self.is_holding || self.obstacle_speed > 0.0
    }
}
