//! How fast this adapter trains many runs, to say how long a job will take.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Experiment;

use crate::state::{Engine, History, Training};

/// A job's own speed says little before this.
const SHORTEST_SECONDS: f64 = 1.5;
/// A trial has about this many lanes at most, so that one of its updates is soon over.
const TRIAL_LANES: u32 = 4_096;

/// What a speed was measured on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::study) enum Source {
    /// The loaded run's updates were timed. Many runs at once may go much faster.
    OwnRun,
    /// A few seconds of updates were timed, with no evaluations.
    Trial,
    /// A job was timed by the clock.
    Job,
}

#[derive(Default)]
struct Timings {
    /// The timings hold for experiments with this key.
    batch_key: String,
    trial: Option<f64>,
    is_on_trial: bool,
    /// The job's steps and seconds are summed over the spans in which it had the GPU.
    steps: u64,
    seconds: f64,
    /// The clock in seconds, and the sweep's steps by then.
    last: Option<(f64, u64)>,
}

/// Speeds are in steps a second, over all runs.
#[derive(Clone, Copy)]
pub(in crate::study) struct Pace {
    timings: RwSignal<Timings>,
    engine: Engine,
}

impl Pace {
    pub(super) fn new() -> Self {
        let (timings, training) = (RwSignal::<Timings>::default(), Training::get());
        // The time in which the loaded run trains is not the job's alone.
        Effect::new(move |_| (training.is_on(), timings.write_untracked().last.take()));
        Self { timings, engine: Engine::get() }
    }

    pub(in crate::study) fn of_job(self) -> Option<f64> {
        let Timings { steps, seconds, .. } = *self.timings.read();
        (seconds >= SHORTEST_SECONDS && steps > 0).then(|| steps as f64 / seconds)
    }

    /// The best that is known for runs of these settings. The loaded run has this history.
    pub(in crate::study) fn best(self, of: &Experiment, own: &History) -> Option<(f64, Source)> {
        let trial = self.timings.read().trial.zip(Some(Source::Trial));
        let measured = self.of_job().zip(Some(Source::Job)).or(trial);
        measured.filter(|_| self.timings.read().batch_key == of.batch_key()).or_else(|| {
            let steps = u64::from(own.now.updates) * of.steps_per_update();
            let speed = steps as f64 * f64::from(of.seeds) / own.now.seconds;
            (own.now.seconds > 0.0).then_some((speed, Source::OwnRun))
        })
    }

    pub(in crate::study) fn is_on_trial(self) -> bool {
        self.timings.read().is_on_trial
    }

    /// Times this many runs of an experiment, unless the adapter is being timed already.
    pub(in crate::study) fn measure(self, experiment: Experiment, runs: u32) {
        if self.engine.is_benchmarking() {
            return;
        }
        let batch_key = experiment.batch_key();
        self.timings.set(Timings { batch_key, is_on_trial: true, ..Timings::default() });
        let seeds = runs.min(TRIAL_LANES / experiment.env.count).max(1);
        let timing = self.engine.benchmark(Experiment { seeds, ..experiment });
        spawn_local(async move {
            let trial = timing.await.ok().and_then(|timing| Some(timing.ok()?.steps_per_second));
            self.timings.update(|timings| (timings.is_on_trial, timings.trial) = (false, trial));
        });
    }

    pub(super) fn begin(self) {
        self.timings.update(|it| (it.steps, it.seconds, it.last) = (0, 0.0, None));
    }

    pub(super) fn follow(self, experiment: &Experiment) {
        let (batch_key, mut timings) = (experiment.batch_key(), self.timings.write());
        if batch_key != timings.batch_key {
            *timings = Timings { batch_key, ..Timings::default() };
        }
        // A search's generations compile anew, and that time counts.
        timings.last.iter_mut().for_each(|(_, steps)| *steps = 0);
    }

    pub(super) fn note(self, steps: u64) {
        let (clock, mut timings) = (js_sys::Date::now() / 1000.0, self.timings.write_untracked());
        if let Some((then, before)) = timings.last.replace((clock, steps)) {
            timings.steps += steps.saturating_sub(before);
            timings.seconds += clock - then;
        }
    }
}
