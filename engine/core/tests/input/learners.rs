//! Choosing a learner, which brings its preset. No test here depends on a preset's numbers.

use rollick_core::experiment::LearnerKind::{self, Es, Grpo, Ppo, Pqn};
use rollick_core::experiment::{Actions, Learner};
use rollick_core::{Environment, Experiment, Plan, link};

use crate::{accepted, assert_says, cartpole, read, refused, underlined};

fn preset(id: &str, kind: LearnerKind) -> Experiment {
    accepted(&format!("env = '{id}'\nlearner.kind = '{}'", kind.name()), &[])
}

#[test]
fn every_pairing_resolves_or_is_refused_with_the_learners_that_fit() {
    for environment in Environment::all() {
        let (misfit, fitting) = match environment.is_discrete() {
            true => (Actions::Continuous, "these learners fit: ppo, grpo, pqn, "),
            false => (Actions::Discrete, "these learners fit: ppo, grpo, sac, "),
        };
        let text = format!("env = '{}'", environment.id);
        for kind in LearnerKind::ALL {
            let set = format!("learner.kind={}", kind.name());
            if kind.spec().actions == misfit || kind.is_offline() && environment.agents.is_some() {
                let error = refused(&text, &[&set]);
                assert_says(&error, &[&environment.name, fitting]);
                assert_eq!(underlined(&error), kind.name());
                continue;
            }
            let experiment = accepted(&text, &[&set]);
            assert_eq!(experiment.learner.kind, kind);
            assert_eq!(experiment, preset(&environment.id, kind), "{text} with {set}");
            assert_eq!(accepted(&experiment.to_toml(), &[]), experiment, "{text} with {set}");
            assert_eq!(experiment.learner.idle_fields().count(), 0, "{text} with {set}");
            Plan::new(experiment).unwrap();
        }
    }
}

#[test]
fn another_learner_brings_its_lanes_steps_and_settings_before_other_changes() {
    let text = cartpole("env.count = 77\nsteps = 7777\nseeds = 3\nlearner.learning_rate = 0.77");
    for kind in [Grpo, Pqn, Es] {
        let set = format!("learner.kind={}", kind.name());
        let wanted = preset("cartpole", kind).with("seeds", 3).unwrap();
        assert_eq!(accepted(&text, &[&set]), wanted);
        assert_eq!(accepted(&text, &[]).with("learner.kind", kind.name()).unwrap(), wanted);

        let changed = accepted(&text, &["env.count=1536", "learner.gamma=0.5", &set, "steps=5000"]);
        assert_eq!((changed.env.count, changed.learner.gamma, changed.steps), (1536, 0.5, 5000));
        assert_eq!(changed.learner.learning_rate, wanted.learner.learning_rate);
    }
    assert_eq!(accepted(&text, &["learner.kind=ppo"]), accepted(&text, &[]));
}

fn comparison() -> Experiment {
    accepted(&cartpole("sweep.learner.kind = ['ppo', 'grpo', 'pqn']"), &[])
}

#[test]
fn a_sweep_over_learners_gives_each_its_preset_and_keeps_them_in_files_and_links() {
    let (experiment, text) = (comparison(), comparison().to_toml());
    assert_eq!(
        experiment.variants().unwrap(),
        [Ppo, Grpo, Pqn].map(|kind| preset("cartpole", kind))
    );
    assert!(experiment.presets.keys().eq(["grpo", "pqn"]));
    assert!(text.contains("[presets.grpo]") && text.contains("[presets.pqn.learner]"), "{text}");
    assert_eq!(accepted(&text, &[]), experiment);
    assert_eq!(link::read(&link::fragment(&experiment), &[]).unwrap(), experiment);
}

#[test]
fn a_stored_preset_outranks_the_built_in_one() {
    let mut stored = comparison();
    stored.presets["pqn"]["learner"].as_table_mut().unwrap().insert("gamma".into(), 0.123.into());
    stored.presets["pqn"]["steps"] = 4321.into();
    let variant = accepted(&stored.to_toml(), &[]).variant(2).unwrap();
    assert_eq!((variant.learner.kind, variant.learner.gamma, variant.steps), (Pqn, 0.123, 4321));
}

#[test]
fn chosen_steps_hold_for_every_learner_of_a_sweep() {
    let variants = accepted(&comparison().to_toml(), &["steps=7777"]).variants().unwrap();
    assert!(variants.iter().all(|variant| variant.steps == 7777));
}

