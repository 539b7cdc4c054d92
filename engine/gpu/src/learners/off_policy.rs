//! What learners share that train on minibatches from a replay buffer or a log.

use std::ops::Range;

use rollick_core::Plan;
use rollick_core::metrics::{ACTION_GAP, AGREEMENT, Metrics, Q_VALUE, REPLAY_STORED};

use crate::environment::action_blocks;
use crate::experience::{Pass, Run, Shape, replay};
use crate::nn::{self, BackEnd, Model, Network, REDUCE_GROUP, banded};
use crate::runtime::{self, Array, Kernel, LOAD, Layout, Type};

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
        // This is the action that was taken, for a learner that makes no fresh one.
        .field("action", Type::blocks(action_blocks(&shape.plan)))
        // It is the reward, whether the episode goes on, the next action's log probability, and its squared
        // distance from a log's.
        .field("outcome", Type::VEC4F)
        // Each learner says what these four slots hold.
        .field("values", Type::F32.array(4))
        // These are the derivatives of each critic's value by its inputs.
        .field("slopes", Type::blocks(2 * blocks))
        .field("mean_size", Type::F32);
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

/// Samples the minibatch of this step, with no fresh action.
pub(super) fn sample_steps(pass: &mut Pass, step: u32) {
    let cost = 8.0 * LOAD * f64::from(pass.shape.networks.input_blocks());
    let kernel = Kernel::new("learners/off_policy/sample_steps").arg("index", step);
    pass.dispatch(kernel.cost(cost), pass.shape.minibatch_size());
}

/// Critics 0 and 1 value the fresh actions and find their slopes. Their targets, 2 and 3, value the next ones.
pub(super) fn q_values(pass: &mut Pass, critics: Range<u32>) {
    let passes = critics.clone().map(|critic| if critic < 2 { 2 } else { 1 }).sum();
    fill_slots(pass, "learners/off_policy/twin_critics", critics, passes);
}

/// The module says what each slot holds. Together they take so many passes through a network.
pub(super) fn fill_slots(pass: &mut Pass, module: &'static str, slots: Range<u32>, passes: u32) {
    let size = pass.shape.minibatch_size();
    let flops = f64::from(passes * size) * pass.shape.networks.flops([CRITICS.start]);
    let kernel =
        |file| Kernel::new(file).import(module).arg("first_slot", slots.start).flops(flops);
    let grid = [size, slots.len() as u32];
    match pass.shape.networks.back_end {
        BackEnd::Banded => {
            let kernel = kernel("learners/off_policy/banded/q_values").arg("slots", grid[1]);
            banded::infer(pass, kernel, grid);
        }
        _ => nn::infer(pass, kernel("learners/off_policy/q_values"), grid),
    }
}

/// Finds the minibatch's mean of the module's `size_of`.
pub(super) fn mean_size(pass: &mut Pass, module: &'static str) {
    let cost = 4.0 * LOAD * f64::from(pass.shape.minibatch_size().div_ceil(REDUCE_GROUP));
    let kernel = Kernel::new("learners/off_policy/mean_size").import(module);
    pass.dispatch(kernel.group(REDUCE_GROUP).cost(cost), 1);
}

/// Moves every copy towards its original, by the setting `target_rate`. The originals must be neighbours.
pub(crate) fn update_targets(pass: &mut runtime::Pass<impl Model>) {
    let (networks, span) = (pass.shape.networks(), pass.tuning.span);
    let (first, count) = (networks.trained(), networks.list.len() as u32 - networks.trained());
    let kernel = Kernel::new("learners/off_policy/update_targets")
        .arg("first_target", first)
        .arg("first_original", networks.list[first as usize].original.expect("a target is a copy"))
        .arg("networks", count)
        .cost(3.0 * LOAD * f64::from(span));
    pass.dispatch(kernel.group(pass.tuning.span_group), (count * networks.size()).div_ceil(span));
}

/// Reports the statistics of `likelihood.wgsl`.
pub(super) fn report_likelihood(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    let [loss, entropy, closeness, _] = run.statistics(0, shape.optimiser_steps());
    (metrics.policy_loss, metrics.entropy) = (Some(loss), Some(entropy));
    match shape.plan.environment.is_discrete() {
        true => metrics.measures.insert(AGREEMENT.into(), closeness),
        false => metrics.measures.insert(ACTION_GAP.into(), closeness.sqrt()),
    };
}

/// Reports the statistics of `critic_loss`, and then `own`.
pub(super) fn report(shape: &Shape, run: &Run, own: &[(&str, f32)], metrics: &mut Metrics) {
    let [first, second] =
        [0, 1].map(|critic| run.statistics(CRITICS.start + critic, shape.optimiser_steps()));
    metrics.value_loss = Some(first[0].midpoint(second[0]));
    let (value, stored) = (first[1].midpoint(second[1]), replay::stored(shape, run) as f32);
    let stored =
        Vec::from_iter(shape.plan.experiment.collects().then_some((REPLAY_STORED, stored)));
    let measures = [&[(Q_VALUE, value)], own, &stored].concat();
    metrics.measures.extend(measures.into_iter().map(|(name, value)| (name.into(), value)));
}
