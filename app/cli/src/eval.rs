//! `rollick eval`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::Error;
use rollick_core::message::{Command, Event};
use rollick_core::run_file::SweepFile;
use rollick_engine::host::Options;

use crate::source::{Opened, read_run_file};
use crate::train::{Trained, numbered, report};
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
    let SweepFile { experiment, mut parts, .. } = read_run_file(&arguments.file)?;
    for part in parts.values_mut() {
        part.settle()?;
        if let Some(episodes) = arguments.episodes {
            part.experiment = part.experiment.with("evaluation.episodes", episodes)?;
        }
        for run in &mut part.manifest.runs {
            (run.account.stop, run.account.evaluation) = (None, None);
        }
    }
    let mut parts =
        parts.into_iter().map(|(first, part)| (first, Opened::Run(part.into()).command()));
    let (mut first, open) =
        parts.next().ok_or_else(|| Error::new("no run of this file has begun"))?;
    let (mut runs, options) =
        (Vec::new(), Options { headless: true, ..arguments.adapter.options() });
    let (adapter, ()) = engine::follow(open, options, |event| {
        Ok(match event {
            Event::Restored { .. } => Continue(vec![Command::Finish]),
            Event::Finished(outcomes) => {
                runs.extend(numbered(first, outcomes));
                let Some((next, open)) = parts.next() else { return Ok(Break(())) };
                first = next;
                Continue(vec![open])
            }
            _ => Continue(Vec::new()),
        })
    })?;
    let seconds = started.elapsed().as_secs_f64();
    report::print(
        &Trained {
            adapter,
            experiment,
            runs,
            seconds,
            compile_seconds: 0.0,
            steps_per_second: 0.0,
        },
        false,
        json,
    )
}
