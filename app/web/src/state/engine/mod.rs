//! The connection to the engine: every command leaves through here, and every event arrives here.

mod outbox;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use futures::channel::oneshot;
use leptos::prelude::*;
use rollick_core::dataset::Dataset;
use rollick_core::experiment::Data;
use rollick_core::message::{Command, Event, Failure, Saved, SweepEvent, Timing, View, Viewed};
use rollick_core::{Adapter, Error, Experiment, Result};

use self::outbox::{Outbox, Request};
use crate::browser::Transport;
use crate::reactive::Emitter;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Phase {
    /// The engine is opening the GPU.
    Starting,
    /// `total` is 0 until the engine has counted its shaders.
    Compiling {
        done: u32,
        total: u32,
    },
    Ready,
    Failed(Failure),
    /// The engine cannot be reached, for this reason.
    Broken(String),
}

/// The callers that wait for a view or a benchmark.
#[derive(Default)]
struct Callers {
    last_view: u32,
    views: BTreeMap<u32, Box<dyn FnOnce(Viewed)>>,
    /// The engine answers benchmarks in the order in which it was asked.
    benchmarks: VecDeque<oneshot::Sender<Result<Timing>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Engine {
    pub(crate) phase: ReadSignal<Phase>,
    pub(crate) adapter: ReadSignal<Option<Adapter>>,
    set_phase: WriteSignal<Phase>,
    set_adapter: WriteSignal<Option<Adapter>>,
    transport: StoredValue<Option<Transport>, LocalStorage>,
    outbox: StoredValue<Outbox, LocalStorage>,
    callers: StoredValue<Callers, LocalStorage>,
    /// The hash of the latest log that was sent. The engine may have dropped any other.
    log: StoredValue<Option<String>>,
    events: Emitter<Rc<Event>>,
    sweep_events: Emitter<SweepEvent>,
    saves: Emitter<Rc<Saved>>,
    halts: Emitter<()>,
}
context!(Engine);

impl Engine {
    pub(super) fn connect() -> Self {
        let ((phase, set_phase), (adapter, set_adapter)) = (signal(Phase::Starting), signal(None));
        let engine = Self {
            phase,
            adapter,
            set_phase,
            set_adapter,
            transport: StoredValue::default(),
            outbox: StoredValue::default(),
            callers: StoredValue::default(),
            log: StoredValue::default(),
            events: Emitter::new(),
            sweep_events: Emitter::new(),
            saves: Emitter::new(),
            halts: Emitter::new(),
        };
        let receive = move |message| match message {
            Ok(event) => untrack(|| engine.receive(event)),
            Err(cause) => engine.halt(Phase::Broken(cause)),
        };
        match Transport::open("engine", receive) {
            Ok(transport) => engine.transport.set_value(Some(transport)),
            Err(cause) => receive(Err(cause)),
        }
        engine
    }

    pub(super) fn on_event(self, listener: impl Fn(&Event) + 'static) {
        self.events.listen(move |event| listener(&event));
    }

    pub(crate) fn on_sweep_event(self, listener: impl Fn(SweepEvent) + 'static) {
        self.sweep_events.listen(listener);
    }

    /// The listener gets each run file that holds something which the last did not.
    pub(super) fn on_save(self, listener: impl Fn(Rc<Saved>) + 'static) {
        self.saves.listen(listener);
    }

    pub(crate) fn on_halt(self, listener: impl Fn() + 'static) {
        self.halts.listen(move |()| listener());
    }

    /// Whether the engine is gone for good.
    pub(crate) fn is_halted(self) -> bool {
        matches!(*self.phase.read(), Phase::Failed(_) | Phase::Broken(_))
    }

    pub(crate) fn is_compiling(self) -> bool {
        matches!(*self.phase.read(), Phase::Compiling { .. })
    }

    /// Whether an experiment is on its way to take the place of the one that the engine has.
    pub(crate) fn is_loading(self) -> bool {
        self.is_compiling() && self.outbox(|outbox| outbox.loading().is_some())
    }

    /// Whether a run file is on its way to do that.
    pub(crate) fn is_opening(self) -> bool {
        self.phase.track();
        self.outbox(Outbox::is_opening)
    }

    pub(super) fn is_listening(self) -> bool {
        matches!(*self.phase.read_untracked(), Phase::Compiling { .. } | Phase::Ready)
    }

    /// A command waits for an engine that is still starting.
    pub(crate) fn send(self, command: Command) {
        self.enqueue(Request::Command(command, None));
    }

    pub(super) fn hold(self, log: Arc<Dataset>) {
        self.log.set_value(Some(log.sha256.clone()));
        self.send(Command::Hold(log));
    }

    /// Whether these settings name a file whose log must be sent before they are.
    pub(crate) fn lacks_log(self, data: &Data) -> bool {
        !data.file.is_empty() && self.log.read_value().as_ref() != Some(&data.sha256)
    }

    pub(super) fn load(self, experiment: Experiment) {
        self.expect_compiling();
        self.send(Command::Load(experiment.into()));
    }

