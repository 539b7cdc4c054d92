//! Each learner reaches its published scores, and a constraint is kept.

use crate::training::{Trained, example, train, train_on_other_seeds};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "learner-grpo-cartpole", run: || preset("grpo", "cartpole", 475.0) },
    Check { name: "learner-grpo-maze", run: || reaches(example("maze-groups"), 0.99) },
    Check {
        name: "learner-pqn-cartpole",
        run: || scores(train_on_other_seeds("env = 'cartpole'\nlearner.kind = 'pqn'"), 475.0),
    },
    Check {
        name: "learner-pqn-acrobot",
        run: || scores(train_on_other_seeds("env = 'acrobot'\nlearner.kind = 'pqn'"), -90.0),
    },
    Check { name: "learner-sac-pendulum", run: || preset("sac", "pendulum", -170.0) },
    Check { name: "learner-td3-pendulum", run: || preset("td3", "pendulum", -170.0) },
    Check { name: "learner-es-acrobot", run: || preset("es", "acrobot", -90.0) },
    Check {
        name: "learner-es-mountain-car",
        run: || preset("es", "mountain-car-continuous", 90.0),
    },
    Check { name: "learner-constraint", run: constraint },
];

fn preset(kind: &str, environment: &str, goal: f32) -> Report {
    reaches(&format!("env = '{environment}'\nlearner.kind = '{kind}'"), goal)
}

pub(crate) fn reaches(toml: &str, goal: f32) -> Report {
    scores(train(toml), goal)
}

pub(crate) fn scores(trained: Trained, goal: f32) -> Report {
    Report::new(format!("Scores {goal} or more"), trained, |trained, run| {
        let score = trained.last(run).score;
        (figure(score), score >= goal)
    })
}

fn constraint() -> Report {
    const LIMIT: f32 = 8.0;
    let toml = example("navigate-safely");
    assert!(toml.contains(&format!("limit = {LIMIT}\n")));
    let free = train_on_other_seeds(&toml.replace(&format!("limit = {LIMIT}\n"), "limit = 1e9\n"));
    let claim = format!(
        "Ends within 10% of a limit of {LIMIT} that it otherwise exceeds threefold, and reaches 90% of goals"
    );
    Report::new(claim, train_on_other_seeds(toml), |trained, run| {
        let (kept, unkept) = (trained.last(run), free.last(run).costs[0]);
        let cost = kept.costs[0];
        (
            format!("{} against {}, reaching {}", figure(cost), figure(unkept), figure(kept.score)),
            (cost / LIMIT - 1.0).abs() <= 0.1 && unkept >= 3.0 * LIMIT && kept.score >= 0.9,
        )
    })
}
