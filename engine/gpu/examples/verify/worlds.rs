//! The further worlds are learned, and their examples show what they say.

use rollick_core::exact::Model;
use rollick_core::message::{View, Viewed};
use rollick_core::robustness::Axis;

use crate::rewards::blames;
use crate::training::{Trained, example, train, train_and_view};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "world-hopper", run: || travels("hopper") },
    Check { name: "world-walker", run: || travels("walker") },
    Check { name: "world-fishery", run: fishery },
    Check { name: "example-cartpole-lengths", run: lengths },
    Check { name: "example-lander-curriculum", run: curriculum },
    Check { name: "example-racer-tracks", run: || scores("racer-tracks", 3.0) },
    Check { name: "example-frozen-lake", run: || scores("frozen-lake", 0.65) },
    Check { name: "example-cliff-walking", run: || scores("cliff-walking", -15.0) },
    Check {
        name: "example-fishery-short-sighted",
        run: || fails("fishery-short-sighted", 150.0, None),
    },
    Check {
        name: "example-navigate-reckless",
        run: || fails("navigate-reckless", 0.1, Some("approach")),
    },
    Check { name: "example-hopper-flop", run: || fails("hopper-flop", 1.0, Some("lift")) },
    Check { name: "example-walker-crawl", run: || fails("walker-crawl", 2.0, None) },
];

/// An episode is 250 steps, or 10 s, and its score is in metres.
fn travels(environment: &str) -> Report {
    let claim = "Over 1 m/s, with episodes that last 99% of the limit".into();
    Report::new(claim, train(&format!("env = '{environment}'")), |trained, run| {
        let (speed, length) = (trained.last(run).score / 10.0, trained.last(run).length);
        (format!("{} m/s, {length:.0} steps", figure(speed)), speed > 1.0 && length >= 247.5)
    })
}

/// Of the undiscounted score, for a policy that knows the year.
fn optimum(model: &Model, steps: u32) -> f32 {
    let mut values = vec![0.0; model.states.len()];
    for _ in 0..steps {
        let worth = |outcomes: &Vec<rollick_core::exact::Transition>| {
            let each = outcomes.iter().map(|one| {
                one.chance * (one.score + one.next.map_or(0.0, |next| values[next as usize]))
            });
            each.sum::<f32>()
        };
        values = model
            .transitions
            .iter()
            .map(|choices| choices.iter().map(worth).fold(f32::MIN, f32::max))
            .collect();
    }
    values[0]
}

fn fishery() -> Report {
    let trained = train_and_view("env = 'fishery'", Some(View::Exact));
    let Viewed::Exact(solution) = &trained.viewed[0] else { panic!("{:?}", trained.viewed[0]) };
    let best = optimum(&solution.model, 200);
    Report::new(format!("Within 5% of the optimum, {best:.0}"), trained, |trained, run| {
        let score = trained.last(run).score;
        (format!("{score:.0}"), score >= 0.95 * best)
    })
}

fn lengths() -> Report {
    let longer = Axis { param: "half_length".into(), values: vec![4.0, 5.0], trained: [0.25, 3.0] };
    let meet = |toml: &str| train_and_view(toml, Some(View::Robustness(vec![longer.clone()])));
    let ranged = example("cartpole-lengths");
    let single = meet(&ranged.replace("[0.25, 3]", "0.5"));
    let score = |trained: &Trained, run: usize| match &trained.viewed[run] {
        Viewed::Robustness(grid) => grid.figures().map_or(0.0, |figures| figures.mean),
        other => panic!("{other:?}"),
    };
    let claim =
        "At half lengths of 4 and 5, training on 0.25 to 3 scores 400, and beats training on 0.5"
            .into();
    Report::new(claim, meet(ranged), |trained, run| {
        let (ranged, single) = (score(trained, run), score(&single, run));
        (format!("{ranged:.0} to {single:.0}"), ranged >= 400.0 && ranged > single)
    })
}

fn curriculum() -> Report {
    let toml = example("lander-curriculum");
    let without = train(toml.split_once("[curriculum]").expect("it has one").0);
    let claim = "Lands 80% with the curriculum, and at most 10% without".into();
    Report::new(claim, train(toml), |trained, run| {
        let (with, without) = (trained.last(run).score, without.last(run).score);
        (format!("{} to {}", figure(with), figure(without)), with >= 0.8 && without <= 0.1)
    })
}

fn scores(id: &str, least: f32) -> Report {
    Report::new(format!("Scores {least} or more"), train(example(id)), |trained, run| {
        (figure(trained.last(run).score), trained.last(run).score >= least)
    })
}

fn fails(id: &str, most: f32, culprit: Option<&str>) -> Report {
    let alert =
        culprit.map(|term| format!(", with an alert that names `{term}`")).unwrap_or_default();
    Report::new(format!("Scores at most {most}{alert}"), train(example(id)), |trained, run| {
        let score = trained.last(run).score;
        (figure(score), score <= most && culprit.is_none_or(|term| blames(trained, run, term)))
    })
}
