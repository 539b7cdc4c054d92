//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use comfy_table::{Table, presets};
use rollick_core::metrics::Hint;
use serde::Serialize;

pub(crate) fn print(text: impl Display) -> crate::Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub(crate) fn print_json(value: &impl Serialize) -> crate::Result<()> {
    print(serde_json::to_string_pretty(value).map_err(io::Error::from)?)
}

pub(crate) fn print_table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> crate::Result<()> {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    print(table.trim_fmt())
}

pub(crate) fn note(text: impl Display) {
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A path as a word of a command to copy. `cmd.exe` takes only double quotes.
pub(crate) fn quoted(path: &Path) -> String {
    let quote = if cfg!(windows) { '"' } else { '\'' };
    format!("{quote}{}{quote}", path.display())
}

pub(crate) fn hint(hint: &Hint) {
    note(format_args!("hint: {}", hint.message));
}
