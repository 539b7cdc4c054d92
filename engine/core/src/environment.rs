//! An environment: what its `env.toml` declares, and its `env.wgsl`.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::scene::Bounds;
use crate::{Error, Result};

/// The version of the functions and names that `env.wgsl` is written against.
const INTERFACE: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    pub wgsl: String,
    interface: u32,
    /// Raised whenever the dynamics change.
    pub version: u32,
    pub name: String,
    pub summary: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// What ends an episode before its time limit, if anything does.
    pub terminates: Option<String>,
    /// Shared WGSL modules that `env.wgsl` calls.
    #[serde(default)]
    pub uses: Vec<String>,
    /// Simulated time in one step.
    pub step_seconds: f32,
    /// Simulated seconds shown in one real second.
    #[serde(default = "real_time")]
    pub playback_speed: f32,
    pub view: Bounds,
    /// The two state variables that the policy map opens with, if not the first two.
    map: Option<[String; 2]>,
    pub state: IndexMap<String, Quantity>,
    pub observation: IndexMap<String, Quantity>,
    /// Discrete actions. An environment has either these or `controls`.
    #[serde(default)]
    pub choices: IndexMap<String, Choice>,
    /// Continuous actions.
    #[serde(default)]
    pub controls: IndexMap<String, Control>,
    /// Measurements of the state, for expressions.
    pub signals: IndexMap<String, Quantity>,
    #[serde(default)]
    pub vectors: IndexMap<String, Vector>,
    pub params: IndexMap<String, Parameter>,
    /// The part of an experiment that defines the task: time limit, reward and score.
    pub(crate) defaults: toml::Table,
    /// For each learner, the part of an experiment that trains well.
    pub(crate) presets: IndexMap<String, toml::Table>,
}

fn real_time() -> f32 {
    1.0
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quantity {
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    /// The usual values, for plots. Nothing is clamped to it.
    #[serde(default = "zero_to_one")]
    pub range: [f32; 2],
    /// Stored as 0 or 1, and a condition in expressions.
    #[serde(default)]
    pub boolean: bool,
    /// Bookkeeping that expressions cannot name.
    #[serde(default)]
    pub hidden: bool,
}

fn zero_to_one() -> [f32; 2] {
    [0.0, 1.0]
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub doc: String,
    /// A `KeyboardEvent.key`. The choice without one is taken while no key is down.
    pub key: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    pub range: [f32; 2],
    /// The keys for the low and the high end of the range.
    pub keys: [String; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vector {
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    /// Names of two state values or signals.
    pub parts: [String; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    /// The values that are allowed.
    pub range: [f64; 2],
    pub default: f64,
}

static BUILT_IN: LazyLock<Vec<Arc<Environment>>> = LazyLock::new(|| {
    rollick_shaders::environments()
        .map(|folder| Environment::new(folder.id, folder.toml, folder.wgsl))
        .map(|environment| Arc::new(environment.expect("built-in environments are tested")))
        .collect()
});

impl Environment {
    pub fn new(id: &str, toml: &str, wgsl: &str) -> Result<Self> {
        let declared: Self = toml::from_str(toml).map_err(|error| {
            Error::new(error.message()).placed("env.toml", toml, error.span().unwrap_or_default())
        })?;
        if declared.interface != INTERFACE {
            return Err(Error::new(format!("`{id}` needs another version of Rollick")));
        }
        if declared.choices.is_empty() == declared.controls.is_empty() {
            return Err(Error::new(format!("`{id}` needs either `choices` or `controls`")));
        }
        Ok(Self { id: id.into(), wgsl: wgsl.into(), ..declared })
    }

    pub fn all() -> &'static [Arc<Self>] {
        &BUILT_IN
    }

    /// By id or alias, in any letter case.
    pub fn find(id: &str) -> Result<Arc<Self>> {
        let answers = |environment: &&Arc<Self>| {
            let mut names = environment.aliases.iter().chain([&environment.id]);
            names.any(|name| name.eq_ignore_ascii_case(id.trim()))
        };
        Self::all().iter().find(answers).cloned().ok_or_else(|| {
            Error::new(format!("unknown environment `{id}`"))
                .suggesting(id, Self::all().iter().map(|known| known.id.as_str()))
        })
    }

    pub fn is_discrete(&self) -> bool {
        self.controls.is_empty()
    }

    /// How many numbers a policy gives: a logit for each choice, or a mean for each control.
    pub fn policy_outputs(&self) -> usize {
        self.choices.len() + self.controls.len()
    }

    /// How many numbers an action has.
    pub fn action_width(&self) -> usize {
        self.controls.len().max(1)
    }

    pub fn check_state(&self, state: &[f32]) -> Result<()> {
        check_numbers("a state", state, self.state.keys())
    }

    /// A choice's number, or a value for each control. Controls may lie outside their bounds.
    pub fn check_action(&self, action: &[f32]) -> Result<()> {
        let choices = self.choices.len();
        match action {
            _ if !self.is_discrete() => check_numbers("an action", action, self.controls.keys()),
            [choice] if choice.fract() == 0.0 && (0.0..choices as f32).contains(choice) => Ok(()),
            _ => Err(Error::new(format!(
                "an action must be a whole number from 0 to {}",
                choices - 1
            ))),
        }
    }

    /// The state variables across and up a policy map.
    pub fn map_axes(&self) -> [usize; 2] {
        let named = |axis: usize| self.state.get_index_of(&self.map.as_ref()?[axis]);
        [0, 1].map(|axis| named(axis).unwrap_or(axis.min(self.state.len() - 1)))
    }

    /// Steps to show in one real second.
    pub fn steps_per_second(&self) -> f32 {
        self.playback_speed / self.step_seconds
    }
}

fn check_numbers<'a>(
    what: &str,
    numbers: &[f32],
    names: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let names: Vec<_> = names.map(String::as_str).collect();
    if numbers.len() == names.len() && numbers.iter().all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(Error::new(format!("{what} must be a finite number for each of: {}", names.join(", "))))
}
