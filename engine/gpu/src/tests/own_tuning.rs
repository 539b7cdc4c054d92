//! Whole updates with the adapter's own tuning, beside those of tiles. On lavapipe these take the resident back end's
//! shorter ways.

use rollick_core::Plan;
use rollick_core::experiment::LearnerKind;

use super::support::assert_close;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::small;
use crate::experience::Run;
use crate::runtime::Tuning;

fn check_update(kind: LearnerKind, set: &[&str]) {
    let (gpu, plan) = (open_gpu(), Plan::new(small(kind, set)).unwrap());
    let [tiled, own] =
        [Tuning::SOFTWARE, gpu.tuning].map(|tuning| Rig::tuned(&gpu, plan.clone(), tuning));
    let untrained = tiled.weights();
    [&tiled, &own].iter().for_each(|rig| rig.update(0));

    let (want, got) = (tiled.weights(), own.weights());
    assert_ne!(want, untrained);
    want.iter().for_each(|(name, want)| assert_close(name, &got[name], want));
    let figures = |Run { losses, gradient_norm, .. }: Run| {
        Vec::from_iter(losses.as_flattened().iter().chain([&gradient_norm]).map(|&x| f64::from(x)))
    };
    assert_close("statistics", &figures(own.record()), &figures(tiled.record()));
}

#[test]
fn a_minibatch_that_one_workgroup_sums_has_the_same_length_statistics_and_step() {
    check_update(LearnerKind::Ppo, &["learner.epochs=1", "learner.hidden=[13, 22]"]);
}

/// They fill half of a subgroup of 16.
#[test]
fn a_population_with_eight_lanes_for_a_member_takes_the_same_step() {
    check_update(LearnerKind::Es, &["learner.group_size=8", "learner.hidden=[13, 22]"]);
}
