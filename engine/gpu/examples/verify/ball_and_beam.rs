//! The ball and beam is learned over its ranges of delay and noise, and as well as by its tuned PD controller.

use rollick_core::message::{View, Viewed};
use rollick_core::scores::{EpisodeSet, Estimate};

use crate::training::{SEEDS, parse, train_experiment};
use crate::{Check, Report};

pub(crate) const CHECKS: &[Check] = &[Check { name: "world-ball-and-beam", run: settles }];

fn settles() -> Report {
    let experiment = parse("env = 'ball-and-beam'\nevaluation.episodes = 1000");
    let rule = experiment.rule("pd").expect("it has this baseline");
    let policy = View::Evaluations(SEEDS.map(EpisodeSet::fresh).collect());
    let views = vec![policy.clone(), View::Baseline(rule, policy.into())];
    let claim = "Settles in 90% of 1,000 fresh episodes, and in as many as its PD baseline".into();
    Report::new(claim, train_experiment(experiment, views), |trained, run| {
        let [policy, rule] = [0, 1].map(|view| match &trained.viewed[view] {
            Viewed::Evaluations(all) => {
                Estimate::from(&all[run].as_ref().expect("no step is undefined").evaluation).mean
            }
            other => panic!("{other:?}"),
        });
        (format!("{policy:.3} to {rule:.3}"), policy >= 0.9 && policy >= rule)
    })
}
