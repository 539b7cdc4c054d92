//! `rollick train`.

mod copy;
mod out;
pub(crate) mod progress;
mod saver;
pub(crate) mod sweep;
mod watcher;

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::time::Instant;

use rollick_core::experiment::data::RANDOM;
use rollick_core::message::{Command, Event, Goal, Saved};
use rollick_core::number::{compact, counted};
use rollick_core::run_file::{RunFile, Shard, SweepFile};
use rollick_core::shelf::Label;
use rollick_core::{Adapter, Error, Experiment};
use rollick_engine::host::Options;

use self::copy::AutomaticCopy;
use self::out::Out;
use self::progress::Progress;
use self::saver::{NOTHING_SAVED, Saver};
use self::watcher::Watcher;
use crate::destination::Destination;
use crate::host;
use crate::report::{self, Trained, numbered};
use crate::source::{Opened, Source, log};
use crate::{Problem, Result, adapter, baselines, engine, interrupt, output};

/// In steps. An environment that declares no time limit is given a far longer one, which says little of its episodes.
const LONG_EPISODE: u32 = 1_000;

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
    /// Keep no automatic copy in the data folder, as is otherwise done after 30 seconds without --out.
    #[arg(long)]
    no_save: bool,
    /// Train a run file again from its start, with its edits, answers and demonstrations.
    #[arg(long)]
    repeat: bool,
    /// Train only the I-th of N equal blocks of the runs, for `rollick merge` to join.
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let Arguments { source, until, out, force, no_save, repeat, shard, adapter } = arguments;
    if until.is_some_and(|score| !score.is_finite()) {
        return Err(Error::new("`--until` must be a finite number").into());
    }
    // It is claimed before the source is read, which may be the same file and still being written.
    let destination = out.as_deref().map(Destination::file).transpose()?;
    let mut opened = match repeat {
        true => Opened::Experiment(Experiment { lesson: None, ..source.experiment()? }.into()),
        false => source.open()?,
    };
    let folder = out.as_deref().and_then(Path::parent);
    match &mut opened {
        Opened::Experiment(experiment) => log::relocate(&mut experiment.data, folder),
        Opened::Run(file) => log::relocate(&mut file.experiment.data, folder),
        Opened::Sweep(file) => {
            let mut data = file.experiment.data.clone();
            log::relocate(&mut data, folder);
            file.move_log(&data.file);
        }
    }
    let settings = opened.experiment();
    if until.is_some() {
        settings.environment().check_has_episodes()?;
    }
    check_simulators(settings, adapter)?;
    if settings.records_log() {
        let player =
            Some(settings.data.player.as_str()).filter(|name| !name.is_empty()).unwrap_or(RANDOM);
        let episodes = counted(settings.data.episodes as usize, "episode");
        output::note(format_args!(
            "It learns from a log that is recorded first: {episodes} by `{player}`."
        ));
    }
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
    let out = destination.map(|claimed| Out::new(claimed, source, &opened, *force)).transpose()?;
    let mut saver = Saver::new(out, (!no_save).then(|| AutomaticCopy::new(&opened)));
    let made_on = match &opened {
        Opened::Run(file) => Some(announce(file)),
        Opened::Sweep(file) => sweep::announce(file),
        Opened::Experiment(_) => None,
    };
    let trained = train(opened, *until, saver.as_mut(), adapter)?;
    if let Some(Adapter { name, .. }) = made_on.filter(|adapter| *adapter != trained.adapter) {
        output::note(format_args!(
            "This run began on another adapter or driver ({name}), so it cannot be repeated to the bit."
        ));
    }
    // The runs' own results are worth having even if this fails.
    let baselines =
        baselines::beside(&trained, adapter).inspect_err(|problem| output::note(problem));
    let printed = report::print(&trained, &baselines.unwrap_or_default(), until.is_some(), json);
    let ending = saver.as_mut().map_or(Ok(NOTHING_SAVED.into()), Saver::ending)?;
    // A host that embeds the command has been given the run.
    let is_news = host::current().is_none() || ending != NOTHING_SAVED;
    if (json || printed.is_err()) && is_news {
        output::note(&ending);
    }
    let printed = printed.and_then(|()| if json { Ok(()) } else { output::print(ending) });
    report::check_any_survived(&trained.runs).and(printed)
}

