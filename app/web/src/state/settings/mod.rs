//! The experiment as the panels show it, and its changes. The engine follows once it can, and a change
//! that either of them refuses changes nothing.

mod draft;
mod drafts;
mod loading;
mod teaching;
mod unconfirmed;
mod undo;

use std::sync::Arc;

use leptos::prelude::*;
use rollick_core::experiment::{Data, Effect, Rename};
use rollick_core::message::{Command, Event};
use rollick_core::{Environment, Error, Experiment, Plan, Result, Table, Value};

pub(crate) use self::draft::Draft;
pub(crate) use self::drafts::Drafts;
use self::unconfirmed::{Change, Delivery, Refused, Unconfirmed};
use self::undo::{Step, Undo};
use super::session::at_outset;
use super::{Autosave, Engine, Phase, Refusal, Session, Training};
use crate::reactive::Emitter;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) experiment: ReadSignal<Experiment>,
    /// Its readers hear only of another environment, and not of every edit.
    pub(crate) environment: Memo<Arc<Environment>>,
    pub(crate) undo: Undo,
    set_experiment: WriteSignal<Experiment>,
    unconfirmed: StoredValue<Unconfirmed>,
    /// The panels follow the engine's edits: an experiment's own, or those still on their way at a refusal.
    follows_engine: StoredValue<bool>,
    /// The ages of the checkpoints from before the first stop since the latest edit.
    sound_checkpoints: StoredValue<Option<Vec<u32>>>,
    edits: Emitter<Experiment>,
    changes: Emitter<()>,
    drafts: Drafts,
    refusal: Refusal,
    autosave: Autosave,
    engine: Engine,
    session: Session,
    training: Training,
}
context!(Settings);

impl Settings {
    pub(super) fn new(experiment: ReadSignal<Experiment>, set: WriteSignal<Experiment>) -> Self {
        let settings = Self {
            experiment,
            environment: Memo::new_with_compare(
                move |_| experiment.read().environment(),
                |a, b| a.map(Arc::as_ptr) != b.map(Arc::as_ptr),
            ),
            set_experiment: set,
            unconfirmed: StoredValue::default(),
            follows_engine: StoredValue::default(),
            sound_checkpoints: StoredValue::default(),
            edits: Emitter::new(),
            changes: Emitter::new(),
            undo: Drafts::get().undo,
            drafts: Drafts::get(),
            refusal: Refusal::get(),
            autosave: Autosave::get(),
            engine: Engine::get(),
            session: Session::get(),
            training: Training::get(),
        };
        settings.session.on_event(move |event| settings.follow(event));
        settings
    }

    /// The listener gets the wanted experiment of each edit, while `experiment` is still the one before.
    pub(crate) fn on_edit(self, listener: impl Fn(Experiment) + 'static) {
        self.edits.listen(listener);
    }

    /// The listener is called whenever the user moves on: by an edit, a restart or another experiment.
    pub(crate) fn on_change(self, listener: impl Fn() + 'static) {
        self.changes.listen(move |()| listener());
    }

    /// What the page has said about the experiment before no longer holds.
    pub(crate) fn announce_change(self) {
        self.refusal.set(None);
        self.changes.emit(());
    }

    /// Changes the value at a dotted key.
    pub(crate) fn set(self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(|experiment| experiment.with(key, value))
    }

    /// Changes the experiment to what `edit` makes of it.
    pub(crate) fn edit(self, edit: impl FnOnce(Experiment) -> Result<Experiment>) -> Result<()> {
        self.change(edit(self.experiment.get_untracked())?)
    }

    /// Training goes on under the new settings, or starts over if they need that. The present
    /// teaching and rows stay, whatever `wanted` holds, so that no form can lose them.
    pub(crate) fn change(self, wanted: Experiment) -> Result<()> {
        let Experiment { teaching, table_data, .. } = self.experiment.get_untracked();
        let table_data = wanted.table_data.with(&table_data);
        self.replace(Experiment { teaching, table_data, ..wanted }, Step::Edit)
    }

    pub(crate) fn undo(self) {
        self.undo.back().into_iter().for_each(|wanted| self.switch_to(wanted));
    }

    pub(crate) fn redo(self) {
        self.undo.forward().into_iter().for_each(|wanted| self.switch_to(wanted));
    }

    /// Whether an edit would take the run back to before the fault that has stopped it.
    pub(crate) fn can_roll_back(self) -> bool {
        self.rollback().is_some()
    }

    /// There is no rollback while any seed still trains, since going back would lose its progress.
    fn rollback(self) -> Option<Delivery> {
        let stops = self.session.diagnostics.read().stops.len();
        let sound = self.sound_checkpoints.get_value()?;
        if stops < self.experiment.read().seeds as usize || self.engine.phase.get() != Phase::Ready
        {
            return None;
        }
        let age = sound.into_iter().rfind(|age| self.session.checkpoints.read().contains(age));
        age.map(Delivery::Rollback).or((self.session.steps() == 0).then_some(Delivery::Load))
    }

    fn replace(self, wanted: Experiment, step: Step) -> Result<()> {
        let wanted = Experiment { sweep: Table::new(), presets: Table::new(), ..wanted };
        let wanted = Plan::new(wanted)?.experiment;
        check_same_reading(&self.experiment.read_untracked().data, &wanted.data)?;
        if wanted != *self.experiment.read_untracked() {
            self.undo.remember(step);
            self.drafts.carry_over(&wanted);
            self.switch_to(wanted);
        }
        Ok(())
    }

