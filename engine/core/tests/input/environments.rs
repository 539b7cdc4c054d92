//! Users' own environments, maps, observed parameters and curricula.

use rollick_core::environment::Source;
use rollick_core::experiment::Effect;
use rollick_core::{Environment, Experiment, Plan, link};

use crate::{accepted, assert_says, cartpole, refused, underlined};

fn template_with(change: impl Fn(&str) -> String) -> Source {
    let source = Source::template();
    Source { toml: change(&source.toml), ..source }
}

fn effect(from: &Experiment, to: &Experiment) -> Effect {
    Plan::new(from.clone()).unwrap().change_to(&Plan::new(to.clone()).unwrap()).0
}

#[test]
fn an_own_environment_travels_whole_in_files_and_links() {
    let Source { toml, wgsl } = Source::template();
    let awkward = Source::new(&toml, &format!("{wgsl}// ''' \"\"\" \\ \t é\n")).unwrap();
    let experiment = Experiment::of_source(&awkward).unwrap();
    assert_eq!(experiment.env.source.as_ref(), Some(&awkward));
    assert_eq!(accepted(&experiment.to_toml(), &[]), experiment);
    assert_eq!(accepted(&experiment.to_toml().replace('\n', "\r\n"), &[]), experiment);
    assert_eq!(link::read(&link::fragment(&experiment), &[]).unwrap(), experiment);
}

#[test]
fn only_a_file_on_disk_can_name_a_folder() {
    assert_says(&refused("env.path = '.'", &[]), &["cannot be read from here"]);
    assert_says(&refused(&cartpole("env.path = '.'"), &[]), &["each name an environment"]);
    let edit = cartpole("edit = [{ update = 1, set.env.path = '.' }]");
    assert_says(&refused(&edit, &[]), &["cannot be read from here"]);
}

#[test]
fn a_wrong_declaration_is_shown_in_env_toml() {
    for (addition, blamed, phrase) in [
        ("[state.'a: f32, b']\ndoc = ''", "'a: f32, b'", "lower-case letters"),
        ("[state.many]\ndoc = ''\ncount = 127", "state", "at most 128"),
        ("[observation.many]\ndoc = ''\ncount = 9000000000000000000", "observation", "at most 128"),
        ("[state.flat]\ndoc = ''\nrange = [1, 1]", "[1, 1]", "the lower first"),
        ("[signals.x]\ndoc = ''", "x", "means something else"),
        ("[vectors.v]\ndoc = ''\nparts = ['x', 'y']", "['x', 'y']", "two state values"),
        ("[choices.a]\ndoc = ''", "controls", "either"),
        ("[shapes]\nfocus = 257", "257", "to 256"),
        ("[finite]\ndraws = 1", "finite", "needs `[choices]`"),
        ("[presets.ppo.sweep]", "sweep", "does not belong"),
        ("[presets.pop]", "pop", "did you mean `ppo`?"),
        ("[state.typo]\ndco = ''", "dco", "unknown field"),
    ] {
        let error = Experiment::of_source(&template_with(|toml| format!("{toml}\n{addition}")))
            .unwrap_err();
        assert_eq!(underlined(&error), blamed, "{error}");
        assert_says(&error, &["env.toml", phrase]);
    }
    let module = template_with(|toml| format!("uses = ['../runtime/math']\n{toml}"));
    assert_says(&Experiment::of_source(&module).unwrap_err(), &["no module"]);
}

#[test]
fn a_new_source_keeps_the_users_changes_and_brings_its_own() {
    let sets = [
        "learner.gamma=0.5",
        "env.params.force=3",
        "env.params.gravity=2",
        "reward.alive.weight=4",
        "env.observe=force",
    ];
    let before = accepted("env = 'cartpole'", &sets);
    let source = &Environment::find("cartpole").unwrap().source;
    let toml = source
        .toml
        .replace("\nforce =", "\npush =")
        .replace("max_steps = 500", "max_steps = 77")
        .replace("alive", "up");
    let after = before.with_source(&Source { toml, ..source.clone() }).unwrap();

    assert_eq!((after.learner.gamma, after.env.max_steps), (0.5, 77));
    assert_eq!(after.env.params["gravity"].bounds(), [2.0; 2]);
    assert!(after.env.observe.is_empty() && after.env.params.contains_key("push"));
    assert_eq!(after.reward["alive"].weight, 4.0);
    assert_eq!(effect(&before, &after), Effect::Restart);
}

