//! The ways in which an experiment or a run comes to the page. None discards unsaved training, and
//! none starts heavy work unasked.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::Command;
use rollick_core::{Error, Experiment, Result, Table, gallery, link};
use web_sys::File;

use super::editing::Gap;
use super::{News, Phase, Store};
use crate::address::{self, Address};
use crate::files::{self, Contents};
use crate::shelf::{self, Kept};

impl Store {
    /// Starts over with another experiment, paused.
    pub(crate) fn open(self, experiment: Experiment) {
        self.move_on(Contents::Experiment(experiment.into()), || {});
    }

    pub(crate) fn open_file(self, file: File) {
        spawn_local(async move {
            match files::read(&file.name(), &file).await {
                Ok(contents) => self.move_on(contents, || {}),
                Err(error) => self.refusal.set(Some(error)),
            }
        });
    }

    pub(crate) fn open_link(self, text: &str) -> Result<()> {
        link::read(text, &[]).map(|experiment| self.open(experiment))
    }

    /// Further training replaces it on the shelf.
    pub(crate) fn open_kept(self, kept: Kept, trains: bool) {
        // It may be the very run that is being left, so it is read once that is kept.
        self.leave(move || {
            spawn_local(async move {
                let newest =
                    shelf::list().await.into_iter().flatten().find(|other| other.id == kept.id);
                match shelf::read(&kept.id).await {
                    Ok(file) => self.move_on(Contents::Run(file), move || {
                        self.keeper.write_value().expect(newest.as_ref().map(Kept::place));
                        let trains = trains && !shelf::is_sweep(&kept);
                        // So that a reload finds it again. A run file's path may have gone stale.
                        let address = Address { embed: None, source: kept.label.fragment };
                        self.visited.set(address.run_path().is_none().then_some(address.source));
                        if trains {
                            self.train();
                        }
                    }),
                    Err(error) => self.refusal.set(Some(error)),
                }
            })
        });
    }

    /// The address has changed to this already.
    pub(crate) fn visit(self, address: Address) {
        let arrive = move |address: &Address| {
            self.embed.set(address.embed.clone());
            self.visited.set(Some(address.source.clone()));
        };
        // A run that is under way is still kept under its own address.
        if self.running.read_untracked().is_none() {
            arrive(&address);
            self.hold(self.experiment.get_untracked());
        }
        spawn_local(async move {
            let contents = match address.run_path() {
                Some(path) => files::fetch(&path).await,
                None if address.source.is_empty() => {
                    Ok(Contents::Experiment(gallery::first().into()))
                }
                None => link::read(&address.source, &[])
                    .map(|experiment| Contents::Experiment(experiment.into())),
            };
            match contents {
                _ if address != Address::current() => {}
                Err(error) => self.refuse(error),
                Ok(contents) => self.leave(move || {
                    self.take(contents);
                    arrive(&address);
                    self.course
                        .write()
                        .iter_mut()
                        .for_each(|course| course.fragment = address.source.clone());
                    self.offer_to_resume(address);
                }),
            }
        });
    }

    /// Back returns to what the page has now.
    fn move_on(self, contents: Contents, then: impl FnOnce() + 'static) {
        self.leave(move || {
            address::leave_behind(&untrack(|| self.address()));
            self.take(contents);
            then();
        });
    }

    /// Something else is about to be loaded.
    pub(super) fn depart(self) {
        if self.running.read_untracked().is_some() {
            self.remember(Gap::Departure);
        }
        self.note_change();
        if self.training.get_untracked() {
            self.pause();
        }
        self.keeper.write_value().depart();
    }

    fn take(self, contents: Contents) {
        self.depart();
        match &contents {
            Contents::Experiment(experiment) => self.take_sweep(experiment),
            Contents::Run(_) => self.edit_sweep(|draft| *draft = Default::default()),
        }
        match contents {
            Contents::Experiment(experiment) if experiment.lesson.is_some() => {
                self.begin_course(*experiment);
            }
            Contents::Experiment(experiment) => {
                self.course.set(None);
                // Unlike the panels, the address keeps its edits.
                self.visited.set(Some(link::fragment(&experiment)));
                self.load_or_hold(*experiment);
            }
            Contents::Run(file) => {
                self.course.set(None);
                self.start(Command::Open(file.into()));
            }
        }
    }

    /// The newest run that was trained at this address, or at a bare address the newest of all.
    fn offer_to_resume(self, address: Address) {
        spawn_local(async move {
            let mut kept = shelf::list().await.into_iter().flatten();
            let found = kept
                .find(|kept| address.source.is_empty() || kept.label.fragment == address.source);
            self.resumable.set(found.filter(|_| address.embed.is_none()));
        });
    }

    /// The user has moved on from what the address opened, and from what was said about it.
    pub(super) fn note_change(self) {
        self.stay();
        self.visited.set(None);
        self.refusal.set(None);
        self.resumable.set(None);
        self.recovered_at.set(None);
        self.finished.set(None);
        self.study.news.maybe_update(|news| news.take_if(|news| *news != News::SetUp).is_some());
    }

    /// Training that is under way goes on from the start.
    pub(super) fn load(self, experiment: Experiment) {
        let command = self.adopt(experiment);
        self.start(command);
    }

    /// One that lacks what it starts from waits in the panels, where it can be given that.
    pub(super) fn load_or_hold(self, experiment: Experiment) {
        let waits = experiment.is_heavy() || experiment.lacks_start();
        if waits { self.hold(experiment) } else { self.load(experiment) }
    }

    /// Shows an experiment in the panels, and returns what loads it.
    fn adopt(self, experiment: Experiment) -> Command {
        let experiment = Experiment { sweep: Table::new(), presets: Table::new(), ..experiment };
        self.follows_engine.set_value(!experiment.edit.is_empty());
        self.experiment.set(at_outset(&experiment));
        Command::Load(experiment.into())
    }

    fn hold(self, experiment: Experiment) {
        self.pause();
        self.pending.set_value(Some(self.adopt(experiment)));
        self.is_held.set(true);
        self.running.set(None);
        self.forget_training();
    }

    pub(super) fn start(self, command: Command) {
        self.pending.set_value(Some(command));
        self.release();
        self.resume();
    }

    /// Sends what loads the experiment, if that is still to do and the engine listens.
    pub(super) fn release(self) {
        self.is_held.set(false);
        let pending = self.pending.write_value().take_if(|_| self.is_listening());
        if let Some(command) = pending {
            self.phase.set(Phase::Compiling { done: 0, total: 0 });
            self.send(&command);
        }
    }

    /// The engine goes on with what it had, so the panels go back to that.
    pub(super) fn refuse(self, error: Error) {
        match self.running.get_untracked() {
            Some(running) => {
                self.follows_engine.set_value(true);
                self.experiment.set(running.current);
            }
            None => self.hold(self.experiment.get_untracked()),
        }
        self.refusal.set(Some(error));
    }

    /// The experiment with its edits, made or to come.
    pub(crate) fn record(self) -> Experiment {
        match (&*self.pending.read_value(), &*self.running.read()) {
            (Some(Command::Load(experiment)), _) => Experiment::clone(experiment),
            (_, Some(running)) if !running.record.edit.is_empty() => running.record.clone(),
            _ => self.experiment.get(),
        }
    }
}

/// A record's starting values, with every answer that it comes to.
pub(super) fn at_outset(record: &Experiment) -> Experiment {
    Experiment { edit: Vec::new(), teaching: record.teaching.folded(), ..record.clone() }
}
