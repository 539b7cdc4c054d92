//! The metrics of a whole experiment, as they are kept, drawn and exported.

use serde::{Deserialize, Serialize};

use crate::metrics::{Evaluations, Measures, Prices, Progress, Totals};
use crate::trace::{Moment, Trace};

/// Of each phase. Past either, entries are thinned evenly.
const MOST_ENTRIES: usize = 4_096;
const MOST_ROWS: usize = 65_536;

/// A learner's own figures, in the order of `Row::losses`.
pub const LOSSES: [&str; 6] =
    ["policy_loss", "value_loss", "entropy", "approx_kl", "clipfrac", "explained_variance"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Training,
    Evaluation,
}

impl Phase {
    pub const ALL: [Self; 2] = [Self::Training, Self::Evaluation];

    pub fn name(self) -> &'static str {
        match self {
            Self::Training => "training",
            Self::Evaluation => "evaluation",
        }
    }
}

/// One update or one evaluation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub phase: Phase,
    pub updates: u32,
    pub at: Moment,
    pub prices: Prices,
    /// One for each run that had not stopped.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub run: u32,
    /// Means, unless no episode ended.
    pub episodes: Option<Totals>,
    /// Of training only, and those that the learner has.
    pub losses: [Option<f32>; LOSSES.len()],
    pub measures: Measures,
}

impl Entry {
    pub fn weights(&self) -> Vec<f64> {
        self.prices.values().copied().collect()
    }
}

impl From<&Progress> for Entry {
    fn from(progress: &Progress) -> Self {
        let rows = (0..).zip(&progress.runs).filter_map(|(run, metrics)| {
            let m = metrics.as_ref()?;
            let losses = [
                m.policy_loss,
                m.value_loss,
                m.entropy,
                m.approx_kl,
                m.clipfrac,
                m.explained_variance,
            ];
            Some(Row { run, episodes: m.episodes.clone(), losses, measures: m.measures.clone() })
        });
        let (at, prices) =
            (Moment { steps: progress.steps, seconds: progress.seconds }, progress.prices.clone());
        Self { phase: Phase::Training, updates: progress.updates, at, prices, rows: rows.collect() }
    }
}

impl From<&Evaluations> for Entry {
    fn from(all: &Evaluations) -> Self {
        let rows = (0..).zip(&all.runs).filter_map(|(run, evaluation)| {
            Some(Row {
                run,
                episodes: Some(evaluation.as_ref()?.mean.clone()),
                losses: Default::default(),
                measures: Measures::new(),
            })
        });
        let (at, prices) = (Moment { steps: all.steps, seconds: all.seconds }, all.prices.clone());
        Self { phase: Phase::Evaluation, updates: all.updates, at, prices, rows: rows.collect() }
    }
}

/// Its memory is bounded, however long training goes on.
pub struct Log {
    /// By phase.
    traces: [Trace<Entry>; 2],
}

impl Log {
    pub fn new(runs: u32) -> Self {
        let capacity = (MOST_ROWS / runs as usize).min(MOST_ENTRIES);
        Self { traces: Phase::ALL.map(|_| Trace::new(capacity)) }
    }

    pub fn add(&mut self, entry: Entry) {
        self.traces[entry.phase as usize].push(entry.at, entry);
    }

    pub fn forget_after(&mut self, steps: u64) {
        self.traces.iter_mut().for_each(|trace| trace.forget_after(steps));
    }

    /// In the order that they were made.
    pub fn entries(&self) -> Vec<Entry> {
        let samples = self.traces.iter().flat_map(Trace::samples);
        let mut entries: Vec<_> = samples.map(|(_, entry)| entry.clone()).collect();
        entries.sort_by_key(|entry| entry.updates);
        entries
    }
}

/// One measure, over the runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Spread {
    pub fn of<T, N: Into<f64>>(runs: &[T], measure: impl Fn(&T) -> N) -> Self {
        let values = || runs.iter().map(|run| measure(run).into());
        Self {
            mean: values().sum::<f64>() / runs.len() as f64,
            low: values().fold(f64::NAN, f64::min),
            high: values().fold(f64::NAN, f64::max),
        }
    }

    pub fn times(self, factor: f64) -> Self {
        let (a, b) = (self.low * factor, self.high * factor);
        Self { mean: self.mean * factor, low: a.min(b), high: a.max(b) }
    }
}
