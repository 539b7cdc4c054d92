//! Holds a gradient to the finite differences of the twin's loss.

use fastrand::Rng;
use rollick_core::Plan;

use super::rig::Rig;
use super::sample::Sample;
use super::tasks::PROBE_STATE;
use super::twin::Twin;
use super::{Tensors, assert_close};
use crate::experience::Shape;
use crate::learners::shape_of;
use crate::runtime::Tuning;

const NUDGE: f64 = 1e-7;
/// How far every sample stays from a kink of ReLU. No nudge or rounding carries it across.
const KINK_MARGIN: f64 = 1e-4;

/// Along directions that move every weight of a tensor by the same amount, up or down. One wrong
/// entry then shows at its full size, for a thousandth of the work of nudging each alone.
/// `loss` is told which tensor has moved.
pub(crate) fn check_slopes(
    gradients: &[Tensors],
    twin: &Twin,
    rng: &mut Rng,
    loss: impl Fn(&Twin, &str) -> f64,
) {
    assert!(!gradients[0].is_empty());
    for name in gradients[0].keys().flat_map(|name| [name; 2]) {
        let tensor = &twin.weights[name];
        let signs: Vec<_> = tensor.iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
        let loss_at = |nudge: f64| {
            let moved = tensor.iter().zip(&signs).map(|(weight, sign)| weight + nudge * sign);
            let mut twin = twin.clone();
            twin.weights.insert(name.clone(), moved.collect());
            loss(&twin, name)
        };
        let slope = (loss_at(NUDGE) - loss_at(-NUDGE)) / (2.0 * NUDGE);
        for (tuning, gradient) in gradients.iter().enumerate() {
            let got: f64 = gradient[name].iter().zip(&signs).map(|(x, sign)| x * sign).sum();
            assert_close(&format!("tuning {tuning}: slope along {name}"), &[got], &[slope]);
        }
    }
}

/// Padding is in no tensor, so a gradient of it would show only in the norm. This takes a step.
pub(crate) fn check_padding(rig: &Rig) {
    let norm = rig.gradient().values().flatten().map(|x| x * x).sum::<f64>().sqrt();
    rig.run_only(0, &["Adam"]);
    assert_close("norm", &[rig.record().gradient_norm], &[norm]);
}

/// With so little room that `samples` take three chunks or more.
pub(crate) fn in_chunks(plan: &Plan, mut tuning: Tuning, samples: usize) -> Tuning {
    while 8 * shape_of([plan.clone()], tuning).networks.chunk_rows() as usize > samples {
        tuning.chunk_bytes /= 2;
    }
    tuning
}

/// It runs small networks as it would large ones. On lavapipe, that is in bands.
pub(crate) fn not_held(tuning: Tuning) -> Tuning {
    Tuning { resident_weights: 0, private_weights: 0, ..tuning }
}

pub(crate) fn uniform(rng: &mut Rng, size: f32) -> f32 {
    size * (2.0 * rng.f32() - 1.0)
}

/// Its weights are large enough that many means lie outside their bounds.
pub(crate) fn random_twin(shape: &Shape, rng: &mut Rng) -> Twin {
    let mut weights = Tensors::new();
    for tensor in shape.networks.weights().tensors {
        let size = match &tensor.name {
            name if name.starts_with("observation") => continue,
            name if name.ends_with("weight") => {
                (6.0 / tensor.shape[tensor.shape.len() - 1] as f32).sqrt()
            }
            _ => 0.3,
        };
        let values = tensor.places().into_iter().map(|_| uniform(rng, size).into());
        weights.insert(tensor.name, values.collect());
    }
    Twin { learner: shape.plan.experiment.learner.clone(), weights }
}

/// At which none of `networks` is near a kink.
pub(crate) fn smooth_observation(twin: &Twin, networks: &[&str], rng: &mut Rng) -> Vec<f32> {
    let is_smooth = |observation: &Vec<f32>| {
        let layers = networks.iter().flat_map(|network| twin.layers(network, observation));
        layers.flatten().all(|sum| sum.abs() > KINK_MARGIN)
    };
    let mut observations = std::iter::repeat_with(|| PROBE_STATE.map(|_| uniform(rng, 2.0)).into());
    observations.find(is_smooth).unwrap()
}

/// Its ratio is below, inside or above a clip range of 0.2, and away from that range's ends.
pub(crate) fn random_sample(twin: &Twin, networks: &[&str], rng: &mut Rng) -> Sample {
    let observation = smooth_observation(twin, networks, rng);
    let head = twin.head("actor", &observation);
    let action = match twin.weights.contains_key("log_std") {
        false => vec![rng.usize(..head.len()) as f32],
        true => head.iter().map(|&mean| mean as f32 + uniform(rng, 1.5)).collect(),
    };
    let (advantage, value) = (0.5 + uniform(rng, 3.0), uniform(rng, 2.0));
    let sample = Sample { observation, action, advantage, value, ..Sample::default() };
    let ratio = [0.65, 0.92, 1.08, 1.4][rng.usize(..4)] + uniform(rng, 0.08);
    Sample { log_prob: twin.log_prob(&sample) as f32 - ratio.ln(), ..sample }
}
