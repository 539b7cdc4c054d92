//! `rollick check`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use rollick_core::experiment::NoiseLevels;
use rollick_core::experiment::sweep::label;
use rollick_core::message::{View, Viewed};
use rollick_core::number::grouped;
use rollick_core::run_file::{Shard, SweepFile};
use rollick_core::{Error, Experiment, Plan, advice};
use serde_json::json;

use crate::destination::Destination;
use crate::source::{Opened, Source};
use crate::{Result, adapter, engine, output};

/// Finding hints means compiling a variant's terms. They are sought in this much text, over all variants.
const MOST_HINTED_BYTES: usize = 2 << 20;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Also play random actions, and report what is wrong with the environment's numbers.
    #[arg(long)]
    run: bool,
    /// Write it as a run file with nothing trained, which also holds its answers and what it starts from.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let experiment = arguments.source.experiment()?;
    hint_at(&experiment)?;
    if arguments.run {
        let steps = grouped(audit(&experiment, &arguments.adapter)?.into());
        let verdict = format!("Nothing went wrong in {steps} random steps.");
        if !json && arguments.out.is_none() {
            return output::print(verdict);
        }
        output::note(verdict);
    }
    if let Some(path) = &arguments.out {
        return write(experiment, path, json);
    }
    if !experiment.teaching.is_empty() {
        output::note(
            "warning: this text leaves out the answers, demonstrations or policy, which `--out FILE.rollick` keeps.",
        );
    }
    if !experiment.table_data.is_empty() {
        output::note(
            "This text names each table's file. `--out FILE.rollick` also keeps the rows.",
        );
    }
    match json {
        true => output::print_json(&experiment),
        false => output::print_toml(&experiment.to_file()?),
    }
}

/// The same experiment always gives the same bytes, so their hash can name its shards.
fn write(experiment: Experiment, path: &Path, json: bool) -> Result<()> {
    let destination = Destination::file(path)?;
    destination.replaced_run(SweepFile::is_untrained, "choose another name")?;
    destination.write(&SweepFile::new(experiment, Shard::WHOLE)?.to_bytes())?;
    match json {
        true => output::print_json(&json!({ "file": path.display().to_string() })),
        false => output::print(format_args!("Wrote {}", path.display())),
    }
}

/// The variants in which to seek hints: all, or else as many as are affordable, evenly spaced.
fn hinted(variants: &[Experiment]) -> Vec<usize> {
    let bytes =
        |variant: &Experiment| variant.reward.values().map(|term| term.source().1.len()).sum();
    let longest: usize = variants.iter().map(bytes).max().unwrap_or(0);
    let count = (MOST_HINTED_BYTES / longest.max(1)).clamp(1, variants.len());
    (0..count).map(|place| place * (variants.len() - 1) / (count - 1).max(1)).collect()
}

/// Checks every variant, and gives each hint once: for the first that earns it.
pub(crate) fn hint_at(experiment: &Experiment) -> Result<()> {
    let (variants, mut given) = (experiment.variants()?, Vec::new());
    let hinted = hinted(&variants);
    for (index, variant) in variants.into_iter().enumerate() {
        let is_taught = variant.lacks_start() || !variant.teaching.is_empty();
        if !is_taught && hinted.binary_search(&index).is_err() {
            continue;
        }
        let plan = Plan::new(variant)?;
        plan.check_teaching().and(plan.check_tables()).map_err(|error| {
            match experiment.sweep.is_empty() {
                true => error,
                false => error.followed_by(&format!("(where {})", label(&experiment.swept(index)))),
            }
        })?;
        for mut hint in advice::hints(&plan) {
            if !given.contains(&(hint.kind, hint.term.clone())) {
                if !experiment.sweep.is_empty() {
                    hint.message =
                        format!("with {}: {}", label(&experiment.swept(index)), hint.message);
                }
                output::hint(&hint);
                given.push((hint.kind, hint.term));
            }
        }
    }
    Ok(())
}

/// Returns how many steps it took.
fn audit(experiment: &Experiment, adapter: &adapter::Arguments) -> Result<u32> {
    let mut plain = Experiment { seeds: 1, edit: Vec::new(), lesson: None, ..experiment.clone() };
    // Noise is meant to leave the ranges.
    plain.env.observation_noise = NoiseLevels::NONE;
    let opened = Opened::Experiment(plain.into());
    let (.., (steps, findings)) = engine::view(opened, 0, adapter.options(), |viewed| {
        Ok(match viewed {
            Some(Viewed::Audit { steps, findings }) => Break((steps, findings)),
            _ => Continue(View::Audit),
        })
    })?;
    match findings.is_empty() {
        true => Ok(steps),
        false => {
            Err(Error::new(format!("under random actions,\n  - {}", findings.join("\n  - ")))
                .into())
        }
    }
}
