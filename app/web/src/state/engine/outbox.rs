//! The commands that are waiting or on their way. One that discards the run waits here until that run
//! has been saved, whoever sent it and why.

use std::collections::VecDeque;
use std::rc::Rc;

use futures::channel::oneshot;
use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Saved, SweepCommand, SweepEvent};

/// It gets the engine's answer before any listener does, and returns it unless it has dealt with it.
type OnAnswer = Box<dyn FnOnce(Event) -> Option<Event>>;
type Caller = oneshot::Sender<Rc<Saved>>;

pub(super) enum Request {
    Command(Command, Option<OnAnswer>),
    Save(Caller),
}

/// What all further requests wait for. The engine's answers name no command, so only one that loads or
/// discards something is ever on its way.
enum Awaited {
    /// The save of this id will hold all that the run has.
    Save(u32),
    /// The command is remembered only if it is a `Load`.
    Answer(Option<Command>, Option<OnAnswer>),
    /// The run is being loaded on a new device.
    Recovery,
}

#[derive(Default)]
pub(in crate::state) struct Outbox {
    queue: VecDeque<Request>,
    awaited: Option<Awaited>,
    has_run: bool,
    last_save: u32,
    /// The first save that will hold the run's latest change, until that save has come.
    unsaved_until: Option<u32>,
    /// Each caller waits for the save of this id, or a later one.
    callers: Vec<(u32, Caller)>,
}

impl Outbox {
    pub(in crate::state) fn has_unsaved(&self) -> bool {
        self.unsaved_until.is_some()
    }

    /// Whether the run has a change which no save that was asked for will hold.
    pub(in crate::state) fn needs_save(&self) -> bool {
        self.unsaved_until > Some(self.last_save)
    }

    pub(in crate::state) fn is_recovering(&self) -> bool {
        matches!(self.awaited, Some(Awaited::Recovery))
    }

    /// The experiment that the engine is about to start over with, if there is one.
    pub(in crate::state) fn loading(&self) -> Option<Experiment> {
        let queued = self.queue.iter().rev().find_map(|request| match request {
            Request::Command(Command::Load(experiment), _) => Some(experiment),
            _ => None,
        });
        match (queued, &self.awaited) {
            (Some(it), _) | (_, Some(Awaited::Answer(Some(Command::Load(it)), _))) => {
                Some(Experiment::clone(it))
            }
            _ => None,
        }
    }

    /// Whether a run file is waiting, or on its way.
    pub(super) fn is_opening(&self) -> bool {
        matches!(self.awaited, Some(Awaited::Answer(None, Some(_))))
            || self.queue.iter().any(|it| matches!(it, Request::Command(Command::Open(_), _)))
    }

    /// Whether anything is waiting or on its way that may take the run's place.
    pub(in crate::state) fn is_leaving(&self) -> bool {
        matches!(self.awaited, Some(Awaited::Answer(..)))
            || self.queue.iter().any(|it| matches!(it, Request::Command(it, _) if discards_run(it)))
    }

    pub(super) fn mark_unsaved(&mut self) {
        self.unsaved_until = Some(self.last_save + 1);
    }

    pub(super) fn push(&mut self, request: Request) {
        self.queue.push_back(request);
    }

    /// A log stays, since whatever is sent next may name it.
    pub(super) fn take_queue(&mut self) -> VecDeque<Request> {
        let is_log = |it: &Request| matches!(it, Request::Command(Command::Hold(_), _));
        let taken;
        (self.queue, taken) = std::mem::take(&mut self.queue).into_iter().partition(is_log);
        taken
    }

    pub(super) fn withdraw(&mut self, is_unwanted: fn(&Command) -> bool) {
        self.queue.retain(|it| !matches!(it, Request::Command(it, _) if is_unwanted(it)));
    }

    /// Gives `on_answer` the answer to the latest `Load`, if that is still to come.
    pub(super) fn await_load(&mut self, on_answer: OnAnswer) {
        let queued = self.queue.iter_mut().rev().find_map(|request| match request {
            Request::Command(Command::Load(_), slot) => Some(slot),
            _ => None,
        });
        if let (Some(slot), _) | (_, Some(Awaited::Answer(Some(_), slot))) =
            (queued, &mut self.awaited)
        {
            *slot = Some(on_answer);
        }
    }

