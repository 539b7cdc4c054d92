//! Results go to standard output, and everything else to standard error. A name from a file
//! or a link may hold a terminal's control codes, so all of it is escaped here.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use comfy_table::{Table, presets};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};
use rollick_core::metrics::Hint;
use rollick_core::terminal::{self, escaped};
use serde::Serialize;

use crate::host;

pub(crate) fn print(text: impl Display) -> crate::Result<()> {
    match host::current() {
        Some(context) => context.printed.borrow_mut().push_str(&format!("{text}\n")),
        None => writeln!(io::stdout(), "{}", escaped(&text.to_string()))?,
    }
    Ok(())
}

/// An escape means nothing within TOML's single quotes, so a pipe or a file gets the text as it is.
pub(crate) fn print_toml(text: &str) -> crate::Result<()> {
    match io::stdout().is_terminal() {
        true => print(text.trim_end()),
        false => Ok(writeln!(io::stdout(), "{}", text.trim_end())?),
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> crate::Result<()> {
    print(serde_json::to_string_pretty(value).map_err(io::Error::from)?)
}

pub(crate) fn print_table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> crate::Result<()> {
    let mut table = Table::new();
    let cell = |text: &str| escaped(text).replace(['\n', '\t'], " ");
    table.load_preset(presets::NOTHING).set_header(header.into_iter().map(cell));
    for row in rows {
        table.add_row(row.iter().map(|text| cell(text)));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    print(table.trim_fmt())
}

pub(crate) fn note(text: impl Display) {
    let text = text.to_string();
    match host::current() {
        Some(context) => context.host.note(&escaped(&text)),
        // With standard error gone, there is nowhere left to complain.
        None => _ = writeln!(io::stderr(), "{}", escaped(&text)),
    }
}

/// It leaves no trace once it is dropped.
pub(crate) fn progress_bar(length: Option<u64>) -> ProgressBar {
    let target = host::current().map_or_else(ProgressDrawTarget::stderr, |it| it.host.progress());
    ProgressBar::with_draw_target(length, target).with_finish(ProgressFinish::AndClear)
}

/// Makes a path one word of a command to copy.
pub(crate) fn quoted(path: &Path) -> String {
    let is_like_an_option = path.to_string_lossy().starts_with('-');
    let path = Path::new(if is_like_an_option { "." } else { "" }).join(path);
    terminal::quoted(&path.to_string_lossy())
}

pub(crate) fn hint(hint: &Hint) {
    note(format_args!("hint: {}", hint.message));
}
