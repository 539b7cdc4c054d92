//! The `[env]` and `[curriculum]` tables.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::field::Kind::{Levels, Names, Number, Text, Whole, WholeOrRange};
use super::field::{check_table, quoted, settings, unknown_key};
use super::table::child;
use super::tables::{self, Filling};
use super::{NoiseLevels, observation, own};
use crate::environment::{Map, Source};
use crate::{Environment, Error, Result, limits};

/// Each of these keys of `[env]` names an environment.
pub(super) const NAMING: [&str; 3] = ["id", "path", "source"];

settings! {
    pub struct Env {
        /// Which built-in environment.
        #[serde(skip_serializing_if = "String::is_empty")]
        id: String = String::new(), Text(100), Restart;
        /// Lanes: copies of the environment that each run steps in parallel.
        #[healthy = "Usually 256 to 4,096; more suit a fast GPU."]
        count: u32 = 1024, Whole(1, limits::LANES), Restart;
        /// The time limit of an episode, in steps.
        #[healthy = "It should leave a poor policy time to succeed by luck."]
        max_steps: u32 = 1000, Whole(1, 100_000), Live;
        /// Observations that the policy does not get.
        #[healthy = "Usually none; hide what no real sensor would measure, and raise `history`."]
        hide: Vec<String> = Vec::new(), Names, Restart;
        /// The policy gets this many of the latest observations, and the actions between them.
        #[healthy = "Usually 1; 4 to 8 makes up for hidden speeds, noise or a delay."]
        history: u32 = 1, Whole(1, 32), Restart;
        /// Deviation of the noise on each observation, as a share of half its range. A pair is a range, drawn for each episode.
        #[healthy = "Usually 0; 0.01 to 0.05 is like a real sensor."]
        observation_noise: NoiseLevels = NoiseLevels::NONE, Levels(0.0, limits::NOISE_LEVEL), Compile;
        /// Steps until an action takes effect. Until then, an episode's first action holds. A pair is a range, drawn for each episode.
        #[healthy = "Usually 0; 1 to 3 is like a real motor."]
        action_delay: Param<u32> = Param::Fixed(0), WholeOrRange(0, limits::ACTION_DELAY), Compile;
        /// The map, for an environment that has one: a symbol for each cell, and a line for each row.
        #[serde(skip_serializing_if = "String::is_empty")]
        map: String = String::new(), Text(2000), Live;
    } + {
        /// Parameters whose values the policy is told.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        observe: Vec<String>,
        params: IndexMap<String, Param>,
        /// It has an entry for each of the environment's tables.
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        tables: IndexMap<String, Filling>,
        /// Of a user's own environment, in place of `id`.
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<Source>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Param<T = f64> {
    Fixed(T),
    /// Drawn uniformly for each episode.
    Range([T; 2]),
}

impl<T: Copy> Param<T> {
    pub fn bounds(self) -> [T; 2] {
        match self {
            Self::Fixed(value) => [value; 2],
            Self::Range(bounds) => bounds,
        }
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Range(_))
    }
}

settings! {
    /// Moves parameters from easy values to those of `[env.params]`, for each run by itself.
    pub struct Curriculum {
        /// The score, at a run's present difficulty, that moves it on by one stage.
        #[healthy = "Choose a score that shows most episodes to succeed."]
        threshold: f64 = 0.0, Number(-1e9, 1e9), Live;
        /// Equal steps from the easy values to the target.
        #[healthy = "Usually 5 to 20; use more if the score collapses at each."]
        stages: u32 = 10, Whole(1, 1000), Restart;
        /// Updates between a run's tests.
        #[healthy = "Usually 1."]
        every: u32 = 1, Whole(1, 1_000_000), Live;
    } + {
        /// The easy values.
        from: IndexMap<String, Param>,
    }
}

impl Curriculum {
    pub fn is_empty(&self) -> bool {
        self.from.is_empty()
    }
}

impl Env {
    pub(super) const PARTS: &[&str] = &["params", "tables", "observe", "path", "source"];

    pub fn environment(&self) -> Result<Arc<Environment>> {
        self.source.as_ref().map_or_else(|| Environment::find(&self.id), own::environment)
    }

    /// If the environment has one.
    pub fn cells(&self, environment: &Environment) -> Option<Map> {
        environment.grid.as_ref()?.read(&self.map).ok()
    }
}

/// Checks both tables of a whole experiment, and fills in what they leave out.
pub(super) fn check(root: &mut Table, environment: &Environment) -> Result<()> {
    let written = std::mem::take(child(root, &["env", "params"])?);
    let defaults =
        environment.params.iter().map(|(name, param)| (name.clone(), param.default.into()));
    let mut params = Table::from_iter(defaults);
    params.extend(checked_params(written, &["env", "params"], environment)?);
    let eased = check_curriculum(root, environment)?;
    tables::check(root, environment)?;

    let env = child(root, &["env"])?;
    if env.contains_key("path") {
        return Err(no_folders().at(["env", "path"]));
    }
    // Gymnasium's maps are lists of rows.
    let rows = env.get("map").and_then(Value::as_array);
    if let Some(rows) =
        rows.and_then(|rows| rows.iter().map(Value::as_str).collect::<Option<Vec<_>>>())
    {
        env["map"] = rows.join("\n").into();
    }
    check_table(env, &["env"], Env::FIELDS, Env::PARTS)?;
    observation::check_names(env, environment)?;
    if let Some(Value::Table(levels)) = env.get_mut("observation_noise") {
        // A level of 0 is how an edit takes an observation out of the table.
        levels.retain(|_, level| level.as_float() != Some(0.0));
        if levels.is_empty() {
            env["observation_noise"] = 0.0.into();
        }
    }
    check_map(env, environment).map_err(|error| error.at(["env", "map"]))?;
    if let Some(observe) = env.get_mut("observe") {
        let varies = |name: &str| params[name].is_array() || eased.contains_key(name);
        *observe = observed(observe, environment, varies)
            .map_err(|error| error.at(["env", "observe"]))?
            .into();
    }
    env["params"] = params.into();
    Ok(())
}

/// In the environment's order.
fn checked_params(written: Table, path: &[&str], environment: &Environment) -> Result<Table> {
    if let Some(name) = written.keys().find(|name| !environment.params.contains_key(*name)) {
        return Err(unknown_key(
            &[path, &[name]].concat(),
            environment.params.keys().map(String::as_str),
        ));
    }
    let mut params = Table::new();
    for (name, declared) in &environment.params {
        let Some(value) = written.get(name) else { continue };
        let kind = Number(declared.range[0], declared.range[1]);
        let checked = match value.as_array().map(Vec::as_slice) {
            Some([low, high]) => (kind.read(low).zip(kind.read(high)))
                .filter(|(low, high)| low.as_float() <= high.as_float())
                .map(|(low, high)| vec![low, high].into()),
            _ => kind.read(value),
        };
        let checked = checked.ok_or_else(|| {
            let (key, wanted, found) = ([path, &[name]].concat(), kind.describe(), quoted(value));
            Error::new(format!("`{}` must be {wanted}, not {found}", key.join(".")))
                .with_help("a pair `[low, high]` of such numbers is drawn from for each episode")
                .at(key)
        })?;
        params.insert(name.clone(), checked);
    }
    Ok(params)
}

/// Returns the easy values.
fn check_curriculum(root: &mut Table, environment: &Environment) -> Result<Table> {
    if root.get("curriculum").is_none_or(|written| written.as_bool() == Some(false)) {
        root.remove("curriculum");
        return Ok(Table::new());
    }
    let path = ["curriculum", "from"];
    let from = checked_params(child(root, &path)?.clone(), &path, environment)?;
    let curriculum = child(root, &path[..1])?;
    check_table(curriculum, &path[..1], Curriculum::FIELDS, &["from"])?;
    if from.is_empty() || !curriculum.contains_key("threshold") {
        return Err(Error::new("a curriculum needs `from` and `threshold`")
            .with_help(
                "write `from = { PARAMETER = EASY_VALUE }`, and the score that moves a run on",
            )
            .at(&path[..1]));
    }
    curriculum["from"] = from.clone().into();
    Ok(from)
}

fn check_map(env: &mut Table, environment: &Environment) -> Result<()> {
    match (&environment.grid, env.get("map").and_then(Value::as_str)) {
        (None, None) => {}
        (None, Some(_)) => return Err(Error::new("this environment has no map").blaming_key()),
        (Some(grid), typed) => {
            let map = grid.write(&grid.read(typed.unwrap_or(&grid.default))?);
            env.insert("map".into(), map.into());
        }
    }
    Ok(())
}

/// In the environment's order. `true` means those that vary.
fn observed(
    written: &Value,
    environment: &Environment,
    varies: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let known = || environment.params.keys().map(String::as_str);
    let named = match written {
        Value::Boolean(wanted) => {
            known().filter(|name| *wanted && varies(name)).map(Value::from).collect()
        }
        Value::Array(names) => names.clone(),
        name => vec![name.clone()],
    };
    match named.iter().find(|name| !known().any(|known| name.as_str() == Some(known))) {
        Some(name) => {
            Err(Error::new(format!("`env.observe` must list parameters, not {}", quoted(name)))
                .suggesting(name.as_str().unwrap_or_default(), known()))
        }
        None => {
            Ok(known().filter(|known| named.contains(&(*known).into())).map(String::from).collect())
        }
    }
}

pub(super) fn no_folders() -> Error {
    Error::new("a folder cannot be read from here")
        .with_help("`rollick check FILE` prints the experiment with the folder's source in it")
}
