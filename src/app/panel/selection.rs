//! What the select tool draws over the world: the selected part, its handles, and where moving obstacles start.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use glam::DVec2;

use crate::app::panel::status::Status;
use crate::app::part::{as_seen, contour};
use crate::app::select::{CORNERS, Handle, Place, handles};

const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb1, 0x42);
const HANDLE_RADIUS: f32 = 4.5;

pub fn paint(painter: &Painter, status: &Status, on_screen: impl Fn(&DVec2) -> Pos2) {
    let line = |points: &[DVec2], stroke: Stroke| {
        _ = painter.add(Shape::line(points.iter().map(&on_screen).collect(), stroke))
    };
    let faint = Stroke::new(1.0, Color32::from_white_alpha(70));
    let (obstacles, strong) = (status.parts.obstacles, Stroke::new(2.0, ACCENT));
    obstacles.iter().filter(|obstacle| obstacle.moves()).for_each(|obstacle| line(&contour(obstacle), faint));
    let Some(part) = status.part else { return };
    let (bounds, mut frame) = (part.bounds(status.world), strong);
    if let Some(Place::Obstacles(run)) = status.place {
        frame = faint;
        for (index, obstacle) in run.clone().zip(&obstacles[run.clone()]) {
            line(&contour(obstacle), strong);
            if let Some(&fall) = status.view.falls.latest().get(index).filter(|_| obstacle.falls) {
                line(&contour(&as_seen(obstacle, status.tick, fall)), Stroke::new(1.0, ACCENT));
            }
        }
    }
    line(&[0, 1, 2, 3, 0].map(|index| bounds.corner(CORNERS[index])), frame);
    let edge = Stroke::new(1.5, Color32::BLACK);
    for (handle, at) in handles(part, status.world, status.view.px_per_logical_pixel()) {
        if handle == Handle::Turn {
            line(&[bounds.corner(DVec2::NEG_Y), at], faint);
            painter.circle(on_screen(&at), HANDLE_RADIUS + 1.0, ACCENT, edge);
        } else {
            let square = Rect::from_center_size(on_screen(&at), Vec2::splat(2.0 * HANDLE_RADIUS));
            painter.rect(square, 0, Color32::WHITE, edge, StrokeKind::Outside);
        }
    }
}
