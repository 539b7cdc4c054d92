//! What sets a game of several agents apart, or an experiment with a log, for the panels that must say so.

use rollick_core::experiment::data::RANDOM;
use rollick_core::{Experiment, Plan};

/// Whether the setting at a dotted key does anything here. A game refuses some, and only a game has others.
pub(crate) fn has_setting(experiment: &Experiment, key: &str) -> bool {
    let seats = experiment.environment().agents;
    let is_logged = experiment.environment().logged;
    let has_rule = || experiment.log_player().is_ok_and(|rule| rule.is_some());
    match key {
        "evaluation.episodes"
        | "learner.replay_size"
        | "learner.noise_hold"
        | "learner.action_noise" => !is_logged,
        "learner.hindsight" => experiment.environment().goal.is_some(),
        "learner.worst_share_updates" => experiment.learner.worst_share() < 1.0,
        "learner.log_share" => experiment.has_log() && !is_logged,
        "data.hold_out" => experiment.learner.kind.is_offline(),
        "data.player" => experiment.data.file.is_empty(),
        "data.episodes" | "data.seed" => experiment.records_log(),
        "data.random_share" => has_rule(),
        "data.noise" => has_rule() && !experiment.environment().is_discrete(),
        _ if key.starts_with("data.") => false,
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

/// The names that the setting at a dotted key takes, if it names an opponent or the player of a log.
pub(crate) fn opponents_for(experiment: &Experiment, key: &str) -> Option<Vec<String>> {
    let further = match key {
        "data.player" => {
            let nobody = (!experiment.learner.kind.is_offline()).then(String::new);
            let rules = experiment.baseline.keys().cloned().chain(experiment.unused_baselines());
            return Some(nobody.into_iter().chain([RANDOM.into()]).chain(rules).collect());
        }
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
