//! The order in which an epoch takes its samples.

use std::collections::HashSet;

use super::support::mean;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{Actions, probe};
use crate::runtime::Gpu;

/// Of an update's last epoch, for each of two runs.
fn orders(gpu: &Gpu, samples: u32, update: u32, epochs: u32) -> Vec<Vec<u32>> {
    let plan = probe(Actions::Choices(3), |experiment| {
        (experiment.seeds, experiment.env.count) = (2, samples);
        (experiment.learner.horizon, experiment.learner.epochs) = (1, epochs);
    });
    let rig = Rig::new(gpu, plan);
    rig.run_only(update, &["Shuffle"]);
    let places: Vec<_> = rig.samples().iter().map(|sample| sample.shuffled).collect();
    places.chunks(samples as usize).map(Vec::from).collect()
}

#[test]
fn an_epoch_takes_every_sample_once() {
    let gpu = open_gpu();
    for samples in [2, 3, 1001, 1024, 1025] {
        for mut order in orders(&gpu, samples, 0, 1) {
            order.sort_unstable();
            assert!(order.into_iter().eq(0..samples), "{samples} samples");
        }
    }
}

#[test]
fn each_epoch_update_and_seed_has_its_own_order() {
    let gpu = open_gpu();
    let all =
        [(0, 1), (0, 2), (1, 1), (1, 2)].map(|(update, epochs)| orders(&gpu, 1001, update, epochs));
    assert_eq!(all.iter().flatten().collect::<HashSet<_>>().len(), 8);
}

#[test]
fn a_minibatch_draws_from_the_whole_rollout() {
    for order in orders(&open_gpu(), 1001, 0, 1) {
        for minibatch in order.chunks(143) {
            // Four standard errors.
            let centre = mean(minibatch.iter().map(|&sample| f64::from(sample)));
            assert!((centre - 500.0).abs() < 90.0, "a minibatch centres on sample {centre}");
        }
    }
}
