//! The standard suite. Any change here or in scenes/bench that changes the work needs a new [`SUITE`].

use glam::DVec2;

use crate::Result;
use crate::scene::{Ball, Grow, Named, Scene, SceneFile};
use crate::sim::STORE_BYTES_PER_BALL;

/// The suite's version. Only results of the same version are comparable.
pub const SUITE: u32 = 2;

const K: u64 = 1000;
const M: u64 = 1000 * K;

macro_rules! scenes {
    ($($name:ident = $file:literal),*) => {
        $(pub(super) const $name: &str = include_str!(concat!("../../scenes/bench/", $file, ".toml"));)*
    };
}
scenes!(FLIGHT = "flight", GAS = "gas", PILE = "pile", LARGE = "large", SMALL = "small");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    Copy,
    Flight,
    Gas,
    Pile,
    DrawLarge,
    DrawSmall,
    Frame,
    Pick,
    Readback,
}

impl Named for Task {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("copy", Self::Copy),
        ("flight", Self::Flight),
        ("gas", Self::Gas),
        ("pile", Self::Pile),
        ("draw-large", Self::DrawLarge),
        ("draw-small", Self::DrawSmall),
        ("frame", Self::Frame),
        ("pick", Self::Pick),
        ("readback", Self::Readback),
    ];
}

/// One kind of work, at several counts.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    pub(super) task: Task,
    /// What one operation is.
    pub summary: &'static str,
    /// The counts that every device runs, rising.
    pub counts: &'static [u64],
    /// An optional larger count, which is skipped if it would not fit or would take too long.
    pub beyond: Option<u64>,
    /// The one count of a quick run.
    pub quick: u64,
    /// Whether the last of `counts` is part of the score.
    pub is_core: bool,
}

const fn workload(task: Task, counts: &'static [u64], beyond: u64, quick: u64, summary: &'static str) -> Workload {
    let is_core = matches!(task, Task::Flight | Task::Gas | Task::Pile | Task::DrawLarge | Task::DrawSmall);
    Workload { task, summary, counts, beyond: if beyond > 0 { Some(beyond) } else { None }, quick, is_core }
}

/// The workloads, in the order in which they run.
#[rustfmt::skip]
pub const WORKLOADS: &[Workload] = &[
    workload(Task::Copy, &[16 * M], 0, 16 * M, "a plain copy of 16 bytes a ball: the device's own bandwidth"),
    workload(Task::Flight, &[10 * K, 100 * K, M, 16 * M], 250 * M, M, "a tick of free flight"),
    workload(Task::Gas, &[10 * K, 100 * K, M], 8 * M, 100 * K, "a tick of an elastic gas"),
    workload(Task::Pile, &[10 * K, 100 * K, M], 8 * M, 100 * K, "a tick of a pile at rest, 50 deep"),
    workload(Task::DrawLarge, &[10 * K, 100 * K, M], 16 * M, 100 * K, "drawing balls 4 to 8 pixels wide"),
    workload(Task::DrawSmall, &[100 * K, M, 16 * M], 100 * M, M, "drawing balls smaller than a pixel"),
    workload(Task::Frame, &[10 * K, 100 * K], M, 10 * K, "a tick of the gas, drawn and waited for"),
    workload(Task::Pick, &[10 * K, M, 16 * M], 100 * M, M, "finding the ball at a point, until the answer is back"),
    workload(Task::Readback, &[10 * K, M], 16 * M, M, "bringing every ball to the host"),
];

impl Workload {
    /// The workload of this name, in any letter case.
    pub fn find(name: &str) -> Result<Self> {
        let found = WORKLOADS.iter().find(|workload| workload.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            crate::Error::Input(crate::scene::unknown("workload", name, WORKLOADS.iter().map(Self::name)))
        })
    }

    /// The workload's name, as `--only` takes it.
    pub fn name(&self) -> &'static str {
        self.task.name()
    }

    /// The count whose result is part of the score, or `None` if the workload is not scored.
    pub fn core_count(&self, quick: bool) -> Option<u64> {
        if quick { Some(self.quick) } else { self.counts.last().copied() }.filter(|_| self.is_core)
    }

    /// The first workload that runs the same scene as this one.
    pub(super) fn scene_name(&self) -> &'static str {
        match self.task {
            Task::Frame => Task::Gas,
            Task::Pick => Task::DrawSmall,
            Task::Readback => Task::Flight,
            own => own,
        }
        .name()
    }

    pub(super) fn ticks(&self) -> bool {
        matches!(self.task, Task::Flight | Task::Gas | Task::Pile | Task::Frame)
    }

    pub(super) fn has_contacts(&self) -> bool {
        matches!(self.task, Task::Gas | Task::Pile | Task::Frame)
    }

    /// The bytes per ball that one operation must read and write, for workloads that are bound by bandwidth.
    pub(super) fn bytes_per_ball(&self) -> Option<f64> {
        match self.task {
            Task::Copy => Some(32.0),
            Task::Flight => Some(FLIGHT_BYTES_PER_BALL),
            Task::DrawSmall => Some(24.0),
            Task::Pick => Some(20.0),
            Task::Readback => Some(STORE_BYTES_PER_BALL as f64),
            Task::Gas | Task::Pile | Task::DrawLarge | Task::Frame => None,
        }
    }
}

/// The bytes per ball of a tick without contacts, which reads motion and radius, and writes motion.
pub(super) const FLIGHT_BYTES_PER_BALL: f64 = 36.0;

pub(super) fn scene(toml: &str, count: u64, grow: Grow) -> Result<Scene> {
    let mut scene = SceneFile::parse("a workload", toml, &[])?.scene;
    scene.set_count(count, grow);
    Ok(scene)
}

/// The listed balls of `tile`, repeated sideways until there are at least `count`.
pub(super) fn tiled(tile: &Scene, count: u64) -> Scene {
    let (tiles, width) = (count.div_ceil(tile.balls.len().max(1) as u64), tile.world.size.x);
    // Every other tile is mirrored, so that a ball that rested on a wall now rests on its mirror image.
    let place = |index: u64, ball: &Ball| {
        let (x, sign) = if index.is_multiple_of(2) { (ball.position.x, 1.0) } else { (width - ball.position.x, -1.0) };
        let position = DVec2::new(index as f64 * width + x, ball.position.y);
        Ball { position, velocity: ball.velocity.with_x(sign * ball.velocity.x), ..*ball }
    };
    let balls = (0..tiles).flat_map(|index| tile.balls.iter().map(move |ball| place(index, ball))).collect();
    let mut scene = Scene { balls, world: tile.world.clone(), ..Scene::default() };
    scene.world.size.x *= tiles as f64;
    scene
}
