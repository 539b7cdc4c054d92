//! Parallelised Q-networks (Gallici and others, 2025).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{EPSILON, Metrics, Q_VALUE};

use crate::experience::{Learner, Pass, Run, Shape, Spec, actor, play, rollout};
use crate::runtime::Record;

pub(super) struct Pqn;

impl Learner for Pqn {
    fn spec(&self, plan: &Plan) -> Spec {
        let networks = vec![actor(plan, plan.environment.policy_outputs())];
        Spec { networks, policy: "learners/pqn/policy", ..Spec::default() }
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let own = &plan.experiment.learner.own.pqn;
        // This is the share of the way from the start to the end that each update goes.
        let rate = plan.experiment.steps_per_update() as f64 / own.epsilon_steps as f64;
        common
            .with("epsilon_start", own.epsilon_start)
            .with("epsilon_end", own.epsilon_end)
            .with("epsilon_rate", rate)
    }

    fn update(&self, pass: &mut Pass) {
        play::collect(pass);
        // With each state worth its best choice, these give the targets of Q(λ).
        rollout::estimate_advantages(pass);
        for epoch in 0..pass.shape.plan.experiment.learner.epochs {
            rollout::shuffle(pass, epoch);
            rollout::descend(pass, "learners/pqn/loss", epoch);
        }
    }

    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics) {
        let [squared_error, value, ..] = run.statistics(0, shape.optimiser_steps());
        let own = &shape.plan.experiment.learner.own.pqn;
        // The rollout was played before the run counted this update.
        let updates = run.updates.saturating_sub(1 + shape.plan.restarts.exploration);
        let progress =
            (f64::from(updates) * f64::from(shape.samples()) / own.epsilon_steps as f64).min(1.0);
        let epsilon = own.epsilon_start + progress * (own.epsilon_end - own.epsilon_start);
        metrics.value_loss = Some(squared_error);
        metrics.measures.extend([(Q_VALUE.into(), value), (EPSILON.into(), epsilon as f32)]);
    }
}
