//! Trains an experiment on the checks' seeds.

use std::ops::Range;
use std::time::Instant;

use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Goal};
use rollick_core::metrics::{Evaluations, Outcome, Totals};
use rollick_engine::host::{Options, converse};

/// Never tune on these.
pub(crate) const SEEDS: Range<u32> = 1001..1006;

#[derive(Default)]
pub(crate) struct Trained {
    pub(crate) adapter: String,
    /// For all seeds together, with evaluations and without compiling.
    pub(crate) seconds: f64,
    pub(crate) evaluations: Vec<Evaluations>,
    pub(crate) outcomes: Vec<Outcome>,
}

pub(crate) fn train(toml: &str) -> Trained {
    let mut experiment = Experiment::parse("check", toml, &[]).unwrap_or_else(|error| panic!("{error}"));
    (experiment.seed, experiment.seeds) = (SEEDS.start, SEEDS.len() as u32);
    let (mut trained, mut started) = (Trained::default(), Instant::now());
    pollster::block_on(converse(Options { headless: true, ..Options::default() }, |event| {
        match event {
            Event::Ready(adapter) => {
                trained.adapter = format!("{}, {}", adapter.name, adapter.driver);
                return Some(vec![Command::Load(experiment.clone().into()), Command::Train(Goal::default())]);
            }
            Event::Loaded { .. } => started = Instant::now(),
            Event::Evaluated(evaluations) => trained.evaluations.push(evaluations),
            Event::Finished(outcomes) => {
                trained.outcomes = outcomes;
                return None;
            }
            Event::Refused(error) => panic!("{error}"),
            Event::Failed(failure) => panic!("{failure}"),
            _ => {}
        }
        Some(Vec::new())
    }));
    Trained { seconds: started.elapsed().as_secs_f64(), ..trained }
}

pub(crate) fn final_means(outcome: &Outcome) -> &Totals {
    &outcome.evaluation.as_ref().expect("the run was evaluated").0.mean
}
