//! How fast this adapter trains many runs, to say how long a job will take.

use leptos::prelude::*;
use rollick_core::message::{Command, Timing};
use rollick_core::{Experiment, Result};

use crate::store::{Benchmarking, Store};

/// A job's own speed says little before this.
const SHORTEST_SECONDS: f64 = 1.5;
/// A trial has about this many lanes at most, so that one of its updates is soon over.
const TRIAL_LANES: u32 = 4_096;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The loaded run's updates. Many runs at once may go much faster.
    OwnRun,
    /// A few seconds of updates, with no evaluations.
    Trial,
    /// A job, by the clock.
    Job,
}

#[derive(Default)]
pub(crate) struct Pace {
    /// Of the experiments that the rest holds for.
    batch_key: String,
    trial: Option<f64>,
    pub(crate) is_on_trial: bool,
    /// The job's, summed over the spans in which it had the GPU.
    steps: u64,
    seconds: f64,
    /// The clock in seconds, and the sweep's steps by then.
    last: Option<(f64, u64)>,
}

impl Pace {
    pub(super) fn follow(&mut self, experiment: &Experiment) {
        let batch_key = experiment.batch_key();
        if batch_key != self.batch_key {
            *self = Self { batch_key, ..Self::default() };
        }
        // A search's generations compile anew, and that counts.
        self.last.iter_mut().for_each(|(_, steps)| *steps = 0);
    }

    pub(super) fn begin(&mut self) {
        (self.steps, self.seconds, self.last) = (0, 0.0, None);
    }

    /// The time since the last reading was not the job's alone.
    pub(crate) fn interrupt(&mut self) {
        self.last = None;
    }

    pub(super) fn note(&mut self, clock: f64, steps: u64) {
        if let Some((then, before)) = self.last.replace((clock, steps)) {
            self.steps += steps.saturating_sub(before);
            self.seconds += clock - then;
        }
    }

    /// In steps a second, over all runs.
    pub(crate) fn of_job(&self) -> Option<f64> {
        (self.seconds >= SHORTEST_SECONDS && self.steps > 0)
            .then(|| self.steps as f64 / self.seconds)
    }
}

impl Store {
    /// The best that is known for runs of the present settings, in steps a second over all runs.
    pub(crate) fn study_speed(self) -> Option<(f64, Source)> {
        let (pace, experiment) = (self.study.pace.read(), self.experiment.read());
        let measured = pace.of_job().zip(Some(Source::Job)).or(pace.trial.zip(Some(Source::Trial)));
        measured.filter(|_| pace.batch_key == experiment.batch_key()).or_else(|| {
            let now = self.history.read().now;
            let steps = u64::from(now.updates) * experiment.steps_per_update();
            let speed = steps as f64 * f64::from(experiment.seeds) / now.seconds;
            (now.seconds > 0.0).then_some((speed, Source::OwnRun))
        })
    }

    /// Times this many runs of the present settings.
    pub(crate) fn try_speed(self, runs: u32) {
        if untrack(|| self.can_study() && *self.benchmarking.read() != Benchmarking::Running)
            && !self.study.pace.read_untracked().is_on_trial
        {
            let experiment = self.experiment.get_untracked();
            let seeds = runs.min(TRIAL_LANES / experiment.env.count).max(1);
            self.study.pace.set(Pace {
                batch_key: experiment.batch_key(),
                is_on_trial: true,
                ..Pace::default()
            });
            self.send_even_if_held(&Command::Benchmark(Experiment { seeds, ..experiment }.into()));
        }
    }

    pub(in crate::store) fn end_trial(self, timing: Result<Timing>) {
        let mut pace = self.study.pace.write();
        (pace.is_on_trial, pace.trial) = (false, timing.ok().map(|timing| timing.steps_per_second));
    }
}
