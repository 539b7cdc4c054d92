//! Trains a sweep, a batch at a time. Each batch is a session, whose files become the sweep's parts.

mod batches;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use rollick_core::message::{Event, Failure, Goal, SweepEvent};
use rollick_core::metrics::Point;
use rollick_core::run_file::{RunFile, SweepFile};
use rollick_core::{Error, Experiment};
use web_time::Instant;

use self::batches::Part;
use super::{Emit, Mode, Next, Options, Pending, Session};
use crate::runtime::{Gpu, Refusal};

/// Training between two files, as a multiple of the time that the last took to make.
const REST: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_secs(2);

pub(crate) struct Sweep {
    pub(crate) file: SweepFile,
    /// It has one while it is to be trained.
    pub(crate) goal: Option<Goal>,
    waiting: VecDeque<Vec<Part>>,
    current: Option<Current>,
    /// It is reported once the batch that it has ended is kept.
    refusal: Option<Error>,
    options: Options,
    next_file: Instant,
    tally: Tally,
}

struct Current {
    session: Session,
    parts: Vec<Part>,
    /// Each run's place in the sweep.
    runs: Vec<u32>,
    /// These are summed over its runs.
    steps: u64,
    /// Its next save is its last.
    is_closing: bool,
}

/// Its figures are summed over all runs.
struct Tally {
    played: u64,
    /// The most steps that the updates could have: those that are done, and those to come.
    spent: u64,
    left: u64,
    seconds: f64,
}

impl Sweep {
    pub(crate) fn open(
        gpu: &Gpu,
        options: Options,
        file: SweepFile,
        emit: Emit,
    ) -> Result<Self, Error> {
        let waiting = batches::deal(gpu, &file)?;
        let budget = |experiment: &Experiment, updates: u64| {
            (updates * experiment.steps_per_update()).saturating_mul(experiment.seeds.into())
        };
        let left = |part: &Part| {
            let done = file.parts.get(&part.first).map_or(0, RunFile::resumes_at);
            budget(&part.experiment, part.experiment.updates() - u64::from(done))
        };
        let spent = |part: &RunFile| budget(&part.experiment, part.resumes_at().into());
        let tally = Tally {
            played: file.steps(),
            spent: file.parts.values().map(spent).sum(),
            left: waiting.iter().flatten().map(left).fold(0, u64::saturating_add),
            seconds: 0.0,
        };
        let (experiment, batches) = (file.experiment.clone().into(), waiting.len() as u32);
        emit(Event::Sweep(SweepEvent::Opened { experiment, batches }));
        emit(Event::Sweep(SweepEvent::Results(file.results())));
        emit(tally.event());
        let next_file = Instant::now();
        Ok(Self {
            file,
            goal: None,
            waiting,
            current: None,
            refusal: None,
            options,
            next_file,
            tally,
        })
    }

    pub(crate) fn stop(&mut self, emit: Emit) {
        self.goal = None;
        match &mut self.current {
            Some(current) if matches!(current.session.mode, Mode::Training(_)) => {
                current.session.mode = Mode::Pausing
            }
            Some(_) => {}
            None => self.end(emit),
        }
    }

    fn end(&mut self, emit: Emit) {
        self.goal = None;
        let ended = SweepEvent::Ended { is_finished: self.waiting.is_empty() };
        emit(Event::Sweep(self.refusal.take().map_or(ended, SweepEvent::Refused)));
    }

    pub(crate) fn save(&mut self, is_asked: bool, emit: Emit) {
        let started = Instant::now();
        let (steps, file) = (self.file.steps(), self.file.to_bytes().into());
        emit(Event::Sweep(SweepEvent::Saved { is_asked, steps, file }));
        self.next_file = Instant::now() + SHORTEST_REST.max(REST * started.elapsed());
    }

    /// A refusal ends the sweep, and is reported here.
    pub(crate) async fn next(&mut self, gpu: &Rc<Gpu>, emit: Emit<'_>) -> Result<Next, Failure> {
        Ok(Refusal::split(self.advance(gpu, emit).await)?.unwrap_or_else(|error| {
            self.goal = None;
            // Only the failure of a host's environment pauses a session, which can then still be saved.
            let paused =
                self.current.as_mut().filter(|current| current.session.mode == Mode::Paused);
            if let Some(current) = paused.filter(|_| self.refusal.is_none()) {
                (current.session.mode, self.refusal) = (Mode::Pausing, Some(error));
                return Next::Wait(Duration::ZERO);
            }
            if let Some(current) = self.current.take() {
                self.waiting.push_front(current.parts);
            }
            emit(Event::Sweep(SweepEvent::Refused(error)));
            Next::Idle
        }))
    }

