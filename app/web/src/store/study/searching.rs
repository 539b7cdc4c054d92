//! Has the engine train a search's generations, one sweep after another, and keeps the latest with the
//! search's state.

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollick_core::compare::Comparison;
use rollick_core::message::{ByteBuf, SweepCommand, SweepEvent};
use rollick_core::metrics::RunResult;
use rollick_core::search::{Search, SearchState};
use rollick_core::{Error, Experiment, Result};

use super::sweeping::label_of_sweep;
use super::{Activity, Job};
use crate::shelf::{Entry, Label};
use crate::store::Store;

pub(crate) struct Searching {
    pub(crate) search: Search,
    /// The starting point and the winner, on fresh seeds.
    pub(crate) verdict: Option<Comparison>,
    /// Of the sweep that is under way, as is the next.
    results: BTreeMap<u32, RunResult>,
    share_done: f64,
    steps_per_run: u64,
    /// As of the sweep that the engine holds. `search` has moved on by the time that its last file comes.
    state: SearchState,
}

impl Searching {
    fn new(search: Search) -> Self {
        let steps_per_run = search.start().updates() * search.start().steps_per_update();
        let (state, results) = (search.state(), BTreeMap::new());
        Self { search, verdict: None, results, share_done: 0.0, steps_per_run, state }
    }

    pub(super) fn steps(&self) -> [u64; 2] {
        let effort = self.search.effort;
        let generation = effort.population * effort.seeds;
        let present = if self.search.is_at_final() { 2 * effort.final_seeds } else { generation };
        let runs = self.search.generations.len() as f64 * f64::from(generation)
            + self.share_done * f64::from(present);
        [runs, effort.runs() as f64].map(|runs| (runs * self.steps_per_run as f64) as u64)
    }

    fn is_finished(&self) -> bool {
        let finished = self.results.values().filter(|run| run.is_finished).count();
        self.search.is_at_final() && finished == 2 * self.search.effort.final_seeds as usize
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
        self.study.searching.set(Some(Searching::new(search)));
        self.study.search_entry.set_value(Entry::default());
        self.turn_to(Job::Search);
        self.begin_training();
        self.load_generation();
    }

    /// The engine has opened the search's latest sweep. Returns the settings that the search began from.
    pub(super) fn take_search(
        self,
        sweep: &Experiment,
        state: SearchState,
        entry: Entry,
    ) -> Result<Experiment> {
        let search = Search::restore(sweep, state)?;
        let start = search.start().clone();
        self.study.searching.set(Some(Searching::new(search)));
        self.study.search_entry.set_value(entry);
        self.study.job.set(Job::Search);
        self.study.activity.set(Activity::Idle);
        self.study.renewed.notify();
        Ok(start)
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
            other => {
                self.study.fault.set(other.err());
                self.study.activity.set(Activity::Idle);
            }
        }
    }

    pub(super) fn begin_generation(self) {
        if let Some(searching) = self.study.searching.write_untracked().as_mut() {
            searching.state = searching.search.state();
        }
    }

    pub(super) fn apply_to_search(self, event: SweepEvent) {
        let activity = self.study.activity.get_untracked();
        let mut guard = self.study.searching.write();
        let Some(searching) = guard.as_mut() else { return };
        let has_more = match event {
            SweepEvent::Progress { steps, total, .. } => {
                return searching.share_done = steps as f64 / total.max(1) as f64;
            }
            SweepEvent::Results(results) => {
                searching.results.extend(results.into_iter().map(|run| (run.run, run)));
                // A finished search that is opened again has nothing to train, and so no `Ended`.
                if activity == Activity::Idle && searching.is_finished() {
                    self.study.fault.set(searching.conclude().err());
                }
                return;
            }
            SweepEvent::Saved { is_asked, file, .. } => {
                self.keep_search(searching, file);
                if is_asked && activity == Activity::Saving {
                    self.study.activity.set(Activity::Idle);
                }
                return;
            }
            // One that ends just as it is stopped is concluded when it goes on.
            SweepEvent::Ended { is_finished: true } if activity == Activity::Training => {
                searching.conclude()
            }
            SweepEvent::Ended { .. } => Ok(false),
            _ => return,
        };
        drop(guard);
        if has_more == Ok(true) {
            self.send_to_sweep(SweepCommand::Save);
            self.load_generation();
        } else {
            self.study.fault.set(has_more.err());
            self.save_sweep();
        }
    }

    fn keep_search(self, searching: &Searching, file: ByteBuf) {
        let (start, [steps, _]) = (searching.search.start(), searching.steps());
        if steps > 0 {
            let label = label_of_sweep(format!("{} search", start.title()), start, steps);
            let label = Label { search: Some(searching.state.clone()), ..label };
            self.shelve(&self.study.search_entry.get_value(), label, file.into_vec().into());
        }
    }
}
