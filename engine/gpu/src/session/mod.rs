//! One loaded experiment, or one batch of a sweep: what to run next, and what its results mean.

mod answers;
mod checkpoints;
mod edits;
mod external;
mod ledger;
mod logs;
mod options;
mod saving;
mod schedule;
mod start;
mod sweep;
mod trainer;

use std::rc::Rc;

use rollick_core::message::{Event, Failure, NewGame, OtherPolicy, View};
use rollick_core::scene::Drawing;
use rollick_core::{Error, Experiment, Plan, Table};
use web_time::Instant;

use self::checkpoints::{Checkpoint, Checkpoints};
use self::external::Driver;
pub use self::external::{Simulator, Simulators, Stepped};
use self::ledger::Ledger;
use self::logs::Logs;
pub use self::options::Options;
pub(crate) use self::saving::Origin;
use self::saving::{Save, Saving};
pub(crate) use self::schedule::{Mode, Next};
pub(crate) use self::sweep::Sweep;
pub(crate) use self::trainer::Trainer;
use crate::environment::admit;
use crate::experience::evaluation::Purpose;
use crate::experience::{Batch, Pass, Shape};
use crate::learners;
use crate::runtime::{Buffers, Gpu, Refusal, Task, platform, run_now};
use crate::views::{Answer, Viewer, take_up_log};

pub(crate) type Emit<'a> = &'a mut dyn FnMut(Event);

/// What a training task is for, with the batch as it stood when the task was handed out.
pub(crate) enum Pending {
    Update {
        batch: Rc<Batch>,
        updates: u32,
    },
    Evaluation {
        batch: Rc<Batch>,
        updates: u32,
        is_regular: bool,
        snapshot: Option<Buffers>,
    },
    Save(Box<Save>),
    /// An empty task, behind which every result of earlier settings has come back.
    Settings(Rc<Shape>),
    Pause,
    Finish,
}

pub(crate) struct Session {
    gpu: Rc<Gpu>,
    options: Options,
    /// The starting values and every edit, made or still to come.
    record: Experiment,
    /// The records of the other variants of a sweep's batch, which is never edited live or rewound.
    other_records: Vec<Experiment>,
    edits_made: usize,
    /// It has the settings that now hold.
    batch: Rc<Batch>,
    /// It is compiled when first needed.
    trainer: Option<Trainer>,
    viewer: Viewer,
    /// It is there if the host steps the environment, until that fails.
    driver: Option<Driver>,
    /// Whether the log's terms have been worked out, since the settings last changed.
    is_labelled: bool,
    pub(crate) mode: Mode,
    /// The latest goal's score. It also holds for a regular evaluation that falls in a pause.
    until: Option<f32>,
    /// Updates that have been handed out. Results come later.
    scheduled: u32,
    /// The evaluation that has been handed out since the latest update, if any.
    evaluated: Option<Purpose>,
    /// No more is handed out until the host has heard of the latest evaluation.
    awaits_evaluation: bool,
    /// When a paced goal allows the next update.
    due: Instant,
    ledger: Ledger,
    /// Settings have changed since the ledger last heard of them in a pause.
    is_ledger_behind: bool,
    logs: Logs,
    checkpoints: Checkpoints,
    saving: Saving,
    /// The updates of the run file that it began from. The ledger has had their regular evaluation.
    restored_at: Option<u32>,
    /// The runs of that file which had come further than others, each with its updates. One waits until
    /// the rest have caught up, so that all go on as if none had stopped.
    ahead: Vec<(usize, u32)>,
}

impl Session {
    pub(crate) async fn load(
        gpu: &Rc<Gpu>,
        options: Options,
        origin: Origin,
        emit: Emit<'_>,
    ) -> Result<Self, Refusal> {
        match origin {
            Origin::Fresh(experiments) => {
                let plan = |experiment| Plan::new(Experiment { sweep: Table::new(), ..experiment });
                let mut plans: Vec<_> =
                    experiments.into_iter().map(plan).collect::<Result<_, _>>()?;
                let records = plans.iter().map(|plan| plan.experiment.clone()).collect();
                plans.iter_mut().for_each(|plan| plan.experiment.edit.clear());
                let shape = learners::shape_of(plans, gpu.tuning);
                Self::start(gpu, options, records, shape, None, emit).await
            }
            Origin::Saved(files) => Self::restore(gpu, options, files, emit).await,
        }
    }

