//! The manual's examples of rewards do what it says.

use rollick_core::Environment;
use rollick_core::expr::{FUNCTIONS, Group, names};
use rollick_core::limits::TERMS;
use rollick_core::message::Start;
use rollick_core::metrics::EpisodeId;

use crate::support::{at, drive, is_close, parse, pendulum_with};

const PAGE: &str = include_str!("../../../../docs/reference/rewards.md");
const WORLDS: &str = include_str!("../../../../docs/reference/worlds.md");

/// The rows of tables that end in an example and its four values.
fn examples() -> Vec<(String, Vec<f64>)> {
    let example = |line: &str| {
        let mut cells = line.strip_suffix(" |")?.rsplit(" | ");
        let values = cells
            .next()?
            .split(", ")
            .map(|value| value.parse().ok())
            .collect::<Option<Vec<f64>>>()?;
        Some((cells.next()?.trim_matches('`').into(), values))
    };
    PAGE.lines().filter_map(example).collect()
}

#[test]
fn every_example_in_a_table_gives_its_values() {
    let actions = [1.0, 3.0, -1.0, 0.0].map(|torque| vec![torque]);
    let examples = examples();
    assert!(examples.len() > FUNCTIONS.len());
    for batch in examples.chunks(TERMS) {
        let texts: Vec<_> = batch.iter().map(|(text, _)| text.clone()).collect();
        let steps =
            &drive(&pendulum_with(&texts, "env.max_steps = 4"), &[at(&[0.0, 0.0])], &actions)[0];
        for (term, (text, values)) in batch.iter().enumerate() {
            let got: Vec<_> = steps.iter().map(|step| step.terms[term]).collect();
            let agree =
                got.iter().zip(values).all(|(got, want)| is_close(got - *want as f32, 0.0, 0.006));
            assert!(agree && got.len() == values.len(), "{text} gave {got:?}");
        }
    }
}

#[test]
fn every_function_and_common_name_has_an_example() {
    let texts: Vec<_> = examples().into_iter().map(|(text, _)| text).collect();
    let words: Vec<_> = texts
        .iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect();
    let common = names(&Environment::all()[0])
        .into_iter()
        .filter(|name| matches!(name.group, Group::Episode | Group::Constant));
    let functions = FUNCTIONS.iter().map(|function| function.name.to_string());
    for name in
        functions.chain(common.map(|name| name.name)).chain(["action".into(), "raw_action".into()])
    {
        assert!(words.contains(&name.as_str()), "`{name}` has no example");
    }
}

#[test]
fn every_environment_has_an_example_that_runs() {
    let blocks =
        WORLDS.split("```toml\n").skip(1).map(|rest| parse(rest.split("```").next().unwrap()));
    let experiments: Vec<_> = blocks.collect();
    for environment in Environment::all() {
        assert!(experiments.iter().any(|experiment| experiment.env.id == environment.id));
    }
    for experiment in &experiments {
        let environment = experiment.environment();
        // After three moves by each side, Connect Four may no longer allow its first choice.
        let count = if environment.action_mask { 3 } else { 5 };
        let action = vec![0.0; environment.action_width()];
        let steps =
            &drive(experiment, &[Start::Episode(EpisodeId::default())], &vec![action; count])[0];
        assert!(steps.iter().all(|step| step.fault.is_none()), "{}", experiment.to_toml());
        assert!(steps.iter().any(|step| step.reward != 0.0), "{}", experiment.to_toml());
    }
}
