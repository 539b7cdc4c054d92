//! The automatic copy of a long run that no `--out` holds, among the desktop app's kept runs.

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::link;
use rollick_core::run_file::RunFile;
use rollick_core::shelf::{Label, Place};
use rollick_system::{Allowance, Shelf, data_folder};

use crate::source::Opened;

/// A run that has trained for less is quickly trained again.
pub(super) const LEAST_SECONDS: f64 = 30.0;
pub(super) const ALLOWANCE: Allowance = Allowance { copies: 100, bytes: 2 << 30 };

pub(super) struct AutomaticCopy {
    fragment: String,
    /// The source's training counts towards the time, but is no reason for a copy by itself.
    source_seconds: f64,
    source_steps: u64,
    began: Option<Instant>,
    place: Option<Place>,
    /// Where it is, once it has been written.
    pub(super) path: Option<PathBuf>,
    /// Why the latest write failed, if it did.
    pub(super) fault: Option<io::Error>,
}

impl AutomaticCopy {
    pub(super) fn new(opened: &Opened) -> Self {
        let seconds = |file: &RunFile| file.manifest.seconds;
        let (source_seconds, source_steps) = match opened {
            Opened::Experiment(_) => (0.0, 0),
            Opened::Run(file) => (seconds(file), file.steps()),
            Opened::Sweep(file) => {
                (file.parts.values().map(seconds).fold(0.0, f64::max), file.steps())
            }
        };
        let fragment = link::fragment(opened.experiment());
        Self {
            fragment,
            source_seconds,
            source_steps,
            began: None,
            place: None,
            path: None,
            fault: None,
        }
    }

    pub(super) fn start_clock(&mut self) {
        self.began.get_or_insert_with(Instant::now);
    }

    fn is_due(&self, steps: u64) -> bool {
        let seconds = self.began.map_or(0.0, |began| began.elapsed().as_secs_f64());
        steps > self.source_steps && self.source_seconds + seconds >= LEAST_SECONDS
    }

    /// Writes it if it is due. The label gets its fragment here.
    pub(super) fn offer(&mut self, label: Label, file: &[u8]) {
        if self.is_due(label.steps) {
            self.fault = self.write(Label { fragment: self.fragment.clone(), ..label }, file).err();
        }
    }

    fn write(&mut self, label: Label, file: &[u8]) -> io::Result<()> {
        let folder = data_folder().ok_or_else(|| io::Error::other("there is none"))?;
        let shelf = Shelf::new(&folder);
        let place = shelf.write_automatic(self.place.clone(), label, file, ALLOWANCE)?;
        (self.path, self.place) = (Some(shelf.run_file(&place.id)?), Some(place));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rollick_core::Experiment;

    use super::*;

    #[test]
    fn a_fresh_run_is_due_once_it_has_trained_for_30_seconds() {
        let opened = Opened::Experiment(Experiment::preset("cartpole", &[]).unwrap().into());
        let mut copy = AutomaticCopy::new(&opened);
        assert!(!copy.is_due(1));
        copy.began = Some(Instant::now() - Duration::from_secs(30));
        assert!(copy.is_due(1) && !copy.is_due(0));
    }
}
