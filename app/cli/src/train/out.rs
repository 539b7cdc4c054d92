//! The run file that `--out` names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use atomic_write_file::AtomicWriteFile;
use rollick_core::number::compact;
use rollick_core::run_file::{RunFile, Shard, SweepFile};
use rollick_core::{Error, Experiment};

use crate::source::{Opened, Source, read_run_file};
use crate::{Problem, Result};

pub(crate) struct Out {
    pub(super) path: PathBuf,
    is_interrupted: Arc<AtomicBool>,
    /// What the file held at the start. Less training never replaces that.
    held: Option<SweepFile>,
    /// Why the latest write failed, if it did.
    pub(super) fault: Option<io::Error>,
}

impl Out {
    /// Refuses a path that cannot be written, or that holds anything which this training will not
    /// make again. From here on Ctrl-C is noted, and only a second one ends the program.
    pub(super) fn claim(
        path: &Path,
        source: &Source,
        opened: &Opened,
        force: bool,
    ) -> Result<Self> {
        let name = path.display();
        let path = path.canonicalize().unwrap_or(path.into());
        let mut held = None;
        if let Ok(found) = path.metadata() {
            if !found.is_file() {
                return Err(
                    Error::new(format!("`{name}` is a folder or a device, not a file")).into()
                );
            }
            let is_source = !matches!(opened, Opened::Experiment(_))
                && source.source.canonicalize().is_ok_and(|source| source == path);
            if !(force || found.len() == 0 || is_source) {
                held = Some(retraced(&path, opened).ok_or_else(|| {
                    Error::new(format!("`{name}` already holds something else"))
                        .with_help("choose another name, or add `--force` to replace it")
                })?);
            }
        }
        let tried = AtomicWriteFile::open(&path).and_then(AtomicWriteFile::discard);
        tried.map_err(|error| Error::new(format!("cannot write `{name}`: {error}")))?;

        let is_interrupted = Arc::new(AtomicBool::new(false));
        let flag = is_interrupted.clone();
        let on_interrupt = move || {
            if flag.swap(true, Ordering::Relaxed) {
                std::process::exit(1);
            }
        };
        ctrlc::set_handler(on_interrupt).map_err(|error| Problem::Training(error.to_string()))?;
        Ok(Self { path, is_interrupted, held, fault: None })
    }

    /// Says that nothing was written, if that is so because the file holds more.
    pub(super) fn untouched(&self) -> Option<String> {
        let (path, steps) =
            (self.path.display(), self.held.as_ref()?.parts.values().map(RunFile::steps).max()?);
        Some(format!(
            "Nothing was saved: `{path}` already holds {} steps of this run, which is more.",
            compact(steps as f64)
        ))
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// Training goes on if the file cannot be written, since there may be room for the next one. The first
    /// such failure gives a warning.
    pub(super) fn write(&mut self, bytes: &[u8], goes_on: bool) -> Option<String> {
        if self
            .held
            .as_ref()
            .is_some_and(|held| !SweepFile::read(bytes).is_ok_and(|new| new.covers(held)))
        {
            return None;
        }
        self.held = None;
        let was_well =
            std::mem::replace(&mut self.fault, write_whole(&self.path, bytes).err()).is_none();
        let (path, fault) =
            (self.path.display(), self.fault.as_ref().filter(|_| was_well && goes_on)?);
        Some(format!(
            "warning: cannot write `{path}`: {fault}. It is as it was, and training goes on."
        ))
    }
}

/// Whatever happens, the file is either as it was or wholly new.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// The file, if it is a run of this experiment and shard that has gone no further than that will.
fn retraced(path: &Path, opened: &Opened) -> Option<SweepFile> {
    let (file, experiment) = (read_run_file(path).ok()?, opened.experiment());
    let shard = if let Opened::Sweep(sweep) = opened { sweep.shard } else { Shard::WHOLE };
    let is_same = file.shard == shard
        && Experiment { steps: experiment.steps, ..file.experiment.clone() } == *experiment;
    let is_within = experiment.sweep.contains_key("steps")
        || file.parts.values().all(|part| {
            u64::from(part.manifest.updates)
                <= experiment.steps.div_ceil(part.experiment.steps_per_update())
        });
    (is_same && is_within).then_some(file)
}
