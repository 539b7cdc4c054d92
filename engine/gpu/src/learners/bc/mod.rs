//! Behaviour cloning from a log.

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::Metrics;

use super::{off_policy, policy_gradient};
use crate::experience::{Learner, Pass, Run, Shape, Spec, play};
use crate::nn::{Minibatch, optimiser};
use crate::runtime::{Array, Kernel, Record};

pub(super) struct Bc;

impl Learner for Bc {
    fn spec(&self, plan: &Plan) -> Spec {
        policy_gradient::spec(plan, "learners/bc/policy")
    }

    fn settings(&self, _: &Plan, common: Record) -> Record {
        common
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        vec![off_policy::minibatch(shape)]
    }

    fn update(&self, pass: &mut Pass) {
        let (size, steps) = (pass.shape.minibatch_size(), pass.shape.minibatches());
        play::collect(pass);
        for step in 0..steps {
            off_policy::sample_steps(pass, step);
            let minibatch = Minibatch::new(0..1, size, step, steps);
            optimiser::descend(pass, Kernel::new("learners/bc/loss"), &minibatch);
        }
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        off_policy::report_likelihood(shape, run, metrics);
    }
}
