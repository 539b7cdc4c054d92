//! What the host has been told about each run.

use rollick_core::Plan;
use rollick_core::message::{Event, Failure};
use rollick_core::metrics::{Evaluation, Evaluations, Outcome, Prices, Progress, Stop};

use super::Emit;
use crate::batch::Batch;
use crate::gpu::Gpu;
use crate::pump::run_now;
use crate::records::Run;
use crate::shape::Shape;
use crate::task::Task;
use crate::train::{evaluation, ppo, rollout};

#[derive(Clone)]
pub(super) struct Ledger {
    /// Spent on updates.
    pub(super) seconds: f64,
    runs: Vec<Account>,
}

#[derive(Clone, Default)]
struct Account {
    evaluation: Option<(Evaluation, Prices)>,
    stop: Option<Stop>,
}

impl Ledger {
    pub(super) fn new(shape: &Shape) -> Self {
        Self { seconds: 0.0, runs: vec![Account::default(); shape.runs() as usize] }
    }

    pub(super) fn all_stopped(&self) -> bool {
        self.runs.iter().all(|account| account.stop.is_some())
    }

    pub(super) fn note_edit(&mut self, _before: &Plan, _after: &Plan, _emit: Emit) {}

    pub(super) fn note_update(&mut self, shape: &Shape, updates: u32, runs: &[Run], emit: Emit) {
        let metrics = |run: &Run| (run.status == Run::TRAINING).then(|| ppo::metrics(shape, run));
        let runs: Vec<_> = runs.iter().map(metrics).collect();
        // Updates that were in flight when the last run stopped did nothing.
        if runs.iter().any(Option::is_some) {
            let (steps, prices) = (steps(shape, updates), shape.plan.experiment.prices());
            emit(Event::Progress(Progress { updates, steps, seconds: self.seconds, prices, runs }));
        }
    }

    pub(super) fn note_evaluation(
        &mut self,
        shape: &Shape,
        updates: u32,
        _is_regular: bool,
        runs: &[Run],
        results: &[u32],
        emit: Emit,
    ) {
        let prices = shape.plan.experiment.prices();
        let mut evaluations = Vec::new();
        for ((account, run), episodes) in
            self.runs.iter_mut().zip(runs).zip(evaluation::episodes(shape, updates, results))
        {
            let evaluation = (run.evaluated != 0).then(|| evaluation::summarize(run, &episodes));
            if let Some(evaluation) = &evaluation {
                account.evaluation = Some((evaluation.clone(), prices.clone()));
            }
            evaluations.push(evaluation.filter(|_| account.stop.is_none()));
        }
        if evaluations.iter().any(Option::is_some) {
            let steps = steps(shape, updates);
            emit(Event::Evaluated(Evaluations {
                updates,
                steps,
                seconds: self.seconds,
                prices,
                runs: evaluations,
            }));
        }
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
                Run::TRAINING => continue,
                Run::BAD_ROLLOUT => Some((&batch.state.lanes, shape.lanes())),
                Run::BAD_EVALUATION => Some((&batch.evaluation_lanes, shape.episodes())),
                _ => None,
            };
            let mut stop = if run.status == Run::REACHED { Stop::Reached } else { Stop::Diverged };
            if let Some((lanes, count)) = faulted_lanes {
                let bytes = u64::from(count) * 4 * shape.lane_words() as u64;
                let reads =
                    vec![(lanes.clone(), u64::from(index) * bytes..u64::from(index + 1) * bytes)];
                let lanes = run_now(gpu, Task { reads, ..Task::default() }).await?;
                stop = rollout::first_fault(shape, &lanes[0]).unwrap_or(stop);
            }
            account.stop = Some(stop.clone());
            emit(Event::Stopped { run: index, stop });
        }
        Ok(())
    }

    pub(super) fn outcomes(&self, shape: &Shape, runs: &[Run], weights: &[f32]) -> Vec<Outcome> {
        let each_run = self.runs.iter().zip(runs).zip(shape.network.hashes(weights));
        (each_run.zip(shape.plan.experiment.seed..))
            .map(|(((account, run), weights_sha256), seed)| Outcome {
                seed,
                steps: steps(shape, run.updates),
                evaluation: account.evaluation.clone(),
                stop: account.stop.clone(),
                alerts: Vec::new(),
                weights_sha256,
            })
            .collect()
    }
}

fn steps(shape: &Shape, updates: u32) -> u64 {
    u64::from(updates) * u64::from(shape.samples())
}
