//! Records episodes as a log, in CSV.

use std::ops::ControlFlow::{Break, Continue};

use rollick_core::Error;
use rollick_core::dataset::{Dataset, Recipe, Role};
use rollick_core::experiment::Rule;
use rollick_core::message::{View, Viewed};

use super::{Arguments, Recorded};
use crate::source::Opened;
use crate::{Result, baselines, engine};

pub(super) fn record(arguments: &Arguments) -> Result<Recorded> {
    let &Arguments { seed, episodes, random_share, noise, .. } = arguments;
    let (opened, run, rule) = player(arguments)?;
    if noise > 0.0 && opened.experiment().environment().is_discrete() {
        let error = Error::new("`--noise` is for controls, and this environment has choices");
        return Err(error.with_help("use `--random-share` in its place").into());
    }
    let (recipe, mut log) = (Recipe { seed, episodes, random_share, noise }, Dataset::default());
    engine::view(opened, run, arguments.adapter.options(), |viewed| {
        if let Some(Viewed::Record(more)) = viewed {
            log.append(more)?;
        }
        let view = View::Record { recipe, first: log.episodes.len() as u32 };
        Ok(match &rule {
            _ if log.episodes.len() == episodes as usize => Break(()),
            Some(rule) => Continue(View::Baseline(rule.clone(), view.into())),
            None => Continue(view),
        })
    })?;
    let total = log.places(Role::Reward).flat_map(|place| log.column(place)).map(f64::from).sum();
    Ok(Recorded { file: log.to_csv(), steps: log.steps().into(), total: ("return", total) })
}

/// Returns what to load, and the run whose policy plays unless a rule does.
fn player(arguments: &Arguments) -> Result<(Opened, u32, Option<Rule>)> {
    let Arguments { source, baseline, run, .. } = arguments;
    let untrained = |settings| Opened::Experiment(baselines::without_policy(&settings).into());
    if let Some(name) = baseline {
        let (settings, rule) = baselines::named(source, name, *run)?;
        return Ok((untrained(settings), 0, Some(rule)));
    }
    match source.run_file()? {
        Some(file) => {
            let (mut file, run) = file.pick(*run)?;
            source.settle(&mut file, run)?;
            Ok((Opened::Run(file.into()), run, None))
        }
        None if arguments.random_share == 1.0 => {
            let settings = source.experiment()?.folded()?;
            settings.environment().check_can_play()?;
            Ok((untrained(settings), 0, None))
        }
        None => Err(Error::new("an experiment has no trained policy to record")
            .with_help("give a run file, or add `--baseline NAME` or `--random-share 1`")
            .into()),
    }
}
