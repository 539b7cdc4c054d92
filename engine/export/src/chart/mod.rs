//! Lays figures out on a sheet. Text comes to about 7 points where a wide figure fills a paper's
//! page, or a single panel one of two columns.

mod axis;
mod comparison;
mod heat;
mod legend;
mod panel;

use std::collections::BTreeSet;

use glam::Vec2;
use rollick_core::figure::{Curves, Figure, Format};

use crate::sheet::{Anchor, Look, Sheet};
use crate::text::{Fallback, reads_right_to_left};

/// The room that is left round a figure.
const MARGIN: f32 = 10.0;
const GRID: u32 = 0xe3e5ea;
const TITLE: Look = Look::new(16.0, Anchor::Left);
const HEADING: Look = Look::new(14.0, Anchor::Left);
const LEFT: Look = Look::new(12.0, Anchor::Left);
const MIDDLE: Look = Look::new(12.0, Anchor::Middle);
const RIGHT: Look = Look::new(12.0, Anchor::Right);
const MOST_COLUMNS: usize = 3;

pub struct Drawn {
    pub bytes: Vec<u8>,
    /// No font has these characters, so they are shown as boxes.
    pub missing: BTreeSet<char>,
}

pub fn draw(figure: &Figure, format: Format, fallback: Fallback) -> Drawn {
    let mut sheet = Sheet::new(fallback);
    let corner = match figure {
        Figure::Curves(all) => curves(&mut sheet, all),
        Figure::HeatMap(map) => heat::draw(&mut sheet, map),
        Figure::Comparison(comparison, numbers) => {
            comparison::draw(&mut sheet, comparison, numbers)
        }
        Figure::Robustness(grid) => heat::draw(&mut sheet, &heat::of_robustness(grid)),
    };
    Drawn { bytes: sheet.encode(corner + MARGIN, format), missing: sheet.missing() }
}

/// Like every layout, it starts at the margin and returns its bottom right corner.
fn curves(sheet: &mut Sheet, Curves { title: name, panels, note: words }: &Curves) -> Vec2 {
    const GAP: f32 = 14.0;
    let size = if panels.len() == 1 { Vec2::new(420.0, 220.0) } else { Vec2::new(254.0, 170.0) };
    let right = MARGIN + (size.x + GAP) * panels.len().clamp(1, MOST_COLUMNS) as f32 - GAP;
    let mut top = title(sheet, name, right);
    for row in panels.chunks(MOST_COLUMNS) {
        let corner = |column| Vec2::new(MARGIN + (size.x + GAP) * column as f32, top);
        let drawn = row.iter().enumerate().map(|(at, it)| panel::draw(sheet, it, corner(at), size));
        top = drawn.fold(top, f32::max) + GAP;
    }
    note(sheet, words, Vec2::new(right, top - GAP))
}

/// Returns the y at which the rest of the figure starts.
fn title(sheet: &mut Sheet, text: &str, right: f32) -> f32 {
    let block = sheet.block(text, TITLE, right - MARGIN, 3);
    MARGIN + sheet.place(block, Vec2::splat(MARGIN)) + if text.is_empty() { 0.0 } else { 6.0 }
}

/// Writes below what ends at this corner, and returns the new corner.
fn note(sheet: &mut Sheet, text: &str, corner: Vec2) -> Vec2 {
    let look = Look { is_sentence: true, ..LEFT };
    let block = sheet.block(&with_names_apart(&text.replace('`', "")), look, corner.x - MARGIN, 8);
    let top = corner.y + if text.is_empty() { 0.0 } else { 5.0 };
    corner.with_y(top + sheet.place(block, Vec2::new(MARGIN, top)))
}

/// Isolates each quoted name that reads from the right, so that its words keep their order.
fn with_names_apart(sentence: &str) -> String {
    let isolate = |part: &str| match part.split_once('”') {
        Some((name, rest)) if reads_right_to_left(name) => format!("\u{2067}{name}\u{2069}”{rest}"),
        _ => part.into(),
    };
    Vec::from_iter(sentence.split('“').map(isolate)).join("“")
}
