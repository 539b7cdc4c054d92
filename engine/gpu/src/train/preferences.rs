//! A reward that is learned from answers about pairs of clips (Christiano and others, 2017).
//! Its kernels are in `teaching/`.

use std::mem::offset_of;

use rollick_core::experiment::teaching::Answer;
use rollick_core::limits::CANDIDATE_PAIRS;
use rollick_core::metrics::{
    ANSWERS, HELD_OUT_ACCURACY, Metrics, PREFERENCE_LOSS, SCRIPTED_ANSWERS,
};

use super::optimiser::{self, Minibatch};
use crate::batch::Batch;
use crate::gpu::Gpu;
use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::shape::{HOLD_OUT, Shape};
use crate::task::Pass;

/// As in `teaching/drawn.wgsl`.
const HELD_OUT: u32 = 4;

pub(super) fn kernels(shape: &Shape) -> Vec<Kernel> {
    let experiment = &shape.plan.experiment;
    let asking =
        [Kernel::Clips, Kernel::Ask].into_iter().filter(|_| experiment.preferences.is_scripted());
    let learning = [Kernel::RateSteps, Kernel::Leads, Kernel::BradleyTerry, Kernel::Accuracy];
    asking.chain(learning).filter(|_| experiment.learns_reward()).collect()
}

/// It comes before the learner's update, whose rollout is paid what was just learned.
pub(crate) fn learn(pass: &mut Pass) {
    let shape = pass.shape.clone();
    let (experiment, preferences) = (&shape.plan.experiment, &shape.plan.experiment.preferences);
    if !experiment.learns_reward() {
        return;
    }
    if preferences.is_scripted() {
        ask_teacher(pass);
    }
    for step in 0..preferences.minibatches {
        let minibatch = Minibatch::of_pairs(&shape, step);
        compare_clips(pass, preferences.pairs, minibatch.args());
        optimiser::gradient(pass, Kernel::BradleyTerry, &minibatch);
        optimiser::adam(pass, &minibatch);
    }
    measure_accuracy(pass);
}

fn ask_teacher(pass: &mut Pass) {
    let preferences = pass.shape.plan.experiment.preferences.clone();
    let first = pass.update.saturating_mul(preferences.answers_per_update);
    let count = preferences.answers.saturating_sub(first).min(preferences.answers_per_update);
    if count > 0 {
        let (clips, steps) = (2 * CANDIDATE_PAIRS, pass.shape.lead_in() + preferences.clip_steps);
        pass.dispatch_steps(Kernel::Clips, clips, steps, Args { total: clips, ..Args::default() });
        let numbers = [preferences.error_rate as f32, 0.0];
        let args = Args { first, count, total: CANDIDATE_PAIRS, numbers, ..Args::default() };
        pass.dispatch(Kernel::Ask, CANDIDATE_PAIRS, args);
    }
}

/// By how much each reward network prefers the first clip of `pairs` pairs.
fn compare_clips(pass: &mut Pass, pairs: u32, args: Args) {
    let (networks, group) = (args.networks[1], Kernel::Leads.group(&pass.shape));
    pass.dispatch_held(Kernel::RateSteps, [pairs * pass.shape.pair_steps(), networks], args);
    pass.dispatch_groups(
        Kernel::Leads,
        [pairs.div_ceil(group), networks],
        Args { count: pairs, ..args },
    );
}

fn measure_accuracy(pass: &mut Pass) {
    let args = Args { flags: HELD_OUT, ..Minibatch::of_pairs(&pass.shape, 0).args() };
    compare_clips(pass, (pass.shape.answers() / HOLD_OUT).max(1), args);
    pass.dispatch(Kernel::Accuracy, 1, args);
}

/// Makes these the answers of every run, from the next submission on.
pub(crate) fn write_answers<'a>(
    gpu: &Gpu,
    batch: &Batch,
    answers: impl Iterator<Item = &'a Answer>,
) {
    let shape = &batch.shape;
    let (width, step_floats) =
        (shape.plan.reward_inputs(), 4 * shape.network.first().inputs as usize);
    let mut floats = vec![0.0; 4 * shape.answers() as usize * shape.pair_blocks() as usize];
    let mut count = 0u32;
    for (pair, Answer { choice, clips, .. }) in
        floats.chunks_mut(4 * shape.pair_blocks() as usize).zip(answers)
    {
        let (header, steps) = pair.split_at_mut(4);
        header[0] = choice.label();
        for (side, (room, clip)) in steps.chunks_mut(steps.len() / 2).zip(clips).enumerate() {
            header[1 + side] = (clip.len() / width) as f32;
            for (slot, inputs) in room.chunks_mut(step_floats).zip(clip.chunks(width)) {
                slot[..width].copy_from_slice(inputs);
            }
        }
        count += 1;
    }
    for run in 0..shape.runs() as usize {
        gpu.write_at(&batch.state.pairs, (4 * run * floats.len()) as u64, &floats);
        gpu.write_at(
            &batch.state.runs,
            (run * size_of::<Run>() + offset_of!(Run, answers)) as u64,
            &[count],
        );
    }
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    let (preferences, ensemble) = (&shape.plan.experiment.preferences, shape.network.ensemble());
    if ensemble.is_empty() {
        return;
    }
    let losses = ensemble.clone().map(|network| run.losses[network as usize][0]);
    let loss = losses.sum::<f32>() / (ensemble.len() as u32 * preferences.minibatches) as f32;
    let measures = [
        (
            if preferences.is_scripted() { SCRIPTED_ANSWERS } else { ANSWERS },
            Some(run.answers as f32),
        ),
        (PREFERENCE_LOSS, (run.answers > 0).then_some(loss)),
        (HELD_OUT_ACCURACY, (run.decided > 0.0).then(|| run.agreed / run.decided)),
    ];
    metrics
        .measures
        .extend(measures.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
}
