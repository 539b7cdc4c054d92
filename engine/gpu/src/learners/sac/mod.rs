//! Soft actor-critic (Haarnoja and others, 2018).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, TEMPERATURE};

use super::{exploration, off_policy};
use crate::experience::{Learner, Pass, Run, Shape, Spec, actor, play};
use crate::nn::{Minibatch, Network, optimiser};
use crate::runtime::{Array, Kernel, Record};

pub(super) struct Sac;

impl Learner for Sac {
    fn spec(&self, plan: &Plan) -> Spec {
        let log_temperature = plan.experiment.learner.own.sac.temperature.ln();
        let actor = Network {
            second_head: Some("spread"),
            parameters: Some(("log_temperature", 1, log_temperature)),
            ..actor(plan, 2 * plan.environment.policy_outputs())
        };
        let (networks, copies) =
            (off_policy::with_critics(plan, actor), off_policy::TARGET_CRITICS.into());
        Spec { networks, copies, policy: "learners/sac/policy", ..Spec::default() }
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let learner = &plan.experiment.learner;
        common
            .with("target_rate", learner.target_rate)
            .with("target_entropy", learner.own.sac.target_entropy)
            .with("first_log_std", learner.own.sac.temperature.ln())
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        vec![off_policy::minibatch(shape)]
    }

    fn update(&self, pass: &mut Pass) {
        let (networks, size, steps) =
            (pass.shape.own.clone(), pass.shape.minibatch_size(), pass.shape.minibatches());
        play::collect(pass);
        for step in 0..steps {
            off_policy::sample_replay(pass, step);
            off_policy::q_values(pass, 0..4);
            let minibatch = Minibatch::new(networks.clone(), size, step, steps);
            optimiser::descend(pass, Kernel::new("learners/sac/loss"), &minibatch);
            off_policy::update_targets(pass);
        }
        exploration::restore_noise(pass, 1);
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        let [loss, entropy, temperature, _] = run.statistics(0, shape.optimiser_steps());
        (metrics.policy_loss, metrics.entropy) = (Some(loss), Some(entropy));
        off_policy::report(shape, run, &[(TEMPERATURE, temperature)], metrics);
    }
}
