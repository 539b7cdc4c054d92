//! History and memory make up for what a policy cannot see.

use crate::learners::{reaches, scores};
use crate::training::{example, train, train_on_other_seeds};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "history-cartpole", run: || reaches(WITH_HISTORY, 475.0) },
    Check {
        name: "memory-cartpole",
        run: || scores(train_on_other_seeds(example("cartpole-memory")), 475.0),
    },
    Check { name: "memory-t-maze", run: against_chance },
    Check { name: "memory-t-maze-grpo", run: || reaches(&maze("learner.kind = 'grpo'"), 0.95) },
    Check { name: "memory-t-maze-pqn", run: || reaches(&maze("learner.kind = 'pqn'"), 0.95) },
    Check { name: "memory-t-maze-es", run: || reaches(&maze("learner.kind = 'es'"), 0.95) },
    Check { name: "memory-cartpole-es", run: || reaches(BY_EVOLUTION, 475.0) },
];

const WITH_HISTORY: &str = "env = { id = 'cartpole', hide = ['x_dot', 'theta_dot'], history = 4 }";

const BY_EVOLUTION: &str = "env = { id = 'cartpole', hide = ['x_dot', 'theta_dot'] }
    learner = { kind = 'es', memory = 16 }";

fn maze(setting: &str) -> String {
    format!("env = 't-maze'\nevaluation = {{ every = 1000, episodes = 4096 }}\n{setting}")
}

fn against_chance() -> Report {
    // This is three standard errors above a half.
    const CHANCE: f32 = 0.524;
    let without = train(&maze("learner.memory = 0"));
    let claim = "Turns the right way in 95% of episodes with memory, and by chance without".into();
    Report::new(claim, train(&maze("")), |trained, run| {
        let (with, without) = (trained.last(run).score, without.last(run).score);
        (format!("{} to {}", figure(with), figure(without)), with >= 0.95 && without <= CHANCE)
    })
}
