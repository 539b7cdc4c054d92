//! Decides what is kept. There is one rule: a run that has trained or been taught has an entry on the
//! shelf, however it came to the page. It follows the engine's events alone, so no route can go round it.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{Event, Saved};
use rollick_core::{Error, Experiment, Result, link};

use super::Store;
use crate::files;
use crate::shelf::{self, Entry, Kept, Label};

/// Deleted runs stay in memory to be brought back: the latest, and earlier ones within this many bytes.
const MOST_DELETED_BYTES: u64 = 256 << 20;

/// What is known of the run that the engine has. The panels may be ahead of that.
#[derive(Default)]
pub(super) struct Keeper {
    entry: Entry,
    /// Its present settings, with its teaching.
    experiment: Option<Experiment>,
    is_trained: bool,
    /// It was loaded in an embedded view, which keeps nothing.
    is_embedded: bool,
    /// The user has trained it, taught it or taken it from the shelf.
    pub(super) is_users: bool,
    /// The id of the entry that was last given a file, or opened.
    filed: Option<String>,
    /// That of the run which the engine is loading from the shelf.
    expected: Option<Entry>,
    /// The oldest first.
    deleted: Vec<(Kept, Vec<u8>)>,
    /// What closes the page, while a run would be lost by that.
    leaving: Option<Box<dyn FnOnce()>>,
}

impl Keeper {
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

/// Runs that storage has refused, and that the user has not downloaded.
#[derive(Clone)]
pub(crate) struct Unkept {
    /// Of the newest, as is the cause.
    pub(crate) name: String,
    pub(crate) cause: Error,
    pub(crate) others: usize,
    /// The page is waiting for the user to download them or give them up.
    pub(crate) is_leaving: bool,
}

impl Store {
    pub(crate) fn open_entry(self) -> Entry {
        self.keeper.read_value().entry.clone()
    }

    /// The run that the engine has just loaded is from this entry, if from any.
    pub(super) fn expect_run(self, entry: Option<Entry>) {
        self.keeper.write_value().expected = entry;
    }

    /// Takes note of an event, and asks for a file at each point where training may rest.
    pub(super) fn follow_run(self, event: &Event, is_recovery: bool) {
        let mut keeper = self.keeper.write_value();
        let was_users = keeper.is_users;
        let is_changed = match event {
            // Its checkpoint may never have reached the shelf.
            Event::Loaded { .. } if is_recovery => true,
            Event::Loaded { experiment, .. } => {
                keeper.begin(experiment);
                keeper.is_embedded = self.embed.read_untracked().is_some();
                let expected = keeper.expected.take();
                if let Some(entry) = &expected {
                    (keeper.entry, keeper.is_users) = (entry.clone(), true);
                    keeper.filed = Some(entry.id());
                    entry.note_open();
                }
                self.shelved.notify();
                expected.is_none() && keeper.has_work()
            }
            Event::Restored { updates, current, .. } => {
                (keeper.is_trained, keeper.experiment) = (*updates > 0, Some(*current.clone()));
                !keeper.is_users
            }
            Event::Rewound { updates, current, .. } => {
                keeper.begin(current);
                (keeper.is_trained, keeper.is_users) =
                    (*updates > 0, *updates > 0 || keeper.is_taught());
                self.shelved.notify();
                true
            }
            Event::Edited { current, .. } => {
                keeper.experiment = Some(*current.clone());
                keeper.is_users |= keeper.has_work();
                true
            }
            Event::Progress(_) => {
                (keeper.is_trained, keeper.is_users) = (true, true);
                true
            }
            Event::Paused | Event::Finished(_) | Event::Refused(_) => false,
            _ => return,
        };
        let (has_work, is_users) = (keeper.has_work(), keeper.is_users);
        drop(keeper);
        if is_users != was_users {
            self.shelved.notify();
        }
        if is_changed {
            self.outbox.write_value().note_change();
        }
        // While it trains, the engine sends files unasked. The first is asked for, so that a reload finds the run.
        let is_due = !matches!(event, Event::Progress(_)) || !was_users;
        if has_work && is_due && self.outbox.read_value().needs_save() {
            drop(self.ask_to_save());
        }
    }

    pub(super) fn keep(self, saved: Rc<Saved>) {
        let keeper = self.keeper.read_value();
        let Some(experiment) = keeper.experiment.as_ref().filter(|_| keeper.has_work()) else {
            return;
        };
        // A file in which a fault has stopped every seed cannot train on, and the one before it can.
        let has_failed = self.remarks.read_untracked().stops.len() >= experiment.seeds as usize;
        let entry = keeper.entry.clone();
        if has_failed && keeper.filed == Some(entry.id()) {
            return;
        }
        let Saved { steps, score, weights_sha256, file, .. } = Rc::unwrap_or_clone(saved);
        let (title, fragment) = (experiment.title(), link::fragment(experiment));
        let label = Label { title, fragment, steps, score, weights_sha256, search: None };
        drop(keeper);
        self.shelve(&entry, label, file.into_vec().into());
        self.keeper.write_value().filed = Some(entry.id());
    }

    /// Puts the latest file of a run, a sweep or a search on the shelf.
    pub(super) fn shelve(self, entry: &Entry, label: Label, file: Rc<Vec<u8>>) {
        entry.put(label, None, file);
        entry.note_open();
        spawn_local(self.flush_shelf());
    }

    pub(super) fn note_open(self, entry: &Entry) {
        entry.note_open();
        self.shelved.notify();
    }

    async fn flush_shelf(self) {
        shelf::flush().await;
        self.note_shelf();
    }

