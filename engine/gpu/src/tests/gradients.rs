//! Every back end's passes against the twin and its finite differences, on sizes that fill no tile.

use fastrand::Rng;
use rollick_core::Plan;
use rollick_core::experiment::Activation;

use super::support::assert_close;
use super::support::rig::{Rig, open_gpu};
use super::support::sample::Sample;
use super::support::slopes::{
    check_padding, check_slopes, in_chunks, not_held, random_sample, random_twin, uniform,
};
use super::support::tasks::{Actions, add_constraint, probe};
use super::support::twin::Twin;
use crate::experience::play;
use crate::runtime::Tuning;

const LANES: u32 = 1001;
const HORIZON: u32 = 3;
/// The first minibatch has one sample more.
const LAST_MINIBATCH: usize = 1501;
/// Of as many constraints as a plan has.
const MULTIPLIERS: [f32; 3] = [0.5, 0.0, 1.75];

#[test]
fn a_tanh_network_of_width_13_has_the_twins_outputs_and_slopes() {
    let plan = plan(Actions::Choices(6), &[13, 13], Activation::Tanh);
    // With no workgroup memory, a GPU's networks run in tiles.
    check(&plan, |own| [Tuning::SOFTWARE, Tuning::GPU, Tuning::GPU.within(0), own]);
}

#[test]
fn a_ragged_relu_network_has_the_twins_outputs_and_slopes_over_several_chunks() {
    let plan = plan(Actions::Controls(5), &[13, 77, 6, 9], Activation::Relu);
    check(&plan, |own| every_back_end(own).map(|tuning| in_chunks(&plan, tuning, LAST_MINIBATCH)));
}

#[test]
fn layers_wider_than_a_tile_have_the_twins_outputs_and_slopes() {
    let plan = plan(Actions::Controls(2), &[19, 26, 5], Activation::Tanh);
    check(&plan, |own| {
        let tunings = [Tuning { held_rows: 0, ..Tuning::SOFTWARE }, Tuning::SWIFTSHADER, own];
        tunings
            .map(|one| Tuning { held_blocks: 3, ..in_chunks(&plan, not_held(one), LAST_MINIBATCH) })
    });
}

#[test]
fn a_network_in_private_memory_has_the_twins_outputs_and_slopes() {
    let plan = plan(Actions::Controls(2), &[6, 9], Activation::Tanh);
    check(&plan, |_| [in_chunks(&plan, Tuning::SWIFTSHADER, LAST_MINIBATCH)]);
}

#[test]
fn a_critic_of_three_costs_and_its_actor_have_the_twins_outputs_and_slopes() {
    let Plan { mut experiment, environment, .. } =
        plan(Actions::Choices(2), &[7], Activation::Tanh);
    for name in ["first", "second", "third"] {
        add_constraint(&mut experiment, name, "wander");
    }
    check(&Plan::with_environment(experiment, environment).unwrap(), every_back_end);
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

/// Only lavapipe can run the resident passes, and there they are its own.
fn every_back_end(own: Tuning) -> [Tuning; 3] {
    [Tuning::SOFTWARE, Tuning::GPU, own]
}

fn check<const N: usize>(plan: &Plan, tunings: impl Fn(Tuning) -> [Tuning; N]) {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(13));
    let rigs = tunings(gpu.tuning).map(|tuning| Rig::tuned(&gpu, plan.clone(), tuning));
    let twin = random_twin(rigs[0].shape(), &mut rng);
    let multipliers = &MULTIPLIERS[..plan.experiment.constraint.len()];
    let sample = |_| Sample {
        costs: multipliers.iter().map(|_| [(); 4].map(|()| uniform(&mut rng, 2.0))).collect(),
        ..random_sample(&twin, &["actor", "critic"], &mut rng)
    };
    let samples: Vec<_> = (0..LANES * HORIZON).map(sample).collect();

    let gradients = rigs.each_ref().map(|rig| {
        rig.set_weights(&twin.weights);
        check_outputs(rig, &twin);
        rig.set_samples(&samples);
        rig.change_record(|run| {
            run.multipliers[1..=multipliers.len()].copy_from_slice(multipliers)
        });
        rig.differentiate();
        rig.gradient()
    });
    let order = rigs[0].samples().split_off(samples.len() - LAST_MINIBATCH);
    let minibatch: Vec<_> =
        order.iter().map(|place| samples[place.shuffled as usize].clone()).collect();
    check_slopes(&gradients, &twin, &mut rng, |twin, moved| match moved.starts_with("critic") {
        true => twin.critic_loss(&minibatch),
        false => twin.actor_loss(&minibatch, multipliers),
    });
    rigs.iter().for_each(check_padding);
}

/// Acting and valuing each have a forward pass of their own.
fn check_outputs(rig: &Rig, twin: &Twin) {
    rig.run(0, play::collect);
    rig.run_only(0, &["Values"]);
    for sample in rig.samples() {
        assert_close("log probability", &[sample.log_prob], &[twin.log_prob(&sample)]);
        let costs = sample.costs.iter().map(|&[_, value, ..]| value);
        let values: Vec<_> = [sample.value].into_iter().chain(costs).collect();
        assert_close("values", &values, &twin.head("critic", &sample.observation));
    }
}
