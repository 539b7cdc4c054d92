//! `rollick preview`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::Experiment;
use rollick_core::limits::{PREVIEW_HORIZON, PREVIEW_SAMPLES};
use rollick_core::message::{Command, Event, Footage, Planner, Replay, View, Viewed};
use rollick_core::metrics::{EpisodeId, Prices};
use rollick_core::number::significant;
use rollick_engine::host::Options;
use rollick_export::Kind;
use serde_json::json;

use crate::export::ExportFile;
use crate::source::Source;
use crate::{Problem, Result, adapter, engine, output};

/// Of each view. The first are waited for, so they are few.
const FRAMES: u32 = 16;
/// As for a replay.
const MOST_STEPS: usize = 2_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Steps that the planner looks ahead.
    #[arg(long, default_value_t = Planner::default().horizon, value_parser = up_to(PREVIEW_HORIZON))]
    horizon: u32,
    /// Sequences of actions that it tries before each step.
    #[arg(long, default_value_t = Planner::default().samples, value_parser = up_to(PREVIEW_SAMPLES))]
    samples: u32,
    /// Which start to play from.
    #[arg(long, value_name = "N", default_value_t = 0)]
    episode: u32,
    /// Write the episode as a GIF.
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

fn up_to(most: u32) -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(most))
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let (started, &Arguments { horizon, samples, episode, .. }) = (Instant::now(), arguments);
    let gif = ExportFile::claim(arguments.gif.as_ref(), Kind::Gif)?;
    let given = arguments.source.experiment()?.unswept().folded()?;
    if given.learns_reward() {
        output::note("warning: the learned term is untrained here, so it pays at random.");
    }
    let experiment = Box::new(Experiment { seeds: 1, start: Default::default(), ..given });
    let next = |restart| {
        let view = View::Preview { planner: Planner { horizon, samples }, restart, frames: FRAMES };
        Continue(vec![Command::View { id: 0, run: 0, view }])
    };
    let (mut steps, mut scenery, mut first_seconds) = (Vec::new(), Vec::new(), None);
    let options = Options {
        only_views: true,
        headless: arguments.gif.is_none(),
        ..arguments.adapter.options()
    };
    let (adapter, ()) = engine::follow(Command::Load(experiment.clone()), options, |event| {
        Ok(match event {
            Event::Loaded { world, .. } => {
                scenery = world;
                next(Some(EpisodeId { updates: 0, index: episode }))
            }
            Event::Viewed { viewed: Viewed::Preview(more), .. } => {
                first_seconds.get_or_insert(started.elapsed().as_secs_f64());
                let has_ended = more.len() < FRAMES as usize;
                steps.extend(more);
                if has_ended || steps.len() >= MOST_STEPS { Break(()) } else { next(None) }
            }
            _ => Continue(Vec::new()),
        })
    })?;
    if let Some(fault) = steps.last().and_then(|step| step.fault.as_ref()) {
        return Err(Problem::Training(fault.to_string()));
    }

    let (Replay { steps, totals }, weights) = (Replay::of(steps), experiment.weights());
    let terms: Prices = experiment.reward.keys().cloned().zip(totals.weighted(&weights)).collect();
    let (paid, last_state) =
        (totals.episodic_return(&weights), steps.last().map(|step| step.next_state.clone()));
    if let Some(gif) = gif {
        gif.write(&rollick_export::episode_gif(&Footage { experiment, world: scenery, steps }))?;
        output::note(format_args!("Wrote {}", gif.name.display()));
    }
    if json {
        return output::print_json(&json!({
            "adapter": adapter.name,
            "seconds": started.elapsed().as_secs_f64(),
            "first_frames_seconds": first_seconds,
            "steps": totals.length as u32,
            "score": totals.score,
            "return": paid,
            "terms": terms,
            "last_state": last_state,
        }));
    }
    let figures = [totals.score.into(), paid].into_iter().chain(terms.values().copied());
    let row =
        [totals.length.to_string()].into_iter().chain(figures.map(|figure| significant(figure, 4)));
    let header = ["steps", "score", "return"].into_iter().chain(terms.keys().map(String::as_str));
    output::print_table(header, [row.collect::<Vec<_>>()])?;
    output::print(format_args!(
        "\nA planner sees only {horizon} steps ahead, so training may find more than this."
    ))
}
