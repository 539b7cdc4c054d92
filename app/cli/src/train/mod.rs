//! `rollick train`.

mod out;
mod progress;
pub(crate) mod report;
pub(crate) mod sweep;

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::message::{Adapter, Command, Event, Goal};
use rollick_core::metrics::{Outcome, RunResult};
use rollick_core::number::compact;
use rollick_core::run_file::{RunFile, Shard, SweepFile};
use rollick_core::{Error, Experiment};
use rollick_engine::host::Options;

use self::out::Out;
pub(crate) use self::out::write_whole;
use self::progress::Progress;
use crate::source::{Opened, Source};
use crate::{Problem, Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Stop each run once an evaluation reaches this score.
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    until: Option<f32>,
    /// Save to this run file, as training goes and on Ctrl-C.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file, whatever it holds.
    #[arg(long, requires = "out")]
    force: bool,
    /// Train a run file again from its start, with its edits, answers and demonstrations.
    #[arg(long)]
    repeat: bool,
    /// Train only the I-th of N equal blocks of the runs, for `rollick merge` to join.
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) struct Trained {
    pub(crate) adapter: Adapter,
    pub(crate) experiment: Experiment,
    pub(crate) runs: Vec<RunResult>,
    pub(crate) seconds: f64,
    pub(crate) compile_seconds: f64,
    /// Over all runs, less compiling and evaluation.
    pub(crate) steps_per_second: f64,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let Arguments { source, until, out, force, repeat, shard, adapter } = arguments;
    if until.is_some_and(|score| !score.is_finite()) {
        return Err(Error::new("`--until` must be a finite number").into());
    }
    let opened = match repeat {
        true => Opened::Experiment(Experiment { lesson: None, ..source.experiment()? }.into()),
        false => source.open()?,
    };
    let settings = opened.experiment();
    if settings.asks_a_person() && settings.teaching.answer_count() == 0 {
        output::note(
            "warning: nobody has answered a pair, so the learned term pays at random. Answer on the page, or set `preferences.teacher`.",
        );
    }
    let opened = match (opened, *shard) {
        (opened, None) => opened,
        (Opened::Experiment(experiment), Some(shard)) => {
            Opened::Sweep(SweepFile::new(*experiment, shard)?.into())
        }
        (Opened::Sweep(file), Some(shard)) if file.shard == shard => Opened::Sweep(file),
        _ => {
            return Err(Error::new("a run file cannot be cut into shards")
                .with_help("give the experiment's own file")
                .into());
        }
    };
    let mut target =
        out.as_ref().map(|path| Out::claim(path, source, &opened, *force)).transpose()?;
    let made_on = match &opened {
        Opened::Run(file) => Some(announce(file)),
        Opened::Sweep(file) => sweep::announce(file),
        Opened::Experiment(_) => None,
    };
    let trained = train(opened, *until, target.as_mut(), adapter)?;
    if let Some(Adapter { name, .. }) = made_on.filter(|adapter| *adapter != trained.adapter) {
        output::note(format_args!(
            "This run began on another adapter or driver ({name}), so it cannot be repeated to the bit."
        ));
    }
    report::print(&trained, until.is_some(), json)?;

    let ending = match (target, out) {
        (Some(Out { path, fault: Some(fault), .. }), _) => return Err(Problem::Write(path, fault)),
        (Some(target), Some(path)) => {
            target.untouched().unwrap_or_else(|| format!("Saved to {}", path.display()))
        }
        _ => "Nothing was saved. To keep a run, add `--out FILE.rollick`.".into(),
    };
    if json {
        output::note(ending);
    } else {
        output::print(ending)?;
    }
    match trained.runs.iter().all(|run| run.outcome.failure().is_some()) {
        true => Err(Problem::Training("no run could go on".into())),
        false => Ok(()),
    }
}

