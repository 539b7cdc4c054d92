//! The key to a panel, in rows below it.

use glam::Vec2;
use rollick_core::figure::{INK, Line};

use super::LEFT;
use crate::sheet::Sheet;

const SWATCH: f32 = 22.0;
const INDENT: f32 = SWATCH + 6.0;

pub(super) enum Swatch<'a> {
    Line(&'a Line),
    Clipped,
}

/// Returns the y at which it ends.
pub(super) fn draw(
    sheet: &mut Sheet,
    entries: &[(Swatch, String)],
    corner: Vec2,
    room: f32,
) -> f32 {
    let (mut at, mut bottom) = (corner, corner.y);
    for (swatch, label) in entries {
        let block = sheet.block(label, LEFT, room - INDENT, 4);
        let width = INDENT + block.width();
        if at.x + width > corner.x + room {
            at = corner.with_y(bottom);
        }
        let left = at + 8.0 * Vec2::Y;
        match swatch {
            Swatch::Line(line) => stroke(sheet, line, &[left, left + SWATCH * Vec2::X]),
            Swatch::Clipped => clip_mark(sheet, left + Vec2::new(SWATCH / 2.0, 4.0)),
        }
        bottom = bottom.max(at.y + sheet.place(block, at + INDENT * Vec2::X));
        at.x += width + 8.0;
    }
    bottom
}

/// Joins the points in the look of a line.
pub(super) fn stroke(sheet: &mut Sheet, line: &Line, points: &[Vec2]) {
    let dashes = (0..line.pattern).flat_map(|turn| [if turn == 0 { 5.0 } else { 1.5 }, 2.5]);
    let width = if line.is_emphasised { 1.8 } else { 1.1 };
    sheet.line(points, line.colour, width, &Vec::from_iter(dashes));
}

/// An arrowhead that points down, to values below an axis.
pub(super) fn clip_mark(sheet: &mut Sheet, tip: Vec2) {
    sheet.area(&[tip, tip + Vec2::new(-4.5, -8.0), tip + Vec2::new(4.5, -8.0)], INK, 1.0);
}