#[test]
fn a_sweep_with_a_learner_that_does_not_fit_is_refused_at_that_learner() {
    let error = refused(&cartpole("sweep.learner.kind = ['ppo', 'sac']"), &[]);
    assert_says(&error, &["`sac` needs continuous actions", "ppo, grpo, pqn, es"]);
    assert_eq!(underlined(&error), "'sac'");
}

#[test]
fn lanes_must_make_whole_groups_and_pairs() {
    let with = |kind, size, count| {
        let sets =
            [format!("learner={{kind='{kind}', group_size={size}}}"), format!("env.count={count}")];
        read(&cartpole(""), &sets.each_ref().map(String::as_str))
    };
    assert!(with("grpo", 6, 66).is_ok() && with("es", 6, 72).is_ok());
    assert_says(&with("grpo", 6, 64).unwrap_err(), &["multiple of 6"]);
    assert_says(&with("es", 6, 66).unwrap_err(), &["multiple of 12", "pairs"]);
    assert_says(&with("grpo", 1, 64).unwrap_err(), &["2 or more"]);
}

#[test]
fn choosing_a_learner_in_a_form_keeps_the_budget_that_was_chosen() {
    for [from, to] in [[Ppo, Grpo], [Grpo, Pqn], [Pqn, Es], [Es, Ppo]] {
        let (usual, wanted) = (preset("cartpole", from), preset("cartpole", to));
        assert_eq!(usual.with_learner(to.name()).unwrap(), wanted);
        let choose = |of: &Experiment| of.with("steps", 7777)?.with("env.count", 48);
        assert_eq!(choose(&usual).unwrap().with_learner(to.name()), choose(&wanted));
    }
}

#[test]
fn settings_have_one_declaration_each_and_every_optional_one_has_a_user() {
    for (at, field) in Learner::FIELDS.iter().enumerate() {
        assert!(Learner::FIELDS[..at].iter().all(|other| other.key != field.key), "{}", field.key);
        let users = LearnerKind::names_of(|kind| kind.uses(field.key));
        assert_eq!(field.is_optional, !users.is_empty(), "{}", field.key);
    }
}

#[test]
fn a_presets_learning_rate_lasts_to_the_end_of_a_longer_run() {
    let annealed = |text: &str, sets: &[&str]| {
        accepted(&format!("env = 'acrobot'\n{text}"), sets).learner.anneal_steps
    };
    assert_eq!(annealed("steps = '9M'", &[]), 9_000_000);
    assert_eq!(annealed("", &["steps=9M"]), 9_000_000);
    assert_eq!(annealed("", &["steps=1k"]), annealed("", &[]));
    assert_eq!(annealed("steps = '9M'", &["learner={ anneal_steps = 7 }"]), 7);
    assert_eq!(annealed("steps = '9M'", &["learner.kind=es"]), 0);

    let longer = accepted("env = 'hopper'\nsteps = '40M'", &[]);
    assert_eq!(longer.with_learner("sac").unwrap().learner.anneal_steps, 40_000_000);
    let swept =
        accepted("env = 'hopper'\nsteps = '40M'\nsweep.learner.kind = ['ppo', 'grpo', 'sac']", &[]);
    assert!(swept.variants().unwrap().iter().all(|one| one.learner.anneal_steps == 40_000_000));
    // This preset's rate is not meant to reach zero.
    let [usual, twice] = [5_242_880, 10_485_760]
        .map(|steps| accepted(&format!("env = 'kuhn'\nsteps = {steps}"), &[]));
    assert_eq!(twice.learner.anneal_steps, 2 * usual.learner.anneal_steps);
}

#[test]
fn a_worlds_caveat_is_a_hint_for_that_learner_alone() {
    let source = &rollick_core::Environment::find("cartpole").unwrap().source;
    let with = |caveat: &str| {
        rollick_core::environment::Source::new(&format!("{caveat}\n{}", source.toml), &source.wgsl)
    };
    let experiment = Experiment::of_source(&with("caveats.es = 'Too slow.'").unwrap()).unwrap();
    let hints = |kind| {
        let plan = Plan::new(experiment.with_learner(kind).unwrap()).unwrap();
        Vec::from_iter(rollick_core::advice::hints(&plan).into_iter().map(|hint| hint.message))
    };
    assert_eq!([hints("es"), hints("pqn")], [vec!["Too slow."], vec![]]);
    assert_says(
        &Experiment::of_source(&with("caveats.ess = ''").unwrap()).unwrap_err(),
        &["no learner `ess`"],
    );
}
