//! Draws figures with the system's fonts, and writes the one that `--plot` asks for.

use std::path::PathBuf;

use rollick_core::Error;
use rollick_core::figure::{Figure, Format};
use rollick_export::{Drawn, Kind};

use super::ExportFile;
use super::fonts::SystemFonts;
use crate::{Result, output};

/// A warning names this many of the characters that no font has.
const MOST_NAMED: usize = 5;

/// Draws one figure in several formats, and warns once.
#[derive(Default)]
pub(super) struct Artist {
    fonts: SystemFonts,
    has_warned: bool,
}

impl Artist {
    pub(super) fn draw(&mut self, figure: &Figure, format: Format) -> Vec<u8> {
        let fallback = |text: &str, is_right_to_left| self.fonts.set(text, is_right_to_left);
        let Drawn { bytes, missing } = rollick_export::draw(figure, format, &fallback);
        if !missing.is_empty() && !std::mem::replace(&mut self.has_warned, true) {
            let name = |c: &char| format!("{c} (U+{:04X})", u32::from(*c));
            let names = Vec::from_iter(missing.iter().take(MOST_NAMED).map(name)).join(", ");
            let more = if missing.len() > MOST_NAMED { " and more" } else { "" };
            output::note(format_args!(
                "warning: no font on this system can draw {names}{more}, so the figure shows boxes. \
                 An SVG or a PDF still holds the text. Install a font for it, such as one of the Noto family."
            ));
        }
        bytes
    }
}

/// A name with no extension, such as a pipe's, gets a PNG.
fn claim(path: Option<&PathBuf>) -> Result<Option<(ExportFile, Format)>> {
    let format = match path.and_then(|path| path.extension()) {
        Some(end) => Format::ALL
            .into_iter()
            .find(|format| end.eq_ignore_ascii_case(format.name()))
            .ok_or_else(|| Error::new("a plot's name must end in `.svg`, `.pdf` or `.png`"))?,
        None => Format::Png,
    };
    Ok(ExportFile::claim(path, Kind::Figure(format))?.map(|target| (target, format)))
}

/// Refuses a figure's path before the work that the figure shows.
pub(crate) fn check_plot(path: Option<&PathBuf>) -> Result<()> {
    claim(path).map(drop)
}

/// Writes a figure, if one is asked for.
pub(crate) fn plot(path: Option<&PathBuf>, figure: &Figure) -> Result<()> {
    if let Some((target, format)) = claim(path)? {
        target.write(&Artist::default().draw(figure, format))?;
        output::note(format_args!("Wrote {}", target.name.display()));
    }
    Ok(())
}