    /// The session is untrained. `edits_made` is `None` for a fresh start. Otherwise a run file's state will
    /// be written over this one, and `shape` has the settings that hold once so many edits are made.
    async fn start(
        gpu: &Rc<Gpu>,
        options: Options,
        mut records: Vec<Experiment>,
        mut shape: Shape,
        edits_made: Option<usize>,
        emit: Emit<'_>,
    ) -> Result<Self, Refusal> {
        let (started, record) = (Instant::now(), records.remove(0));
        let (is_fresh, edits_made) = (edits_made.is_none(), edits_made.unwrap_or(0));
        Plan { experiment: record.clone(), ..shape.plan.clone() }.check_teaching()?;
        shape.plan.check_tables()?;
        let lent = options.simulators.clone().filter(|_| platform::HAS_SIMULATORS);
        let driver = lent.map(|simulators| Driver::new(simulators, &shape.plan)).transpose()?;
        admit(gpu, &shape.plan.environment).await?;
        shape.check_fits(gpu.buffer_limit)?;
        if record.has_log() && options.needs_log() {
            let first = Plan { experiment: record.clone(), ..shape.plan.clone() };
            let first = if edits_made == 0 { first } else { record.after_edits(0)? };
            shape = take_up_log(gpu, &shape, &first).await?;
        }
        let mut edited = shape.clone();
        for edit in &record.edit[edits_made..] {
            edited.plan = edited.plan.after(edit)?;
            edited = edited.rebound()?;
            edited.check_fits(gpu.buffer_limit)?;
        }

        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let batch = Rc::new(Batch::new(gpu, shape.into()));
        if scope.pop().await.is_some() {
            let error = Error::new("the adapter has too little free memory for this experiment");
            return Err(error.with_help("lower `seeds`, `env.count` or `learner.hidden`").into());
        }
        if is_fresh {
            start::begin(gpu, &batch).await?;
        }
        let mut session = Self {
            gpu: gpu.clone(),
            options: options.clone(),
            ledger: Ledger::new(&batch.shape),
            is_ledger_behind: false,
            checkpoints: Checkpoints::new(&batch.shape),
            record,
            other_records: records,
            edits_made,
            logs: Logs::new(&batch.shape),
            saving: Saving::default(),
            restored_at: None,
            ahead: Vec::new(),
            batch,
            trainer: None,
            viewer: Viewer::default(),
            driver,
            is_labelled: false,
            mode: Mode::Paused,
            until: None,
            scheduled: 0,
            evaluated: None,
            awaits_evaluation: false,
            due: started,
        };
        let batch = session.batch.clone();
        let trainer = async {
            match options.only_views {
                true => Ok(None),
                false => Ok(Some(Trainer::new(gpu, &batch, 0, emit).await?)),
            }
        };
        let (world, trainer) = futures::try_join!(session.world(), trainer)?;
        session.trainer = trainer;
        let experiment = Box::new(session.record.clone());
        emit(Event::Loaded { experiment, world, compile_seconds: started.elapsed().as_secs_f64() });
        session.ledger.note_load(&session.record.edit, emit);
        Ok(session)
    }

    async fn task(&mut self, pass: Pass, emit: Emit<'_>) -> Result<Task, Failure> {
        let trainer = match self.trainer.take() {
            Some(trainer) => trainer,
            None => Trainer::new(&self.gpu, &self.batch, self.scheduled, emit).await?,
        };
        self.trainer.insert(trainer).task(&self.gpu, &self.batch, pass).await
    }

    /// Lanes and kernels that depend on the expressions are made anew.
    fn reshape(&mut self, shape: Rc<Shape>) {
        self.batch = Rc::new(self.batch.reshaped(&self.gpu, shape));
        (self.trainer, self.viewer, self.is_labelled) = (None, Viewer::default(), false);
        self.driver.iter_mut().for_each(Driver::forget);
    }

    async fn world(&mut self) -> Result<Drawing, Refusal> {
        if self.options.headless {
            return Ok(Drawing::new());
        }
        self.viewer.world(&self.gpu, &self.batch).await
    }

