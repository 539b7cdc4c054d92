//! Layers the user's settings over the environment's defaults and preset, and checks each value.

use toml::{Table, Value};

use super::env::NAMING;
use super::field::{Kind, check_table, quoted, unknown_key};
use super::preset::{change_learner, kind_in, learners_part, max_steps_in, preset};
use super::table::{change_setting, child, expand_env, flatten, get, key_path, merge, set};
use super::{
    Data, Edit, Env, Experiment, FORMAT, Files, LearnerKind, Outside, Override, SECTIONS, Term,
};
use super::{baseline, constraint, env, noise_level, own, sweep, teaching};
use crate::environment::Source;
use crate::error::nearest;
use crate::{Environment, Error, Result, limits};

const PARTS: &[&str] = &[
    "env",
    "reward",
    "constraint",
    "score",
    "end",
    "learner",
    "evaluation",
    "agents",
    "baseline",
    "curriculum",
    "preferences",
    "start",
    "data",
    "edit",
    "sweep",
    "presets",
    "lesson",
];

pub(super) fn resolve(
    mut written: Table,
    overrides: &[Override],
    files: Option<Files>,
) -> Result<Experiment> {
    if written.get("format").and_then(Value::as_integer) > Some(FORMAT.into()) {
        return Err(Error::new("this experiment was written by a newer version of Rollick")
            .with_help(format!("this version reads format {FORMAT}"))
            .at(["format"]));
    }
    expand_env(&mut written);
    let mut data = Data::read(&mut written)?.changed(overrides)?;
    written.remove("data");
    // A host that can read files starts afresh, so a log that is named anew may hold other steps.
    if files.is_some()
        && overrides.iter().any(|set| set.is_data() && !set.sets(["data", "hold_out"]))
    {
        data.sha256.clear();
    }
    // These choose the defaults that everything else is layered over.
    let usual_kind =
        if data.names_log() { LearnerKind::first_offline() } else { Default::default() };
    let first_kind = kind_in(&written).unwrap_or(usual_kind);
    let (mut kind, mut max_steps) = (first_kind, max_steps_in(&written));
    for change in overrides {
        let mut changed = Table::new();
        change_setting(&mut changed, &change.key, change.value.clone());
        (kind, max_steps) =
            (kind_in(&changed).unwrap_or(kind), max_steps_in(&changed).or(max_steps));
        for key in NAMING {
            if let Some(name) = changed.get("env").and_then(|env| env.get(key)) {
                take_naming(&mut written);
                set(&mut written, &["env", key], name.clone());
            }
        }
        written.extend(changed.remove_entry("resolved"));
    }

    let environment = environment_of(&mut written, &data, files)?;
    let mut table = environment.defaults.clone();
    let is_resolved =
        written.get("resolved").and_then(|flag| Kind::Flag.read(flag)) == Some(true.into());
    let mut chosen = written.clone();
    overrides
        .iter()
        .for_each(|change| change_setting(&mut chosen, &change.key, change.value.clone()));
    let anneals_as_preset = !is_resolved && get(&chosen, &["learner", "anneal_steps"]).is_none();
    if !is_resolved {
        merge(&mut table, preset(&environment, first_kind, max_steps));
    }
    if written.contains_key("reward") {
        table.remove("reward");
    }
    // A file's table of levels is whole, or a saved one would regain the defaults that it had dropped.
    if let Some(levels) = get(&written, &["env", "observation_noise"]) {
        change_setting(&mut table, "env.observation_noise", levels.clone());
    }
    let mut swept = written.remove("sweep").map_or(Ok(Table::new()), sweep::read::flattened)?;
    let mut presets = sweep::read::take_presets(&mut written)?;
    if overrides.iter().any(|change| key_path(&change.key) == ["steps"]) {
        presets
            .iter_mut()
            .filter_map(|(_, preset)| preset.as_table_mut())
            .for_each(|preset| drop(preset.remove("steps")));
    }
    merge(&mut table, written);
    if kind != first_kind {
        change_learner(&mut table, learners_part(&environment, kind, max_steps));
    }
    for change in overrides.iter().filter(|change| !change.is_data()) {
        noise_level::spread_for(&change.key, &mut table, &environment);
        change_setting(&mut table, &change.key, change.value.clone());
        match table.remove("sweep") {
            Some(Value::Boolean(false)) => swept.clear(),
            Some(more) => swept.extend(sweep::read::flattened(more)?),
            None => {
                let key = sweep::read::spelled_out(key_path(&change.key).join("."));
                sweep::release(&mut swept, &key);
            }
        }
    }
    take_naming(&mut table);
    let mut experiment = Experiment { sweep: swept, presets, data, ..read(table, &environment)? };
    if anneals_as_preset {
        experiment.stretch_annealing(&environment);
    }
    Ok(experiment)
}

