//! Scores over one or two settings, as a heat map.

use glam::Vec2;
use rollick_core::figure::{HeatMap, INK, Side, Tile, range};
use rollick_core::number::{compact, exact};
use rollick_core::robustness::{self, Robustness};

use super::axis::{Axis, with_minus};
use super::{GRID, LEFT, MARGIN, MIDDLE, RIGHT, note, title};
use crate::sheet::{Block, Look, Sheet};

const MARKED: u32 = 0xe8562a;
/// The least room in which a number is written.
const LEGIBLE: Vec2 = Vec2::new(40.0, 16.0);
const MOST_SIZE: Vec2 = Vec2::new(680.0, 480.0);
const MOST_LABEL_WIDTH: f32 = 150.0;
const UPWARD: Look = Look { is_upward: true, ..MIDDLE };

pub(super) fn of_robustness(grid: &Robustness) -> HeatMap {
    let side = |axis: &robustness::Axis| Side {
        name: axis.param.clone(),
        values: axis.values.iter().map(|value| with_minus(&exact(*value))).collect(),
    };
    let tile = |(point, score): (usize, &Option<f32>)| Tile {
        score: score.map(f64::from),
        has_failed: score.is_none(),
        is_marked: grid.is_trained(point),
    };
    let tiles: Vec<_> = grid.scores.iter().enumerate().map(tile).collect();
    let marks = match tiles.iter().any(|tile| tile.is_marked) {
        true => "A frame marks the training range, or the point nearest to it.",
        false => "The training range lies outside this grid.",
    };
    HeatMap {
        title: "Score by parameters".into(),
        across: side(&grid.axes[0]),
        up: grid.axes.get(1).map(side),
        tiles,
        measure: "mean score".into(),
        note: format!("{marks} {}", grid.describe()),
    }
}

pub(super) fn draw(sheet: &mut Sheet, map: &HeatMap) -> Vec2 {
    let labels = |side: &Side, look| -> Vec<_> {
        side.values.iter().map(|value| sheet.block(value, look, MOST_LABEL_WIDTH, 2)).collect()
    };
    let columns = labels(&map.across, MIDDLE);
    let rows = map.up.as_ref().map_or(Vec::new(), |up| labels(up, RIGHT));
    let most = |labels: &[Block], of: fn(&Block) -> f32| labels.iter().map(of).fold(0.0, f32::max);
    let label = Vec2::new(most(&columns, Block::width) + 6.0, most(&rows, Block::height).max(16.0));
    let counts = Vec2::new(columns.len() as f32, rows.len().max(1) as f32);
    let least = Vec2::new(300.0, if rows.is_empty() { 80.0 } else { 150.0 });
    let size = (counts * label.max(Vec2::new(46.0, 30.0))).clamp(least, MOST_SIZE);
    let left = MARGIN + if rows.is_empty() { 0.0 } else { 30.0 + most(&rows, Block::width) };
    let top = title(sheet, &map.title, left + size.x) + 4.0;
    let (cell, bottom) = (size / counts, top + size.y);
    let at = |column: f32, row: f32| Vec2::new(left + cell.x * column, bottom - cell.y * row);

    let scores = range(map.tiles.iter().filter_map(|tile| tile.score));
    tiles(sheet, map, scores, at);
    let right = key(sheet, &map.measure, scores, left + size.x + 14.0, [bottom, top]);

    let (strides, mut below) = ((label / cell).ceil().as_usizevec2(), 0.0_f32);
    for (column, label) in columns.into_iter().enumerate().step_by(strides.x) {
        below = below.max(sheet.place(label, at(column as f32 + 0.5, 0.0) + 4.0 * Vec2::Y));
    }
    for (row, label) in rows.into_iter().enumerate().step_by(strides.y) {
        let offset = Vec2::new(6.0, label.height() / 2.0);
        sheet.place(label, at(0.0, row as f32 + 0.5) - offset);
    }
    if let Some(up) = &map.up {
        let name = sheet.block(&up.name, UPWARD, size.y + 40.0, 1);
        sheet.place(name, Vec2::new(MARGIN, top.midpoint(bottom)));
    }
    let (name, y) = (sheet.block(&map.across.name, MIDDLE, size.x, 2), bottom + below + 7.0);
    let end = y + sheet.place(name, Vec2::new(left + size.x / 2.0, y));
    note(sheet, &map.note, Vec2::new(right, end))
}

/// `at` gives the bottom left corner of a column and a row.
fn tiles(sheet: &mut Sheet, map: &HeatMap, [low, high]: [f64; 2], at: impl Fn(f32, f32) -> Vec2) {
    let width = map.across.values.len();
    let corners = |place: usize| {
        let (column, row) = ((place % width) as f32, (place / width) as f32);
        (at(column, row), at(column + 1.0, row + 1.0))
    };
    for (place, Tile { score, has_failed, .. }) in map.tiles.iter().enumerate() {
        let share = score.map(|score| if high > low { (score - low) / (high - low) } else { 0.5 });
        let (from, to) = corners(place);
        let inset = ((to - from) / 8.0).clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        sheet.rectangle(from + inset, to - inset, share.map_or(GRID, shade), 1.0);
        if (to - from).abs().cmpge(LEGIBLE).all() {
            let colour = if share.is_some_and(|share| share < 0.55) { 0xffffff } else { INK };
            let number = score.map(|score| with_minus(&compact(score))).unwrap_or_default();
            let text = number + if *has_failed { " ×" } else { "" };
            sheet.text(&text, Look { colour, ..MIDDLE }, from.midpoint(to));
        }
    }
    let is_marked = |tile: &Tile| tile.is_marked;
    let (first, last) =
        (map.tiles.iter().position(is_marked), map.tiles.iter().rposition(is_marked));
    if let Some(((from, _), (_, to))) = first.map(corners).zip(last.map(corners)) {
        // The first side is drawn again, so that the last corner is joined too.
        let frame = [from, from.with_x(to.x), to, to.with_x(from.x), from, from.with_x(to.x)];
        sheet.line(&frame, MARKED, 2.5, &[]);
    }
}

/// Draws the scale of colours from `left`, and returns the x at which it ends.
fn key(sheet: &mut Sheet, name: &str, ends: [f64; 2], left: f32, places: [f32; 2]) -> f32 {
    const SHADES: u8 = 64;
    let (mut right, [bottom, top]) = (left + 12.0, places);
    if ends[0] < ends[1] {
        // Each shade runs on under the next, so that no viewer shows a seam between them.
        for share in (0..SHADES).map(|step| f32::from(step) / f32::from(SHADES)) {
            let from = Vec2::new(left, bottom + share * (top - bottom));
            let to = Vec2::new(right, (from.y + 2.0 * (top - bottom) / f32::from(SHADES)).max(top));
            sheet.rectangle(from, to, shade(share.into()), 1.0);
        }
        for (y, text) in (Axis { ends, places }).ticks(20.0) {
            right = right.max(left + 16.0 + sheet.block(&text, LEFT, 200.0, 1).width());
            sheet.text(&text, LEFT, Vec2::new(left + 16.0, y));
        }
    }
    let name = sheet.block(name, UPWARD, f32::INFINITY, 1);
    right + 2.0 + sheet.place(name, Vec2::new(right + 2.0, top.midpoint(bottom)))
}

fn shade(share: f64) -> u32 {
    let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(share);
    u32::from_be_bytes([0, r, g, b])
}
