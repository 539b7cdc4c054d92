//! Sets up the user's sweep, follows it, keeps its run file and replays its runs.

use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::client::{Job, Report};
use rollick_core::message::{ByteBuf, Command, SweepCommand};
use rollick_core::search::Search;
use rollick_core::{Error, Experiment, Result};

use super::{Draft, News, Results};
use crate::exporter;
use crate::shelf::{Entry, Kept, Label};
use crate::store::Store;
use crate::store::opening::Shelved;

const REDRAW: Duration = Duration::from_millis(250);

/// The sweep's run file, which outlasts a search in the engine.
#[derive(Default)]
pub(super) struct Archive {
    pub(super) file: Option<Rc<Vec<u8>>>,
    pub(super) entry: Entry,
    /// Those of the file on the shelf. `None` until one that came from there has said.
    safe_steps: Option<u64>,
    is_comparing: bool,
}

impl Store {
    /// The settings with the sweep that is set up, if there is one and it checks out.
    pub(crate) fn with_sweep(self, experiment: Experiment) -> Experiment {
        let has_sweep = !self.study.draft.read().rows.is_empty();
        match has_sweep.then(|| self.study.planned.get()) {
            Some(Ok(planned)) if experiment.edit.is_empty() => planned,
            Some(Ok(Experiment { sweep, presets, seeds, .. })) => {
                Experiment { sweep, presets, seeds, ..experiment }
            }
            _ => experiment,
        }
    }

    pub(crate) fn edit_sweep(self, change: impl FnOnce(&mut Draft)) {
        self.visited.set(None);
        self.study.draft.update(change);
    }

    /// Sets up the experiment's sweep in place of the last.
    pub(in crate::store) fn take_sweep(self, experiment: &Experiment) {
        self.edit_sweep(|draft| *draft = Draft::of(experiment));
        self.study.news.set((!experiment.sweep.is_empty()).then_some(News::SetUp));
    }

    /// As `change`. Beside a sweep, `seeds` is the sweep's, and restarts nothing.
    pub(crate) fn change_with_sweep(self, mut wanted: Experiment) -> Result<()> {
        self.take_sweep(&wanted);
        if !wanted.sweep.is_empty() {
            wanted.seeds = self.experiment.read_untracked().seeds;
        }
        self.change(wanted)
    }

    pub(crate) fn start_sweep(self) {
        if let Ok(experiment) = self.study.planned.get_untracked() {
            self.train_study(|| self.drive_study(|client| client.load_sweep(experiment)));
        }
    }

    fn begin_results(self) {
        let client = self.study.client.read_untracked();
        let revision =
            self.study.results.read_untracked().as_ref().map_or(0, |last| last.revision + 1);
        let begin =
            |sweep: &Experiment| Results::new(sweep.clone(), client.is_finished(), revision);
        self.study.results.set(client.experiment().map(begin));
        self.study.renewed.notify();
        self.study.archive.update_value(|archive| {
            (archive.file, archive.entry, archive.safe_steps) = (None, Entry::default(), Some(0))
        });
    }

    /// The engine has opened the file of a sweep or a search. Returns the settings that the page should take.
    pub(in crate::store) fn take_sweep_file(
        self,
        experiment: Experiment,
        batches: u32,
        shelved: Option<Shelved>,
    ) -> Experiment {
        self.study.is_open.set(true);
        let (entry, state) = shelved.map(|Shelved { entry, search }| (entry, search)).unzip();
        entry.iter().for_each(|entry| self.note_open(entry));
        let restored = state.flatten().map(|state| Search::restore(&experiment, state)).transpose();
        // The latest sweep of a search that cannot be restored is still worth showing.
        self.study.fault.set(restored.as_ref().err().cloned());
        let search = restored.ok().flatten();
        let start = search.as_ref().map(|search| search.start().clone());
        self.drive_study(|client| client.adopt(experiment.clone(), batches, search));
        if let Some(start) = start {
            self.study.search_entry.set_value(entry.unwrap_or_default());
            self.study.renewed.notify();
            return start;
        }
        self.begin_results();
        if let Some(entry) = entry {
            let mut archive = self.study.archive.write_value();
            (archive.entry, archive.safe_steps) = (entry, None);
        }
        experiment
    }

    /// Puts the settings that the results came from back in the panels and the form.
    pub(crate) fn restore_sweep(self) {
        let experiment =
            self.study.results.read_untracked().as_ref().map(|results| results.experiment.clone());
        experiment.into_iter().for_each(|experiment| self.open(experiment));
    }

