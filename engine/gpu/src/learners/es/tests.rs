//! The members, ranks and estimate of evolution strategies.

use std::collections::HashSet;

use rollick_core::experiment::LearnerKind;
use rollick_core::metrics::FITNESS_SPREAD;

use crate::experience::update;
use crate::tests::support::reference::{load, number, numbers};
use crate::tests::support::rig::{Episode, Rig, open_gpu};
use crate::tests::support::tasks::{Actions, add_term, probe};
use crate::tests::support::twin::Twin;
use crate::tests::support::{assert_close, mean, variance};

const MEMBERS: usize = 12;

/// The gradient of a loss, from each member's weights and centred rank.
fn estimate(centre: &[f64], members: &[Vec<f64>], ranks: &[f64], sigma: f64) -> Vec<f64> {
    let slope = |(at, centre): (usize, &f64)| {
        -mean(members.iter().zip(ranks).map(|(member, rank)| rank * (member[at] - centre)))
            / sigma.powi(2)
    };
    centre.iter().enumerate().map(slope).collect()
}

/// Where the actor's weights are, in the order of their tensors' names.
fn places(rig: &Rig) -> Vec<usize> {
    let mut tensors = rig.shape().networks.weights().tensors;
    tensors.retain(|tensor| tensor.name.starts_with("actor"));
    tensors.sort_by(|a, b| a.name.cmp(&b.name));
    tensors.into_iter().flat_map(|tensor| tensor.places()).collect()
}

/// The actor's weights and then each member's. All their padding must be zero.
fn networks(rig: &Rig) -> Vec<Vec<f64>> {
    let (weights, places) = (rig.read::<f32>(&rig.batch.buffers["weights"]), places(rig));
    let used: HashSet<_> = places.iter().collect();
    let unpadded = |network: &[f32]| {
        assert!((0..network.len()).all(|at| used.contains(&at) || network[at] == 0.0), "padding");
        places.iter().map(|&at| network[at].into()).collect()
    };
    weights
        .chunks(4 * rig.shape().networks.size() as usize)
        .take(1 + MEMBERS)
        .map(unpadded)
        .collect()
}

#[test]
fn mirrored_members_give_the_references_estimate_and_padding_stays_zero() {
    let (gpu, reference) = (open_gpu(), load("es"));
    let (sigma, want) = (number(&reference["config"]["sigma"]), &reference["outputs"]);
    let (centre, ranks) = (numbers(&reference["weights"]["centre"]), numbers(&want["ranks"]));
    let members: Vec<_> =
        numbers(&reference["inputs"]["members"]).chunks(centre.len()).map(Vec::from).collect();
    assert_close(
        "the formula",
        &estimate(&centre, &members, &ranks, sigma),
        &numbers(&want["gradient"]),
    );

    let plan = probe(Actions::Controls(3), |experiment| {
        (experiment.env.count, experiment.learner.group_size) = (2 * MEMBERS as u32, 2);
        let learner = &mut experiment.learner;
        (learner.kind, learner.hidden, learner.own.es.weight_noise) =
            (LearnerKind::Es, vec![7, 5], sigma);
    });
    let rig = Rig::new(&gpu, plan);
    let returns = numbers(&reference["inputs"]["returns"]);
    rig.set_episodes(&Vec::from_iter(
        returns.iter().map(|&paid| Episode { length: 1, paid: paid as f32 }),
    ));
    let mut noises: Vec<Vec<f64>> = Vec::new();
    for update in 0..3 {
        rig.run_only(update, &["Perturb"]);
        let mut members = networks(&rig);
        let centre = members.remove(0);
        for pair in members.chunks(2) {
            let middle: Vec<_> =
                pair[0].iter().zip(&pair[1]).map(|(a, b)| a.midpoint(*b)).collect();
            assert_close("a pair's middle", &middle, &centre);
            noises.push(
                pair[0].iter().zip(&centre).map(|(own, centre)| (own - centre) / sigma).collect(),
            );
        }

        let kernels = ["Fitness", "Ranks", "Estimate", "SumGradients", "Adam"];
        rig.run_only(update, &kernels);
        let got: Vec<_> = rig.gradient().into_values().flatten().collect();
        assert_close("estimate", &got, &estimate(&centre, &members, &ranks, sigma));
        assert_ne!(networks(&rig)[0], centre);
    }
    let spread = update::metrics(rig.shape(), &rig.record()).measures[FITNESS_SPREAD];
    assert_close("spread", &[spread], &[number(&want["fitness_spread"])]);
    assert_independent_normals(&noises);
}

