//! `rollick compare`.

use std::path::PathBuf;

use rollick_core::compare::{Entrant, Entry, Summary, compare};
use rollick_core::figure::Figure;
use serde_json::json;

use crate::report::comparison::{describe, print};
use crate::report::standings;
use crate::source::read_run_file;
use crate::{Result, export, output, tournament};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run files. Each variant of each is compared.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the figure, as SVG, PDF or PNG by the end of its name.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    tournament: tournament::Arguments,
}

pub(crate) fn run(Arguments { files, plot, tournament }: &Arguments, json: bool) -> Result<()> {
    export::check_plot(plot.as_ref())?;
    let (mut entries, mut sources) = (Vec::<Entry>::new(), Vec::<Vec<String>>::new());
    let mut read = Vec::new();
    for path in files {
        let file = read_run_file(path)?;
        let entry = Entry::of_file(&path.with_extension("").display().to_string(), &file);
        // Shards of one experiment are no rivals.
        let is_sibling = |other: &Entry| {
            other.experiment == entry.experiment
                && other.results.iter().all(|run| !file.runs().contains(&run.run))
        };
        let place = entries.iter().position(is_sibling).unwrap_or(entries.len());
        match entries.get_mut(place) {
            Some(sibling) => sibling.results.extend(entry.results),
            None => entries.push(entry),
        }
        sources.resize(entries.len(), Vec::new());
        sources[place].push(path.display().to_string());
        read.push((path, file));
    }
    let comparison = compare(&entries)?;
    let standings = tournament::hold(&read, tournament)?;
    let entrants = Entrant::all(&entries)?;
    let number = |variant: &Summary| {
        let Entrant { entry, variant: number, .. } = entrants[variant.entrants[0]];
        if entries[entry].experiment.sweep.is_empty() { variant.entrants[0] } else { number }
    };
    let numbers = comparison.variants.iter().map(number).collect();
    export::plot(plot.as_ref(), &Figure::Comparison(comparison.clone(), numbers))?;
    if !json {
        return print(&comparison).and_then(|()| standings.iter().try_for_each(standings::print));
    }
    let mut report = describe(&comparison);
    for (index, variant) in comparison.variants.iter().enumerate() {
        let own: Vec<_> = variant.entrants.iter().map(|place| &entrants[*place]).collect();
        report["variants"][index]["variant"] =
            json!(entries[own[0].entry].experiment.swept(own[0].variant));
        report["variants"][index]["files"] =
            own.iter().flat_map(|entrant| sources[entrant.entry].clone()).collect();
    }
    if let Some(standings) = &standings {
        report["tournament"] = standings::describe(standings);
    }
    output::print_json(&report)
}
