//! `rollick export`.

mod figure;
mod fonts;
mod targets;

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use rollick_core::figure::Format;
use rollick_core::message::{Footage, View, Viewed};
use rollick_core::run_file::RunFile;
use rollick_engine::host::Options;
use rollick_export::{Kind, Metrics};
use serde_json::json;

use self::figure::Artist;
pub(crate) use self::figure::{check_plot, plot};
pub(crate) use self::targets::ExportFile;
use self::targets::{check_apart, claim_tensorboard};
use crate::source::{Opened, read_run_file};
use crate::{Result, adapter, engine, output, report};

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
    /// The policy, as one C99 header that allocates nothing.
    #[arg(long, value_name = "FILE")]
    c: Option<PathBuf>,
    /// The metrics, as a table.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// The metrics, as TensorBoard's events.
    #[arg(long, value_name = "DIR")]
    tensorboard: Option<PathBuf>,
    /// The curves, as a drawing whose text can be edited.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The curves, as a page with its fonts, for a paper.
    #[arg(long, value_name = "FILE")]
    pdf: Option<PathBuf>,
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
    let Targets { onnx, c, csv, tensorboard, svg, pdf, png, gif, steps } = &arguments.targets;
    let files: Vec<_> = [onnx, c, csv, svg, pdf, png, gif, steps].into_iter().flatten().collect();
    check_apart(&files, tensorboard.as_deref())?;
    let onnx = ExportFile::claim(onnx.as_ref(), Kind::Onnx)?;
    let c = ExportFile::claim(c.as_ref(), Kind::C)?;
    let csv = ExportFile::claim(csv.as_ref(), Kind::Metrics)?;
    let mut charts = Vec::new();
    for (path, format) in [(svg, Format::Svg), (pdf, Format::Pdf), (png, Format::Png)] {
        let target = ExportFile::claim(path.as_ref(), Kind::Figure(format))?;
        charts.extend(target.map(|target| (target, format)));
    }
    let gif = ExportFile::claim(gif.as_ref(), Kind::Gif)?;
    let steps = ExportFile::claim(steps.as_ref(), Kind::Steps)?;
    let tensorboard = tensorboard.as_deref().map(claim_tensorboard).transpose()?;

    let mut all = read_run_file(&arguments.file)?;
    let (file, run) = all.pick(arguments.run)?;
    if let Some(wanted) = arguments.run {
        for (first, part) in &mut all.parts {
            part.metrics
                .iter_mut()
                .for_each(|entry| entry.rows.retain(|row| first + row.run == wanted));
        }
    }

    // All is made before any is written, so that a failure leaves no new export beside an old one.
    let (metrics, mut made) = (Metrics(&all), Vec::new());
    if let Some(target) = onnx {
        made.push((target, rollick_export::onnx(&file, run)?));
    }
    if let Some(target) = c {
        made.push((target, rollick_export::c_header(&file, run)?));
    }
    made.extend(csv.map(|target| (target, metrics.csv())));
    let mut artist = Artist::default();
    for (target, format) in charts {
        made.push((target, artist.draw(&metrics.chart(), format)));
    }
    if gif.is_some() || steps.is_some() {
        let footage = film(file, run, arguments.episode, &arguments.adapter)?;
        made.extend(gif.map(|target| (target, rollick_export::episode_gif(&footage))));
        if let Some(target) = steps {
            made.push((target, rollick_export::episode_csv(&footage)?));
        }
    }
    let mut written = Vec::new();
    for (target, bytes) in made {
        target.write(&bytes)?;
        written.push(target.name.display().to_string());
    }
    if let Some(folder) = tensorboard {
        let events = metrics.tensorboard();
        folder.write_folder(&events)?;
        written.extend(events.iter().map(|(name, _)| folder.name.join(name).display().to_string()));
    }
    let printed = match json {
        true => output::print_json(&json!({ "files": written })),
        false => written.iter().try_for_each(|path| output::print(format_args!("Wrote {path}"))),
    };
    let mut exported = all.results();
    exported.retain(|result| arguments.run.is_none_or(|wanted| result.run == wanted));
    report::check_any_survived(&exported).and(printed)
}

fn film(mut file: RunFile, run: u32, pick: Pick, adapter: &adapter::Arguments) -> Result<Footage> {
    let start = file.run(run)?.account.evaluation.as_ref().map(|evaluation| match pick {
        Pick::Best => evaluation.best.id,
        Pick::Typical => evaluation.typical.id,
        Pick::Worst => evaluation.worst.id,
    });
    let view = View::Replay { checkpoint: None, start: start.unwrap_or_default() };
    let experiment = file.settle(run, &[])?.into();
    let options = Options { headless: false, ..adapter.options() };
    let (_, world, steps) = engine::view(Opened::Run(file.into()), run, options, |viewed| {
        Ok(match viewed {
            Some(Viewed::Replay(replay)) => Break(engine::sound(replay.steps)?),
            _ => Continue(view.clone()),
        })
    })?;
    Ok(Footage { experiment, world, steps })
}