/// Removes what names the environment, and returns it.
fn take_naming(table: &mut Table) -> Vec<(String, Value)> {
    let env = table.get_mut("env").and_then(Value::as_table_mut);
    env.map_or(Vec::new(), |env| NAMING.iter().filter_map(|key| env.remove_entry(*key)).collect())
}

fn environment_of(
    table: &mut Table,
    data: &Data,
    files: Option<Files>,
) -> Result<std::sync::Arc<Environment>> {
    let of_log = || {
        let read = files.ok_or_else(|| {
            Error::new(format!("`{}` has not been read, so its columns are not known", data.file))
                .with_help("drop that file on the page, or give this to the `rollick` command")
        });
        own::environment(&read?(Outside::Log(data))?)
    };
    let text = |value: &Value| value.as_str().map_or_else(|| quoted(value), String::from);
    match &take_naming(table)[..] {
        [] if !data.file.is_empty() => return of_log().map_err(|error| error.at(["data", "file"])),
        [] => {}
        [(key, value)] => {
            let found = match (key.as_str(), files) {
                ("id", _) => Environment::find(&text(value)),
                ("path", Some(read)) => {
                    read(Outside::Folder(&text(value))).and_then(|source| own::environment(&source))
                }
                ("path", None) => Err(env::no_folders()),
                _ => match value.clone().try_into::<Source>() {
                    Ok(source) => own::environment(&source),
                    Err(_) => Err(Error::new("`env.source` needs the two texts `toml` and `wgsl`")),
                },
            };
            let found = found.map_err(|error| error.at(["env", key]))?;
            let is_outdated = found.logged && data.sha256.is_empty() && files.is_some();
            return if is_outdated { of_log() } else { Ok(found) };
        }
        [(first, _), (second, _), ..] => {
            let error =
                Error::new(format!("`env.{first}` and `env.{second}` each name an environment"));
            return Err(error.with_help("keep one of them").at(["env", second]).blaming_key());
        }
    }
    let env = table.get("env");
    // A misspelt `env` or `id` is the likelier cause, and the more useful message.
    match env.and_then(Value::as_table) {
        Some(env) => check_table(&mut env.clone(), &["env"], Env::FIELDS, Env::PARTS)?,
        None => check_table(&mut table.clone(), &[], Experiment::FIELDS, PARTS)?,
    }
    Err(Error::new("the experiment names no environment")
        .with_help("add a line such as `env = \"cartpole\"`")
        .at(["env"]))
}

/// Checks every value of a complete table.
pub(super) fn read(mut table: Table, environment: &Environment) -> Result<Experiment> {
    for (name, fields) in SECTIONS {
        match name {
            "" => check_table(&mut table, &[], fields, PARTS)?,
            "env" => env::check(&mut table, environment)?,
            "curriculum" => {}
            _ => check_table(child(&mut table, &[name])?, &[name], fields, &[])?,
        }
    }
    if environment.agents.is_none() && table.remove("agents") != Some(Table::new().into()) {
        let message = format!("`[agents]` is for a game, and {} has one agent", environment.name);
        return Err(Error::new(message).at(["agents"]).blaming_key());
    }
    if let Some(part) =
        ["lesson", "sweep", "presets"].into_iter().find(|part| table.contains_key(*part))
    {
        let error = Error::new(format!("`[{part}]` can only be changed in its file"));
        return Err(error.at([part]).blaming_key());
    }
    check_terms(&mut table)?;
    constraint::check(&mut table)?;
    baseline::check(&mut table, environment)?;
    teaching::settings::check_start(&table)?;
    let edits = table.remove("edit").map_or(Ok(Vec::new()), read_edits)?;

    take_naming(&mut table);
    let mut experiment: Experiment = table.try_into().map_err(|e| Error::new(e.message()))?;
    experiment.resolved = true;
    experiment.seeds = experiment.seeds.next_multiple_of(experiment.roles(environment));
    experiment.env.id.clone_from(&environment.id);
    experiment.env.source = environment.is_own().then(|| environment.source.clone());
    experiment.edit = edits;
    Ok(experiment)
}

