//! Paints one side of a finite world's map, as cells or as bars.

use glam::{DVec2, IVec2};
use rollick_core::Environment;
use rollick_core::number::{compact, rounded, significant};
use rollick_core::scene::{Role, Theme};
use web_sys::CanvasRenderingContext2d;

use super::slice::Slice;
use super::table::{Entry, Side, Table};
use crate::stage::map::reading::share;
use crate::stage::map::shading::of_choice;
use crate::ui::colours::{css, ink_on, of_value};

/// The way that each choice points on the screen, if all are on arrow keys or on none.
pub(super) fn arrows(environment: &Environment) -> Option<Vec<DVec2>> {
    let way = |key: Option<&str>| match key {
        Some("ArrowLeft") => Some(DVec2::NEG_X),
        Some("ArrowRight") => Some(DVec2::X),
        Some("ArrowUp") => Some(DVec2::NEG_Y),
        Some("ArrowDown") => Some(DVec2::Y),
        Some(_) => None,
        None => Some(DVec2::ZERO),
    };
    let ways = environment.choices.values().map(|choice| way(choice.key.as_deref()));
    let ways: Vec<_> = ways.collect::<Option<_>>()?;
    (ways.iter().filter(|way| **way == DVec2::ZERO).count() <= 1).then_some(ways)
}

pub(super) fn mistake_colour(theme: Theme) -> u32 {
    theme.colour(Role::Body)
}

pub(super) struct Drawing<'a> {
    pub(super) context: CanvasRenderingContext2d,
    /// In pixels.
    pub(super) size: DVec2,
    pub(super) theme: Theme,
    pub(super) environment: &'a Environment,
    pub(super) slice: &'a Slice,
    /// The ends of the scale, if values are shown and not actions.
    pub(super) values: Option<[f32; 2]>,
}

