//! `rollick compare`.

use std::path::PathBuf;

use rollick_core::compare::{Comparison, Entrant, Entry, Summary, compare};
use rollick_core::statistics::Estimate;
use serde_json::{Value, json};

use crate::source::read_run_file;
use crate::{Result, export, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run files. Each variant of each is compared.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the figure, as PNG.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub(crate) fn run(Arguments { files, plot }: &Arguments, json: bool) -> Result<()> {
    export::check_plot(plot.as_ref())?;
    let (mut entries, mut sources) = (Vec::<Entry>::new(), Vec::<Vec<String>>::new());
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
    }
    let comparison = compare(&entries)?;
    export::plot(plot.as_ref(), || rollick_export::comparison_plot(&comparison))?;
    if !json {
        return print(&comparison);
    }
    let (entrants, mut report) = (Entrant::all(&entries)?, describe(&comparison));
    for (index, variant) in comparison.variants.iter().enumerate() {
        let own: Vec<_> = variant.entrants.iter().map(|place| &entrants[*place]).collect();
        report["variants"][index]["variant"] =
            json!(entries[own[0].entry].experiment.swept(own[0].variant));
        report["variants"][index]["files"] =
            own.iter().flat_map(|entrant| sources[entrant.entry].clone()).collect();
    }
    output::print_json(&report)
}

/// Its warnings also go to standard error.
pub(crate) fn describe(comparison: &Comparison) -> Value {
    let variant = |variant: &Summary| {
        json!({
            "label": variant.label,
            "runs": variant.scores.len(),
            "failed": variant.failed,
            "best": variant.is_best,
            "iqm": variant.iqm.value,
            "low": variant.iqm.low,
            "high": variant.iqm.high,
            "mean": variant.mean,
            "median": variant.median,
            "optimality_gap": variant.optimality_gap,
            "beaten_by_best": variant.beaten,
        })
    };
    warn(comparison);
    json!({
        "variants": comparison.variants.iter().map(variant).collect::<Vec<_>>(),
        "pooled": comparison.is_pooled,
        "verdict": comparison.verdict,
        "warnings": comparison.warnings,
    })
}

pub(crate) fn print(comparison: &Comparison) -> Result<()> {
    let row = |variant: &Summary| {
        let failed =
            if variant.failed > 0 { format!(", {} failed", variant.failed) } else { String::new() };
        let beaten = variant
            .beaten
            .map_or(if variant.is_best { "best" } else { "-" }.into(), Estimate::describe_chance);
        let estimates = [variant.iqm, variant.mean, variant.median].map(Estimate::describe);
        [variant.label.clone(), format!("{}{failed}", variant.scores.len())]
            .into_iter()
            .chain(estimates)
            .chain([beaten])
            .collect()
    };
    let header = ["variant", "runs", "IQM (95% interval)", "mean", "median", "beaten by the best"];
    output::print_table(header, comparison.variants.iter().map(row))?;
    if comparison.is_pooled {
        output::print(
            "Each environment's scores are scaled from 0, its worst run, to 1, its best.",
        )?;
    }
    output::print(format_args!("\n{}", comparison.verdict))?;
    warn(comparison);
    Ok(())
}

fn warn(comparison: &Comparison) {
    comparison.warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
}
