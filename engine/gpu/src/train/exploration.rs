//! Has a policy explore again once an edit has made its reward another. `learners/explore.wgsl` says how.

use super::optimiser;
use crate::kernel::Kernel;
use crate::records::Args;
use crate::task::Pass;

/// Enough to halve any logits that training can reach down to where the policy explores.
const SOFTENED_UPDATES: u32 = 8;

/// After an update of a policy gradient.
pub(super) fn restart(pass: &mut Pass) {
    let environment = &pass.shape.plan.environment;
    match environment.is_discrete() {
        true => shrink_head(pass),
        false => restore_noise(pass, environment.policy_outputs()),
    }
}

/// After an update, of a continuous policy that learns this many log deviations. A run that the update has
/// stopped keeps its last good weights.
pub(super) fn restore_noise(pass: &mut Pass, deviations: usize) {
    dispatch(pass, Args { total: 1, index: deviations as u32, ..Args::default() });
}

/// After an update, in the runs whose policy has stopped exploring.
pub(super) fn shrink_head(pass: &mut Pass) {
    let head = pass.shape.network.head();
    let args = Args {
        total: SOFTENED_UPDATES,
        first: head.weights_at,
        count: 4 * head.inputs * head.outputs,
        numbers: [optimiser::steps_per_update(&pass.shape) as f32, 0.0],
        ..Args::default()
    };
    dispatch(pass, args);
}

fn dispatch(pass: &mut Pass, args: Args) {
    let is_due =
        |from: u32| from > 0 && (from..from.saturating_add(args.total)).contains(&pass.update);
    if pass.shape.plans().any(|plan| is_due(plan.restarts.exploration)) {
        pass.dispatch(Kernel::Explore, pass.shape.network.size(), args);
    }
}
