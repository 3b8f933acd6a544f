//! What the panel shows.

use crate::app::history::History;
use crate::app::layout::{Layout, Parts};
use crate::app::messages::Message;
use crate::app::meters::Meters;
use crate::app::part::Part;
use crate::app::select::Place;
use crate::app::tools::{Tool, ToolSettings};
use crate::app::view::View;
use crate::scene::{Ball, Player, World};

/// The state of the program, as the panel needs it for one frame.
#[derive(Clone, Copy, Debug)]
pub struct Status<'a> {
    pub scene: &'a str,
    pub world: &'a World,
    pub parts: Parts<'a>,
    /// What the select tool has selected, and where that is among the parts.
    pub part: Option<&'a Part>,
    pub place: Option<&'a Place>,
    pub count: u32,
    pub next_id: u32,
    /// The value of the count slider, or `None` if the count is fixed.
    pub requested_count: Option<u64>,
    pub typical_ball: Ball,
    pub player: Option<&'a Player>,
    /// Whether any obstacle does damage. The player's health is shown only then.
    pub can_be_hurt: bool,
    pub tick: u64,
    pub paused: bool,
    pub time_scale: f64,
    pub tool: Tool,
    pub settings: ToolSettings,
    /// The radius of poured balls until the user chooses one, in px.
    pub typical_radius: f32,
    pub history: &'a History<Layout>,
    pub is_holding: bool,
    pub view: &'a View,
    pub meters: &'a Meters,
    pub adapter: &'a str,
    pub memory_bytes: u64,
    pub message: Option<&'a Message>,
    /// What the user is about to do with unsaved work, such as "quitting".
    pub question: Option<&'a str>,
}
