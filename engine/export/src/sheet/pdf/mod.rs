//! A sheet as a PDF of one page. It has no date, so the same figure gives the same bytes.

mod fonts;
mod lettering;

use glam::Vec2;
use indexmap::IndexSet;
use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, TextStr};

use self::lettering::Lettering;
use super::Mark;

/// Points for each unit.
const SCALE: f32 = 0.75;

/// Every figure starts with these bytes, which name its maker.
pub(crate) fn opening() -> Pdf {
    let mut pdf = Pdf::new();
    // It is the latest version that every pdfTeX includes without a warning.
    pdf.set_version(1, 4);
    pdf.document_info(Ref::new(1)).producer(TextStr("Rollick"));
    pdf
}

/// A file that is being written, with the next number that is free for an object.
struct File {
    pdf: Pdf,
    next: Ref,
}

impl File {
    /// `describe` adds to the stream's dictionary.
    fn stream(&mut self, bytes: &[u8], describe: impl FnOnce(&mut pdf_writer::Dict)) -> Ref {
        let id = self.next.bump();
        describe(self.pdf.stream(id, &compress_to_vec_zlib(bytes, 6)).filter(Filter::FlateDecode));
        id
    }
}

pub(super) fn encode(marks: &[Mark], size: Vec2) -> Vec<u8> {
    let (mut file, mut content) = (File { pdf: opening(), next: Ref::new(2) }, Content::new());
    let (mut lettering, mut opacities) = (Lettering::default(), IndexSet::new());
    content.transform([SCALE, 0.0, 0.0, -SCALE, 0.0, SCALE * size.y]);
    content.set_line_join(LineJoinStyle::RoundJoin);
    for mark in marks {
        content.save_state();
        match mark {
            Mark::Line { points, colour, width, dashes } => {
                let [red, green, blue] = channels(*colour);
                content.set_stroke_rgb(red, green, blue).set_line_width(*width);
                polyline(content.set_dash_pattern(dashes.iter().copied(), 0.0), points).stroke();
            }
            Mark::Area { outline, colour, opacity } => {
                let ([red, green, blue], (place, _)) =
                    (channels(*colour), opacities.insert_full(opacity.to_bits()));
                content.set_parameters(Name(&name('G', place))).set_fill_rgb(red, green, blue);
                polyline(&mut content, outline).fill_nonzero();
            }
            Mark::Text(text) => lettering.write(text, &mut content, &mut file),
        }
        content.restore_state();
    }

    let contents = file.stream(&content.finish(), |_| ());
    let fonts: Vec<_> = lettering.fonts.iter().map(|font| font.embed(&mut file)).collect();
    let [catalog, pages, only] = [(); 3].map(|()| file.next.bump());
    file.pdf.catalog(catalog).pages(pages);
    file.pdf.pages(pages).kids([only]).count(1);
    let mut page = file.pdf.page(only);
    page.parent(pages).contents(contents);
    page.media_box(Rect::new(0.0, 0.0, SCALE * size.x, SCALE * size.y));
    let mut resources = page.resources();
    list(&mut resources.fonts(), 'F', &fonts);
    list(&mut resources.x_objects(), 'X', &lettering.pictures);
    let mut states = resources.ext_g_states();
    for (place, bits) in opacities.into_iter().enumerate() {
        states.insert(Name(&name('G', place))).dict().pair(Name(b"ca"), f32::from_bits(bits));
    }
    states.finish();
    resources.finish();
    page.finish();
    file.pdf.finish()
}

/// A page's contents name a resource by its kind and its place.
fn name(kind: char, place: usize) -> Vec<u8> {
    format!("{kind}{place}").into()
}

fn list(resources: &mut pdf_writer::Dict, kind: char, objects: &[Ref]) {
    for (place, object) in objects.iter().enumerate() {
        resources.pair(Name(&name(kind, place)), *object);
    }
}

fn channels(rgb: u32) -> [f32; 3] {
    [16, 8, 0].map(|shift| f32::from((rgb >> shift) as u8) / 255.0)
}

fn polyline<'a>(content: &'a mut Content, points: &[Vec2]) -> &'a mut Content {
    content.move_to(points[0].x, points[0].y);
    points[1..].iter().fold(content, |content, point| content.line_to(point.x, point.y))
}
