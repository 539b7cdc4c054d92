//! Implicit Q-learning (Kostrikov and others, 2022).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, STATE_VALUE};

use super::{off_policy, policy_gradient};
use crate::experience::{Learner, Pass, Run, Shape, Spec, play};
use crate::nn::{Minibatch, Network, optimiser};
use crate::runtime::{Array, Kernel, Record};

/// The value network's number, after the critics.
const VALUE: u32 = off_policy::CRITICS.end;

pub(super) struct Iql;

impl Learner for Iql {
    fn spec(&self, plan: &Plan) -> Spec {
        let (learner, mut spec) =
            (&plan.experiment.learner, policy_gradient::spec(plan, "learners/iql/policy"));
        let mut networks = off_policy::with_critics(plan, spec.networks.remove(0));
        let layers = learner.layers(plan.observations(), 1);
        networks.push(Network::new("value", layers, learner.value_head_gain));
        Spec { networks, copies: off_policy::TARGET_CRITICS.into(), ..spec }
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let learner = &plan.experiment.learner;
        common
            .with("target_rate", learner.target_rate)
            .with("expectile", learner.own.iql.expectile)
            .with("advantage_weight", learner.own.iql.advantage_weight)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        vec![off_policy::minibatch(shape)]
    }

    fn update(&self, pass: &mut Pass) {
        let (networks, size, steps) =
            (pass.shape.own.clone(), pass.shape.minibatch_size(), pass.shape.minibatches());
        play::collect(pass);
        for step in 0..steps {
            off_policy::sample_steps(pass, step);
            off_policy::fill_slots(pass, "learners/iql/slots", 0..4, 4);
            off_policy::mean_size(pass, "learners/iql/slots");
            let minibatch = Minibatch::new(networks.clone(), size, step, steps);
            optimiser::descend(pass, Kernel::new("learners/iql/loss"), &minibatch);
            off_policy::update_targets(pass);
        }
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        let value = run.statistics(VALUE, shape.optimiser_steps())[1];
        off_policy::report(shape, run, &[(STATE_VALUE, value)], metrics);
        off_policy::report_likelihood(shape, run, metrics);
    }
}
