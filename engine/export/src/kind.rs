//! Tells Rollick's exports from other files, which an export must not replace.

use rollick_core::scene::Theme;

use crate::animation::colour_table;
use crate::sheet::{PNG_HEADER_BYTES, SOFTWARE_CHUNK};
use crate::tensorboard::EVENTS_FILE;

/// A GIF's signature and screen come before its colours.
const GIF_HEADER_BYTES: usize = 13;

#[derive(Clone, Copy)]
pub enum Kind {
    Onnx,
    Metrics,
    Steps,
    Figure,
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
            Self::Metrics => has(0, b"phase,seed,update,steps,seconds,"),
            Self::Steps => has(0, b"t,observation:"),
            Self::Figure => has(0, b"\x89PNG") && has(PNG_HEADER_BYTES + 4, SOFTWARE_CHUNK),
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
    use tiny_skia::Pixmap;

    use super::*;
    use crate::sheet::signed;

    #[test]
    fn a_signed_figure_is_told_from_another_picture_and_still_decodes() {
        let picture = Pixmap::new(3, 2).unwrap();
        let plain = picture.encode_png().unwrap();
        let figure = signed(plain.clone());
        assert!(Kind::Figure.matches(&figure) && !Kind::Figure.matches(&plain));
        assert_eq!(Pixmap::decode_png(&figure).unwrap(), picture);
    }
}
