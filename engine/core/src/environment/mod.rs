//! An environment: what its `env.toml` declares, and its `env.wgsl`.

mod check;
mod codeless;
mod goal;
mod grid;
mod interface;
mod keys;
mod mask;
mod own;
mod plain_view;
mod seats;
pub mod shader;
mod table;

use std::sync::{Arc, LazyLock, OnceLock};

use indexmap::IndexMap;
use serde::Deserialize;

pub(crate) use self::check::TAKEN;
pub use self::codeless::External;
pub use self::goal::Goal;
pub use self::grid::{Cell, Grid, Map};
pub use self::mask::Allowed;
pub use self::own::{Inspection, Source, Work};
pub use self::plain_view::Plot;
pub use self::seats::{Seats, Tree};
pub use self::table::{Column, DataTable};
use crate::error::bad_toml;
use crate::scene::Bounds;
use crate::{Error, Result};

pub const TOML_FILE: &str = "env.toml";
pub const WGSL_FILE: &str = "env.wgsl";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    /// Empty for a user's own.
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    pub source: Source,
    /// Of a user's own, once its WGSL has passed inspection. No driver may see it before.
    #[serde(skip)]
    pub inspected: OnceLock<Inspection>,
    /// Those of `functions` that its WGSL defines.
    #[serde(skip)]
    defined: Vec<&'static str>,
    #[serde(rename = "interface")]
    _interface: u32,
    /// Raised whenever the dynamics change.
    #[serde(default = "first_version")]
    pub version: u32,
    pub name: String,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// It only names the columns of a log, and has no WGSL. So nothing can play in it.
    #[serde(default)]
    pub logged: bool,
    /// It is there if a host steps it, such as Python with one of Gymnasium's. It then has no WGSL either.
    pub external: Option<External>,
    /// What ends an episode before its time limit, if anything does.
    pub terminates: Option<String>,
    /// Shared WGSL modules that `env.wgsl` calls.
    #[serde(default)]
    pub uses: Vec<String>,
    /// Roughly the operations in one step. It stands in for an inspection of a built-in one.
    #[serde(default)]
    work: u32,
    #[serde(default)]
    pub shapes: Shapes,
    /// Whether `reset` lays out surroundings, which the agents of a swarm should share.
    #[serde(default)]
    pub scenery: bool,
    pub finite: Option<Finite>,
    /// It is there if several agents play each episode.
    pub agents: Option<Seats>,
    pub grid: Option<Grid>,
    pub goal: Option<Goal>,
    #[serde(default)]
    pub tables: IndexMap<String, DataTable>,
    /// Simulated time in one step.
    #[serde(default = "tenth_of_a_second")]
    pub step_seconds: f32,
    /// Simulated seconds shown in one real second.
    #[serde(default = "real_time")]
    pub playback_speed: f32,
    #[serde(default = "unit_square")]
    pub view: Bounds,
    /// The two state variables that the policy map opens with, if not the first two.
    map: Option<[String; 2]>,
    pub state: IndexMap<String, Quantity>,
    /// If it is left out, it is all of the state that is not hidden.
    #[serde(default)]
    pub observation: IndexMap<String, Quantity>,
    /// Discrete actions. An environment has either these or `controls`.
    #[serde(default)]
    pub choices: IndexMap<String, Choice>,
    /// Whether the function `allowed` says which choices can be taken in a state.
    #[serde(default)]
    pub action_mask: bool,
    /// No choice declared a key, so each was given one.
    #[serde(skip)]
    has_default_keys: bool,
    /// Continuous actions.
    #[serde(default)]
    pub controls: IndexMap<String, Control>,
    /// Measurements of the state, for expressions.
    #[serde(default)]
    pub signals: IndexMap<String, Quantity>,
    /// What the function `advise` works out for a game's baselines, which alone can read it.
    #[serde(default)]
    pub advice: IndexMap<String, Quantity>,
    #[serde(default)]
    pub vectors: IndexMap<String, Vector>,
    #[serde(default)]
    pub params: IndexMap<String, Parameter>,
    /// The part of an experiment that defines the task: time limit, reward and score.
    pub(crate) defaults: toml::Table,
    /// For each learner, the part of an experiment that trains well.
    #[serde(default)]
    pub(crate) presets: IndexMap<String, toml::Table>,
    /// For each learner that does badly here, a sentence that says how and why.
    #[serde(default)]
    pub caveats: IndexMap<String, String>,
    /// An experiment has one of these rules only if it names it.
    #[serde(default)]
    pub(crate) baseline: IndexMap<String, toml::Table>,
}

