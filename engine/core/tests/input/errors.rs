//! An error names the file, the line, the setting, the cause and the way out.

use rollick_core::experiment::SECTIONS;

use crate::{assert_says, cartpole, refused, underlined};

/// The fault is on the last line of `lines`, at `culprit`.
#[track_caller]
fn assert_fault(lines: &str, culprit: &str, phrases: &[&str]) {
    let text = cartpole(lines);
    let error = refused(&text, &[]);
    assert_eq!(underlined(&error), culprit, "{error}");
    assert_says(&error, &[&format!("test.toml:{}:", text.lines().count())]);
    assert_says(&error, phrases);
}

#[test]
fn a_report_shows_the_line_and_underlines_the_fault() {
    let error = refused(&cartpole("[reward.upright]\nexpr = \"cos(thetta)\""), &[]);
    let report = r#"error: unknown name `thetta` in reward term `upright`
  ┌─ test.toml:3:13
  │
3 │ expr = "cos(thetta)"
  │             ^^^^^^ did you mean `theta`?"#;
    assert_eq!(error.to_string(), report);
}

#[test]
fn a_fault_is_found_in_a_file_from_windows() {
    let text = "\u{feff}env = 'cartpole'\r\n# Größe\r\n[score]\r\nexpr = 'π × thetta'\r\n";
    let error = refused(text, &[]);
    assert_eq!(underlined(&error), "thetta");
    assert_says(&error, &["test.toml:4:13"]);
}

#[test]
fn an_unknown_key_in_any_table_gets_the_nearest_name() {
    assert_fault("stepz = 1", "stepz", &["unknown setting `stepz`", "did you mean `steps`?"]);
    assert_fault("[rewards.a]", "rewards", &["did you mean `reward`?"]);
    assert_fault("env.cuont = 1", "cuont", &["`env.cuont`", "did you mean `count`?"]);
    assert_fault("env.params.gravty = 1", "gravty", &["`env.params.gravty`", "`gravity`?"]);
    assert_fault("[reward.a]\nwieght = 1", "wieght", &["`reward.a.wieght`", "`weight`?"]);
    assert_fault("[score]\nexp = '1'", "exp", &["`score.exp`", "`expr`?"]);
    assert_fault("[end]\nterminated = 'x > 1'", "terminated", &["`terminate`?"]);
    assert_fault("[learner]\nlearning-rate = 1", "learning-rate", &["`learning_rate`?"]);
    assert_fault("[evaluation]\nEpisodes = 100", "Episodes", &["`episodes`?"]);
    assert_fault("[[edit]]\nupdates = 1", "updates", &["`update`?"]);
}

#[test]
fn a_key_like_no_other_gets_the_list_of_valid_ones() {
    assert_fault("[evaluation]\nzzz = 1", "zzz", &["expected one of: every, episodes"]);
    assert_fault("env.params.max_speed = 1", "max_speed", &["expected one of: gravity"]);
}

#[test]
fn a_key_in_the_wrong_table_is_told_where_it_belongs() {
    assert_fault("gamma = 0.9", "gamma", &["belongs in `[learner]`"]);
    assert_fault("[learner]\nsteps = 1", "steps", &["belongs at the top"]);
    assert_fault("env.gravity = 1", "gravity", &["belongs in `[env.params]`"]);
    assert_fault("[reward]\nexpr = '1'", "expr", &["named reward term"]);
}

#[test]
fn another_librarys_name_for_a_setting_is_translated() {
    assert_fault("[learner]\nlr = 0.1", "lr", &["`learner.learning_rate`"]);
    assert_fault("[learner]\nn_steps = 8", "n_steps", &["`learner.horizon`"]);
}

