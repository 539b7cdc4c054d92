//! What the host has been told about each run.

use std::rc::Rc;

use rollick_core::Error;
use rollick_core::advice::{Adviser, Verdict};
use rollick_core::experiment::{Edit, Rename};
use rollick_core::message::{Event, Failure};
use rollick_core::metrics::{EXPLOITABILITY, Outcome, RATING, Report, Stop};
use rollick_core::run_file::{Account, RunFile, SavedRun};

use super::Emit;
use crate::environment::lane;
use crate::experience::{Batch, Run, Shape, evaluation, play, update};
use crate::runtime::{Gpu, Task, run_now};

#[derive(Clone)]
pub(super) struct Ledger {
    /// This is the time that was spent on updates.
    pub(super) seconds: f64,
    runs: Vec<Account>,
    /// It has the settings that the latest results were made under.
    shape: Rc<Shape>,
    adviser: Adviser,
    /// Of an update's samples, the share that the latest one learned from.
    kept_share: f64,
}

impl Ledger {
    pub(super) fn new(shape: &Rc<Shape>) -> Self {
        let is_episodic = shape.is_episodic();
        let fresh = Account { played: is_episodic.then_some(0), ..Account::default() };
        let runs = vec![fresh; shape.runs() as usize];
        let kept_share = if is_episodic { 0.0 } else { 1.0 };
        Self { seconds: 0.0, runs, shape: shape.clone(), adviser: Adviser::default(), kept_share }
    }

    /// A shape's plan has no edits in it, so the run's are given apart. One past its last update is no fault
    /// here, since training may be endless.
    pub(super) fn note_load(&mut self, edits: &[Edit], emit: Emit) {
        let mut plan = self.shape.plan.clone();
        let updates = plan.experiment.updates();
        let in_time = edits.iter().filter(|edit| u64::from(edit.update) < updates);
        plan.experiment.edit = in_time.cloned().collect();
        self.advise(|adviser, _| adviser.loaded(&plan), emit);
    }

    /// Tells the host of the hints, if `change` leaves others.
    fn advise(&mut self, change: impl FnOnce(&mut Adviser, &Shape), emit: Emit) {
        let before = self.adviser.hints();
        change(&mut self.adviser, &self.shape);
        let hints = self.adviser.hints();
        if hints != before {
            emit(Event::Hints(hints));
        }
    }

    pub(super) fn rename(&mut self, rename: &Rename) -> Result<(), Error> {
        self.shape = self.shape.renamed(rename)?.into();
        self.runs.iter_mut().for_each(|account| account.rename(rename));
        self.adviser.rename(rename);
        Ok(())
    }

    /// Of the runs, those that have not stopped.
    pub(super) fn training_share(&self) -> f64 {
        let training = self.runs.iter().filter(|account| account.stop.is_none());
        training.count() as f64 / self.runs.len() as f64
    }

    /// Of the next update's cost, the share that will not be saved by ended episodes, or by runs that have
    /// stopped or are `waiting`.
    pub(super) fn sure_share(&self, waiting: usize) -> f64 {
        (self.training_share() - waiting as f64 / self.runs.len() as f64) * self.kept_share
    }

    /// The steps that each run has played.
    fn steps(&self, runs: &[Run]) -> Vec<u64> {
        let of = |(account, run): (&Account, &Run)| {
            account.steps(run.updates, &self.shape.plan.experiment)
        };
        self.runs.iter().zip(runs).map(of).collect()
    }

    /// Edits are noted as their results come back, so that the timing of readbacks changes no advice.
    pub(super) fn note_settings(&mut self, shape: &Rc<Shape>, emit: Emit) {
        let before = std::mem::replace(&mut self.shape, shape.clone());
        if !Rc::ptr_eq(&before, shape) {
            let plans = before.seeds().zip(shape.seeds());
            for (account, ((old, _), (new, _))) in self.runs.iter_mut().zip(plans) {
                account.watch.edited(&old.experiment, &new.experiment);
            }
            self.advise(|adviser, shape| adviser.edited(&before.plan, &shape.plan), emit);
        }
    }

