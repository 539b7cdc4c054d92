//! Fresh episodes of the deterministic policy, each played to its end.

use rollick_core::Experiment;
use rollick_core::metrics::{Episode, EpisodeId, Evaluation, Totals};
use rollick_core::order::Order;
use rollick_core::returns::Returns;

use super::{Pass, Run, Shape};
use crate::environment::{lane, term_blocks};
use crate::nn::{BackEnd, REDUCE_GROUP};
use crate::runtime::{Array, Kernel, LOAD, Layout, Type};

/// What an evaluation is for, and so what it may do to a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// It is made for a pause, which must leave no trace.
    Pause,
    /// It stops a run at a fault, or once that reaches this score.
    MayStop(Option<f32>),
    /// It may stop a run likewise. Runs that wait for the others are evaluated too, each at its own update.
    Final(Option<f32>),
    /// It plays at each run's own stage of its curriculum, which is all that it changes.
    StageTest,
    /// Each of the pass's runs plays the policy of this one, under its own settings.
    PolicyOf(u32),
}

fn results(shape: &Shape) -> Layout {
    let totals = Layout::new("Episode").field("score", Type::F32).field("length", Type::F32);
    totals.field("terms", Type::blocks(term_blocks(&shape.plan)))
}

pub(super) fn arrays(shape: &Shape) -> Vec<Array> {
    let help = "lower `seeds` or `evaluation.episodes`";
    let array = |name, record| {
        Array::of(name, shape.episodes(), record).if_too_large("the evaluation", help)
    };
    vec![array("evaluation_lanes", lane::layout(&shape.plan)), array("episodes", results(shape))]
}

fn kernel(file: &'static str, purpose: Purpose) -> Kernel {
    (Kernel::new(file).arg("is_stage_test", purpose == Purpose::StageTest))
        .arg("takes_waiting", matches!(purpose, Purpose::Final(_)))
}

/// It plays nothing with a log alone, or where the host steps the environment.
pub(crate) fn play(pass: &mut Pass, purpose: Purpose) {
    if !pass.shape.plan.environment.can_play() {
        return;
    }
    let policy = if let Purpose::PolicyOf(run) = purpose { Some(run) } else { None };
    let (episodes, steps) = (pass.shape.episodes(), pass.shape.plan.experiment.env.max_steps);
    let evaluate = kernel("experience/evaluate", purpose)
        .arg("shares_policy", policy.is_some())
        .arg("policy", policy.unwrap_or(0))
        .cost(2.0 * pass.shape.step_cost());
    let (evaluate, invocations) = match pass.shape.networks.back_end {
        BackEnd::Fused | BackEnd::Resident => pass.shape.networks.share_out(evaluate, episodes),
        _ => (evaluate, episodes),
    };
    pass.dispatch_steps(evaluate, invocations, steps);
    sum(pass, purpose);
}

/// Gathers the results of the episodes that `evaluation_lanes` holds.
pub(crate) fn sum(pass: &mut Pass, purpose: Purpose) {
    let goal = match purpose {
        Purpose::MayStop(goal) | Purpose::Final(goal) => Some(goal),
        Purpose::Pause | Purpose::StageTest | Purpose::PolicyOf(_) => None,
    };
    let episodes = pass.shape.episodes();
    let sum = kernel("experience/sum_episodes", purpose)
        .arg("may_stop", goal.is_some())
        .arg("has_goal", goal.flatten().is_some())
        .arg("goal", goal.flatten().unwrap_or(0.0))
        .cost(4.0 * LOAD * f64::from(episodes.div_ceil(REDUCE_GROUP)));
    pass.dispatch(sum.group(REDUCE_GROUP), 1);
}

/// For each run, its episodes in order of index. `words` are those of the buffer `episodes`.
pub(crate) fn episodes(shape: &Shape, runs: &[Run], words: &[u32]) -> Vec<Vec<Episode>> {
    let layout = results(shape);
    let of_run = |(run, records): (&Run, &[u32])| {
        let episode = |(index, record): (u32, &[u32])| {
            let [score, length, terms] =
                ["score", "length", "terms"].map(|name| layout.floats(record, name));
            let id = EpisodeId { updates: run.updates, index };
            Episode { id, totals: shape.totals(score[0], length[0], terms) }
        };
        (0..).zip(records.chunks(layout.words())).map(episode).collect()
    };
    runs.iter().zip(words.chunks(shape.episodes() as usize * layout.words())).map(of_run).collect()
}

pub(crate) fn summarize(experiment: &Experiment, run: &Run, episodes: &[Episode]) -> Evaluation {
    let count = episodes.len() as f64;
    let mean = |of: &dyn Fn(&Totals) -> f32| {
        (episodes.iter().map(|episode| f64::from(of(&episode.totals))).sum::<f64>() / count) as f32
    };
    let first = &episodes[0].totals;
    let terms = (0..first.terms.len()).map(|term| mean(&|totals| totals.terms[term]));
    let costs = first.costs.keys().map(|name| (name.clone(), mean(&|totals| totals.costs[name])));
    let variance = f64::from(mean(&|totals| (totals.score - run.score).powi(2)));
    let weights = experiment.weights();
    let returns = episodes.iter().map(|episode| episode.totals.episodic_return(&weights));

    let mut ranked: Vec<_> = episodes.iter().collect();
    ranked.order_by(|a, b| a.totals.score.total_cmp(&b.totals.score));
    Evaluation {
        // This is the GPU's own mean, since that is what a goal was compared with.
        mean: Totals {
            score: run.score,
            length: mean(&|totals| totals.length),
            terms: terms.collect(),
            costs: costs.collect(),
        },
        score_error: (variance / (count - 1.0)).sqrt() as f32,
        returns: Some(Returns::new(returns.collect(), experiment.evaluation.tail_share)),
        best: ranked[ranked.len() - 1].clone(),
        typical: ranked[ranked.len() / 2].clone(),
        worst: ranked[0].clone(),
    }
}
