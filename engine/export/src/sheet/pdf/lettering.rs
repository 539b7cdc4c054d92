//! A PDF's text. Readers copy it as one piece of text for each glyph, from the left. Where that
//! would come out wrong, the letters are drawn as shapes, and blank glyphs over them hold the text.

use pdf_writer::{Content, Name, Ref, Str};
use tiny_skia::{Path, PathSegment, Transform};

use super::fonts::Subset;
use super::{File, channels, name};
use crate::sheet::Text;
use crate::text::font::{advance, outline};
use crate::text::run::from_the_left;
use crate::text::{Cluster, Font, Ink, Painter, Run};

/// Text of 12 units that the host paints has 1,024 pixels to the inch.
const PIXELS_PER_EM: f32 = 128.0;

/// A code of a font, at its place in a run. Lengths are in ems.
struct Letter {
    font: usize,
    code: u16,
    at: [f32; 2],
    /// Its font moves the pen this far, before it is stretched.
    advance: f32,
    stretch: f32,
}

#[derive(Default)]
pub(super) struct Lettering {
    pub(super) fonts: Vec<Subset>,
    pub(super) pictures: Vec<Ref>,
}

impl Lettering {
    pub(super) fn write(&mut self, text: &Text, content: &mut Content, file: &mut File) {
        let [red, green, blue] = channels(text.look.colour);
        content.set_fill_rgb(red, green, blue);
        for (run, Transform { sx, ky, kx, sy, tx, ty }) in text.runs() {
            content.save_state().transform([sx, ky, kx, sy, tx, ty]);
            let letters = match &run.ink {
                Ink::Glyphs(font, clusters) => self.set(run, font, clusters, content),
                Ink::Painted(painter) => {
                    self.paint(run, painter, text.look.colour, content, file);
                    self.blanks(&run.text, run.is_right_to_left, 0.0, run.width)
                }
            };
            show(&letters, content);
            content.restore_state();
        }
    }

    fn set(
        &mut self,
        run: &Run,
        font: &Font,
        clusters: &[Cluster],
        content: &mut Content,
    ) -> Vec<Letter> {
        let (face, mut letters, mut left) = (font.face(), Vec::new(), 0.0);
        for Cluster { text, glyphs } in clusters {
            // Readers disagree on the order of the characters in a right-to-left ligature.
            let is_plain = glyphs.len() == 1 && !(run.is_right_to_left && text.chars().count() > 1);
            let width: f32 = glyphs.iter().map(|glyph| glyph.advance).sum();
            if is_plain && let Some((font, code)) = self.code(font, glyphs[0].id, text) {
                let (at, advance) = (glyphs[0].at, advance(&face, glyphs[0].id));
                letters.push(Letter { font, code, at, advance, stretch: 1.0 });
            } else {
                let shapes = glyphs.iter().filter_map(|glyph| outline(&face, glyph.id, glyph.at));
                shapes.for_each(|shape| fill(&shape, content));
                letters.extend(self.blanks(text, run.is_right_to_left, left, width));
            }
            left += width;
        }
        letters
    }

    /// The place of the font among those of the file, and the glyph's code in it.
    fn code(&mut self, font: &Font, glyph: u16, text: &str) -> Option<(usize, u16)> {
        let place = self.fonts.iter().position(|it| it.font == *font).unwrap_or(self.fonts.len());
        if place == self.fonts.len() {
            self.fonts.push(Subset::new(font)?);
        }
        Some((place, self.fonts[place].code(glyph, text)?))
    }

    /// Letters that show nothing and read as the text, spread evenly over a width.
    fn blanks(&mut self, text: &str, is_right_to_left: bool, left: f32, width: f32) -> Vec<Letter> {
        let (face, chars) = (Font::bundled().face(), from_the_left(text, is_right_to_left));
        let space = face.glyph_index(' ').expect("the bundled font has a space").0;
        let (advance, step) = (advance(&face, space), width / chars.len() as f32);
        let letter = |(place, c): (usize, char)| {
            let (font, code) = self.code(Font::bundled(), space, &c.to_string())?;
            let at = [left + step * place as f32, 0.0];
            Some(Letter { font, code, at, advance, stretch: (step / advance).max(0.01) })
        };
        chars.into_iter().enumerate().filter_map(letter).collect()
    }

    fn paint(
        &mut self,
        run: &Run,
        painter: &Painter,
        colour: u32,
        content: &mut Content,
        file: &mut File,
    ) {
        let canvas = run.canvas(PIXELS_PER_EM);
        let (pixels, [width, height]) = (painter(&canvas, colour), canvas.size);
        let mut image = |samples: Vec<u8>, space: &[u8], mask: Option<Ref>| {
            file.stream(&samples, |it| {
                it.pair(Name(b"Type"), Name(b"XObject")).pair(Name(b"Subtype"), Name(b"Image"));
                it.pair(Name(b"Width"), width as i32).pair(Name(b"Height"), height as i32);
                it.pair(Name(b"ColorSpace"), Name(space)).pair(Name(b"BitsPerComponent"), 8);
                it.pairs(mask.map(|mask| (Name(b"SMask"), mask)));
            })
        };
        let mask = image(pixels.chunks(4).map(|rgba| rgba[3]).collect(), b"DeviceGray", None);
        // A viewer blends clear pixels into the edges, so they too have the text's colour.
        let ink = colour.to_be_bytes();
        let rgb = pixels.chunks(4).flat_map(|it| if it[3] == 0 { &ink[1..] } else { &it[..3] });
        self.pictures.push(image(rgb.copied().collect(), b"DeviceRGB", Some(mask)));

        let [width, height] = canvas.size.map(|pixels| pixels as f32 / canvas.em);
        let [left, top] = canvas.origin.map(|pixels| pixels / canvas.em);
        content.save_state().transform([width, 0.0, 0.0, height, -left, top - height]);
        content.x_object(Name(&name('X', self.pictures.len() - 1))).restore_state();
    }
}

fn show(letters: &[Letter], content: &mut Content) {
    let follows = |a: &Letter, b: &Letter| {
        let gap = b.at[0] - a.at[0] - a.stretch * a.advance;
        (a.font, a.stretch, a.at[1]) == (b.font, b.stretch, b.at[1]) && gap.abs() < 1e-4
    };
    content.begin_text();
    for string in letters.chunk_by(follows) {
        let Letter { font, at: [x, y], stretch, .. } = string[0];
        let codes: Vec<_> = string.iter().flat_map(|letter| letter.code.to_be_bytes()).collect();
        content.set_font(Name(&name('F', font)), 1.0).set_horizontal_scaling(100.0 * stretch);
        content.set_text_matrix([1.0, 0.0, 0.0, 1.0, x, y]).show(Str(&codes));
    }
    content.end_text();
}

fn fill(shape: &Path, content: &mut Content) {
    for segment in shape.segments() {
        match segment {
            PathSegment::MoveTo(to) => content.move_to(to.x, to.y),
            PathSegment::LineTo(to) => content.line_to(to.x, to.y),
            PathSegment::QuadTo(..) => unreachable!("an outline's curves are cubic"),
            PathSegment::CubicTo(a, b, to) => content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => content.close_path(),
        };
    }
    content.fill_nonzero();
}