    pub(super) fn apply_to_sweep(self, report: Report) {
        match report {
            Report::Opened { is_new: true } => self.begin_results(),
            Report::Progress { steps, total, .. } => {
                self.note(|results| results.steps = [steps, total])
            }
            Report::Scores { scores, .. } => self.note(|results| results.add_scores(&scores)),
            Report::Results(kept) => {
                self.note(|results| results.add_kept(kept));
                self.compare_results();
            }
            Report::Ended => {
                if let Some(results) = self.study.results.write().as_mut() {
                    results.is_finished = self.study.client.read_untracked().is_finished();
                }
            }
            Report::Saved { label, file, .. } => self.keep_sweep(label, file),
            _ => {}
        }
    }

    fn note(self, change: impl FnOnce(&mut Results)) {
        let study = self.study;
        study.results.write_untracked().as_mut().map(change);
        if !std::mem::replace(&mut *study.are_results_stale.write_value(), true) {
            let announce = move || {
                study.are_results_stale.set_value(false);
                study.results.notify();
            };
            set_timeout(announce, REDRAW);
        }
    }

    /// One at a time, and again if more has come meanwhile.
    fn compare_results(self) {
        let (study, results) = (self.study, self.study.results.read_untracked());
        let Some(results) = results.as_ref() else { return };
        let (revision, entry) = (results.revision, results.entry(&results.entrants()));
        if entry.results.is_empty()
            || std::mem::replace(&mut study.archive.write_value().is_comparing, true)
        {
            return;
        }
        spawn_local(async move {
            let comparison = exporter::compare(vec![entry], Vec::new()).await;
            study.archive.write_value().is_comparing = false;
            let is_latest =
                study.results.read_untracked().as_ref().is_some_and(|now| now.revision == revision);
            match comparison {
                _ if !is_latest => self.compare_results(),
                Ok(comparison) => self.note(|results| results.add_comparison(comparison)),
                Err(error) => study.fault.set(Some(error)),
            }
        });
    }

    /// Whether the results hold this run or sweep of the shelf already.
    pub(crate) fn is_in_results(self, kept: &Kept) -> bool {
        self.study.results.read().as_ref().is_some_and(|results| {
            results.has_weights(&kept.label.weights_sha256)
                || kept.id == self.study.archive.read_value().entry.id()
        })
    }

    fn sweep_title(self) -> Option<String> {
        Some(format!("{} sweep", self.study.results.read_untracked().as_ref()?.experiment.title()))
    }

    fn keep_sweep(self, label: Label, file: ByteBuf) {
        let (file, mut archive) = (Rc::new(file.into_vec()), self.study.archive.write_value());
        archive.file = Some(file.clone());
        let is_news =
            archive.safe_steps.replace(label.steps).is_some_and(|safe| label.steps != safe);
        let entry = archive.entry.clone();
        drop(archive);
        if is_news && self.embed.read_untracked().is_none() {
            self.shelve(&entry, label, file);
        }
    }

    /// As it was last kept.
    pub(crate) async fn download_sweep(self) -> Result<()> {
        let file = self.study.archive.read_value().file.clone();
        let file = file.ok_or_else(|| Error::new("no run has been kept yet"))?;
        let entry = self.study.archive.read_value().entry.clone();
        let name = entry.name().await.or_else(|| self.sweep_title()).unwrap_or_default();
        self.download_kept(&entry.id(), &name, &file).await
    }

    /// The sweep cannot be reached while a search has its place in the engine.
    pub(crate) fn can_replay_sweep(self) -> bool {
        !self.is_halted() && (self.study.job.get() == Job::Sweep || !self.study.is_busy())
    }

    /// Loads a variant's runs in place of the present one, with a typical one on the stage.
    pub(crate) fn replay_variant(self, variant: usize) {
        let found = self.study.results.read_untracked().as_ref().and_then(|results| {
            let run = results.typical(variant)?;
            Some((run.run, run.outcome.seed, results.labels[variant].clone()))
        });
        let Some((run, seed, label)) = found else { return };
        self.study.is_open.set(false);
        if !untrack(|| self.can_replay_sweep()) {
            return;
        }
        self.turn_to(Job::Sweep);
        self.open_run(Command::Sweep(SweepCommand::Show { run }), None, move |_| {
            self.study.wanted_seed.set_value(Some((seed, label)));
        });
    }

    /// Puts the run that was asked for on the stage, if these are a variant's.
    pub(in crate::store) fn pick_variants_run(self, loaded: &Experiment) {
        let wanted = self.study.wanted_seed.write_value().take();
        if let Some((seed, label)) = wanted {
            self.run.set(seed.saturating_sub(loaded.seed).min(loaded.seeds - 1));
            self.study.news.set(Some(News::Replaying(label)));
        }
    }
}
