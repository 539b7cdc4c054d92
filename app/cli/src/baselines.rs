//! Plays an experiment's baselines, with no policy to train or to open.

use std::collections::BTreeMap;

use rollick_core::experiment::Rule;
use rollick_core::message::{Command, View, Viewed};
use rollick_core::scores::{EpisodeSet, Scored};
use rollick_core::{Adapter, Error, Experiment};

use crate::report::{Baselines, Trained};
use crate::source::Source;
use crate::{Result, adapter, engine};

/// The episodes that the baselines of one variant are to play.
pub(crate) struct Trial {
    pub(crate) variant: usize,
    pub(crate) settings: Experiment,
    pub(crate) sets: Vec<EpisodeSet>,
}

impl Trial {
    /// There is one view for each baseline.
    pub(crate) fn views(&self) -> impl Iterator<Item = View> {
        let view =
            |rule: &Rule| View::Baseline(rule.clone(), View::Evaluations(self.sets.clone()).into());
        self.settings.baseline.values().map(view)
    }

    /// Takes the answers to its views, and returns each baseline's name with its result on each set.
    pub(crate) fn results(
        &self,
        answers: &mut impl Iterator<Item = Viewed>,
    ) -> Vec<(&String, BTreeMap<EpisodeSet, Scored>)> {
        let by_set = |viewed| self.sets.iter().copied().zip(evaluations(viewed)).collect();
        self.settings.baseline.keys().zip(answers.map(by_set)).collect()
    }
}

pub(crate) fn evaluations(viewed: Viewed) -> Vec<Scored> {
    if let Viewed::Evaluations(all) = viewed { all } else { Vec::new() }
}

/// The settings in which a rule can play. They clone nothing, and need no saved policy and no log.
pub(crate) fn without_policy(settings: &Experiment) -> Experiment {
    let (start, baseline, data) = Default::default();
    Experiment { start, baseline, data, ..settings.unswept() }
}

/// The rule of this name, with the settings that hold once the source's edits are made.
pub(crate) fn named(source: &Source, name: &str, run: Option<u32>) -> Result<(Experiment, Rule)> {
    let settings = match source.run_file()?.filter(|file| !file.is_untrained()) {
        Some(file) => {
            let (mut file, run) = file.pick(run)?;
            let settings = source.settle(&mut file, run)?;
            // The rule then plays the episodes of that run.
            Experiment { seed: settings.seed + run, seeds: 1, ..settings }
        }
        None if run.is_some() => return Err(Error::new("`--run` needs a run file").into()),
        None => source.experiment()?.unswept().folded()?,
    };
    let rule = settings.rule(name)?;
    Ok((settings, rule))
}

pub(crate) fn play(trials: &[Trial], adapter: &adapter::Arguments) -> Result<(Adapter, Baselines)> {
    // Variants that differ only in their baselines share one load.
    let alike = |a: &Trial, b: &Trial| without_policy(&a.settings) == without_policy(&b.settings);
    let job = |alike: &[Trial]| {
        let load = Command::Load(without_policy(&alike[0].settings).into());
        (load, alike.iter().flat_map(Trial::views).collect())
    };
    let (adapter, answers) =
        engine::views(trials.chunk_by(alike).map(job).collect(), adapter.options())?;
    let (mut answers, mut baselines) = (answers.into_iter(), Baselines::default());
    for trial in trials {
        for (name, results) in trial.results(&mut answers) {
            baselines.add(trial.variant, name, results);
        }
    }
    Ok((adapter, baselines))
}

/// Scores the baselines on the episodes of each run's last evaluation, under the settings that it had.
pub(crate) fn beside(trained: &Trained, adapter: &adapter::Arguments) -> Result<Baselines> {
    let (experiment, mut alike) = (&trained.experiment, BTreeMap::<_, Vec<_>>::new());
    let is_swept = experiment.sweep.keys().any(|key| key.starts_with("baseline."));
    if experiment.baseline.is_empty() && !is_swept {
        return Ok(Baselines::default());
    }
    for run in &trained.runs {
        let Some((evaluation, _)) = &run.outcome.evaluation else { continue };
        let set = EpisodeSet { seed: run.outcome.seed, updates: evaluation.best.id.updates };
        let variant = (run.run / experiment.seeds) as usize;
        alike.entry((variant, experiment.edits_trained(set.updates))).or_default().push(set);
    }
    let trial = |((variant, edits), sets)| {
        Ok(Trial {
            variant,
            settings: experiment.variant(variant)?.after_edits(edits)?.experiment,
            sets,
        })
    };
    let trials = alike.into_iter().map(trial).collect::<Result<Vec<_>>>()?;
    if trials.is_empty() { Ok(Baselines::default()) } else { Ok(play(&trials, adapter)?.1) }
}
