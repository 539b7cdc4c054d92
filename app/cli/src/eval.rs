//! `rollick eval`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::message::{Command, Event};
use rollick_engine::host::Options;

use crate::source::{Opened, read_run_file};
use crate::train::{Trained, report};
use crate::{Result, engine};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A run file.
    file: PathBuf,
    /// Episodes for each run, from 100. The default is the experiment's `evaluation.episodes`.
    #[arg(long, value_name = "N")]
    episodes: Option<u32>,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let started = Instant::now();
    let mut file = read_run_file(&arguments.file)?;
    file.settle()?;
    if let Some(episodes) = arguments.episodes {
        file.experiment = file.experiment.with("evaluation.episodes", episodes)?;
    }
    for run in &mut file.manifest.runs {
        (run.account.stop, run.account.evaluation) = (None, None);
    }
    let options = Options { headless: true, ..Options::default() };
    let (adapter, runs) = engine::follow(Opened::Run(file.into()).command(), options, |event| {
        Ok(match event {
            Event::Restored { .. } => Continue(vec![Command::Finish]),
            Event::Finished(runs) => Break(runs),
            _ => Continue(Vec::new()),
        })
    })?;
    let seconds = started.elapsed().as_secs_f64();
    report::print(
        &Trained { adapter, runs, seconds, compile_seconds: 0.0, steps_per_second: 0.0 },
        false,
        json,
    )
}
