//! The run file that `--out` names.

use rollick_core::Experiment;
use rollick_core::number::compact;
use rollick_core::run_file::{RunFile, Shard, SweepFile};

use crate::destination::{Destination, RENAME_OR_FORCE};
use crate::source::{Opened, Source};
use crate::{Problem, Result};

pub(super) struct Out {
    pub(super) destination: Destination,
    /// What the file held at the start. Less training, of any run, never replaces that.
    held: Option<SweepFile>,
    /// Why the latest write failed, if it did.
    pub(super) fault: Option<Problem>,
}

impl Out {
    /// Refuses a file that holds anything which this training will not make again.
    pub(super) fn new(
        destination: Destination,
        source: &Source,
        opened: &Opened,
        force: bool,
    ) -> Result<Self> {
        let [read, written] =
            [&source.source, &destination.name].map(|path| path.canonicalize().ok());
        let is_source =
            !matches!(opened, Opened::Experiment(_)) && read.is_some() && read == written;
        let held = match force || is_source {
            true => None,
            false => destination.replaced_run(|file| is_retraced(file, opened), RENAME_OR_FORCE)?,
        };
        Ok(Self { destination, held: held.filter(|held| !held.parts.is_empty()), fault: None })
    }

    /// Says that nothing was written, if that is so because the file holds more.
    pub(super) fn untouched(&self) -> Option<String> {
        let steps = self.held.as_ref()?.parts.values().map(RunFile::steps).max()?;
        Some(format!(
            "Nothing was saved to `{}`, where a run has come further. It holds up to {} steps.",
            self.destination.name.display(),
            compact(steps as f64)
        ))
    }

    /// Returns whether the file now holds all of this training, whether or not it was written.
    pub(super) fn write(&mut self, bytes: &[u8]) -> bool {
        if let Some(held) = &self.held {
            match SweepFile::read(bytes) {
                Ok(new) if new.covers(held) => self.held = None,
                new => return new.is_ok_and(|new| held.covers(&new)),
            }
        }
        self.fault = self.destination.write(bytes).err();
        self.fault.is_none()
    }
}

/// Whether it is a run of this experiment and shard that has gone no further than that will.
fn is_retraced(file: &SweepFile, opened: &Opened) -> bool {
    let experiment = opened.experiment();
    let shard = if let Opened::Sweep(sweep) = opened { sweep.shard } else { Shard::WHOLE };
    let is_same = file.shard == shard
        && Experiment { steps: experiment.steps, ..file.experiment.clone() } == *experiment;
    is_same && (experiment.sweep.contains_key("steps") || file.is_within(experiment.steps))
}
