//! What learners share that train an actor and twin critics on minibatches from a replay buffer.

use std::ops::Range;

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, Q_VALUE, REPLAY_STORED};

use crate::environment::action_blocks;
use crate::experience::{Pass, Run, Shape, replay};
use crate::nn::{self, BackEnd, Network, REDUCE_GROUP, banded};
use crate::runtime::{Array, Kernel, LOAD, Layout, Type};

/// The critics' numbers among the networks, where they follow the actor.
pub(super) const CRITICS: Range<u32> = 1..3;
pub(super) const TARGET_CRITICS: [(&str, &str); 2] =
    [("target1", "critic1"), ("target2", "critic2")];

pub(super) fn with_critics(plan: &Plan, actor: Network) -> Vec<Network> {
    let learner = &plan.experiment.learner;
    let layers = learner.layers(plan.observations() + plan.environment.policy_outputs(), 1);
    let critics =
        TARGET_CRITICS.map(|(_, name)| Network::new(name, layers.clone(), learner.value_head_gain));
    [actor].into_iter().chain(critics).collect()
}

/// What is known of each transition of a minibatch.
pub(super) fn minibatch(shape: &Shape) -> Array {
    let blocks = shape.networks.input_blocks();
    let sampled = Layout::new("Sampled")
        // These are a critic's inputs with the action that was taken, with a fresh one, and at the next state.
        .field("taken", Type::blocks(blocks))
        .field("fresh", Type::blocks(blocks))
        .field("next", Type::blocks(blocks))
        // This noise made the fresh action.
        .field("noise", Type::blocks(action_blocks(&shape.plan)))
        // It is the reward, whether the episode goes on, and the next action's log probability.
        .field("outcome", Type::VEC4F)
        // The critics value the fresh action, and their targets the next.
        .field("values", Type::F32.array(4))
        // These are the derivatives of each critic's value by its inputs.
        .field("slopes", Type::blocks(2 * blocks));
    let array = Array::of("minibatch", shape.minibatch_size(), sampled);
    array.if_too_large("a minibatch", "lower `seeds` or `learner.minibatch_size`")
}

/// Samples the minibatch of this step, with fresh actions at both ends of each transition.
pub(super) fn sample_replay(pass: &mut Pass, step: u32) {
    let size = pass.shape.minibatch_size();
    let flops = f64::from(2 * size) * pass.shape.networks.flops([0]);
    let kernel = |file| Kernel::new(file).arg("index", step).flops(flops);
    match pass.shape.networks.back_end {
        BackEnd::Banded => {
            banded::infer(pass, kernel("learners/off_policy/banded/sample_replay"), [size, 2])
        }
        _ => nn::infer(pass, kernel("learners/off_policy/sample_replay"), [size, 2]),
    }
}

/// Critics 0 and 1 value the fresh actions and find their slopes. Their targets, 2 and 3, value the next ones.
pub(super) fn q_values(pass: &mut Pass, critics: Range<u32>) {
    let size = pass.shape.minibatch_size();
    let passes: u32 = critics.clone().map(|critic| if critic < 2 { 2 } else { 1 }).sum();
    let flops = f64::from(passes * size) * pass.shape.networks.flops([CRITICS.start]);
    let kernel = |file| Kernel::new(file).arg("first_critic", critics.start).flops(flops);
    let grid = [size, critics.len() as u32];
    match pass.shape.networks.back_end {
        BackEnd::Banded => {
            let kernel = kernel("learners/off_policy/banded/q_values").arg("critics", grid[1]);
            banded::infer(pass, kernel, grid);
        }
        _ => nn::infer(pass, kernel("learners/off_policy/q_values"), grid),
    }
}

/// Moves every copy towards its original, by the setting `target_rate`. The originals must be neighbours.
pub(super) fn update_targets(pass: &mut Pass) {
    let (networks, span) = (&pass.shape.networks, pass.tuning.span);
    let (first, count) = (networks.trained(), networks.list.len() as u32 - networks.trained());
    let kernel = Kernel::new("learners/off_policy/update_targets")
        .arg("first_target", first)
        .arg("first_original", networks.list[first as usize].original.expect("a target is a copy"))
        .arg("networks", count)
        .cost(3.0 * LOAD * f64::from(span));
    pass.dispatch(kernel.group(REDUCE_GROUP / span), (count * networks.size()).div_ceil(span));
}

/// Reports the statistics of `critic_loss`, and then `own`.
pub(super) fn report(shape: &Shape, run: &Run, own: &[(&str, f32)], metrics: &mut Metrics) {
    let [first, second] =
        [0, 1].map(|critic| run.statistics(CRITICS.start + critic, shape.optimiser_steps()));
    metrics.value_loss = Some(first[0].midpoint(second[0]));
    let (value, stored) = (first[1].midpoint(second[1]), replay::stored(shape, run) as f32);
    let measures = [&[(Q_VALUE, value)], own, &[(REPLAY_STORED, stored)]].concat();
    metrics.measures.extend(measures.into_iter().map(|(name, value)| (name.into(), value)));
}
