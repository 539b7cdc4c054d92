//! Evolution strategies (Salimans and others, 2017).

#[cfg(test)]
mod tests;

use rollick_core::Plan;
use rollick_core::metrics::{FITNESS_SPREAD, Metrics};

use super::exploration;
use crate::experience::{Learner, Pass, Run, Shape, Spec, actor, play};
use crate::nn::{Minibatch, optimiser};
use crate::runtime::{Array, Kernel, LOAD, Layout, Record, Type};

pub(super) struct Es;

impl Learner for Es {
    fn spec(&self, plan: &Plan) -> Spec {
        let networks = vec![actor(plan, plan.environment.policy_outputs())];
        let members = plan.experiment.env.count / plan.experiment.learner.group_size;
        Spec { networks, members, policy: "learners/es/policy", ..Spec::default() }
    }

    fn settings(&self, plan: &Plan, common: Record) -> Record {
        let own = &plan.experiment.learner.own.es;
        common.with("weight_noise", own.weight_noise).with("samples_choices", own.sample_choices)
    }

    fn arrays(&self, shape: &Shape) -> Vec<Array> {
        // A fitness is a mean return, and the mean size of what went into that.
        let member =
            Layout::new("Member").field("fitness", Type::F32.times(2)).field("rank", Type::F32);
        vec![Array::of("population", shape.networks.workload.members, member)]
    }

    fn update(&self, pass: &mut Pass) {
        let shape = pass.shape.clone();
        let (members, size) = (shape.networks.workload.members, shape.networks.size());
        let kernel = |file, loads: u32| Kernel::new(file).cost(LOAD * f64::from(loads));

        pass.dispatch_rows(kernel("learners/es/perturb", 8), [size, members / 2]);
        play::collect(pass);
        pass.dispatch(kernel("learners/es/fitness", shape.lanes() / members), members);
        pass.dispatch(kernel("learners/es/ranks", 2 * members), members);
        pass.dispatch(kernel("learners/es/estimate", 2 * members), size + 1);
        optimiser::step(pass, &Minibatch::new(shape.own.clone(), 1, 0, 1));
        exploration::shrink_head(pass, "learners/es/has_collapsed");
    }

    fn report(&self, _: &Shape, run: &Run, metrics: &mut Metrics) {
        metrics.measures.insert(FITNESS_SPREAD.into(), run.measures[0]);
    }
}
