//! Reads the log that an experiment learns from.

use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rollick_core::dataset::Dataset;
use rollick_core::experiment::Data;
use rollick_core::number::significant;
use rollick_core::{Error, Experiment, Plan, Result, limits};

use super::file::path_from;
use crate::output;

thread_local! {
    /// The engine finds a log for as long as it is kept here, with where and how it was read.
    static READ: RefCell<Vec<(PathBuf, Data, Arc<Dataset>)>> = const { RefCell::new(Vec::new()) };
}

/// Files may change between one program's commands, so each reads its own logs and then lets them go.
pub(crate) fn read_afresh<T>(command: impl FnOnce() -> T) -> T {
    let (outer, result) = (READ.take(), command());
    READ.set(outer);
    result
}

/// Finds the file from `home`, or else from the working folder. It is read only once.
pub(crate) fn read(data: &Data, home: &Path) -> Result<Arc<Dataset>> {
    let paths = [home, Path::new("")].map(|home| path_from(home, &data.file));
    let path = paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]);
    let reading = Data { sha256: String::new(), ..data.clone() };
    let known = READ.with_borrow(Clone::clone);
    if let Some((.., log)) = known.iter().find(|(at, by, _)| (at, by) == (path, &reading)) {
        return Ok(log.clone());
    }
    let unreadable = |error| {
        Error::new(format!("cannot read the log `{}`: {error}", path.display()))
            .with_help("if it has moved, add `--set data.file=PATH`")
    };
    let file = File::open(path).map_err(unreadable)?;
    limits::check_log_size(&data.file, file.metadata().map_err(unreadable)?.len())?;
    let log = Arc::new(Dataset::read(data, file)?).hold();
    READ.with_borrow_mut(|known| known.push((path.clone(), reading, log.clone())));
    Ok(log)
}

/// Reads the experiment's log, if that is a file, and says what it holds. One that has changed is refused.
pub(super) fn attach(experiment: Experiment, home: &Path) -> Result<Experiment> {
    if experiment.data.file.is_empty() {
        return Ok(experiment);
    }
    let log = read(&experiment.data, home)?;
    let experiment = experiment.with_log(&log)?;
    let plan = Plan::new(experiment.unswept())?;
    let summary = log.summary(&plan, &log.bind_for_training(&plan)?);
    let range = |(name, ends): &(String, [f32; 2])| {
        let [low, high] = ends.map(|end| significant(end.into(), 4));
        format!("\n  {name}: {low} to {high}")
    };
    let (file, ranges) =
        (&experiment.data.file, String::from_iter(summary.ranges.iter().map(range)));
    output::note(format_args!("Read `{file}`. {}{ranges}", summary.sentences.join(" ")));
    Ok(experiment)
}

/// Names the log as it is found from a run file in this folder, or else from the working folder.
pub(crate) fn relocate(data: &mut Data, folder: Option<&Path>) {
    let known = READ.with_borrow(Clone::clone);
    let Some((path, ..)) = known.iter().find(|(.., log)| log.sha256 == data.sha256) else { return };
    let found = folder.and_then(|folder| seen_from(folder, path));
    data.file = found.unwrap_or_else(|| path.to_string_lossy().into());
}

/// The way from a folder to a file, if both are there.
pub(crate) fn seen_from(folder: &Path, file: &Path) -> Option<String> {
    let folder = Path::new(".").join(folder).canonicalize().ok()?;
    Some(pathdiff::diff_paths(file.canonicalize().ok()?, folder)?.to_string_lossy().into())
}
