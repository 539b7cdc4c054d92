//! `rollick search`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use rollick_core::compare::Comparison;
use rollick_core::experiment::sweep::{label, short_key};
use rollick_core::message::{Command, Event, SweepCommand, SweepEvent};
use rollick_core::number::{counted, significant};
use rollick_core::search::{Effort, Knob, Member, Search};
use rollick_core::{Error, terminal};
use rollick_engine::host::Options;
use serde_json::{Map, json};

use crate::destination::Destination;
use crate::over::Over;
use crate::source::Source;
use crate::train::sweep::Follower;
use crate::{Problem, Result, adapter, compare, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// A weight or a learner's setting to change, such as reward.coins.weight=0:2. May be repeated. The
    /// default is every weight.
    #[arg(long, value_name = "KEY[=FROM:TO]")]
    over: Vec<Over>,
    /// Members of each generation.
    #[arg(long, value_name = "N", default_value_t = Effort::USUAL.population)]
    population: u32,
    #[arg(long, value_name = "N", default_value_t = Effort::USUAL.generations)]
    generations: u32,
    /// Fresh seeds for the winner, and for the starting point. Each member has the experiment's `seeds`.
    #[arg(long, value_name = "N", default_value_t = Effort::USUAL.final_seeds)]
    final_seeds: u32,
    /// Write the experiment with the winner's settings to this new file.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let &Arguments { ref source, ref over, population, generations, final_seeds, ref out, .. } =
        arguments;
    let experiment = source.experiment()?;
    if !experiment.sweep.is_empty() {
        output::note(
            "The search starts from the settings outside `[sweep]`, which it leaves aside.",
        );
    }
    let knob = |over: &Over| match over.count {
        Some(_) => Err(Error::new("a search takes `KEY=FROM:TO`, with no count")),
        None => Knob::new(&experiment, &over.name, over.ends),
    };
    let knobs =
        if over.is_empty() { Knob::weights(&experiment) } else { over.iter().map(knob).collect() }?;
    let mut search = Search::new(
        &experiment,
        knobs,
        Effort { population, generations, seeds: experiment.seeds, final_seeds },
    )?;
    let out = out.as_deref().map(Destination::file).transpose()?;
    out.iter().try_for_each(check_new)?;
    let range = |knob: &Knob| {
        format!(
            "{} from {} to {}",
            short_key(&knob.key),
            significant(knob.ends[0], 4),
            significant(knob.ends[1], 4)
        )
    };
    let ranges: Vec<_> = search.knobs.iter().map(range).collect();
    output::note(format_args!(
        "Searching {}, in {}.",
        ranges.join(", "),
        counted(search.effort.runs() as usize, "run")
    ));

    let comparison = evolve(&mut search, &arguments.adapter)?;
    let write = |out: &Destination| {
        check_new(out)?;
        out.write(search.adopted()?.to_file()?.as_bytes())?;
        output::note(format_args!("Wrote {}", out.name.display()));
        Ok(())
    };
    // The winner is printed even if it cannot be written.
    let written: Result<()> = out.iter().try_for_each(write);
    written.and(print(&search, &comparison, json))
}

fn check_new(out: &Destination) -> Result<()> {
    if out.is_vacant() {
        return Ok(());
    }
    let error = Error::new(format!("`{}` must be a new file", out.name.display()));
    Err(error.with_help("choose another name").into())
}

fn print(search: &Search, comparison: &Comparison, json: bool) -> Result<()> {
    if json {
        let member = |member: &Member| {
            let values: Map<_, _> = search
                .knobs
                .iter()
                .zip(&member.values)
                .map(|(knob, value)| (knob.key.clone(), json!(value)))
                .collect();
            json!({ "settings": values, "score": member.score })
        };
        let mut report = compare::describe(comparison);
        report["winner"] = json!(search.winner());
        report["generations"] = search
            .generations
            .iter()
            .map(|members| members.iter().map(member).collect::<Vec<_>>())
            .collect();
        return output::print_json(&report);
    }
    let sets: Vec<_> = search
        .winner()
        .iter()
        .map(|(key, value)| format!("--set {}", terminal::quoted(&format!("{key}={value}"))))
        .collect();
    output::print(format_args!(
        "The winner: {}\n\nOn {} that the search never saw:",
        sets.join(" "),
        counted(search.effort.final_seeds as usize, "seed")
    ))?;
    compare::print(comparison)
}

fn evolve(search: &mut Search, adapter: &adapter::Arguments) -> Result<Comparison> {
    let load =
        |search: &Search| Result::Ok(Command::Sweep(SweepCommand::Load(search.sweep()?.into())));
    let title = |search: &Search| match search.is_at_final() {
        true => "Fresh seeds".into(),
        false => {
            format!("Generation {} of {}", search.generations.len() + 1, search.effort.generations)
        }
    };
    let (mut follower, options) =
        (Follower::new(title(search)), Options { headless: true, ..adapter.options() });
    let (_, comparison) = engine::follow(load(search)?, options, |event| {
        let Event::Sweep(event) = event else { return Ok(Continue(Vec::new())) };
        follower.follow(&event);
        match event {
            SweepEvent::Opened { .. } => {
                return Ok(Continue(vec![Command::Sweep(SweepCommand::Train { until: None })]));
            }
            SweepEvent::Ended { .. } => {}
            _ => return Ok(Continue(Vec::new())),
        }
        let (ended, results) =
            (title(search), Vec::from_iter(std::mem::take(&mut follower.results).into_values()));
        if search.is_at_final() {
            return Ok(Break(search.verdict(&results)?));
        }
        search.advance(&results);
        follower = Follower::new(title(search));
        let best = search.generations.last().and_then(|members| members[0].score);
        let best = best.ok_or(Problem::Training("every member of a generation failed".into()))?;
        output::note(format_args!(
            "{ended}: the best scores {}, with {}",
            significant(best, 4),
            label(&search.winner())
        ));
        Ok(Continue(vec![load(search)?]))
    })?;
    Ok(comparison)
}
