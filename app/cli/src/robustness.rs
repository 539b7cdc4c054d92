//! `rollick robustness`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use rollick_core::figure::Figure;
use rollick_core::message::{View, Viewed};
use rollick_core::number::{exact, significant};
use rollick_core::robustness::{Axis, Robustness, USUAL_COUNT, points};
use serde_json::json;

use crate::over::Over;
use crate::source::{Opened, Source, read_run_file};
use crate::{Problem, Result, adapter, baselines, engine, export, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// What to vary: a parameter, as in gravity or gravity=5:15:11, action_delay, observation_noise or
    /// observation_noise.NAME. Give one or two.
    #[arg(long, value_name = "NAME[=FROM:TO[:COUNT]]", required = true)]
    over: Vec<Over>,
    /// Which run, from 0.
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Evaluate this baseline, which needs no run file, in the place of a policy.
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Write the heat map, as SVG, PDF or PNG by the end of its name.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    export::check_plot(arguments.plot.as_ref())?;
    let Arguments { source, run, .. } = arguments;
    let (experiment, opened, run, rule) = match &arguments.baseline {
        Some(name) => {
            let (experiment, rule) = baselines::named(source, name, *run)?;
            let opened = Opened::Experiment(baselines::without_policy(&experiment).into());
            (experiment, opened, 0, Some(rule))
        }
        None => {
            let (mut file, run) = read_run_file(&source.source)?.pick(*run)?;
            (source.settle(&mut file, run)?, Opened::Run(file.into()), run, None)
        }
    };
    let axis = |Over { name, ends, count }: &Over| {
        Axis::new(&experiment, name, *ends, count.unwrap_or(USUAL_COUNT))
    };
    let axes = arguments.over.iter().map(axis).collect::<rollick_core::Result<Vec<_>>>()?;
    points(&axes)?;

    let view = match rule {
        Some(rule) => View::Baseline(rule, View::Robustness(axes).into()),
        None => View::Robustness(axes),
    };
    let (.., grid) = engine::view(opened, run, arguments.adapter.options(), |viewed| {
        Ok(match viewed {
            Some(Viewed::Robustness(grid)) => Break(grid),
            _ => Continue(view.clone()),
        })
    })?;
    export::plot(arguments.plot.as_ref(), &Figure::Robustness(grid.clone()))?;
    if json { print_json(&grid) } else { print(&grid) }?;
    match grid.figures() {
        Some(_) => Ok(()),
        None => Err(Problem::Training(grid.fault.unwrap_or_default())),
    }
}

fn print_json(grid: &Robustness) -> Result<()> {
    let axes = &grid.axes;
    let figures = grid.figures();
    let mut report = json!({
        "axes": axes,
        "scores": Vec::from_iter(grid.scores.chunks(axes[0].values.len())),
        "mean": figures.map(|all| all.mean),
        "worst": figures.map(|all| all.worst),
        "worst_tenth": figures.map(|all| all.worst_tenth),
    });
    if let Some(fault) = &grid.fault {
        report["error"] = fault.as_str().into();
    }
    output::print_json(&report)
}

fn print(grid: &Robustness) -> Result<()> {
    let (across, up) = (&grid.axes[0], grid.axes.get(1));
    let corner = up.map_or(across.param.clone(), |up| format!("{} \\ {}", up.param, across.param));
    let header: Vec<_> =
        [corner].into_iter().chain(across.values.iter().map(|value| exact(*value))).collect();
    let cell = |point: usize| {
        let score = grid.scores[point].map_or("-".into(), |score| significant(score.into(), 3));
        if grid.is_trained(point) { format!("[{score}]") } else { score }
    };
    let row = |row: usize| {
        let cells = (0..across.values.len()).map(|column| cell(row * across.values.len() + column));
        [up.map_or("score".into(), |up| exact(up.values[row]))].into_iter().chain(cells).collect()
    };
    output::print_table(
        header.iter().map(String::as_str),
        (0..up.map_or(1, |up| up.values.len())).rev().map(row),
    )?;
    let legend = match (0..grid.scores.len()).any(|point| grid.is_trained(point)) {
        true => "Brackets mark the training range, or the points nearest to it.",
        false => "The training range lies outside this grid.",
    };
    output::print(format_args!("\n{legend}\n{}", grid.describe()))
}