/// With 8 lanes to a member, lavapipe holds its weights in a workgroup. With 3, it cannot.
#[test]
fn each_member_plays_the_same_episodes_with_its_own_weights() {
    let gpu = open_gpu();
    for size in [3, 8] {
        let plan = probe(Actions::Controls(1), |experiment| {
            (experiment.env.count, experiment.env.max_steps) = ((size * MEMBERS) as u32, 1);
            let learner = &mut experiment.learner;
            (learner.kind, learner.hidden, learner.group_size) =
                (LearnerKind::Es, vec![7], size as u32);
            add_term(experiment, "action", "raw_action");
        });
        let rig = Rig::new(&gpu, plan);
        rig.run_only(0, &["Perturb", "Collect"]);

        let lanes = rig.returns_and_states();
        let origins: Vec<_> = lanes.iter().map(|lane| lane[1]).collect();
        assert_eq!(origins, origins[..size].repeat(MEMBERS));
        assert_ne!(origins[0], origins[1]);
        for (member, lanes) in networks(&rig).into_iter().skip(1).zip(lanes.chunks(size)) {
            let mut twin = Twin {
                learner: rig.shape().plan.experiment.learner.clone(),
                weights: rig.weights(),
            };
            twin.weights.values_mut().flatten().zip(member).for_each(|(weight, own)| *weight = own);
            for lane in lanes {
                assert_close(
                    "action",
                    &lane[..1],
                    &twin.head("actor", &[lane[1], 0.0, 0.0, 1.0, 0.0]),
                );
            }
        }
    }
}

#[test]
fn members_that_sample_take_each_choice_as_often_as_a_view_says() {
    let gpu = open_gpu();
    let plan = probe(Actions::Choices(3), |experiment| {
        (experiment.env.count, experiment.env.max_steps) = (1024, 1);
        let learner = &mut experiment.learner;
        (learner.kind, learner.hidden, learner.gamma) = (LearnerKind::Es, vec![7], 1.0);
        (learner.own.es.weight_noise, learner.own.es.sample_choices) = (0.0001, true);
        add_term(experiment, "action", "action");
    });
    let rig = Rig::new(&gpu, plan);
    let (mut weights, chances) = (rig.weights(), [0.1, 0.3, 0.6]);
    weights.values_mut().flatten().for_each(|weight| *weight = 0.0);
    *weights.values_mut().find(|tensor| tensor.len() == 3).unwrap() = chances.map(f64::ln).into();
    rig.set_weights(&weights);
    assert_close("chances", &rig.probe(vec![vec![0.0; 5]])[0].policy, &chances);

    rig.run_only(0, &["Perturb", "Collect"]);
    let lanes = rig.returns_and_states();
    for (choice, chance) in (0u8..).zip(chances) {
        let share = mean(lanes.iter().map(|lane| f64::from(lane[0] == f32::from(choice))));
        assert!((share - chance).abs() < 0.06, "{share} of {choice}");
    }
}

/// To four standard errors.
fn assert_independent_normals(noises: &[Vec<f64>]) {
    let all = noises.concat();
    let bound = |count: usize| 4.0 / (count as f64).sqrt();
    assert!(mean(all.iter().copied()).abs() < bound(all.len()));
    assert!((variance(&all) - 1.0).abs() < bound(all.len() / 2));
    for (index, noise) in noises.iter().enumerate() {
        for earlier in &noises[..index] {
            let correlation = mean(noise.iter().zip(earlier).map(|(a, b)| a * b));
            assert!(correlation.abs() < bound(noise.len()), "{correlation}");
        }
    }
}