#[test]
fn a_wrong_value_is_told_what_is_allowed() {
    assert_fault("learner.gamma = 1.5", "1.5", &["`learner.gamma`", "from 0 to 1, not 1.5"]);
    assert_fault("learner.gamma = nan", "nan", &["from 0 to 1"]);
    assert_fault("learner.gamma = '0,9'", "'0,9'", &["`0.003`"]);
    assert_fault("seed = -1", "-1", &["`seed` must be a whole number from 0"]);
    assert_fault("steps = 1.5", "1.5", &["whole number"]);
    assert_fault("steps = '1,000'", "'1,000'", &["2.5k"]);
    assert_fault("learner.hidden = 64", "64", &["1 to 4 widths", "[64, 64]"]);
    assert_fault("learner.activation = 'rleu'", "'rleu'", &["tanh or relu", "`relu`?"]);
    assert_fault("learner.normalize_returns = 'no'", "'no'", &["true or false"]);
    assert_fault("env.params.gravity = -1", "-1", &["`env.params.gravity`", "from 0 to"]);
    assert_fault("env.params.gravity = [2, 1]", "[2, 1]", &["[low, high]"]);
    assert_fault("score = 'x'", "'x'", &["`score` must be a table", "`[score]`"]);
    assert_fault("format = 2", "2", &["newer version"]);
}

#[test]
fn every_setting_refuses_a_value_of_the_wrong_type_by_name() {
    for (section, fields) in SECTIONS {
        for field in fields {
            let key = format!("{section}.{}", field.key);
            let key = key.trim_start_matches('.');
            let error = refused(&cartpole(""), &[&format!("{key}=[true]")]);
            assert_eq!(error.key.join("."), key);
            assert_eq!(underlined(&error), "[true]");
        }
    }
}

#[test]
fn settings_that_contradict_each_other_are_both_named() {
    let bounds = "[learner]\nstd_mode = 'bounded'\nmax_std = 0.1\nmin_std = 0.2";
    assert_fault(bounds, "0.2", &["`learner.min_std`", "`learner.max_std`"]);
    let batch = "env.count = 2\n[learner]\nhorizon = 2\nminibatches = 3";
    assert_fault(batch, "3", &["`env.count` × `learner.horizon` is 4", "`learner.minibatches`"]);
}

#[test]
fn a_term_needs_a_plain_name_and_exactly_one_expression() {
    assert_fault("reward.alive = { weight = 2 }", "alive", &["needs an `expr`", "default"]);
    assert_fault("reward.a = { expr = '1', potential = 'x' }", "a", &["both"]);
    assert_fault("reward.'a.b'.expr = '1'", "'a.b'", &["no dots"]);
}

#[test]
fn a_missing_or_unknown_environment_is_explained() {
    assert_says(&refused("", &[]), &["test.toml", "names no environment", "env = \"cartpole\""]);
    assert_says(&refused("env = 'cartpol'", &[]), &["test.toml:1:7", "`cartpole`?"]);
    assert_says(&refused("[env]\nid = 3", &[]), &["test.toml:2:6", "unknown environment `3`"]);
    assert_says(&refused("[evn]\nid = 'cartpole'", &[]), &["test.toml:1:2", "`env`?"]);
}

#[test]
fn broken_toml_is_shown_where_it_breaks() {
    assert_fault("steps = 1M", "1M", &["not valid TOML", "quoted"]);
    assert_fault("seed = 1\nseed = 2", "seed", &["duplicate"]);
}

#[test]
fn characters_that_only_look_right_are_named() {
    for line in ["seed =\u{a0}1", "seed\u{a0}= 1"] {
        assert_says(&refused(&cartpole(line), &[]), &["test.toml:2:", "no-break space"]);
    }
    assert_says(&refused(&cartpole("name = “A title”"), &[]), &["test.toml:2:", "straight quotes"]);
}

#[test]
fn extending_the_short_form_of_env_is_explained() {
    for more in ["[env]\ncount = 8", "[env.params]\ngravity = 1", "env.count = 8"] {
        let error = refused(&format!("env = 'cartpole'\n{more}"), &[]);
        assert_says(&error, &["test.toml:2:", "write `[env]` once"]);
    }
}
