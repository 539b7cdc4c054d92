//! SAC's losses and gradients, against the reference and the twin.

use std::f64::consts::TAU;

use fastrand::Rng;
use rollick_core::experiment::{Activation, LearnerKind};
use rollick_core::metrics::Q_VALUE;

use super::support::counters::{ACTION_STREAM, FOR_REPLAY, hash, normals};
use super::support::reference::{assert_gradient, load, number, numbers, rows, tensors};
use super::support::rig::{Rig, open_gpu};
use super::support::slopes::{check_padding, check_slopes, in_chunks, random_twin, uniform};
use super::support::tasks::{Actions, PROBE_STATE, add_term, probe};
use super::support::twin::Twin;
use super::support::{assert_close, mean};
use crate::kernel::Kernel;
use crate::train::learner;
use crate::tuning::Tuning;

/// One after another, each filled up to whole vec4s.
fn in_blocks(parts: &[&[f32]]) -> Vec<f32> {
    let padded = |part: &&[f32]| [part, &[0.0; 3][..part.len().wrapping_neg() % 4]].concat();
    parts.iter().flat_map(padded).collect()
}

/// The GPU's noise is not the reference's, so this stands in for the draw.
#[test]
fn the_three_losses_and_their_gradients_match_the_reference() {
    const BATCH: usize = 32;
    const CONTROLS: usize = 2;
    let (gpu, reference) = (open_gpu(), load("sac"));
    let (config, given, want) = (&reference["config"], &reference["inputs"], &reference["outputs"]);
    let plan = probe(Actions::Controls(CONTROLS), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (BATCH as u32, 1);
        let learner = &mut experiment.learner;
        (learner.kind, learner.gamma) = (LearnerKind::Sac, number(&config["gamma"]));
        (learner.minibatch_size, learner.replay_size) = (BATCH as u32, 1);
        learner.own.sac.target_entropy = number(&config["target_entropy"]) / CONTROLS as f64;
    });
    let rig = Rig::new(&gpu, plan);
    rig.set_weights(&tensors("", &reference["weights"]));

    let [seen, next] = ["obs", "next_obs"].map(|key| rows(&given[key], PROBE_STATE.len()));
    let [taken, noise, fresh, next_actions] =
        [&given["actions"], &given["noise"], &want["fresh_actions"], &want["next_actions"]]
            .map(|value| rows(value, CONTROLS));
    let [rewards, terminated, next_log_probs] =
        [&given["rewards"], &given["terminated"], &want["next_log_probs"]].map(numbers);
    // As in `drawn.wgsl`. The last part is room for four values and two slopes.
    let drawn = |at: usize| {
        let [taken, fresh, next] = [(&seen, &taken), (&seen, &fresh), (&next, &next_actions)]
            .map(|(state, action)| [&state[at][..], &action[at]].concat());
        let facts = [rewards[at], 1.0 - terminated[at], next_log_probs[at]].map(|fact| fact as f32);
        in_blocks(&[&taken, &fresh, &next, &noise[at], &facts, &[0.0; 4 * 4 + 2 * 8]])
    };
    let drawn: Vec<_> = (0..BATCH).flat_map(drawn).collect();
    let at = 16 * rig.shape().learner_scratch() as usize - 4 * drawn.len();
    gpu.write_at(&rig.batch.scratch, at as u64, &drawn);
    let kernels = [Kernel::Critique, Kernel::Sac, Kernel::WeightGradients, Kernel::SumGradients];
    rig.run_only(0, &kernels);

    let metrics = learner::metrics(rig.shape(), &rig.record());
    for (what, got, want) in [
        ("actor's loss", metrics.policy_loss, number(&want["actor_loss"])),
        ("critics' loss", metrics.value_loss, number(&want["critic_loss"])),
        ("entropy", metrics.entropy, -mean(numbers(&want["log_probs"]))),
        ("value", Some(metrics.measures[Q_VALUE]), mean(numbers(&want["q"]))),
    ] {
        assert_close(what, &[got.unwrap()], &[want]);
    }
    assert_gradient("sac", &rig.gradient(), &tensors("", &want["gradients"]));
}

const CONTROLS: usize = 5;
const MINIBATCH: u32 = 101;
const ROLLOUT: usize = 21;
const SEED: u32 = 3;
const TERM_WEIGHTS: [f64; 2] = [0.5, -2.0];

struct Transition {
    observation: Vec<f32>,
    next_observation: Vec<f32>,
    action: Vec<f32>,
    terms: [f32; 2],
    goes_on: f32,
}

/// A place of the minibatch, with the noise of the actions at both ends of its transition.
struct Drawn<'a> {
    transition: &'a Transition,
    noise: [Vec<f64>; 2],
}

