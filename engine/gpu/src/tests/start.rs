//! Runs that begin from demonstrations, or from a saved policy.

use rollick_core::Experiment;
use rollick_core::experiment::LearnerKind::{self, Es, Ppo, Pqn};
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::{Goal, Step, View, Viewed};
use rollick_core::metrics::REFERENCE_KL;
use rollick_core::run_file::SweepFile;

use super::repeats::{resume, saves};
use super::support::host::{Host, load, train};
use super::support::tasks::small;

/// Two positions of the mountain car for `pqn`, and else two angles of the pendulum.
fn sides(kind: LearnerKind) -> [f32; 2] {
    if kind == Pqn { [-0.57, -0.43] } else { [-1.5, 1.5] }
}

fn probe(host: &Host, kind: LearnerKind) -> Vec<Step> {
    match host.view(View::Probe { states: sides(kind).map(|side| vec![side, 0.0]).into() }) {
        Viewed::Probe(steps) => steps,
        other => panic!("{other:?}"),
    }
}

fn actions(host: &Host, kind: LearnerKind) -> Vec<f32> {
    probe(host, kind).iter().map(|step| step.action[0]).collect()
}

/// The opposite of what `small` pays for.
fn contrary(kind: LearnerKind) -> [f32; 2] {
    if kind == Pqn { [2.0, 0.0] } else { [1.2, -0.6] }
}

fn cloned(kind: LearnerKind, set: &[&str]) -> Experiment {
    let mut steps = probe(&load(small(kind, &[])), kind);
    steps.iter_mut().zip(contrary(kind)).for_each(|(step, action)| step.action = vec![action]);
    let episode = Demonstration::new(Demonstrator::Person, &steps);
    let shown = small(kind, &[&["start.cloning_steps=200"], set].concat())
        .with_demonstrations(vec![episode]);
    shown.unwrap().with("start.from", "demonstrations").unwrap()
}

#[test]
fn a_clone_gives_the_demonstrated_actions_before_any_update() {
    for kind in LearnerKind::ALL.into_iter().filter(|kind| !kind.is_episodic()) {
        let got = actions(&load(cloned(kind, &[])), kind);
        assert!(
            got.iter().zip(contrary(kind)).all(|(got, want)| (got - want).abs() < 0.05),
            "{kind:?}: {got:?}"
        );
    }
}

#[test]
fn a_kl_penalty_holds_ppo_near_its_start() {
    let drift = |kl_coef: f64| {
        let host = load(cloned(Ppo, &[&format!("learner.kl_coef={kl_coef}")]));
        let last = host.train(Goal::default()).metrics.pop().unwrap();
        (last.measures.get(REFERENCE_KL).copied(), actions(&host, Ppo)[0])
    };
    let ((_, free), (kl, held)) = (drift(0.0), drift(10.0));
    assert!(free < 0.0 && held > 0.8 && kl.unwrap() < 0.05, "{free} against {held}, {kl:?}");
}

#[test]
fn a_cloned_run_resumes_and_repeats_from_its_run_file() {
    let experiment = cloned(Ppo, &["learner.kl_coef=0.1"]);
    let (whole, host) = (train(experiment.clone()), load(experiment));
    let (_, file) = saves(&host, &[3]).remove(0);
    let saved = SweepFile::read(&file).unwrap().experiment;
    assert_eq!(resume(&host, file).hash(), whole.hash());
    drop(host);
    assert_eq!(train(saved).hash(), whole.hash());
}

#[test]
fn a_saved_policy_is_taken_up_by_its_own_learner_and_by_another_of_its_family() {
    let host = load(small(Ppo, &[]));
    host.train(Goal::default());
    let (want, file) = (actions(&host, Ppo), SweepFile::read(&host.save()).unwrap());
    drop(host);
    for kind in [Ppo, Es] {
        let started = small(kind, &["start.from=policy", "seed=5"]).starting_from(&file).unwrap();
        let got = actions(&load(started), kind);
        assert!(
            got.iter().zip(&want).all(|(got, want)| (got - want).abs() < 1e-5),
            "{kind:?}: {got:?} {want:?}"
        );
    }
}
