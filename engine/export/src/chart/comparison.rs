//! Each variant's estimates, as bars over their intervals.

use glam::Vec2;
use rollick_core::compare::{Comparison, Summary};
use rollick_core::figure::{INK, MUTED, colour_of, range};
use rollick_core::statistics::Estimate;

use super::axis::{Axis, with_margins};
use super::{GRID, MARGIN, MIDDLE, RIGHT, note};
use crate::sheet::{Block, Look, Sheet};

const MOST_LABEL_WIDTH: f32 = 230.0;
const COLUMN: f32 = 136.0;
const GAP: f32 = 20.0;
const TOP: f32 = MARGIN + 38.0;
const MOST_ROWS: usize = 40;

type Pick = fn(&Summary) -> Option<Estimate>;

const COLUMNS: [(&str, Pick); 4] = [
    ("IQM", |variant| Some(variant.iqm)),
    ("Mean", |variant| Some(variant.mean)),
    ("Median", |variant| Some(variant.median)),
    ("Chance that the best beats it", |variant| variant.beaten),
];

/// The best is first. `numbers` give the variants their colours.
pub(super) fn draw(sheet: &mut Sheet, comparison: &Comparison, numbers: &[usize]) -> Vec2 {
    let mut rows: Vec<_> = comparison.variants.iter().zip(numbers).collect();
    rows.sort_by_key(|(variant, _)| !variant.is_best);
    rows.sort_by(|(a, _), (b, _)| b.iqm.value.total_cmp(&a.iqm.value));
    rows.truncate(MOST_ROWS);

    let label = |variant: &Summary| sheet.block(&variant.label, RIGHT, MOST_LABEL_WIDTH, 3);
    let labels: Vec<_> = rows.iter().map(|(variant, _)| label(variant)).collect();
    let start = MARGIN + labels.iter().map(Block::width).fold(0.0, f32::max);
    let height = labels.iter().map(Block::height).fold(16.0, f32::max) + 10.0;
    let (bottom, middle) =
        (TOP + height * rows.len() as f32, |row: usize| TOP + height * (row as f32 + 0.5));
    for (row, label) in labels.into_iter().enumerate() {
        let top = middle(row) - label.height() / 2.0;
        sheet.place(label, Vec2::new(start, top));
        // An interval may be too narrow to show its colour.
        sheet.dot(Vec2::new(start + 9.0, middle(row)), 4.0, colour_of(*rows[row].1), 1.0);
    }

    let scores = range(rows.iter().flat_map(|(variant, _)| variant.scores.iter().copied()));
    let mut right = start;
    for (column, (title, pick)) in COLUMNS.into_iter().enumerate() {
        let (left, is_chance) = (right + GAP, column == 3);
        right = left + COLUMN;
        let ends = with_margins(if is_chance { [0.0, 1.0] } else { scores });
        let (axis, centre) = (Axis { ends, places: [left, right] }, left.midpoint(right));
        let title = sheet.block(title, MIDDLE, COLUMN, 2);
        let top = TOP - 4.0 - title.height();
        sheet.place(title, Vec2::new(centre, top));
        for (x, text) in axis.ticks(28.0) {
            sheet.line(&[Vec2::new(x, TOP), Vec2::new(x, bottom)], GRID, 0.75, &[]);
            sheet.text(&text, MIDDLE, Vec2::new(x, bottom + 11.0));
        }
        sheet.line(&[Vec2::new(left, bottom), Vec2::new(right, bottom)], MUTED, 0.75, &[]);
        for (row, (variant, number)) in rows.iter().enumerate() {
            let at = |value: f64, down: f32| Vec2::new(axis.place(value), middle(row) + down);
            if is_chance && variant.is_best {
                sheet.text("the best", Look { colour: MUTED, ..MIDDLE }, at(0.75, 0.0));
            }
            let Some(Estimate { value, low, high }) = pick(variant) else { continue };
            sheet.rectangle(at(low, -7.0), at(high, 7.0), colour_of(**number), 0.75);
            for score in variant.scores.iter().filter(|_| column == 0) {
                sheet.dot(at(*score, 0.0), 1.8, INK, 0.6);
            }
            sheet.line(&[at(value, -9.0), at(value, 9.0)], INK, 1.2, &[]);
        }
    }

    let mut key = String::from("Bars are 95% bootstrap intervals, and each dot is a run.");
    if rows.len() < numbers.len() {
        key += &format!(" These are the best {} of {} variants.", rows.len(), numbers.len());
    }
    if comparison.is_pooled {
        key += " Each environment's scores are scaled from 0 to 1.";
    }
    let notes = [&comparison.verdict].into_iter().chain(&comparison.warnings).chain([&key]);
    notes.fold(Vec2::new(right, bottom + 24.0), |corner, text| note(sheet, text, corner))
}
