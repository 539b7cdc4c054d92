//! Revisited behaviour-regularised actor-critic (Tarasov and others, 2023). With no penalty in its critics, it is
//! TD3+BC (Fujimoto and Gu, 2021).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{ACTION_GAP, Metrics};

use super::{deterministic, off_policy};
use crate::experience::{Learner, Pass, Run, Shape, Spec, play};
use crate::nn::optimiser;
use crate::runtime::{Array, Kernel, Record};

pub(super) struct Rebrac;

impl Learner for Rebrac {
    fn spec(&self, plan: &Plan) -> Spec {
        deterministic::spec(plan)
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let own = &plan.experiment.learner.own.rebrac;
        deterministic::settings(plan, 0, common)
            .with("actor_penalty", own.actor_penalty)
            .with("critic_penalty", own.critic_penalty)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        vec![off_policy::minibatch(shape)]
    }

    fn update(&self, pass: &mut Pass) {
        play::collect(pass);
        deterministic::learn(pass, "learners/rebrac/critic_loss", |pass, minibatch| {
            off_policy::q_values(pass, 0..2);
            off_policy::mean_size(pass, "learners/rebrac/value_size");
            optimiser::descend(pass, Kernel::new("learners/rebrac/actor_loss"), minibatch);
        });
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        let [loss, distance, ..] = run.statistics(0, deterministic::actor_steps(shape));
        metrics.policy_loss = Some(loss);
        off_policy::report(shape, run, &[(ACTION_GAP, distance.sqrt())], metrics);
    }
}