impl Drawing<'_> {
    pub(super) fn cells(&self, table: &Table, side: Side) {
        self.context.set_text_align("center");
        self.context.set_text_baseline("middle");
        self.ground();
        let arrows = arrows(self.environment);
        for (cell, entry) in self.entries(table, side) {
            let (corner, size) = self.frame(cell);
            let middle = corner + size / 2.0;
            match (self.values, &arrows) {
                (Some(ends), _) => {
                    let colour = of_value(share(entry.value, ends, side.reading()));
                    self.fill(corner, size, colour, 1.0);
                    self.write(&short(entry.value, ends), middle, 0.34, ink_on(colour), 1.0);
                }
                (None, Some(ways)) => {
                    let is_alone = entry.choices.len() == 1;
                    self.context.set_stroke_style_str(&css(self.ink(&entry)));
                    self.context.set_global_alpha(1.0);
                    for choice in &entry.choices {
                        self.arrow(middle, ways[*choice], is_alone, entry.is_mistake);
                    }
                }
                (None, None) => {
                    let stripe = size / DVec2::new(entry.choices.len() as f64, 1.0);
                    for (at, choice) in (0..).zip(&entry.choices) {
                        let corner = corner + DVec2::X * stripe * f64::from(at);
                        self.fill(corner, stripe, of_choice(*choice), 1.0);
                    }
                    if entry.is_mistake {
                        self.write("×", middle, 0.6, 0xffffff, 1.0);
                    }
                }
            }
        }
    }

    /// An action's bar reaches the middle of that choice's band.
    pub(super) fn bars(&self, table: &Table, side: Side) {
        let count = self.environment.choices.len();
        let height_of = |choice: usize| (choice as f32 + 0.5) / count as f32;
        for choice in (0..count).filter(|_| self.values.is_none()) {
            let corner = DVec2::new(0.0, self.size.y * f64::from(1.0 - height_of(choice))).round();
            self.fill(corner, self.size.with_y(1.0), self.theme.colour(Role::Structure), 0.3);
        }
        for (cell, entry) in self.entries(table, side) {
            let (corner, size) = self.frame(cell);
            let bar = |height: f32, colour: u32, opacity: f64| {
                let top = DVec2::Y * (size.y * f64::from(1.0 - height)).round();
                self.fill(corner + top, size - top, colour, opacity);
            };
            let Some(ends) = self.values else {
                let colour =
                    if entry.is_mistake { mistake_colour(self.theme) } else { self.theme.crowd };
                for (tie, choice) in entry.choices.iter().enumerate() {
                    bar(height_of(*choice), colour, if tie == 0 { 1.0 } else { 0.35 });
                }
                continue;
            };
            let share = share(entry.value, ends, side.reading());
            bar(share.max(0.01), of_value(share), 1.0);
        }
    }

    fn entries(&self, table: &Table, side: Side) -> impl Iterator<Item = (IVec2, Entry)> {
        self.slice.states().filter_map(move |(cell, state)| Some((cell, table.entry(side, state)?)))
    }

    fn ground(&self) {
        let Some(grid) = &self.environment.grid else { return };
        for (cell, kind) in self.slice.ground() {
            let ((corner, size), declared) = (self.frame(cell), &grid.cells[kind]);
            let opacity = if kind == 0 { 0.7 } else { 0.4 };
            self.fill(corner, size, self.theme.colour(declared.role), opacity);
            // In a state's cell, the middle is the arrow's.
            let (at, height) =
                if self.slice.state_at(cell).is_some() { (0.17, 0.28) } else { (0.52, 0.42) };
            if kind > 0 {
                let (symbol, ink) = (declared.symbol().to_string(), self.theme.colour(Role::Limb));
                self.write(&symbol, corner + at * size, height, ink, 0.6);
            }
        }
    }

    fn ink(&self, entry: &Entry) -> u32 {
        if entry.is_mistake { mistake_colour(self.theme) } else { self.theme.colour(Role::Limb) }
    }

    /// The top left corner and the size, with a gap between cells that are large enough.
    fn frame(&self, cell: IVec2) -> (DVec2, DVec2) {
        let flipped = IVec2::new(cell.x, self.slice.size.y - 1 - cell.y);
        let [from, to] = [flipped, flipped + 1]
            .map(|at| (at.as_dvec2() * self.size / self.slice.size.as_dvec2()).round());
        let gap = if self.side() > 8.0 { 1.0 } else { 0.0 };
        (from, (to - from - gap).max(DVec2::ONE))
    }

    /// Of a cell, in pixels.
    fn side(&self) -> f64 {
        (self.size / self.slice.size.as_dvec2()).min_element()
    }

    fn fill(&self, corner: DVec2, size: DVec2, colour: u32, opacity: f64) {
        self.context.set_global_alpha(opacity);
        self.context.set_fill_style_str(&css(colour));
        self.context.fill_rect(corner.x, corner.y, size.x, size.y);
    }

    /// `height` is a share of a cell. Text that would be too small to read is left out.
    fn write(&self, text: &str, middle: DVec2, height: f64, colour: u32, opacity: f64) {
        let height = height * self.side();
        if height >= 7.0 {
            self.context.set_global_alpha(opacity);
            self.context.set_font(&format!("600 {height:.0}px system-ui, sans-serif"));
            self.context.set_fill_style_str(&css(colour));
            let width = 0.9 * self.side();
            drop(self.context.fill_text_with_max_width(text, middle.x, middle.y, width));
        }
    }

    /// Tied arrows fan out from the middle. A mistake is thinner, so that colour is not its only sign.
    fn arrow(&self, middle: DVec2, way: DVec2, is_alone: bool, is_mistake: bool) {
        let (context, reach) = (&self.context, way * self.side());
        let (tail, tip, barb) = if is_alone { (-0.24, 0.26, 0.17) } else { (0.0, 0.36, 0.11) };
        let stroke = if is_mistake { 0.05 } else { 0.075 };
        let width = if way == DVec2::ZERO { 0.24 } else { stroke };
        let tip = middle + tip * reach;
        context.set_line_cap("round");
        context.set_line_width(width * self.side());
        context.begin_path();
        let (left, right) = (reach.perp() - reach, -(reach.perp() + reach));
        for end in [middle + tail * reach, tip + barb * left, tip + barb * right] {
            // A line of no length would not be drawn.
            context.move_to(tip.x + 0.01, tip.y);
            context.line_to(end.x, end.y);
        }
        context.stroke();
    }
}

/// With about two digits, as the largest value has them.
fn short(value: f32, [low, high]: [f32; 2]) -> String {
    match low.abs().max(high.abs()) {
        0.1..2.0 => format!("{value:.2}"),
        2.0..20.0 => format!("{value:.1}"),
        20.0..1e4 => format!("{value:.0}"),
        1e4.. => compact(rounded(value.into(), 2)),
        _ => significant(value.into(), 2),
    }
}
