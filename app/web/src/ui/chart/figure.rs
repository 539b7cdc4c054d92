//! A chart as a figure, and the rule for its axes that it shares with figures.

use rollick_core::figure::{self, COLOURS, Extent, INK, MUTED, Point};

use super::{Line, Style};
use crate::ui::colours;

impl Line {
    fn figure_points(&self) -> impl Iterator<Item = Point> {
        self.points.iter().copied().map(Point::from)
    }

    /// A figure is for white paper, so it has the colours of the light scheme.
    pub(super) fn in_figure(&self) -> figure::Line {
        let Style { label, colour, emphasised, dashed, apart, .. } = self.style.clone();
        let colour = match colour {
            "--evaluation" => COLOURS[0],
            "--training" => COLOURS[1],
            "--muted" => MUTED,
            _ => (0..COLOURS.len())
                .find(|at| colours::of_term(*at) == colour)
                .map_or(INK, figure::colour_of),
        };
        let (pattern, points) = (dashed.into(), self.figure_points().collect());
        figure::Line { label, colour, pattern, is_emphasised: emphasised, is_apart: apart, points }
    }
}

/// The extents of the left axis and the right one, for the part of the lines that is shown.
pub(super) fn extents(lines: &[Line], zoom: Option<[f64; 2]>) -> [Option<Extent>; 2] {
    let is_shown = |point: &Point| zoom.is_none_or(|[from, to]| (from..=to).contains(&point.x));
    [false, true].map(|apart| {
        let own = lines.iter().filter(|line| line.style.apart == apart);
        Extent::of(&Vec::from_iter(own.flat_map(Line::figure_points).filter(is_shown)))
    })
}
