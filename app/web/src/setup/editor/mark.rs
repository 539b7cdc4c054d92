//! Where an error is, as the editor counts.

use rollick_core::Error;
use serde::Serialize;

use super::File;

/// Mirrors `Fault` in `js/editor/fault.ts`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Mark {
    #[serde(skip)]
    pub(super) file: File,
    /// Counted from 1.
    #[serde(skip)]
    pub(super) line: usize,
    /// In UTF-16, as is `to`.
    pub(super) from: usize,
    to: usize,
    message: String,
}

impl Mark {
    pub(super) fn of(error: &Error) -> Option<Self> {
        let place = error.place.as_ref()?;
        let file = File::ALL.into_iter().find(|file| file.name() == place.name)?;
        let before = |end: usize| &place.text[..place.text.floor_char_boundary(end)];
        let [from, to] =
            [place.span.start, place.span.end].map(|end| before(end).encode_utf16().count());
        let line = place.line();
        let help = error.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        Some(Self { file, line, from, to, message: format!("{}{help}", error.message) })
    }
}

#[cfg(test)]
mod tests {
    use rollick_core::Environment;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn bytes_become_lines_and_utf_16_units() {
        let error = Environment::new("", "# 🚀é\ninterface = ?", "").unwrap_err();
        let mark = Mark::of(&error).unwrap();
        assert_eq!((mark.file, mark.line, mark.from), (File::Toml, 2, 18));
    }
}