/// Says where training goes on from. Returns the adapter that it was on.
fn announce(file: &RunFile) -> Adapter {
    let steps = compact(file.steps() as f64);
    if u64::from(file.resumes_at()) < file.experiment.updates() {
        output::note(format_args!("Going on from {steps} steps."));
    } else {
        output::note(format_args!(
            "This run has had its {steps} steps. To go further, add `--set steps=...`."
        ));
    }
    file.manifest.adapter.clone()
}

pub(crate) fn train(
    opened: Opened,
    until: Option<f32>,
    mut out: Option<&mut Out>,
    adapter: &adapter::Arguments,
) -> Result<Trained> {
    let experiment = opened.experiment().clone();
    match opened {
        Opened::Sweep(file) => return sweep::train(*file, until, out, adapter),
        _ if !experiment.sweep.is_empty() => {
            return sweep::train(SweepFile::new(experiment, Shard::WHOLE)?, until, out, adapter);
        }
        _ => {}
    }
    let started = Instant::now();
    let mut progress = Progress::new(opened.experiment());
    let (mut compile_seconds, mut training_seconds) = (0.0, 0.0);
    // What a finished run has come to, while its file is on its way.
    let (mut outcomes, mut is_ending) = (None, false);
    let options = Options { headless: true, saves: out.is_some(), ..adapter.options() };

    let (adapter, runs) = engine::follow(opened.command(), options, |event| {
        progress.show(&event);
        let mut commands = Vec::new();
        match event {
            Event::Loaded { compile_seconds: seconds, .. } => {
                (compile_seconds, is_ending) = (seconds, false);
                commands.push(Command::Train(Goal { until, ..Goal::default() }));
            }
            Event::Restored { metrics, .. } => {
                training_seconds = metrics.last().map_or(0.0, |entry| entry.at.seconds)
            }
            Event::Progress(update) => training_seconds = update.seconds,
            Event::Finished(runs) if out.is_none() => return Ok(Break(runs)),
            Event::Finished(runs) => outcomes = Some(runs),
            Event::Compiling { .. }
                if out.as_ref().is_some_and(|out| out.is_interrupted())
                    && training_seconds == 0.0 =>
            {
                return Err(Problem::Interrupted("Stopped before training began.".into()));
            }
            Event::Compiling { .. } => return Ok(Continue(commands)),
            Event::Saved(saved) => {
                let out = out.as_mut().expect("only `--out` asks for files");
                out.write(&saved.file, saved.id.is_none())
                    .into_iter()
                    .for_each(|warning| progress.note(warning));
                if saved.id.is_some() {
                    return outcomes
                        .take()
                        .map(Break)
                        .ok_or_else(|| interruption(out, saved.steps));
                }
            }
            _ => {}
        }
        let must_end = outcomes.is_some() || out.as_ref().is_some_and(|out| out.is_interrupted());
        if must_end && !std::mem::replace(&mut is_ending, true) {
            commands.push(Command::Save { id: 0 });
        }
        Ok(Continue(commands))
    })?;

    let steps: u64 = runs.iter().map(|run| run.steps).sum();
    let steps_per_second =
        if training_seconds > 0.0 { steps as f64 / training_seconds } else { 0.0 };
    Ok(Trained {
        adapter,
        experiment,
        runs: numbered(0, runs),
        seconds: started.elapsed().as_secs_f64(),
        compile_seconds,
        steps_per_second,
    })
}

pub(crate) fn numbered(first: u32, outcomes: Vec<Outcome>) -> Vec<RunResult> {
    (first..)
        .zip(outcomes)
        .map(|(run, outcome)| RunResult { run, outcome, curve: Vec::new(), is_finished: true })
        .collect()
}

fn interruption(out: &mut Out, steps: u64) -> Problem {
    if let Some(untouched) = out.untouched() {
        return Problem::Interrupted(untouched);
    }
    let (steps, path) = (compact(steps as f64), output::quoted(&out.path));
    match out.fault.take() {
        Some(fault) => Problem::Write(out.path.clone(), fault),
        None => Problem::Interrupted(format!(
            "Stopped and saved at {steps} steps. To go on:\n  rollick train {path} --out {path}"
        )),
    }
}
