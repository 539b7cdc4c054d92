//! Holds a table to its declarations, and words the errors.

use toml::{Table, Value};

use super::{Field, Kind};
use crate::experiment::SECTIONS;
use crate::{Environment, Error, Result};

/// A value as an error message quotes it.
pub(in crate::experiment) fn quoted(value: &Value) -> String {
    match value.to_string() {
        text if text.len() <= 40 => text,
        _ => format!("this {}", value.type_str()),
    }
}

/// Checks the table at `path` and rewrites its values canonically. The keys in `parts` are left
/// to the caller.
pub(in crate::experiment) fn check_table(
    table: &mut Table,
    path: &[&str],
    fields: &[Field],
    parts: &[&str],
) -> Result<()> {
    for (key, value) in table.iter_mut().filter(|(key, _)| !parts.contains(&key.as_str())) {
        let path = [path, &[key.as_str()]].concat();
        let Some(field) = fields.iter().find(|field| field.key == key) else {
            let valid = fields.iter().map(|field| field.key).chain(parts.iter().copied());
            return Err(unknown_key(&path, valid));
        };
        *value = field.kind.read(value).ok_or_else(|| {
            let (name, wanted) = (path.join("."), field.kind.describe());
            let error = Error::new(format!("`{name}` must be {wanted}, not {}", quoted(value)));
            match (field.kind, value.as_str()) {
                (Kind::Choice(valid), Some(typed)) => {
                    error.suggesting(typed, valid.iter().copied())
                }
                (Kind::Widths, _) => error.with_help("write a list, such as `[64, 64]`"),
                (Kind::WholeOrRange(..), _) => {
                    error.with_help("write it as in `2`, or as in `[1, 5]` with the lower first")
                }
                (Kind::Levels(..), _) => error.with_help(
                    "write it as in `0.01`, `[0, 0.05]` with the lower first, or `{ NAME = 0.01 }`",
                ),
                (Kind::Whole(..), Some(_)) => {
                    error.with_help("write it as in `2500`, `2.5e3` or `\"2.5k\"`")
                }
                (Kind::Number(..) | Kind::Magnitude(..), Some(_)) => {
                    error.with_help("write it as in `0.003` or `3e-3`")
                }
                _ => error.with_help(field.doc()),
            }
            .at(&path)
        })?;
    }
    Ok(())
}

pub(in crate::experiment) fn unknown_key<'a>(
    path: &[&str],
    valid: impl IntoIterator<Item = &'a str>,
) -> Error {
    let key = path.last().copied().unwrap_or_default();
    let error = Error::new(format!("unknown setting `{}`", path.join("."))).at(path).blaming_key();
    match (synonym(key), home_of(key, path)) {
        (Some(ours), _) => error.with_help(format!("Rollick calls it `{ours}`")),
        (None, Some(home)) => error.with_help(format!("`{key}` belongs {home}")),
        (None, None) => error.suggesting(key, valid),
    }
}

/// Names from CleanRL and Stable-Baselines3, for which the nearest spelling is the wrong setting.
fn synonym(key: &str) -> Option<&'static str> {
    Some(match key {
        "lr" => "learner.learning_rate",
        "total_timesteps" => "steps",
        "n_envs" | "num_envs" => "env.count",
        "n_steps" | "num_steps" => "learner.horizon",
        "net_arch" => "learner.hidden",
        "clip_coef" | "clip_range" => "learner.clip",
        "vf_coef" => "learner.value_coef",
        "buffer_size" => "learner.replay_size",
        "n_stack" | "stack_size" | "frame_stack" => "env.history",
        "lstm_hidden_size" | "recurrent" | "rnn" | "lstm" | "gru" => "learner.memory",
        "tau" => "learner.target_rate",
        "q_lambda" => "learner.gae_lambda",
        "sigma" => "learner.weight_noise",
        _ => return None,
    })
}

/// Where a key that was put in the wrong table belongs.
fn home_of(key: &str, path: &[&str]) -> Option<String> {
    let declares = |fields: &[Field]| fields.iter().any(|field| field.key == key);
    let is_param = !path.starts_with(&["env", "params"])
        && !path.starts_with(&["curriculum", "from"])
        && Environment::all().iter().any(|environment| environment.params.contains_key(key));
    // The keys of `[data]` are everyday words, which in another table are likelier to be slips.
    let sections = SECTIONS.iter().filter(|(name, _)| *name != "data" || path.len() == 1);
    let section = sections.filter(|(_, fields)| declares(fields)).map(|(name, _)| *name).next();
    Some(match section.or(is_param.then_some("env.params"))? {
        "" => "at the top of the file, above every table".into(),
        "score" => "in `[score]`, or in a term's `[reward.NAME]`".into(),
        section => format!("in `[{section}]`, as `{section}.{key}`"),
    })
}
