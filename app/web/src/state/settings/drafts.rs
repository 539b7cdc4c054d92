//! The drafts of every text field. They outlast their panel and a reload, and Undo steps through them.

use leptos::prelude::*;
use rollick_core::{Error, Experiment, Result};

use super::{Draft, Step, Undo};
use crate::browser::WebStorage;

const STORAGE_KEY: &str = "rollick.drafts";

#[derive(Clone, Copy)]
pub(crate) struct Drafts {
    all: RwSignal<Vec<Draft>>,
    experiment: ReadSignal<Experiment>,
    pub(super) undo: Undo,
}
context!(Drafts);

impl Drafts {
    /// It begins with the drafts that the tab had before it was reloaded.
    pub(in crate::state) fn new(experiment: ReadSignal<Experiment>) -> Self {
        let all = RwSignal::new(WebStorage::Session.read(STORAGE_KEY).unwrap_or_default());
        let store = |all: &Vec<Draft>| WebStorage::Session.write(STORAGE_KEY, all);
        Effect::watch(move || all.get(), move |all, _, _| store(all), false);
        Self { all, experiment, undo: Undo::new(experiment, all) }
    }

    pub(crate) fn at(self, key: &str) -> Option<Draft> {
        let all = self.all.read();
        all.iter().find(|it| it.key == key && it.belongs_to(&self.experiment.read())).cloned()
    }

    /// Where there are drafts, as in "“score.expr” and the world's code".
    pub(crate) fn in_words(self) -> Option<String> {
        let all = self.all.read();
        let shown = all.iter().filter(|draft| draft.belongs_to(&self.experiment.read()));
        let subjects: Vec<_> = shown.map(Draft::subject).collect();
        (!subjects.is_empty()).then(|| subjects.join(" and "))
    }

    /// All the typing in one field is one step of Undo.
    pub(crate) fn set(self, key: &str, text: String, fault: Option<Error>) {
        if untrack(|| self.at(key)).is_none() {
            self.undo.remember(Step::Edit);
        }
        self.put(key, text, fault);
    }

    /// Removes a draft as if it had never been typed.
    pub(crate) fn cancel(self, key: &str) {
        self.remove(key);
        self.undo.forget_idle();
    }

    /// Removes a draft so that Undo brings it back.
    pub(crate) fn discard(self, key: &str) {
        self.undo.remember(Step::Edit);
        self.cancel(key);
    }

    /// If `apply` refuses the text, the draft stays with that fault.
    pub(crate) fn apply(self, key: &str, apply: impl FnOnce(&str) -> Result<()>) -> Result<()> {
        let Some(Draft { text, .. }) = untrack(|| self.at(key)) else { return Ok(()) };
        self.remove(key);
        let outcome = apply(&text);
        match &outcome {
            Ok(()) => self.undo.forget_idle(),
            Err(fault) => self.put(key, text, Some(fault.clone())),
        }
        outcome
    }

    /// Call this before the experiment becomes `wanted`.
    pub(super) fn carry_over(self, wanted: &Experiment) {
        let (present, all) = (self.experiment.read_untracked(), self.all.get_untracked());
        self.all.set(all.into_iter().filter_map(|one| one.carried(&present, wanted)).collect());
    }

    fn remove(self, key: &str) {
        self.all.write().retain(|draft| !draft.is_at(key, &self.experiment.read_untracked()));
    }

    fn put(self, key: &str, text: String, fault: Option<Error>) {
        let (experiment, mut all) = (self.experiment.read_untracked(), self.all.write());
        let draft = Draft::new(key, text, fault, &experiment);
        match all.iter_mut().find(|old| old.is_at(key, &experiment)) {
            Some(old) => *old = draft,
            None => all.push(draft),
        }
    }
}
