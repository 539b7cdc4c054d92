//! The order of work between two updates: a regular evaluation, a closing one, a save, edits, the update.
//! It depends only on the number of updates, so pausing changes no result.

use std::time::Duration;

use rollick_core::limits;
use rollick_core::message::Goal;
use rollick_core::scores::EpisodeSet;
use web_time::Instant;

use super::{Emit, Pending, Session};
use crate::experience::evaluation::{self, Purpose};
use crate::experience::log::Log;
use crate::experience::{Run, update};
use crate::runtime::{Refusal, Task, platform};

/// How far a paced goal catches up after a delay, as when a hidden tab's timers are slowed.
const CATCH_UP: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Paused,
    Training(Goal),
    SingleUpdate,
    Pausing,
    Finishing,
}

pub(crate) enum Next {
    Task(Box<Task>, Pending),
    Wait(Duration),
    Idle,
}

impl Session {
    pub(crate) fn train(&mut self, goal: Goal) {
        (self.mode, self.until, self.due) = (Mode::Training(goal), goal.until, Instant::now());
    }

    /// Call only once the task before has been submitted in full, since edits write settings.
    pub(crate) async fn next(&mut self, emit: Emit<'_>) -> Result<Next, Refusal> {
        if self.awaits_evaluation {
            return Ok(Next::Idle);
        }
        if self.evaluated.is_none() {
            let due = self.ahead.iter().filter(|(_, updates)| *updates == self.scheduled);
            due.for_each(|(run, _)| self.batch.set(&self.gpu, *run, ("status", 0), Run::TRAINING));
        }
        let experiment = &self.batch.shape.plan.experiment;
        let goal = match self.mode {
            Mode::Training(goal) => Some(goal),
            _ => None,
        };
        let is_endless = goal.is_some_and(|goal| goal.endless);
        let last_update = if is_endless { limits::UPDATES } else { experiment.updates() };
        let is_over =
            u64::from(self.scheduled) >= last_update || self.ledger.training_share() == 0.0;
        let is_finishing = self.mode == Mode::Finishing || goal.is_some() && is_over;
        let is_regular =
            self.scheduled.is_multiple_of(experiment.evaluation.every) && !self.options.only_views;

        // A run file's evaluation is made again only for a goal, which may stop there.
        let is_repeat = self.restored_at == Some(self.scheduled);
        let is_wanted = is_regular && (!is_repeat || goal.is_some()) || is_finishing;

        let purpose = match self.evaluated {
            // The policy has had its evaluation, and has not trained under what was edited since.
            Some(_) if self.is_edited() => None,
            None | Some(Purpose::Pause) if self.mode == Mode::Finishing => {
                Some(Purpose::Final(self.until))
            }
            None | Some(Purpose::Pause) if is_wanted => Some(Purpose::MayStop(self.until)),
            None if self.mode == Mode::Pausing => Some(Purpose::Pause),
            _ => None,
        };
        if let Some(purpose) = purpose {
            return self.evaluate(purpose, is_regular && !is_repeat, emit).await;
        }
        if let Some(save) = self.due_save() {
            return Ok(save);
        }
        self.make_due_edits(emit).await?;

        if is_finishing {
            self.mode = Mode::Paused;
            let state = &self.batch.state;
            let task = Task::default().reading(&state["runs"]).reading(&state["weights"]);
            return Ok(Next::Task(task.into(), Pending::Finish));
        }
        match self.mode {
            Mode::Paused if std::mem::take(&mut self.is_ledger_behind) => {
                let shape = self.batch.shape.clone();
                return Ok(Next::Task(Box::default(), Pending::Settings(shape)));
            }
            Mode::Paused | Mode::Finishing => return Ok(Next::Idle),
            Mode::Pausing => {
                self.mode = Mode::Paused;
                return Ok(Next::Task(Box::default(), Pending::Pause));
            }
            Mode::SingleUpdate => self.mode = Mode::Pausing,
            Mode::Training(Goal { pace: None, .. }) => {}
            Mode::Training(Goal { pace: Some(pace), .. }) => {
                let late = Instant::now().checked_duration_since(self.due);
                let Some(late) = late else { return Ok(Next::Wait(self.due - Instant::now())) };
                let interval = f64::from(self.batch.shape.samples()) / pace.max(1.0);
                self.due += late.saturating_sub(CATCH_UP) + Duration::from_secs_f64(interval);
            }
        }
        self.give_due_answers();
        let (batch, update) = (self.batch.clone(), self.scheduled);
        batch.shape.log.iter().try_for_each(Log::check_can_train)?;
        self.collect_from_host().await?;
        let is_labelled = std::mem::replace(&mut self.is_labelled, true);
        let pass = update::pass(
            &batch.shape,
            update,
            self.record.teaching.last_change(update),
            is_labelled,
        );
        let task = self.task(pass, emit).await?;
        let waiting = self.ahead.iter().filter(|(_, updates)| *updates > update).count();
        let task = Task { sure_share: self.ledger.sure_share(waiting), ..task };
        (self.scheduled, self.evaluated) = (update + 1, None);
        Ok(Next::Task(task.into(), Pending::Update { batch, updates: update + 1 }))
    }

