//! What only the fused back end does. `gradients.rs` and each learner's tests check its gradients.

use rollick_core::Plan;
use rollick_core::experiment::LearnerKind;

use super::support::assert_close;
use super::support::rig::{Rig, open_gpu};
use super::support::tasks::{preset, small};
use crate::experience::{Run, update};
use crate::learners::shape_of;
use crate::runtime::{Gpu, Tuning};

#[test]
fn an_update_of_cartpole_takes_few_dispatches() {
    let shape = shape_of([Plan::new(preset("cartpole", &[])).unwrap()], Tuning::LEAST_GPU);
    assert!(update::learning(&shape.into(), 0).dispatches.len() <= 40);
}

/// The first has its minibatches in separate dispatches, and the second in one.
fn apart_and_owned<'a>(gpu: &'a Gpu, kind: LearnerKind, set: &[&str]) -> [Rig<'a>; 2] {
    let plan = Plan::new(small(kind, set)).unwrap();
    let rigs = [
        Rig::tuned(gpu, plan.clone(), Tuning::LEAST_GPU),
        Rig::exactly(gpu, plan, Tuning::LEAST_GPU),
    ];
    let has_adam = |rig: &Rig| {
        update::learning(&rig.batch.shape, 0).kernels.iter().any(|kernel| kernel.name() == "Adam")
    };
    assert_eq!(rigs.each_ref().map(has_adam), [true, false]);
    rigs
}

#[test]
fn a_workgroup_that_owns_a_run_takes_the_steps_that_separate_dispatches_take() {
    let gpu = open_gpu();
    // PPO's minibatches differ in size here, and GRPO's are ragged.
    for (kind, minibatches) in [(LearnerKind::Ppo, 7), (LearnerKind::Grpo, 3)] {
        let set = ["learner.epochs=2", &format!("learner.minibatches={minibatches}")];
        let [apart, owned] = apart_and_owned(&gpu, kind, &set);
        let untrained = apart.weights();
        [&apart, &owned].iter().for_each(|rig| rig.update(0));

        let (want, got) = (apart.weights(), owned.weights());
        assert_ne!(want, untrained);
        want.iter().for_each(|(name, want)| assert_close(name, &got[name], want));
        let figures = |Run { losses, gradient_norm, .. }: Run| {
            Vec::from_iter(
                losses.as_flattened().iter().chain([&gradient_norm]).map(|&x| f64::from(x)),
            )
        };
        assert_close("statistics", &figures(owned.record()), &figures(apart.record()));
    }
}

#[test]
fn a_workgroup_that_owns_a_run_stops_it_at_a_gradient_that_is_not_finite() {
    let (gpu, set) = (open_gpu(), ["learner.epochs=2", "learner.minibatches=7"]);
    let [_, owned] = apart_and_owned(&gpu, LearnerKind::Ppo, &set);
    owned.run_only(0, &["Collect", "Shuffle"]);
    let mut samples = owned.samples();
    samples.iter_mut().for_each(|sample| sample.value = f32::NAN);
    owned.set_samples(&samples);
    let before = (owned.weights(), owned.moments());

    owned.run_only(0, &["Ppo"]);

    assert_eq!(owned.record().status, Run::DIVERGED);
    assert_eq!((owned.weights(), owned.moments()), before);
}

#[test]
fn as_many_runs_fit_in_a_buffer_as_do_in_tiles() {
    for (world, width, minibatches) in
        [("cartpole", 256, 64), ("walker", 256, 16), ("walker", 64, 1), ("pendulum", 128, 1)]
    {
        let set = [
            format!("learner.hidden=[{width}, {width}]"),
            format!("learner.minibatches={minibatches}"),
        ];
        let plan = Plan::new(preset(world, &[&set[0], &set[1]])).unwrap();
        let [tiled, fused] = [Tuning::GPU.within(0), Tuning::GPU].map(|tuning| {
            let arrays = shape_of([plan.clone()], tuning).networks.arrays();
            arrays.iter().map(|array| array.bytes(1)).max()
        });
        assert!(fused <= tiled, "{world} with {set:?}: {fused:?} bytes, and {tiled:?} in tiles");
    }
}
