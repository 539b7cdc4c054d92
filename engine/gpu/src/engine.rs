//! The loop that takes commands, keeps the GPU fed and reports what comes back.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use futures::stream::FusedStream;
use futures::{FutureExt, StreamExt, select_biased};
use rollick_core::message::{Command, Event, Failure, Viewed};
use rollick_core::run_file::RunFile;
use rollick_core::{Error, Experiment, Plan};

use crate::benchmark;
use crate::gpu::Gpu;
use crate::host::Options;
use crate::pump::{Landing, Pump};
use crate::session::{Emit, Errand, Mode, Next, Origin, Refusal, Session};
use crate::task::Task;
use crate::viewer::Recording;

/// What a submission was for.
enum Tag {
    /// Not a task's last, or one whose results are no longer wanted.
    Part {
        is_update: bool,
    },
    Training(Errand),
    View {
        id: u32,
        recording: Recording,
    },
}

impl Tag {
    fn is_update(&self) -> bool {
        matches!(self, Self::Part { is_update: true } | Self::Training(Errand::Update { .. }))
    }
}

pub(crate) struct Engine {
    gpu: Rc<Gpu>,
    options: Options,
    pump: Pump<Tag>,
    session: Option<Session>,
    /// Tasks that are not yet submitted in full. Views go ahead of training.
    views: VecDeque<(Task, Tag)>,
    training: Option<(Task, Tag)>,
    /// So that a stream of views cannot starve training.
    is_views_turn: bool,
}

impl Engine {
    pub(crate) fn new(gpu: Gpu, options: Options) -> Self {
        let (gpu, pump, views) = (Rc::new(gpu), Pump::new(), VecDeque::new());
        Self { gpu, options, pump, session: None, views, training: None, is_views_turn: true }
    }

    pub(crate) async fn run(
        &mut self,
        commands: &mut (impl FusedStream<Item = Command> + Unpin),
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        enum Wake {
            Command(Option<Command>),
            Landing(Result<Landing<Tag>, Failure>),
            Room,
        }
        let gpu = self.gpu.clone();
        loop {
            let wake = if let Some(command) = commands.next().now_or_never() {
                Wake::Command(command)
            } else if let Some(landing) = self.pump.try_land(&gpu) {
                Wake::Landing(landing)
            } else {
                let delay = report(self.feed(emit).await, emit)?.flatten();
                if delay == Some(Duration::ZERO) {
                    continue;
                }
                let timer = async {
                    match delay {
                        Some(delay) => futures_timer::Delay::new(delay).await,
                        None => std::future::pending().await,
                    }
                };
                select_biased! {
                    command = commands.next().fuse() => Wake::Command(command),
                    landing = self.pump.land(&gpu).fuse() => Wake::Landing(landing),
                    () = timer.fuse() => Wake::Room,
                }
            };
            match wake {
                Wake::Command(None) => return Ok(()),
                Wake::Command(Some(command)) => drop(report(self.obey(command, emit).await, emit)?),
                Wake::Landing(landing) => self.conclude(landing?, emit).await?,
                Wake::Room => {}
            }
        }
    }

    /// Makes at most one submission, and says how soon there may be another, if before a landing.
    async fn feed(&mut self, emit: Emit<'_>) -> Result<Option<Duration>, Refusal> {
        let mut delay = None;
        if let (Some(session), None, true) =
            (&mut self.session, &self.training, self.pump.has_room())
        {
            match session.next(emit).await? {
                Next::Task(task, errand) => self.training = Some((*task, Tag::Training(errand))),
                Next::Wait(wait) => delay = Some(wait),
                Next::Idle => {}
            }
        }
        // A view's first submission needs no room: it is small, and someone is waiting for it.
        let can_train = self.training.is_some() && self.pump.has_room();
        let can_view =
            !self.views.is_empty() && (self.is_views_turn || (self.pump.has_room() && !can_train));
        self.is_views_turn = !can_view && (self.is_views_turn || can_train);
        if let Some(view) = self.views.pop_front_if(|_| can_view) {
            self.submit(view).into_iter().for_each(|rest| self.views.push_front(rest));
        } else if let Some(training) = self.training.take_if(|_| can_train) {
            self.training = self.submit(training);
        } else {
            return Ok(delay);
        }
        Ok(Some(Duration::ZERO))
    }

