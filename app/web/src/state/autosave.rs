//! Saves the engine's run. There is one rule: a run that has trained or been taught has an entry on the
//! shelf, however it came to the page. It follows the engine's events alone, so no route can go round it.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{Event, Saved};
use rollick_core::{Experiment, Result, link};

use super::unsaved_edit::UnsavedEdit;
use super::{Embed, Engine, Library, Session, Training, halted};
use crate::browser::shelf::{self, Entry, Label};

/// What is known of the run that the engine has. The panels may be ahead of that.
#[derive(Default)]
struct Run {
    entry: Entry,
    /// The run's present settings, with its teaching.
    experiment: Option<Experiment>,
    is_trained: bool,
    /// It was loaded in an embedded page, which keeps nothing.
    is_embedded: bool,
    /// The user has trained it, taught it or taken it from the shelf.
    is_users: bool,
    /// The id of the entry that was last given a file, or opened.
    filed: Option<String>,
    /// The entry of the run that the engine is loading from the shelf.
    expected: Option<Entry>,
}

impl Run {
    fn is_taught(&self) -> bool {
        self.experiment.as_ref().is_some_and(|experiment| !experiment.teaching.is_empty())
    }

    fn has_work(&self) -> bool {
        (self.is_trained || self.is_taught()) && !self.is_embedded
    }

