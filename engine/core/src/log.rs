//! The metrics of a whole experiment, as they are kept, drawn and exported.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::experiment::Rename;
use crate::metrics::{Evaluations, Measures, Prices, Progress, TAIL_RETURN, Totals, mean_steps};
use crate::order::Order;
use crate::order::gathered;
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
    pub at: Moment,
    pub prices: Prices,
    /// One for each run that had not stopped.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub run: u32,
    /// That it had played by then.
    pub steps: u64,
    /// Means, unless no episode ended.
    pub episodes: Option<Totals>,
    /// Of training only, and those that the learner has.
    pub losses: [Option<f32>; LOSSES.len()],
    pub measures: Measures,
}

impl Entry {
    pub fn new(phase: Phase, updates: u32, seconds: f64, prices: Prices, rows: Vec<Row>) -> Self {
        let steps = mean_steps(rows.iter().map(|row| row.steps));
        Self { phase, at: Moment { updates, steps, seconds }, prices, rows }
    }

    /// Takes in rows of the same moment, in place of any that the same runs had.
    pub fn merge(&mut self, rows: Vec<Row>) {
        let mut all: BTreeMap<_, _> = gathered(self.rows.drain(..).map(|row| (row.run, row)));
        all.extend(rows.into_iter().map(|row| (row.run, row)));
        self.rows = all.into_values().collect();
        self.at.steps = mean_steps(self.rows.iter().map(|row| row.steps));
    }

    pub fn weights(&self) -> Vec<f64> {
        self.prices.values().copied().collect()
    }
}

impl From<&Progress> for Entry {
    fn from(all: &Progress) -> Self {
        let rows = all.results().map(|(run, steps, m)| {
            let losses = [
                m.policy_loss,
                m.value_loss,
                m.entropy,
                m.approx_kl,
                m.clipfrac,
                m.explained_variance,
            ];
            Row { run, steps, episodes: m.episodes.clone(), losses, measures: m.measures.clone() }
        });
        Self::new(Phase::Training, all.updates, all.seconds, all.prices.clone(), rows.collect())
    }
}

impl From<&Evaluations> for Entry {
    fn from(all: &Evaluations) -> Self {
        let rows = all.results().map(|(run, steps, evaluation)| Row {
            run,
            steps,
            episodes: Some(evaluation.mean.clone()),
            losses: Default::default(),
            measures: evaluation
                .returns
                .iter()
                .map(|it| (TAIL_RETURN.into(), it.tail as f32))
                .collect(),
        });
        Self::new(Phase::Evaluation, all.updates, all.seconds, all.prices.clone(), rows.collect())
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

    /// Runs that catch up with others add their rows to the entries that those made.
    pub fn add(&mut self, entry: Entry) {
        let trace = &mut self.traces[entry.phase as usize];
        match trace.get_mut(entry.at.updates) {
            Some(known) if known.prices.iter().eq(&entry.prices) => known.merge(entry.rows),
            _ => trace.push(entry.at, entry),
        }
    }

    pub fn forget_after(&mut self, updates: u32) {
        self.traces.iter_mut().for_each(|trace| trace.forget_after(updates));
    }

    pub fn rename(&mut self, rename: &Rename) {
        let entries = self.traces.iter_mut().flat_map(Trace::iter_mut);
        entries.for_each(|entry| rename.keys(&mut entry.prices));
    }

    /// In the order that they were made.
    pub fn entries(&self) -> Vec<Entry> {
        let samples = self.traces.iter().flat_map(Trace::samples);
        let mut entries: Vec<_> = samples.map(|(_, entry)| entry.clone()).collect();
        entries.order_by_key(|entry| entry.at.updates);
        entries
    }
}
