//! `rollick export`.

use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use rollick_core::Error;
use rollick_core::message::{Command, Event, Footage, View, Viewed};
use rollick_core::run_file::RunFile;
use rollick_engine::host::Options;
use rollick_export::Metrics;
use serde_json::json;

use crate::source::{Opened, is_own_file, read_run_file};
use crate::{Problem, Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A run file.
    file: PathBuf,
    /// Which run, from 0. Without it, metrics are of every run, and the rest of the first.
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Which episode of the latest evaluation.
    #[arg(long, default_value = "typical")]
    episode: Pick,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

#[derive(clap::Args)]
#[group(required = true)]
struct Targets {
    /// The policy, for any ONNX runtime.
    #[arg(long, value_name = "FILE")]
    onnx: Option<PathBuf>,
    /// The metrics, as a table.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// The metrics, as TensorBoard's events.
    #[arg(long, value_name = "DIR")]
    tensorboard: Option<PathBuf>,
    /// The curves, as a picture.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// An episode, as an animation. Needs a GPU.
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// An episode's steps, as a table. Needs a GPU.
    #[arg(long, value_name = "FILE")]
    steps: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Pick {
    Best,
    Typical,
    Worst,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let Targets { onnx, csv, tensorboard, png, gif, steps } = &arguments.targets;
    check_targets([onnx, csv, png, gif, steps].into_iter().flatten().collect())?;
    let mut all = read_run_file(&arguments.file)?;
    let (file, run) = all
        .part_of(arguments.run.unwrap_or(all.runs().start))
        .map(|(part, run)| (part.clone(), run))?;
    if let Some(wanted) = arguments.run {
        for (first, part) in &mut all.parts {
            part.metrics
                .iter_mut()
                .for_each(|entry| entry.rows.retain(|row| first + row.run == wanted));
        }
    }

    let (metrics, mut written) = (Metrics(&all), Vec::new());
    let mut write = |path: &Path, bytes: Vec<u8>| {
        fs::write(path, bytes).map_err(|error| Problem::Write(path.into(), error))?;
        written.push(path.display().to_string());
        Result::Ok(())
    };
    if let Some(path) = onnx {
        write(path, rollick_export::onnx(&file, run)?)?;
    }
    if let Some(path) = csv {
        write(path, metrics.csv())?;
    }
    if let Some(folder) = tensorboard {
        for (name, bytes) in metrics.tensorboard() {
            let path = folder.join(name);
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .map_err(|error| Problem::Write(folder.clone(), error))?;
            write(&path, bytes)?;
        }
    }
    if let Some(path) = png {
        write(path, metrics.chart())?;
    }
    if gif.is_some() || steps.is_some() {
        let footage = film(file, run, arguments.episode, &arguments.adapter)?;
        if let Some(path) = gif {
            write(path, rollick_export::episode_gif(&footage))?;
        }
        if let Some(path) = steps {
            write(path, rollick_export::episode_csv(&footage)?)?;
        }
    }
    match json {
        true => output::print_json(&json!({ "files": written })),
        false => written.iter().try_for_each(|path| output::print(format_args!("Wrote {path}"))),
    }
}

/// An earlier export may be replaced, but nothing that cannot be made again.
pub(crate) fn check_targets(paths: Vec<&PathBuf>) -> rollick_core::Result<()> {
    for (index, path) in paths.iter().enumerate() {
        let name = path.display();
        if paths[..index].contains(path) {
            return Err(Error::new(format!("`{name}` is named for two exports")));
        }
        if path.is_file() && is_own_file(path) {
            return Err(Error::new(format!(
                "`{name}` is a run file or an experiment, and would be lost"
            )));
        }
    }
    Ok(())
}

fn film(mut file: RunFile, run: u32, pick: Pick, adapter: &adapter::Arguments) -> Result<Footage> {
    let start = file.run(run)?.account.evaluation.as_ref().map(|evaluation| match pick {
        Pick::Best => evaluation.best.id,
        Pick::Typical => evaluation.typical.id,
        Pick::Worst => evaluation.worst.id,
    });
    let view = View::Replay { checkpoint: None, start: start.unwrap_or_default() };
    let (experiment, mut scenery) = (file.settle(run, &[])?.into(), Vec::new());
    let options = Options { only_views: true, ..adapter.options() };
    let (_, steps) = engine::follow(Opened::Run(file.into()).command(), options, |event| {
        Ok(match event {
            Event::Loaded { world, .. } => {
                scenery = world;
                Continue(vec![Command::View { id: 0, run, view: view.clone() }])
            }
            Event::Viewed { viewed: Viewed::Replay(replay), .. } => {
                Break(engine::sound(replay.steps)?)
            }
            _ => Continue(Vec::new()),
        })
    })?;
    Ok(Footage { experiment, world: scenery, steps })
}

pub(crate) fn check_plot(path: Option<&PathBuf>) -> rollick_core::Result<()> {
    match path.and_then(|path| path.extension()) {
        Some(end) if !end.eq_ignore_ascii_case("png") => {
            Err(Error::new("a plot is a PNG, so its name must end in `.png`"))
        }
        _ => check_targets(path.into_iter().collect()),
    }
}

/// Writes a figure, if one is asked for.
pub(crate) fn plot(path: Option<&PathBuf>, draw: impl FnOnce() -> Vec<u8>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    fs::write(path, draw()).map_err(|error| Problem::Write(path.clone(), error))?;
    output::note(format_args!("Wrote {}", path.display()));
    Ok(())
}
