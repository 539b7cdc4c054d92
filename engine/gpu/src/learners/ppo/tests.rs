//! PPO's loss and its gradient, against the reference.

use rollick_core::experiment::Learner;
use rollick_core::metrics::Metrics;
use serde_json::Value;

use crate::experience::update;
use crate::runtime::Gpu;
use crate::tests::support::reference::{assert_gradient, load, number, numbers, rows, tensors};
use crate::tests::support::rig::{Rig, open_gpu};
use crate::tests::support::sample::Sample;
use crate::tests::support::tasks::{Actions, PROBE_STATE, add_constraint, probe};
use crate::tests::support::twin::log_softmax;
use crate::tests::support::{assert_close, mean, variance};

const BATCH: usize = 32;

#[test]
fn a_categorical_policy_matches_the_reference() {
    Case::new("ppo_categorical", Actions::Choices(3)).check();
}

#[test]
fn a_gaussian_policy_matches_the_reference() {
    Case::new("ppo_gaussian", Actions::Controls(2)).check();
}

#[test]
fn the_combined_advantage_and_the_values_of_costs_match_the_reference() {
    let case = Case::new("ppo_constrained", Actions::Controls(2));
    let multipliers = rows(&case.reference["config"]["multipliers"], 2).remove(0);
    let [advantages, returns] =
        ["cost_advantages", "cost_returns"].map(|key| rows(&case.reference["inputs"][key], 2));
    let mut samples = case.samples();
    for ((sample, advantages), returns) in samples.iter_mut().zip(advantages).zip(returns) {
        let cost = |(advantage, target)| [advantage, target - advantage, 0.0, 0.0];
        sample.costs = advantages.into_iter().zip(returns).map(cost).collect();
    }
    for (normalize, key) in [(true, "normalized_advantages"), (false, "raw_advantages")] {
        let rig = case.rig(|learner| learner.own.ppo.normalize_advantages = normalize);
        rig.change_record(|run| run.multipliers[1..3].copy_from_slice(&multipliers));
        let (metrics, want) = (measure(&rig, &samples), &case.reference["outputs"][key]);
        let losses = [metrics.policy_loss, metrics.value_loss].map(Option::unwrap);
        assert_close(key, &losses, &["policy_loss", "value_loss"].map(|loss| number(&want[loss])));
        assert_gradient(key, &rig.gradient(), &tensors("", &want["gradients"]));
    }
}

struct Case {
    gpu: Gpu,
    reference: Value,
    actions: Actions,
}

impl Case {
    fn new(name: &str, actions: Actions) -> Self {
        Self { gpu: open_gpu(), reference: load(name), actions }
    }

    fn check(&self) {
        for (normalize, key) in [(true, "normalized_advantages"), (false, "raw_advantages")] {
            let want = &self.reference["outputs"][key];
            self.check_outputs(want);
            self.check_ratios(want);
            self.check_minibatch(normalize, want);
        }
    }

    fn check_outputs(&self, want: &Value) {
        let steps = self.rig(|_| ()).probe(self.observations());
        let values: Vec<_> = steps.iter().map(|step| step.value).collect();
        assert_close("values", &values, &numbers(&want["values"]));

        let policy = steps.iter().flat_map(|step| step.policy.iter().map(|&x| f64::from(x)));
        let outputs = numbers(&want["actor_outputs"]);
        let (got, want): (Vec<_>, _) = match self.actions {
            Actions::Controls(_) => (policy.collect(), outputs),
            // Logits show only through their probabilities.
            Actions::Choices(count) | Actions::Masked(count) => (
                policy.map(f64::ln).collect(),
                outputs.chunks(count).flat_map(log_softmax).collect(),
            ),
        };
        assert_close("actor outputs", &got, &want);
    }

    /// A minibatch of one sample's copies, unclipped and with advantage -1, has its ratio as loss.
    fn check_ratios(&self, want: &Value) {
        let rig = self.rig(|learner| {
            (learner.own.ppo.clip, learner.own.ppo.normalize_advantages) = (10.0, false)
        });
        let (mut ratios, mut log_probs) = (Vec::new(), Vec::new());
        for sample in self.samples() {
            let copies = vec![Sample { advantage: -1.0, ..sample.clone() }; BATCH];
            let ratio = f64::from(measure(&rig, &copies).policy_loss.unwrap());
            ratios.push(ratio);
            log_probs.push(ratio.ln() + f64::from(sample.log_prob));
        }
        assert_close("ratios", &ratios, &numbers(&want["ratios"]));
        assert_close("log probabilities", &log_probs, &numbers(&want["log_probs"]));
    }

