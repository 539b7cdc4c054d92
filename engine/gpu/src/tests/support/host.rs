//! Drives the whole engine as a host does. Tests take turns at one engine, which keeps its kernels.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, mpsc};

use futures::channel::mpsc::{UnboundedSender, unbounded};
use rollick_core::message::{ByteBuf, Command, Event, Goal, SweepEvent, View, Viewed};
use rollick_core::metrics::{Metrics, Outcome};
use rollick_core::{Error, Experiment};

use crate::host::{Options, serve};

pub(crate) struct Host {
    commands: UnboundedSender<Command>,
    events: mpsc::Receiver<Event>,
}

/// What one goal gave.
pub(crate) struct Trained {
    /// The first run's, for each update.
    pub(crate) metrics: Vec<Metrics>,
    pub(crate) outcomes: Vec<Outcome>,
}

impl Trained {
    /// Of the first run's weights.
    pub(crate) fn hash(&self) -> &str {
        &self.outcomes[0].weights_sha256
    }
}

static HOST: LazyLock<Mutex<Host>> = LazyLock::new(|| {
    let ((commands, inbox), (outbox, events)) = (unbounded(), mpsc::channel());
    let options = || Options {
        checkpoints: true,
        headless: true,
        default_limits: true,
        ..Options::default()
    };
    let emit = move |event| drop(outbox.send(event));
    std::thread::spawn(move || pollster::block_on(serve(options(), inbox, emit)));
    Mutex::new(Host { commands, events })
});

/// Holds the engine until it is dropped.
pub(crate) fn load(experiment: Experiment) -> MutexGuard<'static, Host> {
    // Loading starts over, so a test that failed leaves nothing behind.
    let host = HOST.lock().unwrap_or_else(PoisonError::into_inner);
    host.obey(Command::Load(experiment.into()), |event| matches!(event, Event::Loaded { .. }));
    host
}

pub(crate) fn train(experiment: Experiment) -> Trained {
    load(experiment).train(Goal::default())
}

impl Host {
    /// Waits for the event that answers `command`.
    pub(crate) fn obey(&self, command: Command, is_answer: impl Fn(&Event) -> bool) {
        self.ask(command, |event| is_answer(&event).then_some(())).unwrap();
    }

    pub(crate) fn train(&self, goal: Goal) -> Trained {
        let mut metrics = Vec::new();
        let outcomes = self.ask(Command::Train(goal), |event| match event {
            Event::Progress(progress) => {
                metrics.extend(progress.runs[0].clone());
                None
            }
            Event::Finished(outcomes) => Some(outcomes),
            _ => None,
        });
        Trained { metrics, outcomes: outcomes.unwrap() }
    }

    pub(crate) fn save(&self) -> ByteBuf {
        let saved = self.ask(Command::Save { id: 1 }, |event| match event {
            Event::Saved(saved) if saved.id.is_some() => Some(saved.file),
            _ => None,
        });
        saved.unwrap()
    }

    pub(crate) fn view(&self, view: View) -> Viewed {
        let viewed = self.ask(Command::View { id: 0, run: 0, view }, |event| match event {
            Event::Viewed { viewed, .. } => Some(viewed),
            _ => None,
        });
        viewed.unwrap()
    }

    /// The first thing that `pick` makes of an event, unless the command is refused.
    pub(crate) fn ask<T>(
        &self,
        command: Command,
        mut pick: impl FnMut(Event) -> Option<T>,
    ) -> Result<T, Error> {
        // If the engine has ended, its events say why.
        let _ = self.commands.unbounded_send(command);
        let answer = self.events.iter().find_map(|event| match event {
            Event::Failed(failure) => panic!("{failure}"),
            Event::Refused(error) | Event::Sweep(SweepEvent::Refused(error)) => Some(Err(error)),
            event => pick(event).map(Ok),
        });
        answer.expect("the engine has ended")
    }
}
