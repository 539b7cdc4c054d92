//! SAC's losses and gradients, against the reference and the twin.

use std::f64::consts::TAU;

use fastrand::Rng;
use rollick_core::experiment::LearnerKind;
use rollick_core::metrics::Q_VALUE;

use crate::experience::update;
use crate::tests::support::reference::{assert_gradient, load, number, numbers, rows, tensors};
use crate::tests::support::replay::{self, CONTROLS, Sampled, value};
use crate::tests::support::rig::{Rig, open_gpu};
use crate::tests::support::slopes::{check_padding, check_slopes, random_twin};
use crate::tests::support::tasks::{Actions, PROBE_STATE, probe};
use crate::tests::support::twin::Twin;
use crate::tests::support::{assert_close, mean};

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
    let sampled = |at: usize| {
        let inputs =
            |states: &[Vec<f32>], actions: &[Vec<f32>]| [&states[at][..], &actions[at]].concat();
        let outcome =
            [rewards[at], 1.0 - terminated[at], next_log_probs[at]].map(|fact| fact as f32);
        vec![
            ("taken", inputs(&seen, &taken)),
            ("fresh", inputs(&seen, &fresh)),
            ("next", inputs(&next, &next_actions)),
            ("noise", noise[at].clone()),
            ("outcome", outcome.into()),
        ]
    };
    rig.fill("minibatch", (0..BATCH).map(sampled));
    let kernels = ["QValues", "Sac", "WeightGradients", "SumGradients"];
    rig.run_only(0, &kernels);

    let metrics = update::metrics(rig.shape(), &rig.record());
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

/// The resident and the tiled kernels each find a critic's slope by the action in their own way.
#[test]
fn a_ragged_minibatch_from_a_half_full_buffer_has_the_twins_slopes_and_targets_follow() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(11));
    let rigs = replay::rigs(&gpu, LearnerKind::Sac, |_| ());
    let twin = unsaturated(random_twin(rigs[0].shape(), &mut rng));
    let minibatch = replay::fill(&rigs, &twin, &mut rng);
    let gradients = Vec::from_iter(rigs.iter().map(|rig| {
        rig.differentiate();
        rig.gradient()
    }));
    check_slopes(&gradients, &twin, &mut rng, |twin, moved| {
        mean(minibatch.iter().map(|sampled| loss(twin, moved, sampled)))
    });
    for rig in &rigs {
        check_padding(rig);
        replay::check_targets_follow(rig);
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

/// The one loss that the tensor `moved` is trained on.
fn loss(twin: &Twin, moved: &str, Sampled { transition, noise }: &Sampled) -> f64 {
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
            let future =
                soft_value(["target1", "target2"], &transition.next_observation, &noise[1]);
            transition.critic_loss(twin, critic, future)
        }
    }
}
