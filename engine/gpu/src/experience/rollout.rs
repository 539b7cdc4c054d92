//! A rollout that is kept for one update: its samples, their advantages, and its minibatches.

use rollick_core::experiment::Experience;

use super::{Pass, Shape, sequences};
use crate::environment::{action_blocks, term_blocks};
use crate::nn::{self, BackEnd, Minibatch, REDUCE_GROUP, optimiser};
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, Kernel, LOAD, Layout, Type, chunks};

// These say how a sample's future is valued.
pub(crate) const GOES_ON: u32 = 0;
pub(crate) const TERMINAL: u32 = 1;
/// The episode was cut short, or the rollout ends here, so the sample's own `next_observation` is valued.
pub(crate) const BOOTSTRAPPED: u32 = 2;

pub(super) fn endings() -> String {
    constants!(GOES_ON, TERMINAL, BOOTSTRAPPED)
}

/// It is [run][step][lane].
pub(super) fn array(shape: &Shape) -> Array {
    let inputs = Type::blocks(shape.networks.input_blocks());
    let rewards = if shape.plan.experiment.constraint.is_empty() { Type::F32 } else { Type::VEC4F };
    let mut sample = Layout::new("Sample")
        // It is normalised, as the policy saw it, and any hidden state follows. The action is in the policy's units.
        .field("observation", Type::blocks(shape.networks.feature_blocks()))
        .field("action", Type::blocks(action_blocks(&shape.plan)))
        .field("log_prob", Type::F32)
        .field("advantage", rewards)
        // Without a critic, this is how much the sample counts in the loss.
        .field("value", rewards)
        .field("next_value", rewards)
        .field("reward", rewards)
        .field("ending", Type::U32)
        // This is the sample that the current epoch takes at this place.
        .field("shuffled", Type::U32)
        .field("reference_log_prob", Type::F32)
        // It is from before any reset, and is written only when `ending` is `BOOTSTRAPPED`.
        .field("next_observation", inputs);
    if shape.plan.environment.action_mask {
        sample = sample.field("allowed", Type::U32).field("next_allowed", Type::U32);
    }
    if shape.plan.valued_terms() > 0 {
        // `terms` has what each term paid at its weight, until `term_returns.wgsl` puts the critic's targets there.
        let terms = Type::blocks(term_blocks(&shape.plan));
        sample = sample
            .field("terms", terms)
            .field("term_values", terms)
            .field("next_term_values", terms);
    }
    let help = match shape.is_episodic() {
        true => "lower `seeds`, `env.count` or `env.max_steps`",
        false => "lower `seeds`, `env.count` or `learner.horizon`",
    };
    Array::of("rollout", shape.plan.experiment.steps_per_update(), sample)
        .if_too_large("the rollout", help)
}

/// Generalised advantage estimation, from the values of the learner's last network.
pub(crate) fn estimate_advantages(pass: &mut Pass) {
    let shape = pass.shape.clone();
    let (networks, samples) = (&shape.networks, shape.samples());
    let flops = |count| f64::from(count) * networks.flops([shape.own.end - 1]);
    // Only the kernel that every back end can run keeps the value of each term.
    let is_by_term = shape.plan.valued_terms() > 0;
    match networks.back_end {
        BackEnd::Banded if !is_by_term => {
            let values = Kernel::new("experience/rollout/banded/values");
            nn::banded::infer(pass, values.flops(flops(samples)), [samples, 1]);
        }
        BackEnd::Tiled if !is_by_term => {
            // One network alone runs, so it has the rows of all.
            let most = 4 * networks.workload.stepped * networks.chunk_rows();
            for (first, count) in chunks(0..samples, most) {
                let values = Kernel::new("experience/rollout/tiled/values");
                let values = values.arg("first", first).arg("count", count);
                pass.dispatch(
                    values.cost(networks.row_cost()).flops(flops(count)),
                    count.div_ceil(4),
                );
            }
        }
        _ => {
            let values = Kernel::new("experience/rollout/values");
            nn::infer(pass, values.flops(flops(samples)), [samples, 1]);
        }
    }
    let cost = 4.0 * LOAD * f64::from(shape.horizon());
    pass.dispatch(Kernel::new("experience/rollout/advantages").cost(cost), shape.lanes());
    if is_by_term {
        let kernel = Kernel::new("experience/rollout/term_returns").cost(cost);
        pass.dispatch_rows(kernel, [shape.lanes(), term_blocks(&shape.plan)]);
    }
}

pub(crate) fn shuffle(pass: &mut Pass, epoch: u32) {
    let kernel = Kernel::new("experience/rollout/shuffle").arg("epoch", epoch);
    pass.dispatch(kernel.group(REDUCE_GROUP).cost(2.0 * LOAD), pass.shape.samples());
}

/// Takes a step of the optimiser down `loss` for each minibatch of an epoch.
pub(crate) fn descend(pass: &mut Pass, loss: &'static str, epoch: u32) {
    let minibatches = minibatches(&pass.shape, epoch);
    match pass.shape.has_memory() {
        true => minibatches.iter().for_each(|one| sequences::descend(pass, Kernel::new(loss), one)),
        false => optimiser::descend_each(
            pass,
            Kernel::new(loss),
            &minibatches,
            "experience/rollout/epoch",
        ),
    }
}

/// The first ones take one sample more when they cannot all be equal.
pub(crate) fn minibatches(shape: &Shape, epoch: u32) -> Vec<Minibatch> {
    let (samples, count) = (shape.samples(), shape.minibatches());
    let start = |index: u32| index * (samples / count) + index.min(samples % count);
    let minibatch = |index| {
        let full =
            Minibatch::new(shape.own.clone(), 0, epoch * count + index, shape.optimiser_steps());
        let is_ragged = shape.experience() == Experience::Episodes;
        let sizes = if is_ragged { "experience/rollout/ragged_minibatch" } else { full.sizes };
        Minibatch { index, places: start(index)..start(index + 1), sizes, ..full }
    };
    (0..count).map(minibatch).collect()
}