    pub(super) fn note_update(&mut self, batch: &Batch, updates: u32, runs: &[Run], emit: Emit) {
        let shape = &batch.shape;
        self.note_settings(shape, emit);
        if shape.is_episodic() {
            let kept = runs.iter().map(|run| f64::from(run.kept)).fold(f64::MAX, f64::min);
            self.kept_share = kept / f64::from(shape.samples());
        }
        for (account, run) in self.runs.iter_mut().zip(runs) {
            if let Some(played) = account.played.as_mut().filter(|_| run.status == Run::TRAINING) {
                *played += u64::from(play::played(run));
            }
        }
        let (mut metrics, steps_by_run) = (Vec::new(), self.steps(runs));
        for (plan, own) in shape.parts() {
            let shape = shape.of(plan);
            let of = |run: &Run| {
                let mut metrics =
                    (run.status == Run::TRAINING).then(|| update::metrics(&shape, run))?;
                if play::ended_only_the_shortest(&shape, updates - 1, run) {
                    (metrics.episodes, metrics.episode_count) = (None, 0);
                }
                Some(metrics)
            };
            metrics.extend(runs[own].iter().map(of));
        }
        let runs = metrics;
        for (Account { strength, .. }, metrics) in self.runs.iter_mut().zip(&runs) {
            let Some(metrics) = metrics else { continue };
            [strength.rating, strength.exploitability] =
                [RATING, EXPLOITABILITY].map(|name| metrics.measures.get(name).copied());
        }
        // Updates that were in flight when the last run stopped did nothing.
        if runs.iter().any(Option::is_some) {
            let training = Vec::from_iter(runs.iter().flatten());
            // A log whose own column is paid says nothing of the terms.
            let pays_column =
                shape.log.as_ref().is_some_and(|log| log.binding.paid_column.is_some());
            if !pays_column || shape.plan.experiment.collects() {
                self.advise(|adviser, shape| adviser.observe(&shape.plan, &training), emit);
            }
            let (seconds, prices) = (self.seconds, shape.plan.experiment.prices());
            emit(Event::Progress(Report { updates, steps_by_run, seconds, prices, runs }));
        }
    }

    /// Only regular evaluations are watched for alerts, so that pausing raises none.
    pub(super) fn note_evaluation(
        &mut self,
        shape: &Rc<Shape>,
        updates: u32,
        is_regular: bool,
        reads: &[Vec<u32>],
        emit: Emit,
    ) {
        let (runs, results) = (bytemuck::cast_slice(&reads[0]), &reads[1]);
        self.note_settings(shape, emit);
        let (prices, steps_by_run) = (shape.plan.experiment.prices(), self.steps(runs));
        let (mut evaluations, mut alerts) = (vec![None; runs.len()], Vec::new());
        let each_run = evaluation::episodes(shape, runs, results).into_iter().zip(shape.seeds());
        for (index, (episodes, (plan, _))) in each_run.enumerate() {
            let (account, run, experiment) =
                (&mut self.runs[index], &runs[index], &plan.experiment);
            if run.evaluated == 0 {
                continue;
            }
            let evaluation = evaluation::summarize(experiment, run, &episodes);
            // A run that rejoins the others has had this evaluation before.
            let is_new =
                account.evaluation.as_ref().is_none_or(|last| last.best.id.updates != updates);
            (account.evaluation, account.prices) = (Some(evaluation.clone()), experiment.prices());
            account.strength.opponents = plan.evaluation_opponents();
            if account.stop.is_some() {
                continue;
            }
            let steps = steps_by_run[index];
            let watch = || account.watch.observe(experiment, steps, &evaluation, &episodes);
            let mut tell = |alert| alerts.push(Event::Alert { run: index as u32, alert });
            match (is_regular && is_new).then(watch) {
                Some(Verdict::Raised(alert)) => tell(Some(alert)),
                Some(Verdict::Withdrawn) => tell(None),
                Some(Verdict::Unchanged) | None => {}
            }
            evaluations[index] = Some(evaluation);
        }
        if evaluations.iter().any(Option::is_some) {
            let (seconds, runs) = (self.seconds, evaluations);
            emit(Event::Evaluated(Report { updates, steps_by_run, seconds, prices, runs }));
        }
        alerts.into_iter().for_each(emit);
    }

