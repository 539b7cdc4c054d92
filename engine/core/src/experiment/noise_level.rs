//! The value of `env.observation_noise`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Param;
use super::observation::names_of;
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

    /// The observations that this has a level for by name, and `other` has not.
    pub(super) fn dropped_in<'a>(&'a self, other: &Self) -> Vec<&'a String> {
        match (self, other) {
            (Self::Each(ours), Self::Each(theirs)) => {
                ours.keys().filter(|name| !theirs.contains_key(*name)).collect()
            }
            _ => Vec::new(),
        }
    }
}
