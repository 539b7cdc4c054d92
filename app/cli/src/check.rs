//! `rollick check`.

use std::ops::ControlFlow::{Break, Continue};

use rollick_core::experiment::sweep::label;
use rollick_core::message::{Command, Event, View, Viewed};
use rollick_core::number::grouped;
use rollick_core::{Error, Experiment, Plan, advice};
use rollick_engine::host::Options;

use crate::source::Source;
use crate::{Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Also play random actions, and report what is wrong with the environment's numbers.
    #[arg(long)]
    run: bool,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let experiment = arguments.source.experiment()?;
    hint_at(&experiment)?;
    if arguments.run {
        let steps = grouped(audit(&experiment, &arguments.adapter)?.into());
        let verdict = format!("Nothing went wrong in {steps} random steps.");
        if !json {
            return output::print(verdict);
        }
        output::note(verdict);
    }
    if !experiment.teaching.is_empty() {
        output::note(
            "warning: this text leaves out the answers, demonstrations or policy, which only a run file holds.",
        );
    }
    match json {
        true => output::print_json(&experiment),
        false => output::print(experiment.to_toml().trim_end()),
    }
}

/// Checks every variant, and gives each hint once: for the first that earns it.
pub(crate) fn hint_at(experiment: &Experiment) -> Result<()> {
    let mut given = Vec::new();
    for (index, variant) in experiment.variants()?.into_iter().enumerate() {
        let plan = Plan::new(variant)?;
        plan.check_teaching().map_err(|error| match experiment.sweep.is_empty() {
            true => error,
            false => error.followed_by(&format!("(where {})", label(&experiment.swept(index)))),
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
    plain.env.observation_noise = 0.0;
    let options = Options { only_views: true, headless: true, ..adapter.options() };
    let (_, (steps, findings)) = engine::follow(Command::Load(plain.into()), options, |event| {
        Ok(match event {
            Event::Loaded { .. } => {
                Continue(vec![Command::View { id: 0, run: 0, view: View::Audit }])
            }
            Event::Viewed { viewed: Viewed::Audit { steps, findings }, .. } => {
                Break((steps, findings))
            }
            _ => Continue(Vec::new()),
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
