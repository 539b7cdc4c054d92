//! The one way to the engine. A command that discards the run waits here until that run is on the shelf,
//! whoever sent it and why.

use std::collections::VecDeque;
use std::rc::Rc;

use futures::channel::oneshot;
use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Saved, SweepCommand, SweepEvent};

use super::{Phase, Store};

/// Gets the engine's answer before the store does, and returns it unless it has dealt with it.
type OnAnswer = Box<dyn FnOnce(Event) -> Option<Event>>;
type Asker = oneshot::Sender<Rc<Saved>>;

enum Request {
    Command(Command, Option<OnAnswer>),
    Save(Asker),
}

/// What all further requests wait for. The engine's answers name no command, so only one that loads or
/// discards something is ever on its way.
enum Awaited {
    /// The save of this id, which holds all that the run has.
    Save(u32),
    /// With the command, if it is a `Load`.
    Answer(Option<Command>, Option<OnAnswer>),
    /// The run is being loaded on a new device.
    Recovery,
}

#[derive(Default)]
pub(super) struct Outbox {
    queue: VecDeque<Request>,
    awaited: Option<Awaited>,
    has_run: bool,
    last_save: u32,
    /// The first save that will hold the run's latest change, until that save has come.
    unsaved_until: Option<u32>,
    /// Each with the id of its save.
    askers: Vec<(u32, Asker)>,
}

impl Outbox {
    pub(super) fn note_change(&mut self) {
        self.unsaved_until = Some(self.last_save + 1);
    }

    pub(super) fn has_unsaved(&self) -> bool {
        self.unsaved_until.is_some()
    }

    /// Whether the run has a change which no save that was asked for will hold.
    pub(super) fn needs_save(&self) -> bool {
        self.unsaved_until > Some(self.last_save)
    }

    /// The commands that are on their way or waiting, in order.
    fn commands(&self) -> impl DoubleEndedIterator<Item = &Command> {
        let sent = match &self.awaited {
            Some(Awaited::Answer(command, _)) => command.as_ref(),
            _ => None,
        };
        sent.into_iter().chain(self.queue.iter().filter_map(|request| match request {
            Request::Command(command, _) => Some(command),
            Request::Save(_) => None,
        }))
    }

    fn next_save(&mut self) -> Command {
        self.last_save += 1;
        Command::Save { id: self.last_save }
    }

    /// Sends requests until one must be waited for.
    fn flush(&mut self, transmit: impl Fn(&Command)) {
        while self.awaited.is_none()
            && let Some(request) = self.queue.pop_front()
        {
            let is_needed = self.has_run && (self.has_unsaved() || !self.askers.is_empty());
            match request {
                Request::Save(_) if !self.has_run => {}
                Request::Save(asker) => {
                    transmit(&self.next_save());
                    self.askers.push((self.last_save, asker));
                }
                Request::Command(ref command, _) if discards_run(command) && is_needed => {
                    transmit(&Command::Pause);
                    transmit(&self.next_save());
                    self.awaited = Some(Awaited::Save(self.last_save));
                    self.queue.push_front(request);
                }
                Request::Command(command, _) if needs_run(&command) && !self.has_run => {}
                Request::Command(command, on_answer) => {
                    transmit(&command);
                    if changes_run(&command) {
                        self.note_change();
                    }
                    if discards_run(&command) || loads_sweep(&command) {
                        let command = Some(command).filter(|it| matches!(it, Command::Load(_)));
                        self.awaited = Some(Awaited::Answer(command, on_answer));
                    }
                }
            }
        }
    }

    /// Returns whether the file holds anything that the last did not.
    fn note_saved(&mut self, saved: &Rc<Saved>) -> bool {
        let is_news = self.has_unsaved();
        let covers = |id: u32| Some(id) <= saved.id;
        for (_, asker) in self.askers.extract_if(.., |(id, _)| covers(*id)) {
            drop(asker.send(saved.clone()));
        }
        // The run was paused for that save, so what was reported after it was asked for is in it too.
        let is_last =
            self.awaited.take_if(|it| matches!(it, Awaited::Save(id) if covers(*id))).is_some();
        self.unsaved_until.take_if(|id| is_last || covers(*id));
        is_news
    }
}

fn discards_run(command: &Command) -> bool {
    use Command::{Load, Open, Rewind, Sweep};
    matches!(command, Load(_) | Open(_) | Rewind { .. } | Sweep(SweepCommand::Show { .. }))
}

fn loads_sweep(command: &Command) -> bool {
    matches!(command, Command::Sweep(SweepCommand::Load(_) | SweepCommand::Open(_)))
}

fn needs_run(command: &Command) -> bool {
    use Command::{Benchmark, Load, Open, Sweep};
    !matches!(command, Load(_) | Open(_) | Benchmark(_) | Sweep(_))
}

fn changes_run(command: &Command) -> bool {
    use Command::{Answer, Edit, SingleUpdate, Train, UndoAnswer};
    matches!(command, Train(_) | SingleUpdate | Edit(_) | Answer { .. } | UndoAnswer)
}

