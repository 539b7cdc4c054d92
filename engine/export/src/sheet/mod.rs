//! Lines, areas and text on a white page, which each format draws in its own way. Lengths are in
//! CSS pixels, from the top left corner.

pub(crate) mod pdf;
pub(crate) mod png;
pub(crate) mod svg;

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::Vec2;
use rollick_core::figure::{Format, INK};
use tiny_skia::Transform;

use crate::text::{self, Fallback, Run, TextLine};

/// The distance between baselines, in ems.
const LEADING: f32 = 1.35;
/// An SVG is shown in the viewer's own font, which may be this much wider than the bundled one.
const SLACK: f32 = 1.14;

enum Mark {
    /// The dashes are lengths that are drawn and left out by turns.
    Line {
        points: Vec<Vec2>,
        colour: u32,
        width: f32,
        dashes: Vec<f32>,
    },
    Area {
        outline: Vec<Vec2>,
        colour: u32,
        opacity: f32,
    },
    Text(Text),
}

struct Text {
    line: TextLine,
    /// It is on the baseline.
    at: Vec2,
    look: Look,
}

impl Text {
    /// Each run, with the transform from its ems to the sheet.
    fn runs(&self) -> impl Iterator<Item = (&Run, Transform)> {
        let (Look { size, anchor, is_upward, .. }, at) = (self.look, self.at);
        let whole = match is_upward {
            true => Transform::from_row(0.0, -size, -size, 0.0, at.x, at.y),
            false => Transform::from_row(size, 0.0, 0.0, -size, at.x, at.y),
        };
        let mut end = -0.5 * f32::from(anchor as u8) * self.line.width();
        self.line.runs.iter().map(move |run| {
            end += run.width;
            (run, whole.pre_translate(end - run.width, 0.0))
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub(crate) size: f32,
    pub(crate) anchor: Anchor,
    pub(crate) colour: u32,
    /// It reads from the bottom up.
    pub(crate) is_upward: bool,
    /// It is a sentence of Rollick's, so it reads from the left whatever name it opens with.
    pub(crate) is_sentence: bool,
}

impl Look {
    pub(crate) const fn new(size: f32, anchor: Anchor) -> Self {
        Self { size, anchor, colour: INK, is_upward: false, is_sentence: false }
    }
}

/// Text that is broken into lines, and can be measured before it is placed.
pub(crate) struct Block {
    lines: Vec<TextLine>,
    look: Look,
}

impl Block {
    pub(crate) fn width(&self) -> f32 {
        SLACK * self.look.size * self.lines.iter().map(TextLine::width).fold(0.0, f32::max)
    }

    pub(crate) fn height(&self) -> f32 {
        LEADING * self.look.size * self.lines.len() as f32
    }
}

pub(crate) struct Sheet<'a> {
    marks: Vec<Mark>,
    fallback: Fallback<'a>,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(fallback: Fallback<'a>) -> Self {
        Self { marks: Vec::new(), fallback }
    }

    pub(crate) fn encode(&self, size: Vec2, format: Format) -> Vec<u8> {
        let encode = match format {
            Format::Svg => svg::encode,
            Format::Pdf => pdf::encode,
            Format::Png => png::encode,
        };
        encode(&self.marks, size.ceil())
    }

    /// The characters that no font has.
    pub(crate) fn missing(&self) -> BTreeSet<char> {
        let runs = self.marks.iter().flat_map(|mark| match mark {
            Mark::Text(text) => &text.line.runs[..],
            _ => &[],
        });
        runs.flat_map(Run::missing).collect()
    }

    pub(crate) fn line(&mut self, points: &[Vec2], colour: u32, width: f32, dashes: &[f32]) {
        match *points {
            [] => {}
            [only] => self.dot(only, 1.5 * width, colour, 1.0),
            _ => {
                let (points, dashes) = (points.into(), dashes.into());
                self.marks.push(Mark::Line { points, colour, width, dashes });
            }
        }
    }

    pub(crate) fn area(&mut self, outline: &[Vec2], colour: u32, opacity: f32) {
        if outline.len() > 2 {
            self.marks.push(Mark::Area { outline: outline.into(), colour, opacity });
        }
    }

    pub(crate) fn rectangle(&mut self, from: Vec2, to: Vec2, colour: u32, opacity: f32) {
        self.area(&[from, from.with_x(to.x), to, to.with_x(from.x)], colour, opacity);
    }

    pub(crate) fn dot(&mut self, at: Vec2, radius: f32, colour: u32, opacity: f32) {
        let corner = |turn: u8| at + radius * Vec2::from_angle(TAU * f32::from(turn) / 20.0);
        self.area(&Vec::from_iter((0..20).map(corner)), colour, opacity);
    }

    pub(crate) fn block(&self, text: &str, look: Look, room: f32, most_lines: usize) -> Block {
        let is_right_to_left = !look.is_sentence && text::reads_right_to_left(text);
        let room = room / (SLACK * look.size);
        Block { lines: text::lines(text, is_right_to_left, room, most_lines, self.fallback), look }
    }

    /// `at` is on the edge above the first line. Returns the block's height.
    pub(crate) fn place(&mut self, block: Block, at: Vec2) -> f32 {
        let (height, look) = (block.height(), block.look);
        let down = look.size * if look.is_upward { Vec2::X } else { Vec2::Y };
        for (row, line) in block.lines.into_iter().enumerate() {
            let at = at + (1.0 + LEADING * row as f32) * down;
            self.marks.push(Mark::Text(Text { line, at, look }));
        }
        height
    }

    /// Writes one short line, halfway up which is `at`.
    pub(crate) fn text(&mut self, text: &str, look: Look, at: Vec2) {
        let block = self.block(text, look, f32::INFINITY, 1);
        self.place(block, at - 0.5 * LEADING * look.size * Vec2::Y);
    }
}