    fn switch_to(self, wanted: Experiment) {
        let present = self.experiment.get_untracked();
        let plan = |of: &Experiment| Plan::new(of.clone()).expect("experiments are checked");
        let (effect, _) = plan(&present).change_to(&plan(&wanted));
        // An edit leaves the engine's answers as they are.
        let restarts = effect == Effect::Restart
            || wanted.teaching.answers != present.teaching.answers
            || !wanted.edit.is_empty();
        let only_names =
            effect == Effect::Nothing || !Rename::between(&present, &wanted).is_empty();
        self.announce_change();
        self.edits.emit(wanted.clone());
        let lacks_log = restarts && self.engine.lacks_log(&wanted.data);
        if self.session.is_held.get_untracked() || wanted.lacks_rows() || lacks_log {
            return self.load_or_hold(wanted);
        }
        let delivery = if restarts {
            Delivery::Load
        } else if only_names {
            Delivery::Edit
        } else {
            let rollback = untrack(|| self.rollback());
            self.sound_checkpoints.set_value(None);
            rollback.unwrap_or(Delivery::Edit)
        };
        if !self.engine.is_listening() {
            return self.load(wanted);
        }
        let change = Change { before: present, wanted: wanted.clone(), delivery };
        self.unconfirmed.write_value().push(change);
        match delivery {
            Delivery::Load => return self.load(wanted),
            Delivery::Rollback(updates) => self.session.send(Command::Rewind { updates }),
            _ => {}
        }
        // The experiment's own edits are still to come after a change of names.
        if !only_names {
            self.follows_engine.set_value(false);
        }
        self.set_experiment.set(wanted.clone());
        self.autosave.note_edit(&wanted);
        self.session.send(Command::Edit(Box::new(wanted)));
        // The pace follows `steps`.
        self.training.resume();
    }

    fn follow(self, event: &Event) {
        let is_loading = || self.engine.outbox(|outbox| outbox.loading()).is_some();
        match event {
            Event::Loaded { experiment, .. } => {
                self.sound_checkpoints.set_value(None);
                self.confirm(&at_outset(experiment));
            }
            Event::Restored { edits_made, current, .. } => {
                let running = self.session.running;
                let Some(edits) = running.read().as_ref().map(|it| it.record.edit.len()) else {
                    return;
                };
                // The panels may already show what is loaded next.
                if !is_loading() {
                    self.show(current, *edits_made < edits);
                }
                let unsaved = self.autosave.take_edit().filter(|_| !is_loading());
                let postponed = self.unconfirmed.write_value().take_postponed();
                let postponed = postponed.map(|change| (change.before, change.wanted));
                for (before, wanted) in unsaved.into_iter().chain(postponed) {
                    self.refusal.set(self.edit(|it| it.with_changes(&before, &wanted)).err());
                }
                self.training.resume();
            }
            Event::Edited { current, .. } => {
                self.confirm(current);
                if self.follows_engine.get_value() {
                    self.show(current, true);
                }
            }
            Event::Rewound { current, .. } => {
                self.sound_checkpoints.set_value(None);
                // The panels keep following, since an edit may be waiting behind the rewind.
                if !self.unconfirmed.read_value().has_rollback() && !is_loading() {
                    self.show(current, true);
                }
            }
            // The engine tells of a stop before any checkpoint that holds it.
            Event::Stopped { .. } => self.sound_checkpoints.update_value(|sound| {
                sound.get_or_insert_with(|| self.session.checkpoints.get());
            }),
            Event::DeviceLost { .. } => self.follows_engine.set_value(true),
            Event::Refused(error) => self.take_back(error.clone()),
            _ => {}
        }
    }

    fn show(self, experiment: &Experiment, follows_engine: bool) {
        self.follows_engine.set_value(follows_engine);
        self.set_experiment.set(experiment.clone());
    }

    fn confirm(self, current: &Experiment) {
        let kept = self.unconfirmed.write_value().confirm(current);
        kept.into_iter().for_each(|kept| self.set_experiment.set(kept));
    }

    /// The engine has refused a command and goes on with what it had, so the panels go back to that.
    fn take_back(self, mut error: Error) {
        let (present, running) = (self.experiment.get(), self.session.running.get());
        let refused = self.unconfirmed.write_value().refuse(&present, running.is_some());
        match (refused, running) {
            (Refused::Superseded, _) => return,
            (Refused::Other, Some(running)) => self.show(&running.current, true),
            (Refused::Other, None) => self.hold(present),
            (Refused::Change(change, later), _) => {
                let Change { mut before, wanted, .. } = *change;
                if before.teaching.answers == wanted.teaching.answers {
                    before.teaching.answers = present.teaching.answers;
                }
                self.show(&before, true);
                self.undo.forget(|it| *it == wanted || later.iter().any(|one| one.wanted == *it));
                self.undo.forget_idle();
                for Change { before, wanted, .. } in &later {
                    if let Err(other) = self.teach(|it| it.with_changes(before, wanted)) {
                        let loss =
                            format!("(a later change went with it, since {})", other.message);
                        error = error.followed_by(&loss);
                    }
                }
            }
        }
        self.refusal.set(Some(error));
    }
}

/// A log's hash stands for one way of reading its file, so the log that is held would not follow such a change.
fn check_same_reading(present: &Data, wanted: &Data) -> Result<()> {
    let reading = Data { file: present.file.clone(), hold_out: present.hold_out, ..wanted.clone() };
    if wanted.sha256.is_empty() || wanted.sha256 != present.sha256 || reading == *present {
        return Ok(());
    }
    Err(Error::new("this would read the log in another way")
        .with_help("use “Change the columns”, under Log in the Learner panel"))
}
