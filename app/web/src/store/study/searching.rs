//! Has the engine train a search's generations, one sweep after another.

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollick_core::compare::Comparison;
use rollick_core::message::{SweepCommand, SweepEvent};
use rollick_core::metrics::RunResult;
use rollick_core::search::Search;
use rollick_core::{Error, Result};

use super::{Activity, Job};
use crate::store::Store;

pub(crate) struct Searching {
    pub(crate) search: Search,
    /// The starting point and the winner, on fresh seeds.
    pub(crate) verdict: Option<Comparison>,
    /// Of the sweep that is under way, as is the next.
    results: BTreeMap<u32, RunResult>,
    share_done: f64,
    steps_per_run: u64,
}

impl Searching {
    pub(super) fn steps(&self) -> [u64; 2] {
        let effort = self.search.effort;
        let generation = effort.population * effort.seeds;
        let present = if self.search.is_at_final() { 2 * effort.final_seeds } else { generation };
        let runs = self.search.generations.len() as f64 * f64::from(generation)
            + self.share_done * f64::from(present);
        [runs, effort.runs() as f64].map(|runs| (runs * self.steps_per_run as f64) as u64)
    }

    /// Returns whether there is more to train.
    fn conclude(&mut self) -> Result<bool> {
        let results = Vec::from_iter(self.results.values().cloned());
        if self.search.is_at_final() {
            self.verdict = Some(self.search.verdict(&results)?);
            return Ok(false);
        }
        if results.iter().all(|run| run.score().is_none()) {
            return Err(
                Error::new("every member of a generation failed").with_help("narrow the ranges")
            );
        }
        self.search.advance(&results);
        (self.results, self.share_done) = (BTreeMap::new(), 0.0);
        Ok(true)
    }
}

impl Store {
    pub(crate) fn start_search(self, search: Search) {
        let experiment = self.experiment.get_untracked();
        let steps_per_run = experiment.updates() * experiment.steps_per_update();
        let searching = Searching {
            search,
            verdict: None,
            results: BTreeMap::new(),
            share_done: 0.0,
            steps_per_run,
        };
        self.study.searching.set(Some(searching));
        self.turn_to(Job::Search);
        self.begin_training();
        self.load_generation();
    }

    pub(super) fn load_generation(self) {
        let sweep = self
            .study
            .searching
            .read_untracked()
            .as_ref()
            .map(|searching| searching.search.sweep());
        match sweep.transpose() {
            Ok(Some(sweep)) => self.hand_over(SweepCommand::Load(sweep.into())),
            other => self.end_search(other.err()),
        }
    }

    fn end_search(self, fault: Option<Error>) {
        self.study.fault.set(fault);
        self.study.activity.set(Activity::Idle);
    }

    pub(super) fn apply_to_search(self, event: SweepEvent) {
        let mut guard = self.study.searching.write();
        let Some(searching) = guard.as_mut() else { return };
        let has_more = match event {
            SweepEvent::Progress { steps, total, .. } => {
                return searching.share_done = steps as f64 / total.max(1) as f64;
            }
            SweepEvent::Results(results) => {
                return searching.results.extend(results.into_iter().map(|run| (run.run, run)));
            }
            // One that ends just as it is stopped is concluded when it goes on.
            SweepEvent::Ended { is_finished: true }
                if self.study.activity.get_untracked() == Activity::Training =>
            {
                searching.conclude()
            }
            SweepEvent::Ended { .. } => Ok(false),
            _ => return,
        };
        drop(guard);
        match has_more {
            Ok(true) => self.load_generation(),
            other => self.end_search(other.err()),
        }
    }
}
