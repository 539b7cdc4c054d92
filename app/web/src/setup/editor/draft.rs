//! The text of a world that is being edited, and its way into the experiment.

use std::time::Duration;

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::environment::Source;
use rollick_core::{Environment, Error, Result};

use super::File;
use super::inspection::inspect;
use crate::store::{Phase, Store};

/// Of typing, before the text is checked.
const PAUSE: Duration = Duration::from_millis(600);

#[derive(Clone, PartialEq)]
pub(super) enum Verdict {
    /// The text is the experiment's.
    Taken,
    Checking,
    /// It waits until the engine has compiled the one before.
    Passed(Source),
    Faulty(Error),
}

/// It lasts as long as the page, so that closing the editor loses nothing.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    store: Store,
    pub(super) text: RwSignal<Source>,
    pub(super) verdict: RwSignal<Verdict>,
    /// The latest source that was checked, if Safari will refuse it, with the cause.
    pub(super) unportable: RwSignal<Option<(Source, Error)>>,
    /// The experiment's source, as far as the draft has heard. Any other comes from elsewhere.
    known: StoredValue<Source>,
    /// The text is the user's work, and not a copy of the experiment's.
    is_typed: StoredValue<bool>,
    timer: StoredValue<Option<TimeoutHandle>>,
    check: StoredValue<Option<AbortHandle>>,
}

impl Draft {
    pub(super) fn follow(store: Store) -> Self {
        let source = Memo::new(move |_| store.environment().source.clone());
        let draft = Self {
            store,
            text: RwSignal::new(source.get_untracked()),
            verdict: RwSignal::new(Verdict::Taken),
            unportable: RwSignal::default(),
            known: StoredValue::new(source.get_untracked()),
            is_typed: StoredValue::default(),
            timer: StoredValue::default(),
            check: StoredValue::default(),
        };
        Effect::watch(
            move || (source.get(), store.refusal.get()),
            move |(source, refusal), _, _| untrack(|| draft.hear(source, refusal.as_ref())),
            true,
        );
        Effect::new(move || {
            if let Verdict::Passed(source) = draft.verdict.get()
                && !matches!(*store.phase.read(), Phase::Compiling { .. })
            {
                draft.settle(untrack(|| draft.submit(source)));
            }
        });
        draft
    }

    pub(super) fn write(self, file: File, text: String) {
        self.cancel();
        file.replace(&mut self.text.write(), text);
        self.is_typed.set_value(true);
        self.verdict.set(Verdict::Checking);
        self.timer.set_value(set_timeout_with_handle(move || self.check(), PAUSE).ok());
    }

    /// Goes back to the experiment's text.
    pub(super) fn revert(self) {
        self.cancel();
        self.is_typed.set_value(false);
        self.text.set(self.known.get_value());
        self.verdict.set(Verdict::Taken);
    }

    pub(super) fn check(self) {
        self.cancel();
        let text = self.text.get_untracked();
        let source = match Source::new(&text.toml, &text.wgsl) {
            Ok(source) if source != *self.known.read_value() => source,
            checked => return self.settle(checked.map(drop)),
        };
        self.verdict.set(Verdict::Checking);
        let (check, handle) = abortable(async move {
            let found = inspect(&source).await;
            let found = found.map(|found| found.unportable.map(|cause| (source.clone(), cause)));
            self.unportable.set(found.clone().ok().flatten());
            self.verdict.set(found.map_or_else(Verdict::Faulty, |_| Verdict::Passed(source)));
        });
        self.check.set_value(Some(handle));
        spawn_local(async move { _ = check.await });
    }

    /// No answer about an earlier text arrives after this.
    fn cancel(self) {
        self.timer.write_value().take().inspect(|timer| timer.clear());
        self.check.write_value().take().inspect(|check| check.abort());
    }

    fn settle(self, outcome: Result<()>) {
        self.verdict.set(outcome.map_or_else(Verdict::Faulty, |()| Verdict::Taken));
    }

    fn submit(self, source: Source) -> Result<()> {
        let mut wanted = self.store.experiment.read().with_source(&source)?;
        if let Some(built_in) = Environment::all().iter().find(|known| known.source == source) {
            (wanted.env.id, wanted.env.source) = (built_in.id.clone(), None);
        }
        self.store.change(wanted)?;
        self.known.set_value(source);
        Ok(())
    }

    /// A source that the engine refuses leaves the experiment again, but stays in the draft.
    fn hear(self, source: &Source, refusal: Option<&Error>) {
        let before = std::mem::replace(&mut *self.known.write_value(), source.clone());
        let has_changed = before != *source;
        let is_taken_back = has_changed && refusal.is_some() && self.is_typed.get_value();
        if has_changed && !is_taken_back {
            self.revert();
        }
        let is_about_text = |error: &&Error| {
            let text = self.text.read();
            is_taken_back && *text == before
                || File::ALL.iter().any(|file| file.holds(error, &text))
        };
        if let Some(error) = refusal.filter(is_about_text)
            && *self.verdict.read() == Verdict::Taken
        {
            self.verdict.set(Verdict::Faulty(error.clone()));
        }
    }
}
