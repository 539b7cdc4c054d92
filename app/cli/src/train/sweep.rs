//! Trains a sweep or a shard.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Instant;

use indicatif::ProgressBar;
use rollick_core::client::{Activity, Client, Report};
use rollick_core::experiment::sweep::label;
use rollick_core::message::Event;
use rollick_core::metrics::RunResult;
use rollick_core::number::{compact, counted};
use rollick_core::run_file::SweepFile;
use rollick_core::{Adapter, Experiment};
use rollick_engine::host::Options;

use super::progress::style;
use super::saver::Saver;
use super::watcher::Watcher;
use crate::report::Trained;
use crate::{Problem, Result, adapter, engine, interrupt, output};

/// Says where training goes on from, if it has begun. Returns the adapter that it was on.
pub(super) fn announce(file: &SweepFile) -> Option<Adapter> {
    let adapter = file.parts.values().next()?.manifest.adapter.clone();
    output::note(match file.is_finished() {
        true if file.experiment.sweep.contains_key("steps") => "These runs have had their steps.".into(),
        true => "These runs have had their steps, or have stopped. To go further, add `--set steps=...`.".into(),
        false => format!("Going on from {} steps, over all runs.", compact(file.steps() as f64)),
    });
    Some(adapter)
}

/// Runs the engine until the client is idle, with a progress bar. `react` sees each report after the bar has.
pub(crate) fn follow(
    client: &mut Client,
    title: String,
    options: Options,
    mut react: impl FnMut(&mut Client, Report, &ProgressBar) -> Result<()>,
) -> Result<Adapter> {
    let bar = output::progress_bar(None).with_prefix(title);
    let bar = bar.with_style(style("{prefix} {bar:20.cyan} {msg} · {eta} left"));
    let (adapter, ()) = engine::follow(client.take_commands(), options, |event| {
        let Event::Sweep(event) = event else { return Ok(Continue(Vec::new())) };
        if let Some(report) = client.receive(event) {
            show(&report, client, &bar)?;
            react(client, report, &bar)?;
        }
        Ok(match client.activity() {
            Activity::Idle => Break(()),
            _ => Continue(client.take_commands()),
        })
    })?;
    Ok(adapter)
}

fn show(report: &Report, client: &Client, bar: &ProgressBar) -> Result<()> {
    match report {
        &Report::Progress { steps, total, steps_per_second } => {
            bar.set_length(total);
            bar.set_position(steps);
            bar.set_message(format!("{} steps/s", compact(steps_per_second)));
        }
        Report::Results(results) => {
            let failures = results.iter().filter_map(|run| failure(client.experiment()?, run));
            failures.for_each(|failure| bar.suspend(|| output::note(failure)));
        }
        Report::Refused(error) if !interrupt::is_requested() => return Err(error.clone().into()),
        Report::Failed(error) => return Err(Problem::Training(error.message.clone())),
        _ => {}
    }
    Ok(())
}

fn failure(experiment: &Experiment, RunResult { run, outcome, .. }: &RunResult) -> Option<String> {
    let (seed, stop) = (outcome.seed, outcome.failure()?);
    let variant = label(&experiment.swept_in_run(*run));
    let variant = if variant.is_empty() { variant } else { format!(" of “{variant}”") };
    Some(format!("error: seed {seed}{variant} stopped with its last good weights: {stop}"))
}

pub(super) fn train(
    file: SweepFile,
    until: Option<f32>,
    mut saver: Option<&mut Saver>,
    adapter: &adapter::Arguments,
) -> Result<Trained> {
    let (started, saves, mut steps_per_second) = (Instant::now(), saver.is_some(), 0.0);
    crate::check::hint_at(&file.experiment)?;
    let (mut client, title) =
        (Client::default().with_saves(saves), counted(file.runs().len(), "run"));
    client.open_sweep(file.to_bytes());
    client.train(until);
    let experiment = file.experiment;
    drop(file.parts);
    let watcher = Watcher::new(&experiment);
    let options = Options { saves, waits_at_evaluations: watcher.is_some(), ..adapter.options() };
    let adapter = follow(&mut client, title, options, |client, report, bar| {
        match (report, &mut saver) {
            (Report::Opened { .. }, Some(saver)) => saver.start_clock(),
            (Report::Progress { steps_per_second: speed, .. }, _) => steps_per_second = speed,
            (Report::Scores { steps, scores }, _) if client.activity() == Activity::Training => {
                let stops =
                    |watcher: &&Watcher| bar.suspend(|| watcher.stops_sweep(steps, &scores));
                watcher.iter().filter(stops).for_each(|_| client.stop());
            }
            (Report::Saved { label, file, is_last }, Some(saver)) => {
                let steps = label.steps;
                for news in saver.save(label, &file, is_last) {
                    bar.suspend(|| output::note(news));
                }
                if is_last && !client.is_finished() && interrupt::is_requested() {
                    return Err(saver.interruption(steps));
                }
            }
            _ => {}
        }
        if interrupt::is_requested() {
            client.stop();
        }
        Ok(())
    })?;
    let (runs, seconds) = (client.results(), started.elapsed().as_secs_f64());
    Ok(Trained { adapter, experiment, runs, seconds, compile_seconds: 0.0, steps_per_second })
}
