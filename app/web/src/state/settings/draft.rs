//! Text that was typed into a panel and is not in the experiment, since it is unfinished or has a fault.

use rollick_core::experiment::Rename;
use rollick_core::{Error, Experiment};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// The key is a setting's dotted one, `WORLD` or `TOML`.
    pub(super) key: String,
    pub(crate) text: String,
    pub(crate) fault: Option<Error>,
    /// The experiment's title and the value that it was typed over. It is shown only where both hold.
    title: String,
    over: Option<String>,
}

impl Draft {
    pub(crate) const WORLD: &str = "env.source";
    pub(crate) const TOML: &str = "toml";

    pub(super) fn new(key: &str, text: String, fault: Option<Error>, on: &Experiment) -> Self {
        Self { key: key.into(), text, fault, title: on.title(), over: value_at(on, key) }
    }

    /// An experiment has one draft at most for each key, whatever that was typed over.
    pub(super) fn is_at(&self, key: &str, experiment: &Experiment) -> bool {
        self.key == key && self.title == experiment.title()
    }

    pub(super) fn belongs_to(&self, experiment: &Experiment) -> bool {
        self.title == experiment.title() && self.over == value_at(experiment, &self.key)
    }

    /// The same draft once an edit has made `new` of `old`, unless that has replaced its value.
    pub(super) fn carried(mut self, old: &Experiment, new: &Experiment) -> Option<Self> {
        if !self.belongs_to(old) {
            return Some(self);
        }
        for rename in Rename::between(old, new) {
            self.key = rename.key(&self.key);
        }
        Some(Self { title: new.title(), ..self }).filter(|draft| draft.belongs_to(new))
    }

    pub(super) fn subject(&self) -> String {
        match self.key.as_str() {
            Self::WORLD => "the world's code".into(),
            Self::TOML => "the TOML panel".into(),
            key => format!("“{key}”"),
        }
    }
}

fn value_at(experiment: &Experiment, key: &str) -> Option<String> {
    if key == Draft::WORLD {
        let environment = experiment.environment();
        return Some(environment.source.toml.clone() + &environment.source.wgsl);
    }
    experiment.get(key).map(|value| value.to_string())
}
