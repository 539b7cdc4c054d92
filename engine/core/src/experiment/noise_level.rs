//! The value of `env.observation_noise`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::observation::names_of;
use super::table::key_path;
use super::{Env, Param};
use crate::Environment;
use crate::environment::Quantity;

const NONE: Param = Param::Fixed(0.0);

/// Each level is a share of half an observation's range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NoiseLevels {
    All(Param),
    /// An observation that it leaves out has no noise.
    Each(IndexMap<String, Param>),
}

impl NoiseLevels {
    pub const NONE: Self = Self::All(NONE);

    pub fn of(&self, observation: (&String, &Quantity)) -> Param {
        match self {
            Self::All(level) => *level,
            Self::Each(levels) => {
                *names_of(observation).iter().find_map(|name| levels.get(*name)).unwrap_or(&NONE)
            }
        }
    }

    fn all(&self) -> Vec<Param> {
        match self {
            Self::All(level) => vec![*level],
            Self::Each(levels) => levels.values().copied().collect(),
        }
    }

    /// The level of the noisiest observation.
    pub fn highest(&self) -> Param {
        let higher = |a: Param, b: Param| if b.bounds()[1] > a.bounds()[1] { b } else { a };
        self.all().into_iter().fold(NONE, higher)
    }

    pub fn is_noisy(&self) -> bool {
        self.highest() != NONE
    }

    /// Whether any level is drawn for each episode.
    pub fn is_drawn(&self) -> bool {
        self.all().into_iter().any(Param::is_drawn)
    }

    /// The names that this gives a level to, and that the table of `other` leaves out.
    pub(super) fn dropped_in(&self, other: &Self, of: &Env) -> Vec<String> {
        let Self::Each(theirs) = other else { return Vec::new() };
        let mut names = match self {
            Self::All(NONE) => Vec::new(),
            Self::All(_) => (of.environment().iter())
                .flat_map(|environment| environment.observation.iter().flat_map(names_of))
                .map(String::from)
                .collect(),
            Self::Each(ours) => ours.keys().cloned().collect(),
        };
        names.retain(|name| !theirs.contains_key(name));
        names
    }
}

/// If `key` sets one observation's level, one level for all becomes a table first, so that the others keep it.
pub(super) fn spread_for(key: &str, root: &mut Table, environment: &Environment) {
    let ["env", "observation_noise", named] = key_path(key)[..] else { return };
    let level = root.get_mut("env").and_then(|env| env.get_mut("observation_noise"));
    let Some(level) = level.filter(|level| !level.is_table()) else { return };
    // An array keeps its one name, unless one of its elements is to differ from the rest.
    let all = || environment.observation.iter().map(names_of);
    let split = all().find(|[element, _]| *element == named).map(|[_, array]| array);
    let names = all().map(|[element, array]| if Some(array) == split { element } else { array });
    *level = Value::Table(names.map(|name| (name.into(), level.clone())).collect());
}