    /// Reports the runs that have newly stopped. Their lanes are frozen, so faults can be read now.
    pub(super) async fn note_stops(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        runs: &[Run],
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let shape = &batch.shape;
        for (index, (account, run)) in (0..).zip(self.runs.iter_mut().zip(runs)) {
            let faulted_lanes = match run.status {
                _ if account.stop.is_some() => continue,
                Run::TRAINING | Run::WAITING => continue,
                Run::BAD_ROLLOUT => Some("lanes"),
                Run::BAD_EVALUATION => Some("evaluation_lanes"),
                Run::BAD_LABEL => Some("labels"),
                _ => None,
            };
            let mut stop = if run.status == Run::REACHED { Stop::Reached } else { Stop::Diverged };
            if let Some(lanes) = faulted_lanes.map(|name| shape.array(name)) {
                let bytes = lanes.bytes(index)..lanes.bytes(index + 1);
                let reads = vec![(batch.buffers[lanes.name].clone(), bytes)];
                let words = run_now(gpu, Task { reads, ..Task::default() }).await?;
                let bad_step = |one| lane::bad_step(&shape.plan, &lanes.record, one);
                let found = match shape.log.as_ref().filter(|_| run.status == Run::BAD_LABEL) {
                    Some(log) => log.bad_step(&shape.plan, &words[0]),
                    None => words[0].chunks(lanes.record.words()).find_map(bad_step),
                };
                stop = found.unwrap_or(stop);
            }
            account.stop = Some(stop.clone());
            emit(Event::Stopped { run: index, stop });
        }
        Ok(())
    }

    /// `reads` begin with the buffers `runs` and `weights`.
    pub(super) fn saved_runs(&self, shape: &Shape, reads: &[Vec<u32>]) -> Vec<SavedRun> {
        let runs: &[Run] = bytemuck::cast_slice(&reads[0]);
        let hashes = shape.networks.hashes(bytemuck::cast_slice(&reads[1]));
        let saved = |(index, ((_, seed), weights_sha256)): (usize, _)| {
            let account = self.runs[index].clone();
            SavedRun { seed, updates: runs[index].updates, weights_sha256, account }
        };
        shape.seeds().zip(hashes).enumerate().map(saved).collect()
    }

    pub(super) fn outcomes(&self, shape: &Shape, reads: &[Vec<u32>]) -> Vec<Outcome> {
        let outcome = |run: SavedRun| run.outcome(&shape.plan.experiment);
        self.saved_runs(shape, reads).into_iter().map(outcome).collect()
    }

    /// Takes up the accounts of run files, and tells the host what still holds.
    pub(super) fn restore(&mut self, files: &[RunFile], emit: Emit) {
        self.seconds = files[0].manifest.seconds;
        let runs = files.iter().flat_map(|file| &file.manifest.runs);
        self.runs = runs.map(|run| run.account.clone()).collect();
        self.retell(emit);
    }

    /// Tells the host of every hint, alert and stop that holds.
    pub(super) fn retell(&self, emit: Emit) {
        emit(Event::Hints(self.adviser.hints()));
        for (run, account) in (0..).zip(&self.runs) {
            let alert = account.watch.alert_in_force().cloned();
            let alert = alert.map(|alert| Event::Alert { run, alert: Some(alert) });
            let stop = account.stop.clone().map(|stop| Event::Stopped { run, stop });
            alert.into_iter().chain(stop).for_each(&mut *emit);
        }
    }
}
