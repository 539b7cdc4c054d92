//! The curves of an earlier run, kept to compare with.

use leptos::prelude::*;

use crate::state::{History, Session, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Pinned {
    /// The run's title, and its curves.
    pub(super) run: RwSignal<Option<(String, History)>>,
    session: Session,
    settings: Settings,
}
context!(Pinned);

impl Pinned {
    pub(crate) fn new() -> Self {
        Self { run: RwSignal::default(), session: Session::get(), settings: Settings::get() }
    }

    pub(crate) fn is_set(self) -> bool {
        self.run.read().is_some()
    }

    /// Keeps the curves as they stand, in place of any that were pinned.
    pub(crate) fn pin(self) {
        let title = self.settings.experiment.read_untracked().title();
        self.run.set(Some((title, self.session.history.get_untracked())));
    }

    pub(crate) fn clear(self) {
        self.run.set(None);
    }
}
