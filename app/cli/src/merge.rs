//! `rollick merge`.

use std::path::{Path, PathBuf};

use rollick_core::number::counted;
use rollick_core::run_file::SweepFile;
use serde_json::json;

use crate::destination::{Destination, RENAME_OR_FORCE};
use crate::source::{log, read_run_file};
use crate::{Result, output, report};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The run file of each shard.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The run file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file, whatever it holds.
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(Arguments { files, out, force }: &Arguments, json: bool) -> Result<()> {
    let destination = Destination::file(out)?;
    let mut shards: Vec<_> =
        files.iter().map(|path| Ok((path, read_run_file(path)?))).collect::<Result<_>>()?;
    // A wildcard also takes in the result of an earlier merge.
    if files.len() > 1 {
        shards.retain(|(path, file)| {
            path.canonicalize().ok() != out.canonicalize().ok() || file.shard.of > 1
        });
    }
    move_logs(&mut shards, out);
    let merged = SweepFile::merge(
        shards.into_iter().map(|(path, file)| (path.display().to_string(), file)).collect(),
    )?;
    let is_lesser = |held: &SweepFile| held.experiment == merged.experiment && merged.covers(held);
    if !force {
        destination.replaced_run(is_lesser, RENAME_OR_FORCE)?;
    }
    let adapters = || merged.parts.values().map(|part| &part.manifest.adapter);
    if adapters().any(|adapter| Some(adapter) != adapters().next()) {
        output::note(
            "warning: these shards were trained on different adapters or drivers, so no one machine repeats them to the bit.",
        );
    }
    let (bytes, runs) = (merged.to_bytes(), merged.results());
    destination.write(&bytes)?;
    let printed = match json {
        true => output::print_json(
            &json!({ "runs": report::describe_runs(&merged.experiment, &runs, false) }),
        ),
        false => {
            output::print(format_args!("Saved {} to {}", counted(runs.len(), "run"), out.display()))
        }
    };
    report::check_any_survived(&runs).and(printed)
}

/// Each shard names its log from its own folder. They all get the way to it from `out`.
fn move_logs(shards: &mut [(&PathBuf, SweepFile)], out: &Path) {
    let folder = |path: &Path| path.parent().unwrap_or(path).to_owned();
    let named = || {
        shards
            .iter()
            .map(|(path, file)| (path, &file.experiment.data.file))
            .filter(|(_, log)| !log.is_empty())
    };
    let found =
        named().find_map(|(path, log)| log::seen_from(&folder(out), &folder(path).join(log)));
    let Some(log) = found.or_else(|| named().next().map(|(_, log)| log.clone())) else { return };
    for (_, file) in shards.iter_mut().filter(|(_, file)| !file.experiment.data.file.is_empty()) {
        file.move_log(&log);
    }
}
