//! `rollick train`.

mod progress;
mod report;

use std::ops::ControlFlow::{Break, Continue};
use std::time::Instant;

use rollick_core::message::{Adapter, Command, Event, Goal};
use rollick_core::metrics::Outcome;
use rollick_core::{Error, Experiment};
use rollick_engine::host::Options;

use self::progress::Progress;
use crate::source::Source;
use crate::{Problem, Result, engine};

pub(crate) struct Trained {
    pub(crate) adapter: Adapter,
    pub(crate) runs: Vec<Outcome>,
    pub(crate) seconds: f64,
    pub(crate) compile_seconds: f64,
    /// Over all runs, less compiling and evaluation.
    pub(crate) steps_per_second: f64,
}

pub(crate) fn run(source: &Source, until: Option<f32>, json: bool) -> Result<()> {
    if until.is_some_and(|score| !score.is_finite()) {
        return Err(Error::new("`--until` must be a finite number").into());
    }
    let trained = train(&source.experiment()?, until)?;
    match json {
        true => report::print_json(&trained, until.is_some())?,
        false => report::print_table(&trained, until.is_some())?,
    }
    match trained.runs.iter().all(|run| run.failure().is_some()) {
        true => Err(Problem::Training("no run could go on".into())),
        false => Ok(()),
    }
}

pub(crate) fn train(experiment: &Experiment, until: Option<f32>) -> Result<Trained> {
    let started = Instant::now();
    let mut progress = Progress::new(experiment);
    let (mut compile_seconds, mut training_seconds) = (0.0, 0.0);
    let (adapter, runs) = engine::follow(experiment, Options::default(), |event| {
        progress.show(&event);
        match event {
            Event::Loaded { compile_seconds: seconds, .. } => {
                compile_seconds = seconds;
                return Ok(Continue(vec![Command::Train(Goal { until, ..Goal::default() })]));
            }
            Event::Progress(update) => training_seconds = update.seconds,
            Event::Finished(runs) => return Ok(Break(runs)),
            _ => {}
        }
        Ok(Continue(Vec::new()))
    })?;
    let steps: u64 = runs.iter().map(|run| run.steps).sum();
    let steps_per_second =
        if training_seconds > 0.0 { steps as f64 / training_seconds } else { 0.0 };
    Ok(Trained {
        adapter,
        runs,
        seconds: started.elapsed().as_secs_f64(),
        compile_seconds,
        steps_per_second,
    })
}