/// Refuses an external environment that nobody will step, and warns where evaluations will cut its episodes.
fn check_simulators(settings: &Experiment, adapter: &adapter::Arguments) -> Result<()> {
    let Some(simulators) = adapter.options().simulators else {
        return Ok(settings.environment().check_needs_no_host()?);
    };
    let between = u64::from(settings.evaluation.every) * u64::from(settings.horizon());
    let is_cut = between < settings.env.max_steps.min(LONG_EPISODE).into()
        && u64::from(settings.evaluation.every) < settings.updates();
    if simulators.evaluation.is_none() && settings.collects() && is_cut {
        output::note(format_args!(
            "warning: each evaluation starts training's episodes afresh, so none gets past {}. Raise `evaluation.every`, or give an `evaluation_env`.",
            counted(between as usize, "step")
        ));
    }
    Ok(())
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
    mut saver: Option<&mut Saver>,
    adapter: &adapter::Arguments,
) -> Result<Trained> {
    let experiment = opened.experiment().clone();
    // An external environment has lanes for one run at a time.
    let takes_turns = experiment.environment().external.is_some() && experiment.seeds > 1;
    match opened {
        Opened::Sweep(file) => return sweep::train(*file, until, saver, adapter),
        _ if !experiment.sweep.is_empty() || takes_turns => {
            return sweep::train(SweepFile::new(experiment, Shard::WHOLE)?, until, saver, adapter);
        }
        _ => {}
    }
    let started = Instant::now();
    let mut progress = Progress::new(opened.experiment());
    let (mut compile_seconds, mut training_seconds) = (0.0, 0.0);
    // What a finished run has come to, while its file is on its way.
    let (mut outcomes, mut is_ending) = (None, false);
    let mut watcher = Watcher::new(&experiment);
    let (saves, waits_at_evaluations) = (saver.is_some(), watcher.is_some());
    let options = Options { saves, waits_at_evaluations, ..adapter.options() };

    let (adapter, runs) = engine::follow([opened.command()], options, |event| {
        progress.show(&event);
        let answer = watcher.as_mut().map(|watcher| watcher.answer(&event, &progress));
        let mut commands = answer.transpose()?.unwrap_or_default();
        match event {
            Event::Loaded { compile_seconds: seconds, .. } => {
                (compile_seconds, is_ending) = (seconds, false);
                saver.iter_mut().for_each(|saver| saver.start_clock());
                commands.push(Command::Train(Goal { until, ..Goal::default() }));
            }
            Event::Restored { metrics, .. } => {
                training_seconds = metrics.last().map_or(0.0, |entry| entry.at.seconds)
            }
            Event::Progress(update) => training_seconds = update.seconds,
            Event::Finished(runs) if saver.is_none() => return Ok(Break(runs)),
            Event::Finished(runs) => outcomes = Some(runs),
            Event::Compiling { .. } if interrupt::is_requested() && training_seconds == 0.0 => {
                return Err(Problem::Interrupted("Stopped before training began.".into()));
            }
            Event::Compiling { .. } => return Ok(Continue(commands)),
            Event::Saved(Saved { id, steps, score, weights_sha256, file }) => {
                let saver = saver.as_mut().expect("only a saver asks for files");
                let (title, fragment) = (experiment.title(), String::new());
                let label = Label { title, fragment, steps, score, weights_sha256, search: None };
                saver
                    .save(label, &file, id.is_some())
                    .into_iter()
                    .for_each(|news| progress.note(news));
                if id.is_some() {
                    return outcomes.take().map(Break).ok_or_else(|| saver.interruption(steps));
                }
            }
            _ => {}
        }
        let must_end = outcomes.is_some() || interrupt::is_requested();
        if must_end && !std::mem::replace(&mut is_ending, true) {
            commands.push(Command::Save { id: 0 });
        }
        Ok(Continue(commands))
    })?;

    let steps: u64 = runs.iter().map(|run| run.steps).sum();
    let steps_per_second =
        if training_seconds > 0.0 { steps as f64 / training_seconds } else { 0.0 };
    let (runs, seconds) = (numbered(0, runs), started.elapsed().as_secs_f64());
    Ok(Trained { adapter, experiment, runs, seconds, compile_seconds, steps_per_second })
}