/// Of the term, constraint or baseline at `path`.
pub(super) fn check_name(what: &str, path: &[&str; 2]) -> Result<()> {
    let name = path[1];
    let is_plain = key_path(name) == [name] && !name.contains(char::is_control);
    if is_plain && (1..=limits::TERM_NAME_CHARS).contains(&name.chars().count()) {
        return Ok(());
    }
    let message = format!(
        "a {what}'s name needs 1 to {} characters, no dots, and no spaces or quotes at its ends",
        limits::TERM_NAME_CHARS
    );
    Err(Error::new(message).at(path).blaming_key())
}

fn check_terms(table: &mut Table) -> Result<()> {
    let names: Vec<_> = child(table, &["reward"])?.keys().cloned().collect();
    for (index, name) in names.iter().enumerate() {
        let path = ["reward", name];
        let refuse = |message: String| Error::new(message).at(path).blaming_key();
        if index == limits::TERMS {
            return Err(refuse(format!("a reward can have at most {} terms", limits::TERMS)));
        }
        check_name("term", &path)?;
        let others = || names.iter().map(String::as_str).filter(|other| other != name);
        match child(table, &["reward"])?[name] {
            Value::Table(_) => {}
            _ if Term::FIELDS.iter().any(|field| field.key == name) => {
                return Err(refuse(format!("`{name}` must be in a named reward term"))
                    .with_help("put it under a heading such as `[reward.upright]`"));
            }
            Value::Boolean(false) => {
                return Err(refuse(format!("there is no reward term `{name}` to remove"))
                    .suggesting(name, others()));
            }
            _ => {}
        }
        let term = child(table, &path)?;
        check_table(term, &path, Term::FIELDS, &[])?;
        let sources: Vec<_> =
            Term::SOURCES.into_iter().filter(|key| term.contains_key(*key)).collect();
        if let [first, second, ..] = sources[..] {
            return Err(refuse(format!("reward term `{name}` has both `{first}` and `{second}`"))
                .with_help("make them two terms"));
        }
        if sources.is_empty() {
            let error = refuse(format!("reward term `{name}` needs an `expr` or a `potential`"));
            return Err(match nearest(name, &others().collect::<Vec<_>>()) {
                Some(other) => error.suggesting(name, [other]),
                None => error.with_help("add one; a file's terms replace the default ones whole"),
            });
        }
    }
    Ok(())
}

fn read_edits(edits: Value) -> Result<Vec<Edit>> {
    let shape = "write `[[edit]]`, then `update = 20` and `set = { \"learner.gamma\" = 0.9 }`";
    let Value::Array(edits) = edits else {
        return Err(Error::new("`edit` must be a list of tables").with_help(shape).at(["edit"]));
    };
    if edits.len() > limits::EDITS {
        let message = format!("an experiment can have at most {} edits", limits::EDITS);
        return Err(Error::new(message).at(["edit"]).blaming_key());
    }
    let read = |(index, edit): (usize, Value)| {
        let index = index.to_string();
        let mut keys = edit.as_table().into_iter().flat_map(Table::keys);
        if let Some(key) = keys.find(|key| !["update", "set"].contains(&key.as_str())) {
            return Err(unknown_key(&["edit", &index, key], ["update", "set"]));
        }
        let update = edit.get("update").and_then(|n| Kind::Whole(0, limits::UPDATES).read(n));
        match (update, edit.get("set")) {
            (Some(Value::Integer(update)), Some(Value::Table(set))) => {
                Ok(Edit { update: update as u32, set: flatten(set) })
            }
            _ => Err(Error::new("an edit needs a whole number `update` and a table `set`")
                .with_help(shape)
                .at(["edit", &index])),
        }
    };
    edits.into_iter().enumerate().map(read).collect()
}
