//! A reward that is learned from answers about pairs of clips (Christiano and others, 2017).

use rollick_core::Plan;
use rollick_core::experiment::teaching::Answer;
use rollick_core::limits::CANDIDATE_PAIRS;
use rollick_core::metrics::{
    ANSWERS, HELD_OUT_ACCURACY, Metrics, PREFERENCE_LOSS, SCRIPTED_ANSWERS,
};

use super::{Batch, Pass, Run, Shape};
use crate::nn::{self, Minibatch, Network, optimiser};
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, Gpu, Kernel, LOAD, Layout, Type};

const NETWORKS: [&str; 3] = ["reward1", "reward2", "reward3"];
const ENSEMBLE: u32 = NETWORKS.len() as u32;
/// This is small beside a written term, and enough for the ensemble to disagree.
const HEAD_GAIN: f64 = 0.1;
/// One answer in this many is held out, and never learned from.
pub(crate) const HOLD_OUT: u32 = 5;
const MAX_LEAD_IN: u32 = 500;

pub(super) fn networks(plan: &Plan) -> Vec<Network> {
    let layers = plan.experiment.learner.layers(plan.reward_inputs(), 1);
    let names = NETWORKS.into_iter().filter(|_| plan.experiment.learns_reward());
    names.map(|name| Network::new(name, layers.clone(), HEAD_GAIN)).collect()
}

/// The steps of both clips of a pair.
fn pair_steps(plan: &Plan) -> u32 {
    2 * plan.experiment.preferences.clip_steps
}

/// A sample is one step of one clip.
pub(super) fn minibatch_size(plan: &Plan) -> u32 {
    let experiment = &plan.experiment;
    if experiment.learns_reward() { experiment.preferences.pairs * pair_steps(plan) } else { 0 }
}

/// The most steps before a clip begins.
fn lead_in(plan: &Plan) -> u32 {
    let experiment = &plan.experiment;
    experiment.env.max_steps.saturating_sub(experiment.preferences.clip_steps).min(MAX_LEAD_IN)
}

/// The most pairs that a network rates at once.
fn lead_places(plan: &Plan) -> u32 {
    plan.experiment.preferences.pairs.max(plan.experiment.preferences.answers / HOLD_OUT)
}

pub(super) fn constants(plan: &Plan) -> String {
    constants!(ENSEMBLE, HOLD_OUT)
        + &constants! {
            CANDIDATES = CANDIDATE_PAIRS,
            ANSWERS = plan.experiment.preferences.answers,
            CLIP_STEPS = plan.experiment.preferences.clip_steps,
            LEAD_IN = lead_in(plan),
            LEAD_PLACES = lead_places(plan),
            // Without a scripted teacher, nothing reads the sum of this term.
            TEACHER_TERM = plan.program.terms().len().saturating_sub(1),
        }
}

pub(super) fn arrays(shape: &Shape) -> Vec<Array> {
    let (plan, preferences) = (&shape.plan, &shape.plan.experiment.preferences);
    if !plan.experiment.learns_reward() {
        return Vec::new();
    }
    let clip_blocks = preferences.clip_steps * shape.networks.input_blocks();
    let clips = [2, preferences.clip_steps as usize, plan.reward_inputs()];
    let pair = Layout::new("Pair")
        // It is the chance that the first clip is the better.
        .saved("label", Type::F32, "pairs.label", &[])
        .saved("steps", Type::F32.array(2), "pairs.steps", &[2])
        .saved("inputs", Type::blocks(2 * clip_blocks), "pairs.clips", &clips);
    // Its rewards are each network's sum over it, and then a scripted teacher's.
    let clip = Layout::new("Clip").field("rewards", Type::VEC4F).field("steps", Type::U32);
    // It is how much more reward a pair's first clip has than its second, and what each step adds to that.
    let lead = Layout::new("Lead")
        .field("total", Type::F32)
        .field("steps", Type::F32.array(pair_steps(plan) as usize));
    let arrays = [
        Array::of("pairs", preferences.answers, pair).state(),
        Array::of("clips", 2 * CANDIDATE_PAIRS, clip.field("inputs", Type::blocks(clip_blocks))),
        Array::of("leads", ENSEMBLE * lead_places(plan), lead),
    ];
    let help = "lower `seeds`, `preferences.answers` or `preferences.clip_steps`";
    arrays.map(|array| array.if_too_large("the answers", help)).into()
}

/// It comes before the learner's update, whose rollout is paid what was just learned.
pub(crate) fn learn(pass: &mut Pass) {
    let shape = pass.shape.clone();
    let (plan, preferences) = (&shape.plan, &shape.plan.experiment.preferences);
    if !plan.experiment.learns_reward() {
        return;
    }
    if preferences.is_scripted() {
        ask_teacher(pass);
    }
    let loss = Kernel::new("experience/preferences/bradley_terry").arg("is_held_out", false);
    let loss = loss.arg("size_coef", preferences.size_coef);
    let (size, steps, rate) =
        (minibatch_size(plan), preferences.minibatches, preferences.learning_rate);
    for step in 0..steps {
        compare_clips(pass, preferences.pairs, Some(step));
        let minibatch = Minibatch { rate, ..Minibatch::new(shape.ensemble(), size, step, steps) };
        optimiser::descend(pass, loss.clone(), &minibatch);
    }
    compare_clips(pass, (preferences.answers / HOLD_OUT).max(1), None);
    let accuracy = of_pairs("experience/preferences/accuracy", None)
        .cost(LOAD * f64::from(preferences.answers));
    pass.dispatch(accuracy.group(1), 1);
}

