//! `rollick search`.

use std::path::PathBuf;

use rollick_core::client::{Client, Report, SearchProgress};
use rollick_core::compare::Comparison;
use rollick_core::experiment::sweep::{label, short_key};
use rollick_core::number::{counted, significant};
use rollick_core::search::{Effort, Knob, Member, Search};
use rollick_core::{Error, terminal};
use serde_json::{Map, json};

use crate::destination::Destination;
use crate::over::Over;
use crate::source::Source;
use crate::train::sweep::follow;
use crate::{Result, adapter, output, report};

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
    /// Rounds of breeding and training.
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
    let effort = Effort { population, generations, seeds: experiment.seeds, final_seeds };
    let search = Search::new(&experiment, knobs, effort)?;
    let out = out.as_deref().map(Destination::file).transpose()?;
    out.iter().try_for_each(check_new)?;
    let range = |knob: &Knob| {
        let [from, to] = knob.ends.map(|end| significant(end, 4));
        format!("{} from {from} to {to}", short_key(&knob.key))
    };
    let ranges = Vec::from_iter(search.knobs.iter().map(range)).join(", ");
    output::note(format_args!(
        "Searching {ranges}, in {}.",
        counted(effort.runs() as usize, "run")
    ));

    let (search, comparison) = evolve(search, &arguments.adapter)?;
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
            let keys = search.knobs.iter().map(|knob| knob.key.clone());
            let values: Map<_, _> = keys.zip(member.values.iter().map(|it| json!(it))).collect();
            json!({ "settings": values, "score": member.score })
        };
        let generation = |members: &Vec<Member>| Vec::from_iter(members.iter().map(member));
        let mut report = report::comparison::describe(comparison);
        report["winner"] = json!(search.winner());
        report["generations"] = search.generations.iter().map(generation).collect();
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
    report::comparison::print(comparison)
}

/// Returns the finished search, with its verdict.
fn evolve(search: Search, adapter: &adapter::Arguments) -> Result<(Search, Comparison)> {
    let generations = search.effort.generations as usize;
    let title = |sweep: usize| match sweep > generations {
        true => "Fresh seeds".into(),
        false => format!("Generation {sweep} of {generations}"),
    };
    let mut client = Client::default();
    client.load_search(search)?;
    client.train(None);
    follow(&mut client, title(1), adapter.options(), |client, report, bar| {
        if let (Report::Generation, Some(SearchProgress { search, .. })) = (report, client.search())
        {
            let (done, winner) = (search.generations.len(), label(&search.winner()));
            let best = significant(search.generations[done - 1][0].score.unwrap_or_default(), 4);
            bar.reset();
            bar.set_prefix(title(done + 1));
            bar.suspend(|| {
                output::note(format!("{}: the best scores {best}, with {winner}", title(done)))
            });
        }
        Ok(())
    })?;
    let SearchProgress { search, verdict, .. } = client.search().expect("a search was loaded");
    Ok((search.clone(), verdict.clone().expect("nothing has stopped the search")))
}
