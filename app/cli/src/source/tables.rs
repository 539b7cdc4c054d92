//! Reads the CSV files that fill an experiment's tables.

use std::path::Path;

use rollick_core::experiment::Override;
use rollick_core::experiment::tables::{Origin, TableData};
use rollick_core::spreadsheet::Spreadsheet;
use rollick_core::{Error, Experiment, Result, limits};

use super::file::{home_unless, path_from, read_start};
use crate::output;

/// Reads what the experiment does not hold, and any file that a `--set` names, which may have changed since a run
/// file was saved. A file is found from `home`, unless a `--set` names it.
pub(super) fn fill(experiment: &mut Experiment, home: &Path, overrides: &[Override]) -> Result<()> {
    let is_set = |file: &str| overrides.iter().any(|set| set.names_table_file(file));
    let (environment, unread) = (experiment.environment(), experiment.unread());
    let mut wanted = experiment.origins();
    wanted.retain(|origin| is_set(&origin.file) || unread.contains(origin));
    wanted.sort_by(|a, b| a.file.cmp(&b.file));
    for origins in wanted.chunk_by(|a, b| a.file == b.file) {
        let Origin { table, file, .. } = &origins[0];
        let path = path_from(home_unless(is_set(file), home), file);
        let bytes = read(&path, table)?;
        let sheet = Spreadsheet::read(file, &bytes)?;
        let read = TableData::read(origins, &environment, &sheet)?;
        read.0.iter().for_each(|rows| output::note(experiment.describe_rows(rows)));
        experiment.table_data = experiment.table_data.with(&read);
    }
    experiment.table_data = experiment.used_table_data();
    Ok(())
}

fn read(path: &Path, table: &str) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let unreadable = |error| {
        Error::new(format!("cannot read `{name}`, which fills the table `{table}`: {error}"))
            .with_help(format!("if it is elsewhere, add `--set env.tables.{table}=PATH`"))
    };
    limits::check_csv_size(&name, path.metadata().map_err(unreadable)?.len())?;
    // A pipe has no length, and one byte past the limit is enough to refuse it.
    Ok(read_start(path, limits::CSV_BYTES + 1).map_err(unreadable)?.1)
}
