//! `rollick eval`.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::Error;
use rollick_core::message::{Command, Event};
use rollick_core::metrics::{Outcome, RunResult, Stop};
use rollick_core::run_file::{RunFile, SweepFile};

use crate::report::{self, Trained, numbered};
use crate::source::read_run_file;
use crate::{Result, adapter, engine};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A run file.
    file: PathBuf,
    /// Episodes for each run, from 100. The default is the experiment's `evaluation.episodes`.
    #[arg(long, value_name = "N")]
    episodes: Option<u32>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let started = Instant::now();
    let SweepFile { experiment, parts, .. } = read_run_file(&arguments.file)?;
    let mut jobs = Vec::new();
    for (first, part) in &parts {
        jobs.extend(Job::all(*first, part, arguments.episodes)?);
    }
    let (mut jobs, mut runs) = (jobs.into_iter(), Vec::new());
    let mut job = jobs.next().ok_or_else(|| Error::new("no run of this file has begun"))?;
    let (adapter, ()) = engine::follow([job.open()], arguments.adapter.options(), |event| {
        Ok(match event {
            Event::Restored { .. } => Continue(vec![Command::Finish]),
            Event::Finished(outcomes) => {
                runs.extend(job.results(outcomes));
                let Some(next) = jobs.next() else { return Ok(Break(())) };
                job = next;
                Continue(vec![job.open()])
            }
            _ => Continue(Vec::new()),
        })
    })?;
    runs.sort_by_key(|result| result.run);
    let seconds = started.elapsed().as_secs_f64();
    let trained =
        Trained { adapter, experiment, runs, seconds, compile_seconds: 0.0, steps_per_second: 0.0 };
    report::check_any_survived(&trained.runs).and(report::print(&trained, false, json))
}

/// The runs of one part that last trained under the same settings.
struct Job {
    first: u32,
    file: RunFile,
    /// Each one's place in the part, and why it failed in training if it did.
    runs: BTreeMap<u32, Option<Stop>>,
}

impl Job {
    fn all(first: u32, part: &RunFile, episodes: Option<u32>) -> Result<Vec<Self>> {
        let mut alike = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (run, saved) in (0..).zip(&part.manifest.runs) {
            let failure = saved.account.stop.clone().filter(|stop| *stop != Stop::Reached);
            alike
                .entry(part.experiment.edits_trained(saved.updates))
                .or_default()
                .insert(run, failure);
        }
        let job = |runs: BTreeMap<u32, _>| {
            let mut file = part.clone();
            let settings = file.settle(runs.keys().copied().next().unwrap_or_default(), &[])?;
            if let Some(episodes) = episodes {
                file.experiment = settings.with("evaluation.episodes", episodes)?;
            }
            for run in &mut file.manifest.runs {
                (run.account.stop, run.account.evaluation) = (None, None);
            }
            Ok(Self { first, file, runs })
        };
        alike.into_values().map(job).collect()
    }

    fn open(&self) -> Command {
        Command::Open(self.file.to_bytes().into())
    }

    fn results(&self, outcomes: Vec<Outcome>) -> impl Iterator<Item = RunResult> {
        numbered(self.first, outcomes).into_iter().filter_map(|mut result| {
            let failure = self.runs.get(&(result.run - self.first))?;
            result.outcome.stop = failure.clone().or(result.outcome.stop);
            Some(result)
        })
    }
}
