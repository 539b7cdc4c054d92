//! Games of several agents. A lane plays from one seat, and the agents in the others are part of its environment,
//! so that every learner and every view serves for a game as it is.

pub(crate) mod pool;
mod tree;

use rollick_core::experiment::Player;
use rollick_core::metrics::{EXPLOITABILITY, Metrics, RATING};
use rollick_core::{Plan, limits};

use super::{Pass, Run, Shape};
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, Record};

/// Stands for each of the baselines in turn, in the place of a player's number.
const EACH_BASELINE: u32 = u32::MAX;

pub(super) fn constants(plan: &Plan) -> String {
    let (Some(seats), Some(agents)) = (plan.environment.agents, &plan.experiment.agents) else {
        return String::new();
    };
    let number = |player| plan.player_number(player);
    let constants = constants! {
        TEAMS = seats.teams,
        TEAM_SIZE = seats.team_size(),
        ROLES = plan.experiment.roles(&plan.environment),
        WAITED_MOVES = limits::WAITED_MOVES,
        PRESENT_PLAYER = number(Player::Present),
        RANDOM_PLAYER = number(Player::Random),
        FIRST_BASELINE = number(Player::Baseline(0)),
        FIRST_PAST = number(Player::Past(0)),
        PLAYERS = number(Player::Past(plan.pool_size())),
        EACH_BASELINE = EACH_BASELINE,
        RATING_GAMES = agents.rating_games,
    };
    constants + &tree::constants(plan)
}

pub(super) fn settings(plan: &Plan, common: Record) -> Record {
    let Some(agents) = &plan.experiment.agents else { return common };
    let number =
        |name| plan.opponent_named(name).map_or(EACH_BASELINE, |one| plan.player_number(one));
    common
        .with("sharing", agents.sharing)
        .with("past_share", agents.past_share)
        .with("train_against", number(&agents.train_against))
        .with("evaluate_against", number(&agents.evaluate_against))
}

pub(super) fn arrays(shape: &Shape) -> Vec<Array> {
    pool::arrays(shape).into_iter().chain(tree::array(shape)).collect()
}

/// It comes before an update's learning.
pub(super) fn prepare(pass: &mut Pass) {
    if pass.update == 0 {
        pool::admit(pass, 0);
    }
}

/// It comes after an update's learning.
pub(crate) fn measure(pass: &mut Pass) {
    pool::admit(pass, pass.update + 1);
    tree::exploit(pass);
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    let figures = [
        (shape.plan.environment.paths(), EXPLOITABILITY, run.exploitability),
        (shape.plan.pool_size(), RATING, run.rating),
    ];
    let found = figures.into_iter().filter(|(size, ..)| *size > 0);
    metrics.measures.extend(found.map(|(_, name, figure)| (name.into(), figure)));
}