    /// Returns what is left of the task.
    fn submit(&mut self, (mut task, tag): (Task, Tag)) -> Option<(Task, Tag)> {
        let part = Tag::Part { is_update: tag.is_update() };
        let mut tag = Some(tag);
        self.pump.submit(&self.gpu, &mut task, |is_last| tag.take_if(|_| is_last).unwrap_or(part));
        tag.map(|tag| (task, tag))
    }

    async fn conclude(&mut self, landing: Landing<Tag>, emit: Emit<'_>) -> Result<(), Failure> {
        let Some(session) = &mut self.session else { return Ok(()) };
        if landing.tag.is_update() {
            session.add_training_time(landing.seconds);
        }
        match landing.tag {
            Tag::Part { .. } => {}
            Tag::Training(errand) => session.conclude(errand, &landing.reads, emit).await?,
            Tag::View { id, recording } => {
                emit(Event::Viewed { id, viewed: recording.develop(&landing.reads) })
            }
        }
        Ok(())
    }

    async fn obey(&mut self, command: Command, emit: Emit<'_>) -> Result<(), Refusal> {
        let session = match command {
            Command::Load(experiment) => return self.load(Origin::Fresh(experiment), emit).await,
            Command::Open(bytes) => {
                let mut file = RunFile::read(&bytes)?;
                file.thaw();
                return self.load(Origin::Saved(file.into()), emit).await;
            }
            Command::Benchmark(experiment) => {
                let timing = match benchmark::time(&self.gpu, *experiment).await {
                    Ok(timing) => Ok(timing),
                    Err(Refusal::Wrong(error)) => Err(error),
                    Err(failure) => return Err(failure),
                };
                emit(Event::Benchmarked(timing));
                return Ok(());
            }
            _ => self.session.as_mut().ok_or(Error::new("no experiment is loaded"))?,
        };
        match command {
            Command::Load(_) | Command::Open(_) | Command::Benchmark(_) => {}
            Command::Save { id } => session.ask_to_save(id),
            Command::Finish => session.mode = Mode::Finishing,
            Command::Train(goal) => session.train(goal),
            Command::Pause => session.mode = Mode::Pausing,
            Command::SingleUpdate => session.mode = Mode::SingleUpdate,
            Command::Edit(wanted) => {
                let wanted = Plan::new(Experiment { edit: Vec::new(), ..*wanted })?;
                match session.needs_restart(&wanted) {
                    true => self.load(Origin::Fresh(wanted.experiment.into()), emit).await?,
                    false => session.edit(&wanted, emit).await?,
                }
            }
            Command::Rewind { updates } => {
                session.check_rewind(updates)?;
                forget_training(&mut self.training, &mut self.pump);
                session.rewind(updates, emit).await?;
            }
            Command::View { id, run, view } => match session.view(run, view).await {
                Ok((task, recording)) => self.views.push_back((task, Tag::View { id, recording })),
                Err(Refusal::Wrong(error)) => {
                    emit(Event::Viewed { id, viewed: Viewed::Refused(error) })
                }
                Err(failure) => return Err(failure),
            },
        }
        Ok(())
    }

    /// From where its experiment can go on with another device, if it has one.
    pub(crate) fn into_origin(self) -> Option<Origin> {
        self.session.map(Session::into_origin)
    }

    pub(crate) async fn recover(&mut self, origin: Origin, emit: Emit<'_>) -> Result<(), Failure> {
        emit(Event::DeviceLost { steps: origin.steps() });
        report(self.load(origin, emit).await, emit).map(drop)
    }

    async fn load(&mut self, origin: Origin, emit: Emit<'_>) -> Result<(), Refusal> {
        self.session = Some(Session::load(&self.gpu, self.options, origin, emit).await?);
        forget_training(&mut self.training, &mut self.pump);
        Ok(())
    }
}

/// Drops the training task that is under way, and the results of those in flight.
fn forget_training(training: &mut Option<(Task, Tag)>, pump: &mut Pump<Tag>) {
    *training = None;
    for tag in pump.tags().filter(|tag| !matches!(tag, Tag::View { .. })) {
        *tag = Tag::Part { is_update: false };
    }
}

/// Tells the host of a wrong command, and passes a failure on.
fn report<T>(result: Result<T, Refusal>, emit: Emit) -> Result<Option<T>, Failure> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Refusal::Wrong(error)) => {
            emit(Event::Refused(error));
            Ok(None)
        }
        Err(Refusal::Failed(failure)) => Err(failure),
    }
}
