//! The select tool: which part is selected, and the edits that change it. Nothing here needs a GPU.

mod handles;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::DVec2;

use self::handles::Pull;
pub use self::handles::{CORNERS, Handle, handles};
use crate::app::layout::Parts;
use crate::app::part::{Bounds, Group, Part, belong_together};
use crate::app::tools::{ToolContext, snap};
use crate::sim::Edit;

/// How far from a handle or a part a press still takes it, in logical pixels.
const REACH: f64 = 7.0;
/// How far the pointer moves before a click becomes a drag, in logical pixels.
const SLACK: f64 = 3.0;

/// Where a part is in its list.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Place {
    Obstacles(Range<usize>),
    Emitter(usize),
    Sink(usize),
}

#[derive(Debug)]
struct Drag {
    handle: Handle,
    /// The part as it was at the press. Working from it keeps rounding from adding up.
    part: Part,
    from: DVec2,
    has_begun: bool,
}

#[derive(Debug, Default)]
pub struct Selector {
    selected: Option<Place>,
    drag: Option<Drag>,
}

impl Selector {
    pub fn place(&self) -> Option<&Place> {
        self.selected.as_ref()
    }

    pub fn part(&self, parts: Parts) -> Option<Part> {
        Some(match self.selected.clone()? {
            Place::Obstacles(run) => Part::Obstacles(Group(parts.obstacles.get(run)?.to_vec())),
            Place::Emitter(index) => Part::Emitter(parts.emitters.get(index)?.clone()),
            Place::Sink(index) => Part::Sink(parts.sinks.get(index)?.clone()),
        })
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Takes a handle of the selected part, or else selects what is at `point`.
    pub fn press(&mut self, context: &ToolContext, point: DVec2) {
        let ToolContext { parts, world, scale, .. } = *context;
        let reach = REACH * context.bluntness * scale;
        let all = self.part(parts).map(|part| handles(&part, world, scale)).unwrap_or_default();
        let handle = all.into_iter().rev().find(|(_, at)| at.distance(point) <= reach).map(|(handle, _)| handle);
        let mut part = self.part(parts);
        if handle.is_none() {
            self.selected = place_at(context, point, reach);
            part = self.part(parts);
            // One that has fallen is dragged from where it lies, or it would jump back to its start.
            if let Some(Place::Obstacles(Range { start, .. })) = self.selected
                && context.as_seen(start).distance_to(point) <= reach
            {
                part = part.map(|part| part.moved(DVec2::Y * snap(context.fall_of(start), scale), world));
            }
        }
        self.drag =
            part.map(|part| Drag { handle: handle.unwrap_or(Handle::Body), part, from: point, has_begun: false });
    }

    /// The edit that follows the pointer to `point`, if anything changes.
    pub fn drag_to(&mut self, context: &ToolContext, point: DVec2) -> Option<Edit> {
        let Drag { handle, part, from, has_begun } = self.drag.as_mut()?;
        *has_begun |= point.distance(*from) > SLACK * context.bluntness * context.scale;
        let part = has_begun.then(|| Pull { context, handle: *handle, from: *from, to: point }.result(part))?;
        self.replace(context.parts, part)
    }

    /// The edit that puts `part` in the place of the selected one, if it is of the same kind and anything changes.
    pub fn replace(&mut self, parts: Parts, part: Part) -> Option<Edit> {
        self.part(parts).filter(|old| *old != part)?;
        let (mut emitters, mut sinks) = (parts.emitters.to_vec(), parts.sinks.to_vec());
        match (self.selected.as_mut()?, part) {
            (Place::Obstacles(run), Part::Obstacles(Group(new))) => {
                let Range { start, end } = std::mem::replace(run, run.start..run.start + new.len());
                return Some(Edit::Obstacles([&parts.obstacles[..start], &new, &parts.obstacles[end..]].concat()));
            }
            (Place::Emitter(index), Part::Emitter(new)) => emitters[*index] = new,
            (Place::Sink(index), Part::Sink(new)) => sinks[*index] = new,
            _ => return None,
        }
        Some(Edit::Flow(emitters, sinks))
    }

    /// The edit that adds `part` on top of the others. It becomes the selected one.
    pub fn add(&mut self, parts: Parts, part: Part) -> Edit {
        let (mut emitters, mut sinks) = (parts.emitters.to_vec(), parts.sinks.to_vec());
        match part {
            Part::Obstacles(Group(new)) => {
                self.selected = Some(Place::Obstacles(parts.obstacles.len()..parts.obstacles.len() + new.len()));
                return Edit::Obstacles([parts.obstacles, &new].concat());
            }
            Part::Emitter(new) => {
                self.selected = Some(Place::Emitter(emitters.len()));
                emitters.push(new);
            }
            Part::Sink(mut new) => {
                self.selected = Some(Place::Sink(sinks.len()));
                // A copy cannot have the name of its original.
                new.name.take_if(|name| sinks.iter().any(|sink| sink.name.as_ref() == Some(name)));
                sinks.push(new);
            }
        }
        Edit::Flow(emitters, sinks)
    }

    pub fn delete(&mut self, parts: Parts) -> Option<Edit> {
        self.part(parts)?;
        let (mut emitters, mut sinks) = (parts.emitters.to_vec(), parts.sinks.to_vec());
        match self.selected.take()? {
            Place::Obstacles(Range { start, end }) => {
                return Some(Edit::Obstacles([&parts.obstacles[..start], &parts.obstacles[end..]].concat()));
            }
            Place::Emitter(index) => _ = emitters.remove(index),
            Place::Sink(index) => _ = sinks.remove(index),
        }
        Some(Edit::Flow(emitters, sinks))
    }
}

/// The part at `point`, or else one within `reach`. They are tried from the top: emitters, obstacles, and sinks.
fn place_at(context: &ToolContext, point: DVec2, reach: f64) -> Option<Place> {
    let (Parts { emitters, sinks, .. }, world) = (context.parts, context.world);
    let emitter = emitters.iter().rposition(|emitter| Bounds::of_pipe(emitter, world).contains(point, reach));
    let run = || run_at(context, point, 0.0).or_else(|| run_at(context, point, reach));
    let sink = || sinks.iter().rposition(|sink| Bounds::of_region(sink.region).contains(point, reach));
    emitter.map(Place::Emitter).or_else(|| run().map(Place::Obstacles)).or_else(|| sink().map(Place::Sink))
}

/// The indices of the topmost obstacles within `reach` of `point` that are one part. One that moves is found both where
/// it is and where it starts, which is where its handles are.
fn run_at(context: &ToolContext, point: DVec2, reach: f64) -> Option<Range<usize>> {
    let all = context.parts.obstacles;
    let is_hit = |index: usize| all[index].distance_to(point).min(context.as_seen(index).distance_to(point)) <= reach;
    let mut end = all.len();
    all.chunk_by(belong_together).rev().find_map(|run| {
        end -= run.len();
        Some(end..end + run.len()).filter(|run| run.clone().any(is_hit))
    })
}
