//! Parsing the kinds of value that several sections of a scene file share.

use glam::{DVec2, Vec2};

use super::document::{Node, Table};
use super::{Color, ImageId, Images, Region, Span};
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

pub fn image(node: &Node, images: &mut Images) -> Result<ImageId> {
    match node.text()? {
        "" => Err(node.expected("the path of a PNG or a JPEG")),
        path => images.named(path).map_err(|problem| node.refuse(problem)),
    }
}

/// Reads the key `image`, where it is one path.
pub fn one_image(table: &Table, images: &mut Images) -> Result<Option<ImageId>> {
    table.get("image").map(|node| image(node, images)).transpose()
}

/// Reads the key `image`, where it may be a list of paths.
pub fn image_list(table: &Table, images: &mut Images) -> Result<Vec<ImageId>> {
    table.get("image").into_iter().flat_map(Node::items).map(|node| image(node, images)).collect()
}
