//! ReBRAC's gradients against the twin's finite differences.

use fastrand::Rng;
use rollick_core::experiment::LearnerKind::Rebrac;

use crate::tests::support::log::{self, Logged};
use crate::tests::support::mean;
use crate::tests::support::replay::value;
use crate::tests::support::rig::open_gpu;
use crate::tests::support::slopes::check_slopes;
use crate::tests::support::tasks::Actions;
use crate::tests::support::twin::Twin;

const ACTOR_PENALTY: f64 = 0.3;
const CRITIC_PENALTY: f64 = 0.7;

fn act(twin: &Twin, actor: &str, observation: &[f32]) -> Vec<f64> {
    twin.head(actor, observation).into_iter().map(f64::tanh).collect()
}

fn distance(action: &[f64], logged: &[f32]) -> f64 {
    action.iter().zip(logged).map(|(ours, theirs)| (ours - f64::from(*theirs)).powi(2)).sum()
}

fn lower(twin: &Twin, critics: [&str; 2], observation: &[f32], action: &[f64]) -> f64 {
    let [first, second] = critics.map(|critic| value(twin, critic, observation, action));
    first.min(second)
}

fn own_value(twin: &Twin, step: &Logged) -> f64 {
    lower(twin, ["critic1", "critic2"], &step.observation, &act(twin, "actor", &step.observation))
}

fn critic_loss(twin: &Twin, critic: &str, step: &Logged) -> f64 {
    let smoothed =
        |(action, noise): (f64, &f64)| (action + (0.2 * noise).clamp(-0.5, 0.5)).clamp(-1.0, 1.0);
    let next = act(twin, "target_actor", &step.next_observation).into_iter().zip(&step.noise);
    let next = Vec::from_iter(next.map(smoothed));
    let penalty =
        step.next_action.as_ref().map_or(0.0, |logged| CRITIC_PENALTY * distance(&next, logged));
    let future = lower(twin, ["target1", "target2"], &step.next_observation, &next) - penalty;
    let taken = Vec::from_iter(step.action.iter().map(|control| f64::from(*control)));
    0.5 * (value(twin, critic, &step.observation, &taken) - step.target(future)).powi(2)
}

#[test]
fn both_losses_have_the_twins_slopes_with_their_penalties() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(13));
    let (rigs, twin, minibatch) =
        log::rigs(&gpu, (Rebrac, Actions::Controls(5)), &mut rng, |learner| {
            let own = &mut learner.own.rebrac;
            (own.actor_penalty, own.critic_penalty) = (ACTOR_PENALTY, CRITIC_PENALTY);
        });
    // No gradient goes through the size of the values.
    let size = mean(minibatch.iter().map(|step| own_value(&twin, step).abs()));
    let loss = |twin: &Twin, moved: &str| {
        mean(minibatch.iter().map(|step| match moved.split('.').next().unwrap() {
            "actor" => {
                let action = act(twin, "actor", &step.observation);
                ACTOR_PENALTY * distance(&action, &step.action) - own_value(twin, step) / size
            }
            critic => critic_loss(twin, critic, step),
        }))
    };
    for (step, networks) in [(0, 1..3), (1, 0..1)] {
        let gradients =
            Vec::from_iter(rigs.iter().map(|rig| log::gradient(rig, step, networks.clone())));
        check_slopes(&gradients, &twin, &mut rng, loss);
    }
}
