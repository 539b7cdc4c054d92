//! Preferences and demonstrations teach what no written reward does.

use rollick_core::Experiment;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::{View, Viewed};
use rollick_core::metrics::EpisodeId;

use crate::training::{SEEDS, example, parse, train, train_experiment, train_ten};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "teaching-preferences", run: preferences },
    Check { name: "teaching-cloning", run: cloning },
    Check { name: "teaching-sparse", run: sparse },
];

const EPISODES: u32 = 20;

/// Paid only for a gentle landing, from the full height.
const SPARSE: &str = "steps = '1M'
    env = { id = 'lander', params = { safe_speed = 1, pad_width = 3.5 } }
    reward.landed.expr = 'landed'
    learner = { learning_rate = 0.001, kl_coef = 0.02 }";

fn preferences() -> Report {
    let claim = "Scores -250 or more on all of ten seeds".into();
    let report = Report::new(claim, train_ten(example("pendulum-preferences")), |trained, run| {
        (figure(trained.last(run).score), trained.last(run).score >= -250.0)
    });
    Report { needed: report.seeds.len(), ..report }
}

/// Episodes of a policy that is trained on a seed of its own, with its score.
fn demonstrations(toml: &str) -> (Vec<Demonstration>, f32) {
    let teacher = Experiment { seed: SEEDS.end, seeds: 1, ..parse(toml) };
    let replay = |index| View::Replay { checkpoint: None, start: EpisodeId::demonstrated(index) };
    let trained = train_experiment(teacher, (0..EPISODES).map(replay).collect());
    let episode = |viewed: &Viewed| match viewed {
        Viewed::Replay(replay) => Demonstration::new(Demonstrator::Policy, &replay.steps),
        other => panic!("a replay was answered with {other:?}"),
    };
    (trained.viewed.iter().map(episode).collect(), trained.last(0).score)
}

fn cloned(toml: &str, episodes: Vec<Demonstration>) -> Experiment {
    let shown = parse(toml).with_demonstrations(episodes);
    shown
        .and_then(|shown| shown.with("start.from", "demonstrations"))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn cloning() -> Report {
    let (episodes, teachers) = demonstrations(example("racer-laps"));
    let pupil = Experiment { steps: 1, ..cloned(example("racer-laps"), episodes) };
    let claim = format!(
        "A clone of {EPISODES} episodes has 70% of the racer's {} laps, before any update",
        figure(teachers)
    );
    Report::new(claim, train_experiment(pupil, Vec::new()), |trained, run| {
        let score = trained.at(run, 0).score;
        (figure(score), score >= 0.7 * teachers)
    })
}

fn sparse() -> Report {
    let (episodes, _) = demonstrations("env = 'lander'");
    let unaided = train(SPARSE);
    let claim =
        "Paid only for landing, lands 90% from a cloned start, and at most 10% without".into();
    Report::new(claim, train_experiment(cloned(SPARSE, episodes), Vec::new()), |trained, run| {
        let [first, last, without] =
            [trained.at(run, 0), trained.last(run), unaided.last(run)].map(|at| at.score);
        (
            format!("{} to {}, against {}", figure(first), figure(last), figure(without)),
            last >= 0.9 && without <= 0.1,
        )
    })
}
