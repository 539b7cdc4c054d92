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
    let baselines = Vec::from_iter(plan.rival_names().map(|name| format!("`{name}`")));
    Some(match (experiment.agents.as_ref()?.evaluate_against.trim(), &baselines[..]) {
        ("self", _) => "the policy itself".into(),
        ("random", _) | ("baselines", []) => "random play".into(),
        ("baselines", [only]) => format!("the baseline {only}"),
        ("baselines", [others @ .., last]) => {
            format!("the baselines {} and {last} in turn", others.join(", "))
        }
        (name, _) => format!("the baseline `{name}`"),
    })
}