    /// Plays the coming update's rollout, if the host steps the environment.
    async fn collect_from_host(&mut self) -> Result<(), Refusal> {
        let (plan, started) = (&self.batch.shape.plan, Instant::now());
        let played = match self.driver.as_mut().filter(|_| platform::HAS_SIMULATORS) {
            _ if !plan.experiment.collects() => Ok(()),
            Some(driver) => driver.collect(&self.gpu, &self.batch, self.scheduled).await,
            None => plan.environment.check_can_play().map_err(Refusal::from),
        };
        self.ledger.seconds +=
            self.driver.as_ref().map_or(0.0, |_| started.elapsed().as_secs_f64());
        played.inspect_err(|_| self.do_without_host())
    }

    /// What has been learned can still be saved.
    fn do_without_host(&mut self) {
        (self.mode, self.driver) = (Mode::Paused, None);
    }

    /// Whether an edit of the coming update has been made.
    fn is_edited(&self) -> bool {
        self.record.edit[..self.edits_made].last().is_some_and(|edit| edit.update == self.scheduled)
    }

    async fn evaluate(
        &mut self,
        purpose: Purpose,
        is_regular: bool,
        emit: Emit<'_>,
    ) -> Result<Next, Refusal> {
        let (batch, updates) = (self.batch.clone(), self.scheduled);
        let mut pass = batch.shape.pass(updates);
        evaluation::play(&mut pass, purpose);
        if let Some(driver) = self.driver.as_mut().filter(|_| platform::HAS_SIMULATORS) {
            let set = EpisodeSet { seed: batch.shape.plan.experiment.seed, updates };
            let played = driver.evaluate(&self.gpu, (&batch.shape, &batch.buffers), set).await;
            played.inspect_err(|_| self.do_without_host())?;
            evaluation::sum(&mut pass, purpose);
        } else if batch.shape.plan.environment.external.is_some() {
            batch.set(&self.gpu, 0, ("evaluated", 0), 0);
        }
        let task = self.task(pass, emit).await?.reading(&batch.buffers["episodes"]);
        // A checkpoint must hold no edit of the coming update.
        let wants_snapshot =
            self.options.checkpoints && self.evaluated.is_none() && !self.is_edited();
        let snapshot = wants_snapshot.then(|| batch.state.zeros_like(&self.gpu));
        let task = snapshot.iter().fold(task, |task, to| task.copying(&batch.state, to));
        self.evaluated = Some(purpose);
        self.awaits_evaluation = self.options.waits_at_evaluations || self.driver.is_some();
        Ok(Next::Task(task.into(), Pending::Evaluation { batch, updates, is_regular, snapshot }))
    }
}
