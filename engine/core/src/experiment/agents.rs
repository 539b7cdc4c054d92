//! The `[agents]` table, which says how the agents of a game are paid and whom they meet.

use std::ops::Range;

use super::field::Kind::{Flag, Number, Text, Whole};
use super::field::settings;
use super::{Experiment, Rule};
use crate::environment::Seats;
use crate::expr::Program;
use crate::{Environment, Error, Plan, Result, limits};

const ITSELF: &str = "self";
const BASELINES: &str = "baselines";

settings! {
    /// Only an environment with several agents has these.
    pub struct Agents {
        /// How far each agent's reward is its team's mean: 0 is selfish, and 1 is shared.
        #[healthy = "Usually 1 for a common goal; lower it to see what self-interest does."]
        sharing: f64 = 0.0, Number(0.0, 1.0), Live;
        /// Each role has a policy of its own, which is a run of its own. A role is a team, or with one team a seat.
        #[healthy = "Usually off, so that all seats learn together; on where their tasks differ."]
        by_role: bool = false, Flag, Restart;
        /// The opponent in training: `self`, `random`, or the name of one of the environment's baselines.
        train_against: String = ITSELF.into(), Text(limits::TERM_NAME_CHARS), Live;
        /// The opponent in evaluations: one of those, or `baselines` for each of the environment's in turn.
        evaluate_against: String = BASELINES.into(), Text(limits::TERM_NAME_CHARS), Live;
        /// The share of self-play games that are against a past policy, and not the present one.
        #[healthy = "Usually 0.2 to 0.5; raise it if play goes round in circles."]
        past_share: f64 = 0.5, Number(0.0, 1.0), Live;
        /// Past policies that are kept. Most are recent, and a few are old.
        #[healthy = "Usually 8 to 16."]
        pool: u32 = 12, Whole(2, limits::POOL), Restart;
        /// Updates between the policies that join the pool, and are rated.
        #[healthy = "Usually a twentieth to a fiftieth of training."]
        snapshot_every: u32 = 8, Whole(1, 1_000_000), Restart;
        /// Games that each of those plays against each other player, for its rating.
        #[healthy = "Usually 32 to 128; more steadies the rating, and takes longer."]
        rating_games: u32 = 64, Whole(2, 1_024), Restart;
        /// Evaluate a stochastic policy by drawing its actions, and not by its likeliest ones.
        #[healthy = "On where information is hidden, since a player who never bluffs is easily beaten."]
        mixed: bool = false, Flag, Restart;
    }
}

/// One of the environment's own baselines, as an opponent.
pub struct Rival {
    pub rule: Rule,
    pub program: Program,
}

/// Who can sit in a seat. `Plan::player_number` gives each its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    /// The policy that is being trained.
    Present,
    Random,
    Baseline(u32),
    /// A slot of the pool.
    Past(u32),
}

impl Experiment {
    /// How many neighbouring runs play together, each in its own role.
    pub fn roles(&self, environment: &Environment) -> u32 {
        let by_role = self.agents.as_ref().is_some_and(|agents| agents.by_role);
        environment.agents.filter(|_| by_role).map_or(1, Seats::roles)
    }

    /// Refuses a stretch of runs that would part some which play together.
    pub fn check_whole_games(&self, runs: Range<u32>) -> Result<()> {
        let roles = self.roles(&self.environment());
        if runs.start.is_multiple_of(roles) && runs.end.is_multiple_of(roles) {
            return Ok(());
        }
        Err(Error::new(format!("with `agents.by_role`, runs play together in sets of {roles}"))
            .with_help(format!(
                "give each shard, and each member of a search, a multiple of {roles} runs"
            )))
    }

    pub fn sharing(&self) -> f64 {
        self.agents.as_ref().map_or(0.0, |agents| agents.sharing)
    }
}

impl Plan {
    /// Whether evaluations and replays draw the policy's actions.
    pub fn is_mixed(&self) -> bool {
        let is_stochastic = self.experiment.learner.kind.uses("entropy_coef");
        is_stochastic && self.experiment.agents.as_ref().is_some_and(|agents| agents.mixed)
    }

