//! The `[baseline.NAME]` tables: rules that act in the place of a policy, for it to be compared with.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::{Table, Value};

use super::Experiment;
use super::field::Kind::{Expressions, Number};
use super::field::{check_table, quoted, settings};
use super::resolve::check_name;
use super::table::{child, merge};
use crate::expr::{self, Lowering, Name, Program, Type};
use crate::{Environment, Error, Plan, Result, limits};

settings! {
    /// How a baseline acts on what the policy would see.
    pub struct Rule {
        /// A choice's number, or a list with one expression for each control.
        #[serde(serialize_with = "write_action", deserialize_with = "read_action")]
        action: Vec<String> = Vec::new(), Expressions, Nothing;
    } + {
        /// The action reads these by name. They are data, so another value needs no compile.
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        constants: IndexMap<String, f64>,
    }
}

fn write_action<S: Serializer>(
    action: &[String],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    match action {
        [only] => only.serialize(serializer),
        list => list.serialize(serializer),
    }
}

fn read_action<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Written {
        One(String),
        List(Vec<String>),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::One(only) => vec![only],
        Written::List(list) => list,
    })
}

/// A baseline without an `action` is layered over the environment's own of that name.
pub(super) fn check(table: &mut Table, environment: &Environment) -> Result<()> {
    let names: Vec<_> = child(table, &["baseline"])?.keys().cloned().collect();
    for (index, name) in names.iter().enumerate() {
        let path = ["baseline", name];
        let refuse = |message: String| Error::new(message).at(path).blaming_key();
        if index == limits::BASELINES {
            return Err(refuse(format!("there can be at most {} baselines", limits::BASELINES)));
        }
        check_name("baseline", &path)?;
        match &mut table["baseline"][name] {
            Value::Boolean(false) => {
                return Err(refuse(format!("there is no baseline `{name}` to remove")));
            }
            wanted @ Value::Boolean(true) => *wanted = Table::new().into(),
            written if name == "action" && !written.is_table() => {
                return Err(refuse("`action` must be in a named baseline".into())
                    .with_help("put it under a heading such as `[baseline.mine]`"));
            }
            _ => {}
        }
        let rule = child(table, &path)?;
        if let Some(own) = environment.baseline.get(name).filter(|_| !rule.contains_key("action")) {
            let written = std::mem::replace(rule, own.clone());
            merge(rule, written);
        }
        check_table(rule, &path, Rule::FIELDS, &["constants"])?;
        if !rule.contains_key("action") {
            let own = environment.baseline.keys().map(String::as_str);
            return Err(
                refuse(format!("baseline `{name}` needs an `action`")).suggesting(name, own)
            );
        }
        check_constants(child(table, &["baseline", name, "constants"])?, name)?;
    }
    Ok(())
}

fn check_constants(constants: &mut Table, baseline: &str) -> Result<()> {
    let wanted = Number(-1e9, 1e9);
    for (index, (name, value)) in constants.iter_mut().enumerate() {
        let refuse = |message| Error::new(message).at(["baseline", baseline, "constants", name]);
        if index == limits::CONSTANTS {
            let message = format!("a baseline can have at most {} constants", limits::CONSTANTS);
            return Err(refuse(message).blaming_key());
        }
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word {
            let message = "a constant's name must be a letter, and then letters, digits or `_`";
            return Err(refuse(message.into()).blaming_key());
        }
        *value = wanted.read(value).ok_or_else(|| {
            refuse(format!("`{name}` must be {}, not {}", wanted.describe(), quoted(value)))
        })?;
    }
    Ok(())
}

impl Plan {
    /// What the expressions of this rule can read.
    pub fn rule_names(&self, rule: &Rule) -> Vec<Name> {
        expr::rule_names(&self.environment, &self.observation_names(), rule.constants.keys())
    }