fn first_version() -> u32 {
    1
}

fn tenth_of_a_second() -> f32 {
    0.1
}

fn real_time() -> f32 {
    1.0
}

fn unit_square() -> Bounds {
    Bounds { low: [-1.0; 2], high: [1.0; 2] }
}

/// The most shapes in the drawing of one agent.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shapes {
    pub crowd: u32,
    pub focus: u32,
}

impl Default for Shapes {
    fn default() -> Self {
        Self { crowd: 4, focus: 48 }
    }
}

/// Its state, but for events, is whole numbers within their ranges, and `step` takes no chance but
/// through `choose`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finite {
    /// The most calls of `choose` in one step.
    pub draws: u32,
}

impl Finite {
    /// The ways in which one step can turn out.
    pub fn outcomes(self) -> u32 {
        4u32.pow(self.draws)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quantity {
    #[serde(default)]
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    /// The `range` as it is declared, whose ends may be infinite. Nothing is clamped to it.
    #[serde(rename = "range", default = "zero_to_one")]
    pub bounds: [f32; 2],
    /// The usual values, for plots and noise. They are the bounds, or a width of 2 if those are not finite.
    #[serde(skip)]
    pub range: [f32; 2],
    /// Stored as 0 or 1, and a condition in expressions.
    #[serde(default)]
    pub boolean: bool,
    /// Bookkeeping that expressions cannot name.
    #[serde(default)]
    pub hidden: bool,
    /// It only tells what the last step did.
    #[serde(default)]
    pub event: bool,
    /// Declares an array. Each element then becomes a quantity of its own, as `name_0`.
    count: Option<usize>,
    /// Within its WGSL struct, as `speed` or `rays[2]`.
    #[serde(skip)]
    pub access: String,
}

impl Quantity {
    pub fn is_bounded(&self) -> bool {
        self.bounds.iter().all(|end| end.is_finite())
    }

    /// How many whole numbers its range holds.
    pub fn levels(&self) -> u32 {
        (self.range[1] - self.range[0] + 1.0) as u32
    }
}

fn zero_to_one() -> [f32; 2] {
    [0.0, 1.0]
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    #[serde(default)]
    pub doc: String,
    /// A `KeyboardEvent.key`, or several with `+` between them that are held together. The choice without one is
    /// taken while no key is down.
    pub key: Option<String>,
    /// The part of the view in which a click or a touch takes it.
    pub area: Option<Bounds>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    #[serde(default)]
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    pub range: [f32; 2],
    /// The keys for the low and the high end of the range.
    pub keys: Option<[String; 2]>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vector {
    #[serde(default)]
    pub doc: String,
    #[serde(default)]
    pub unit: String,
    /// Names of two state values or signals.
    pub parts: [String; 2],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    #[serde(default)]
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
        let source = Source::new(toml, wgsl)?;
        let toml = &source.toml;
        let table: toml::Table = toml.parse().map_err(|error| bad_toml(TOML_FILE, toml, &error))?;
        check::interface(&table).map_err(|error| source.blame(error))?;
        let mut declared: Self = toml::from_str(toml).map_err(|error| {
            Error::new(error.message()).placed(TOML_FILE, toml, error.span().unwrap_or_default())
        })?;
        declared.complete().map_err(|error| source.blame(error))?;
        let mut environment = Self { id: id.into(), source, ..declared };
        environment.complete_codeless().map_err(|error| environment.source.blame(error))?;
        environment.defined = environment.defined_functions();
        environment.fit_plain_view();
        Ok(environment)
    }

    pub fn is_own(&self) -> bool {
        self.id.is_empty()
    }

    pub fn work(&self) -> Work {
        let declared =
            Work { step: self.work.into(), turns: f64::from(self.work) / 50.0, draw: 0.0 };
        self.inspected.get().map_or(declared, |inspection| inspection.work)
    }

    /// The state values that tell the states of a finite environment apart, with their places.
    pub fn lasting_state(&self) -> impl Iterator<Item = (usize, &Quantity)> {
        self.state.values().enumerate().filter(|(_, quantity)| !quantity.event)
    }

    /// Of a finite environment.
    pub fn state_count(&self) -> u64 {
        self.lasting_state().fold(1, |count, (_, next)| count.saturating_mul(next.levels().into()))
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

    pub(crate) fn check_can_delay(&self) -> Result<()> {
        if !self.action_mask {
            return Ok(());
        }
        let message = "an environment with an action mask can have no `action_delay`, since a choice \
            may no longer be allowed when it takes effect";
        Err(Error::new(message).with_help("keep the choices that wait in its state instead"))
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
