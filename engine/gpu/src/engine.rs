//! The loop that takes commands, keeps the GPU fed and reports what comes back.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::FusedStream;
use futures::{FutureExt, StreamExt, select_biased};
use rollick_core::dataset::Dataset;
use rollick_core::message::{Command, Event, Failure, Goal, SweepCommand, SweepEvent, Viewed};
use rollick_core::run_file::{Shard, SweepFile};
use rollick_core::{Error, Experiment, Plan};

use crate::benchmark;
use crate::runtime::{Completion, Gpu, Refusal, Submissions, Task};
use crate::session::{Emit, Mode, Next, Options, Origin, Pending, Session, Sweep};
use crate::views::Answer;

/// Whose training a task is.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Session,
    Sweep,
}

/// What a submission was for.
enum Tag {
    /// It is not a task's last, or is one whose results are no longer wanted.
    Part {
        update_of: Option<Owner>,
    },
    Training(Owner, Pending),
    View {
        id: u32,
        answer: Answer,
    },
}

impl Tag {
    fn update_of(&self) -> Option<Owner> {
        match self {
            Self::Part { update_of } => *update_of,
            Self::Training(owner, Pending::Update { .. }) => Some(*owner),
            _ => None,
        }
    }
}

/// An engine's work can go on from this with another device.
pub(crate) struct Recovery {
    origin: Option<Origin>,
    sweep: Option<(SweepFile, Option<Goal>)>,
    logs: Vec<Arc<Dataset>>,
}

impl Recovery {
    /// The steps that are kept, unless there is nothing to go on with.
    pub(crate) fn steps(&self) -> Option<u64> {
        let of_sweep = self.sweep.iter().map(|(file, _)| file.steps());
        self.origin.iter().map(Origin::steps).chain(of_sweep).reduce(|a, b| a + b)
    }
}

pub(crate) struct Engine {
    gpu: Rc<Gpu>,
    options: Options,
    submissions: Submissions<Tag>,
    session: Option<Session>,
    sweep: Option<Sweep>,
    /// Experiments find these by their hashes. The latest is last, after any that the session or the sweep names.
    logs: Vec<Arc<Dataset>>,
    /// Tasks that are not yet submitted in full. Views go ahead of training.
    views: VecDeque<(Task, Tag)>,
    training: Option<(Task, Tag)>,
    /// Views and training take turns, so that a stream of views cannot starve training.
    is_views_turn: bool,
}

impl Engine {
    pub(crate) fn new(gpu: Gpu, options: Options) -> Self {
        Self {
            gpu: Rc::new(gpu),
            options,
            submissions: Submissions::new(),
            session: None,
            sweep: None,
            logs: Vec::new(),
            views: VecDeque::new(),
            training: None,
            is_views_turn: true,
        }
    }

