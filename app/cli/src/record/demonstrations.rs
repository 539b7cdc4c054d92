//! Records episodes as demonstrations, in a run file.

use std::ops::ControlFlow::{Break, Continue};

use rollick_core::Error;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::experiment::{Beginning, Rule, Start};
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::run_file::{Shard, SweepFile};

use super::{Arguments, Recorded};
use crate::source::{Opened, read_run_file};
use crate::{Result, baselines, engine, output};

const MOST_EPISODES: u32 = 1_000;

pub(super) fn record(arguments: &Arguments) -> Result<Recorded> {
    if arguments.episodes > MOST_EPISODES
        || arguments.noise + arguments.random_share > 0.0
        || arguments.seed > 0
    {
        let message = "demonstrations are at most 1,000 episodes, with no noise and no `--seed`";
        return Err(Error::new(message)
            .with_help("for a log, give `--out` a name that ends in `.csv`")
            .into());
    }
    let (shown, file) = match &arguments.baseline {
        Some(name) => of_baseline(arguments, name)?,
        None => of_policy(arguments)?,
    };
    let steps = shown.iter().map(|one| u64::from(one.steps)).sum();
    let total = shown.iter().map(|one| f64::from(one.score)).sum();
    Ok(Recorded { file, steps, total: ("score", total) })
}

/// Returns the episodes, and a copy of the run file that holds them.
fn of_policy(arguments: &Arguments) -> Result<(Vec<Demonstration>, Vec<u8>)> {
    let (mut file, run) = read_run_file(&arguments.source.source)?.pick(arguments.run)?;
    let mut settled = file.clone();
    let mut settings = arguments.source.settle(&mut settled, run)?;
    let shown = play(arguments, Opened::Run(settled.into()), run, None)?;
    if settings.start.from == Beginning::Demonstrations {
        output::note(
            "This run began from other demonstrations. The copy holds only the new ones, so it cannot be repeated.",
        );
        settings.teaching.demonstrations = None;
    }
    file.experiment.teaching.demonstrations =
        settings.with_demonstrations(shown.clone())?.teaching.demonstrations;
    Ok((shown, file.to_bytes()))
}

/// Returns the episodes, and a run file with no training that starts from them.
fn of_baseline(arguments: &Arguments, name: &str) -> Result<(Vec<Demonstration>, Vec<u8>)> {
    let (played, rule) = baselines::named(&arguments.source, name, arguments.run)?;
    // An experiment that has yet to train keeps its sweep and its edits.
    let is_trained = arguments.source.run_file()?.is_some_and(|file| !file.is_untrained());
    let mut settings = if is_trained { played.clone() } else { arguments.source.experiment()? };
    let mut played = baselines::without_policy(&played);
    for teaching in [&mut played.teaching, &mut settings.teaching] {
        (teaching.demonstrations, teaching.policy) = (None, None);
    }
    let shown = play(arguments, Opened::Experiment(played.into()), 0, Some(&rule))?;
    let from = Beginning::Demonstrations;
    settings.start = Start { from, file: String::new(), run: 0, ..settings.start };
    let file = SweepFile::new(settings.with_demonstrations(shown.clone())?, Shard::WHOLE)?;
    Ok((shown, file.to_bytes()))
}

/// Without a rule, the policy of `run` plays.
fn play(
    arguments: &Arguments,
    opened: Opened,
    run: u32,
    rule: Option<&Rule>,
) -> Result<Vec<Demonstration>> {
    // Those that it holds may be this policy's, and the same start would give the same episode.
    let held =
        opened.experiment().teaching.demonstrations.as_ref().map_or(0, |held| held.episodes.len());
    let by = if rule.is_some() { Demonstrator::Baseline } else { Demonstrator::Policy };
    let mut shown = Vec::new();
    engine::view(opened, run, arguments.adapter.options(), |viewed| {
        if let Some(Viewed::Replay(episode)) = viewed {
            shown.push(Demonstration::new(by, &engine::sound(episode.steps)?));
        }
        let start = EpisodeId::demonstrated((held + shown.len()) as u32);
        let replay = View::Replay { checkpoint: None, start };
        Ok(match rule {
            _ if shown.len() == arguments.episodes as usize => Break(()),
            Some(rule) => Continue(View::Baseline(rule.clone(), replay.into())),
            None => Continue(replay),
        })
    })?;
    Ok(shown)
}
