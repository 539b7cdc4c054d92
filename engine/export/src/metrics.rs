//! The metrics of a run file of either kind, in each format.

use rollick_core::experiment::sweep::label;
use rollick_core::figure::Figure;
use rollick_core::run_file::{RunFile, SweepFile, file_stem, variants_csv};
use rollick_core::{Table, Value};

use crate::curves::{of_experiment, of_sweep};
use crate::tensorboard::tensorboard;

pub struct Metrics<'a>(pub &'a SweepFile);

impl Metrics<'_> {
    /// The number and the swept values of the part that starts at this run, if there is a sweep.
    fn variant(&self, first: u32) -> Option<(u32, Table)> {
        let (experiment, number) = (&self.0.experiment, first / self.0.experiment.seeds);
        (!experiment.sweep.is_empty()).then(|| (number, experiment.swept(number as usize)))
    }

    pub fn csv(&self) -> Vec<u8> {
        let mut columns = Vec::new();
        if let Some((_, swept)) = self.variant(0) {
            columns.push("variant".into());
            columns.extend(swept.keys().map(|key| format!("sweep:{key}")));
        }
        // As TOML, a text starts with a quote, so a spreadsheet takes none for a formula.
        let cells = |(number, swept): (u32, Table)| {
            [number.to_string()].into_iter().chain(swept.values().map(Value::to_string)).collect()
        };
        let parts = self.0.parts.iter().map(|(first, part)| {
            let cells = self.variant(*first).map(cells).unwrap_or_default();
            (cells, part.experiment.seed, &part.metrics[..])
        });
        variants_csv(&columns, &parts.collect::<Vec<_>>())
    }

    /// Each file with its path.
    pub fn tensorboard(&self) -> Vec<(String, Vec<u8>)> {
        let files = self.0.parts.iter().flat_map(|(first, part)| {
            let folder = self
                .variant(*first)
                .map(|(number, swept)| format!("variant-{number}-{}/", file_stem(&label(&swept))))
                .unwrap_or_default();
            tensorboard(&part.metrics, part.experiment.seed)
                .into_iter()
                .map(move |(path, bytes)| (format!("{folder}{path}"), bytes))
        });
        files.collect()
    }

    pub fn chart(&self) -> Figure {
        let has_rows = |part: &&RunFile| part.metrics.iter().any(|entry| !entry.rows.is_empty());
        let mut parts = self.0.parts.iter().filter(|(_, part)| has_rows(part));
        Figure::Curves(match (parts.next(), parts.next()) {
            (Some((first, only)), None) => {
                let variant = self.variant(*first).map(|(number, _)| number);
                of_experiment(&only.experiment, &only.metrics, variant)
            }
            _ => of_sweep(self.0),
        })
    }
}
