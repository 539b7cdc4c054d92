//! Hindsight experience replay (Andrychowicz and others, 2017). `hindsight/replay_episodes.wgsl` says how it is done.

use super::{Pass, Shape};
use crate::environment::lane;
use crate::runtime::{Array, Kernel, LOAD, MAX_GROUP};

pub(super) const LANES: &str = "hindsight_lanes";

/// The lanes of a run that play episodes again.
pub(super) fn lanes(shape: &Shape) -> u32 {
    shape.plan.experiment.learner.hindsight_copies() * shape.lanes()
}

pub(super) fn array(shape: &Shape) -> Option<Array> {
    let mut layout = lane::layout(&shape.plan);
    layout.tensors.iter_mut().for_each(|tensor| tensor.name.insert_str(0, "hindsight."));
    let array = Array::of(LANES, lanes(shape), layout).state();
    let help = "lower `seeds`, `env.count` or `learner.hindsight`";
    (lanes(shape) > 0).then(|| array.if_too_large("the lanes of hindsight", help))
}

/// Stores the copies that go with the rollout which has just been played.
pub(super) fn relabel(pass: &mut Pass) {
    let (shape, lanes) = (pass.shape.clone(), lanes(&pass.shape));
    if lanes > 0 {
        let kernel = Kernel::new("experience/hindsight/replay_episodes");
        pass.dispatch_steps(kernel.cost(2.0 * shape.transition_cost()), lanes, shape.horizon());
        let cost = 2.0 * LOAD * f64::from(lanes.div_ceil(MAX_GROUP));
        let kernel = Kernel::new("experience/hindsight/sum_rewards");
        pass.dispatch(kernel.group(MAX_GROUP).cost(cost), 1);
    }
}
