//! Text that was typed into a panel and is not in the experiment, since it is unfinished or has a fault.
//! It outlasts its panel and a reload, and Undo steps through it.

use leptos::prelude::*;
use rollick_core::experiment::Rename;
use rollick_core::{Error, Experiment, Result};
use serde::{Deserialize, Serialize};

use super::Store;
use super::editing::Gap;
use crate::web_storage::WebStorage;

const STORAGE_KEY: &str = "rollick.drafts";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// A setting's dotted key, `WORLD` or `TOML`.
    key: String,
    pub(crate) text: String,
    pub(crate) fault: Option<Error>,
    /// The experiment's title and the value that it was typed over. It is shown only where both hold.
    title: String,
    over: Option<String>,
}

impl Draft {
    pub(crate) const WORLD: &str = "env.source";
    pub(crate) const TOML: &str = "toml";

    fn belongs_to(&self, experiment: &Experiment) -> bool {
        self.title == experiment.title() && self.over == value_at(experiment, &self.key)
    }

    /// The same draft once an edit has made `new` of `old`, unless that has replaced its value.
    fn carried(mut self, old: &Experiment, new: &Experiment) -> Option<Self> {
        if !self.belongs_to(old) {
            return Some(self);
        }
        for rename in Rename::between(old, new) {
            self.key = rename.key(&self.key);
        }
        Some(Self { title: new.title(), ..self }).filter(|draft| draft.belongs_to(new))
    }

    fn subject(&self) -> String {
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

/// Those that the tab had before it was reloaded. They are stored again at each change.
pub(super) fn stored() -> RwSignal<Vec<Draft>> {
    let drafts = RwSignal::new(WebStorage::Session.read(STORAGE_KEY).unwrap_or_default());
    let keep = |all: &Vec<Draft>| WebStorage::Session.write(STORAGE_KEY, all);
    Effect::watch(move || drafts.get(), move |all, _, _| keep(all), false);
    drafts
}

impl Store {
    pub(crate) fn draft(self, key: &str) -> Option<Draft> {
        let drafts = self.drafts.read();
        let mut found = drafts.iter().filter(|draft| draft.key == key);
        found.find(|draft| draft.belongs_to(&self.experiment.read())).cloned()
    }

    /// Where there are drafts, as in "“score.expr” and the world's code".
    pub(crate) fn drafts_in_words(self) -> Option<String> {
        let drafts = self.drafts.read();
        let shown = drafts.iter().filter(|draft| draft.belongs_to(&self.experiment.read()));
        let subjects: Vec<_> = shown.map(Draft::subject).collect();
        (!subjects.is_empty()).then(|| subjects.join(" and "))
    }

    /// All the typing in one field is one step of Undo.
    pub(crate) fn set_draft(self, key: &str, text: String, fault: Option<Error>) {
        if untrack(|| self.draft(key)).is_none() {
            self.remember(Gap::Edit);
        }
        self.put_draft(key, text, fault);
    }

    /// As if it had never been typed.
    pub(crate) fn cancel_draft(self, key: &str) {
        self.take_draft(key);
        self.forget_idle_stops();
    }

    /// Undo brings it back.
    pub(crate) fn discard_draft(self, key: &str) {
        self.remember(Gap::Edit);
        self.cancel_draft(key);
    }

    /// If `apply` refuses it, the draft stays with that fault.
    pub(crate) fn apply_draft(
        self,
        key: &str,
        apply: impl FnOnce(&str) -> Result<()>,
    ) -> Result<()> {
        let Some(Draft { text, .. }) = untrack(|| self.draft(key)) else { return Ok(()) };
        self.take_draft(key);
        let outcome = apply(&text);
        match &outcome {
            Ok(()) => self.forget_idle_stops(),
            Err(fault) => self.put_draft(key, text, Some(fault.clone())),
        }
        outcome
    }

    /// Call before the experiment becomes `wanted`.
    pub(super) fn carry_drafts(self, wanted: &Experiment) {
        let (present, drafts) = (self.experiment.read_untracked(), self.drafts.get_untracked());
        self.drafts
            .set(drafts.into_iter().filter_map(|one| one.carried(&present, wanted)).collect());
    }

    fn take_draft(self, key: &str) {
        let title = self.experiment.read_untracked().title();
        self.drafts.write().retain(|draft| draft.key != key || draft.title != title);
    }

    fn put_draft(self, key: &str, text: String, fault: Option<Error>) {
        let experiment = self.experiment.read_untracked();
        let (title, over) = (experiment.title(), value_at(&experiment, key));
        let (draft, mut all) =
            (Draft { key: key.into(), text, fault, title, over }, self.drafts.write());
        match all.iter_mut().find(|old| old.key == key && old.title == draft.title) {
            Some(old) => *old = draft,
            None => all.push(draft),
        }
    }
}
