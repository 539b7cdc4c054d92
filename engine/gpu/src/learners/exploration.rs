//! Has a policy explore again once an edit has made its reward another. Both stages come after an update,
//! so a run that the update has stopped keeps its last good weights.

use crate::experience::Pass;
use crate::runtime::Kernel;

/// This is enough to halve any logits that training can reach down to where the policy explores.
const SHRINKING_UPDATES: u32 = 8;

fn is_within(pass: &Pass, updates: u32) -> bool {
    let is_due =
        |from: u32| from > 0 && (from..from.saturating_add(updates)).contains(&pass.update);
    pass.shape.plans().any(|plan| is_due(plan.restarts.exploration))
}

/// Raises this many log deviations to the learner's setting `first_log_std`.
pub(super) fn restore_noise(pass: &mut Pass, deviations: usize) {
    if is_within(pass, 1) {
        let kernel =
            Kernel::new("learners/exploration/restore_noise").arg("count", deviations as u32);
        pass.dispatch(kernel, pass.shape.networks.head_blocks());
    }
}

/// Halves the actor's last layer in those runs of which the module `test` says `has_collapsed`.
pub(super) fn shrink_head(pass: &mut Pass, test: &'static str) {
    if is_within(pass, SHRINKING_UPDATES) {
        let steps = pass.shape.optimiser_steps() as f32;
        let kernel = Kernel::new("learners/exploration/shrink_head").import(test);
        let kernel = kernel.arg("updates", SHRINKING_UPDATES).arg("optimiser_steps", steps);
        pass.dispatch(kernel, pass.shape.networks.size());
    }
}
