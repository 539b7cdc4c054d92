//! Numbers that are huge, undefined, or computed differently by different adapters.

use std::f32::consts::FRAC_PI_2;

use rollick_core::Plan;
use rollick_core::experiment::Param;
use rollick_core::message::Step;
use rollick_core::metrics::Stop;

use super::support::host::train;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{Actions, PENDULUM_UPDATE_STEPS, add_term, pendulum, probe};
use crate::experience::Run;
use crate::experience::evaluation::{self, Purpose};
use crate::experience::play;
use crate::learners::shape_of;
use crate::runtime::Tuning;

/// A step from each `x`, whose terms are its sine, cosine and tanh.
fn functions_of(xs: &[f32]) -> Vec<Step> {
    let plan = probe(Actions::Controls(2), |experiment| {
        for function in ["sin", "cos", "tanh"] {
            add_term(experiment, function, &format!("{function}(origin)"));
        }
    });
    let states = xs.iter().map(|&x| vec![x, 0.0, 0.0, 0.0, 0.0]).collect();
    let steps = Rig::new(&open_gpu(), plan).probe(states);
    assert_eq!(steps.len(), xs.len());
    steps
}

#[test]
fn sine_cosine_and_tanh_are_good_to_2e_7() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut xs: Vec<_> = (-64..=64).map(|quarters| quarters as f32 * FRAC_PI_2).collect();
    for size in [0.01, 4.0, 100.0, 1000.0] {
        xs.extend((0..4000).map(|_| size * (2.0 * rng.f32() - 1.0)));
    }
    for (step, x) in functions_of(&xs).iter().zip(xs.into_iter().map(f64::from)) {
        let exact = [("sin", x.sin()), ("cos", x.cos()), ("tanh", x.tanh())];
        for (&got, (function, want)) in step.terms.iter().zip(exact) {
            assert!((f64::from(got) - want).abs() <= 2e-7, "{function}({x}) is {got}, not {want}");
        }
    }
}

#[test]
fn tanh_of_a_huge_number_is_one_in_rewards_and_networks() {
    let xs = [1e4, -1e4, 1e30, -1e30];
    for (step, x) in functions_of(&xs).iter().zip(xs) {
        assert_eq!(step.terms[2], x.signum());
        assert!(step.value.is_finite() && step.policy.iter().all(|mean| mean.is_finite()), "{x}");
    }
}

#[test]
fn extreme_settings_never_leave_a_weight_that_is_not_finite() {
    let reckless = ["learner.learning_rate=1", "learner.max_grad_norm=1e6", "learner.clip=10"];
    // With whether the run is still training at the end, where that is certain.
    let extremes: [(&[&str], Option<bool>); 7] = [
        (&["reward.upright.weight=0", "reward.fragile.weight=0"], Some(true)),
        (&["learner.gamma=1", "learner.gae_lambda=1", "reward.alive.weight=1e9"], None),
        (&["learner.reward_scale=1e6", "learner.normalize_advantages=false"], None),
        (&["learner.action_std=0.001", "learner.value_coef=100"], None),
        (&["learner.action_std=10", "learner.entropy_coef=10"], None),
        (&["env.params.mass=0.05", "env.params.rod_length=0.1", "learner.bounds_coef=100"], None),
        (&["reward.huge.weight=1e9"], Some(false)),
    ];
    let gpu = open_gpu();
    for (set, trains) in extremes {
        let rig = Rig::new(&gpu, Plan::new(pendulum(&[&reckless, set].concat())).unwrap());
        (0..12).for_each(|update| rig.update(update));

        let weights: Vec<f32> = rig.read(&rig.batch.buffers["weights"]);
        assert!(weights.iter().all(|weight| weight.is_finite()), "{set:?}");
        let is_training = rig.record().status == Run::TRAINING;
        assert!(trains.is_none_or(|trains| trains == is_training), "{set:?}");
    }
}

