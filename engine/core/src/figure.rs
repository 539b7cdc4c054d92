//! What a figure shows, and the rules that figures share with the page's charts.

use serde::{Deserialize, Serialize};

use crate::compare::Comparison;
use crate::metrics::Spread;
use crate::robustness::Robustness;

/// Colours are 0xRRGGBB. These are the page's `--term-0` to `--term-5`, in its light scheme.
pub const COLOURS: [u32; 6] = [0x0072b2, 0xd98c00, 0xc0639a, 0x009e73, 0xd55e00, 0x3f9fd6];
pub const INK: u32 = 0x1d2230;
pub const MUTED: u32 = 0x5d667c;

/// The colour of a variant, by its number in the sweep, or of a term, by its place in the reward.
pub fn colour_of(number: usize) -> u32 {
    COLOURS[number % COLOURS.len()]
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Svg,
    Pdf,
    Png,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Svg, Self::Pdf, Self::Png];

    /// In any case, it is also the extension of its files.
    pub fn name(self) -> &'static str {
        ["SVG", "PDF", "PNG"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Figure {
    Curves(Curves),
    HeatMap(HeatMap),
    /// Each variant has a number, which gives it its colour.
    Comparison(Comparison, Vec<usize>),
    Robustness(Robustness),
}

/// The title and the note may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Curves {
    pub title: String,
    pub panels: Vec<Panel>,
    pub note: String,
}

/// One pair of axes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Panel {
    pub title: String,
    /// What the x axis counts.
    pub unit: String,
    /// The first is drawn on top.
    pub lines: Vec<Line>,
    /// Where to draw vertical marks.
    pub marks: Vec<f64>,
    /// The x axis runs from 0 to at least this, unless it is zoomed.
    pub span: f64,
    pub zoom: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub label: String,
    pub colour: u32,
    /// A line is solid at 0 and dashed at 1. Each further one adds a dot between the dashes.
    pub pattern: usize,
    pub is_emphasised: bool,
    /// It has a scale of its own, on the right.
    pub is_apart: bool,
    /// They are in rising order of x. One whose mean is not finite leaves a gap.
    pub points: Vec<Point>,
}

/// A point of a line, with the edges of its band.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl From<(f64, Spread)> for Point {
    fn from((x, Spread { mean, low, high }): (f64, Spread)) -> Self {
        Self { x, mean, low, high }
    }
}

/// Scores over one or two settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeatMap {
    pub title: String,
    pub across: Side,
    pub up: Option<Side>,
    /// They run across first, from the lowest row up.
    pub tiles: Vec<Tile>,
    /// What the scores are.
    pub measure: String,
    pub note: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tile {
    pub score: Option<f64>,
    pub has_failed: bool,
    /// Those that are marked make up a rectangle, which is outlined.
    pub is_marked: bool,
}

/// The values that a y axis must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
    /// The lowest untrained value, if it is left below the axis.
    pub clipped: Option<f64>,
}

impl Extent {
    /// An untrained value is clipped if it is this many times the trained values' range below them.
    const FAR: f64 = 3.0;

    /// A point at x = 0 is untrained, and no other is ever clipped. Nor is one that lies above the
    /// rest, since the fall from it may be a collapse.
    pub fn of(points: &[Point]) -> Option<Self> {
        let trained = || points.iter().filter(|point| point.x > 0.0 && point.mean.is_finite());
        let [first, last] = range(trained().map(|point| point.x));
        let [low, high] = range(trained().flat_map(values));
        // Fewer than three moments, or a level line, have no shape that could be flattened.
        let has_shape = low < high && trained().any(|point| first < point.x && point.x < last);
        let floor = if has_shape { low - Self::FAR * (high - low) } else { f64::MIN };

        let all = || points.iter().flat_map(values);
        let ([lowest, _], [low, high]) = (range(all()), range(all().filter(|y| *y >= floor)));
        (low <= high).then_some(Self { low, high, clipped: (lowest < low).then_some(lowest) })
    }
}

fn values(point: &Point) -> [f64; 3] {
    [point.mean, point.low, point.high]
}

/// The least and the greatest of those that are finite. Without any, both are NaN.
pub fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.filter(|value| value.is_finite()).fold([f64::NAN; 2], widen)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extent(from: u32, values: &[f64]) -> (f64, f64, Option<f64>) {
        let point = |(x, &y): (u32, &f64)| Point { x: x.into(), mean: y, low: y, high: y };
        let extent = Extent::of(&Vec::from_iter((from..).zip(values).map(point))).unwrap();
        (extent.low, extent.high, extent.clipped)
    }

    #[test]
    fn a_far_untrained_point_is_clipped_and_a_near_one_is_not() {
        assert_eq!(extent(0, &[-900.0, 1.0, f64::NAN, 3.0, 5.0]), (1.0, 5.0, Some(-900.0)));
        assert_eq!(extent(0, &[-9.0, 1.0, 3.0, 5.0]), (-9.0, 5.0, None));
        assert_eq!(Extent::of(&[]), None);
    }

    #[test]
    fn a_collapse_is_never_clipped() {
        assert_eq!(extent(0, &[-900.0, 1.0, 5.0, -800.0, 4.0]), (-900.0, 5.0, None));
        assert_eq!(extent(0, &[900.0, 1.0, 3.0, 5.0]), (1.0, 900.0, None));
        assert_eq!(extent(1, &[-900.0, 1.0, 3.0, 5.0]), (-900.0, 5.0, None));
    }

    #[test]
    fn nothing_is_clipped_for_a_curve_with_no_shape() {
        assert_eq!(extent(0, &[9.0, 500.0, 500.0, 500.0]), (9.0, 500.0, None));
        assert_eq!(extent(0, &[9.0, 499.0, 500.0]), (9.0, 500.0, None));
    }
}
