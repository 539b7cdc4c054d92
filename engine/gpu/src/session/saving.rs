//! From a session to a run file, and back.

use std::rc::Rc;
use std::time::Duration;

use rollick_core::message::{Event, Saved};
use rollick_core::metrics::Stop;
use rollick_core::run_file::{Manifest, RunFile};
use rollick_core::tensors::Tensors;
use rollick_core::{Error, Experiment};
use web_time::Instant;

use super::checkpoints::Checkpoint;
use super::{Emit, Mode, Next, Options, Pending, Session};
use crate::experience::evaluation::Purpose;
use crate::experience::{Batch, Run, Shape};
use crate::learners;
use crate::runtime::{Array, Gpu, Refusal, Task, run_now};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);
/// Training between two saves, as a multiple of the time that the last one took.
const REST: u32 = 40;
/// Zeros are right for the tensors that start with one of these, if a file has none of them. Older files lack
/// some, and a file may drop its lanes, its replay buffer or its counts of visits whole.
const OPTIONAL: [&str; 6] =
    ["lane.", "lane.error.", "hindsight.lane.", "novelty.", "replay.", "replay.term_sizes"];
/// A newer version of an environment may add to these. It must take zeros to mean the old behaviour.
const ADDABLE: [&str; 2] = ["lane.state.", "lane.params."];

/// The state is saved every few seconds of training, whether or not the host wants the files, so that
/// a lost device loses little.
pub(super) struct Saving {
    /// The latest request that is not yet handed out.
    asked: Option<u32>,
    /// The latest request that is not yet answered.
    awaited: Option<u32>,
    /// It is `None` while a save is under way.
    due: Option<Instant>,
    /// One is wanted, whatever the time and the mode.
    is_urgent: bool,
    /// A file for each variant.
    latest: Vec<RunFile>,
}

impl Default for Saving {
    fn default() -> Self {
        let due = Some(Instant::now() + SHORTEST_INTERVAL);
        Self { asked: None, awaited: None, due, is_urgent: false, latest: Vec::new() }
    }
}

/// How things stood when a save was handed out.
pub(crate) struct Save {
    id: Option<u32>,
    shape: Rc<Shape>,
    experiments: Vec<Experiment>,
    updates: u32,
    edits_made: usize,
}

/// What a session starts from: one variant, or several with the same `batch_key` and number of updates.
#[derive(Clone)]
pub(crate) enum Origin {
    Fresh(Vec<Experiment>),
    Saved(Vec<RunFile>),
}

impl Origin {
    pub(crate) fn steps(&self) -> u64 {
        match self {
            Self::Fresh(_) => 0,
            Self::Saved(files) => files[0].steps(),
        }
    }
}

impl Session {
    pub(crate) fn ask_to_save(&mut self, id: u32) {
        (self.saving.asked, self.saving.awaited) = (Some(id), Some(id));
    }

    pub(crate) fn save_soon(&mut self) {
        self.saving.is_urgent = true;
    }

    pub(crate) fn latest_files(&self) -> &[RunFile] {
        &self.saving.latest
    }

    pub(super) fn due_save(&mut self) -> Option<Next> {
        let is_training = matches!(self.mode, Mode::Training(_));
        let is_due = is_training && self.saving.due.is_some_and(|due| due <= Instant::now());
        if !is_due && self.saving.asked.is_none() && !self.saving.is_urgent {
            return None;
        }
        let shape = self.batch.shape.clone();
        let task = self.batch.state.0.values().fold(Task::default(), Task::reading);
        let mut experiment = self.record.clone();
        // Endless training has gone past `steps`, and a repeat must too.
        if u64::from(self.scheduled) > experiment.updates() {
            experiment.steps = u64::from(self.scheduled) * experiment.steps_per_update();
        }
        let experiments = [experiment].into_iter().chain(self.other_records.clone()).collect();
        (self.saving.due, self.saving.is_urgent) = (None, false);
        let (id, updates, edits_made) = (self.saving.asked.take(), self.scheduled, self.edits_made);
        let save = Save { id, shape, experiments, updates, edits_made };
        Some(Next::Task(task.into(), Pending::Save(save.into())))
    }

    /// `reads` are the state's buffers. Everything that was handed out before has been concluded.
    pub(super) fn conclude_save(&mut self, save: Save, reads: &[Vec<u32>], emit: Emit) {
        let Save { id, shape, experiments, updates, edits_made } = save;
        let started = Instant::now();
        self.ledger.note_settings(&shape, emit);
        let saved_runs = self.ledger.saved_runs(&shape, reads);
        let (arrays, mut files) = (shape.state_arrays(), Vec::new());
        for (((plan, runs), experiment), log) in shape.parts().zip(experiments).zip(&self.logs.0) {
            let (mut weights, mut state) = (Tensors::default(), Tensors::default());
            for (array, buffer) in arrays.iter().zip(reads) {
                let each = buffer.len() / saved_runs.len();
                let own = &buffer[each * runs.start..each * runs.end];
                let tensors = if array.name == "weights" { &mut weights } else { &mut state };
                array.pack(plan.experiment.seeds, own, tensors);
            }
            let own_runs = saved_runs[runs].to_vec();
            let manifest = Manifest {
                format: Manifest::FORMAT,
                version: env!("CARGO_PKG_VERSION").into(),
                environment_version: plan.environment.version,
                updates: own_runs.iter().map(|run| run.updates).fold(updates, u32::max),
                edits_made,
                seconds: self.ledger.seconds,
                adapter: self.gpu.adapter.clone(),
                runs: own_runs,
            };
            files.push(RunFile { manifest, experiment, metrics: log.entries(), weights, state });
        }
        if id.is_some() || self.options.saves {
            emit(Event::Saved(Saved::of(&files[0], id)));
        }
        self.saving.awaited.take_if(|awaited| Some(*awaited) == id);
        self.saving.latest = files;
        self.saving.due = Some(Instant::now() + SHORTEST_INTERVAL.max(REST * started.elapsed()));
    }