    pub(crate) async fn view(&mut self, run: u32, view: View) -> Result<(Task, Answer), Refusal> {
        if let (View::Evaluations(sets), Some(driver)) = (&view, &mut self.driver)
            && platform::HAS_SIMULATORS
        {
            return driver.view_evaluation(&self.gpu, &self.batch, sets).await;
        }
        let policy = match &view {
            View::Replay { checkpoint: Some(updates), .. }
            | View::Actor { checkpoint: updates }
            | View::Game {
                restart: Some(NewGame { policy: Some(OtherPolicy::Checkpoint(updates)), .. }),
                ..
            }
            | View::Weights(OtherPolicy::Checkpoint(updates)) => {
                &self.checkpoints.get(*updates)?.state
            }
            View::Guests { weights, .. }
            | View::Game {
                restart: Some(NewGame { policy: Some(OtherPolicy::Guests(weights)), .. }),
                ..
            }
            | View::Weights(OtherPolicy::Guests(weights)) => {
                &self.batch.with_weights(&self.gpu, weights)?
            }
            _ => &self.batch.state,
        };
        self.viewer.view(&self.gpu, (&self.batch, policy), run, view).await
    }

    pub(crate) fn check_rewind(&self, updates: u32) -> Result<(), Error> {
        self.checkpoints.get(updates).map(drop)
    }

    /// No training task may be under way.
    pub(crate) async fn rewind(&mut self, updates: u32, emit: Emit<'_>) -> Result<(), Refusal> {
        let Checkpoint { shape, state, ledger, is_regular, edits_made, .. } =
            self.checkpoints.get(updates)?.clone();
        self.checkpoints.forget_after(updates);
        let mut shape = Shape::clone(&shape);
        shape.plan.take_labels(&self.record)?;
        self.reshape(Rc::new(shape));
        run_now(&self.gpu, Task::default().copying(&state, &self.batch.state)).await?;

        self.record.edit.truncate(edits_made);
        self.record.teaching.rewind(updates);
        self.edits_made = edits_made;
        self.logs.forget_after(updates);
        self.forget_saves();
        self.evaluated = Some(if is_regular { Purpose::MayStop(None) } else { Purpose::Pause });
        (self.ledger, self.scheduled, self.mode) = (ledger, updates, Mode::Paused);
        let (experiment, current) = self.experiments();
        emit(Event::Rewound { updates, experiment, current, world: self.world().await? });
        self.ledger.retell(emit);
        emit(Event::Checkpoints(self.checkpoints.updates()));
        Ok(())
    }

    /// The experiment that repeats the run, and the settings that now hold.
    fn experiments(&self) -> (Box<Experiment>, Box<Experiment>) {
        // Endless training can be edited after its last step, which a repeat must reach.
        let updates =
            self.record.edit[..self.edits_made].last().map_or(0, |edit| u64::from(edit.update) + 1);
        let steps = self.record.steps.max(updates * self.record.steps_per_update());
        let teaching = self.record.teaching.folded();
        let current = Experiment { teaching, ..self.batch.shape.plan.experiment.clone() };
        (Box::new(Experiment { steps, ..self.record.clone() }), Box::new(current))
    }

    pub(crate) fn record(&self) -> &Experiment {
        &self.record
    }

    pub(crate) fn add_training_time(&mut self, seconds: f64) {
        self.ledger.seconds += seconds;
    }

    /// Reports the results of a task that has ended.
    pub(crate) async fn conclude(
        &mut self,
        pending: Pending,
        reads: &[Vec<u32>],
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let runs = || bytemuck::cast_slice(&reads[0]);
        match pending {
            Pending::Update { batch, updates } => {
                let emit = &mut self.logs.keeping(&batch.shape, emit);
                self.ledger.note_update(&batch, updates, runs(), emit);
                self.ledger.note_stops(&self.gpu, &batch, runs(), emit).await?;
            }
            Pending::Evaluation { batch, updates, is_regular, snapshot } => {
                self.awaits_evaluation = false;
                let emit = &mut self.logs.keeping(&batch.shape, emit);
                self.ledger.note_evaluation(&batch.shape, updates, is_regular, reads, emit);
                self.ledger.note_stops(&self.gpu, &batch, runs(), emit).await?;
                let Some(state) = snapshot else { return Ok(()) };
                let (shape, ledger) = (batch.shape.clone(), self.ledger.clone());
                let edits_made = self.record.edit.partition_point(|edit| edit.update < updates);
                let taken = Checkpoint { updates, edits_made, shape, state, ledger, is_regular };
                self.checkpoints.add(taken);
                emit(Event::Checkpoints(self.checkpoints.updates()));
            }
            Pending::Save(save) => self.conclude_save(*save, reads, emit),
            Pending::Settings(shape) => self.ledger.note_settings(&shape, emit),
            Pending::Pause => emit(Event::Paused),
            Pending::Finish => {
                emit(Event::Finished(self.ledger.outcomes(&self.batch.shape, reads)))
            }
        }
        Ok(())
    }
}
