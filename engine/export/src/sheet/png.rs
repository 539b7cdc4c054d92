//! A sheet as pixels.

use glam::Vec2;
use tiny_skia::{
    Color, ColorU8, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke,
    StrokeDash, Transform,
};

use super::Mark;
use crate::text::font::outline;
use crate::text::{Ink, Run};

/// Pixels for each unit, which makes 288 to the inch.
const SCALE: f32 = 3.0;
/// A PNG's signature and header come before any other chunk.
pub(crate) const HEADER_BYTES: usize = 33;
/// The type and the data of the chunk that names a figure's maker.
pub(crate) const SOFTWARE_CHUNK: &[u8] = b"tEXtSoftware\0Rollick";

pub(super) fn encode(marks: &[Mark], size: Vec2) -> Vec<u8> {
    let (pixels, scale) = ((SCALE * size).as_uvec2(), Transform::from_scale(SCALE, SCALE));
    let mut pixmap = Pixmap::new(pixels.x, pixels.y).expect("the sheet has a size");
    pixmap.fill(Color::WHITE);
    for mark in marks {
        match mark {
            Mark::Line { points, colour, width, dashes } => {
                let Some(path) = polyline(points) else { continue };
                let (dash, line_join) = (StrokeDash::new(dashes.clone(), 0.0), LineJoin::Round);
                let stroke = Stroke { width: *width, dash, line_join, ..Stroke::default() };
                pixmap.stroke_path(&path, &paint(*colour, 1.0), &stroke, scale, None);
            }
            Mark::Area { outline, colour, opacity } => {
                let Some(path) = polyline(outline) else { continue };
                pixmap.fill_path(&path, &paint(*colour, *opacity), FillRule::Winding, scale, None);
            }
            Mark::Text(text) => {
                for (run, place) in text.runs() {
                    write(&mut pixmap, run, place.post_concat(scale), text.look.colour);
                }
            }
        }
    }
    signed(pixmap.encode_png().expect("memory can be written to"))
}

/// `place` leads from the run's ems to pixels.
pub(crate) fn write(pixmap: &mut Pixmap, run: &Run, place: Transform, rgb: u32) {
    match &run.ink {
        Ink::Glyphs(font, clusters) => {
            let (face, glyphs) = (font.face(), clusters.iter().flat_map(|cluster| &cluster.glyphs));
            for path in glyphs.filter_map(|glyph| outline(&face, glyph.id, glyph.at)) {
                pixmap.fill_path(&path, &paint(rgb, 1.0), FillRule::Winding, place, None);
            }
        }
        Ink::Painted(painter) => {
            let canvas = run.canvas(place.sx.hypot(place.ky));
            let ([width, height], [x, y], em) = (canvas.size, canvas.origin, canvas.em);
            let mut picture = Pixmap::new(width, height).expect("a canvas has a size");
            for (pixel, rgba) in
                picture.pixels_mut().iter_mut().zip(painter(&canvas, rgb).chunks(4))
            {
                *pixel = ColorU8::from_rgba(rgba[0], rgba[1], rgba[2], rgba[3]).premultiply();
            }
            let place = place.pre_scale(em.recip(), -em.recip()).pre_translate(-x, -y);
            // On whole pixels, the picture is copied as it is.
            let place = Transform { tx: place.tx.round(), ty: place.ty.round(), ..place };
            pixmap.draw_pixmap(0, 0, picture.as_ref(), &PixmapPaint::default(), place, None);
        }
    }
}

/// Names Rollick as a PNG's maker.
fn signed(mut png: Vec<u8>) -> Vec<u8> {
    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let (length, checksum) = (SOFTWARE_CHUNK.len() as u32 - 4, CRC.checksum(SOFTWARE_CHUNK));
    let chunk = [&length.to_be_bytes(), SOFTWARE_CHUNK, &checksum.to_be_bytes()].concat();
    png.splice(HEADER_BYTES..HEADER_BYTES, chunk);
    png
}

pub(crate) fn colour(rgb: u32, opacity: f32) -> Color {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color::from_rgba8(red, green, blue, (255.0 * opacity) as u8)
}

fn paint(rgb: u32, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(rgb, opacity));
    paint
}

fn polyline(points: &[Vec2]) -> Option<Path> {
    let ((first, rest), mut path) = (points.split_first()?, PathBuilder::new());
    path.move_to(first.x, first.y);
    rest.iter().for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}
