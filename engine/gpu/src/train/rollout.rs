//! Collecting experience.

use rollick_core::experiment::Beginning;
use rollick_core::metrics::{Metrics, PLAYED_SHARE, Stop};

use crate::kernel::Kernel;
use crate::records::{Args, LaneHeader, Run, split_header};
use crate::shape::Shape;
use crate::task::Pass;
use crate::wgsl::describe_fault;

/// Every lane plays the current policy: for `horizon` steps, or for one episode.
pub(crate) fn collect(pass: &mut Pass) {
    let (lanes, horizon) = (pass.shape.lanes(), pass.shape.horizon());
    pass.dispatch_steps(Kernel::Collect, lanes, horizon, Args::default());
    pass.dispatch_groups(Kernel::SumTallies, [1, 1], Args::default());
}

/// The steps of the latest rollout, for a learner whose lanes play one episode each.
pub(crate) fn played(run: &Run) -> u32 {
    run.episodes[1] as u32
}

/// What a run's latest rollout showed, whatever the learner.
pub(crate) fn metrics(shape: &Shape, run: &Run) -> Metrics {
    let [count, length, score, _] = run.episodes;
    let means = run.term_sums.map(|sum| sum / count);
    let (samples, is_episodic) = (shape.samples() as f32, shape.kind().is_episodic());
    let played = if is_episodic { length } else { samples };
    Metrics {
        episodes: (count > 0.0).then(|| shape.totals(score / count, length / count, &means)),
        episode_count: count as u32,
        term_sizes: run.term_sizes[..shape.terms()].iter().map(|sum| sum / played).collect(),
        negative_share: run.negative_steps / played,
        measures: is_episodic
            .then(|| (PLAYED_SHARE.into(), played / samples))
            .into_iter()
            .collect(),
        ..Metrics::default()
    }
}

/// Whether the episodes that `update` ended misrepresent a trained policy. Its lanes began together too
/// recently for a long episode to have ended, and the short ones that did hold few of its steps.
pub(crate) fn ended_only_the_shortest(shape: &Shape, update: u32, run: &Run) -> bool {
    let (plan, experiment) = (&shape.plan, &shape.plan.experiment);
    let is_trained = plan.restarts.lanes > 0 || experiment.start.from != Beginning::Scratch;
    let lengths_differ = plan.can_terminate() || !experiment.end.truncate.trim().is_empty();
    let since = u64::from(update.saturating_sub(plan.restarts.lanes)) * u64::from(shape.horizon());
    let [_, ended_steps, ..] = run.episodes;
    is_trained
        && lengths_differ
        && !shape.kind().is_episodic()
        && since < experiment.env.max_steps.into()
        && ended_steps < shape.samples() as f32 / 2.0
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
        let (culprit, cause) = describe_fault(&shape.plan, fault, state);
        let names = shape.plan.environment.state.keys().cloned();
        Stop::BadStep { culprit, cause, t, state: names.zip(state.iter().copied()).collect() }
    })
}