/// Plays `count` clips of the exploring policy. `purpose` is the module that says where they go, and each
/// `round` of an update has other clips.
pub(crate) fn play_clips(pass: &mut Pass, purpose: &'static str, count: u32, round: u32) {
    let kernel = Kernel::new("experience/preferences/clips").import(purpose);
    let kernel = kernel.arg("clips", count).arg("round", round);
    let steps = lead_in(&pass.shape.plan) + pass.shape.plan.experiment.preferences.clip_steps;
    pass.dispatch_steps(kernel.cost(2.0 * pass.shape.step_cost()), count, steps);
}

fn ask_teacher(pass: &mut Pass) {
    let preferences = pass.shape.plan.experiment.preferences.clone();
    let first = pass.update.saturating_mul(preferences.answers_per_update);
    let count = preferences.answers.saturating_sub(first).min(preferences.answers_per_update);
    if count > 0 {
        play_clips(pass, "experience/preferences/for_teacher", 2 * CANDIDATE_PAIRS, 0);
        let copied = pair_steps(&pass.shape.plan) * pass.shape.networks.input_blocks();
        let ask = Kernel::new("experience/preferences/ask").arg("first", first).arg("count", count);
        let ask = ask
            .arg("error_rate", preferences.error_rate)
            .cost(2.0 * LOAD * f64::from(CANDIDATE_PAIRS + copied));
        pass.dispatch(ask, CANDIDATE_PAIRS);
    }
}

/// A kernel that looks at the pairs of a minibatch, or else at the held-out ones.
fn of_pairs(file: &'static str, minibatch: Option<u32>) -> Kernel {
    Kernel::new(file).arg("is_held_out", minibatch.is_none()).arg("index", minibatch.unwrap_or(0))
}

/// Finds by how much each reward network prefers the first clip of `pairs` pairs.
fn compare_clips(pass: &mut Pass, pairs: u32, minibatch: Option<u32>) {
    let steps = pair_steps(&pass.shape.plan);
    let rewards = of_pairs("experience/preferences/step_rewards", minibatch);
    nn::infer(pass, rewards, [pairs * steps, ENSEMBLE]);
    let leads = of_pairs("experience/preferences/leads", minibatch).arg("count", pairs);
    pass.dispatch_rows(leads.cost(LOAD * f64::from(steps)), [pairs, ENSEMBLE]);
}

/// Makes these the answers of every run, from the next submission on.
pub(crate) fn write_answers<'a>(
    gpu: &Gpu,
    batch: &Batch,
    answers: impl Iterator<Item = &'a Answer>,
) {
    let (shape, pairs) = (&batch.shape, batch.shape.array("pairs"));
    let (layout, width, padded) =
        (&pairs.record, shape.plan.reward_inputs(), 4 * shape.networks.input_blocks() as usize);
    let (mut words, mut count) = (vec![0; pairs.bytes(1) as usize / 4], 0);
    for (pair, Answer { choice, clips, .. }) in words.chunks_mut(layout.words()).zip(answers) {
        layout.put(pair, "label", &[choice.label()]);
        layout.put(pair, "steps", &clips.each_ref().map(|clip| (clip.len() / width) as f32));
        let inputs: &mut [f32] = bytemuck::cast_slice_mut(&mut pair[layout.range("inputs")]);
        for (room, clip) in inputs.chunks_mut(inputs.len() / 2).zip(clips) {
            room.chunks_mut(padded)
                .zip(clip.chunks(width))
                .for_each(|(slot, step)| slot[..width].copy_from_slice(step));
        }
        count += 1;
    }
    for run in 0..shape.runs() {
        gpu.write_at(&batch.state["pairs"], pairs.bytes(run), &words);
        batch.set(gpu, run as usize, ("answers", 0), count);
    }
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    let (preferences, measures) = (&shape.plan.experiment.preferences, &mut metrics.measures);
    if shape.ensemble().is_empty() {
        return;
    }
    let losses = shape.ensemble().map(|network| run.losses[network as usize][0]);
    let loss = losses.sum::<f32>() / (ENSEMBLE * preferences.minibatches) as f32;
    let answers = if preferences.is_scripted() { SCRIPTED_ANSWERS } else { ANSWERS };
    measures.insert(answers.into(), run.answers as f32);
    measures.extend((run.answers > 0).then(|| (PREFERENCE_LOSS.into(), loss)));
    measures
        .extend((run.decided > 0.0).then(|| (HELD_OUT_ACCURACY.into(), run.agreed / run.decided)));
}
