//! One pair of axes, with its lines.

use glam::Vec2;
use rollick_core::figure::{Extent, Line, MUTED, Panel, Point};
use rollick_core::number::compact;

use super::axis::{Axis, with_margins, with_minus};
use super::legend::{self, Swatch, clip_mark, stroke};
use super::{GRID, HEADING, LEFT, MIDDLE, RIGHT};
use crate::sheet::Sheet;

/// A y axis.
struct Scale {
    axis: Axis,
    ticks: Vec<(f32, String)>,
    /// The room that the ticks' texts take.
    width: f32,
    clipped: Option<f64>,
}

impl Scale {
    fn new(sheet: &Sheet, points: &[Point], places: [f32; 2]) -> Self {
        let Extent { low, high, clipped } =
            Extent::of(points).unwrap_or(Extent { low: 0.0, high: 1.0, clipped: None });
        let axis = Axis { ends: with_margins([low, high]), places };
        let ticks = axis.ticks(24.0);
        let widths = ticks.iter().map(|(_, text)| sheet.block(text, LEFT, 200.0, 1).width());
        Self { axis, width: widths.fold(20.0, f32::max) + 6.0, ticks, clipped }
    }
}

/// `size` is the panel's width, and the height between its axes' ends. Returns the y at which it ends.
pub(super) fn draw(sheet: &mut Sheet, panel: &Panel, corner: Vec2, size: Vec2) -> f32 {
    let last = panel.lines.iter().filter_map(|line| line.points.last());
    let end = last.map(|point| point.x).fold(panel.span, f64::max);
    let ends = panel.zoom.unwrap_or([0.0, if end > 0.0 { end } else { 1.0 }]);
    let shown: Vec<_> = panel.lines.iter().map(|line| (line, within(&line.points, ends))).collect();

    let heading = sheet.block(&panel.title, HEADING, size.x, 2);
    let top = corner.y + sheet.place(heading, corner) + 8.0;
    let bottom = top + size.y;
    let scales = [false, true].map(|is_apart| {
        let own = shown.iter().filter(|(line, _)| line.is_apart == is_apart);
        Scale::new(sheet, &Vec::from_iter(own.flat_map(|(_, it)| it).copied()), [bottom, top])
    });
    let has_right_axis = panel.lines.iter().any(|line| line.is_apart);
    let left = corner.x + scales[0].width;
    let right = corner.x + size.x - if has_right_axis { scales[1].width } else { 12.0 };
    let across = Axis { ends, places: [left, right] };

    for (y, text) in &scales[0].ticks {
        sheet.line(&[Vec2::new(left, *y), Vec2::new(right, *y)], GRID, 0.75, &[]);
        sheet.text(text, RIGHT, Vec2::new(left - 6.0, *y));
    }
    for (y, text) in scales[1].ticks.iter().filter(|_| has_right_axis) {
        sheet.line(&[Vec2::new(right, *y), Vec2::new(right + 3.0, *y)], MUTED, 0.75, &[]);
        sheet.text(text, LEFT, Vec2::new(right + 6.0, *y));
    }
    for (x, text) in across.ticks(40.0) {
        sheet.line(&[Vec2::new(x, bottom), Vec2::new(x, bottom + 3.0)], MUTED, 0.75, &[]);
        sheet.text(&text, MIDDLE, Vec2::new(x, bottom + 12.0));
    }
    let frame = [(left, top), (left, bottom), (right, bottom), (right, top)].map(Vec2::from);
    sheet.line(&frame[..3 + usize::from(has_right_axis)], MUTED, 0.75, &[]);
    sheet.text(&panel.unit, MIDDLE, Vec2::new(left.midpoint(right), bottom + 28.0));
    for mark in panel.marks.iter().filter(|mark| (ends[0]..=ends[1]).contains(*mark)) {
        let x = across.place(*mark);
        sheet.line(&[Vec2::new(x, bottom), Vec2::new(x, top)], MUTED, 0.75, &[3.0, 3.0]);
    }
    lines(sheet, &shown, across, &scales);

    let mut entries: Vec<_> =
        panel.lines.iter().map(|line| (Swatch::Line(line), line.label.clone())).collect();
    for (scale, side) in scales.iter().zip(["", " (right)"]) {
        let Some(lowest) = scale.clipped.map(|it| with_minus(&compact(it))) else { continue };
        clip_mark(sheet, Vec2::new(left, bottom + 3.0));
        entries.push((Swatch::Clipped, format!("Untrained: down to {lowest}{side}")));
    }
    legend::draw(sheet, &entries, corner.with_y(bottom + 40.0), size.x)
}

/// Every band lies under every line, and the first line is on top.
fn lines(sheet: &mut Sheet, shown: &[(&Line, Vec<Point>)], across: Axis, scales: &[Scale; 2]) {
    let mut strokes = Vec::new();
    for (line, points) in shown.iter().rev() {
        let up = scales[usize::from(line.is_apart)].axis;
        let placed = |chain: Vec<[f64; 2]>| {
            let place = |[x, y]: [f64; 2]| Vec2::new(across.place(x), up.place(y));
            Vec::from_iter(above(&chain, up.ends[0]).into_iter().map(place))
        };
        let is_gap = |point: &Point| !(point.mean + point.low + point.high).is_finite();
        for stretch in points.split(is_gap) {
            if stretch.iter().any(|point| point.low < point.high) {
                let tops = stretch.iter().map(|point| [point.x, point.high]);
                let bottoms = stretch.iter().rev().map(|point| [point.x, point.low]);
                let ring = tops.clone().chain(bottoms).chain(tops.take(1));
                sheet.area(&placed(ring.collect()), line.colour, 0.16);
            }
            strokes.push((line, placed(stretch.iter().map(|it| [it.x, it.mean]).collect())));
        }
    }
    strokes.into_iter().for_each(|(line, points)| stroke(sheet, line, &points));
}

/// The part of a line between two values of x, with a new point where it crosses either.
fn within(points: &[Point], [from, to]: [f64; 2]) -> Vec<Point> {
    let crossing = |x: f64| {
        let [a, b] = points.array_windows().find(|[a, b]| a.x < x && x < b.x)?;
        let blend = |at_a: f64, at_b: f64| at_a + (at_b - at_a) * (x - a.x) / (b.x - a.x);
        let (low, high) = (blend(a.low, b.low), blend(a.high, b.high));
        Some(Point { x, mean: blend(a.mean, b.mean), low, high })
    };
    let inside = points.iter().copied().filter(|point| (from..=to).contains(&point.x));
    crossing(from).into_iter().chain(inside).chain(crossing(to)).collect()
}

/// The part of a chain of points that is not below a floor, with a new point where it crosses that.
fn above(chain: &[[f64; 2]], floor: f64) -> Vec<[f64; 2]> {
    let mut kept = Vec::from_iter(chain.first().copied().filter(|[_, y]| *y >= floor));
    for &[[x0, y0], [x1, y1]] in chain.array_windows() {
        if (y0 < floor) != (y1 < floor) {
            kept.push([x0 + (x1 - x0) * (floor - y0) / (y1 - y0), floor]);
        }
        kept.extend((y1 >= floor).then_some([x1, y1]));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_where_it_leaves_the_axes() {
        let point = |x: f64| Point { x, mean: 2.0 * x, low: x, high: 3.0 * x };
        assert_eq!(within(&[0.0, 4.0, 8.0].map(point), [1.0, 6.0]), [1.0, 4.0, 6.0].map(point));
        assert_eq!(above(&[[0.0, -6.0], [4.0, 2.0]], 0.0), [[3.0, 0.0], [4.0, 2.0]]);
    }
}
