//! A table of settings for each section of an experiment file.

use rollick_core::experiment::tables::Filling;
use rollick_core::experiment::{
    Agents, Constraint, Curriculum, Data, Effect, End, Env, Evaluation, Experiment, Field, Learner,
    LearnerKind, Preferences, Rule, Score, Start, Term,
};
use serde::Serialize;
use toml::Table;

use super::{Parts, table};

pub(super) fn parts() -> Parts {
    vec![
        part("top", Experiment::FIELDS, Experiment::default()),
        part("env", Env::FIELDS, Env::default()),
        part("tables", Filling::FIELDS, Filling::default()),
        part("reward", Term::FIELDS, Term::default()),
        part("constraint", Constraint::FIELDS, Constraint::default()),
        part("score", Score::FIELDS, Score::default()),
        part("end", End::FIELDS, End::default()),
        part("learner", Learner::FIELDS, Learner::default()),
        part("evaluation", Evaluation::FIELDS, Evaluation::default()),
        part("agents", Agents::FIELDS, Agents::default()),
        part("baseline", Rule::FIELDS, Rule::default()),
        part("curriculum", Curriculum::FIELDS, Curriculum::default()),
        part("preferences", Preferences::FIELDS, Preferences::default()),
        part("start", Start::FIELDS, Start::default()),
        part("data", Data::FIELDS, Data::default()),
    ]
}

fn part(name: &str, fields: &[Field], defaults: impl Serialize) -> (String, String) {
    let defaults = Table::try_from(defaults).unwrap();
    let row = |field: &Field| {
        let default = match (field.key, defaults.get(field.key)) {
            // These have no default of their own, and a file that omits `resolved` is not resolved.
            ("max_steps" | "threshold" | "limit" | "action", _) => String::new(),
            ("resolved", _) => "`false`".into(),
            (_, Some(value)) if value.as_str() != Some("") => format!("`{value}`"),
            _ => String::new(),
        };
        let edit = match field.effect {
            Effect::Live => "live",
            Effect::Compile => "compiles",
            Effect::Nothing | Effect::Restart => "no",
        };
        let learners = LearnerKind::names_of(|kind| field.is_optional && field.serves(kind));
        let meaning = match learners.is_empty() {
            true => field.doc().to_string(),
            false => format!("{} *{}*", field.doc(), learners.join(", ")),
        };
        [format!("`{}`", field.key), meaning, default, field.kind.describe(), edit.into()]
    };
    let head = ["Key", "Meaning", "Default", "Values", "Edit"];
    (name.into(), table(head, fields.iter().map(row)))
}