    /// Whether it is mixed, and its actions are choices.
    pub fn draws_choices(&self) -> bool {
        self.is_mixed() && self.environment.is_discrete()
    }

    /// The slots for past policies. Only a game with opponents has any.
    pub fn pool_size(&self) -> u32 {
        let agents = self.experiment.agents.as_ref().filter(|_| self.environment.is_contest());
        agents.map_or(0, |agents| agents.pool)
    }

    /// The names of the baselines that can be opponents.
    pub fn rival_names(&self) -> impl Iterator<Item = &String> {
        self.environment.baseline.keys().filter(|_| self.environment.is_contest())
    }

    pub fn rivals(&self) -> Result<Vec<Rival>> {
        let rival = |name: &String| {
            let table = self.environment.baseline[name].clone();
            let rule: Rule = table.try_into().map_err(|error| Error::new(error.message()))?;
            Ok(Rival { program: self.compile_rule(name, &rule)?, rule })
        };
        self.rival_names().map(rival).collect()
    }

    pub fn player_number(&self, player: Player) -> u32 {
        match player {
            Player::Present => 0,
            Player::Random => 1,
            Player::Baseline(index) => 2 + index,
            Player::Past(slot) => 2 + self.rival_names().count() as u32 + slot,
        }
    }

    /// `self`, `random` or a baseline.
    pub fn opponent_named(&self, name: &str) -> Option<Player> {
        match name.trim() {
            ITSELF => Some(Player::Present),
            "random" => Some(Player::Random),
            name => Some(Player::Baseline(self.rival_names().position(|own| own == name)? as u32)),
        }
    }

    /// The names that `opponent_named` knows.
    pub fn opponent_names(&self) -> impl Iterator<Item = &str> {
        [ITSELF, "random"].into_iter().chain(self.rival_names().map(String::as_str))
    }

    /// The names of those whom the score is against.
    pub fn evaluation_opponents(&self) -> Vec<String> {
        let agents = self.experiment.agents.as_ref().filter(|_| self.environment.is_contest());
        match agents.map(|agents| agents.evaluate_against.trim()) {
            None => Vec::new(),
            Some(BASELINES) if self.environment.baseline.is_empty() => vec!["random".into()],
            Some(BASELINES) => self.rival_names().cloned().collect(),
            Some(name) => vec![name.into()],
        }
    }

    pub(super) fn check_agents(&self) -> Result<()> {
        let (experiment, Some(agents)) = (&self.experiment, &self.experiment.agents) else {
            return Ok(());
        };
        let lacked = [
            (experiment.env.history > 1, ["env", "history"], "a history"),
            (self.waiting_numbers() > 0, ["env", "action_delay"], "a delay"),
            (experiment.learner.memory_units() > 0, ["learner", "memory"], "a recurrent layer"),
        ];
        if let Some((_, key, what)) = lacked.into_iter().find(|(is_wanted, ..)| *is_wanted) {
            let message = format!(
                "agents in a game cannot have {what}, since a lane remembers for one agent"
            );
            return Err(Error::new(message)
                .with_help("keep what they need in the environment's state")
                .at(key));
        }
        let is_private = |term: &super::Term| term.observe || term.learned.is_some();
        if let Some((name, _)) = experiment.reward.iter().find(|(_, term)| is_private(term)) {
            let message =
                format!("in a game, reward term `{name}` can be neither observed nor learned");
            return Err(Error::new(message).at(["reward", name]).blaming_key());
        }
        let opponents = [
            ("train_against", &agents.train_against, None),
            ("evaluate_against", &agents.evaluate_against, Some(BASELINES)),
        ];
        for (key, name, further) in opponents {
            if self.opponent_named(name).is_none() && further != Some(name.trim()) {
                let error = Error::new(format!("there is no opponent `{name}`"));
                return Err(error
                    .suggesting(name, self.opponent_names().chain(further))
                    .at(["agents", key]));
            }
        }
        self.rivals().map(drop)
    }
}
