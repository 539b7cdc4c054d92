//! Puts the engine's run files on the shelf, and holds back whatever would discard one that is not there.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{Command, Saved};
use rollick_core::{Error, link};

use super::Store;
use crate::files;
use crate::shelf::{self, Label, Place};

/// Where one run is kept. Its writes take turns.
pub(super) type Slot = Rc<Mutex<Option<Place>>>;

#[derive(Default)]
pub(super) struct Keeper {
    slot: Slot,
    /// For the run that the engine restores next.
    expected: Option<Slot>,
    /// What the engine loads next does not carry on from the present experiment.
    has_departed: bool,
    /// Counts updates, edits and changes of teaching.
    changes: u64,
    /// That count, as of the latest file that was kept or downloaded.
    safe_changes: u64,
    last_id: u32,
    waiting: BTreeMap<u32, oneshot::Sender<Rc<Saved>>>,
    /// The latest file, if it could not be kept. It outlasts an engine that halts.
    stranded: Option<Rc<Saved>>,
    /// What the user has asked for, which would discard the run.
    leaving: Option<Box<dyn FnOnce()>>,
}

impl Keeper {
    pub(super) fn expect(&mut self, place: Option<Place>) {
        self.expected = place.map(|place| Rc::new(Mutex::new(Some(place))));
    }

    pub(super) fn depart(&mut self) {
        (self.expected, self.has_departed) = (None, true);
    }

    /// The file turned out to be a sweep's.
    pub(super) fn take_expected(&mut self) -> Option<Slot> {
        self.expected.take()
    }

    pub(super) fn expect_the_same(&mut self) {
        self.expected = Some(self.slot.clone());
    }

    /// What the engine trains from here on is another run.
    pub(super) fn begin(&mut self) {
        (self.slot, self.safe_changes, self.stranded) = (Slot::default(), self.changes, None);
    }

    /// Whether the run is one that the page had before.
    pub(super) fn restore(&mut self) -> bool {
        let was_here = self.expected.is_some();
        self.slot = self.expected.take().unwrap_or_default();
        was_here
    }

    pub(super) fn note_change(&mut self) {
        self.changes += 1;
    }
}

/// The latest run file could not be put on the shelf.
#[derive(Clone)]
pub(crate) struct Unkept {
    pub(crate) cause: Error,
    /// Something is waiting for the user to download the run or give it up.
    pub(crate) is_leaving: bool,
}

impl Store {
    /// The run as it stands, or what is left of it once the engine has halted.
    pub(crate) async fn save(self) -> Option<Rc<Saved>> {
        let saved = self.ask_to_save().await;
        saved.ok().or_else(|| self.keeper.read_value().stranded.clone())
    }

    fn ask_to_save(self) -> oneshot::Receiver<Rc<Saved>> {
        let ((sender, receiver), mut keeper) = (oneshot::channel(), self.keeper.write_value());
        keeper.last_id += 1;
        let id = keeper.last_id;
        if self.is_listening() {
            keeper.waiting.insert(id, sender);
            self.send(&Command::Save { id });
        }
        receiver
    }

    /// An engine that starts over has forgotten what it was asked.
    pub(super) fn ask_again(self) {
        if !self.keeper.read_value().waiting.is_empty() {
            drop(self.ask_to_save());
        }
    }

    pub(super) fn abandon_saves(self) {
        self.keeper.write_value().waiting.clear();
        self.go_on();
    }

    /// A restart's teaching is kept at once. It takes the entry of a run that never trained, so that
    /// restarts do not fill the list.
    pub(super) fn keep_new_run(self, was_trained: bool) {
        let mut keeper = self.keeper.write_value();
        let carries_teaching = !std::mem::take(&mut keeper.has_departed) && self.is_taught();
        if was_trained || !carries_teaching {
            keeper.begin();
        }
        if carries_teaching {
            keeper.note_change();
            drop(keeper);
            self.keep_changes();
        }
    }

