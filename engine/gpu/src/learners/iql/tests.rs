//! IQL's gradients against the twin's finite differences.

use fastrand::Rng;
use rollick_core::experiment::LearnerKind::Iql;

use crate::tests::support::log::{self, Logged};
use crate::tests::support::mean;
use crate::tests::support::replay::{check_targets_follow, value};
use crate::tests::support::rig::open_gpu;
use crate::tests::support::sample::Sample;
use crate::tests::support::slopes::{check_padding, check_slopes};
use crate::tests::support::tasks::Actions;
use crate::tests::support::twin::Twin;

const EXPECTILE: f64 = 0.8;
/// It is large enough that some weights meet their limit.
const ADVANTAGE_WEIGHT: f64 = 4.0;

fn action_value(twin: &Twin, critic: &str, step: &Logged) -> f64 {
    let action = match twin.weights.contains_key("log_std") {
        true => Vec::from_iter(step.action.iter().map(|control| f64::from(*control))),
        false => (0..3).map(|choice| f64::from(step.action[0] == choice as f32)).collect(),
    };
    value(twin, critic, &step.observation, &action)
}

fn advantage(twin: &Twin, step: &Logged) -> f64 {
    let [first, second] = ["target1", "target2"].map(|target| action_value(twin, target, step));
    first.min(second) - twin.head("value", &step.observation)[0]
}

/// The one loss that the tensor `moved` is trained on.
fn loss(twin: &Twin, moved: &str, minibatch: &[Logged]) -> f64 {
    let deviation = mean(minibatch.iter().map(|step| advantage(twin, step).powi(2))).sqrt();
    mean(minibatch.iter().map(|step| match moved.split('.').next().unwrap() {
        "actor" | "log_std" => {
            let Logged { observation, action, .. } = step.clone();
            let weight = (ADVANTAGE_WEIGHT * advantage(twin, step) / deviation).exp().min(100.0);
            -weight * twin.log_prob(&Sample { observation, action, ..Sample::default() })
        }
        "value" => match advantage(twin, step) {
            better @ 0.0.. => EXPECTILE * better * better,
            worse => (1.0 - EXPECTILE) * worse * worse,
        },
        critic => {
            let target = step.target(twin.head("value", &step.next_observation)[0]);
            0.5 * (action_value(twin, critic, step) - target).powi(2)
        }
    }))
}

#[test]
fn its_three_losses_have_the_twins_slopes_on_choices_and_on_controls() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(7));
    for actions in [Actions::Choices(3), Actions::Controls(5)] {
        let (rigs, twin, minibatch) = log::rigs(&gpu, (Iql, actions), &mut rng, |learner| {
            (learner.own.iql.expectile, learner.own.iql.advantage_weight) =
                (EXPECTILE, ADVANTAGE_WEIGHT);
        });
        let gradients = Vec::from_iter(rigs.iter().map(|rig| log::gradient(rig, 0, 0..4)));
        check_slopes(&gradients, &twin, &mut rng, |twin, moved| loss(twin, moved, &minibatch));
        check_padding(&rigs[0]);
        check_targets_follow(&rigs[0]);
    }
}