    fn check_minibatch(&self, normalize: bool, want: &Value) {
        let rig = self.rig(|learner| learner.own.ppo.normalize_advantages = normalize);
        let metrics = measure(&rig, &self.samples());
        let learner = &rig.shape().plan.experiment.learner;
        let (value_coef, entropy_coef) = (learner.own.ppo.value_coef, learner.entropy_coef);
        let loss = metrics.policy_loss.unwrap() + value_coef as f32 * metrics.value_loss.unwrap()
            - entropy_coef as f32 * metrics.entropy.unwrap();
        for (key, got) in [
            ("policy_loss", metrics.policy_loss),
            ("value_loss", metrics.value_loss),
            ("entropy", metrics.entropy),
            ("approx_kl", metrics.approx_kl),
            ("clip_fraction", metrics.clipfrac),
            ("loss", Some(loss)),
        ] {
            assert_close(key, &[got.unwrap()], &[number(&want[key])]);
        }
        let [advantages, returns] = ["advantages", "returns"].map(|key| self.input(key));
        let explained = 1.0 - variance(&advantages) / variance(&returns);
        assert_close("explained variance", &[metrics.explained_variance.unwrap()], &[explained]);

        if normalize {
            let moments: Vec<[f32; 4]> = rig.read(&rig.batch.buffers["advantage_moments"]);
            let [mean, deviation, ..] = moments[0];
            let used: Vec<_> = advantages.iter().map(|&x| (x as f32 - mean) / deviation).collect();
            assert_close("used advantages", &used, &numbers(&want["used_advantages"]));
        }

        assert_gradient("ppo", &rig.gradient(), &tensors("", &want["gradients"]));
    }

    fn rig(&self, change: impl FnOnce(&mut Learner)) -> Rig<'_> {
        let config = &self.reference["config"];
        let plan = probe(self.actions, |experiment| {
            (experiment.env.count, experiment.learner.horizon) = (BATCH as u32, 1);
            experiment.learner.own.ppo.clip = number(&config["clip"]);
            experiment.learner.own.ppo.value_coef = number(&config["value_coef"]);
            experiment.learner.entropy_coef = number(&config["entropy_coef"]);
            for cost in 0..config["multipliers"].as_array().map_or(0, Vec::len) {
                add_constraint(experiment, &format!("cost{cost}"), "wander");
            }
            change(&mut experiment.learner);
        });
        let rig = Rig::new(&self.gpu, plan);
        rig.set_weights(&tensors("", &self.reference["weights"]));
        rig
    }

    fn input(&self, key: &str) -> Vec<f64> {
        numbers(&self.reference["inputs"][key])
    }

    fn observations(&self) -> Vec<Vec<f32>> {
        rows(&self.reference["inputs"]["obs"], PROBE_STATE.len())
    }

    fn samples(&self) -> Vec<Sample> {
        let width = self.input("actions").len() / BATCH;
        let actions = rows(&self.reference["inputs"]["actions"], width);
        let [log_probs, advantages, returns] =
            ["old_log_probs", "advantages", "returns"].map(|key| self.input(key));
        let sample = |(index, (observation, action)): (usize, _)| Sample {
            observation,
            action,
            log_prob: log_probs[index] as f32,
            advantage: advantages[index] as f32,
            value: (returns[index] - advantages[index]) as f32,
            ..Sample::default()
        };
        self.observations().into_iter().zip(actions).enumerate().map(sample).collect()
    }
}

fn measure(rig: &Rig, samples: &[Sample]) -> Metrics {
    rig.set_samples(samples);
    rig.differentiate();
    update::metrics(rig.shape(), &rig.record())
}

#[test]
fn the_parts_of_large_minibatches_add_up_to_the_moments_of_their_advantages() {
    const SAMPLES: usize = 9001;
    let plan = probe(Actions::Choices(2), |experiment| {
        experiment.env.count = SAMPLES as u32;
        (experiment.learner.horizon, experiment.learner.minibatches) = (1, 2);
    });
    let (gpu, mut rng) = (open_gpu(), fastrand::Rng::with_seed(3));
    let rig = Rig::new(&gpu, plan);
    let sample = |_| Sample { advantage: 100.0 + rng.f32(), ..Sample::default() };
    rig.set_samples(&Vec::from_iter((0..SAMPLES).map(sample)));

    rig.run_only(0, &["Shuffle", "SumAdvantages", "MinibatchMoments"]);

    let (samples, found) =
        (rig.samples(), rig.read::<f32>(&rig.batch.buffers["advantage_moments"]));
    let advantage = |place: &Sample| f64::from(samples[place.shuffled as usize].advantage);
    for (places, got) in samples.chunks(SAMPLES.div_ceil(2)).zip(found.chunks(found.len() / 2)) {
        let (advantages, count) =
            (Vec::from_iter(places.iter().map(advantage)), places.len() as f64);
        let (deviation, centre) =
            ((variance(&advantages) * count / (count - 1.0)).sqrt(), mean(advantages));
        assert_close("moments", &got[..3], &[centre, deviation, centre]);
    }
}
