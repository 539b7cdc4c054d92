//! `rollick link`.

use rollick_core::link::{DEFAULT_BASE, SAFE_LENGTH, carries_rows, fragment, is_local, url};
use rollick_core::number::grouped;
use serde_json::json;

use crate::source::Source;
use crate::{Result, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The address of the page. The default is where `./x web` serves it.
    #[arg(
        long,
        value_name = "URL",
        env = "ROLLICK_BASE",
        default_value = DEFAULT_BASE
    )]
    base: String,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let experiment = arguments.source.experiment()?;
    experiment.to_file()?;
    let url = url(&arguments.base, &fragment(&experiment));
    if is_local(&url) {
        output::note(
            "warning: this address works only in a browser on this machine, while `./x web` runs. \
             Others can give the link to `rollick` or `rollick-desktop`. For their browsers, name a published page with `--base URL`.",
        );
    }
    if !experiment.teaching.is_empty() {
        output::note(
            "warning: a link has no room for answers, demonstrations or a policy. To share those, send a run file.",
        );
    }
    if !experiment.table_data.is_empty() {
        output::note(match carries_rows(&experiment) {
            true => "This link carries the rows that were read, so whoever has it can see them.",
            false => {
                "warning: a link has no room for so many rows, so it asks for the CSV file. Send that too."
            }
        });
    }
    if url.len() >= SAFE_LENGTH {
        output::note(format_args!(
            "warning: this link has {} characters, and some chat programs cut one at {}. \
             To send a file, save what `rollick check` prints.",
            grouped(url.len() as u64),
            grouped(SAFE_LENGTH as u64)
        ));
    }
    if json { output::print_json(&json!({ "url": url })) } else { output::print(url) }
}
