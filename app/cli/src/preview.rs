//! `rollick preview`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Instant;

use rollick_core::experiment::Term;
use rollick_core::limits::{PREVIEW_HORIZON, PREVIEW_SAMPLES};
use rollick_core::message::{Footage, Planner, Replay, Step, View, Viewed};
use rollick_core::metrics::{EpisodeId, Measures, Prices};
use rollick_core::number::significant;
use rollick_core::{Error, Experiment};
use rollick_engine::host::Options;
use rollick_export::Kind;
use serde_json::json;

use crate::export::ExportFile;
use crate::source::{Opened, Source};
use crate::{Result, adapter, engine, output};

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
    let opened = open(&arguments.source)?;
    let experiment = Box::new(opened.experiment().clone());
    let planner = Planner { horizon, samples };
    let next = |restart| Continue(View::Preview { planner, restart, frames: FRAMES });
    let (mut steps, mut first_seconds) = (Vec::new(), None);
    let options = Options { headless: gif.is_none(), ..arguments.adapter.options() };
    let (adapter, world, ()) = engine::view(opened, 0, options, |viewed| {
        let Some(Viewed::Preview(more)) = viewed else {
            return Ok(next(Some(EpisodeId { updates: 0, index: episode })));
        };
        first_seconds.get_or_insert(started.elapsed().as_secs_f64());
        let has_ended = more.len() < FRAMES as usize;
        steps.extend(more);
        Ok(if has_ended || steps.len() >= MOST_STEPS { Break(()) } else { next(None) })
    })?;
    let (Replay { steps, totals }, weights) =
        (Replay::of(engine::sound(steps)?), experiment.weights());
    let cost =
        |(at, name): (usize, &String)| (name.clone(), Step::sum(&steps, |step| step.costs[at]));
    let costs: Measures = experiment.constraint.keys().enumerate().map(cost).collect();
    let terms: Prices = experiment.reward.keys().cloned().zip(totals.weighted(&weights)).collect();
    let (paid, last_state) =
        (totals.episodic_return(&weights), steps.last().map(|step| step.next_state.clone()));
    if let Some(gif) = gif {
        gif.write(&rollick_export::episode_gif(&Footage { experiment, world, steps }))?;
        output::note(format_args!("Wrote {}", gif.name.display()));
    }
    if json {
        let mut report = json!({
            "adapter": adapter.name,
            "seconds": started.elapsed().as_secs_f64(),
            "first_frames_seconds": first_seconds,
            "steps": totals.length as u32,
            "score": totals.score,
            "return": paid,
            "terms": terms,
            "last_state": last_state,
        });
        if !costs.is_empty() {
            report["costs"] = json!(costs);
        }
        return output::print_json(&report);
    }
    let figures = [totals.score.into(), paid].into_iter().chain(terms.values().copied());
    let figures = figures.chain(costs.values().map(|cost| f64::from(*cost)));
    let row =
        [totals.length.to_string()].into_iter().chain(figures.map(|figure| significant(figure, 4)));
    let cost_titles: Vec<_> = costs.keys().map(|name| format!("cost: {name}")).collect();
    let titles = terms.keys().chain(&cost_titles).map(String::as_str);
    let header = ["steps", "score", "return"].into_iter().chain(titles);
    output::print_table(header, [row.collect::<Vec<_>>()])?;
    output::print(format_args!(
        "\nA planner sees only {horizon} steps ahead, so training may find more than this."
    ))
}

/// A learned term pays what a run file's networks have learned. Without those, its scripted teacher stands
/// in for it, or else it pays nothing.
fn open(source: &Source) -> Result<Opened> {
    let mut given = source.experiment()?.unswept().folded()?;
    if given.learns_reward() {
        let trained = match source.look()? {
            Opened::Run(file) => Some(*file),
            Opened::Sweep(mut sweep) => match sweep.parts.pop_first() {
                Some((_, mut part)) => source.settle(&mut part, 0).map(|_| Some(part))?,
                None => None,
            },
            Opened::Experiment(_) => None,
        };
        if let Some(file) = trained.filter(|file| file.manifest.runs[0].updates > 0) {
            return Ok(Opened::Run(file.into()));
        }
        let teacher = given.preferences.is_scripted().then(|| given.preferences.teacher.clone());
        let is_learned = |term: &&mut Term| term.learned.is_some();
        if teacher.is_none() && given.reward.values().all(|term| term.learned.is_some()) {
            let error = Error::new("this reward is all learned, and nothing has been learned yet");
            return Err(error.with_help("train it first, and preview the run file").into());
        }
        for term in given.reward.values_mut().filter(is_learned) {
            (term.learned, term.expr) = (None, Some(teacher.clone().unwrap_or("0".into())));
        }
        (given.preferences, given.teaching) = Default::default();
        output::note(match teacher {
            Some(_) => "The learned term is untrained, so its teacher pays in its place.",
            None => "The learned term is untrained, so it pays nothing here.",
        });
    }
    Ok(Opened::Experiment(Experiment { seeds: 1, start: Default::default(), ..given }.into()))
}
