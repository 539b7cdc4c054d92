//! Giving a reward term another name, through the whole of a run's past.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Edit;
use super::table::key_path;
use crate::{Experiment, Plan, Result};

/// The two names trade places. So a deleted term that once had the new name stays apart from this one, and
/// renaming back restores everything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub old: String,
    pub new: String,
}

impl Rename {
    /// The terms of `before` that `after` has in the same place and with the same text, under a new name.
    pub fn between(before: &Experiment, after: &Experiment) -> Vec<Self> {
        let pairs = before.reward.iter().zip(&after.reward);
        let renamed = pairs.filter(|((old, was), (new, is))| {
            was.source() == is.source()
                && !after.reward.contains_key(*old)
                && !before.reward.contains_key(*new)
        });
        renamed.map(|((old, _), (new, _))| Self { old: old.clone(), new: new.clone() }).collect()
    }

    pub fn name<'a>(&'a self, name: &'a str) -> &'a str {
        match name {
            _ if name == self.old => &self.new,
            _ if name == self.new => &self.old,
            _ => name,
        }
    }

    /// A dotted key of a setting.
    pub fn key(&self, key: &str) -> String {
        match key_path(key)[..] {
            ["reward", name, ref rest @ ..] => {
                [&["reward", self.name(name)], rest].concat().join(".")
            }
            _ => key.into(),
        }
    }

    /// A message that quotes a present term's name.
    pub fn text(&self, text: &str) -> String {
        text.replace(&format!("`{}`", self.old), &format!("`{}`", self.new))
    }

    /// Whatever is kept by the names of terms. Its order stays.
    pub fn keys<T>(&self, terms: &mut IndexMap<String, T>) {
        *terms = terms.drain(..).map(|(name, term)| (self.name(&name).into(), term)).collect();
    }

    /// In its starting values and in every edit.
    pub fn experiment(&self, mut experiment: Experiment) -> Experiment {
        self.keys(&mut experiment.reward);
        experiment.edit.iter_mut().for_each(|edit| self.edit(edit));
        experiment
    }

    pub fn edit(&self, edit: &mut Edit) {
        edit.set = edit.set.iter().map(|(key, value)| (self.key(key), value.clone())).collect();
    }

    /// It compiles to the same operations.
    pub fn plan(&self, plan: &Plan) -> Result<Plan> {
        let experiment = self.experiment(plan.experiment.clone());
        let renamed = Plan::with_environment(experiment, plan.environment.clone())?;
        Ok(Plan { restarts: plan.restarts.clone(), ..renamed })
    }
}
