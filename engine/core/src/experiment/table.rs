//! Reads and changes settings while they are a TOML table, by dotted keys.

use toml::{Table, Value};

use super::field::quoted;
use super::tables;
use crate::{Error, Result};

/// Splits a dotted key. No name contains a dot, so quotes around a part only need removing.
pub(super) fn key_path(key: &str) -> Vec<&str> {
    key.splitn(8, '.').map(|part| part.trim().trim_matches(['"', '\''])).collect()
}

/// Whether `false` at this key means removal: of one term, constraint or baseline, or of them all.
pub(super) fn removes(key: &str, value: &Value) -> bool {
    value.as_bool() == Some(false)
        && matches!(
            key_path(key)[..],
            ["reward" | "constraint" | "baseline"] | ["reward" | "constraint" | "baseline", _]
        )
}

pub(super) fn change_setting(table: &mut Table, key: &str, value: Value) {
    let path = key_path(key);
    let terms = table.get_mut(path[0]).and_then(Value::as_table_mut);
    match (terms, path.get(1)) {
        (None, None) if removes(key, &value) => {}
        (Some(terms), None) if removes(key, &value) => terms.clear(),
        (Some(terms), Some(&name)) if removes(key, &value) && terms.contains_key(name) => {
            terms.retain(|other, _| other != name);
        }
        (_, None) if path == ["data"] && value.as_bool() == Some(false) => {
            drop(table.remove("data"))
        }
        // A table of levels takes the place of the one before, as a number does.
        (Some(env), Some(&name)) if path == ["env", "observation_noise"] => {
            env.insert(name.into(), value);
        }
        _ => {
            let mut change = Table::new();
            set(&mut change, &path, value);
            expand_env(&mut change);
            merge(table, change);
        }
    }
}

pub(super) fn set(table: &mut Table, path: &[&str], value: Value) {
    let nest = |value, key: &&str| Table::from_iter([(key.to_string(), value)]).into();
    if let Value::Table(nested) = path.iter().rev().fold(value, nest) {
        merge(table, nested);
    }
}

pub(super) fn merge(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => merge(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// `env = "cartpole"` is short for `env.id = "cartpole"`, and the files of a table and of a log have short forms too.
pub(super) fn expand_env(table: &mut Table) {
    if let Some(id) = table.get("env").filter(|env| env.is_str()).cloned() {
        set(table, &["env", "id"], id);
    }
    tables::expand(table);
    if let Some(file) = table.get("data").filter(|data| data.is_str()).cloned() {
        set(table, &["data", "file"], file);
    }
}

pub(super) fn get<'a>(table: &'a Table, path: &[&str]) -> Option<&'a Value> {
    path[1..].iter().try_fold(table.get(path[0])?, |value, key| value.get(key))
}

/// Returns the table at `path`, and makes it if it is missing.
pub(super) fn child<'a>(root: &'a mut Table, path: &[&str]) -> Result<&'a mut Table> {
    path.iter().try_fold(root, |table, &key| {
        match table.entry(key).or_insert(Table::new().into()) {
            Value::Table(child) => Ok(child),
            other => {
                let name = path.join(".");
                let example = match path {
                    ["reward" | "constraint"] => {
                        format!("`[{name}.NAME]` with `expr = \"...\"` under it")
                    }
                    ["reward" | "constraint", _] | ["score"] => {
                        format!("`[{name}]` with `expr = \"...\"` under it")
                    }
                    ["env", "tables", ..] => "`tables.NAME = \"FILE.csv\"` under `[env]`".into(),
                    ["baseline"] => "`[baseline.NAME]` with `action = \"...\"` under it".into(),
                    ["baseline", _] => format!("`[{name}]` with `action = \"...\"` under it"),
                    _ => format!("`[{name}]` with its settings under it"),
                };
                Err(Error::new(format!("`{name}` must be a table, not {}", quoted(other)))
                    .with_help(format!("write {example}"))
                    .at(path))
            }
        }
    })
}

/// Moves an error about a setting to the key of `set`, the table at `path`, that caused it.
pub(super) fn blame(error: Error, path: &[&str], set: &Table) -> Error {
    let key = set.keys().find(|key| is_blamed(key, &error));
    error.at(path.iter().copied().chain(key.map(String::as_str)))
}

/// Whether this dotted key is the setting that an error is about, or lies within it.
pub(super) fn is_blamed(key: &str, error: &Error) -> bool {
    let blamed: Vec<_> = error.key.iter().map(String::as_str).collect();
    !blamed.is_empty() && key_path(key).starts_with(&blamed)
}

/// Turns nested tables into one table of dotted keys.
pub(super) fn flatten(table: &Table) -> Table {
    let mut flat = Table::new();
    for (key, value) in table {
        match value {
            Value::Table(inner) => {
                flat.extend(
                    flatten(inner).into_iter().map(|(rest, v)| (format!("{key}.{rest}"), v)),
                );
            }
            _ => drop(flat.insert(key.clone(), value.clone())),
        }
    }
    flat
}
