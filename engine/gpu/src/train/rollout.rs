//! Collecting experience.

use rollick_core::metrics::{Stop, Totals};

use crate::kernel::Kernel;
use crate::records::{Args, LaneHeader, Run, split_header};
use crate::shape::Shape;
use crate::task::Pass;
use crate::wgsl::describe_fault;

/// Every lane plays `horizon` steps of the current policy.
pub(crate) fn collect(pass: &mut Pass) {
    let (lanes, horizon) = (pass.shape.lanes(), pass.shape.plan.experiment.learner.horizon);
    pass.dispatch_steps(Kernel::Collect, lanes, horizon, Args::default());
    pass.dispatch_groups(Kernel::SumTallies, [1, 1], Args::default());
}

/// Means over the episodes that ended in a run's latest rollout, if any did.
pub(crate) fn episode_means(shape: &Shape, run: &Run) -> Option<Totals> {
    let [count, length, score, _] = run.episodes;
    let terms = run.term_sums[..shape.terms()].iter().map(|sum| sum / count);
    (count > 0.0).then(|| Totals {
        score: score / count,
        length: length / count,
        terms: terms.collect(),
    })
}

/// The fault of the first of `lanes` that has one.
pub(crate) fn first_fault(shape: &Shape, lanes: &[u32]) -> Option<Stop> {
    let mut lanes = lanes.chunks(shape.lane_words()).map(split_header::<LaneHeader>);
    lanes.find_map(|(lane, rest)| {
        bad_step(shape, lane.fault, lane.t, &rest[shape.lane_state_at()..])
    })
}

pub(crate) fn bad_step(shape: &Shape, fault: u32, t: u32, state: &[f32]) -> Option<Stop> {
    (fault != 0).then(|| {
        let (culprit, cause) = describe_fault(&shape.plan, fault);
        let names = shape.plan.environment.state.keys().cloned();
        Stop::BadStep { culprit, cause, t, state: names.zip(state.iter().copied()).collect() }
    })
}