    /// An entry that holds only teaching goes to a run that has that too, so that restarts do not fill the list.
    fn begin(&mut self, experiment: &Experiment) {
        let teaching = experiment.teaching.folded();
        let has_same_teaching = self.is_taught()
            && self.experiment.as_ref().is_some_and(|last| teaching.includes(&last.teaching));
        if self.is_trained || !has_same_teaching {
            self.entry = Entry::default();
        }
        self.experiment = Some(Experiment { teaching, ..experiment.clone() });
        (self.is_trained, self.is_users) = (false, self.is_taught());
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Autosave {
    run: StoredValue<Run, LocalStorage>,
    experiment: ReadSignal<Experiment>,
    engine: Engine,
    session: Session,
    training: Training,
    library: Library,
}
context!(Autosave);

impl Autosave {
    pub(super) fn new(experiment: ReadSignal<Experiment>) -> Self {
        let (run, engine, session) = (StoredValue::default(), Engine::get(), Session::get());
        let (training, library, embed) = (Training::get(), Library::get(), Embed::get());
        let autosave = Self { run, experiment, engine, session, training, library };
        engine.on_event(move |event| autosave.follow(event, embed.is_on()));
        engine.on_save(move |saved| autosave.store(saved));
        autosave
    }

    pub(crate) fn entry(self) -> Entry {
        self.run.read_value().entry.clone()
    }

    /// The run's entry, unless the page has left that run for an experiment that it holds.
    pub(crate) fn open_entry(self) -> Option<Entry> {
        (!self.session.is_held.get_untracked()).then(|| self.entry())
    }

    /// Whether the user has trained the open run, taught it or taken it from the shelf.
    pub(crate) fn is_users_run(self) -> bool {
        !self.session.is_held.get() && self.run.read_value().is_users
    }

    pub(crate) fn has_unsaved_work(self) -> bool {
        self.engine.outbox(|outbox| outbox.has_unsaved()) && self.run.read_value().has_work()
    }

    /// The run that the engine has just loaded is from this entry, if from any.
    pub(crate) fn expect_run(self, entry: Option<Entry>) {
        self.run.write_value().expected = entry;
    }

    /// An edit that follows a command which discards the run is meant for the next run.
    pub(super) fn note_edit(self, wanted: &Experiment) {
        let run = self.run.read_value();
        let is_staying = run.has_work() && !self.engine.outbox(|outbox| outbox.is_leaving());
        if let Some(present) = run.experiment.as_ref().filter(|_| is_staying) {
            UnsavedEdit::of(&run.entry).note(present, wanted);
        }
    }

    /// The settings before and after an edit that the run's file lacks, since the page was reloaded first.
    pub(super) fn take_edit(self) -> Option<(Experiment, Experiment)> {
        UnsavedEdit::of(&self.entry()).take()
    }

    /// The run as it stands. It fails if the page has none, or the engine has halted.
    pub(crate) async fn save(self) -> Result<Rc<Saved>> {
        self.open_entry().ok_or_else(halted)?;
        self.engine.save().await.map_err(|_| halted())
    }

    /// Pauses, and returns once the shelf has all of the run.
    pub(crate) async fn flush(self) {
        if self.engine.outbox(|outbox| outbox.has_unsaved()) || untrack(|| self.training.is_on()) {
            self.training.pause();
            drop(self.engine.save().await);
        }
        shelf::flush().await;
    }

    /// The name that the run has in the list, for the files that are made of it.
    pub(crate) async fn name(self) -> String {
        let name = self.entry().name().await.filter(|_| self.open_entry().is_some());
        name.unwrap_or_else(|| self.experiment.read_untracked().title())
    }

    /// Downloads the open run, or what is left of it once the engine has halted.
    pub(crate) async fn download(self) -> Result<()> {
        let file = match self.save().await {
            Ok(saved) => saved.file.to_vec(),
            Err(_) => shelf::read(&self.entry().id()).await?,
        };
        let name = self.name().await;
        self.library.download(&self.entry().id(), &name, &file).await
    }

    /// Takes note of an event, and asks for a file at each point where training may rest.
    fn follow(self, event: &Event, is_embedded: bool) {
        let mut run = self.run.write_value();
        let was_users = run.is_users;
        let is_changed = match event {
            // The checkpoint that a new device goes on from may never have reached the shelf.
            Event::Loaded { .. } if self.engine.outbox(|outbox| outbox.is_recovering()) => true,
            Event::Loaded { experiment, .. } => {
                run.begin(experiment);
                run.is_embedded = is_embedded;
                let expected = run.expected.take();
                if let Some(entry) = &expected {
                    (run.entry, run.is_users, run.filed) = (entry.clone(), true, Some(entry.id()));
                    entry.note_open();
                }
                self.library.changed.notify();
                expected.is_none() && run.has_work()
            }
            Event::Restored { updates, current, .. } => {
                (run.is_trained, run.experiment) = (*updates > 0, Some(*current.clone()));
                !run.is_users
            }
            Event::Rewound { updates, current, .. } => {
                run.begin(current);
                (run.is_trained, run.is_users) = (*updates > 0, *updates > 0 || run.is_taught());
                self.library.changed.notify();
                true
            }
            Event::Edited { current, .. } => {
                run.experiment = Some(*current.clone());
                run.is_users |= run.has_work();
                true
            }
            Event::Progress(_) => {
                (run.is_trained, run.is_users) = (true, true);
                true
            }
            Event::Refused(_) => {
                UnsavedEdit::of(&run.entry).forget();
                false
            }
            Event::Paused | Event::Finished(_) => false,
            _ => return,
        };
        if run.is_users != was_users {
            self.library.changed.notify();
        }
        if is_changed {
            self.engine.mark_unsaved();
        }
        // While it trains, the engine sends files unasked. The first is asked for, so that a reload finds the run.
        let is_due = !matches!(event, Event::Progress(_)) || !was_users;
        if run.has_work() && is_due && self.engine.outbox(|outbox| outbox.needs_save()) {
            drop(self.engine.save());
        }
    }

    fn store(self, saved: Rc<Saved>) {
        let mut run = self.run.write_value();
        let Some(experiment) = run.experiment.as_ref().filter(|_| run.has_work()) else { return };
        // A file in which a fault has stopped every seed cannot train on, and the one before it can.
        let has_failed = self.session.diagnostics.read().stops.len() >= experiment.seeds as usize;
        if has_failed && run.filed == Some(run.entry.id()) {
            return;
        }
        let Saved { steps, score, weights_sha256, file, .. } = Rc::unwrap_or_clone(saved);
        let (title, fragment) = (experiment.title(), link::fragment(experiment));
        let label = Label { title, fragment, steps, score, weights_sha256, search: None };
        let (edit, settings) = (UnsavedEdit::of(&run.entry), experiment.to_toml());
        self.library.put(&run.entry, label, file.into_vec().into());
        run.filed = Some(run.entry.id());
        spawn_local(async move {
            shelf::flush().await;
            edit.note_saved(&settings);
        });
    }
}
