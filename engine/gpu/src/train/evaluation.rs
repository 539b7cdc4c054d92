//! Fresh episodes of the deterministic policy, each played to its end.

use rollick_core::metrics::{Episode, EpisodeId, Evaluation, Totals};

use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::shape::Shape;
use crate::task::Pass;

/// What an evaluation may do to a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// Nothing: it was made for a pause, which must leave no trace.
    None,
    /// Stop it at a fault, or once it reaches this score.
    MayStop(Option<f32>),
    /// The same, and runs that wait for the others are evaluated too, each at its own update.
    Final(Option<f32>),
}

// As in `sum_episodes.wgsl`.
const MAY_STOP: u32 = 1;
const HAS_GOAL: u32 = 2;
const STAGE_TEST: u32 = 4;
// As in `evaluate.wgsl`.
const ONE_POLICY: u32 = 8;
const EVERY_RUN: u32 = 16;

pub(crate) fn play(pass: &mut Pass, verdict: Verdict) {
    let (flags, goal) = match verdict {
        Verdict::None => (0, 0.0),
        Verdict::MayStop(None) | Verdict::Final(None) => (MAY_STOP, 0.0),
        Verdict::MayStop(Some(goal)) | Verdict::Final(Some(goal)) => (MAY_STOP | HAS_GOAL, goal),
    };
    let flags = flags | if matches!(verdict, Verdict::Final(_)) { EVERY_RUN } else { 0 };
    dispatch(pass, Args { flags, numbers: [goal, 0.0], ..Args::default() });
}

/// At each run's own stage of its curriculum, which is all that it changes.
pub(crate) fn test_stage(pass: &mut Pass) {
    dispatch(pass, Args { flags: STAGE_TEST, ..Args::default() });
}

/// Each of the pass's runs plays this run's policy.
pub(crate) fn play_policy(pass: &mut Pass, run: u32) {
    dispatch(pass, Args { flags: ONE_POLICY, index: run, ..Args::default() });
}

fn dispatch(pass: &mut Pass, args: Args) {
    let (episodes, steps) = (pass.shape.episodes(), pass.shape.plan.experiment.env.max_steps);
    pass.dispatch_steps(Kernel::Evaluate, episodes, steps, args);
    pass.dispatch_groups(Kernel::SumEpisodes, [1, 1], args);
}

pub(crate) fn result_bytes(shape: &Shape) -> u64 {
    4 * u64::from(shape.runs() * shape.episodes()) * shape.episode_words() as u64
}

/// For each run, its episodes in order of index.
pub(crate) fn episodes(
    shape: &Shape,
    runs: &[Run],
    results: &[u32],
) -> impl Iterator<Item = Vec<Episode>> {
    let results: &[f32] = bytemuck::cast_slice(results);
    let of_run = |(run, rows): (&Run, &[f32])| {
        let episode = |(index, row): (u32, &[f32])| Episode {
            id: EpisodeId { updates: run.updates, index },
            totals: shape.totals(row[0], row[1], &row[4..]),
        };
        (0..).zip(rows.chunks(shape.episode_words())).map(episode).collect()
    };
    runs.iter().zip(results.chunks(shape.episodes() as usize * shape.episode_words())).map(of_run)
}

pub(crate) fn summarize(run: &Run, episodes: &[Episode]) -> Evaluation {
    let count = episodes.len() as f64;
    let mean = |of: &dyn Fn(&Totals) -> f32| {
        (episodes.iter().map(|episode| f64::from(of(&episode.totals))).sum::<f64>() / count) as f32
    };
    let terms = (0..episodes[0].totals.terms.len()).map(|term| mean(&|totals| totals.terms[term]));
    let costs = episodes[0]
        .totals
        .costs
        .keys()
        .map(|name| (name.clone(), mean(&|totals| totals.costs[name])));
    let variance = f64::from(mean(&|totals| (totals.score - run.score).powi(2)));

    let mut ranked: Vec<_> = episodes.iter().collect();
    ranked.sort_by(|a, b| a.totals.score.total_cmp(&b.totals.score));
    Evaluation {
        // The GPU's own mean, since that is what a goal was compared with.
        mean: Totals {
            score: run.score,
            length: mean(&|totals| totals.length),
            terms: terms.collect(),
            costs: costs.collect(),
        },
        score_error: (variance / (count - 1.0)).sqrt() as f32,
        best: ranked[ranked.len() - 1].clone(),
        typical: ranked[ranked.len() / 2].clone(),
        worst: ranked[0].clone(),
    }
}
