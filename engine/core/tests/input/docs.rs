//! `docs/experiments.md` says what the code does.

use rollick_core::experiment::tables::Filling;
use rollick_core::experiment::{
    Agents, Constraint, Curriculum, Data, Effect, End, Env, Evaluation, Experiment, Field, Kind,
    Learner, LearnerKind, Preferences, Rule, SECTIONS, Score, Start, Term,
};
use serde::Serialize;
use toml::Table;

use crate::accepted;

fn manual() -> String {
    include_str!("../../../../docs/experiments.md").replace("\r\n", "\n")
}

fn table(fields: &[Field], defaults: impl Serialize) -> String {
    let defaults = Table::try_from(defaults).unwrap();
    let row = |field: &Field| {
        let default = match defaults.get(field.key) {
            // These have no default of their own, and a file that omits `resolved` is not resolved.
            _ if matches!(field.key, "max_steps" | "threshold" | "limit" | "action") => {
                String::new()
            }
            _ if field.key == "resolved" => "`false`".into(),
            Some(value) if value.as_str() != Some("") => format!("`{value}`"),
            _ => String::new(),
        };
        let edit = match field.effect {
            Effect::Live => "live",
            Effect::Compile => "compiles",
            Effect::Nothing | Effect::Restart => "no",
        };
        let (key, values, doc) = (field.key, field.kind.describe(), field.doc());
        let learners = LearnerKind::names_of(|kind| field.is_optional && field.serves(kind));
        let only =
            if learners.is_empty() { String::new() } else { format!(" *{}*", learners.join(", ")) };
        format!("| `{key}` | {default} | {values} | {edit} | {doc}{only} |\n")
    };
    let head = "| Key | Default | Values | Edit | Meaning |\n| --- | --- | --- | --- | --- |\n";
    head.to_owned() + &fields.iter().map(row).collect::<String>()
}

#[test]
fn the_settings_tables_match_the_declarations() {
    let tables = [
        table(Experiment::FIELDS, Experiment::default()),
        table(Env::FIELDS, Env::default()),
        table(Filling::FIELDS, Filling::default()),
        table(Term::FIELDS, Term::default()),
        table(Score::FIELDS, Score::default()),
        table(End::FIELDS, End::default()),
        table(Learner::FIELDS, Learner::default()),
        table(Evaluation::FIELDS, Evaluation::default()),
        table(Agents::FIELDS, Agents::default()),
        table(Curriculum::FIELDS, Curriculum::default()),
        table(Constraint::FIELDS, Constraint::default()),
        table(Preferences::FIELDS, Preferences::default()),
        table(Start::FIELDS, Start::default()),
        table(Data::FIELDS, Data::default()),
        table(Rule::FIELDS, Rule::default()),
    ];
    let manual = manual();
    let stale: Vec<_> =
        tables.into_iter().filter(|table| !manual.contains(&format!("{table}\n"))).collect();
    assert!(stale.is_empty(), "docs/experiments.md needs these tables:\n\n{}", stale.join("\n"));
}

#[test]
fn every_line_of_code_in_the_guide_to_extending_is_in_the_source() {
    let source = [
        include_str!("../../src/experiment/learner/td3.rs"),
        include_str!("../../../gpu/src/learners/td3/mod.rs"),
        include_str!("../../../gpu/src/learners/es/mod.rs"),
        include_str!("../../../gpu/src/experience/rollout.rs"),
        include_str!("../../../gpu/src/views/preview.rs"),
        include_str!("../../../../shaders/learners/td3/critic_loss.wgsl"),
        include_str!("../../../../shaders/learners/es/fitness.wgsl"),
    ];
    let source = String::from_iter(source.concat().split_whitespace());
    let blocks = include_str!("../../../../docs/extending.md").split("```").skip(1).step_by(2);
    let lines: Vec<_> = blocks.flat_map(|block| block.lines().skip(1)).collect();
    assert!(lines.len() > 30);
    for line in lines.into_iter().filter(|line| line.trim() != "// ...") {
        assert!(source.contains(&String::from_iter(line.split_whitespace())), "{line}");
    }
}

#[test]
fn every_example_is_an_experiment() {
    let others = [
        include_str!("../../../../docs/hardware.md"),
        include_str!("../../../../docs/games.md"),
        include_str!("../../../../docs/hard-rewards.md"),
        include_str!("../../../../docs/learners.md"),
        include_str!("../../../../docs/teaching.md"),
        include_str!("../../../../docs/baselines.md"),
        include_str!("../../../../docs/own-problem.md"),
    ];
    let manual = manual() + &others.concat();
    let examples: Vec<_> =
        manual.split("```").filter_map(|part| part.strip_prefix("toml")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        accepted(example, &[]);
    }
}

#[test]
fn every_setting_with_a_scale_says_which_values_are_healthy() {
    // These pick one thing among several, and no value is healthier than another.
    let picks = ["format", "resolved", "kind", "from", "run", "action_kind", "decimal"];
    let all = SECTIONS.iter().flat_map(|(_, fields)| *fields).chain(Constraint::FIELDS);
    for field in
        all.filter(|field| !matches!(field.kind, Kind::Text(_) | Kind::Headers | Kind::Expression))
    {
        assert!(field.healthy.ends_with('.') || picks.contains(&field.key), "{}", field.key);
    }
}
