//! A font, and the outlines of its glyphs.

use std::sync::{Arc, LazyLock};

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder, Permissions};

/// One face of a font file. Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct Font {
    pub file: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub index: u32,
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.index == other.index
    }
}

impl Font {
    /// It has Latin, Greek and Cyrillic.
    pub fn bundled() -> &'static Self {
        static FONT: LazyLock<Font> =
            LazyLock::new(|| Font { file: Arc::new(epaint_default_fonts::UBUNTU_LIGHT), index: 0 });
        &FONT
    }

    /// Whether this face of a font file has outlines for all of the text, and may be embedded.
    pub fn suits(file: &[u8], index: u32, text: &str) -> bool {
        let Ok(face) = Face::parse(file, index) else { return false };
        // The glyphs of a font of coloured pictures have no outlines.
        let is_drawn = |glyph| face.glyph_bounding_box(glyph).is_some();
        let has = |c: char| face.glyph_index(c).is_some_and(|it| c.is_whitespace() || is_drawn(it));
        (face.tables().glyf.is_some() || face.tables().cff.is_some())
            && face.permissions() != Some(Permissions::Restricted)
            && text.chars().filter(|c| !is_formatting(*c)).all(has)
    }

    pub fn has(&self, text: &str) -> bool {
        Self::suits(self.bytes(), self.index, text)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        (*self.file).as_ref()
    }

    pub(crate) fn face(&self) -> Face<'_> {
        Face::parse(self.bytes(), self.index).expect("a font is checked before it is used")
    }
}

/// Joiners, marks of direction and selectors of variants steer the shaping, and need no glyph.
fn is_formatting(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

/// How far a glyph moves the pen before any shaping, in ems.
pub(crate) fn advance(face: &Face, glyph: u16) -> f32 {
    f32::from(face.glyph_hor_advance(GlyphId(glyph)).unwrap_or(0)) / f32::from(face.units_per_em())
}

/// The outline and `at` are in ems, with y pointing up.
pub(crate) fn outline(face: &Face, glyph: u16, at: [f32; 2]) -> Option<Path> {
    let (mut pen, scale) = (Pen(PathBuilder::new()), f32::from(face.units_per_em()).recip());
    face.outline_glyph(GlyphId(glyph), &mut pen)?;
    pen.0.finish()?.transform(Transform::from_row(scale, 0.0, 0.0, scale, at[0], at[1]))
}

struct Pen(PathBuilder);

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    /// PDF has only cubic curves.
    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let from = self.0.last_point().unwrap_or_default();
        let via = |end: f32, control: f32| (end + 2.0 * control) / 3.0;
        self.0.cubic_to(via(from.x, x1), via(from.y, y1), via(x, x1), via(y, y1), x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
