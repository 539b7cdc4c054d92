//! The critic's values, and generalised advantage estimation.

use rollick_core::Plan;
use serde_json::Value;

use super::support::assert_close;
use super::support::reference::{load, number, numbers, rows, tensors};
use super::support::rig::{Rig, open_gpu};
use super::support::sample::{BOOTSTRAPPED, GOES_ON, Sample, TERMINAL};
use super::support::tasks::{Actions, PROBE_STATE, add_constraint, probe};
use crate::runtime::Gpu;

pub(crate) const STEPS: usize = 12;
pub(crate) const LANES: usize = 4;

pub(crate) fn rollout(reference: &Value) -> Vec<Sample> {
    let inputs = &reference["inputs"];
    let [seen, led_to] = ["obs", "final_obs"].map(|key| rows(&inputs[key], PROBE_STATE.len()));
    let [rewards, terminated, truncated] =
        ["rewards", "terminated", "truncated"].map(|key| numbers(&inputs[key]));
    let sample = |index: usize| Sample {
        observation: seen[index].clone(),
        next_observation: led_to[index].clone(),
        reward: rewards[index] as f32,
        ending: match (terminated[index] != 0.0, truncated[index] != 0.0) {
            (true, _) => TERMINAL,
            (false, false) if index / LANES < STEPS - 1 => GOES_ON,
            (false, _) => BOOTSTRAPPED,
        },
        ..Sample::default()
    };
    (0..STEPS * LANES).map(sample).collect()
}

fn plan(reference: &Value, constraints: &[&str]) -> Plan {
    probe(Actions::Choices(3), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (LANES as u32, STEPS as u32);
        experiment.learner.gamma = number(&reference["config"]["gamma"]);
        experiment.learner.gae_lambda = number(&reference["config"]["lambda"]);
        constraints.iter().for_each(|name| add_constraint(experiment, name, "wander"));
    })
}

fn estimate(gpu: &Gpu, reference: &Value, rollout: &[Sample]) -> Vec<Sample> {
    let rig = Rig::new(gpu, plan(reference, &[]));
    rig.set_weights(&tensors("critic.", &reference["weights"]));
    rig.set_samples(rollout);
    rig.run_only(0, &["Values", "Advantages"]);
    rig.samples()
}

#[test]
fn values_advantages_and_returns_match_the_reference() {
    let (gpu, reference) = (open_gpu(), load("gae"));
    let samples = estimate(&gpu, &reference, &rollout(&reference));
    let got = |field: fn(&Sample) -> f32| samples.iter().map(field).collect::<Vec<_>>();
    let want = |key| numbers(&reference["outputs"][key]);

    assert_close("values", &got(|sample| sample.value), &want("values")[..STEPS * LANES]);
    assert_close("advantages", &got(|sample| sample.advantage), &want("advantages"));
    assert_close("returns", &got(|sample| sample.value + sample.advantage), &want("returns"));
}

/// Estimation is linear, so a cost and its critic that are multiples of the reward's give its advantages.
#[test]
fn each_cost_has_advantages_of_its_own_in_units_of_its_size() {
    const FACTORS: [f32; 2] = [2.0, -0.5];
    const SIZES: [f32; 2] = [4.0, 0.25];
    let (gpu, reference) = (open_gpu(), load("gae"));
    let rig = Rig::new(&gpu, plan(&reference, &["first", "second"]));
    let mut weights = tensors("critic.", &reference["weights"]);
    for name in ["critic.linear2.weight", "critic.linear2.bias"] {
        let costs = FACTORS
            .map(|factor| weights[name].iter().map(|x| x * f64::from(factor)).collect::<Vec<_>>());
        weights.get_mut(name).unwrap().extend(costs.concat());
    }
    let mut rollout = rollout(&reference);
    for sample in &mut rollout {
        sample.costs =
            [0, 1].map(|cost| [0.0, 0.0, 0.0, FACTORS[cost] * SIZES[cost] * sample.reward]).into();
    }
    rig.set_weights(&weights);
    rig.set_samples(&rollout);
    rig.change_record(|run| run.cost_sizes[1..3].copy_from_slice(&SIZES));
    rig.run_only(0, &["Values", "Advantages"]);

    for (sample, want) in rig.samples().iter().zip(numbers(&reference["outputs"]["advantages"])) {
        let [first, second] = [0, 1].map(|cost| sample.costs[cost][0] / FACTORS[cost]);
        assert_close("advantages", &[sample.advantage, first, second], &[want; 3]);
    }
}

#[test]
fn a_bootstrap_values_the_observation_that_its_step_led_to() {
    let (gpu, reference) = (open_gpu(), load("gae"));
    let mut rollout = rollout(&reference);
    rollout.iter_mut().for_each(|sample| sample.ending = BOOTSTRAPPED);

    let samples = estimate(&gpu, &reference, &rollout);

    let got: Vec<_> = samples.iter().map(|sample| sample.next_value).collect();
    assert_close("final values", &got, &numbers(&reference["outputs"]["final_values"]));
}

#[test]
fn the_next_episodes_rewards_change_no_earlier_advantage() {
    let (gpu, reference) = (open_gpu(), load("gae"));
    let rollout = rollout(&reference);
    let before = estimate(&gpu, &reference, &rollout);
    for step in 0..STEPS {
        let mut richer = rollout.clone();
        richer[step * LANES..].iter_mut().for_each(|sample| sample.reward += 100.0);
        let after = estimate(&gpu, &reference, &richer);

        for index in 0..step * LANES {
            let mut between = rollout[index..step * LANES].iter().step_by(LANES);
            let is_same_episode = between.all(|sample| sample.ending == GOES_ON);
            let has_changed = after[index].advantage != before[index].advantage;
            assert_eq!(has_changed, is_same_episode, "sample {index}, paid more from step {step}");
        }
    }
}
