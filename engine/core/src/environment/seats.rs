//! The `[agents]` table of an environment with several agents, which makes it a game.

use std::ops::Range;

use serde::Deserialize;

use super::Environment;
use super::check::{at_most, require};
use crate::number::grouped;
use crate::{Result, limits};

/// Each agent has a seat, counted from 0. The first team has the first seats, and teams are of one size.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seats {
    pub count: u32,
    #[serde(default = "one_team")]
    pub teams: u32,
    /// Whether one agent moves at a time, as the function `turn` says.
    #[serde(default)]
    pub turns: bool,
    pub tree: Option<Tree>,
}

fn one_team() -> u32 {
    1
}

/// A game that is small enough to play in every way. It takes chances only through `choose`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    /// These are the most that a whole game has.
    pub draws: u32,
    pub moves: u32,
}

impl Seats {
    pub fn team_size(self) -> u32 {
        self.count / self.teams
    }

    /// Whether agents have opponents.
    pub fn is_contest(self) -> bool {
        self.teams > 1
    }

    /// A role is a team, or with one team a seat.
    pub fn roles(self) -> u32 {
        if self.is_contest() { self.teams } else { self.count }
    }

    /// An agent sees the others as seats beside its own, in which it is 0 and its team comes first.
    pub(crate) fn team(self) -> Range<u32> {
        0..self.team_size()
    }

    pub(crate) fn opponents(self) -> Range<u32> {
        self.team_size()..self.count
    }

    /// The seat that lies at `offset` from `seat`: so many teams on, and so many places on within the team.
    pub(crate) fn beside(self, seat: u32, offset: u32) -> u32 {
        let size = self.team_size();
        (seat / size + offset / size) % self.teams * size + (seat + offset) % size
    }
}

impl Environment {
    /// How many agents play each episode.
    pub fn agent_count(&self) -> u32 {
        self.agents.map_or(1, |seats| seats.count)
    }

    pub fn is_contest(&self) -> bool {
        self.agents.is_some_and(Seats::is_contest)
    }

    pub fn has_turns(&self) -> bool {
        self.agents.is_some_and(|seats| seats.turns)
    }

    /// The ways in which a game with a `tree` can go, some of which are impossible. Any other has none.
    pub fn paths(&self) -> u32 {
        let paths = |Tree { draws, moves }| {
            let choices = (self.choices.len() as u32).saturating_pow(moves);
            4u32.saturating_pow(draws).saturating_mul(choices)
        };
        self.agents.and_then(|seats| seats.tree).map_or(0, paths)
    }

    pub(super) fn check_seats(&self) -> Result<()> {
        let Some(seats) = self.agents else {
            return require(self.advice.is_empty(), &["advice"], "needs `[agents]`");
        };
        let demand = format!("must be from 2 to {}", limits::AGENTS);
        require((2..=limits::AGENTS).contains(&seats.count), &["agents", "count"], demand)?;
        let divides = seats.count.is_multiple_of(seats.teams);
        require(divides, &["agents", "teams"], "must divide `agents.count`")?;
        require(
            self.finite.is_none(),
            &["finite"],
            "is for one agent; a game can have `agents.tree`",
        )?;
        at_most("baseline", self.baseline.len(), limits::BASELINES)?;
        for name in ["self", "random", "baselines"] {
            let demand = "has a name that stands for another opponent";
            require(!self.baseline.contains_key(name), &["baseline", name], demand)?;
        }
        let Some(tree) = seats.tree else { return Ok(()) };
        let is_duel = (seats.count, seats.teams) == (2, 2) && seats.turns && self.is_discrete();
        require(is_duel, &["agents", "tree"], "needs two opponents who take turns at `[choices]`")?;
        require(tree.moves > 0, &["agents", "tree", "moves"], "must be at least 1")?;
        let most = grouped(limits::PATHS.into());
        let demand = format!("allows at most {most} paths: 4^draws × choices^moves");
        require(self.paths() <= limits::PATHS, &["agents", "tree"], demand)
    }
}