/// The resident and the tiled kernels each find a critic's slope by the action in their own way.
#[test]
fn a_ragged_minibatch_from_a_half_full_buffer_has_the_twins_slopes_and_targets_follow() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(11));
    let plan = probe(Actions::Controls(CONTROLS), |experiment| {
        (experiment.seed, experiment.env.count, experiment.learner.horizon) = (SEED, 7, 3);
        for (name, weight) in ["first", "second"].into_iter().zip(TERM_WEIGHTS) {
            add_term(experiment, name, "1");
            experiment.reward[name].weight = weight;
        }
        let learner = &mut experiment.learner;
        (learner.kind, learner.activation, learner.hidden) =
            (LearnerKind::Sac, Activation::Relu, vec![7, 5]);
        (learner.minibatch_size, learner.replay_size) = (MINIBATCH, 4 * ROLLOUT as u32);
        (learner.gamma, learner.reward_scale, learner.target_rate) = (0.9, 0.7, 0.25);
    });
    let rigs = [Tuning::GPU, gpu.tuning]
        .map(|tuning| Rig::tuned(&gpu, plan.clone(), in_chunks(&plan, tuning, MINIBATCH as usize)));
    let twin = unsaturated(random_twin(rigs[0].shape(), &mut rng));
    let stored: Vec<_> = (0..2 * ROLLOUT).map(|_| random_transition(&mut rng)).collect();
    // Observations have the room of a critic's inputs.
    let words = stored.iter().flat_map(|one| {
        let [seen, next] = [&one.observation, &one.next_observation]
            .map(|observation| [&observation[..], &[0.0; CONTROLS]].concat());
        in_blocks(&[&seen, &next, &one.action, &one.terms, &[one.goes_on]])
    });
    let words: Vec<_> = words.collect();

    let gradients = rigs.each_ref().map(|rig| {
        rig.set_weights(&twin.weights);
        gpu.write(&rig.batch.state.replay, &words);
        rig.change_record(|run| run.replayed = 2);
        rig.differentiate();
        rig.gradient()
    });
    let draw = |place| {
        let key = hash([SEED, FOR_REPLAY, place, 0]);
        let noise = [0, 1].map(|end| normals(key, ACTION_STREAM, end, CONTROLS));
        Drawn { transition: &stored[key[0] as usize % stored.len()], noise }
    };
    let minibatch: Vec<_> = (0..MINIBATCH).map(draw).collect();
    check_slopes(&gradients, &twin, &mut rng, |twin, moved| {
        mean(minibatch.iter().map(|drawn| loss(twin, moved, drawn)))
    });
    for rig in &rigs {
        check_padding(rig);
        check_targets_follow(rig);
    }
}

/// Where tanh is nearly 1, 32 bits cannot hold its slope to five digits. The last control's log
/// deviation is under its clamp.
fn unsaturated(mut twin: Twin) -> Twin {
    for name in ["actor.linear2.weight", "actor.spread.weight"] {
        twin.weights.get_mut(name).unwrap().iter_mut().for_each(|weight| *weight /= 8.0);
    }
    twin.weights.insert("actor.spread.bias".into(), vec![-1.0, -1.5, -1.25, -2.0, -25.0]);
    twin
}

fn random_transition(rng: &mut Rng) -> Transition {
    let [observation, next_observation, action] = [(5, 2.0), (5, 2.0), (CONTROLS, 1.0)]
        .map(|(count, size)| (0..count).map(|_| uniform(rng, size)).collect());
    let terms = [(); 2].map(|()| uniform(rng, 1.0));
    Transition { observation, next_observation, action, terms, goes_on: f32::from(rng.f32() < 0.7) }
}

/// An action of the squashed Gaussian, and its log probability.
fn act(twin: &Twin, observation: &[f32], noise: &[f64]) -> (Vec<f64>, f64) {
    let (means, spreads) = (twin.head("actor", observation), twin.spreads(observation));
    let (mut action, mut log_prob) = (Vec::new(), 0.0);
    for ((mean, spread), noise) in means.iter().zip(spreads).zip(noise) {
        let log_std = spread.clamp(-20.0, 2.0);
        let control = (mean + log_std.exp() * noise).tanh();
        log_prob -=
            0.5 * noise * noise + log_std + 0.5 * TAU.ln() + (1.0 - control * control + 1e-6).ln();
        action.push(control);
    }
    (action, log_prob)
}

fn value(twin: &Twin, critic: &str, observation: &[f32], action: &[f64]) -> f64 {
    let inputs: Vec<_> =
        observation.iter().map(|&x| x.into()).chain(action.iter().copied()).collect();
    twin.head(critic, &inputs)[0]
}

/// The one loss that the tensor `moved` is trained on.
fn loss(twin: &Twin, moved: &str, Drawn { transition, noise }: &Drawn) -> f64 {
    let log_temperature = twin.weights["log_temperature"][0];
    let soft_value = |pair: [&str; 2], observation: &[f32], noise: &[f64]| {
        let (action, log_prob) = act(twin, observation, noise);
        let [first, second] = pair.map(|critic| value(twin, critic, observation, &action));
        first.min(second) - log_temperature.exp() * log_prob
    };
    match moved.split('.').next().unwrap() {
        "actor" => -soft_value(["critic1", "critic2"], &transition.observation, &noise[0]),
        "log_temperature" => {
            let (_, log_prob) = act(twin, &transition.observation, &noise[0]);
            -log_temperature * (log_prob + CONTROLS as f64 * twin.learner.own.sac.target_entropy)
        }
        critic => {
            let paid = transition
                .terms
                .iter()
                .zip(TERM_WEIGHTS)
                .map(|(&term, weight)| f64::from(term) * weight);
            let future =
                soft_value(["target1", "target2"], &transition.next_observation, &noise[1]);
            let target = twin.learner.reward_scale * paid.sum::<f64>()
                + twin.learner.gamma * f64::from(transition.goes_on) * future;
            let taken: Vec<_> = transition.action.iter().map(|&x| x.into()).collect();
            0.5 * (value(twin, critic, &transition.observation, &taken) - target).powi(2)
        }
    }
}

fn check_targets_follow(rig: &Rig) {
    let (before, rate) = (rig.weights(), rig.shape().plan.experiment.learner.target_rate);
    rig.run_only(0, &[Kernel::Follow]);
    for (name, got) in rig.weights() {
        let pairs = before[&name].iter().zip(&before[&name.replace("target", "critic")]);
        let want: Vec<_> = pairs.map(|(own, critic)| (1.0 - rate) * own + rate * critic).collect();
        assert_close(&name, &got, &want);
    }
}
