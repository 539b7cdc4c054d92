//! The metrics of a run file of either kind, in each format.

use rollick_core::run_file::{SweepFile, variants_csv};

use crate::chart::{chart, sweep_chart};
use crate::tensorboard::tensorboard;

pub struct Metrics<'a>(pub &'a SweepFile);

impl Metrics<'_> {
    /// Of the part that starts at this run, if there is a sweep.
    fn variant(&self, first: u32) -> Option<u32> {
        let experiment = &self.0.experiment;
        (!experiment.sweep.is_empty()).then_some(first / experiment.seeds)
    }

    pub fn csv(&self) -> Vec<u8> {
        let parts =
            self.0.parts.iter().map(|(first, part)| {
                (self.variant(*first), part.experiment.seed, &part.metrics[..])
            });
        variants_csv(&parts.collect::<Vec<_>>())
    }

    /// Each file with its path.
    pub fn tensorboard(&self) -> Vec<(String, Vec<u8>)> {
        let files = self.0.parts.iter().flat_map(|(first, part)| {
            let folder = self
                .variant(*first)
                .map(|variant| format!("variant-{variant}/"))
                .unwrap_or_default();
            tensorboard(&part.metrics, part.experiment.seed)
                .into_iter()
                .map(move |(path, bytes)| (format!("{folder}{path}"), bytes))
        });
        files.collect()
    }

    pub fn chart(&self) -> Vec<u8> {
        let mut parts = self
            .0
            .parts
            .values()
            .filter(|part| part.metrics.iter().any(|entry| !entry.rows.is_empty()));
        match (parts.next(), parts.next()) {
            (Some(only), None) => chart(&only.experiment, &only.metrics),
            _ => sweep_chart(self.0),
        }
    }
}
