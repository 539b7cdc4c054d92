//! The text of a world that is being edited, and its way into the experiment.

use std::time::Duration;

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::environment::Source;
use rollick_core::{Environment, Error, Plan, Result, Table};

use super::File;
use crate::browser::exporter::inspect;
use crate::state::{self, Drafts, Engine, Refusal, Settings};

/// Of typing, before the text is checked.
const PAUSE: Duration = Duration::from_millis(600);
const KEY: &str = state::Draft::WORLD;

#[derive(Clone, PartialEq)]
pub(super) enum Verdict {
    /// The text is the experiment's.
    Taken,
    Checking,
    /// It waits until the engine has compiled the one before.
    Passed(Source),
    Faulty(Error),
}

/// What the settings and the drafts have of the world.
#[derive(Clone, PartialEq)]
struct Stored {
    source: Source,
    /// The user's text, if it is not that, with its fault once it has been checked.
    typed: Option<(Source, Option<Error>)>,
    refusal: Option<Error>,
}

/// It lasts as long as the page, so that text is checked and applied while the editor is closed.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    settings: Settings,
    drafts: Drafts,
    pub(super) text: RwSignal<Source>,
    pub(super) verdict: RwSignal<Verdict>,
    /// The latest source that was checked, if Safari will refuse it, with the cause.
    pub(super) unportable: RwSignal<Option<(Source, Error)>>,
    /// The latest source that went from here into the experiment.
    submitted: StoredValue<Option<Source>>,
    timer: StoredValue<Option<TimeoutHandle>>,
    check: StoredValue<Option<AbortHandle>>,
}

impl Draft {
    pub(super) fn follow() -> Self {
        let (engine, refusal) = (Engine::get(), Refusal::get());
        let (settings, drafts) = (Settings::get(), Drafts::get());
        let source = Memo::new(move |_| settings.environment.get().source.clone());
        let (text, verdict) =
            (RwSignal::new(source.get_untracked()), RwSignal::new(Verdict::Taken));
        let (unportable, submitted, timer, check) = Default::default();
        let draft = Self { settings, drafts, text, verdict, unportable, submitted, timer, check };
        let stored = Memo::new(move |_| Stored {
            source: source.get(),
            typed: drafts.at(KEY).and_then(|typed| Some((decode(&typed.text)?, typed.fault))),
            refusal: refusal.error(),
        });
        let hear = move |now: &Stored, before: Option<&Stored>| untrack(|| draft.hear(now, before));
        Effect::watch(move || stored.get(), move |now, before, _| hear(now, before), true);
        Effect::new(move || {
            if let Verdict::Passed(source) = draft.verdict.get()
                && !engine.is_compiling()
            {
                untrack(|| draft.settle(|| draft.submit(source)));
            }
        });
        draft
    }

    pub(super) fn write(self, file: File, text: String) {
        file.replace(&mut self.text.write(), text);
        let text = self.text.get_untracked();
        match text == self.applied() {
            true => self.drafts.cancel(KEY),
            false => self.drafts.set(KEY, encode(&text), None),
        }
    }

    /// Goes back to the experiment's text.
    pub(super) fn revert(self) {
        self.drafts.discard(KEY);
    }

    fn applied(self) -> Source {
        self.settings.environment.get_untracked().source.clone()
    }

    pub(super) fn check(self) {
        self.cancel();
        let text = self.text.get_untracked();
        let source = match Source::new(&text.toml, &text.wgsl) {
            Ok(source) if source != self.applied() => source,
            checked => return self.settle(|| checked.map(drop)),
        };
        self.verdict.set(Verdict::Checking);
        let (check, handle) = abortable(async move {
            let found = inspect(&source).await;
            let found = found.map(|found| found.unportable.map(|cause| (source.clone(), cause)));
            self.unportable.set(found.clone().ok().flatten());
            match found {
                Ok(_) => self.verdict.set(Verdict::Passed(source)),
                Err(fault) => self.settle(|| Err(fault)),
            }
        });
        self.check.set_value(Some(handle));
        spawn_local(async move { _ = check.await });
    }

    /// No answer about an earlier text arrives after this.
    fn cancel(self) {
        self.timer.write_value().take().inspect(|timer| timer.clear());
        self.check.write_value().take().inspect(|check| check.abort());
    }

    fn settle(self, apply: impl FnOnce() -> Result<()>) {
        let outcome = self.drafts.apply(KEY, |_| apply());
        self.verdict.set(outcome.map_or_else(Verdict::Faulty, |()| Verdict::Taken));
    }

    fn submit(self, source: Source) -> Result<()> {
        let mut wanted = self.settings.experiment.read().with_source(&source)?;
        if let Some(built_in) = Environment::all().iter().find(|known| known.source == source) {
            (wanted.env.id, wanted.env.source) = (built_in.id.clone(), None);
        }
        if !wanted.lacks_start() {
            let way_out =
                "forget your answers under Reward, or start from random weights under Learner";
            Plan::new(wanted.clone())?
                .check_teaching()
                .map_err(|unfit| unfit.with_help(way_out))?;
        }
        self.settings.change(wanted)?;
        self.submitted.set_value(Some(source));
        Ok(())
    }

    fn hear(self, now: &Stored, before: Option<&Stored>) {
        let mut typed = now.typed.clone();
        match (before, &now.refusal) {
            // A source that the engine refuses leaves the experiment again, and is a draft once more.
            (Some(before), Some(refusal))
                if before.source != now.source
                    && self.submitted.read_value().as_ref() == Some(&before.source) =>
            {
                let refused = || (before.source.clone(), Some(refusal.clone()));
                let (text, fault) = typed.insert(before.typed.clone().unwrap_or_else(refused));
                self.drafts.set(KEY, encode(text), fault.clone());
            }
            (Some(before), _) if typed.is_some() && before.typed == typed => return,
            _ => {}
        }
        self.cancel();
        let is_about_source =
            |error: &Error| File::ALL.iter().any(|file| file.holds(error, &now.source));
        let (text, verdict) = match typed {
            Some((text, fault)) => (text, fault.map_or(Verdict::Checking, Verdict::Faulty)),
            None => {
                let fault = now.refusal.clone().filter(is_about_source);
                (now.source.clone(), fault.map_or(Verdict::Taken, Verdict::Faulty))
            }
        };
        if verdict == Verdict::Checking {
            self.timer.set_value(set_timeout_with_handle(move || self.check(), PAUSE).ok());
        }
        self.text.set(text);
        self.verdict.set(verdict);
    }
}

/// Both files are one draft, since they are checked and applied together.
fn encode(source: &Source) -> String {
    Table::try_from(source).expect("it is two texts").to_string()
}

fn decode(text: &str) -> Option<Source> {
    text.parse::<Table>().ok()?.try_into().ok()
}