#[test]
fn a_map_means_the_same_however_it_is_typed() {
    let map =
        |value: &str| accepted(&format!("[env]\nid = 'gridworld'\nmap = {value}"), &[]).env.map;
    for typed in ["['SF', 'HG']", "'''\r\n    s.\r\n\r\n    hg  \r\n'''", "\"S .\\nH G\""] {
        assert_eq!(map(typed), "S.\nHG\n", "{typed}");
    }
    for (typed, phrase) in [
        ("['S.', 'G']", "row 2 of the map has 1 cells"),
        ("['S  G']", "` ` in row 1"),
        ("['..G']", "one start"),
        ("['S................']", "1 to 16"),
        ("''", "1 to 16"),
    ] {
        let error = refused(&format!("[env]\nid = 'gridworld'\nmap = {typed}"), &[]);
        assert_says(&error, &[phrase]);
        assert_eq!(underlined(&error), typed);
    }
    assert_says(&refused(&cartpole("env.map = 'S'"), &[]), &["no map"]);
}

#[test]
fn a_policy_is_told_the_parameters_that_are_named_or_that_vary() {
    let told = |rest: &str| {
        Plan::new(accepted(&cartpole(rest), &[])).unwrap().observation_names().split_off(4)
    };
    assert_eq!(told("env.observe = ['force', 'gravity']"), ["params.gravity", "params.force"]);
    let varied = "env.observe = true\nenv.params.force = [1, 2]\ncurriculum = { from.gravity = 1, threshold = 9 }";
    assert_eq!(told(varied), ["params.gravity", "params.force"]);
    assert_says(&refused(&cartpole("env.observe = ['forse']"), &[]), &["did you mean `force`?"]);
}

#[test]
fn a_curriculum_is_checked_and_only_its_test_can_change_mid_run() {
    assert_says(&refused(&cartpole("curriculum.from.gravity = 1"), &[]), &["`threshold`"]);
    assert_says(
        &refused(&cartpole("curriculum = { from.gravty = 1, threshold = 1 }"), &[]),
        &["`gravity`"],
    );
    assert_says(
        &refused(&cartpole("curriculum = { from.gravity = -1, threshold = 1 }"), &[]),
        &["from 0 to 50"],
    );

    let two = accepted(
        &cartpole("curriculum = { from = { gravity = 1, force = 9 }, threshold = 5 }"),
        &[],
    );
    assert_eq!(effect(&two, &two.with("curriculum.threshold", 6).unwrap()), Effect::Live);
    let one = accepted(&cartpole("curriculum = { from.gravity = 1, threshold = 5 }"), &[]);
    let none = two.with("curriculum", false).unwrap();
    assert_eq!(
        [effect(&two, &one), effect(&two, &none), effect(&none, &one)],
        [Effect::Restart; 3]
    );
}

#[test]
fn a_preset_that_is_not_in_use_is_checked_but_keeps_no_stored_experiment_from_opening() {
    for (addition, blamed, phrase) in [
        ("[presets.sac]\nlearner.gama = 0.9", "gama", "did you mean `gamma`?"),
        ("[presets.es]\nenv.count = 7", "7", "multiple of"),
        ("[presets.grpo]\nupdates = 4.5", "4.5", "whole number"),
        ("[presets.grpo]\nupdates = 4\nsteps = 9", "4", "not both"),
    ] {
        let source = template_with(|toml| format!("{toml}\n{addition}"));
        let error = Experiment::check_presets(&source).unwrap_err();
        assert_eq!(underlined(&error), blamed, "{error}");
        assert_says(&error, &["env.toml", phrase]);
        accepted(&Experiment::of_source(&source).unwrap().to_toml(), &[]);
    }
    for environment in Environment::all() {
        Experiment::check_presets(&environment.source).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn a_presets_budget_takes_every_spelling_of_a_whole_number() {
    let source = template_with(|toml| {
        format!("{toml}\n[presets.grpo]\nupdates = 4e1\nenv.count = '0.064k'")
    });
    let grpo = Experiment::of_source(&source).unwrap().with("learner.kind", "grpo").unwrap();
    assert_eq!((grpo.updates(), grpo.env.count), (40, 64));
    let steps = |limit| accepted(&cartpole("learner.kind = 'grpo'"), &[limit]).steps;
    assert_eq!(steps("env.max_steps=1e2"), steps("env.max_steps=100"));
}
