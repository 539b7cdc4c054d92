//! What a learner gives the engine, beside what `rollick-core` declares of it.

use rollick_core::Plan;
use rollick_core::metrics::Metrics;

use super::{Pass, Run, Shape};
use crate::nn::Network;
use crate::runtime::{Array, Record};

pub(crate) trait Learner {
    fn spec(&self, plan: &Plan) -> Spec;

    /// Adds its own fields to one run's `settings`, which can change with no compile.
    fn settings(&self, plan: &Plan, common: Record) -> Record;

    /// The buffers that only its own kernels use.
    fn arrays(&self, _: &Shape) -> Vec<Array> {
        Vec::new()
    }

    /// The dispatches of one update. It should read like the algorithm in the paper.
    fn update(&self, pass: &mut Pass);

    /// Adds its own metrics of the latest update.
    fn report(&self, shape: &Shape, run: &Run, metrics: &mut Metrics);
}

#[derive(Default)]
pub(crate) struct Spec {
    /// The networks that it trains. The first is the actor.
    pub(crate) networks: Vec<Network>,
    /// The networks that start as copies of those, and that the optimiser leaves alone: each one's name, and
    /// its original's.
    pub(crate) copies: Vec<(&'static str, &'static str)>,
    /// How many perturbed copies of the actor play in its place.
    pub(crate) members: u32,
    /// The WGSL that says how it acts, as `experience/policy.wgsl` describes.
    pub(crate) policy: &'static str,
}

/// Its last layer starts small, so that the first policy is nearly uniform.
pub(crate) fn actor(plan: &Plan, outputs: usize) -> Network {
    Network::new("actor", plan.experiment.learner.actor_layers(plan.observations(), outputs), 0.01)
}
