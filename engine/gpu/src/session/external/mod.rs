//! Plays rollouts and evaluations in an environment that the host steps: a dispatch, a readback and a step in turn.

mod exchange;
mod simulator;

use std::rc::Rc;

use rollick_core::message::Failure;
use rollick_core::scores::EpisodeSet;
use rollick_core::{Error, Plan};
use sha2::{Digest, Sha256};

use self::exchange::Exchange;
pub use self::simulator::{Simulator, Simulators, Stepped};
use crate::experience::{Batch, Pass, Shape, external};
use crate::runtime::{Buffers, Gpu, Pipelines, Refusal, Submissions, Task};
use crate::views::{Answer, Viewer, evaluations};

/// It lasts as long as the expressions do.
pub(super) struct Driver {
    simulators: Simulators,
    pipelines: Pipelines,
    submissions: Submissions<bool>,
    /// Whether the lanes of training are in the same episodes as the simulator's.
    is_in_step: bool,
}

impl Driver {
    pub(super) fn new(simulators: Simulators, plan: &Plan) -> Result<Self, Error> {
        simulators.check_fits(plan)?;
        let (pipelines, submissions) = (Pipelines::default(), Submissions::new());
        Ok(Self { simulators, pipelines, submissions, is_in_step: false })
    }

    /// The lanes and kernels have been made anew.
    pub(super) fn forget(&mut self) {
        (self.pipelines, self.is_in_step) = (Pipelines::default(), false);
    }

    /// Plays until every lane has had the horizon's steps.
    pub(super) async fn collect(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        update: u32,
    ) -> Result<(), Refusal> {
        let (shape, simulator) = (&batch.shape, self.simulators.training.clone());
        let (lanes, given) = (shape.lanes(), simulator.lanes());
        if lanes != given || shape.runs() != 1 {
            let message = format!("`env.count` is {lanes}, and the environment has {given} copies");
            let help = "make them equal; a saved run needs as many as it began with";
            return Err(Error::new(message).with_help(help).into());
        }
        let exchange = Exchange::new(gpu, shape, &batch.buffers, lanes);
        let mut stepped = Stepped::idle(lanes);
        if !std::mem::replace(&mut self.is_in_step, true) {
            let seed = seed_of([shape.plan.experiment.seed, update, u32::MAX]);
            stepped = Stepped::begun(lanes, simulator.reset(seed)?);
            // Lanes that have not started keep no hidden state for the rollout.
            let bytes = batch.buffers["lanes"].0.size() as usize;
            gpu.write(&batch.buffers["lanes"], &vec![0u8; bytes]);
        }
        let mut numbers = vec![[0; 2]; lanes as usize];
        for turn in 0.. {
            exchange.report(&stepped, &numbers);
            for ([number, _], has_stepped) in numbers.iter_mut().zip(&stepped.has_stepped) {
                *number += u32::from(*has_stepped);
            }
            let is_last = numbers.iter().all(|[number, _]| *number >= shape.horizon());
            let mut pass = shape.pass(update);
            external::collect(&mut pass, turn, is_last);
            let actions = self.take_turn(&exchange, pass).await?;
            if is_last {
                break;
            }
            stepped = simulator.step(&actions)?;
        }
        Ok(())
    }

    /// Fills `evaluation_lanes`, of which `buffers` must have one run's. Each lane has a fixed share of the episodes,
    /// since taking the first to end would favour short ones.
    pub(super) async fn evaluate(
        &mut self,
        gpu: &Gpu,
        (shape, buffers): (&Rc<Shape>, &Buffers),
        EpisodeSet { seed, updates }: EpisodeSet,
    ) -> Result<(), Refusal> {
        let Simulators { training, evaluation, .. } = self.simulators.clone();
        self.is_in_step &= evaluation.is_some();
        let simulator = evaluation.unwrap_or(training);
        let (lanes, episodes) = (simulator.lanes(), shape.episodes());
        let (exchange, max_steps) =
            (Exchange::new(gpu, shape, buffers, lanes), shape.plan.experiment.env.max_steps);
        let mut numbers = Vec::from_iter((0..lanes).map(|lane| [0, lane]));
        // A lane that plays an episode has the steps that this has had.
        let mut lengths = vec![None; lanes as usize];
        let (mut actions, mut resets) = (Vec::new(), 0);
        loop {
            let mut stepped = if lengths.iter().any(Option::is_some) {
                simulator.step(&actions)?
            } else if numbers.iter().any(|[_, next]| *next < episodes) {
                resets += 1;
                Stepped::begun(lanes, simulator.reset(seed_of([seed, updates, resets]))?)
            } else {
                return Ok(());
            };
            for (lane, [_, next]) in numbers.iter().enumerate() {
                stepped.has_stepped[lane] &= lengths[lane].is_some();
                stepped.has_begun[lane] &= *next < episodes;
            }
            exchange.report(&stepped, &numbers);
            for (lane, (length, [number, next])) in lengths.iter_mut().zip(&mut numbers).enumerate()
            {
                if stepped.has_stepped[lane] {
                    let has_ended = stepped.terminated[lane] || stepped.truncated[lane];
                    *length = length.map(|steps| steps + 1).filter(|_| !has_ended);
                }
                if let Some(steps) = length.take_if(|steps| *steps >= max_steps) {
                    simulator.note_cut(steps);
                }
                if stepped.has_begun[lane] {
                    (*length, *number, *next) = (Some(0), *next, *next + lanes);
                }
            }
            let mut pass = shape.pass(updates);
            external::evaluate(&mut pass, lanes);
            actions = self.take_turn(&exchange, pass).await?;
        }
    }

    /// Answers `View::Evaluations` for a batch of one run.
    pub(super) async fn view_evaluation(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        sets: &[EpisodeSet],
    ) -> Result<(Task, Answer), Refusal> {
        let job = evaluations::summing(batch.shape.pass(0), sets)?;
        let (task, answer) =
            Viewer::default().task(gpu, (batch, batch.state.clone()), job, None).await?;
        self.evaluate(gpu, (&batch.shape, task.buffers()), sets[0]).await?;
        Ok((task, answer))
    }

    /// Returns the actions that the lanes have chosen.
    async fn take_turn(
        &mut self,
        exchange: &Exchange<'_>,
        pass: Pass,
    ) -> Result<Vec<f32>, Failure> {
        let Exchange { gpu, shape, buffers, .. } = exchange;
        let task = self.pipelines.task(gpu, pass, buffers, &|name| shape.generated(name)).await?;
        let task = Task { sure_share: 1.0, ..task }.reading(&buffers["orders"]);
        Ok(exchange.actions(&self.submissions.run(gpu, task).await?[0]))
    }
}

/// Gymnasium gives lanes the seeds that follow this one, so those of two resets must lie far apart.
fn seed_of(parts: [u32; 3]) -> u64 {
    let hash = Sha256::digest(bytemuck::bytes_of(&parts));
    u64::from(u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) >> 1)
}
