//! Lines, areas and text on a white page.

use glam::Vec2;
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};
use ttf_parser::{Face, OutlineBuilder};

/// Pixels for each unit, so that the picture is sharp on any screen.
pub(crate) const SCALE: f32 = 2.0;
const TO_PIXELS: Transform = Transform { sx: SCALE, kx: 0.0, ky: 0.0, sy: SCALE, tx: 0.0, ty: 0.0 };
pub(crate) const INK: u32 = 0x1d2230;
/// A PNG's signature and header come before any other chunk.
pub(crate) const PNG_HEADER_BYTES: usize = 33;
/// The type and the data of the chunk that names a figure's maker.
pub(crate) const SOFTWARE_CHUNK: &[u8] = b"tEXtSoftware\0Rollick";

pub(crate) struct Sheet {
    pub(crate) pixmap: Pixmap,
    font: Face<'static>,
}

impl Sheet {
    pub(crate) fn new(size: Vec2) -> Self {
        let pixels = (SCALE * size).as_uvec2();
        let mut pixmap = Pixmap::new(pixels.x, pixels.y).expect("the sheet has a size");
        pixmap.fill(Color::WHITE);
        Self::over(pixmap)
    }

    pub(crate) fn over(pixmap: Pixmap) -> Self {
        Self {
            pixmap,
            font: Face::parse(epaint_default_fonts::UBUNTU_LIGHT, 0).expect("it is a font"),
        }
    }

    pub(crate) fn to_png(&self) -> Vec<u8> {
        signed(self.pixmap.encode_png().expect("memory can be written to"))
    }

    /// A line of one point is a dot.
    pub(crate) fn line(&mut self, points: &[Vec2], rgb: u32, width: f32, is_dashed: bool) {
        let Some(path) = polyline(points).finish() else { return };
        let dash = StrokeDash::new(vec![3.0, 4.0], 0.0).filter(|_| is_dashed);
        let stroke = Stroke {
            width,
            dash,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        self.pixmap.stroke_path(&path, &paint(rgb, 1.0), &stroke, TO_PIXELS, None);
    }

    pub(crate) fn area(&mut self, outline: &[Vec2], rgb: u32, opacity: f32) {
        self.fill(polyline(outline), &paint(rgb, opacity));
    }

    pub(crate) fn rectangle(&mut self, from: Vec2, to: Vec2, rgb: u32, opacity: f32) {
        self.area(&[from, from.with_x(to.x), to, to.with_x(from.x)], rgb, opacity);
    }

    /// `text`, cut short with an ellipsis if it is wider than `room`.
    pub(crate) fn fitted(&self, text: &str, size: f32, room: f32) -> String {
        let ends = text
            .char_indices()
            .map(|(at, _)| at)
            .take_while(|end| self.text_width(&text[..*end], size) < room - size);
        if self.text_width(text, size) <= room {
            text.into()
        } else {
            format!("{}…", &text[..ends.last().unwrap_or(0)])
        }
    }

    pub(crate) fn text_width(&self, text: &str, size: f32) -> f32 {
        let glyphs = text.chars().map(|c| self.font.glyph_index(c).unwrap_or_default());
        let units: u32 =
            glyphs.filter_map(|glyph| self.font.glyph_hor_advance(glyph)).map(u32::from).sum();
        size * units as f32 / f32::from(self.font.units_per_em())
    }

    /// Writes in the usual ink. `at` is on the baseline, `anchor` of the way along the text.
    pub(crate) fn text(&mut self, text: &str, at: Vec2, anchor: f32, size: f32) {
        self.coloured_text(text, at, anchor, size, INK);
    }

    pub(crate) fn coloured_text(&mut self, text: &str, at: Vec2, anchor: f32, size: f32, rgb: u32) {
        let origin = at - Vec2::X * anchor * self.text_width(text, size);
        let scale = size / f32::from(self.font.units_per_em());
        let mut pen = Pen { path: PathBuilder::new(), origin, scale };
        for glyph in text.chars().map(|c| self.font.glyph_index(c).unwrap_or_default()) {
            self.font.outline_glyph(glyph, &mut pen);
            pen.origin.x += scale * f32::from(self.font.glyph_hor_advance(glyph).unwrap_or(0));
        }
        self.fill(pen.path, &paint(rgb, 1.0));
    }

    fn fill(&mut self, path: PathBuilder, paint: &Paint) {
        if let Some(path) = path.finish() {
            self.pixmap.fill_path(&path, paint, FillRule::Winding, TO_PIXELS, None);
        }
    }
}

/// Names Rollick as a PNG's maker.
pub(crate) fn signed(mut png: Vec<u8>) -> Vec<u8> {
    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let (length, checksum) = (SOFTWARE_CHUNK.len() as u32 - 4, CRC.checksum(SOFTWARE_CHUNK));
    let chunk = [&length.to_be_bytes(), SOFTWARE_CHUNK, &checksum.to_be_bytes()].concat();
    png.splice(PNG_HEADER_BYTES..PNG_HEADER_BYTES, chunk);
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

fn polyline(points: &[Vec2]) -> PathBuilder {
    let mut path = PathBuilder::new();
    points.iter().take(1).for_each(|first| path.move_to(first.x, first.y));
    points.iter().for_each(|point| path.line_to(point.x, point.y));
    path
}

/// Takes a glyph's outline, whose y points up.
struct Pen {
    path: PathBuilder,
    origin: Vec2,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.origin + self.scale * Vec2::new(x, -y)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (via, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(via.x, via.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
