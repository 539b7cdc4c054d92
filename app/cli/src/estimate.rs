//! `rollick estimate`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::time::Instant;

use rollick_core::dataset::Estimate;
use rollick_core::experiment::sweep::label;
use rollick_core::experiment::{Data, Override};
use rollick_core::message::{Command, Estimating, Event, Fit, View, Viewed};
use rollick_core::metrics::RunResult;
use rollick_core::number::significant;
use rollick_core::run_file::SweepFile;
use rollick_core::{Adapter, Error, Experiment};
use rollick_engine::host::Options;
use serde_json::json;

use crate::source::{Source, log, read_run_file};
use crate::train::progress::style;
use crate::{Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The log, as CSV. The default is the one that the runs were trained on.
    #[arg(long, value_name = "LOG")]
    data: Option<PathBuf>,
    /// Only this run, counted from 0.
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Steps of the optimiser in each fit. The default follows from `learner.gamma`.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    steps: Option<u32>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

/// One run, with the command that loads it.
struct Job {
    result: RunResult,
    place: u32,
    load: Command,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let (started, file) = (Instant::now(), read_run_file(&arguments.source.source)?);
    let (of_data, others): (Vec<_>, Vec<_>) =
        arguments.source.overrides()?.into_iter().partition(Override::is_data);
    let fit = Fit { log: find_log(arguments, &file.experiment, &of_data)?, steps: arguments.steps };
    if fit.log.is_none() && !(others.is_empty() && file.experiment.edit.is_empty()) {
        output::note(
            "The log is recorded anew with the changed settings, so it may differ from the one that was trained on.",
        );
    }
    let jobs = jobs(&file, arguments.run, &others)?;
    let options =
        Options { only_views: true, views_log: fit.log.is_none(), ..arguments.adapter.options() };
    let (adapter, estimates) = estimate(&jobs, &fit, options)?;

    let results = Vec::from_iter(jobs.into_iter().map(|job| job.result).zip(estimates));
    let seconds = started.elapsed().as_secs_f64();
    if json {
        let runs = Vec::from_iter(results.iter().map(|both| describe(&file.experiment, both)));
        return output::print_json(
            &json!({ "adapter": adapter.name, "seconds": seconds, "runs": runs }),
        );
    }
    print(&file.experiment, &results)?;
    output::print(format!("{seconds:.1} s on {}", adapter.name))
}

/// Reads the log, and returns its hash. One that the engine records has none.
fn find_log(
    arguments: &Arguments,
    experiment: &Experiment,
    overrides: &[Override],
) -> Result<Option<String>> {
    let data = experiment.data.changed(overrides)?;
    if data.hold_out != experiment.data.hold_out {
        return Err(Error::new("`data.hold_out` cannot change after training").into());
    }
    if let Some(path) = &arguments.data {
        let data = Data { file: path.to_string_lossy().into(), ..data };
        return Ok(Some(log::read(&data, Path::new(""))?.sha256.clone()));
    }
    if !experiment.has_log() {
        let error = Error::new("these runs were trained on no log");
        return Err(error.with_help("name one with `--data LOG`").into());
    }
    arguments.source.read_log_of(&Experiment { data: data.clone(), ..experiment.clone() })?;
    Ok(Some(data.sha256).filter(|_| !experiment.records_log()))
}

fn jobs(file: &SweepFile, only: Option<u32>, overrides: &[Override]) -> Result<Vec<Job>> {
    only.iter().try_for_each(|run| file.part_of(*run).map(drop))?;
    let mut jobs = Vec::new();
    for (first, part) in &file.parts {
        let results = (0..).zip(part.results(*first));
        for (place, result) in
            results.filter(|(_, result)| only.is_none_or(|run| run == result.run))
        {
            let mut settled = part.clone();
            settled.settle(place, overrides)?;
            jobs.push(Job { result, place, load: Command::Open(settled.to_bytes().into()) });
        }
    }
    match jobs.is_empty() {
        true => Err(Error::new("this run file holds no trained policy").into()),
        false => Ok(jobs),
    }
}

fn estimate(jobs: &[Job], fit: &Fit, options: Options) -> Result<(Adapter, Vec<Estimate>)> {
    let bar = output::progress_bar(None);
    let (bar, mut estimates) =
        (bar.with_style(style("Fitting {bar:20.cyan} {eta} left")), Vec::new());
    let (adapter, ()) = engine::follow([jobs[0].load.clone()], options, |event| {
        let view = |restart| Command::View {
            id: 0,
            run: jobs[estimates.len()].place,
            view: View::Estimate { restart },
        };
        Ok(Continue(match event {
            Event::Loaded { .. } => vec![view(Some(fit.clone()))],
            Event::Viewed {
                viewed: Viewed::Estimate(Estimating::Fitting { done, total }), ..
            } => {
                bar.set_length(u64::from(total) * jobs.len() as u64);
                bar.set_position(u64::from(total) * estimates.len() as u64 + u64::from(done));
                vec![view(None)]
            }
            Event::Viewed { viewed: Viewed::Estimate(Estimating::Done(estimate)), .. } => {
                estimates.push(estimate);
                let Some(next) = jobs.get(estimates.len()) else { return Ok(Break(())) };
                vec![next.load.clone()]
            }
            _ => Vec::new(),
        }))
    })?;
    Ok((adapter, estimates))
}

fn describe(
    experiment: &Experiment,
    (result, estimate): &(RunResult, Estimate),
) -> serde_json::Value {
    let mut described = json!(estimate);
    described["supported"] = estimate.is_supported().into();
    described["seed"] = result.outcome.seed.into();
    described["variant"] = json!(experiment.swept_in_run(result.run));
    described
}

fn print(experiment: &Experiment, results: &[(RunResult, Estimate)]) -> Result<()> {
    let (is_sweep, environment) = (!experiment.sweep.is_empty(), experiment.environment());
    let row = |(result, estimate): &(RunResult, Estimate)| {
        let variant = is_sweep.then(|| label(&experiment.swept_in_run(result.run)));
        let figures = [result.outcome.seed.to_string()].into_iter().chain(estimate.figures());
        let score = result.score().map_or("-".into(), |score| significant(score, 4));
        variant.into_iter().chain(figures).chain((!environment.logged).then_some(score)).collect()
    };
    let titles = ["seed", "estimate (95% interval)", "the log's own", "strays", "action gap"];
    let titles = is_sweep.then_some("variant").into_iter().chain(titles);
    output::print_table(
        titles.chain((!environment.logged).then_some("true score")),
        results.iter().map(row),
    )?;
    output::print(
        "\nAn estimate is of the discounted return, by fitted Q evaluation. It is no score: nothing has played.",
    )?;
    let mut said = Vec::new();
    for (result, estimate) in results {
        let doubt = |doubt| {
            format!(
                "The log cannot support the estimate for run {}, which came to {estimate}. {doubt}",
                result.run
            )
        };
        for sentence in estimate.doubts.iter().map(doubt).chain(estimate.remarks.iter().cloned()) {
            if !said.contains(&sentence) {
                output::print(said.push_mut(sentence))?;
            }
        }
    }
    Ok(())
}
