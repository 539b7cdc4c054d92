//! What sets a game of several agents apart, for the panels that must say so.

use rollick_core::{Experiment, Plan};

/// Whether the setting at a dotted key does anything here. A game refuses some, and only a game has others.
pub(crate) fn has_setting(experiment: &Experiment, key: &str) -> bool {
    let seats = experiment.environment().agents;
    match key {
        "env.history" | "env.action_delay" | "learner.memory" => seats.is_none(),
        "agents.sharing" => seats.is_some_and(|seats| seats.team_size() > 1),
        "agents.by_role" => seats.is_some(),
        "agents.mixed" => seats.is_some() && experiment.learner.kind.uses("entropy_coef"),
        _ => !key.starts_with("agents.") || seats.is_some_and(|seats| seats.is_contest()),
    }
}

/// A run's seed, with its role where each role has a policy of its own.
pub(crate) fn run_name(experiment: &Experiment, run: u32) -> String {
    let seed = experiment.seed + run;
    match experiment.roles(&experiment.environment()) {
        1 => format!("Seed {seed}"),
        roles => format!("Role {}, seed {seed}", run % roles + 1),
    }
}

/// The names that the setting at a dotted key takes, if it names an opponent.
pub(crate) fn opponents_for(experiment: &Experiment, key: &str) -> Option<Vec<String>> {
    let further = match key {
        "agents.train_against" => None,
        "agents.evaluate_against" => Some("baselines"),
        _ => return None,
    };
    let plan = Plan::new(experiment.clone()).ok()?;
    Some(further.into_iter().chain(plan.opponent_names()).map(String::from).collect())
}

/// Whom evaluations are played against, in words, if the game has opponents.
pub(crate) fn evaluation_opponent(experiment: &Experiment) -> Option<String> {
    let plan =
        Plan::new(experiment.environment().is_contest().then(|| experiment.clone())?).ok()?;
    Some(match &plan.evaluation_opponents()[..] {
        [] => return None,
        [only] if only == "self" => "the policy itself".into(),
        [only] if only == "random" => "random play".into(),
        [only] => format!("the baseline `{only}`"),
        [others @ .., last] => {
            format!("the baselines `{}` and `{last}` in turn", others.join("`, `"))
        }
    })
}
