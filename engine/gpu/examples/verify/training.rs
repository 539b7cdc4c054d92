//! Trains an experiment on the checks' seeds.

use std::ops::Range;
use std::time::Instant;

use rollick_core::Experiment;
use rollick_core::gallery::Example;
use rollick_core::message::{Command, Event, Goal, View, Viewed};
use rollick_core::metrics::{Alert, Evaluations, Metrics, Totals};
use rollick_engine::host::{Options, converse};

/// Never tune on these. If a check fails on its seeds and its settings are changed for it, move it to others.
pub(crate) const SEEDS: Range<u32> = 1001..1006;
pub(crate) const TEN_SEEDS: Range<u32> = 2001..2011;
pub(crate) const OTHER_SEEDS: Range<u32> = 3001..3006;

#[derive(Default)]
pub(crate) struct Trained {
    pub(crate) adapter: String,
    /// For all seeds together, with evaluations and without compiling.
    pub(crate) seconds: f64,
    evaluations: Vec<Evaluations>,
    /// Each run's, of its latest update.
    pub(crate) metrics: Vec<Metrics>,
    /// Every alert that was raised, with its run.
    pub(crate) alerts: Vec<(usize, Alert)>,
    /// By run, and then by view.
    pub(crate) viewed: Vec<Viewed>,
}

pub(crate) fn example(id: &str) -> &'static str {
    Example::find(id).expect("the example is built in").toml
}

pub(crate) fn train(toml: &str) -> Trained {
    train_and_view(toml, None)
}

/// On the checks' seeds.
pub(crate) fn parse(toml: &str) -> Experiment {
    let experiment =
        Experiment::parse("check", toml, &[]).unwrap_or_else(|error| panic!("{error}"));
    Experiment { seed: SEEDS.start, seeds: SEEDS.len() as u32, ..experiment }
}

/// On ten other seeds, with evaluations of 1,000 episodes.
pub(crate) fn train_ten(toml: &str) -> Trained {
    let mut experiment =
        Experiment { seed: TEN_SEEDS.start, seeds: TEN_SEEDS.len() as u32, ..parse(toml) };
    (experiment.evaluation.episodes, experiment.evaluation.every) = (1000, 100_000);
    train_experiment(experiment, Vec::new())
}

pub(crate) fn train_on_other_seeds(toml: &str) -> Trained {
    train_experiment(Experiment { seed: OTHER_SEEDS.start, ..parse(toml) }, Vec::new())
}

/// The view is of each trained policy.
pub(crate) fn train_and_view(toml: &str, view: Option<View>) -> Trained {
    train_experiment(parse(toml), view.into_iter().collect())
}

pub(crate) fn train_experiment(experiment: Experiment, views: Vec<View>) -> Trained {
    let (mut trained, mut started) = (Trained::default(), Instant::now());
    pollster::block_on(converse(Options { headless: true, ..Options::default() }, |event| {
        match event {
            Event::Ready(adapter) => {
                trained.adapter = format!("{}, {}", adapter.name, adapter.driver);
                return Some(vec![
                    Command::Load(experiment.clone().into()),
                    Command::Train(Goal::default()),
                ]);
            }
            Event::Loaded { .. } => started = Instant::now(),
            Event::Progress(progress) => {
                trained.metrics =
                    Vec::from_iter(progress.runs.into_iter().map(Option::unwrap_or_default))
            }
            Event::Evaluated(evaluations) => trained.evaluations.push(evaluations),
            Event::Alert { run, alert: Some(alert) } => trained.alerts.push((run as usize, alert)),
            Event::Finished(_) => {
                let of_run = |run| {
                    views.iter().map(move |view| Command::View { id: run, run, view: view.clone() })
                };
                return (!views.is_empty())
                    .then(|| (0..experiment.seeds).flat_map(of_run).collect());
            }
            Event::Viewed { viewed, .. } => {
                trained.viewed.push(viewed);
                return (trained.viewed.len() < experiment.seeds as usize * views.len())
                    .then(Vec::new);
            }
            Event::Refused(error) => panic!("{error}"),
            Event::Failed(failure) => panic!("{failure}"),
            _ => {}
        }
        Some(Vec::new())
    }));
    Trained { seconds: started.elapsed().as_secs_f64(), ..trained }
}

impl Trained {
    /// A run's evaluations, each with the steps before it.
    pub(crate) fn curve(&self, run: usize) -> impl Iterator<Item = (u64, &Totals)> {
        self.evaluations
            .iter()
            .filter_map(move |all| Some((all.steps_by_run[run], &all.runs[run].as_ref()?.mean)))
    }

    /// Its latest evaluation within `steps`.
    pub(crate) fn at(&self, run: usize, steps: u64) -> &Totals {
        self.curve(run).take_while(|(at, _)| *at <= steps).last().expect("the run was evaluated").1
    }

    pub(crate) fn last(&self, run: usize) -> &Totals {
        self.at(run, u64::MAX)
    }

    /// Whether a run lasted until the final evaluation.
    pub(crate) fn lasted(&self, run: usize) -> bool {
        self.evaluations.last().is_some_and(|all| all.runs[run].is_some())
    }

    pub(crate) fn runs(&self) -> usize {
        self.metrics.len()
    }

    pub(crate) fn first_alert(&self, run: usize) -> Option<&Alert> {
        self.alerts.iter().find(|(of, _)| *of == run).map(|(_, alert)| alert)
    }
}
