//! Tells Rollick's exports from other files, which an export must not replace.

use rollick_core::figure::Format;
use rollick_core::scene::Theme;

use crate::animation::colour_table;
use crate::c;
use crate::sheet::{pdf, png, svg};
use crate::tensorboard::EVENTS_FILE;

/// A GIF's signature and screen come before its colours.
const GIF_HEADER_BYTES: usize = 13;

#[derive(Clone, Copy)]
pub enum Kind {
    Onnx,
    C,
    Metrics,
    Steps,
    Figure(Format),
    Gif,
}

impl Kind {
    /// This much of a file's start tells its kind.
    pub const TELLING_BYTES: usize = 1024;

    /// Whether Rollick wrote the file that starts with these bytes, as an export of this kind.
    pub fn matches(self, start: &[u8]) -> bool {
        let has = |at: usize, bytes: &[u8]| start.get(at..at + bytes.len()) == Some(bytes);
        match self {
            // A model's first two fields are its IR version and its producer's name.
            Self::Onnx => has(0, b"\x08") && has(2, b"\x12\x07rollick"),
            Self::C => has(0, c::OPENING.as_bytes()),
            Self::Metrics => has(0, b"phase,seed,update,steps,seconds,"),
            Self::Steps => has(0, b"t,observation:"),
            Self::Figure(Format::Svg) => has(0, svg::OPENING.as_bytes()),
            Self::Figure(Format::Pdf) => has(0, pdf::opening().as_bytes()),
            Self::Figure(Format::Png) => {
                has(0, b"\x89PNG") && has(png::HEADER_BYTES + 4, png::SOFTWARE_CHUNK)
            }
            Self::Gif => has(0, b"GIF89a") && has(GIF_HEADER_BYTES, &colour_table(&Theme::LIGHT)),
        }
    }
}

/// Whether an export for TensorBoard makes files or folders with such a name.
pub fn is_tensorboard_entry(name: &str, is_folder: bool) -> bool {
    match is_folder {
        true => name.starts_with("seed-") || name.starts_with("variant-"),
        false => name == EVENTS_FILE,
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use tiny_skia::Pixmap;

    use super::*;
    use crate::sheet::Sheet;
    use crate::text::boxes;

    #[test]
    fn a_figure_is_told_from_other_formats_and_from_other_programs_files() {
        let figure = |format| Sheet::new(&boxes).encode(Vec2::new(3.0, 2.0), format);
        for made in Format::ALL {
            for asked in Format::ALL {
                assert_eq!(Kind::Figure(asked).matches(&figure(made)), asked == made);
            }
        }
        // The signature leaves a PNG readable, and another program's copy of it has none.
        let copy = Pixmap::decode_png(&figure(Format::Png)).unwrap().encode_png().unwrap();
        assert!(!Kind::Figure(Format::Png).matches(&copy));
        assert!(!Kind::Figure(Format::Svg).matches(b"<svg><text>Rollick</text></svg>"));
        assert!(!Kind::Figure(Format::Pdf).matches(&pdf_writer::Pdf::new().finish()));
    }
}