    /// The program has an output for each number of the action. Errors call the baseline `name`.
    pub fn compile_rule(&self, name: &str, rule: &Rule) -> Result<Program> {
        let (names, controls) = (self.rule_names(rule), &self.environment.controls);
        let is_taken =
            |constant: &&String| names.iter().filter(|it| it.name == **constant).count() > 1;
        if let Some(constant) = rule.constants.keys().find(is_taken) {
            return Err(Error::new(format!("`{constant}` already means something in a baseline"))
                .with_help("give the constant another name")
                .at(["baseline", name, "constants", constant])
                .blaming_key());
        }
        if rule.action.len() != self.environment.action_width() {
            let wanted = match Vec::from_iter(controls.keys().map(String::as_str)).join(", ") {
                none if none.is_empty() => "one expression, for the number of its choice".into(),
                all => format!("one expression for each of: {all}"),
            };
            let error = Error::new(format!("baseline `{name}` needs {wanted}"));
            return Err(error.at(["baseline", name, "action"]));
        }
        let mut lowering = Lowering::new(&names);
        for (index, text) in rule.action.iter().enumerate() {
            let place = index.to_string();
            let mut key = vec!["baseline", name, "action"];
            key.extend((controls.len() > 1).then_some(place.as_str()));
            let lower = |lowering: &mut Lowering| {
                lowering.scalar(text, Type::Number).map_err(|error| self.unseen(error, name))
            };
            lowering.output(&key, format!("baseline `{name}`"), lower)?;
        }
        if self.environment.agents.is_some() && lowering.program.slots > 0 {
            let error =
                Error::new(format!("in a game, baseline `{name}` cannot remember earlier steps"));
            return Err(error
                .with_help("leave out functions such as `prev`")
                .at(["baseline", name, "action"]));
        }
        Ok(lowering.program)
    }

    /// Explains an unknown name that is hidden, or that a reward could read.
    fn unseen(&self, error: Error, baseline: &str) -> Error {
        let is_unknown = |name: &str| error.message == format!("unknown name `{name}`");
        if let Some(name) = self.environment.observation.keys().find(|name| is_unknown(name)) {
            let (cause, help) = (
                format!("`env.hide` hides `{name}`, so it cannot be read"),
                format!(
                    "a baseline sees only what the policy does: stop hiding `{name}`, or put a rule without it in the place of `{baseline}`"
                ),
            );
            let hidden = Error::new(cause).with_help(help);
            return error.within.clone().into_iter().fold(hidden, Error::spanning);
        }
        let is_blamed = |name: &Name| is_unknown(&name.name);
        if !expr::names(&self.environment).iter().any(is_blamed) {
            return error;
        }
        let mut seen = self.rule_names(&Rule::default());
        seen.retain(|name| name.group == expr::Group::Observation);
        let seen = Vec::from_iter(seen.into_iter().map(|name| name.name)).join(", ");
        error.with_help(format!("a baseline reads only what the policy sees: {seen}"))
    }

    pub(super) fn check_baselines(&self) -> Result<()> {
        let mut all = self.experiment.baseline.iter();
        all.try_for_each(|(name, rule)| self.compile_rule(name, rule).map(drop))
    }
}

impl Experiment {
    /// The names of the environment's own baselines that it lacks.
    pub fn unused_baselines(&self) -> Vec<String> {
        let own = self.environment();
        own.baseline.keys().filter(|name| !self.baseline.contains_key(*name)).cloned().collect()
    }

    /// A checked copy that also has the environment's own baselines.
    pub fn with_own_baselines(&self) -> Result<Self> {
        let add = |with: Self, name: &String| with.with(&format!("baseline.{name}"), true);
        self.unused_baselines().iter().try_fold(self.clone(), add)
    }

    /// The rule of one of its baselines, or else of one of its environment's.
    pub fn rule(&self, name: &str) -> Result<Rule> {
        let unused = self.unused_baselines();
        match self.baseline.get(name) {
            Some(rule) => Ok(rule.clone()),
            None if unused.iter().any(|own| own == name) => {
                self.with(&format!("baseline.{name}"), true)?.rule(name)
            }
            None => Err(Error::new(format!("there is no baseline `{name}`"))
                .suggesting(name, self.baseline.keys().chain(&unused).map(String::as_str))),
        }
    }
}