    /// It goes on from this after its device is lost. Edits since are made again at their updates.
    pub(crate) fn into_origin(self) -> Origin {
        match self.saving.latest.into_iter().next() {
            Some(file) => Origin::Saved(vec![RunFile { experiment: self.record, ..file }]),
            None => Origin::Fresh(vec![self.record]),
        }
    }

    pub(super) async fn restore(
        gpu: &Rc<Gpu>,
        options: Options,
        files: Vec<RunFile>,
        emit: Emit<'_>,
    ) -> Result<Self, Refusal> {
        let plans = files.iter().map(RunFile::plan).collect::<Result<Vec<_>, _>>()?;
        let shape = learners::shape_of(plans, gpu.tuning);
        // A small file must not make a large buffer before it is refused.
        shape.check_fits(gpu.buffer_limit)?;
        let mut buffers = vec![Vec::new(); shape.state_arrays().len()];
        for (file, plan) in files.iter().zip(shape.plans()) {
            let unpacked = unpack(file, &shape.of(plan))?;
            buffers.iter_mut().zip(unpacked).for_each(|(buffer, words)| buffer.extend(words));
        }

        let (file, records) =
            (&files[0], files.iter().map(|file| file.experiment.clone()).collect());
        let (updates, edits_made) = (file.resumes_at(), file.manifest.edits_made);
        let mut session = Self::start(gpu, options, records, shape, Some(edits_made), emit).await?;
        let Batch { shape, state, .. } = Batch::clone(&session.batch);
        state.0.values().zip(&buffers).for_each(|(buffer, words)| gpu.write(buffer, words));
        (session.scheduled, session.restored_at) = (updates, Some(updates));
        let runs = bytemuck::cast_slice::<_, Run>(&buffers[0]).iter().enumerate();
        let waiting = runs.filter(|(_, run)| run.status == Run::WAITING);
        session.ahead = waiting.map(|(index, run)| (index, run.updates)).collect();
        session.evaluated = Some(Purpose::Pause);
        for (log, file) in session.logs.0.iter_mut().zip(&files) {
            file.metrics.iter().for_each(|entry| log.add(entry.clone()));
        }

        let current = Box::new(shape.plan.experiment.clone());
        let evaluations =
            file.manifest.runs.iter().map(|run| run.account.evaluation.clone()).collect();
        let metrics = session.logs.0[0].entries();
        emit(Event::Restored { updates, edits_made, current, metrics, evaluations });
        session.ledger.restore(&files, emit);
        if session.options.checkpoints {
            let (state, ledger) = (state.zeros_like(gpu), session.ledger.clone());
            run_now(gpu, Task::default().copying(&session.batch.state, &state)).await?;
            let taken = Checkpoint { updates, edits_made, shape, state, ledger, is_regular: true };
            session.checkpoints.add(taken);
            emit(Event::Checkpoints(session.checkpoints.updates()));
        }
        session.saving.latest = files;
        Ok(session)
    }

    /// What has been saved, or is being saved, belongs to training that is forgotten.
    pub(super) fn forget_saves(&mut self) {
        let (awaited, due) = (self.saving.awaited, Some(Instant::now()));
        self.saving = Saving { asked: awaited, awaited, due, ..Saving::default() };
    }
}

/// The words of each of the state's buffers.
fn unpack(file: &RunFile, shape: &Shape) -> Result<Vec<Vec<u32>>, Error> {
    let is_older = file.manifest.environment_version < shape.plan.environment.version;
    let unpack = |mut array: Array| {
        let tensors = if array.name == "weights" { &file.weights } else { &file.state };
        let has_any = |start: &str| tensors.0.keys().any(|name| name.starts_with(start));
        let absent: Vec<_> = OPTIONAL.into_iter().filter(|start| !has_any(start)).collect();
        let is_added = |name: &str| {
            is_older
                && ADDABLE.iter().any(|start| name.starts_with(start))
                && !tensors.0.contains_key(name)
        };
        array.record.tensors.retain(|one| {
            !absent.iter().any(|start| one.name.starts_with(start)) && !is_added(&one.name)
        });
        array.unpack(shape.runs(), tensors)
    };
    let mut buffers: Vec<_> =
        shape.state_arrays().into_iter().map(unpack).collect::<Result<_, _>>()?;
    let resumes_at = file.resumes_at();
    let runs: &mut [Run] = bytemuck::cast_slice_mut(&mut buffers[0]);
    for (run, saved) in runs.iter_mut().zip(&file.manifest.runs) {
        run.updates = saved.updates;
        run.status = match saved.account.stop {
            None if saved.updates > resumes_at => Run::WAITING,
            None => Run::TRAINING,
            Some(Stop::Reached) => Run::REACHED,
            Some(Stop::BadStep { .. }) => Run::BAD_ROLLOUT,
            Some(Stop::Diverged) => Run::DIVERGED,
        };
    }
    Ok(buffers)
}
