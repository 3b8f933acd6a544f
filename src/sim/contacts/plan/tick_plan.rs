//! The plan of one tick, which the planner makes and the stages follow.

use super::stiffness::MAX_LASTING_SHARE;

/// The limit of work. A scene that needs more substeps in a tick stops with [`crate::Error::PastLimit`].
pub const MAX_SUBSTEPS: u32 = 8192;
/// The thickest skin, in small radii. A thicker one would make searches longer.
pub const MAX_SKIN: f32 = 1.5;
/// The usual [`Plan::patience`]. Overlapping balls soon stop trying to part, because a jam has no free space for it.
pub const USUAL_PATIENCE: u32 = 3;

/// How a tick is run. The shaders' `Step` says more about the fields that it shares.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The steps in the tick.
    pub steps: u32,
    /// The spring substeps in each step, or 0 without springs.
    pub substeps: u32,
    /// How far a small ball may be from its anchor in the grid, in px.
    pub skin: f32,
    /// The events to expect in each wide round, which is a round that gets dispatches of its own.
    pub round_sizes: Vec<u32>,
    /// How many times the finishing workgroup is dispatched. It takes the rounds after the wide ones.
    pub finishes: u32,
    /// Whether the balls are sorted into the order of the grid before the tick.
    pub sorts_first: bool,
    /// The speed of the held ball, in px/s.
    pub held_speed: f32,
    /// A speed that is slow for this scene, in px/s.
    pub slow_speed: f32,
    /// A speed that few pressed balls reach, in px/s.
    pub ringing_speed: f32,
    /// The balls' potential energy per unit of mass, in px²/s².
    pub potential: f32,
    /// The lasting stiffness that the springs get. With the scene's `substeps` fixed, it may be less than they need.
    pub stiffness_in_substeps: f32,
    /// The share of a spring's instant stiffness that a lasting load meets.
    pub lasting_share: f32,
    /// The share of that stiffness above which a force gives way.
    pub yielding_share: f32,
    /// The share of the way to its lasting value that a force relaxes in a step.
    pub relaxation: f32,
    /// Whether steep surfaces let a wedged pile rise without friction.
    pub loosens: bool,
    /// How many fruitless encounters a ball leaves uncounted for each that it counts. It is one less than a power of
    /// two.
    pub patience: u32,
    /// The inverse mass below which a ball may leave a contact to its much lighter neighbour.
    pub heavy_below: f32,
}

impl Plan {
    /// A placeholder plan, for the stages that run before the first tick.
    pub fn idle(small_radius: f32) -> Self {
        Self {
            steps: 1,
            substeps: 0,
            skin: MAX_SKIN * small_radius,
            round_sizes: Vec::new(),
            finishes: 1,
            sorts_first: false,
            held_speed: 0.0,
            slow_speed: 0.0,
            ringing_speed: 0.0,
            potential: 0.0,
            stiffness_in_substeps: 0.0,
            lasting_share: MAX_LASTING_SHARE,
            yielding_share: MAX_LASTING_SHARE,
            relaxation: 0.0,
            loosens: false,
            patience: USUAL_PATIENCE,
            heavy_below: 0.0,
        }
    }

    /// The tick's passes at the fastest rate: its substeps, or its steps without springs. Users know these as substeps.
    pub fn passes(&self) -> u32 {
        self.steps * self.substeps.max(1)
    }
}
