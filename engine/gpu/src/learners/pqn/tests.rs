//! PQN's targets, and its gradient through LayerNorm, against the reference and the twin.

use fastrand::Rng;
use rollick_core::experiment::{Activation, LearnerKind};

use crate::experience::update;
use crate::runtime::Tuning;
use crate::tests::advantages::{LANES, STEPS, rollout};
use crate::tests::support::reference::{assert_gradient, load, number, numbers, tensors};
use crate::tests::support::rig::{Rig, open_gpu};
use crate::tests::support::slopes::{
    check_padding, check_slopes, in_chunks, random_sample, random_twin,
};
use crate::tests::support::tasks::{Actions, probe};
use crate::tests::support::{assert_close, mean};

#[test]
fn targets_loss_and_gradients_match_the_reference() {
    let (gpu, reference) = (open_gpu(), load("pqn"));
    let plan = probe(Actions::Choices(3), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (LANES as u32, STEPS as u32);
        let learner = &mut experiment.learner;
        (learner.kind, learner.activation) = (LearnerKind::Pqn, Activation::Relu);
        learner.gamma = number(&reference["config"]["gamma"]);
        learner.gae_lambda = number(&reference["config"]["lambda"]);
    });
    let (rig, mut samples) = (Rig::new(&gpu, plan), rollout(&reference));
    for (sample, action) in samples.iter_mut().zip(numbers(&reference["inputs"]["actions"])) {
        sample.action = vec![action as f32];
    }
    rig.set_weights(&tensors("actor.", &reference["weights"]));
    rig.set_samples(&samples);
    rig.run_only(0, &["Values", "Advantages"]);
    rig.differentiate();

    let want = &reference["outputs"];
    let targets: Vec<_> = rig.samples().iter().map(|one| one.value + one.advantage).collect();
    assert_close("targets", &targets, &numbers(&want["targets"]));
    let squared_error = update::metrics(rig.shape(), &rig.record()).value_loss.unwrap();
    assert_close("loss", &[0.5 * squared_error], &[number(&want["loss"])]);
    assert_gradient("pqn", &rig.gradient(), &tensors("actor.", &want["gradients"]));
}

/// A LayerNorm must leave the padding of its layer out of its mean and deviation.
#[test]
fn a_ragged_network_has_the_twins_values_and_slopes_over_several_chunks() {
    const SAMPLES: usize = 3 * 67;
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(7));
    let plan = probe(Actions::Choices(6), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (67, 3);
        let learner = &mut experiment.learner;
        (learner.kind, learner.activation, learner.hidden) =
            (LearnerKind::Pqn, Activation::Relu, vec![7, 5]);
    });
    let rigs = [Tuning::GPU, gpu.tuning]
        .map(|tuning| Rig::tuned(&gpu, plan.clone(), in_chunks(&plan, tuning, SAMPLES)));
    let twin = random_twin(rigs[0].shape(), &mut rng);
    let samples: Vec<_> =
        (0..SAMPLES).map(|_| random_sample(&twin, &["actor"], &mut rng)).collect();

    let gradients = rigs.each_ref().map(|rig| {
        rig.set_weights(&twin.weights);
        rig.set_samples(&samples);
        rig.differentiate();
        rig.run_only(0, &["Values"]);
        for sample in rig.samples() {
            let best = twin.head("actor", &sample.observation).into_iter().fold(f64::MIN, f64::max);
            assert_close("value", &[sample.value], &[best]);
        }
        check_padding(rig);
        rig.gradient()
    });
    check_slopes(&gradients, &twin, &mut rng, |twin, _| {
        mean(samples.iter().map(|sample| {
            let value = twin.head("actor", &sample.observation)[sample.action[0] as usize];
            0.5 * (value - f64::from(sample.value) - f64::from(sample.advantage)).powi(2)
        }))
    });
}
