//! TD3's gradients against the twin's finite differences, its schedule, and tasks whose answers are known.

use fastrand::Rng;
use rollick_core::Plan;
use rollick_core::experiment::LearnerKind::Td3;

use crate::experience::update;
use crate::learners::shape_of;
use crate::runtime::Tuning;
use crate::tests::probes::{assert_discounts_until_termination, solve_bandit};
use crate::tests::support::replay::{self, Sampled, value};
use crate::tests::support::rig::{Rig, open_gpu};
use crate::tests::support::slopes::{check_slopes, random_twin};
use crate::tests::support::tasks::{Actions, probe, small};
use crate::tests::support::twin::Twin;
use crate::tests::support::{assert_close, mean, variance};

const TARGET_NOISE: f64 = 0.6;
const NOISE_CLIP: f64 = 0.5;

fn act(twin: &Twin, actor: &str, observation: &[f32]) -> Vec<f64> {
    twin.head(actor, observation).into_iter().map(f64::tanh).collect()
}

/// The one loss that the tensor `moved` is trained on.
fn loss(twin: &Twin, moved: &str, Sampled { transition, noise }: &Sampled) -> f64 {
    let (seen, next) = (&transition.observation, &transition.next_observation);
    match moved.split('.').next().unwrap() {
        "actor" => -value(twin, "critic1", seen, &act(twin, "actor", seen)),
        critic => {
            let smoothed = |(action, noise): (f64, &f64)| {
                (action + (TARGET_NOISE * noise).clamp(-NOISE_CLIP, NOISE_CLIP)).clamp(-1.0, 1.0)
            };
            let action = Vec::from_iter(
                act(twin, "target_actor", next).into_iter().zip(&noise[1]).map(smoothed),
            );
            let [first, second] =
                ["target1", "target2"].map(|target| value(twin, target, next, &action));
            transition.critic_loss(twin, critic, first.min(second))
        }
    }
}

/// The noise is large enough that some of it is clipped, and that some smoothed actions meet their bounds.
#[test]
fn both_losses_have_the_twins_values_and_slopes_and_all_three_targets_follow() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(11));
    let rigs = replay::rigs(&gpu, Td3, |learner| {
        (learner.target_noise, learner.target_noise_clip) = (TARGET_NOISE, NOISE_CLIP);
    });
    let twin = random_twin(rigs[0].shape(), &mut rng);
    let minibatch = replay::fill(&rigs, &twin, &mut rng);
    let mean_loss =
        |twin: &Twin, moved: &str| mean(minibatch.iter().map(|sampled| loss(twin, moved, sampled)));

    // The critics' step is the update's first, and the actor's its second.
    for (step, networks) in [(0, 1..3), (1, 0..1)] {
        let gradients = Vec::from_iter(rigs.iter().map(|rig| {
            rig.run(0, |pass| {
                rig.shape().learner.update(pass);
                let names = Vec::from_iter(pass.dispatches.iter().map(|one| one.kernel.name()));
                let mut steps = (0..names.len()).filter(|&at| names[at] == "Adam");
                pass.dispatches.truncate(steps.nth(step).unwrap());
                pass.dispatches.retain(|one| {
                    !["Collect", "SumTallies", "Adam"].contains(&&*one.kernel.name())
                });
            });
            rig.gradient_of(networks.clone())
        }));
        check_slopes(&gradients, &twin, &mut rng, mean_loss);
    }
    for rig in &rigs {
        let metrics = update::metrics(rig.shape(), &rig.record());
        let want =
            [mean_loss(&twin, "actor"), mean_loss(&twin, "critic1") + mean_loss(&twin, "critic2")];
        assert_close("losses", &[metrics.policy_loss.unwrap(), metrics.value_loss.unwrap()], &want);
        replay::check_targets_follow(rig);
    }
}

#[test]
fn the_actor_and_the_targets_step_after_each_policy_delay_and_at_the_end() {
    let plan = Plan::new(small(Td3, &["learner.minibatches=5", "learner.policy_delay=2"])).unwrap();
    let dispatches = update::learning(&shape_of([plan], Tuning::GPU).into(), 0).dispatches;
    let letters = [("CriticLoss", 'c'), ("ActorLoss", 'a'), ("UpdateTargets", 't')];
    let letter =
        |name: String| letters.iter().find(|(known, _)| *known == name).map(|found| found.1);
    assert_eq!(
        String::from_iter(dispatches.iter().filter_map(|one| letter(one.kernel.name()))),
        "ccatccatcat"
    );
}

#[test]
fn actions_are_uniform_for_the_random_steps_and_then_have_the_action_noise() {
    const STEPS: usize = 4_096;
    let gpu = open_gpu();
    let plan = probe(Actions::Controls(2), |experiment| {
        (experiment.env.count, experiment.learner.horizon) = (256, 16);
        let learner = &mut experiment.learner;
        (learner.kind, learner.replay_size) = (Td3, 2 * STEPS as u32);
        (learner.own.td3.random_steps, learner.action_noise) = (STEPS as u64, 0.2);
    });
    let rig = Rig::new(&gpu, plan);
    rig.set_weights(&[("actor.linear2.weight".into(), vec![0.0; 32])].into());
    (0..2).for_each(|update| rig.run_only(update, &["Collect", "SumTallies"]));

    let (words, layout) =
        (rig.read(&rig.batch.state["replay"]), rig.shape().array("replay").record);
    let actions =
        words.chunks(layout.words()).flat_map(|stored| &layout.floats(stored, "action")[..2]);
    let actions: Vec<f64> = actions.map(|&action| action.into()).collect();
    for (actions, want) in actions.chunks(2 * STEPS).zip([3_f64.sqrt().recip(), 0.2]) {
        // From 8,192 draws, 3% is at least 3.8 standard errors.
        let deviation = variance(actions).sqrt();
        assert!((deviation / want - 1.0).abs() < 0.03, "{deviation}, not {want}");
    }
}

#[test]
fn a_time_limit_does_not_end_a_q_value_and_termination_does() {
    assert_discounts_until_termination(Td3, &[]);
}

#[test]
fn it_finds_the_best_action_for_each_observation() {
    solve_bandit(Td3, &[], [-1.0, 1.0]);
}

#[test]
fn bounds_coef_pulls_back_only_the_outputs_that_tanh_has_flattened() {
    let gpu = open_gpu();
    let gradient = |bounds_coef| {
        let rig = replay::rigs(&gpu, Td3, |learner| learner.bounds_coef = bounds_coef).remove(1);
        let head = [("weight", vec![0.0; 25]), ("bias", vec![5.0, -3.0, 1.9, 0.0, -2.0])];
        rig.set_weights(
            &head.map(|(name, values)| (format!("actor.linear2.{name}"), values)).into(),
        );
        rig.run(0, |pass| {
            rig.shape().learner.update(pass);
            let last_step = pass.dispatches.iter().rposition(|one| one.kernel.name() == "Adam");
            pass.dispatches.truncate(last_step.unwrap());
            pass.dispatches.retain(|one| one.kernel.name() != "Adam");
        });
        rig.gradient_of(0..1)["actor.linear2.bias"].clone()
    };
    let pulls = gradient(0.25).into_iter().zip(gradient(0.0)).map(|(with, without)| with - without);
    assert_close("pulls", &Vec::from_iter(pulls), &[1.5, -0.5, 0.0, 0.0, 0.0]);
}
