//! A log of random steps, for the offline learners.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use rollick_core::dataset::Dataset;
use rollick_core::experiment::{Activation, Data, Learner, LearnerKind};

use super::Tensors;
use super::counters::{ACTION_STREAM, FOR_REPLAY, hash, normals};
use super::rig::Rig;
use super::slopes::{in_chunks, not_held, random_twin, uniform};
use super::tasks::{Actions, PROBE_STATE, add_term, probe};
use super::twin::Twin;
use crate::experience::update;
use crate::runtime::{Gpu, Tuning};

const MINIBATCH: u32 = 101;
const SEED: u32 = 3;
const GAMMA: f64 = 0.9;

#[derive(Clone)]
pub(crate) struct Logged {
    pub(crate) observation: Vec<f32>,
    pub(crate) next_observation: Vec<f32>,
    /// This is a choice's number, or the controls.
    pub(crate) action: Vec<f32>,
    pub(crate) next_action: Option<Vec<f32>>,
    goes_on: bool,
    /// This is the noise of a fresh action at the next state.
    pub(crate) noise: Vec<f64>,
}

impl Logged {
    /// The terms read the state after the step, and the one before.
    pub(crate) fn target(&self, future: f64) -> f64 {
        let reward =
            0.5 * f64::from(self.next_observation[2]) - 2.0 * f64::from(self.observation[0]);
        reward + if self.goes_on { GAMMA * future } else { 0.0 }
    }
}

pub(crate) fn read(csv: &str) -> Arc<Dataset> {
    let data = Data { file: "log.csv".into(), ..Data::default() };
    Dataset::read(&data, csv.as_bytes()).unwrap().into()
}

/// Returns a log with no columns of next observations, and its transitions. Its episodes end in each of the ways.
fn random_log(actions: Actions, rng: &mut Rng) -> (Arc<Dataset>, Vec<Logged>) {
    let names = match actions {
        Actions::Controls(count) => {
            Vec::from_iter((0..count).map(|at| format!("action:act{at}"))).join(",")
        }
        _ => "action".into(),
    };
    let seen = PROBE_STATE.map(|name| format!("observation:{name}")).join(",");
    let (mut csv, mut transitions) = (format!("episode,{seen},{names},terminated\n"), Vec::new());
    for episode in 0..9 {
        let mut row = || {
            let observation = Vec::from(PROBE_STATE.map(|_| uniform(rng, 2.0)));
            match actions {
                Actions::Controls(count) => {
                    (observation, Vec::from_iter((0..count).map(|_| uniform(rng, 1.0))))
                }
                Actions::Choices(count) | Actions::Masked(count) => {
                    (observation, vec![rng.usize(..count) as f32])
                }
            }
        };
        let rows = Vec::from_iter((0..2 + episode).map(|_| row()));
        for (step, (observation, action)) in rows.iter().enumerate() {
            let (next, cells) = (rows.get(step + 1), [&observation[..], action].concat());
            let terminated = next.is_none() && episode % 2 == 0;
            csv += &format!(
                "{episode},{},{terminated}\n",
                Vec::from_iter(cells.iter().map(f32::to_string)).join(",")
            );
            transitions.extend((next.is_some() || terminated).then(|| Logged {
                observation: observation.clone(),
                next_observation: next.map_or(observation, |next| &next.0).clone(),
                action: action.clone(),
                next_action: next.map(|next| next.1.clone()),
                goes_on: !terminated,
                noise: Vec::new(),
            }));
        }
    }
    (read(&csv), transitions)
}

/// Rigs with a twin's weights, and the minibatch that they will draw first. An update is that one minibatch.
pub(crate) fn rigs<'a>(
    gpu: &'a Gpu,
    (kind, actions): (LearnerKind, Actions),
    rng: &mut Rng,
    change: impl FnOnce(&mut Learner),
) -> (Vec<Rig<'a>>, Twin, Vec<Logged>) {
    let plan = probe(actions, |experiment| {
        (experiment.seed, experiment.env.count, experiment.learner.horizon) = (SEED, 1, 1);
        for (name, expr, weight) in [("after", "wander", 0.5), ("before", "prev(origin)", -2.0)] {
            add_term(experiment, name, expr);
            experiment.reward[name].weight = weight;
        }
        let learner = &mut experiment.learner;
        (learner.kind, learner.activation, learner.hidden) = (kind, Activation::Relu, vec![7, 5]);
        (learner.minibatch_size, learner.replay_size, learner.log_share) = (MINIBATCH, 4, 1.0);
        (learner.gamma, learner.target_rate) = (GAMMA, 0.25);
        change(learner);
    });
    let (log, transitions) = random_log(actions, rng);
    let mut tunings = vec![Tuning::GPU, gpu.tuning];
    // The other learners' kernels are those of TD3, or a part of these.
    if kind == LearnerKind::Iql && plan.environment.is_discrete() {
        tunings.extend([not_held(gpu.tuning), Tuning::SWIFTSHADER]);
    }
    let rig = |tuning| {
        Rig::tuned(gpu, plan.clone(), in_chunks(&plan, tuning, MINIBATCH as usize))
            .with_log(log.clone())
    };
    let rigs = Vec::from_iter(tunings.into_iter().map(rig));
    let twin = random_twin(rigs[0].shape(), rng);
    rigs.iter().for_each(|rig| rig.set_weights(&twin.weights));
    let drawn = |place| {
        let key = hash([SEED, FOR_REPLAY, place, 0]);
        let noise = normals(key, ACTION_STREAM, 1, plan.environment.action_width());
        Logged { noise, ..transitions[key[0] as usize % transitions.len()].clone() }
    };
    (rigs, twin, (0..MINIBATCH).map(drawn).collect())
}

/// The gradient of the update's step with this number, where no earlier step has moved a weight.
pub(crate) fn gradient(rig: &Rig, step: usize, networks: Range<u32>) -> Tensors {
    rig.run(0, |pass| {
        *pass = update::pass(&rig.batch.shape, 0, 0, false);
        let names = Vec::from_iter(pass.dispatches.iter().map(|one| one.kernel.name()));
        pass.dispatches
            .truncate((0..names.len()).filter(|&at| names[at] == "Adam").nth(step).unwrap());
        pass.dispatches.retain(|one| one.kernel.name() != "Adam");
    });
    rig.gradient_of(networks)
}