/// Why a run stops when `set` is edited in after three updates, whose weights it must keep.
fn stop_after_edit(set: &str) -> Stop {
    let good = train(pendulum(&[&format!("steps={}", 3 * PENDULUM_UPDATE_STEPS)]));
    let spoiled = train(pendulum(&[&format!("edit=[{{ update = 3, set = {{ {set} }} }}]")]));
    assert_eq!(spoiled.hash(), good.hash());
    spoiled.outcomes[0].stop.clone().expect("the run stops")
}

#[test]
fn a_reward_too_large_to_learn_from_stops_the_run_with_the_last_good_weights() {
    assert_eq!(stop_after_edit("reward.huge.weight = 1e9"), Stop::Diverged);
}

#[track_caller]
fn assert_blames_the_fragile_term(stop: &Stop) {
    let Stop::BadStep { culprit, cause, t, state } = stop else { panic!("{stop:?}") };
    assert_eq!(culprit, "reward term `fragile`");
    assert_eq!(cause, "took the log of a number that is not positive");
    assert_eq!(*t, 7);
    assert!(state.keys().eq(["theta", "theta_dot"]));
    assert!(state["theta"] != 0.0 && state["theta_dot"].abs() <= 8.0, "{state:?}");
}

#[test]
fn an_undefined_reward_is_reported_with_its_term_and_state_and_never_reaches_the_weights() {
    assert_blames_the_fragile_term(&stop_after_edit("env.params.gravity = 0"));
}

#[test]
fn an_undefined_reward_in_the_first_evaluation_stops_the_run_untrained() {
    let plan = Plan::new(pendulum(&["env.params.gravity=0"])).unwrap();
    let trained = train(plan.experiment.clone());

    assert_blames_the_fragile_term(trained.outcomes[0].stop.as_ref().unwrap());
    let shape = shape_of([plan], Tuning::GPU);
    assert_eq!(shape.networks.hashes(&shape.initial_weights()), [trained.hash()]);
}

#[test]
fn a_large_reward_does_not_swallow_the_small_ones_after_it() {
    let plan = probe(Actions::Controls(2), |experiment| {
        experiment.score.expr = "if(t == 1, 10000, 0.0004)".into();
        add_term(experiment, "paid", &experiment.score.expr.clone());
        experiment.env.max_steps = 1000;
    });
    let gpu = open_gpu();
    let rig = Rig::new(&gpu, plan);
    rig.run(0, |pass| {
        evaluation::play(pass, Purpose::Pause);
    });
    let (runs, results) = ([rig.record()], rig.read(&rig.batch.buffers["episodes"]));
    let totals = evaluation::episodes(rig.shape(), &runs, &results).remove(0).remove(0).totals;
    assert_eq!([totals.score, totals.terms[0]], [(10_000.0 + 999.0 * 0.0004_f64) as f32; 2]);
}

#[test]
fn the_normaliser_keeps_a_small_variance_far_from_zero() {
    let plan = |offset: f64| {
        probe(Actions::Controls(2), |experiment| {
            add_term(experiment, "shifted", "prev(lifespan^2 + origin)");
            experiment.reward["shifted"].observe = true;
            experiment.env.params.insert("lifespan".into(), Param::Fixed(offset.sqrt()));
            (experiment.env.count, experiment.learner.horizon) = (256, 8);
            experiment.learner.normalize_observations = true;
        })
    };
    let gpu = open_gpu();
    for offset in [100.0, 10_000.0, 250_000.0] {
        let rig = Rig::new(&gpu, plan(offset));
        (0..3).for_each(|update| rig.run(update, play::collect));
        // The last observation is the first, moved by the offset.
        let [means, variances] =
            ["observation.mean", "observation.variance"].map(|name| rig.weights()[name].clone());
        assert!((means[5] - offset - means[0]).abs() < 2e-7 * offset + 1e-4, "{means:?}");
        assert!((variances[5] / variances[0] - 1.0).abs() < 0.02, "{offset}: {variances:?}");
    }
}
