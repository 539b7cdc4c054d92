//! Gradient clipping and Adam.

use serde_json::Value;

use super::support::reference::{load, number, tensors};
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{Actions, probe};
use super::support::{Tensors, assert_close};
use crate::experience::Run;
use crate::nn::{Minibatch, optimiser};
use crate::runtime::Gpu;

/// Moments are tiny, so this is relative to their tensor's largest magnitude.
const MOMENT_TOLERANCE: f64 = 5e-5;

/// With the reference's network as the actor, and a critic that gets no gradient.
fn rig<'a>(gpu: &'a Gpu, reference: &Value, anneal_updates: u64) -> Rig<'a> {
    let plan = probe(Actions::Choices(3), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (32, 1);
        experiment.learner.learning_rate = number(&reference["config"]["lr"]);
        experiment.learner.max_grad_norm = number(&reference["config"]["max_norm"]);
        experiment.learner.anneal_steps = anneal_updates * experiment.steps_per_update();
    });
    let rig = Rig::new(gpu, plan);
    rig.set_weights(&tensors("actor.", &reference["weights"]));
    rig
}

fn gradient(reference: &Value, step: usize) -> Tensors {
    tensors("actor.", &reference["inputs"]["gradients"][step])
}

fn take_step(rig: &Rig, step: usize, gradient: &Tensors) {
    rig.set_gradient(gradient);
    let minibatch = Minibatch::new(rig.shape().own.clone(), rig.shape().samples(), 0, 1);
    rig.run(step as u32, |pass| optimiser::step(pass, &minibatch));
}

#[test]
fn three_steps_match_the_reference() {
    let (gpu, reference) = (open_gpu(), load("adam"));
    let rig = rig(&gpu, &reference, 0);
    for step in 0..3 {
        take_step(&rig, step, &gradient(&reference, step));

        let want = &reference["outputs"]["steps"][step];
        assert_close("norm", &[rig.record().gradient_norm], &[number(&want["norm"])]);
        let weights = rig.weights();
        for (name, want) in tensors("actor.", &want["weights"]) {
            assert_close(&format!("step {step}: {name}"), &weights[&name], &want);
        }
        for (moment, got) in ["m", "v"].into_iter().zip(rig.moments()) {
            for (name, want) in tensors("actor.", &want[moment]) {
                let largest = want.iter().fold(0.0, |largest, x| x.abs().max(largest));
                for (got, want) in got[&name].iter().zip(want) {
                    let error = (got - want).abs() / largest;
                    assert!(error <= MOMENT_TOLERANCE, "step {step}: {moment} of {name}: {error}");
                }
            }
        }
    }
}

#[test]
fn the_learning_rate_falls_linearly_and_stays_at_zero() {
    let (gpu, reference) = (open_gpu(), load("adam"));
    let change = |anneal_updates, update| -> Vec<f64> {
        let rig = rig(&gpu, &reference, anneal_updates);
        let before = rig.weights().into_values().flatten();
        take_step(&rig, update, &gradient(&reference, 0));
        rig.weights().into_values().flatten().zip(before).map(|(new, old)| new - old).collect()
    };
    for (update, share) in [(0, 1.0), (1, 0.75), (3, 0.25), (4, 0.0), (9, 0.0)] {
        let want: Vec<_> = change(0, update).iter().map(|full| share * full).collect();
        assert_close(&format!("change at update {update}"), &change(4, update), &want);
    }
}

#[test]
fn a_gradient_that_is_not_finite_stops_the_run_and_changes_nothing() {
    let (gpu, reference) = (open_gpu(), load("adam"));
    // The last is finite, but its square is not.
    for bad in [f64::NAN, f64::INFINITY, 1e30] {
        let rig = rig(&gpu, &reference, 0);
        take_step(&rig, 0, &gradient(&reference, 0));
        let before = (rig.weights(), rig.moments());

        let mut spoiled = gradient(&reference, 1);
        spoiled.get_mut("actor.linear1.weight").unwrap()[200] = bad;
        take_step(&rig, 1, &spoiled);
        take_step(&rig, 2, &gradient(&reference, 2));

        assert_ne!(rig.record().status, Run::TRAINING, "{bad}");
        assert_eq!((rig.weights(), rig.moments()), before, "{bad}");
    }
}
