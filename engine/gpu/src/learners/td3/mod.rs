//! Twin delayed deep deterministic policy gradients (Fujimoto and others, 2018).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::Metrics;

use super::exploration;
use super::off_policy::{self, CRITICS, TARGET_CRITICS};
use crate::experience::{Learner, Pass, Run, Shape, Spec, actor, play};
use crate::nn::{Minibatch, optimiser};
use crate::runtime::{Array, Kernel, Record, chunks};

pub(super) struct Td3;

fn policy_delay(shape: &Shape) -> u32 {
    shape.plan.experiment.learner.own.td3.policy_delay
}

/// The last of them follows fewer of the critics' steps, if those do not divide evenly.
fn actor_steps(shape: &Shape) -> u32 {
    shape.minibatches().div_ceil(policy_delay(shape))
}

impl Learner for Td3 {
    fn spec(&self, plan: &Plan) -> Spec {
        let networks =
            off_policy::with_critics(plan, actor(plan, plan.environment.policy_outputs()));
        let copies = [&[("target_actor", "actor")], &TARGET_CRITICS[..]].concat();
        Spec { networks, copies, policy: "learners/td3/policy", ..Spec::default() }
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let (learner, own) = (&plan.experiment.learner, &plan.experiment.learner.own.td3);
        let random_updates = own.random_steps.div_ceil(plan.experiment.steps_per_update());
        common
            .with("target_rate", learner.target_rate)
            .with("action_noise", own.action_noise)
            .with("random_updates", u32::try_from(random_updates).unwrap_or(u32::MAX))
            .with("target_noise", own.target_noise)
            .with("target_noise_clip", own.target_noise_clip)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        vec![off_policy::minibatch(shape)]
    }

    fn update(&self, pass: &mut Pass) {
        let shape = pass.shape.clone();
        let (size, steps) = (shape.minibatch_size(), shape.minibatches());
        play::collect(pass);
        for (round, (first, count)) in (0..).zip(chunks(0..steps, policy_delay(&shape))) {
            for step in first..first + count {
                off_policy::sample_replay(pass, step);
                off_policy::q_values(pass, 2..4);
                let minibatch = Minibatch::new(CRITICS, size, step, steps);
                optimiser::descend(pass, Kernel::new("learners/td3/critic_loss"), &minibatch);
            }
            off_policy::q_values(pass, 0..1);
            let minibatch = Minibatch::new(0..1, size, round, actor_steps(&shape));
            optimiser::descend(pass, Kernel::new("learners/td3/actor_loss"), &minibatch);
            off_policy::update_targets(pass);
        }
        exploration::shrink_head(pass, "learners/td3/has_collapsed");
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        metrics.policy_loss = Some(run.statistics(0, actor_steps(shape))[0]);
        off_policy::report(shape, run, &[], metrics);
    }
}
