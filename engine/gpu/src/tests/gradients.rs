//! The tiled and the resident passes against the twin and its finite differences, on sizes that fill no tile.

use fastrand::Rng;
use rollick_core::Plan;
use rollick_core::experiment::Activation;

use super::support::rig::{Rig, open_gpu};
use super::support::sample::Sample;
use super::support::tasks::{Actions, PROBE_STATE, probe};
use super::support::twin::Twin;
use super::support::{Tensors, assert_close};
use crate::kernel::Kernel;
use crate::shape::Shape;
use crate::train::rollout;
use crate::tuning::Tuning;

const LANES: u32 = 1001;
const HORIZON: u32 = 3;
/// The first minibatch has one sample more.
const LAST_MINIBATCH: usize = 1501;
const NUDGE: f64 = 1e-7;
/// How far every sample stays from a kink of ReLU. No nudge or rounding carries it across.
const KINK_MARGIN: f64 = 1e-4;

#[test]
fn a_tanh_network_of_width_13_has_the_twins_outputs_and_slopes() {
    let plan = plan(Actions::Choices(6), &[13, 13], Activation::Tanh);
    check(&plan, |tuning| tuning);
}

#[test]
fn a_ragged_relu_network_has_the_twins_outputs_and_slopes_over_several_chunks() {
    let plan = plan(Actions::Controls(5), &[13, 77, 6, 9], Activation::Relu);
    let in_three_chunks = |mut tuning: Tuning| {
        while 8 * Shape::new(plan.clone(), tuning).chunk_rows() as usize > LAST_MINIBATCH {
            tuning.chunk_bytes /= 2;
        }
        tuning
    };
    check(&plan, in_three_chunks);
}

fn plan(actions: Actions, hidden: &[u32], activation: Activation) -> Plan {
    probe(actions, |experiment| {
        experiment.env.count = LANES;
        let learner = &mut experiment.learner;
        (learner.horizon, learner.minibatches) = (HORIZON, 2);
        (learner.hidden, learner.activation) = (hidden.into(), activation);
        (learner.entropy_coef, learner.bounds_coef) = (0.3, 0.7);
    })
}

fn check(plan: &Plan, adjust: impl Fn(Tuning) -> Tuning) {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(13));
    // Only lavapipe can run the resident passes, and there they are its own.
    let tunings = [Tuning::SOFTWARE, Tuning::GPU, gpu.tuning].map(adjust);
    let rigs = tunings.map(|tuning| Rig::tuned(&gpu, plan.clone(), tuning));
    let twin = random_twin(rigs[0].shape(), &mut rng);
    let samples: Vec<_> =
        (0..LANES * HORIZON).map(|_| random_sample(plan, &twin, &mut rng)).collect();

    let gradients = rigs.each_ref().map(|rig| {
        rig.set_weights(&twin.weights);
        check_outputs(rig, &twin);
        rig.set_samples(&samples);
        rig.differentiate();
        rig.gradient()
    });
    let order = rigs[0].samples().split_off(samples.len() - LAST_MINIBATCH);
    let minibatch: Vec<_> =
        order.iter().map(|place| samples[place.shuffled as usize].clone()).collect();
    check_slopes(&gradients, &twin, &minibatch, &mut rng);

    // Padding is in no tensor, so a gradient of it would show only in the norm.
    for (rig, gradient) in rigs.iter().zip(gradients) {
        rig.run_only(0, &[Kernel::Adam]);
        let norm = gradient.values().flatten().map(|x| x * x).sum::<f64>().sqrt();
        assert_close("norm", &[rig.record().gradient_norm], &[norm]);
    }
}

/// Acting and valuing each have a forward pass of their own.
fn check_outputs(rig: &Rig, twin: &Twin) {
    rig.run(0, rollout::collect);
    rig.run_only(0, &[Kernel::Values]);
    for sample in rig.samples() {
        assert_close("log probability", &[sample.log_prob], &[twin.log_prob(&sample)]);
        assert_close("value", &[sample.value], &twin.head("critic", &sample.observation));
    }
}

/// Along directions that move every weight of a tensor by the same amount, up or down. One wrong
/// entry then shows at its full size, for a thousandth of the work of nudging each alone.
fn check_slopes(gradients: &[Tensors], twin: &Twin, minibatch: &[Sample], rng: &mut Rng) {
    for (name, tensor) in twin.weights.iter().flat_map(|named| [named; 2]) {
        let signs: Vec<_> = tensor.iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
        let loss_at = |nudge: f64| {
            let moved = tensor.iter().zip(&signs).map(|(weight, sign)| weight + nudge * sign);
            let mut twin = twin.clone();
            twin.weights.insert(name.clone(), moved.collect());
            match name.starts_with("critic") {
                true => twin.critic_loss(minibatch),
                false => twin.actor_loss(minibatch),
            }
        };
        let slope = (loss_at(NUDGE) - loss_at(-NUDGE)) / (2.0 * NUDGE);
        for (tuning, gradient) in gradients.iter().enumerate() {
            let got: f64 = gradient[name].iter().zip(&signs).map(|(x, sign)| x * sign).sum();
            assert_close(&format!("tuning {tuning}: slope along {name}"), &[got], &[slope]);
        }
    }
}

fn uniform(rng: &mut Rng, size: f32) -> f32 {
    size * (2.0 * rng.f32() - 1.0)
}

/// Its weights are large enough that many means lie outside their bounds.
fn random_twin(shape: &Shape, rng: &mut Rng) -> Twin {
    let mut weights = Tensors::new();
    for tensor in shape.network.tensors() {
        let size = match &tensor.name {
            name if name.starts_with("observation") => continue,
            name if name.ends_with("weight") => (6.0 / tensor.columns as f32).sqrt(),
            _ => 0.3,
        };
        let values = tensor.places.iter().map(|_| uniform(rng, size).into());
        weights.insert(tensor.name, values.collect());
    }
    Twin { learner: shape.plan.experiment.learner.clone(), weights }
}

/// Its ratio is below, inside or above the clip range, and away from that range's ends.
fn random_sample(plan: &Plan, twin: &Twin, rng: &mut Rng) -> Sample {
    let is_smooth = |observation: &Vec<f32>| {
        let layers = ["actor", "critic"].map(|network| twin.layers(network, observation));
        layers.iter().flatten().flatten().all(|sum| sum.abs() > KINK_MARGIN)
    };
    let mut observations = std::iter::repeat_with(|| PROBE_STATE.map(|_| uniform(rng, 2.0)).into());
    let observation = observations.find(is_smooth).unwrap();
    let head = twin.head("actor", &observation);
    let action = match plan.environment.is_discrete() {
        true => vec![rng.usize(..head.len()) as f32],
        false => head.iter().map(|&mean| mean as f32 + uniform(rng, 1.5)).collect(),
    };
    let (advantage, value) = (0.5 + uniform(rng, 3.0), uniform(rng, 2.0));
    let sample = Sample { observation, action, advantage, value, ..Sample::default() };
    let ratio = [0.65, 0.92, 1.08, 1.4][rng.usize(..4)] + uniform(rng, 0.08);
    Sample { log_prob: twin.log_prob(&sample) as f32 - ratio.ln(), ..sample }
}
