//! Each variant's estimates, as bars over their intervals.

use glam::Vec2;
use rollick_core::compare::{Comparison, Summary};
use rollick_core::number::compact;
use rollick_core::scene::CATEGORIES;
use rollick_core::statistics::Estimate;

use super::panel::{GRID, ticks, with_margins};
use crate::sheet::{INK, Sheet};

const LABELS: f32 = 260.0;
const COLUMN: f32 = 230.0;
const GAP: f32 = 30.0;
const ROW: f32 = 26.0;
const TOP: f32 = 44.0;
const MOST_ROWS: usize = 40;

type Pick = fn(&Summary) -> Option<Estimate>;

/// The best is first.
pub fn comparison_plot(comparison: &Comparison) -> Vec<u8> {
    let columns: [(&str, Pick); 4] = [
        ("IQM, with a dot for each run", |variant| Some(variant.iqm)),
        ("Mean", |variant| Some(variant.mean)),
        ("Median", |variant| Some(variant.median)),
        ("Chance that the best beats it", |variant| variant.beaten),
    ];
    let mut rows: Vec<_> = comparison.variants.iter().collect();
    rows.sort_by_key(|variant| !variant.is_best);
    rows.sort_by(|a, b| b.iqm.value.total_cmp(&a.iqm.value));
    rows.truncate(MOST_ROWS);
    let scale = if comparison.is_pooled {
        " Each environment's scores are scaled from 0 to 1."
    } else {
        ""
    };
    let key = format!(
        "Bars are 95% bootstrap intervals, for {} of {} variants.{scale}",
        rows.len(),
        comparison.variants.len()
    );
    let notes: Vec<_> =
        [&comparison.verdict].into_iter().chain(&comparison.warnings).chain([&key]).collect();

    let bottom = TOP + ROW * rows.len() as f32;
    let size = Vec2::new(
        LABELS + (COLUMN + GAP) * columns.len() as f32,
        bottom + 40.0 + 18.0 * notes.len() as f32,
    );
    let mut sheet = Sheet::new(size);
    let middle = |row: usize| TOP + ROW * (row as f32 + 0.5);
    let scores = || rows.iter().flat_map(|variant| variant.scores.iter().copied());
    let (least, most) = (scores().fold(f64::MAX, f64::min), scores().fold(f64::MIN, f64::max));
    for (column, (title, pick)) in columns.into_iter().enumerate() {
        let [low, high] =
            if column == 3 { with_margins(0.0, 1.0) } else { with_margins(least, most) };
        let left = LABELS + (COLUMN + GAP) * column as f32;
        let at = |value: f64, y: f32| {
            Vec2::new(left + COLUMN * ((value - low) / (high - low)) as f32, y)
        };
        sheet.text(title, Vec2::new(left, TOP - 12.0), 0.0, 14.0);
        for tick in ticks(low, high) {
            sheet.line(&[at(tick, TOP), at(tick, bottom)], GRID, 1.0, false);
            sheet.text(&compact(tick), at(tick, bottom + 16.0), 0.5, 11.0);
        }
        for (row, variant) in rows.iter().enumerate() {
            let (Some(Estimate { value, low, high }), y) = (pick(variant), middle(row)) else {
                continue;
            };
            let colour = CATEGORIES[usize::from(variant.is_best)];
            sheet.rectangle(at(low, y - 7.0), at(high, y + 7.0), colour, 0.45);
            for score in variant.scores.iter().filter(|_| column == 0) {
                sheet.line(&[at(*score, y); 2], CATEGORIES[0], 3.0, false);
            }
            sheet.line(&[at(value, y - 8.0), at(value, y + 8.0)], INK, 1.8, false);
        }
    }
    for (row, variant) in rows.iter().enumerate() {
        let label = sheet.fitted(&variant.label, 12.0, LABELS - 24.0);
        sheet.text(&label, Vec2::new(LABELS - 12.0, middle(row) + 4.0), 1.0, 12.0);
    }
    for (row, note) in notes.into_iter().enumerate() {
        let note = sheet.fitted(note, 12.0, size.x - 40.0);
        sheet.text(&note, Vec2::new(20.0, bottom + 44.0 + 18.0 * row as f32), 0.0, 12.0);
    }
    sheet.to_png()
}
