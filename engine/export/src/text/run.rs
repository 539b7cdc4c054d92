//! A stretch of text that has one font and one direction. Lengths are in ems, and y points up.

use super::font::{Font, advance};

pub struct Run {
    pub text: String,
    pub is_right_to_left: bool,
    pub width: f32,
    pub ink: Ink,
}

pub enum Ink {
    /// The clusters are in order from the left.
    Glyphs(Font, Vec<Cluster>),
    /// The host can show the text, but has no font file to give.
    Painted(Painter),
}

/// Paints a run in a colour. It returns rows of RGBA from the top, which are not premultiplied.
pub type Painter = Box<dyn Fn(&Canvas, u32) -> Vec<u8>>;

/// Characters and the glyphs that stand for them, which cannot be matched more finely.
pub struct Cluster {
    pub text: String,
    pub glyphs: Vec<Glyph>,
}

pub struct Glyph {
    /// Glyph 0 is the box that stands for a character that the font lacks.
    pub id: u16,
    /// Its place, from the start of the run's baseline.
    pub at: [f32; 2],
    pub advance: f32,
}

/// Where to paint a run. All of it is in pixels.
pub struct Canvas {
    pub size: [u32; 2],
    /// The left end of the baseline, from the top left corner.
    pub origin: [f32; 2],
    pub em: f32,
}

impl Run {
    /// Sets a glyph of the bundled font for each character, with no shaping.
    pub fn bundled(text: &str, is_right_to_left: bool) -> Self {
        let (face, mut width) = (Font::bundled().face(), 0.0);
        let cluster = |c: char| {
            let id = face.glyph_index(c).unwrap_or_default().0;
            let glyph = Glyph { id, at: [width, 0.0], advance: advance(&face, id) };
            width += glyph.advance;
            Cluster { text: c.into(), glyphs: vec![glyph] }
        };
        let clusters = from_the_left(text, is_right_to_left).into_iter().map(cluster).collect();
        let ink = Ink::Glyphs(Font::bundled().clone(), clusters);
        Self { text: text.into(), is_right_to_left, width, ink }
    }

    /// The canvas has room for marks that reach well past the letters.
    pub(crate) fn canvas(&self, em: f32) -> Canvas {
        let size = [self.width + 0.5, 2.2].map(|ems| (ems * em).ceil() as u32);
        Canvas { size, origin: [0.25, 1.5].map(|ems| (ems * em).round()), em }
    }

    /// The characters that are shown as boxes.
    pub(crate) fn missing(&self) -> impl Iterator<Item = char> {
        let clusters = if let Ink::Glyphs(_, clusters) = &self.ink { &clusters[..] } else { &[] };
        let is_box = |cluster: &&Cluster| cluster.glyphs.iter().any(|glyph| glyph.id == 0);
        clusters.iter().filter(is_box).flat_map(|cluster| cluster.text.chars())
    }
}

pub(crate) fn from_the_left(text: &str, is_right_to_left: bool) -> Vec<char> {
    if is_right_to_left { text.chars().rev().collect() } else { text.chars().collect() }
}
