//! Experiments on a user's own environment.

use std::sync::Arc;

use toml::{Table, Value};

use super::env::NAMING;
use super::observation::is_observation;
use super::preset::check_learners_name;
use super::table::{flatten, key_path, set};
use super::{Experiment, Kind, LearnerKind};
use crate::environment::Source;
use crate::{Environment, Error, Plan, Result, limits};

/// These are the parts of an experiment that an environment's defaults and presets may set.
const TASK_KEYS: [&str; 9] =
    ["steps", "env", "reward", "score", "end", "learner", "evaluation", "curriculum", "agents"];

/// Returns the environment of this source, unless its defaults or presets hold what does not belong there.
pub(super) fn environment(source: &Source) -> Result<Arc<Environment>> {
    let environment = Environment::own(source)?;
    check_tasks(&environment).map_err(|error| environment.source.blame(error))?;
    Ok(environment)
}

fn check_tasks(environment: &Environment) -> Result<()> {
    environment.presets.keys().try_for_each(|kind| check_learners_name("presets", kind))?;
    environment.caveats.keys().try_for_each(|kind| check_learners_name("caveats", kind))?;
    let presets = environment.presets.iter().map(|(kind, preset)| (vec!["presets", kind], preset));
    for (path, task) in presets.chain([(vec!["defaults"], &environment.defaults)]) {
        let takes_updates = path.get(1).is_some_and(|kind| *kind != LearnerKind::default().name());
        let belongs = |key: &str| TASK_KEYS.contains(&key) || takes_updates && key == "updates";
        let foreign = task.keys().filter(|key| !belongs(key)).map(|key| vec![key.as_str()]);
        let is_set = |key: &&str| task.get("env").and_then(|env| env.get(key)).is_some();
        let naming = NAMING.into_iter().filter(is_set).map(|key| vec!["env", key]);
        if let Some(key) = foreign.chain(naming).next().map(|key| [path, key].concat()) {
            let message = format!("`{}` does not belong in an environment", key.join("."));
            return Err(Error::new(message).at(key));
        }
    }
    Ok(())
}

impl Experiment {
    /// Its preset. A fault in that, or in its task, is shown in `env.toml`.
    pub fn of_source(source: &Source) -> Result<Self> {
        Self::of_preset(source, None)
    }

    /// Checks its baselines, and every learner's preset. This is for a source that its author has at hand: one that is
    /// stored in an experiment must open whatever its unused presets hold.
    pub fn check_presets(source: &Source) -> Result<()> {
        Self::of_source(source)?.with_own_baselines().map_err(|error| source.blame(error))?;
        Environment::own(source)?.check_mask_is_declared()?;
        for (kind, preset) in &Environment::own(source)?.presets {
            if let Some(updates) = preset.get("updates") {
                let refuse = |message: String| {
                    Err(source.blame(Error::new(message).at(["presets", kind, "updates"])))
                };
                let wanted = Kind::Whole(1, limits::UPDATES);
                if wanted.read(updates).is_none() {
                    return refuse(format!("`updates` must be {}", wanted.describe()));
                }
                if preset.contains_key("steps") {
                    return refuse("a preset can give `updates` or `steps`, but not both".into());
                }
            }
            if kind != LearnerKind::default().name() {
                Self::of_preset(source, Some(kind))?;
            }
        }
        Ok(())
    }

    /// `other` names a learner but the default one.
    fn of_preset(source: &Source, other: Option<&str>) -> Result<Self> {
        let mut written = Table::new();
        set(&mut written, &["env", "source"], Value::try_from(source).expect("it is two texts"));
        if let Some(kind) = other {
            set(&mut written, &["learner", "kind"], kind.into());
        }
        Self::checked(written, &[], None).map_err(|error| {
            if error.place.is_some() {
                return error;
            }
            let table: Table = source.toml.parse().unwrap_or_default();
            let default = LearnerKind::default().name();
            let preset = table.get("presets").and_then(|presets| presets.get(default));
            let is_in_preset =
                error.key.iter().fold(preset, |value, key| value?.get(key)).is_some();
            let home = match other.or(is_in_preset.then_some(default)) {
                Some(kind) => vec!["presets", kind],
                None => vec!["defaults"],
            };
            let key: Vec<_> = home.into_iter().map(String::from).chain(error.key.clone()).collect();
            source.blame(error.at(key))
        })
    }

    /// On another version of its environment. What differed from the old preset is kept, unless it
    /// concerns a parameter, an observation, a table or a map that is gone. The rest follows the new preset.
    pub fn with_source(&self, source: &Source) -> Result<Self> {
        Self::check_presets(source)?;
        let (old, new) = (Self::of_source(&self.environment().source)?, Self::of_source(source)?);
        let environment = new.environment();
        let mut kept = Self { edit: Vec::new(), ..self.clone() };
        (kept.env.id, kept.env.source) = (String::new(), old.env.source.clone());
        kept.env.observe.retain(|name| environment.params.contains_key(name));
        kept.env.hide.retain(|name| is_observation(&environment, name));
        kept.curriculum.from.retain(|name, _| environment.params.contains_key(name));

        let mut set = old.difference(&kept);
        set.retain(|key, _| match key.strip_prefix("env.params.") {
            Some(name) => environment.params.contains_key(name),
            None => key != "env.map" || environment.grid.is_some(),
        });
        set.retain(|key, _| {
            let noisy = key.strip_prefix("env.observation_noise.");
            noisy.is_none_or(|name| is_observation(&environment, name))
        });
        set.retain(|key, value| match key_path(key)[..] {
            ["env", "tables", name, setting] => environment.tables.get(name).is_some_and(|table| {
                setting != "columns" || value.as_array().map(Vec::len) == Some(table.columns.len())
            }),
            _ => true,
        });
        set.retain(|key, _| environment.agents.is_some() || !key.starts_with("agents"));
        // A term that was only reweighted goes on, even if the new defaults lack it.
        let is_lost = |key: &str| {
            let term = key.strip_prefix("reward.").and_then(|rest| rest.split('.').next());
            term.is_some_and(|term| {
                !new.reward.contains_key(term)
                    && set.keys().any(|changed| changed.starts_with(&format!("reward.{term}.")))
            })
        };
        let lost: Vec<_> =
            flatten(&kept.to_table()).into_iter().filter(|(key, _)| is_lost(key)).collect();
        set.extend(lost);
        Ok(Self {
            sweep: kept.sweep,
            teaching: kept.teaching,
            table_data: kept.table_data,
            ..Plan::new(new.changed(&set, &environment)?)?.experiment
        })
    }
}
