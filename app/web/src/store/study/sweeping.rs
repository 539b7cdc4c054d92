//! Sets up the user's sweep, follows it, keeps its run file and replays its runs.

use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{ByteBuf, Command, SweepCommand, SweepEvent};
use rollick_core::{Error, Experiment, Result, link};

use super::{Activity, Draft, Job, News, Results};
use crate::exporter;
use crate::shelf::{Entry, Kept, Label};
use crate::store::Store;
use crate::store::opening::Shelved;

const REDRAW: Duration = Duration::from_millis(250);

/// The sweep's run file, which outlasts a search in the engine.
#[derive(Default)]
pub(super) struct Archive {
    file: Option<Rc<Vec<u8>>>,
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
            self.turn_to(Job::Sweep);
            self.begin_training();
            self.hand_over(SweepCommand::Load(experiment.into()));
        }
    }

    pub(super) fn reopen_sweep(self) {
        let file = self.study.archive.read_value().file.clone();
        match file {
            Some(file) => self.hand_over(SweepCommand::Open(ByteBuf::from(&file[..]))),
            None => self.study.activity.set(Activity::Idle),
        }
    }

    pub(super) fn begin_results(self, experiment: Experiment, batches: u32) {
        let revision =
            self.study.results.read_untracked().as_ref().map_or(0, |last| last.revision + 1);
        self.study.results.set(Some(Results::new(experiment, batches == 0, revision)));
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
        self.study.slot.update_value(|slot| {
            (slot.experiment, slot.is_current) = (Some(experiment.clone()), true)
        });
        self.study.fault.set(None);
        self.study.is_open.set(true);
        let (entry, search) = shelved.map(|Shelved { entry, search }| (entry, search)).unzip();
        entry.iter().for_each(|entry| self.note_open(entry));
        if let Some((entry, state)) = entry.clone().zip(search.flatten()) {
            match self.take_search(&experiment, state, entry) {
                Ok(start) => return start,
                // Its latest sweep is still worth showing.
                Err(error) => self.study.fault.set(Some(error)),
            }
        }
        self.study.job.set(Job::Sweep);
        self.begin_results(experiment.clone(), batches);
        if let Some(entry) = entry {
            let mut archive = self.study.archive.write_value();
            (archive.entry, archive.safe_steps) = (entry, None);
        }
        self.save_sweep();
        experiment
    }

    /// Puts the settings that the results came from back in the panels and the form.
    pub(crate) fn restore_sweep(self) {
        let experiment =
            self.study.results.read_untracked().as_ref().map(|results| results.experiment.clone());
        experiment.into_iter().for_each(|experiment| self.open(experiment));
    }

    pub(super) fn apply_to_sweep(self, event: SweepEvent) {
        match event {
            SweepEvent::Progress { steps, total, .. } => {
                self.note(|results| results.steps = [steps, total])
            }
            SweepEvent::Scores { scores, .. } => self.note(|results| results.add_scores(&scores)),
            SweepEvent::Results(kept) => {
                self.note(|results| results.add_kept(kept));
                self.compare_results();
            }
            SweepEvent::Ended { is_finished } => {
                self.study
                    .results
                    .write()
                    .iter_mut()
                    .for_each(|results| results.is_finished = is_finished);
                self.save_sweep();
            }
            SweepEvent::Saved { is_asked, steps, file } => {
                self.keep_sweep(steps, file);
                if is_asked && self.study.activity.get_untracked() == Activity::Saving {
                    self.study.activity.set(Activity::Idle);
                }
            }
            SweepEvent::Opened { .. } | SweepEvent::Refused(_) => {}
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

    pub(super) fn save_sweep(self) {
        self.study.activity.set(Activity::Saving);
        self.send_to_sweep(SweepCommand::Save);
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

    fn keep_sweep(self, steps: u64, file: ByteBuf) {
        let (file, mut archive) = (Rc::new(file.into_vec()), self.study.archive.write_value());
        archive.file = Some(file.clone());
        let is_news = archive.safe_steps.replace(steps).is_some_and(|safe| steps != safe);
        let (entry, results) = (archive.entry.clone(), self.study.results.read_untracked());
        drop(archive);
        if let Some((results, title)) = results.as_ref().zip(self.sweep_title())
            && is_news
            && self.embed.read_untracked().is_none()
        {
            self.shelve(&entry, label_of_sweep(title, &results.experiment, steps), file);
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
        if !self.turn_to(Job::Sweep) && !self.study.slot.read_value().is_asked {
            self.reopen_sweep();
        }
        self.open_run(Command::Sweep(SweepCommand::Show { run }), None, move |_| {
            self.study.slot.write_value().wanted_seed = Some((seed, label));
        });
    }

    /// Puts the run that was asked for on the stage, if these are a variant's.
    pub(in crate::store) fn pick_variants_run(self, loaded: &Experiment) {
        let wanted = self.study.slot.write_value().wanted_seed.take();
        if let Some((seed, label)) = wanted {
            self.run.set(seed.saturating_sub(loaded.seed).min(loaded.seeds - 1));
            self.study.news.set(Some(News::Replaying(label)));
        }
    }
}

/// It has no one policy, and `shelf::is_sweep` tells it by that.
pub(super) fn label_of_sweep(title: String, experiment: &Experiment, steps: u64) -> Label {
    let fragment = link::fragment(experiment);
    Label { title, fragment, steps, score: None, weights_sha256: String::new(), search: None }
}
