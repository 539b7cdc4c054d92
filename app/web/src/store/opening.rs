//! The ways in which an experiment or a run comes to the page. What the engine refuses changes nothing,
//! and none starts heavy work unasked.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{Command, Event, SweepEvent};
use rollick_core::search::SearchState;
use rollick_core::{Error, Experiment, Result, Table, gallery, link};
use web_sys::File;

use super::editing::Gap;
use super::{News, Phase, Store};
use crate::address::{self, Address};
use crate::files::{self, Contents};
use crate::shelf::{self, Entry, Kept};

/// What comes with a file from the shelf.
pub(super) struct Shelved {
    pub(super) entry: Entry,
    pub(super) search: Option<SearchState>,
}

impl Store {
    /// Starts over with another experiment, paused.
    pub(crate) fn open(self, experiment: Experiment) {
        self.let_back_return();
        self.take(experiment);
    }

    pub(crate) fn open_file(self, file: File) {
        spawn_local(async move {
            match files::read(&file.name(), &file).await {
                Ok(contents) => self.open_contents(contents),
                Err(error) => self.refusal.set(Some(error)),
            }
        });
    }

    pub(crate) async fn open_link(self, text: &str) -> Result<()> {
        match address::run_url(text) {
            Some(url) => self.open_contents(files::fetch(&url).await?),
            None => self.open(link::read(text, &[])?),
        }
        Ok(())
    }

    fn open_contents(self, contents: Contents) {
        match contents {
            Contents::Experiment(experiment) => self.open(*experiment),
            Contents::Run(file) => self.open_run(Command::Open(file.into()), None, move |opened| {
                self.take_sweep(opened);
            }),
        }
    }

    /// Further training replaces it on the shelf. To resume is to train on, beside any sweep that is set up.
    pub(crate) fn open_kept(self, kept: Kept, resumes: bool) {
        spawn_local(async move {
            // It may be the very run that is open, so it is read once that is kept.
            if self.open_entry().id() == kept.id {
                self.settle().await;
            }
            let (entry, label, file) = match shelf::open(&kept.id).await {
                Ok(found) => found,
                Err(error) => {
                    self.shelved.notify();
                    return self.refusal.set(Some(error));
                }
            };
            let resumes = resumes && !shelf::is_sweep(&kept);
            let shelved = Shelved { entry, search: label.search };
            let asked = self.experiment.get_untracked();
            self.open_run(Command::Open(file.into()), Some(shelved), move |opened| {
                let shown = self.experiment.get_untracked();
                match resumes && opened.env.id == shown.env.id {
                    true => self.early_changes.set_value(Some([asked, shown])),
                    false => self.take_sweep(opened),
                }
                if resumes {
                    self.training.set(true);
                }
            });
        });
    }

    /// Gives a run that was resumed the changes that the user made while it compiled.
    pub(super) fn make_early_changes(self) {
        let early = self.early_changes.write_value().take();
        if let Some([asked, shown]) = early.filter(|[asked, shown]| asked != shown) {
            let wanted = self.experiment.get_untracked().with_changes(&asked, &shown);
            self.refusal.set(wanted.and_then(|wanted| self.change(wanted)).err());
        }
    }