    /// Sends a command that opens a run file. `on_answer` gets the answer before any listener does, and
    /// returns it unless it has dealt with it.
    pub(crate) fn open(
        self,
        command: Command,
        on_answer: impl FnOnce(Event) -> Option<Event> + 'static,
    ) {
        self.expect_compiling();
        let on_answer = move |answer| {
            self.set_phase.set(Phase::Ready);
            on_answer(answer)
        };
        self.enqueue(Request::Command(command, Some(Box::new(on_answer))));
    }

    /// Calls `on_refusal` if the latest `Load` is still unanswered, and is then refused.
    pub(crate) fn if_load_is_refused(self, on_refusal: impl FnOnce() + 'static) {
        self.outbox.write_value().await_load(Box::new(|answer| {
            if let Event::Refused(_) = answer {
                on_refusal();
            }
            Some(answer)
        }));
    }

    /// Takes back these commands, as far as they have not been sent.
    pub(crate) fn withdraw(self, is_unwanted: fn(&Command) -> bool) {
        self.outbox.write_value().withdraw(is_unwanted);
    }

    /// The request is cancelled if the engine has no run, or halts.
    pub(super) fn save(self) -> oneshot::Receiver<Rc<Saved>> {
        let (caller, answer) = oneshot::channel();
        self.enqueue(Request::Save(caller));
        answer
    }

    pub(super) fn view(self, run: u32, view: View, on_viewed: impl FnOnce(Viewed) + 'static) {
        let id = self.callers.read_value().last_view + 1;
        self.callers.write_value().last_view = id;
        self.callers.write_value().views.insert(id, Box::new(on_viewed));
        self.send(Command::View { id, run, view });
    }

    /// Times a few seconds of training. The request is cancelled if the device is lost meanwhile.
    pub(crate) fn benchmark(self, experiment: Experiment) -> oneshot::Receiver<Result<Timing>> {
        let (caller, answer) = oneshot::channel();
        self.callers.write_value().benchmarks.push_back(caller);
        self.send(Command::Benchmark(experiment.into()));
        answer
    }

    pub(crate) fn is_benchmarking(self) -> bool {
        !self.callers.read_value().benchmarks.is_empty()
    }

    /// Tells what has been sent and not answered, and whether the run has been saved since it changed.
    pub(super) fn outbox<T>(self, read: impl FnOnce(&Outbox) -> T) -> T {
        self.outbox.with_value(read)
    }

    /// The run has changed, so it must be saved before any command discards it.
    pub(super) fn mark_unsaved(self) {
        self.outbox.write_value().mark_unsaved();
    }

    fn expect_compiling(self) {
        if self.is_listening() {
            self.set_phase.set(Phase::Compiling { done: 0, total: 0 });
        }
    }

    fn enqueue(self, request: Request) {
        if !untrack(|| self.is_halted()) {
            self.outbox.write_value().push(request);
            self.flush();
        }
    }

    fn flush(self) {
        if let Some(transport) = self.transport.read_value().as_ref()
            && self.is_listening()
        {
            self.outbox.write_value().flush(|command| transport.send(command));
        }
    }

    fn receive(self, event: Event) {
        let answer = self.outbox.write_value().receive(&event);
        match answer {
            Some(on_answer) => {
                on_answer(event).into_iter().for_each(|event| self.dispatch(event));
                self.outbox.write_value().proceed();
            }
            None => self.dispatch(event),
        }
        self.flush();
    }

    fn dispatch(self, event: Event) {
        match event {
            Event::Ready(ref adapter) => {
                self.set_adapter.set(Some(adapter.clone()));
                self.set_phase.set(Phase::Ready);
                // A file that was opened meanwhile comes after the experiment that the page began with.
                let early = self.outbox.write_value().take_queue();
                self.events.emit(event.into());
                for request in early {
                    self.expect_compiling();
                    self.enqueue(request);
                }
            }
            Event::Compiling { done, total } if done == total => self.set_phase.set(Phase::Ready),
            Event::Compiling { done, total } => {
                self.set_phase.set(Phase::Compiling { done, total })
            }
            Event::Failed(failure) => self.halt(Phase::Failed(failure)),
            Event::Sweep(event) => self.sweep_events.emit(event),
            Event::Saved(saved) => {
                let saved = Rc::new(saved);
                if self.outbox.write_value().receive_save(&saved) {
                    self.saves.emit(saved);
                }
            }
            Event::Viewed { id, viewed } => {
                let caller = self.callers.write_value().views.remove(&id);
                if let Some(on_viewed) = caller {
                    on_viewed(viewed);
                }
            }
            Event::Benchmarked(timing) => {
                self.callers.write_value().benchmarks.pop_front().map(|caller| caller.send(timing));
            }
            Event::DeviceLost { .. } => {
                self.callers.write_value().benchmarks.clear();
                self.events.emit(event.into());
            }
            Event::Refused(_) => {
                self.set_phase.set(Phase::Ready);
                self.events.emit(event.into());
            }
            _ => self.events.emit(event.into()),
        }
    }

    fn halt(self, phase: Phase) {
        // An engine that has failed also ends, and the failure says more.
        if !untrack(|| self.is_halted()) {
            self.set_phase.set(phase);
        }
        self.outbox.set_value(Outbox::default());
        self.halts.emit(());
    }
}

/// The error of a request that the engine will never answer.
pub(crate) fn halted() -> Error {
    Error::new("the engine has stopped")
}