    async fn advance(&mut self, gpu: &Rc<Gpu>, emit: Emit<'_>) -> Result<Next, Refusal> {
        while let (None, Some(goal)) = (&self.current, self.goal) {
            let Some(mut parts) = self.waiting.pop_front() else {
                self.end(emit);
                break;
            };
            let origin = batches::origin(&self.file, &parts);
            let Options { waits_at_evaluations, simulators, .. } = self.options.clone();
            let options =
                Options { headless: true, waits_at_evaluations, simulators, ..Options::default() };
            let saved = parts.iter().filter_map(|part| self.file.parts.get(&part.first));
            let steps = saved.map(RunFile::all_steps).sum();
            match Session::load(gpu, options, origin, &mut drop).await {
                Ok(mut session) => {
                    session.train(goal);
                    let runs_of = |part: &Part| part.first..part.first + part.experiment.seeds;
                    let runs = parts.iter().flat_map(runs_of).collect();
                    self.current = Some(Current { session, parts, runs, steps, is_closing: false });
                }
                // The adapter may have too little memory free.
                Err(Refusal::Wrong(_)) if parts.len() > 1 => {
                    self.waiting.push_front(parts.split_off(parts.len() / 2));
                    self.waiting.push_front(parts);
                }
                Err(refusal) => {
                    self.waiting.push_front(parts);
                    return Err(refusal);
                }
            }
        }
        let Some(Current { session, .. }) = &mut self.current else { return Ok(Next::Idle) };
        let before = session.ledger.seconds;
        let next = session.next(&mut drop).await;
        // The time of a host's own steps counts as training.
        self.tally.seconds += session.ledger.seconds - before;
        next
    }

    pub(crate) fn add_training_time(&mut self, seconds: f64) {
        self.tally.seconds += seconds;
        self.current.iter_mut().for_each(|current| current.session.add_training_time(seconds));
    }

    pub(crate) async fn conclude(
        &mut self,
        pending: Pending,
        reads: &[Vec<u32>],
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let Some(Current { session, parts, runs, steps, is_closing }) = &mut self.current else {
            return Ok(());
        };
        let is_save = matches!(pending, Pending::Save(_));
        let is_end = matches!(pending, Pending::Pause | Pending::Finish);
        let mut relay = |event| match event {
            Event::Progress(progress) => {
                let played = progress.steps_by_run.iter().sum();
                let spent = parts[0].experiment.steps_per_update() * runs.len() as u64;
                self.tally.played += played - std::mem::replace(steps, played);
                self.tally.spent += spent;
                self.tally.left = self.tally.left.saturating_sub(spent);
                emit(self.tally.event());
            }
            Event::Evaluated(all) => {
                let point = |(index, run): (usize, &u32)| {
                    let (updates, steps) = (all.updates, all.steps_by_run[index]);
                    let score = all.runs[index].as_ref()?.mean.score;
                    Some((*run, Point { updates, steps, score }))
                };
                let scores = runs.iter().enumerate().filter_map(point).collect();
                emit(Event::Sweep(SweepEvent::Scores { steps: all.steps(), scores }));
            }
            _ => {}
        };
        session.conclude(pending, reads, &mut relay).await?;
        if is_end {
            *is_closing = true;
            session.save_soon();
        } else if is_save {
            self.keep(emit);
        }
        Ok(())
    }

    fn keep(&mut self, emit: Emit) {
        let Some(current) = &self.current else { return };
        let files =
            || current.parts.iter().map(|part| part.first).zip(current.session.latest_files());
        self.file.parts.extend(files().map(|(first, file)| (first, file.clone())));
        if current.is_closing {
            let results = files().flat_map(|(first, file)| file.results(first));
            emit(Event::Sweep(SweepEvent::Results(results.collect())));
        }
        if let Some(Current { mut parts, .. }) = self.current.take_if(|current| current.is_closing)
        {
            parts.retain(|part| !self.file.parts[&part.first].is_finished());
            if !parts.is_empty() {
                self.waiting.push_front(parts);
            }
            if self.goal.is_none() {
                return self.end(emit);
            }
        }
        if self.options.saves && self.next_file <= Instant::now() {
            self.save(false, emit);
        }
    }
}

impl Tally {
    /// The updates to come are taken to play as large a share of their steps as those so far.
    fn event(&self) -> Event {
        let share = if self.spent == 0 { 1.0 } else { self.played as f64 / self.spent as f64 };
        let total = self.played.saturating_add((share * self.left as f64).ceil() as u64);
        Event::Sweep(SweepEvent::Progress { steps: self.played, total, seconds: self.seconds })
    }
}
