//! A replay buffer of random transitions, for the learners with twin critics.

use fastrand::Rng;
use rollick_core::experiment::{Activation, Learner, LearnerKind};

use super::assert_close;
use super::counters::{ACTION_STREAM, FOR_REPLAY, hash, normals};
use super::rig::Rig;
use super::slopes::{in_chunks, not_held, uniform};
use super::tasks::{Actions, add_term, probe};
use super::twin::Twin;
use crate::runtime::{Gpu, Tuning};

pub(crate) const CONTROLS: usize = 5;
const MINIBATCH: u32 = 101;
const ROLLOUT: usize = 21;
const SEED: u32 = 3;
const TERM_WEIGHTS: [f64; 2] = [0.5, -2.0];

#[derive(Clone)]
pub(crate) struct Transition {
    pub(crate) observation: Vec<f32>,
    pub(crate) next_observation: Vec<f32>,
    action: Vec<f32>,
    terms: [f32; 2],
    goes_on: f32,
}

/// A place of the minibatch, with the noise of the actions at both ends of its transition.
pub(crate) struct Sampled {
    pub(crate) transition: Transition,
    pub(crate) noise: [Vec<f64>; 2],
}

/// One has a GPU's tuning and one the adapter's own. SAC, which uses all of the kernels that are
/// shared, also has the other back ends. An update is one ragged minibatch, in several chunks.
pub(crate) fn rigs(
    gpu: &Gpu,
    kind: LearnerKind,
    change: impl FnOnce(&mut Learner),
) -> Vec<Rig<'_>> {
    let plan = probe(Actions::Controls(CONTROLS), |experiment| {
        (experiment.seed, experiment.env.count, experiment.learner.horizon) = (SEED, 7, 3);
        for (name, weight) in ["first", "second"].into_iter().zip(TERM_WEIGHTS) {
            add_term(experiment, name, "1");
            experiment.reward[name].weight = weight;
        }
        let learner = &mut experiment.learner;
        (learner.kind, learner.activation, learner.hidden) = (kind, Activation::Relu, vec![7, 5]);
        (learner.minibatch_size, learner.replay_size) = (MINIBATCH, 4 * ROLLOUT as u32);
        (learner.gamma, learner.reward_scale, learner.target_rate) = (0.9, 0.7, 0.25);
        change(learner);
    });
    let mut tunings = vec![Tuning::GPU, gpu.tuning];
    if kind == LearnerKind::Sac {
        tunings.extend([not_held(gpu.tuning), Tuning::SWIFTSHADER]);
    }
    let rig = |tuning| Rig::tuned(gpu, plan.clone(), in_chunks(&plan, tuning, MINIBATCH as usize));
    tunings.into_iter().map(rig).collect()
}

/// Gives each rig the twin's weights and half fills its buffer. Returns the minibatch that they will sample.
pub(crate) fn fill(rigs: &[Rig], twin: &Twin, rng: &mut Rng) -> Vec<Sampled> {
    let stored: Vec<_> = (0..2 * ROLLOUT).map(|_| random_transition(rng)).collect();
    let fields = |one: &Transition| {
        vec![
            ("observation", one.observation.clone()),
            ("next_observation", one.next_observation.clone()),
            ("action", one.action.clone()),
            ("terms", one.terms.into()),
            ("goes_on", vec![one.goes_on]),
        ]
    };
    for rig in rigs {
        rig.set_weights(&twin.weights);
        rig.fill("replay", stored.iter().map(fields));
        rig.change_record(|run| run.replayed = 2);
    }
    let sample = |place| {
        let key = hash([SEED, FOR_REPLAY, place, 0]);
        let noise = [0, 1].map(|end| normals(key, ACTION_STREAM, end, CONTROLS));
        Sampled { transition: stored[key[0] as usize % stored.len()].clone(), noise }
    };
    (0..MINIBATCH).map(sample).collect()
}

fn random_transition(rng: &mut Rng) -> Transition {
    let [observation, next_observation, action] = [(5, 2.0), (5, 2.0), (CONTROLS, 1.0)]
        .map(|(count, size)| (0..count).map(|_| uniform(rng, size)).collect());
    let terms = [(); 2].map(|()| uniform(rng, 1.0));
    Transition { observation, next_observation, action, terms, goes_on: f32::from(rng.f32() < 0.7) }
}

pub(crate) fn value(twin: &Twin, critic: &str, observation: &[f32], action: &[f64]) -> f64 {
    let inputs: Vec<_> =
        observation.iter().map(|&x| x.into()).chain(action.iter().copied()).collect();
    twin.head(critic, &inputs)[0]
}

impl Transition {
    /// `future` is what its next state is worth.
    pub(crate) fn critic_loss(&self, twin: &Twin, critic: &str, future: f64) -> f64 {
        let paid =
            self.terms.iter().zip(TERM_WEIGHTS).map(|(&term, weight)| f64::from(term) * weight);
        let target = twin.learner.reward_scale * paid.sum::<f64>()
            + twin.learner.gamma * f64::from(self.goes_on) * future;
        let taken: Vec<_> = self.action.iter().map(|&x| x.into()).collect();
        0.5 * (value(twin, critic, &self.observation, &taken) - target).powi(2)
    }
}

/// Each target moves towards its original, and no other network changes.
pub(crate) fn check_targets_follow(rig: &Rig) {
    let (before, rate) = (rig.weights(), rig.shape().plan.experiment.learner.target_rate);
    rig.run_only(0, &["UpdateTargets"]);
    for (name, got) in rig.weights() {
        let pairs = before[&name]
            .iter()
            .zip(&before[&name.replace("target_", "").replace("target", "critic")]);
        let want: Vec<_> =
            pairs.map(|(own, original)| (1.0 - rate) * own + rate * original).collect();
        assert_close(&name, &got, &want);
    }
}