    fn next_save(&mut self) -> Command {
        self.last_save += 1;
        Command::Save { id: self.last_save }
    }

    /// Sends requests until one must be waited for.
    pub(super) fn flush(&mut self, transmit: impl Fn(&Command)) {
        while self.awaited.is_none()
            && let Some(request) = self.queue.pop_front()
        {
            let is_needed = self.has_run && (self.has_unsaved() || !self.callers.is_empty());
            match request {
                Request::Save(_) if !self.has_run => {}
                Request::Save(caller) => {
                    transmit(&self.next_save());
                    self.callers.push((self.last_save, caller));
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
                        self.mark_unsaved();
                    }
                    if discards_run(&command) || loads_sweep(&command) {
                        let command = Some(command).filter(|it| matches!(it, Command::Load(_)));
                        self.awaited = Some(Awaited::Answer(command, on_answer));
                    }
                }
            }
        }
    }

    /// If this is the awaited answer, returns who gets it first. Nothing more is sent until `proceed`, so
    /// that all who hear of the answer can still withdraw commands.
    pub(super) fn receive(&mut self, event: &Event) -> Option<OnAnswer> {
        match event {
            Event::Loaded { .. } => (self.has_run, self.unsaved_until) = (true, None),
            // The new engine has forgotten what the last was asked.
            Event::DeviceLost { .. } => {
                for (_, caller) in self.callers.drain(..) {
                    self.queue.push_front(Request::Save(caller));
                }
                (self.awaited, self.has_run) = (Some(Awaited::Recovery), false);
            }
            _ => {}
        }
        match self.awaited.as_mut().filter(|_| is_answer(event))? {
            Awaited::Answer(command, on_answer) => {
                *command = None;
                on_answer.take().or(Some(Box::new(Some)))
            }
            Awaited::Recovery => Some(Box::new(Some)),
            Awaited::Save(_) => None,
        }
    }

    pub(super) fn proceed(&mut self) {
        self.awaited = None;
    }

    /// Returns whether the file holds anything that the last did not.
    pub(super) fn receive_save(&mut self, saved: &Rc<Saved>) -> bool {
        let is_new = self.has_unsaved();
        let covers = |id: u32| Some(id) <= saved.id;
        for (_, caller) in self.callers.extract_if(.., |(id, _)| covers(*id)) {
            drop(caller.send(saved.clone()));
        }
        // The run was paused for that save, so what was reported after it was asked for is in it too.
        let is_last =
            self.awaited.take_if(|it| matches!(it, Awaited::Save(id) if covers(*id))).is_some();
        self.unsaved_until.take_if(|id| is_last || covers(*id));
        is_new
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
    use Command::{Benchmark, Hold, Load, Open, Sweep};
    !matches!(command, Hold(_) | Load(_) | Open(_) | Benchmark(_) | Sweep(_))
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

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use rollick_core::gallery;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn sent(outbox: &mut Outbox, commands: Vec<Command>) -> Vec<Command> {
        let sent = RefCell::new(Vec::new());
        commands.into_iter().for_each(|command| outbox.push(Request::Command(command, None)));
        outbox.flush(|command| sent.borrow_mut().push(command.clone()));
        sent.into_inner()
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_changed_run_is_saved_before_a_load_discards_it() {
        use Command::{Load, Pause, Save, SingleUpdate};
        let mut outbox = Outbox { has_run: true, ..Outbox::default() };
        let commands = vec![SingleUpdate, Load(gallery::first().into()), SingleUpdate];
        assert!(matches!(sent(&mut outbox, commands)[..], [SingleUpdate, Pause, Save { id: 1 }]));
        assert!(outbox.loading().is_some() && outbox.is_leaving() && !outbox.is_opening());

        let (weights_sha256, file) = Default::default();
        let saved = Saved { id: Some(1), steps: 1, score: None, weights_sha256, file };
        assert!(outbox.receive_save(&saved.into()));
        assert!(matches!(sent(&mut outbox, Vec::new())[..], [Load(_)]));

        assert!(outbox.receive(&Event::Refused(rollick_core::Error::new("no"))).is_some());
        assert!(outbox.loading().is_none() && sent(&mut outbox, Vec::new()).is_empty());
        outbox.proceed();
        assert!(matches!(sent(&mut outbox, Vec::new())[..], [SingleUpdate]));
        assert!(!outbox.is_leaving());
    }
}
