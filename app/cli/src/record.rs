//! `rollick record`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use rollick_core::Error;
use rollick_core::experiment::Beginning;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::number::{counted, grouped, significant};
use serde_json::json;

use crate::destination::{Destination, RENAME_OR_FORCE};
use crate::source::{Opened, read_run_file};
use crate::{Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A run file.
    file: PathBuf,
    /// Which run's policy plays, counted from 0.
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// How many episodes.
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
    episodes: u32,
    /// The run file to write: a copy of the first, with the episodes.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file, whatever it holds.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let &Arguments { ref out, episodes, force, .. } = arguments;
    let destination = Destination::file(out)?;
    if !force && !destination.is_vacant() {
        let error = Error::new(format!("`{}` already exists", out.display()));
        return Err(error.with_help(RENAME_OR_FORCE).into());
    }
    let (mut file, run) = read_run_file(&arguments.file)?.pick(arguments.run)?;
    let (mut settled, mut shown) = (file.clone(), Vec::new());
    let mut settings = settled.settle(run, &[])?;
    // Those that it holds may be this policy's, and the same start would give the same episode.
    let held = settings.teaching.demonstrations.as_ref().map_or(0, |held| held.episodes.len());
    engine::view(Opened::Run(settled.into()), run, arguments.adapter.options(), |viewed| {
        if let Some(Viewed::Replay(episode)) = viewed {
            shown.push(Demonstration::new(Demonstrator::Policy, &engine::sound(episode.steps)?));
        }
        let start = EpisodeId::demonstrated((held + shown.len()) as u32);
        let is_done = shown.len() == episodes as usize;
        Ok(if is_done { Break(()) } else { Continue(View::Replay { checkpoint: None, start }) })
    })?;
    let steps: u64 = shown.iter().map(|one| u64::from(one.steps)).sum();
    let score = shown.iter().map(|one| f64::from(one.score)).sum::<f64>() / f64::from(episodes);

    if settings.start.from == Beginning::Demonstrations {
        output::note(
            "This run began from other demonstrations. The copy holds only the new ones, so it cannot be repeated.",
        );
        settings.teaching.demonstrations = None;
    }
    file.experiment.teaching.demonstrations =
        settings.with_demonstrations(shown)?.teaching.demonstrations;
    destination.write(&file.to_bytes())?;
    match json {
        true => output::print_json(
            &json!({ "file": out, "episodes": episodes, "steps": steps, "score": score }),
        ),
        false => output::print(format_args!(
            "Wrote {} of {} steps in all to {}. The mean score is {}.",
            counted(episodes as usize, "episode"),
            grouped(steps),
            out.display(),
            significant(score, 4)
        )),
    }
}
