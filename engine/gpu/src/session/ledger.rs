//! What the host has been told about each run.

use std::rc::Rc;

use rollick_core::Error;
use rollick_core::advice::{Adviser, Verdict};
use rollick_core::experiment::Rename;
use rollick_core::message::{Event, Failure};
use rollick_core::metrics::{Metrics, Outcome, Report, Stop};
use rollick_core::run_file::{Account, RunFile, SavedRun};

use super::Emit;
use crate::environment::lane;
use crate::experience::{Batch, Run, Shape, evaluation, play, update};
use crate::runtime::{Gpu, Task, run_now};

#[derive(Clone)]
pub(super) struct Ledger {
    /// Spent on updates.
    pub(super) seconds: f64,
    runs: Vec<Account>,
    /// Has the settings that the latest results were made under.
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

    pub(super) fn note_load(&mut self, emit: Emit) {
        self.advise(|adviser, shape| adviser.loaded(&shape.plan), emit);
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

    /// That each run has played.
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
            for (account, ((old, _), (new, _))) in
                self.runs.iter_mut().zip(before.seeds().zip(shape.seeds()))
            {
                account.watch.edited(&old.experiment, &new.experiment);
            }
            self.advise(|adviser, shape| adviser.edited(&before.plan, &shape.plan), emit);
        }
    }

    pub(super) fn note_update(
        &mut self,
        shape: &Rc<Shape>,
        updates: u32,
        runs: &[Run],
        emit: Emit,
    ) {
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
                let metrics = update::metrics(&shape, run);
                match play::ended_only_the_shortest(&shape, updates - 1, run) {
                    true => Metrics { episodes: None, episode_count: 0, ..metrics },
                    false => metrics,
                }
            };
            metrics
                .extend(runs[own].iter().map(|run| (run.status == Run::TRAINING).then(|| of(run))));
        }
        let runs = metrics;
        // Updates that were in flight when the last run stopped did nothing.
        if runs.iter().any(Option::is_some) {
            let training = Vec::from_iter(runs.iter().flatten());
            self.advise(|adviser, shape| adviser.observe(&shape.plan, &training), emit);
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
        runs: &[Run],
        results: &[u32],
        emit: Emit,
    ) {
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
            let evaluation = evaluation::summarize(run, &episodes);
            // A run that rejoins the others has had this evaluation before.
            let is_new =
                account.evaluation.as_ref().is_none_or(|last| last.best.id.updates != updates);
            (account.evaluation, account.prices) = (Some(evaluation.clone()), experiment.prices());
            if account.stop.is_some() {
                continue;
            }
            let steps = steps_by_run[index];
            match (is_regular && is_new)
                .then(|| account.watch.observe(experiment, steps, &evaluation, &episodes))
            {
                Some(Verdict::Raised(alert)) => {
                    alerts.push(Event::Alert { run: index as u32, alert: Some(alert) })
                }
                Some(Verdict::Withdrawn) => {
                    alerts.push(Event::Alert { run: index as u32, alert: None })
                }
                Some(Verdict::Unchanged) | None => {}
            }
            evaluations[index] = Some(evaluation);
        }
        if evaluations.iter().any(Option::is_some) {
            let seconds = self.seconds;
            emit(Event::Evaluated(Report {
                updates,
                steps_by_run,
                seconds,
                prices,
                runs: evaluations,
            }));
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
                _ => None,
            };
            let mut stop = if run.status == Run::REACHED { Stop::Reached } else { Stop::Diverged };
            if let Some(lanes) = faulted_lanes.map(|name| shape.array(name)) {
                let reads = vec![(
                    batch.buffers[lanes.name].clone(),
                    lanes.bytes(index)..lanes.bytes(index + 1),
                )];
                let words = run_now(gpu, Task { reads, ..Task::default() }).await?;
                let mut each = words[0].chunks(lanes.record.words());
                stop = each
                    .find_map(|one| lane::bad_step(&shape.plan, &lanes.record, one))
                    .unwrap_or(stop);
            }
            account.stop = Some(stop.clone());
            emit(Event::Stopped { run: index, stop });
        }
        Ok(())
    }

    pub(super) fn saved_runs(&self, shape: &Shape, runs: &[Run], weights: &[f32]) -> Vec<SavedRun> {
        let each_run = self.runs.iter().cloned().zip(runs).zip(shape.networks.hashes(weights));
        (each_run.zip(shape.seeds()))
            .map(|(((account, run), weights_sha256), (_, seed))| SavedRun {
                seed,
                updates: run.updates,
                weights_sha256,
                account,
            })
            .collect()
    }

    pub(super) fn outcomes(&self, shape: &Shape, runs: &[Run], weights: &[f32]) -> Vec<Outcome> {
        let outcome = |run: SavedRun| run.outcome(&shape.plan.experiment);
        self.saved_runs(shape, runs, weights).into_iter().map(outcome).collect()
    }

    /// Takes up the accounts of run files, and tells the host what still holds.
    pub(super) fn restore(&mut self, files: &[RunFile], emit: Emit) {
        self.seconds = files[0].manifest.seconds;
        self.runs = files
            .iter()
            .flat_map(|file| &file.manifest.runs)
            .map(|run| run.account.clone())
            .collect();
        self.retell(emit);
    }

    /// Tells the host of every hint, alert and stop that holds.
    pub(super) fn retell(&self, emit: Emit) {
        emit(Event::Hints(self.adviser.hints()));
        for (run, account) in (0..).zip(&self.runs) {
            let alert = account
                .watch
                .alert_in_force()
                .map(|alert| Event::Alert { run, alert: Some(alert.clone()) });
            let stop = account.stop.clone().map(|stop| Event::Stopped { run, stop });
            alert.into_iter().chain(stop).for_each(&mut *emit);
        }
    }
}
