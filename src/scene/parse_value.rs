//! Parsing the kinds of value that several sections of a scene file share.

use glam::{DVec2, Vec2};

use super::document::Node;
use super::{Color, Region, Span};
use crate::Result;

pub fn point(node: &Node) -> Result<DVec2> {
    node.array("[x, y]", Node::number).map(DVec2::from)
}

pub fn vector(node: &Node) -> Result<Vec2> {
    node.array("[x, y]", Node::float).map(Vec2::from)
}

pub fn span(node: &Node) -> Result<Span> {
    if let Ok(value) = node.float() {
        return Ok(value.into());
    }
    node.array("a number or [low, high]", Node::float).map(|[low, high]| Span::new(low, high))
}

pub fn region(node: &Node) -> Result<Region> {
    let [x, y, width, height] = node.array("[x, y, width, height]", Node::number)?;
    Ok(Region { corner: DVec2::new(x, y), size: DVec2::new(width, height) })
}

pub fn color(node: &Node) -> Result<Color> {
    node.text()?.parse().map_err(|problem| node.refuse(problem))
}
