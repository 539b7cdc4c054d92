//! What learners share whose deterministic actor follows twin critics, and steps less often than they do.

use rollick_core::Plan;

use super::off_policy::{self, CRITICS, TARGET_CRITICS};
use crate::experience::{Pass, Shape, Spec, actor};
use crate::nn::{Minibatch, optimiser};
use crate::runtime::{Kernel, Record, chunks};

pub(super) fn spec(plan: &Plan) -> Spec {
    let networks = off_policy::with_critics(plan, actor(plan, plan.environment.policy_outputs()));
    let copies = [&[("target_actor", "actor")], &TARGET_CRITICS[..]].concat();
    Spec { networks, copies, policy: "learners/off_policy/deterministic", ..Spec::default() }
}

/// Actions are uniformly random for the first `random_steps`.
pub(super) fn settings(plan: &Plan, random_steps: u64, common: Record) -> Record {
    let learner = &plan.experiment.learner;
    let random_updates = random_steps.div_ceil(plan.experiment.steps_per_update());
    common
        .with("target_rate", learner.target_rate)
        .with("action_noise", learner.action_noise)
        .with("random_updates", u32::try_from(random_updates).unwrap_or(u32::MAX))
        .with("target_noise", learner.target_noise)
        .with("target_noise_clip", learner.target_noise_clip)
}

/// The last of them follows fewer of the critics' steps, if those do not divide evenly.
pub(super) fn actor_steps(shape: &Shape) -> u32 {
    shape.minibatches().div_ceil(shape.plan.experiment.learner.policy_delay)
}

/// `step_actor` is given the minibatch that the critics have just learned from.
pub(super) fn learn(
    pass: &mut Pass,
    critic_loss: &'static str,
    step_actor: impl Fn(&mut Pass, &Minibatch),
) {
    let shape = pass.shape.clone();
    let (size, steps) = (shape.minibatch_size(), shape.minibatches());
    let rounds = chunks(0..steps, shape.plan.experiment.learner.policy_delay);
    for (round, (first, count)) in (0..).zip(rounds) {
        for step in first..first + count {
            off_policy::sample_replay(pass, step);
            off_policy::q_values(pass, 2..4);
            let minibatch = Minibatch::new(CRITICS, size, step, steps);
            optimiser::descend(pass, Kernel::new(critic_loss), &minibatch);
        }
        step_actor(pass, &Minibatch::new(0..1, size, round, actor_steps(&shape)));
        off_policy::update_targets(pass);
    }
}
