//! Behaviour cloning's gradient against the twin's finite differences.

use fastrand::Rng;
use rollick_core::experiment::LearnerKind::Bc;

use crate::tests::support::log::{self, Logged};
use crate::tests::support::mean;
use crate::tests::support::rig::open_gpu;
use crate::tests::support::sample::Sample;
use crate::tests::support::slopes::{check_padding, check_slopes};
use crate::tests::support::tasks::Actions;

/// Five observations and five controls do not fit the actor's inputs, which must not be shown the action.
#[test]
fn the_loss_is_the_logged_actions_surprise() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(5));
    let (rigs, twin, minibatch) = log::rigs(&gpu, (Bc, Actions::Controls(5)), &mut rng, |_| {});
    let gradients = Vec::from_iter(rigs.iter().map(|rig| log::gradient(rig, 0, 0..1)));
    check_slopes(&gradients, &twin, &mut rng, |twin, _| {
        mean(minibatch.iter().cloned().map(|Logged { observation, action, .. }| {
            -twin.log_prob(&Sample { observation, action, ..Sample::default() })
        }))
    });
    rigs.iter().for_each(check_padding);
}
