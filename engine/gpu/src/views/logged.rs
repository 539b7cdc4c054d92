//! What the policy and the reward make of a log's steps.

use rollick_core::message::{LoggedEpisode, LoggedStep, Viewed};
use rollick_core::{Error, Result};

use super::play::MAX_REPLAY_STEPS;
use super::{Contents, Job, within};
use crate::environment::action_blocks;
use crate::experience::log::{self, Log};
use crate::experience::{Pass, Run, Shape};
use crate::runtime::Kernel;

/// One run's view of some rows.
pub(crate) struct Examined<'a> {
    pub(super) shape: &'a Shape,
    pub(super) log: &'a Log,
    /// These are of every row of the log.
    pub(super) labels: &'a [u32],
    actions: &'a [f32],
}

impl Examined<'_> {
    /// For each of the rows, the policy's action before the step and after it, in its own units.
    pub(super) fn actions(&self) -> impl Iterator<Item = [Vec<f32>; 2]> {
        let plan = &self.shape.plan;
        let (padded, width) = (4 * action_blocks(plan) as usize, plan.environment.action_width());
        self.actions
            .chunks(2 * padded)
            .map(move |both| [0, padded].map(|at| both[at..][..width].into()))
    }
}

/// The pass's shape must have a log.
pub(crate) fn examine<T: 'static>(
    mut pass: Pass,
    rows: &[u32],
    answer: impl FnOnce(Examined) -> Result<T> + 'static,
) -> Job<Result<T>> {
    let (shape, count) = (pass.shape.clone(), rows.len() as u32);
    let log = shape.log.as_ref().expect("the caller has checked");
    let entry = |row: &u32| log.entry(log.dataset.episodes[log.dataset.episode_of(*row)], *row);
    let own =
        log.arrays(&shape.plan).into_iter().map(|one| (one.name, Contents::Zeros(one.bytes(1))));
    let buffers = own.chain([
        // A term that is undefined must not stop the run that is only looked at.
        ("runs", Contents::Zeros(Run::layout().bytes(pass.runs.end))),
        ("entries", Contents::Words(rows.iter().map(entry).collect())),
        ("actions", Contents::Zeros(32 * u64::from(action_blocks(&shape.plan)) * u64::from(count))),
    ]);
    let buffers = buffers.collect();
    log::label_steps(&mut pass);
    let kernel = Kernel::new("views/logged_actions").arg("count", count);
    pass.dispatch_rows(kernel.cost(f64::from(4 * shape.networks.multiplications())), [count, 2]);
    let answer = Box::new(move |reads: &[Vec<u32>]| {
        let log = shape.log.as_ref().expect("the caller has checked");
        if let Some(fault) = log.bad_step(&shape.plan, &reads[0]) {
            return Err(Error::new(fault.to_string()));
        }
        answer(Examined {
            shape: &shape,
            log,
            labels: &reads[0],
            actions: bytemuck::cast_slice(&reads[1]),
        })
    });
    Job { pass, buffers, reads: vec!["labels", "actions"], answer }
}

pub(super) fn episode(pass: Pass, episode: u32) -> Result<Job> {
    let log = pass.shape.log.as_ref().ok_or_else(|| Error::new("this experiment has no log"))?;
    within("the episode", episode.saturating_add(1), log.dataset.episodes.len() as u32)?;
    let span = log.dataset.episodes[episode as usize];
    let rows = span.first..span.first + span.steps.min(MAX_REPLAY_STEPS);
    let Job { pass, buffers, reads, answer } =
        examine(pass, &Vec::from_iter(rows.clone()), move |examined| {
            let (plan, Log { dataset, binding, .. }) = (&examined.shape.plan, examined.log);
            let outcome = examined.log.outcomes(plan, examined.labels);
            let step = |(row, [mut policy_action, _]): (u32, [Vec<f32>; 2])| {
                for (value, control) in
                    policy_action.iter_mut().zip(plan.environment.controls.values())
                {
                    let [low, high] = control.range;
                    *value = (low + high + value.clamp(-1.0, 1.0) * (high - low)) / 2.0;
                }
                let values = dataset.row(row);
                LoggedStep {
                    observation: binding
                        .observations
                        .iter()
                        .map(|[place, _]| values[*place])
                        .collect(),
                    action: binding.actions.iter().map(|place| values[*place]).collect(),
                    policy_action,
                    reward: outcome(row).0,
                }
            };
            Ok(LoggedEpisode {
                summary: dataset.summary(plan, binding),
                span,
                is_held_out: dataset
                    .is_held_out(episode as usize, plan.experiment.held_out_share()),
                steps: rows.zip(examined.actions()).map(step).collect(),
            })
        });
    let answer =
        move |reads: &[Vec<u32>]| answer(reads).map_or_else(Viewed::Refused, Viewed::Logged);
    Ok(Job { pass, buffers, reads, answer: Box::new(answer) })
}