    /// Answers and demonstrations are worth keeping before any training.
    fn is_taught(self) -> bool {
        let teaching = &self.experiment.read_untracked().teaching;
        teaching.answers.is_some() || teaching.demonstrations.is_some()
    }

    fn has_unsaved_training(self) -> bool {
        let keeper = self.keeper.read_value();
        let has_work = self.history.read_untracked().now.steps > 0 || self.is_taught();
        has_work && keeper.changes > keeper.safe_changes && self.embed.read_untracked().is_none()
    }

    pub(super) fn keep_changes(self) {
        if self.has_unsaved_training() {
            drop(self.ask_to_save());
        }
    }

    pub(super) fn keep(self, saved: Saved) {
        let (saved, mut keeper) = (Rc::new(saved), self.keeper.write_value());
        while let Some(asker) =
            keeper.waiting.first_entry().filter(|asker| Some(*asker.key()) <= saved.id)
        {
            drop(asker.remove().send(saved.clone()));
        }
        let (slot, changes, is_latest) =
            (keeper.slot.clone(), keeper.changes, keeper.waiting.is_empty());
        drop(keeper);

        let (title, address) = untrack(|| (self.experiment.read().title(), self.address()));
        // A lesson's address opens the lesson, never one of its runs.
        let fragment = match self.course.read_untracked().is_some() {
            true => link::fragment(&self.experiment.read_untracked()),
            false => address.source,
        };
        let Saved { steps, score, ref weights_sha256, .. } = *saved;
        let label = Label { title, fragment, steps, score, weights_sha256: weights_sha256.clone() };
        let is_worth_keeping = (steps > 0 || self.is_taught()) && address.embed.is_none();
        spawn_local(async move {
            let mut place = slot.lock().await;
            if is_worth_keeping && changes > self.keeper.read_value().safe_changes {
                match shelf::write(place.as_ref(), &label, &saved.file).await {
                    Ok(written) => *place = Some(written),
                    Err(cause) => {
                        self.keeper.write_value().stranded = Some(saved);
                        let is_leaving = self.keeper.read_value().leaving.is_some();
                        return self.unkept.set(Some(Unkept { cause, is_leaving }));
                    }
                }
                self.keeper.write_value().stranded = None;
                self.unkept.set(None);
                self.shelved.notify();
            }
            self.note_safe(changes, is_latest && saved.id.is_some());
        });
    }

    fn note_safe(self, changes: u64, may_leave: bool) {
        self.keeper.update_value(|keeper| keeper.safe_changes = keeper.safe_changes.max(changes));
        if may_leave {
            self.go_on();
        }
    }

    pub(crate) async fn download_run(self) {
        let Some(saved) = self.save().await else { return };
        let (title, changes) =
            (self.experiment.read_untracked().title(), self.keeper.read_value().changes);
        match files::download(&title, ".rollick", &saved.file).await {
            Ok(true) => self.note_safe(changes, true),
            Ok(false) => {}
            Err(error) => self.refusal.set(Some(error)),
        }
    }

    /// Does what discards the run, once that is safe. A later wish replaces one that still waits.
    pub(crate) fn leave(self, then: impl FnOnce() + 'static) {
        self.keeper.write_value().leaving = Some(Box::new(then));
        if self.has_unsaved_training() && self.is_listening() {
            self.pause();
            drop(self.ask_to_save());
        } else {
            self.go_on();
        }
    }

    /// The user has gone back to the run, so what was waiting is no longer wanted.
    pub(super) fn stay(self) {
        if self.keeper.write_value().leaving.take().is_some() {
            self.unkept.write().iter_mut().for_each(|unkept| unkept.is_leaving = false);
        }
    }

    /// Does what is waiting, whether or not the run is safe.
    pub(crate) fn go_on(self) {
        let Some(then) = self.keeper.write_value().leaving.take() else { return };
        self.keeper.update_value(|keeper| keeper.safe_changes = keeper.changes);
        self.unkept.set(None);
        then();
    }
}
