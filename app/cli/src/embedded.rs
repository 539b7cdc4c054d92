//! The command within another program, which gets results as values and has no process to start.

use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use clap::Parser;
use rollick_core::metrics::RunResult;
use rollick_core::run_file::SweepFile;
use rollick_core::{Error, Experiment};
use rollick_engine::host::Choice;
use serde_json::Value;

use crate::destination::{Destination, RENAME_OR_FORCE};
use crate::host::{self, Context};
pub use crate::host::{Host, Watch};
pub use crate::source::read_run_file;
use crate::source::{Opened, Source, log};
use crate::{Arguments, Result, adapter, report};

fn within<T>(host: Rc<dyn Host>, work: impl FnOnce(&Context) -> T) -> T {
    host::within(host, |context| log::read_afresh(|| work(context)))
}

fn parsed<T: Parser>(words: Vec<OsString>) -> Result<T> {
    T::try_parse_from([OsString::from("rollick")].into_iter().chain(words)).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default();
        Error::new(cause.trim_start_matches("error: ")).into()
    })
}

/// Carries out a command line that has no program's name. Returns what it prints with `--json`.
pub fn run(host: Rc<dyn Host>, words: Vec<OsString>) -> Result<String> {
    let arguments = Arguments { json: true, ..parsed(words)? };
    within(host, |context| crate::run(arguments).map(|()| context.printed.take()))
}

#[derive(Parser)]
struct Opening {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

/// Reads a SOURCE with its `--set`s and its choice of adapter. Returns the settings that `rollick step` plays by.
pub fn open(host: Rc<dyn Host>, words: Vec<OsString>) -> Result<(Experiment, Choice)> {
    let Opening { source, adapter } = parsed(words)?;
    let opened: Opened = within(host, |_| source.to_step())?;
    Ok((opened.experiment().unswept(), adapter.choice()))
}

/// Each run, as `rollick train --json` describes it, and with `scored_at` if it has trained since its evaluation.
pub fn describe_runs(file: &SweepFile) -> Vec<Value> {
    let results = file.results();
    let mut runs = report::describe_runs(&file.experiment, &results, false);
    for (run, RunResult { outcome, curve, .. }) in runs.iter_mut().zip(&results) {
        let last = curve.last().filter(|last| last.updates < outcome.updates);
        last.into_iter().for_each(|last| run["scored_at"] = last.steps.into());
    }
    runs
}

/// A plain run file is written as one.
pub fn to_bytes(file: SweepFile) -> Vec<u8> {
    file.into_plain().map_or_else(|sweep| sweep.to_bytes(), |plain| plain.to_bytes())
}

/// Writes a run file, whose log is at `log`. Without `force`, it replaces only an earlier save of the same runs.
pub fn save(
    host: Rc<dyn Host>,
    mut file: SweepFile,
    path: &Path,
    log: Option<&Path>,
    force: bool,
) -> Result<()> {
    let destination = within(host, |_| Destination::file(path))?;
    if let Some(way) = log.and_then(|log| log::seen_from(path.parent().unwrap_or(path), log)) {
        file.move_log(&way);
    }
    if !force {
        destination.replaced_run(|held| file.continues(held), RENAME_OR_FORCE)?;
    }
    destination.write(&to_bytes(file))
}
