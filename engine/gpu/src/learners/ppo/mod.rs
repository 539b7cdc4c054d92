//! Proximal policy optimisation (Schulman and others, 2017).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, limit_of, multiplier_of};

use super::policy_gradient;
use crate::experience::{Learner, Pass, Run, Shape, Spec, play, rollout};
use crate::nn::Network;
use crate::runtime::{Array, Kernel, LOAD, Layout, MAX_GROUP, Record, Type};

/// One workgroup sums the advantages of at most this many samples.
const PART_SAMPLES: u32 = 2048;

pub(super) struct Ppo;

impl Learner for Ppo {
    fn spec(&self, plan: &Plan) -> Spec {
        let learner = &plan.experiment.learner;
        let mut spec = policy_gradient::spec(plan, "learners/ppo/policy");
        let inputs = plan.observations() + plan.privileged_inputs();
        let layers =
            learner.layers(inputs, plan.valued_terms().max(1) + plan.experiment.constraint.len());
        spec.networks.push(Network::new("critic", layers, learner.value_head_gain));
        spec
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let own = &plan.experiment.learner.own.ppo;
        policy_gradient::settings(plan, [own.clip; 2], common)
            .with("value_coef", own.value_coef)
            .with("normalize_advantages", own.normalize_advantages)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        let moments = Layout::flat("MOMENTS").field("moments", Type::VEC4F);
        let moments = moments.field("parts", Type::blocks(parts(shape)));
        vec![Array::of("advantage_moments", shape.minibatches(), moments)]
    }

    fn update(&self, pass: &mut Pass) {
        play::collect(pass);
        steer_multipliers(pass);
        rollout::estimate_advantages(pass);
        policy_gradient::score_by_reference(pass);
        for epoch in 0..pass.shape.plan.experiment.learner.epochs {
            rollout::shuffle(pass, epoch);
            measure_advantages(pass);
            rollout::descend(pass, "learners/ppo/loss", epoch);
        }
        policy_gradient::measure_reference_kl(pass);
        policy_gradient::explore_again(pass);
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        policy_gradient::report(shape, run, metrics);
        let [value_loss, mean_return, mean_square_return, advantage_variance] =
            run.statistics(1, shape.optimiser_steps());
        let return_variance = mean_square_return - mean_return * mean_return;
        metrics.value_loss = Some(value_loss);
        let unexplained =
            if return_variance > 0.0 { advantage_variance / return_variance } else { 1.0 };
        metrics.explained_variance = Some(1.0 - unexplained);
        let constraints = &shape.plan.experiment.constraint;
        for ((name, constraint), price) in constraints.iter().zip(&run.measures[1..]) {
            metrics.measures.insert(limit_of(name), constraint.limit as f32);
            metrics.measures.insert(multiplier_of(name), *price);
        }
    }
}

fn steer_multipliers(pass: &mut Pass) {
    if !pass.shape.plan.experiment.constraint.is_empty() {
        pass.dispatch(Kernel::new("learners/ppo/multipliers").group(1).cost(32.0 * LOAD), 1);
    }
}

fn parts(shape: &Shape) -> u32 {
    shape.minibatch_size().div_ceil(PART_SAMPLES)
}

fn measure_advantages(pass: &mut Pass) {
    let (parts, minibatches) = (parts(&pass.shape), pass.shape.minibatches());
    let kernel = |file, loads: u32| {
        Kernel::new(file).group(MAX_GROUP).cost(2.0 * LOAD * f64::from(loads.div_ceil(MAX_GROUP)))
    };
    if parts > 1 {
        pass.dispatch_groups(
            kernel("learners/ppo/sum_advantages", PART_SAMPLES),
            [parts, minibatches],
        );
    }
    let loads = if parts > 1 { parts } else { pass.shape.minibatch_size() };
    pass.dispatch_groups(kernel("learners/ppo/minibatch_moments", loads), [minibatches, 1]);
}
