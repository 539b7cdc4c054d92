//! Proximal policy optimisation (Schulman and others, 2017).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, limit_of, multiplier_of};

use super::policy_gradient;
use crate::experience::rollout::{self, REDUCED_SAMPLES};
use crate::experience::{Learner, Pass, Run, Shape, Spec, play};
use crate::nn::{Network, optimiser};
use crate::runtime::{Array, Kernel, LOAD, Layout, MAX_GROUP, Record, Type, chunks};

pub(super) struct Ppo;

impl Learner for Ppo {
    fn spec(&self, plan: &Plan) -> Spec {
        let learner = &plan.experiment.learner;
        let mut spec = policy_gradient::spec(plan, "learners/ppo/policy");
        let layers = learner.layers(plan.observations(), 1 + plan.experiment.constraint.len());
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
        let moments = Layout::flat("MOMENTS").field("sums", Type::VEC4F);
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
            for minibatch in rollout::minibatches(&pass.shape, epoch) {
                optimiser::descend(pass, Kernel::new("learners/ppo/loss"), &minibatch);
            }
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

fn measure_advantages(pass: &mut Pass) {
    for (first, count) in chunks(0..pass.shape.minibatch_size(), REDUCED_SAMPLES) {
        let kernel =
            Kernel::new("learners/ppo/minibatch_moments").arg("first", first).arg("count", count);
        let cost = 2.0 * LOAD * f64::from(count.div_ceil(MAX_GROUP));
        pass.dispatch_groups(kernel.group(MAX_GROUP).cost(cost), [pass.shape.minibatches(), 1]);
    }
}