    /// The shelf has changed.
    pub(crate) fn note_shelf(self) {
        let (at_risk, is_leaving) = (shelf::at_risk(), self.keeper.read_value().leaving.is_some());
        self.unkept.set(at_risk.first().map(|(kept, cause)| Unkept {
            name: kept.name(),
            cause: cause.clone(),
            others: at_risk.len() - 1,
            is_leaving,
        }));
        self.shelved.notify();
        if at_risk.is_empty() {
            self.go_on();
        }
    }

    /// The run as it stands, unless the page has none or the engine has halted.
    pub(crate) async fn save(self) -> Option<Rc<Saved>> {
        match self.is_held.get_untracked() {
            true => None,
            false => self.ask_to_save().await.ok(),
        }
    }

    /// Pauses, and returns once the shelf has all of the run.
    pub(super) async fn settle(self) {
        if self.outbox.read_value().has_unsaved() || self.training.get_untracked() {
            self.pause();
            drop(self.ask_to_save().await);
        }
        shelf::flush().await;
    }

    /// The name that the run has in the list, for the files that are made of it.
    pub(crate) async fn run_name(self) -> String {
        let name = self.open_entry().name().await.filter(|_| !self.is_held.get_untracked());
        name.unwrap_or_else(|| self.experiment.read_untracked().title())
    }

    pub(crate) async fn download_kept(self, id: &str, name: &str, file: &[u8]) -> Result<()> {
        if files::download(name, ".rollick", file).await? {
            shelf::note_downloaded(id);
            self.note_shelf();
        }
        Ok(())
    }

    /// The open run, or what is left of it once the engine has halted.
    pub(crate) async fn download_run(self) {
        let download = async {
            let file = match self.save().await {
                Some(saved) => saved.file.to_vec(),
                None => shelf::read(&self.open_entry().id()).await?,
            };
            let name = self.run_name().await;
            self.download_kept(&self.open_entry().id(), &name, &file).await
        };
        self.refusal.set(download.await.err());
    }

    /// The newest run that storage has refused.
    pub(crate) async fn download_unkept(self) {
        let Some((kept, _)) = shelf::at_risk().into_iter().next() else { return };
        if kept.id == self.open_entry().id() && !self.is_held.get_untracked() {
            return self.download_run().await;
        }
        let download = async {
            self.download_kept(&kept.id, &kept.name(), &shelf::read(&kept.id).await?).await
        };
        self.refusal.set(download.await.err());
    }

    /// A run that is open stays so, and gets a new entry if it changes again.
    pub(crate) async fn delete_kept(self, kept: Kept) -> Result<()> {
        let found = shelf::open(&kept.id).await;
        shelf::remove(&kept.id).await?;
        // One that cannot be read can still be deleted.
        if let Ok((_, label, file)) = found {
            let deleted = &mut self.keeper.write_value().deleted;
            let bytes = |all: &[(Kept, Vec<u8>)]| all.iter().map(|it| it.0.bytes).sum::<u64>();
            while !deleted.is_empty() && bytes(deleted) + kept.bytes > MOST_DELETED_BYTES {
                deleted.remove(0);
            }
            deleted.push((Kept { label, ..kept }, file));
        }
        // There may now be room for what storage refused.
        shelf::flush().await;
        Ok(())
    }

    /// The name of the run that `undo_delete` brings back.
    pub(crate) fn last_deleted(self) -> Option<String> {
        self.keeper.read_value().deleted.last().map(|(kept, _)| kept.name())
    }

    pub(crate) async fn undo_delete(self) {
        shelf::flush().await;
        let Some((kept, file)) = self.keeper.write_value().deleted.pop() else { return };
        let open = self.open_entries().into_iter().find(|entry| entry.id() == kept.id);
        let entry = match open {
            // It has changed since, and that newer file is in memory under the same id.
            Some(_) if !shelf::is_stored(&kept.id) => Entry::default(),
            Some(open) => open,
            None => Entry::at(kept.place()),
        };
        entry.put(kept.label, kept.name, file.into());
        self.flush_shelf().await;
    }

    pub(super) fn open_entries(self) -> Vec<Entry> {
        let run = Some(self.open_entry()).filter(|_| !self.is_held.get_untracked());
        self.study_entries().chain(run).collect()
    }

    /// Whether closing the page now would lose more than the last seconds of training that is under way.
    pub(crate) fn would_lose_work(self) -> bool {
        let is_unsaved =
            self.outbox.read_value().has_unsaved() && self.keeper.read_value().has_work();
        let is_busy = self.training.get_untracked() || untrack(|| self.study.is_busy());
        !shelf::at_risk().is_empty() || !is_busy && (is_unsaved || shelf::is_writing())
    }

    /// Does what closes the page, once every run is stored, downloaded or given up.
    pub(crate) fn leave(self, then: impl FnOnce() + 'static) {
        spawn_local(async move {
            self.settle().await;
            self.keeper.write_value().leaving = Some(Box::new(then));
            self.note_shelf();
        });
    }

    /// The user has gone back to work, so the page is not to close after all.
    pub(super) fn stay(self) {
        if self.keeper.write_value().leaving.take().is_some() {
            self.unkept.write().iter_mut().for_each(|unkept| unkept.is_leaving = false);
        }
    }

    /// Closes the page if that is waiting, whether or not every run is safe.
    pub(crate) fn go_on(self) {
        let leaving = self.keeper.write_value().leaving.take();
        leaving.into_iter().for_each(|then| then());
    }
}
