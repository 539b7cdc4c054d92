//! The commands that list things.

use rollick_core::Environment;
use rollick_core::gallery::Example;
use rollick_core::message::Failure;
use rollick_engine::host::{self, Listed};
use serde_json::{Value, json};

use crate::{Problem, Result, output};

/// As JSON, or as a table of the fields named in `columns`.
fn print(items: Vec<Value>, columns: &[&str], json: bool) -> Result<()> {
    if json {
        return output::print_json(&items);
    }
    let cell = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => "-".into(),
        other => other.to_string(),
    };
    let row = |item: &Value| columns.iter().map(|column| cell(&item[column])).collect();
    output::print_table(columns.iter().copied(), items.iter().map(row))
}

/// Each end has the digits that it was declared with, and one that is infinite is null.
fn bounds<'a, T: 'a, N: ToString>(
    declared: impl IntoIterator<Item = (&'a String, &'a T)>,
    ends: fn(&T) -> [N; 2],
) -> Value {
    let written = |end: N| end.to_string().parse::<f64>().ok();
    declared.into_iter().map(|(name, one)| (name, json!(ends(one).map(written)))).collect()
}

pub(crate) fn environments(json: bool) -> Result<()> {
    let describe = |environment: &Environment| {
        json!({
            "id": environment.id,
            "name": environment.name,
            "summary": environment.summary,
            "aliases": environment.aliases,
            "actions": if environment.is_discrete() { "discrete" } else { "continuous" },
            "agents": environment.agent_count(),
            "teams": environment.agents.map_or(1, |seats| seats.teams),
            "turns": environment.has_turns(),
            "state": environment.state.keys().collect::<Vec<_>>(),
            "observation": environment.observation.keys().collect::<Vec<_>>(),
            "signals": environment.signals.keys().collect::<Vec<_>>(),
            "params": environment.params.keys().collect::<Vec<_>>(),
            "choices": environment.choices.keys().collect::<Vec<_>>(),
            "action_mask": environment.action_mask,
            "controls": environment.controls.keys().collect::<Vec<_>>(),
            "bounds": {
                "state": bounds(&environment.state, |value| value.bounds),
                "observation": bounds(&environment.observation, |value| value.bounds),
                "controls": bounds(&environment.controls, |control| control.range),
                "params": bounds(&environment.params, |param| param.range),
            },
        })
    };
    let items = Environment::all().iter().map(|environment| describe(environment));
    print(items.collect(), &["id", "actions", "agents", "summary"], json)
}

pub(crate) fn examples(json: bool) -> Result<()> {
    let describe = |example: Example| {
        let experiment = example.experiment(&[])?;
        Ok(json!({
            "id": example.id,
            "name": experiment.name,
            "env": experiment.env.id,
            "notes": experiment.notes,
        }))
    };
    print(Example::all().map(describe).collect::<Result<_>>()?, &["id", "notes"], json)
}

pub(crate) fn adapters(json: bool) -> Result<()> {
    let (adapters, chosen) = pollster::block_on(host::adapters());
    let describe = |(number, Listed { adapter, bus, uuid, tunings, .. }): (usize, &Listed)| {
        json!({
            "id": number.to_string(),
            "name": adapter.name,
            "backend": adapter.backend,
            "bus": bus,
            "uuid": uuid,
            "driver": adapter.driver,
            "software": adapter.software,
            "default": chosen == Ok(number),
            "tunings": tunings,
        })
    };
    let columns = ["id", "name", "backend", "bus", "driver", "software", "default"];
    let printed = print(adapters.iter().enumerate().map(describe).collect(), &columns, json);
    match chosen {
        Err(Failure::NoAdapter) => return Err(Problem::NoAdapter),
        Err(failure) => output::note(format_args!("warning: {failure}")),
        Ok(_) => {}
    }
    printed
}
