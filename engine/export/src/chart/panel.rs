//! One pair of axes, with its lines.

use glam::{DVec2, Vec2};
use rollick_core::metrics::Spread;
use rollick_core::number::compact;

use crate::sheet::Sheet;

pub(super) const GRID: u32 = 0xe5e2da;
const MARK: u32 = 0x5d667c;
pub(super) const SIZE: Vec2 = Vec2::new(400.0, 300.0);
/// The plot within the panel. Its legend goes below.
const TOP_LEFT: Vec2 = Vec2::new(58.0, 34.0);
const BOTTOM_RIGHT: Vec2 = Vec2::new(380.0, 256.0);
pub(super) const LEGEND_ROW: f32 = 17.0;

pub(super) struct Line {
    pub(super) label: String,
    pub(super) colour: u32,
    /// By steps.
    pub(super) points: Vec<(f64, Spread)>,
}

pub(super) struct Panel<'a> {
    pub(super) title: &'a str,
    pub(super) lines: Vec<Line>,
}

impl Panel<'_> {
    /// With a dashed line at each of `marks`.
    pub(super) fn draw(&self, sheet: &mut Sheet, corner: Vec2, marks: &[f64]) {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let last = points().map(|(x, _)| *x).fold(1.0, f64::max);
        let least = points().map(|(_, y)| y.low).reduce(f64::min).unwrap_or(0.0);
        let most = points().map(|(_, y)| y.high).reduce(f64::max).unwrap_or(1.0);
        let [least, most] = with_margins(least, most);
        let (low, high) = (DVec2::new(0.0, least), DVec2::new(last, most));
        let place = |x: f64, y: f64| {
            let share = ((DVec2::new(x, y) - low) / (high - low)).as_vec2();
            corner + TOP_LEFT + (BOTTOM_RIGHT - TOP_LEFT) * Vec2::new(share.x, 1.0 - share.y)
        };

        sheet.text(self.title, corner + Vec2::new(TOP_LEFT.x, 22.0), 0.0, 15.0);
        for y in ticks(low.y, high.y) {
            sheet.line(&[place(low.x, y), place(high.x, y)], GRID, 1.0, false);
            sheet.text(&compact(y), place(low.x, y) + Vec2::new(-8.0, 4.0), 1.0, 12.0);
        }
        for x in ticks(low.x, high.x) {
            sheet.text(&compact(x), place(x, low.y) + 17.0 * Vec2::Y, 0.5, 12.0);
        }
        sheet.text("steps", place(high.x / 2.0, low.y) + 34.0 * Vec2::Y, 0.5, 12.0);
        for &x in marks.iter().filter(|x| **x <= last) {
            sheet.line(&[place(x, low.y), place(x, high.y)], MARK, 1.0, true);
        }
        for (row, Line { label, colour, points }) in self.lines.iter().enumerate() {
            let tops = points.iter().map(|(x, y)| place(*x, y.high));
            let bottoms = points.iter().map(|(x, y)| place(*x, y.low));
            let means = points.iter().map(|(x, y)| place(*x, y.mean));
            sheet.area(&Vec::from_iter(tops.chain(bottoms.rev())), *colour, 0.18);
            sheet.line(&Vec::from_iter(means), *colour, 1.8, false);

            let key = corner + Vec2::new(TOP_LEFT.x, SIZE.y + LEGEND_ROW * row as f32 + 4.0);
            sheet.line(&[key, key + 14.0 * Vec2::X], *colour, 3.0, false);
            sheet.text(label, key + Vec2::new(22.0, 4.0), 0.0, 12.0);
        }
    }
}

/// Returns the ends of an axis that shows these values with a little room around them.
pub(super) fn with_margins(least: f64, most: f64) -> [f64; 2] {
    let margin = 0.05 * (most - least).max(0.1 * most.abs()).max(1e-6);
    [least - margin, most + margin]
}

/// A few round numbers between two others.
pub(super) fn ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let rough = (high - low) / 6.0;
    let power = 10f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0) * power;
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(move |times| times as f64 * step)
}