    pub(crate) async fn run(
        &mut self,
        commands: &mut (impl FusedStream<Item = Command> + Unpin),
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        enum Wake {
            Command(Option<Command>),
            Completion(Result<Completion<Tag>, Failure>),
            Room,
        }
        let gpu = self.gpu.clone();
        loop {
            let wake = if let Some(command) = commands.next().now_or_never() {
                Wake::Command(command)
            } else if let Some(completion) = self.submissions.poll(&gpu) {
                Wake::Completion(completion)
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
                    completion = self.submissions.wait(&gpu).fuse() => Wake::Completion(completion),
                    () = timer.fuse() => Wake::Room,
                }
            };
            match wake {
                Wake::Command(None) => return Ok(()),
                Wake::Command(Some(command)) => drop(report(self.obey(command, emit).await, emit)?),
                Wake::Completion(completion) => self.conclude(completion?, emit).await?,
                Wake::Room => {}
            }
        }
    }

    /// Makes at most one submission, and says how soon there may be another, if before one completes.
    async fn feed(&mut self, emit: Emit<'_>) -> Result<Option<Duration>, Refusal> {
        let mut delay = None;
        for owner in [Owner::Session, Owner::Sweep] {
            let next = match (owner, &mut self.session, &mut self.sweep) {
                _ if self.training.is_some() || !self.submissions.has_room() => break,
                (Owner::Session, Some(session), _) => session.next(emit).await?,
                (Owner::Sweep, _, Some(sweep)) => sweep.next(&self.gpu, emit).await?,
                _ => continue,
            };
            match next {
                Next::Task(task, pending) => {
                    self.training = Some((*task, Tag::Training(owner, pending)))
                }
                Next::Wait(wait) => delay = Some(wait),
                Next::Idle => {}
            }
        }
        // A view's first submission needs no room: it is small, and someone is waiting for it.
        let can_train = self.training.is_some() && self.submissions.has_room();
        let is_idle = self.training.is_none() && self.submissions.has_room_for_views();
        let can_view = !self.views.is_empty() && (self.is_views_turn || is_idle);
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
        let part = Tag::Part { update_of: tag.update_of() };
        let mut tag = Some(tag);
        self.submissions
            .submit(&self.gpu, &mut task, |is_last| tag.take_if(|_| is_last).unwrap_or(part));
        tag.map(|tag| (task, tag))
    }

    async fn conclude(
        &mut self,
        completion: Completion<Tag>,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let Completion { tag, reads, seconds } = completion;
        match (tag.update_of(), &mut self.session, &mut self.sweep) {
            (Some(Owner::Session), Some(session), _) => session.add_training_time(seconds),
            (Some(Owner::Sweep), _, Some(sweep)) => sweep.add_training_time(seconds),
            _ => {}
        }
        match (tag, &mut self.session, &mut self.sweep) {
            (Tag::Training(Owner::Session, pending), Some(session), _) => {
                session.conclude(pending, &reads, emit).await?
            }
            (Tag::Training(Owner::Sweep, pending), _, Some(sweep)) => {
                sweep.conclude(pending, &reads, emit).await?
            }
            (Tag::Training(..) | Tag::Part { .. }, ..) => {}
            (Tag::View { id, answer }, ..) => emit(Event::Viewed { id, viewed: answer(&reads) }),
        }
        Ok(())
    }

    /// Concludes the training that has been handed out, and hands out no more.
    async fn drain(&mut self, emit: Emit<'_>) -> Result<(), Failure> {
        loop {
            if let Some(training) = self.training.take_if(|_| self.submissions.has_room()) {
                self.training = self.submit(training);
            } else if self.submissions.tags().next().is_some() {
                let completion = self.submissions.wait(&self.gpu).await?;
                self.conclude(completion, emit).await?;
            } else {
                return Ok(());
            }
        }
    }

    async fn obey(&mut self, command: Command, emit: Emit<'_>) -> Result<(), Refusal> {
        let session = match command {
            Command::Load(experiment) => {
                return self.load(Origin::Fresh(vec![*experiment]), emit).await;
            }
            Command::Open(bytes) => {
                return match SweepFile::read(&bytes)?.into_plain() {
                    Ok(mut file) => {
                        file.thaw();
                        self.load(Origin::Saved(vec![file]), emit).await
                    }
                    Err(file) => Ok(self.take_up(*file, emit)?),
                };
            }
            Command::Sweep(command) => {
                if let Err(error) = Refusal::split(self.obey_for_sweep(command, emit).await)? {
                    emit(Event::Sweep(SweepEvent::Refused(error)));
                }
                return Ok(());
            }
            Command::Hold(log) => {
                let loaded = self.session.iter().map(Session::record);
                let experiments = Vec::from_iter(
                    loaded.chain(self.sweep.iter().map(|sweep| &sweep.file.experiment)),
                );
                let is_named =
                    |sha256: &str| experiments.iter().any(|one| one.data.sha256 == sha256);
                self.logs.retain(|held| held.sha256 != log.sha256 && is_named(&held.sha256));
                self.logs.push(log.hold());
                return Ok(());
            }
            Command::Benchmark(experiment) => {
                let timing = Refusal::split(benchmark::time(&self.gpu, *experiment).await)?;
                emit(Event::Benchmarked(timing));
                return Ok(());
            }
            _ => self.session.as_mut().ok_or(Error::new("no experiment is loaded"))?,
        };
        match command {
            Command::Load(_)
            | Command::Open(_)
            | Command::Benchmark(_)
            | Command::Sweep(_)
            | Command::Hold(_) => {}
            Command::Save { id } => session.ask_to_save(id),
            Command::Finish => session.mode = Mode::Finishing,
            Command::Train(goal) => session.train(goal),
            Command::Pause => session.mode = Mode::Pausing,
            Command::SingleUpdate => session.mode = Mode::SingleUpdate,
            Command::Edit(wanted) => {
                let wanted = Plan::new(Experiment { edit: Vec::new(), ..*wanted })?;
                if session.needs_restart(&wanted) {
                    return self.load(Origin::Fresh(vec![wanted.experiment]), emit).await;
                }
                let renames = session.renames(&wanted);
                if !renames.is_empty() {
                    self.drain(emit).await?;
                }
                let session = self.session.as_mut().expect("it has just been asked");
                renames.into_iter().try_for_each(|rename| session.rename(rename, emit))?;
                session.edit(&wanted, emit).await?;
            }
            Command::Answer { clips, choice } => session.answer(clips, choice, emit).await?,
            Command::UndoAnswer => session.undo_answer(emit).await?,
            Command::Rewind { updates } => {
                session.check_rewind(updates)?;
                forget_training(Owner::Session, &mut self.training, &mut self.submissions);
                session.rewind(updates, emit).await?;
            }
            Command::View { id, run, view } => match Refusal::split(session.view(run, view).await)?
            {
                Ok((task, answer)) => self.views.push_back((task, Tag::View { id, answer })),
                Err(error) => emit(Event::Viewed { id, viewed: Viewed::Refused(error) }),
            },
        }
        Ok(())
    }

    async fn obey_for_sweep(
        &mut self,
        command: SweepCommand,
        emit: Emit<'_>,
    ) -> Result<(), Refusal> {
        match (command, &mut self.sweep) {
            (SweepCommand::Load(experiment), _) => {
                let experiment = Plan::new(*experiment)?.experiment;
                let checked = experiment.with_sweep(experiment.sweep.clone())?;
                self.take_up(SweepFile::new(checked, Shard::WHOLE)?, emit)?;
            }
            (SweepCommand::Open(bytes), _) => self.take_up(SweepFile::read(&bytes)?, emit)?,
            (_, None) => Err(Error::new("no sweep is loaded"))?,
            (SweepCommand::Train { until }, Some(sweep)) => {
                sweep.goal = Some(Goal { until, ..Goal::default() })
            }
            (SweepCommand::Stop, Some(sweep)) => sweep.stop(emit),
            (SweepCommand::Save, Some(sweep)) => sweep.save(true, emit),
            (SweepCommand::Show { run }, Some(sweep)) => {
                let part = sweep.file.part_of(run)?.0.clone();
                self.load(Origin::Saved(vec![part]), emit).await?;
            }
        }
        Ok(())
    }

    fn take_up(&mut self, file: SweepFile, emit: Emit) -> Result<(), Error> {
        self.sweep = Some(Sweep::open(&self.gpu, self.options.clone(), file, emit)?);
        forget_training(Owner::Sweep, &mut self.training, &mut self.submissions);
        Ok(())
    }

    pub(crate) fn into_recovery(self) -> Recovery {
        Recovery {
            origin: self.session.map(Session::into_origin),
            sweep: self.sweep.map(|sweep| (sweep.file, sweep.goal)),
            logs: self.logs,
        }
    }

    /// A sweep that was training goes on by itself.
    pub(crate) async fn recover(
        &mut self,
        recovery: Recovery,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        self.logs = recovery.logs;
        if let Some(origin) = recovery.origin {
            emit(Event::DeviceLost { steps: origin.steps() });
            report(self.load(origin, emit).await, emit)?;
        }
        if let Some((file, goal)) = recovery.sweep {
            report(self.take_up(file, emit).map_err(Refusal::from), emit)?;
            match (&mut self.sweep, goal) {
                (Some(sweep), Some(_)) => sweep.goal = goal,
                (Some(sweep), None) => sweep.stop(emit),
                (None, _) => {}
            }
        }
        Ok(())
    }

    async fn load(&mut self, origin: Origin, emit: Emit<'_>) -> Result<(), Refusal> {
        self.session = Some(Session::load(&self.gpu, self.options.clone(), origin, emit).await?);
        forget_training(Owner::Session, &mut self.training, &mut self.submissions);
        Ok(())
    }
}

/// Drops an owner's training task that is under way, and the results of those in flight.
fn forget_training(
    owner: Owner,
    training: &mut Option<(Task, Tag)>,
    submissions: &mut Submissions<Tag>,
) {
    let is_owned = |tag: &Tag| matches!(tag, Tag::Training(of, _) | Tag::Part { update_of: Some(of) } if *of == owner);
    training.take_if(|(_, tag)| is_owned(tag));
    for tag in submissions.tags().filter(|tag| is_owned(tag)) {
        *tag = Tag::Part { update_of: None };
    }
}

/// Tells the host of a wrong command, and passes a failure on.
fn report<T>(result: Result<T, Refusal>, emit: Emit) -> Result<Option<T>, Failure> {
    Ok(Refusal::split(result)?.map_err(|error| emit(Event::Refused(error))).ok())
}
