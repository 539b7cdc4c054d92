//! Files that are right, in the ways that people write them.

use rollick_core::experiment::{Activation, Learner, Param};
use rollick_core::{Environment, Experiment};

use crate::{EXAMPLE, accepted, cartpole, term_names};

#[test]
fn a_file_gives_the_values_written_in_it() {
    let experiment = accepted(EXAMPLE, &[]);
    assert_eq!((experiment.seeds, experiment.steps), (4, 1_000_000));
    assert_eq!(experiment.env.params["half_length"], Param::Range([0.25, 1.0]));
    assert_eq!(experiment.env.params["force"], Param::Fixed(10.0));
    assert_eq!(term_names(&experiment), ["alive", "centred", "upright"]);
    assert_eq!(experiment.weights(), [1.0, 0.1, 1.0]);
    assert_eq!(experiment.reward["upright"].source(), ("potential", "cos(theta)"));
    assert_eq!(experiment.edit[0].update, 20);
}

#[test]
fn an_id_or_alias_in_any_case_is_a_whole_experiment() {
    for environment in Environment::all() {
        let preset = Experiment::preset(&environment.id, &[]).unwrap();
        assert_eq!(preset.env.id, environment.id);
        for id in environment.aliases.iter().chain([&environment.id]) {
            assert_eq!(accepted(&format!("env = '{id}'"), &[]), preset);
            assert_eq!(accepted(&format!("[env]\nid = '{}'", id.to_uppercase()), &[]), preset);
        }
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let from_windows = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    assert_eq!(accepted(&from_windows, &[]), accepted(EXAMPLE, &[]));
}

#[test]
fn counts_take_exponents_and_suffixes() {
    let spellings =
        ["1100000", "1_100_000", "1100000.0", "1.1e6", "'1.1M'", "'1100k'", "'1100 K'", "'1.1e6'"];
    for spelling in spellings {
        assert_eq!(accepted(&cartpole(&format!("steps = {spelling}")), &[]).steps, 1_100_000);
    }
}

#[test]
fn whole_numbers_and_decimals_stand_for_each_other() {
    let text = "env.params.gravity = [5, 15]\nlearner = { gamma = 1, hidden = [13.0] }";
    let experiment = accepted(&cartpole(text), &[]);
    assert_eq!(experiment.env.params["gravity"], Param::Range([5.0, 15.0]));
    assert_eq!((experiment.learner.gamma, experiment.learner.hidden), (1.0, vec![13]));
}

#[test]
fn a_choice_takes_any_case_and_a_constant_needs_no_quotes() {
    let experiment = accepted(&cartpole("learner.activation = 'ReLU'\nreward.a.expr = -1"), &[]);
    assert_eq!(experiment.learner.activation, Activation::Relu);
    assert_eq!(experiment.reward["a"].source(), ("expr", "-1"));
}

#[test]
fn a_reward_table_replaces_the_default_terms_but_not_the_score() {
    let preset = Experiment::preset("pendulum", &[]).unwrap();
    let experiment = accepted("env = 'pendulum'\nreward.z.expr = '1'\nreward.a.expr = '2'", &[]);
    assert_eq!(term_names(&experiment), ["z", "a"]);
    assert_eq!(experiment.score, preset.score);
}

#[test]
fn what_is_left_out_comes_from_the_preset_unless_the_file_is_resolved() {
    let preset = Experiment::preset("cartpole", &[]).unwrap().learner;
    let learner =
        |head| accepted(&cartpole(&format!("{head}\nlearner.value_head_gain = 0.3")), &[]).learner;
    assert_eq!(learner(""), Learner { value_head_gain: 0.3, ..preset });
    assert_eq!(learner("resolved = true"), Learner { value_head_gain: 0.3, ..Learner::default() });
}

#[test]
fn steps_round_up_to_whole_updates() {
    let text = cartpole("env.count = 10\nlearner = { horizon = 10, minibatches = 1 }");
    let updates = |steps| accepted(&text, &[steps]).updates();
    assert_eq!(["steps=1", "steps=100", "steps=101"].map(updates), [1, 1, 2]);
}

#[test]
fn a_written_experiment_reads_back_the_same() {
    let presets =
        Environment::all().iter().map(|environment| format!("env = '{}'", environment.id));
    let unusual = [cartpole("[reward]"), cartpole("[reward.'près du but']\nexpr = 'x²'")];
    for text in presets.chain(unusual).chain([EXAMPLE.into()]) {
        let experiment = accepted(&text, &[]);
        let again = accepted(&experiment.to_toml(), &[]);
        assert_eq!(again, experiment);
        assert_eq!(term_names(&again), term_names(&experiment));
    }
}

#[test]
fn every_benchmark_is_an_experiment() {
    let terms =
        rollick_core::workloads::ALL.map(|workload| accepted(workload.toml, &[]).reward.len());
    assert_eq!(terms, [1, 8]);
}
