//! Twin delayed deep deterministic policy gradients (Fujimoto and others, 2018).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::Metrics;

use super::{deterministic, exploration, off_policy};
use crate::experience::{Learner, Pass, Run, Shape, Spec, play};
use crate::nn::optimiser;
use crate::runtime::{Array, Kernel, Record};

pub(super) struct Td3;

impl Learner for Td3 {
    fn spec(&self, plan: &Plan) -> Spec {
        deterministic::spec(plan)
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let learner = &plan.experiment.learner;
        deterministic::settings(plan, learner.own.td3.random_steps, common)
            .with("bounds_coef", learner.bounds_coef)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        vec![off_policy::minibatch(shape)]
    }

    fn update(&self, pass: &mut Pass) {
        play::collect(pass);
        deterministic::learn(pass, "learners/td3/critic_loss", |pass, minibatch| {
            off_policy::q_values(pass, 0..1);
            optimiser::descend(pass, Kernel::new("learners/td3/actor_loss"), minibatch);
        });
        exploration::shrink_head(pass, "learners/td3/has_collapsed");
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        metrics.policy_loss = Some(run.statistics(0, deterministic::actor_steps(shape))[0]);
        off_policy::report(shape, run, &[], metrics);
    }
}