fn is_answer(event: &Event) -> bool {
    matches!(
        event,
        Event::Loaded { .. }
            | Event::Rewound { .. }
            | Event::Refused(_)
            | Event::Sweep(SweepEvent::Opened { .. } | SweepEvent::Refused(_))
    )
}

impl Store {
    pub(super) fn send_even_if_held(self, command: &Command) {
        self.enqueue(Request::Command(command.clone(), None));
    }

    /// For a command that loads something. It waits for an engine that is still starting.
    pub(super) fn ask(
        self,
        command: Command,
        on_answer: impl FnOnce(Event) -> Option<Event> + 'static,
    ) {
        self.enqueue(Request::Command(command, Some(Box::new(on_answer))));
    }

    /// Gives `on_answer` the answer to the latest `Load`, if that is still to come.
    pub(super) fn await_load(self, on_answer: impl FnOnce(Event) -> Option<Event> + 'static) {
        let Outbox { queue, awaited, .. } = &mut *self.outbox.write_value();
        let queued = queue.iter_mut().rev().find_map(|request| match request {
            Request::Command(Command::Load(_), slot) => Some(slot),
            _ => None,
        });
        if let (Some(slot), _) | (None, Some(Awaited::Answer(Some(_), slot))) = (queued, awaited) {
            *slot = Some(Box::new(on_answer));
        }
    }

    /// It is cancelled if the engine has no run, or halts.
    pub(super) fn ask_to_save(self) -> oneshot::Receiver<Rc<Saved>> {
        let (asker, answer) = oneshot::channel();
        self.enqueue(Request::Save(asker));
        answer
    }

    /// Takes back these commands, as far as they have not been sent.
    pub(super) fn withdraw(self, is_unwanted: fn(&Command) -> bool) {
        let stays = |it: &Request| !matches!(it, Request::Command(it, _) if is_unwanted(it));
        self.outbox.write_value().queue.retain(stays);
    }

    /// The experiment that the engine is about to start over with, if there is one.
    pub(super) fn loading(self) -> Option<Experiment> {
        self.outbox.read_value().commands().rev().find_map(|command| match command {
            Command::Load(experiment) => Some(Experiment::clone(experiment)),
            _ => None,
        })
    }

    pub(super) fn abandon_requests(self) {
        self.outbox.set_value(Outbox::default());
    }

    fn enqueue(self, request: Request) {
        if !untrack(|| self.is_halted()) {
            self.outbox.write_value().queue.push_back(request);
            self.flush_outbox();
        }
    }

    fn flush_outbox(self) {
        if let Some(transport) = self.transport.read_value().as_ref()
            && self.is_listening()
        {
            self.outbox.write_value().flush(|command| transport.send(command));
        }
    }

    /// Every event comes through here: to whoever waits for it, then to the keeper, then to the store.
    pub(super) fn receive(self, event: Event) {
        match event {
            Event::Ready(_) => {
                // A file that was opened meanwhile comes after the experiment that the page began with.
                let early = std::mem::take(&mut self.outbox.write_value().queue);
                self.apply(event);
                if !early.is_empty() {
                    self.phase.set(Phase::Compiling { done: 0, total: 0 });
                }
                self.outbox.write_value().queue.extend(early);
            }
            Event::Saved(saved) => {
                let saved = Rc::new(saved);
                let is_news = self.outbox.write_value().note_saved(&saved);
                if is_news {
                    self.keep(saved);
                }
            }
            Event::DeviceLost { .. } => {
                self.outbox.update_value(|outbox| {
                    // The new engine has forgotten what the last was asked.
                    for (_, asker) in outbox.askers.drain(..) {
                        outbox.queue.push_front(Request::Save(asker));
                    }
                    (outbox.awaited, outbox.has_run) = (Some(Awaited::Recovery), false);
                });
                self.apply(event);
            }
            event => self.hand_out(event),
        }
        self.flush_outbox();
    }

    fn hand_out(self, event: Event) {
        let mut outbox = self.outbox.write_value();
        if matches!(event, Event::Loaded { .. }) {
            (outbox.has_run, outbox.unsaved_until) = (true, None);
        }
        let (is_recovery, on_answer) = match &mut outbox.awaited {
            _ if !is_answer(&event) => (false, None),
            Some(Awaited::Recovery) => (true, None),
            Some(Awaited::Answer(_, on_answer)) => (false, on_answer.take()),
            Some(Awaited::Save(_)) | None => (false, None),
        };
        // Nothing is sent until all who follow this answer have had it, and have withdrawn what they want to.
        let is_awaited = is_answer(&event)
            && matches!(outbox.awaited, Some(Awaited::Answer(..) | Awaited::Recovery));
        if is_awaited {
            outbox.awaited = Some(Awaited::Answer(None, None));
        }
        drop(outbox);
        let event = match on_answer {
            Some(on_answer) => on_answer(event),
            None => Some(event),
        };
        if let Some(event) = event {
            self.follow_run(&event, is_recovery);
            self.apply(event);
        }
        if is_awaited {
            self.outbox.write_value().awaited = None;
        }
    }
}
