//! `rollick eval`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rollick_core::message::{Command, View, Viewed};
use rollick_core::metrics::{RunResult, Stop};
use rollick_core::run_file::{RunFile, SweepFile};
use rollick_core::scores::EpisodeSet;
use rollick_core::{Error, Experiment};
use serde_json::json;

use crate::baselines::{self, Trial};
use crate::report::{self, Baselines, Trained};
use crate::source::Source;
use crate::{Result, adapter, engine, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Episodes for each run, from 100. The default is the experiment's `evaluation.episodes`.
    #[arg(long, value_name = "N")]
    episodes: Option<u32>,
    /// Play the fresh episodes of this seed, which are the same for every run and baseline.
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Also play the environment's own baselines.
    #[arg(long)]
    baselines: bool,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

impl Arguments {
    fn applied_to(&self, mut settings: Experiment) -> Result<Experiment> {
        if let Some(episodes) = self.episodes {
            settings = settings.with("evaluation.episodes", episodes)?;
        }
        Ok(if self.baselines { settings.with_own_baselines()? } else { settings })
    }

    fn episodes_or(&self, usual: EpisodeSet) -> EpisodeSet {
        self.seed.map_or(usual, EpisodeSet::fresh)
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    match arguments.source.run_file()? {
        Some(file) if !file.is_untrained() => policies(file, arguments, json),
        _ => baselines_alone(arguments, json),
    }
}

fn baselines_alone(arguments: &Arguments, json: bool) -> Result<()> {
    let (started, experiment) = (Instant::now(), arguments.source.experiment()?);
    let mut trials = Vec::new();
    for (variant, settings) in experiment.variants()?.into_iter().enumerate() {
        let mut settings = arguments.applied_to(settings.folded()?)?;
        if settings.baseline.is_empty() {
            settings = settings.with_own_baselines()?;
        }
        if settings.baseline.is_empty() {
            return Err(Error::new("this experiment has no trained policy and no baseline")
                .with_help("give it a `[baseline.NAME]`, or train it with `--out FILE.rollick`")
                .into());
        }
        let sets = vec![arguments.episodes_or(EpisodeSet { seed: settings.seed, updates: 0 })];
        trials.push(Trial { variant, settings, sets });
    }
    let (adapter, baselines) = baselines::play(&trials, &arguments.adapter)?;
    let seconds = started.elapsed().as_secs_f64();
    let printed = match json {
        true => output::print_json(
            &json!({ "adapter": adapter.name, "seconds": seconds, "baselines": baselines.describe(&experiment) }),
        ),
        false => (baselines.print(&experiment))
            .and_then(|()| output::print(format!("{seconds:.1} s on {}", adapter.name))),
    };
    baselines.check_any_scored().and(printed)
}

fn policies(file: SweepFile, arguments: &Arguments, json: bool) -> Result<()> {
    let (started, overrides) = (Instant::now(), arguments.source.overrides()?);
    if overrides.iter().any(|set| set.sets(["evaluation", "episodes"])) {
        let error = Error::new("a run file's `evaluation.episodes` cannot be set");
        return Err(error.with_help("use `--episodes N`").into());
    }
    let SweepFile { experiment, parts, .. } = file;
    if arguments.adapter.options().simulators.is_none() {
        experiment.environment().check_can_play()?;
    }
    let mut jobs = Vec::new();
    for (first, part) in &parts {
        let variant = (first / experiment.seeds) as usize;
        jobs.extend(Job::all((*first, variant), part, arguments)?);
    }
    let requests = jobs.iter().map(Job::request).collect();
    let (adapter, answers) = engine::views(requests, arguments.adapter.options())?;
    let (mut answers, mut baselines) = (answers.into_iter(), Baselines::default());
    let mut runs =
        Vec::from_iter(jobs.iter().flat_map(|job| job.results(&mut answers, &mut baselines)));
    runs.sort_by_key(|result| result.run);
    let seconds = started.elapsed().as_secs_f64();
    let trained =
        Trained { adapter, experiment, runs, seconds, compile_seconds: 0.0, steps_per_second: 0.0 };
    report::check_any_survived(&trained.runs).and(report::print(&trained, &baselines, false, json))
}

/// The runs of one part that last trained under the same settings.
struct Job {
    file: RunFile,
    /// These are the episodes of every run of the part, in order.
    sets: Vec<EpisodeSet>,
    /// Each run is as training left it, and is found by its place in the part.
    runs: BTreeMap<usize, RunResult>,
    trial: Trial,
    /// In a game, those whom the runs now meet.
    opponents: Vec<String>,
}

impl Job {
    /// `first` is the number of the part's first run.
    fn all(
        (first, variant): (u32, usize),
        part: &RunFile,
        arguments: &Arguments,
    ) -> Result<Vec<Self>> {
        let (mut alike, mut sets) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
        for (place, result) in part.results(first).into_iter().enumerate() {
            let (seed, updates) = (result.outcome.seed, result.outcome.updates);
            sets.push(arguments.episodes_or(EpisodeSet { seed, updates }));
            alike.entry(part.experiment.edits_trained(updates)).or_default().insert(place, result);
        }
        let job = |runs: BTreeMap<usize, _>| {
            let (mut file, run) = (part.clone(), runs.keys().copied().next().unwrap_or_default());
            file.experiment =
                arguments.applied_to(arguments.source.settle(&mut file, run as u32)?)?;
            for run in &mut file.manifest.runs {
                (run.account.stop, run.account.evaluation) = (None, None);
            }
            let played = BTreeSet::from_iter(runs.keys().map(|place| sets[*place]));
            let trial =
                Trial { variant, settings: file.experiment.clone(), sets: Vec::from_iter(played) };
            let opponents = file.plan()?.evaluation_opponents();
            Ok(Self { file, sets: sets.clone(), runs, trial, opponents })
        };
        alike.into_values().map(job).collect()
    }

    fn request(&self) -> (Command, Vec<View>) {
        let views = [View::Evaluations(self.sets.clone())].into_iter().chain(self.trial.views());
        (Command::Open(self.file.to_bytes().into()), views.collect())
    }

    /// Takes the answers to its request, and adds to `baselines` what they say of those.
    fn results(
        &self,
        answers: &mut impl Iterator<Item = Viewed>,
        baselines: &mut Baselines,
    ) -> Vec<RunResult> {
        let policies = answers.next().map_or(Vec::new(), baselines::evaluations);
        let (rules, mut results) = (self.trial.results(answers), Vec::new());
        for (&place, trained) in &self.runs {
            let mut result = RunResult { curve: Vec::new(), is_finished: true, ..trained.clone() };
            let (outcome, scored) = (&mut result.outcome, policies[place].as_ref());
            let failure = outcome.stop.take().filter(|stop| *stop != Stop::Reached);
            outcome.stop = failure.or(scored.err().map(|stop| Stop::clone(stop)));
            outcome.evaluation =
                scored.ok().map(|ours| (ours.evaluation.clone(), self.file.experiment.prices()));
            outcome.strength.opponents.clone_from(&self.opponents);
            for (name, theirs) in &rules {
                if let (Ok(ours), Ok(theirs)) = (scored, &theirs[&self.sets[place]]) {
                    let differences = baselines.differences.entry(result.run).or_default();
                    differences.push((name.to_string(), ours.minus(theirs)));
                }
            }
            results.push(result);
        }
        rules
            .into_iter()
            .for_each(|(name, played)| baselines.add(self.trial.variant, name, played));
        results
    }
}
