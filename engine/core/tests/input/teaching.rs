//! Answers and demonstrations: what they are kept as, and what they are refused for.

use rollick_core::experiment::teaching::{Choice, Demonstration, Demonstrator, Teaching};
use rollick_core::run_file::RunFile;
use rollick_core::{Experiment, Plan};

use crate::run_files::FORMAT_1;
use crate::{accepted, assert_says, cartpole, refused};

const LEARNED: &str =
    "reward.liked.learned = 'preferences'\npreferences = { answers = 3, clip_steps = 2 }";

/// CartPole has four observations and two choices.
fn clips() -> [Vec<f32>; 2] {
    [vec![0.1; 12], vec![-1e-30; 6]]
}

fn episode(observations: usize, actions: &[f32]) -> Demonstration {
    Demonstration {
        allowed: Vec::new(),
        by: Demonstrator::Person,
        steps: actions.len() as u32,
        score: 2.0,
        observations: vec![0.3; observations * actions.len()],
        actions: actions.into(),
    }
}

/// Left from update 1, and right from 2 until 5.
fn answered(plan: &Plan) -> Teaching {
    let mut teaching = Teaching::default();
    teaching.answer(plan, clips(), Choice::Left, 1).unwrap();
    teaching.answer(plan, clips(), Choice::Right, 2).unwrap();
    teaching.answer(plan, clips(), Choice::Equal, 5).unwrap();
    (0..2).for_each(|_| teaching.undo_answer(5));
    teaching
}

fn counts(teaching: &Teaching) -> [usize; 6] {
    [0, 1, 2, 3, 4, 5].map(|update| teaching.answers_at(update).count())
}

#[test]
fn an_answer_holds_from_its_update_until_it_is_undone() {
    let mut teaching = answered(&Plan::new(accepted(&cartpole(LEARNED), &[])).unwrap());
    assert_eq!(counts(&teaching), [0, 1, 2, 2, 2, 1]);
    assert_eq!(counts(&teaching.folded()), [1; 6]);
    teaching.rewind(3);
    assert_eq!(counts(&teaching), [0, 1, 2, 1, 1, 1]);
}

#[test]
fn an_answer_that_cannot_be_kept_is_refused_and_loses_none() {
    let plan = Plan::new(accepted(&cartpole(LEARNED), &[])).unwrap();
    let mut teaching = answered(&plan);
    for clip in [vec![0.0; 5], vec![f32::NAN; 6], vec![0.0; 18]] {
        assert!(teaching.answer(&plan, [clip, vec![0.0; 6]], Choice::Left, 6).is_err());
    }
    (0..2).for_each(|_| teaching.answer(&plan, clips(), Choice::Left, 6).unwrap());
    assert_says(
        &teaching.answer(&plan, clips(), Choice::Left, 6).unwrap_err(),
        &["at most 3 answers"],
    );
    assert_eq!(teaching.answer_count(), 3);

    let scripted = Plan::new(accepted(&cartpole(LEARNED), &["preferences.teacher=x"])).unwrap();
    assert!(Teaching::default().answer(&scripted, clips(), Choice::Left, 0).is_err());
}

#[test]
fn a_run_file_keeps_answers_and_demonstrations_to_the_bit() {
    let mut file = RunFile::read(FORMAT_1).unwrap();
    file.experiment = file
        .experiment
        .with_demonstrations(vec![episode(5, &[0.0, 1.0]), episode(5, &[1.0])])
        .unwrap();
    file.experiment.teaching.answers =
        answered(&Plan::new(accepted(&cartpole(LEARNED), &[])).unwrap()).answers;
    assert_eq!(RunFile::read(&file.to_bytes()).unwrap().experiment, file.experiment);
}

#[test]
fn demonstrations_are_refused_with_the_difference_named() {
    let shown = accepted(&cartpole(""), &[]).with_demonstrations(vec![episode(4, &[1.0])]).unwrap();
    let check = |text: &str| {
        let started = accepted(text, &["start.from=demonstrations"]);
        Plan::new(Experiment { teaching: shown.teaching.clone(), ..started })
            .unwrap()
            .check_teaching()
    };
    check(&cartpole("env.params.gravity = 3\nreward.calm.expr = '-abs(x)'")).unwrap();
    assert_says(&check("env = 'acrobot'").unwrap_err(), &["made in `cartpole`", "is in `acrobot`"]);
    assert_says(
        &check(&cartpole("env.observe = ['gravity']")).unwrap_err(),
        &["4 observations", "also has `params.gravity`"],
    );
    let mut source = shown.environment().source.clone();
    source.wgsl += "// Edited.";
    let edited = shown.with("start.from", "demonstrations").unwrap().with_source(&source).unwrap();
    Plan::new(edited).unwrap().check_teaching().unwrap();
    for unfit in [episode(4, &[]), episode(3, &[1.0]), episode(4, &[2.0])] {
        assert!(shown.with_demonstrations(vec![unfit]).is_err());
    }
}

#[test]
fn without_its_last_demonstration_a_run_starts_from_scratch() {
    let plain = accepted(&cartpole(""), &[]);
    let shown = plain.with_demonstrations(vec![episode(4, &[1.0])]).unwrap();
    assert_eq!(shown.with("start.from", "demonstrations").unwrap().without_demonstration(0), plain);
}

#[test]
fn settings_that_cannot_teach_are_refused() {
    for (set, phrase) in [
        ("reward.liked.expr=x", "learned"),
        ("preferences.teacher=thetaa", "theta"),
        ("env.max_steps=1", "clip_steps"),
    ] {
        assert_says(&refused(&cartpole(LEARNED), &[set]), &[phrase]);
    }
}
