//! The views in which a baseline's rule acts in the place of the policy.

use rollick_core::experiment::Rule;
use rollick_core::expr::Program;
use rollick_core::message::{Replay, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Error, Plan, Result};

use super::play::MAX_REPLAY_STEPS;
use super::recording::{Recording, frame, lane_bytes};
use super::{Contents, Job, evaluations, record, robustness};
use crate::environment::apply_rule;
use crate::experience::{Pass, evaluation};
use crate::runtime::Kernel;

fn compile(plan: &Plan, rule: &Rule) -> Result<Program> {
    plan.compile_rule("rule", rule)
}

/// The text of the module `generated/rule`.
pub(crate) fn rule_module(plan: &Plan, rule: &Rule) -> Result<String> {
    Ok(apply_rule(plan, &compile(plan, rule)?))
}

pub(super) fn job(pass: Pass, rule: &Rule, view: View, limit: u64) -> Result<Job> {
    let program = compile(&pass.shape.plan, rule)?;
    let kernel = Kernel::new("views/baseline");
    let kernel = kernel.cost(2.0 * pass.shape.transition_cost() + 4.0 * program.ops.len() as f64);
    let (mut job, lanes) = match view {
        View::Replay { start, .. } => (replay(pass, kernel, start), 1),
        View::Record { recipe, first } => {
            (record::job(pass, recipe, first, "views/record/by_rule")?, record::MOST_LANES.into())
        }
        View::Evaluations(sets) => instead_of_policy(evaluations::job(pass, &sets)?, kernel),
        View::Robustness(axes) => instead_of_policy(robustness::job(pass, axes, limit)?, kernel),
        _ => return Err(Error::new("a baseline can only be replayed, recorded or evaluated")),
    };
    let memories = 4 * program.slots.max(1) as u64 * lanes;
    if memories > limit {
        return Err(Error::new("this baseline remembers too much for so many episodes")
            .with_help("lower `evaluation.episodes`"));
    }
    // A buffer cannot be empty.
    let constants = rule.constants.values().chain(&[0.0]).map(|value| (*value as f32).to_bits());
    job.buffers.push(("rule_constants", Contents::Words(constants.collect())));
    job.buffers.push(("rule_memories", Contents::Zeros(memories)));
    Ok(job)
}

/// The rule plays the episodes of a job that evaluates policies. The number of lanes is returned with it.
fn instead_of_policy(mut job: Job, kernel: Kernel) -> (Job, u64) {
    let (shape, pass) = (job.pass.shape.clone(), &mut job.pass);
    (pass.dispatches, pass.kernels) = Default::default();
    let kernel = kernel.arg("is_replay", false).arg("episode", 0).arg("is_demonstrated", false);
    pass.dispatch_steps(kernel, shape.episodes(), shape.plan.experiment.env.max_steps);
    evaluation::sum(pass, evaluations::PURPOSE);
    let lanes = pass.runs.len() as u64 * u64::from(shape.episodes());
    job.buffers.push(("frames", Contents::Zeros(frame(&shape).bytes(1u32))));
    (job, lanes)
}

fn replay(mut pass: Pass, kernel: Kernel, start: EpisodeId) -> Job {
    let steps = pass.shape.plan.experiment.env.max_steps.min(MAX_REPLAY_STEPS);
    pass.update = start.updates;
    let kernel = kernel.arg("is_replay", true).arg("episode", start.index);
    pass.dispatch_steps(kernel.arg("is_demonstrated", start.is_demonstrated()), 1, steps);
    let lanes = vec![("evaluation_lanes", Contents::Zeros(lane_bytes(&pass, 1)))];
    let mut recording = Recording::new(&pass, 1, steps, Some(1));
    recording.has_values = false;
    recording
        .job(pass, lanes, |recording, reads| Viewed::Replay(Replay::of(recording.played(reads, 0))))
}