    /// The address has changed to this already.
    pub(crate) fn visit(self, address: Address) {
        let arrive = move |address: &Address| {
            self.embed.set(address.embed.clone());
            self.visited.set(Some(address.source.clone()));
        };
        // A page that has just loaded has nothing to lose, and must not show other panels first.
        if self.openings.get_value() == 0 && self.is_held.get_untracked() {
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
                Err(error) => self.refusal.set(Some(error)),
                Ok(Contents::Experiment(experiment)) => {
                    self.take(*experiment);
                    arrive(&address);
                    self.course
                        .write()
                        .iter_mut()
                        .for_each(|course| course.fragment = address.source.clone());
                }
                Ok(Contents::Run(file)) => {
                    self.ask_to_open(Command::Open(file.into()), None, move |opened| {
                        self.depart();
                        self.take_sweep(opened);
                        arrive(&address);
                    })
                }
            }
        });
    }

    fn let_back_return(self) {
        address::leave_behind(&untrack(|| self.address()));
    }

    /// Training pauses, and a file that still waits for the engine is no longer wanted. The result tells
    /// whether this is still the latest opening.
    fn begin_opening(self) -> impl Fn() -> bool + Copy + 'static {
        if self.training.get_untracked() {
            self.pause();
        }
        self.withdraw(|command| matches!(command, Command::Open(_)));
        *self.openings.write_value() += 1;
        let opening = self.openings.get_value();
        move || self.openings.get_value() == opening
    }

    /// Something else takes the page.
    fn depart(self) {
        if self.running.read_untracked().is_some() {
            self.remember(Gap::Departure);
        }
        self.note_change();
    }

    /// The panels show it at once, since it may compile for long. If the engine refuses it, the page goes
    /// back to what it had.
    fn take(self, experiment: Experiment) {
        let (was_training, visited) = (self.training.get_untracked(), self.visited.get_untracked());
        let (draft, course) = (self.study.draft.get_untracked(), self.course.get_untracked());
        let is_latest = self.begin_opening();
        self.depart();
        self.take_sweep(&experiment);
        if experiment.lesson.is_some() {
            self.begin_course(experiment);
        } else {
            self.course.set(None);
            // Unlike the panels, the address keeps its edits.
            self.visited.set(Some(link::fragment(&experiment)));
            self.load_or_hold(experiment);
        }
        if self.running.read_untracked().is_none() {
            return;
        }
        self.await_load(move |answer| {
            if matches!(answer, Event::Refused(_)) && is_latest() {
                self.study.draft.set(draft);
                self.course.set(course);
                self.visited.set(visited);
                if was_training {
                    self.train();
                }
            }
            Some(answer)
        });
    }

    /// Has the engine open a run file or a variant. Once it has, `arrive` gets the experiment, and Back
    /// returns to what the page had.
    pub(super) fn open_run(
        self,
        command: Command,
        shelved: Option<Shelved>,
        arrive: impl FnOnce(&Experiment) + 'static,
    ) {
        self.ask_to_open(command, shelved, move |opened| {
            self.let_back_return();
            self.depart();
            arrive(opened);
        });
    }

    /// Only the engine can check a run, so nothing changes until it has accepted it.
    fn ask_to_open(
        self,
        command: Command,
        shelved: Option<Shelved>,
        arrive: impl FnOnce(&Experiment) + 'static,
    ) {
        let was_training = self.training.get_untracked();
        let is_latest = self.begin_opening();
        self.keep_study();
        if self.is_listening() {
            self.phase.set(Phase::Compiling { done: 0, total: 0 });
        }
        let accept = move |opened: &Experiment| {
            arrive(opened);
            self.course.set(None);
            // What was asked for meanwhile was meant for the experiment before.
            self.withdraw(|command| {
                use Command::{Answer, Edit, Load, Rewind, UndoAnswer};
                matches!(command, Load(_) | Edit(_) | Answer { .. } | UndoAnswer | Rewind { .. })
            });
            self.unconfirmed.write_value().clear();
            self.pending.set_value(None);
            self.is_held.set(false);
        };
        self.ask(command, move |answer| {
            self.phase.set(Phase::Ready);
            match answer {
                Event::Loaded { ref experiment, .. } => {
                    if is_latest() {
                        accept(experiment);
                    }
                    self.expect_run(shelved.map(|shelved| shelved.entry));
                    return Some(answer);
                }
                Event::Sweep(SweepEvent::Opened { experiment, batches }) => {
                    let settings = self.take_sweep_file(*experiment, batches, shelved);
                    if is_latest() {
                        accept(&settings);
                        self.study.news.set(None);
                        self.load_or_hold(settings);
                    }
                }
                Event::Refused(error) | Event::Sweep(SweepEvent::Refused(error)) => {
                    self.refusal.set(Some(error));
                    if was_training && is_latest() {
                        self.train();
                    }
                }
                other => return Some(other),
            }
            None
        });
    }

    /// The user has moved on from what the address opened, and from what was said about it.
    pub(super) fn note_change(self) {
        self.stay();
        self.visited.set(None);
        self.refusal.set(None);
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

    fn start(self, command: Command) {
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

    /// The experiment that repeats the run: with its edits, made or to come, and as many steps as it has had.
    pub(crate) fn record(self) -> Experiment {
        if let Some(loading) = self.loading() {
            return loading;
        }
        let mut record = match (&*self.pending.read_value(), &*self.running.read()) {
            (Some(Command::Load(experiment)), _) => return Experiment::clone(experiment),
            (_, Some(running)) if !running.record.edit.is_empty() => running.record.clone(),
            _ => self.experiment.get(),
        };
        let updates = u64::from(self.history.read().now.updates);
        if updates > record.updates() {
            record.steps = updates * record.steps_per_update();
        }
        record
    }
}

/// A record's starting values, with every answer that it comes to.
pub(super) fn at_outset(record: &Experiment) -> Experiment {
    Experiment { edit: Vec::new(), teaching: record.teaching.folded(), ..record.clone() }
}
