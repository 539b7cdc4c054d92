//! Training's lanes play the policy, whatever the learner keeps of that.

use rollick_core::experiment::Beginning;
use rollick_core::metrics::{HINDSIGHT_REWARD, Metrics, PLAYED_SHARE, RETURN_CAP, VISITED_CELLS};

use super::{Pass, Run, Shape, hindsight, novelty, sequences, tail};
use crate::environment::{lane, term_blocks};
use crate::runtime::{Array, Kernel, LOAD, Layout, MAX_GROUP, Type};

pub(super) fn arrays(shape: &Shape) -> Vec<Array> {
    // The observation's blocks are normalised, and one more whose first number is the discounted return.
    let moments = Type::blocks(shape.networks.input_blocks() + 1);
    let terms = Type::blocks(term_blocks(&shape.plan));
    let tally = Layout::flat("TALLY")
        // These are the number, length and score of the episodes that ended.
        .field("episodes", Type::VEC4F)
        // These are the steps that were played, those with a negative reward, and whether the lane faulted.
        .field("steps", Type::VEC4F)
        // Sums are taken about each first value, since any further pivot would lose a small variance to rounding.
        .field("pivots", moments)
        .field("offsets", moments)
        .field("squares", moments)
        .field("term_sums", terms)
        .field("term_sizes", terms);
    let lanes = Array::of("lanes", shape.lanes(), lane::layout(&shape.plan)).state();
    vec![
        lanes.if_too_large("the lanes", "lower `seeds` or `env.count`"),
        Array::of("tallies", shape.lanes(), tally),
    ]
}

/// Every lane plays the current policy: for `horizon` steps, or for one episode. Offline, none does. Where the
/// host steps the environment, they have played before this pass.
pub(crate) fn collect(pass: &mut Pass) {
    if !pass.shape.plans().any(|plan| plan.experiment.collects()) {
        return pass.dispatch(Kernel::new("experience/log/count_update").group(1), 1);
    }
    let shape = pass.shape.clone();
    if shape.plan.environment.can_play() {
        sequences::keep_first_states(pass);
        let flops = f64::from(shape.lanes()) * shape.networks.flops([0]);
        let collect = Kernel::new("experience/collect").cost(2.0 * shape.step_cost()).flops(flops);
        let (collect, invocations) = shape.networks.share_out(collect, shape.lanes());
        pass.dispatch_steps(collect, invocations, shape.horizon());
    }
    novelty::count_visits(pass);
    hindsight::relabel(pass);
    tail::cap_returns(pass);

    let (lanes, tallied) = (shape.lanes(), tallied(&shape));
    if lanes > tallied {
        let cost = 8.0 * LOAD * f64::from(lanes.div_ceil(tallied));
        pass.dispatch(Kernel::new("experience/fold_tallies").cost(cost), tallied);
    }
    let cost = 8.0 * LOAD * f64::from(tallied.div_ceil(MAX_GROUP));
    pass.dispatch(Kernel::new("experience/sum_tallies").group(MAX_GROUP).cost(cost), 1);
}

/// The lanes whose tallies one workgroup sums. Those of the others are folded into them first.
pub(super) fn tallied(shape: &Shape) -> u32 {
    shape.lanes().min(1024)
}

/// The steps of the latest rollout, for a learner whose lanes play one episode each.
pub(crate) fn played(run: &Run) -> u32 {
    run.episodes[1] as u32
}

/// What a run's latest rollout showed, whatever the learner.
pub(super) fn metrics(shape: &Shape, run: &Run) -> Metrics {
    let [count, length, score, _] = run.episodes;
    let means = Vec::from_iter(run.term_sums.as_flattened().iter().map(|sum| sum / count));
    let (samples, is_episodic) = (shape.samples() as f32, shape.is_episodic());
    let played = if is_episodic { length } else { samples };
    let term_sizes = &run.term_sizes.as_flattened()[..shape.terms()];
    let measures = [
        (is_episodic, PLAYED_SHARE, played / samples),
        (shape.plan.experiment.counts_visits(), VISITED_CELLS, run.visited_cells),
        (hindsight::lanes(shape) > 0, HINDSIGHT_REWARD, run.hindsight_reward),
        (shape.plans().any(tail::is_cautious), RETURN_CAP, run.return_cap),
    ];
    let measures = measures.into_iter().filter(|(is_measured, ..)| *is_measured);
    Metrics {
        episodes: (count > 0.0).then(|| shape.totals(score / count, length / count, &means)),
        episode_count: count as u32,
        term_sizes: term_sizes.iter().map(|sum| sum / played).collect(),
        negative_share: run.negative_steps / played,
        measures: measures.map(|(_, name, figure)| (name.into(), figure)).collect(),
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
        && !shape.is_episodic()
        && since < experiment.env.max_steps.into()
        && ended_steps < shape.samples() as f32 / 2.0
}
