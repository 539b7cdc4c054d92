//! What a host can ask to look at, and what it gets.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Estimating, Fit, LoggedEpisode};
use crate::Error;
use crate::actor::Actor;
use crate::dataset::{Dataset, Recipe};
use crate::environment::Allowed;
use crate::exact::Solution;
use crate::experiment::Rule;
use crate::experiment::teaching::{Demonstration, Demonstrator};
use crate::metrics::{EpisodeId, Stop, Totals};
use crate::robustness::{Axis, Robustness};
use crate::scene::Drawing;
use crate::scores::{EpisodeSet, Scored};
use crate::standings::Standings;

/// Something to look at. Each is limited in size, and refused past that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum View {
    /// The next frames of agents that play the current policy, exploration noise included. The
    /// agents carry on from the last such view. At most 512 agents and 64 frames.
    Swarm { agents: u32, frames: u32 },
    /// As `Swarm`, with the goal at this point of the picture in the place of each episode's own.
    Towards { agents: u32, frames: u32, point: [f32; 2] },
    /// As `Swarm`, with other agents, who play these weights: a run file's `weights.safetensors`.
    Guests { agents: u32, frames: u32, weights: ByteBuf },
    /// One episode of a checkpoint's deterministic policy, or with `None` of the current one.
    /// It is cut off after 2,000 steps.
    Replay { checkpoint: Option<u32>, start: EpisodeId },
    /// One step of the current deterministic policy from each state. At most 16,384 states.
    Probe { states: Vec<Vec<f32>> },
    /// A few thousand of the states that the current policy passes through, noise included.
    Visits,
    /// One step of the user's agent for each action, and of a ghost that plays the current policy
    /// from the same start. At most 1,024 actions. With none, each has one `Step` that is not taken, and whose
    /// `next_` fields and drawing show where it stands.
    Drive { restart: Option<Start>, actions: Vec<Vec<f32>> },
    /// One step of a person's seat in a game for each action, of which a game of turns takes one at most. With
    /// none, it has one `Step` that is not taken, as a `Drive` has.
    Game { restart: Option<NewGame>, actions: Vec<Vec<f32>> },
    /// The optimal values of a finite environment, under the present reward and discount.
    Exact,
    /// Some thousands of random steps, to find faults in an environment.
    Audit,
    /// An evaluation of the current policy at each point of a grid of parameters.
    Robustness(Vec<Axis>),
    /// Two clips of the current policy, noise included, about which the reward networks disagree. Each
    /// number gives other clips.
    Pair { number: u32 },
    /// The next steps of an episode in which a planner, and no policy, seeks the reward. It carries on
    /// from the last such view, unless it restarts. At most 64 frames.
    Preview { planner: Planner, restart: Option<EpisodeId>, frames: u32 },
    /// The weights of a policy that can be on the stage, and that no run file holds.
    Weights(OtherPolicy),
    /// The policy network of the checkpoint of this age.
    Actor { checkpoint: u32 },
    /// How the past policies of a game did against each other, the baselines and random play.
    Standings,
    /// The `Standings` of the first policies of a pool, whose tensors take the place of the run's own. Each has its
    /// slot for an age, and none is rated.
    Tournament { contestants: u32, pool: ByteBuf },
    /// An evaluation on each of these sets, by the current policy of the run in the same place.
    Evaluations(Vec<EpisodeSet>),
    /// Whole episodes of the current deterministic policy, with the recipe's noise, as a log. They count from `first`.
    /// One view may give fewer than are left, but at least one.
    Record { recipe: Recipe, first: u32 },
    /// One episode of the experiment's log, counted from 0. It is cut off after 2,000 steps.
    Logged { episode: u32 },
    /// The next part of an estimate of the current policy's value. It carries on from the last such view, with the
    /// policy and the reward that that began with, unless it restarts.
    Estimate { restart: Option<Fit> },
    /// A `Replay`, a `Record`, a `Robustness` or `Evaluations`, in which this rule acts in the place of a policy.
    Baseline(#[serde(with = "crate::wire::as_pair")] Rule, Box<View>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum OtherPolicy {
    /// By its age, in updates.
    Checkpoint(u32),
    /// As in `View::Guests`.
    Guests(ByteBuf),
}

/// Who plays in a `View::Game`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NewGame {
    /// Its index picks the person's seat.
    pub start: EpisodeId,
    /// It has the other seats until the game ends. With `None` that is the current policy, which may go on learning.
    pub policy: Option<OtherPolicy>,
    /// One of `Plan::opponent_names`, who has the other teams' seats in place of that policy.
    pub opponent: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weights {
    /// As a run file's `weights.safetensors`.
    pub tensors: ByteBuf,
    /// Each run's hash.
    pub sha256: Vec<String>,
}

/// How a preview searches before each step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Planner {
    /// Steps that it looks ahead.
    pub horizon: u32,
    /// Sequences of actions that it tries.
    pub samples: u32,
}

impl Default for Planner {
    fn default() -> Self {
        Self { horizon: 40, samples: 256 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Start {
    Episode(EpisodeId),
    /// With ranged parameters at their midpoints, and the random numbers of that episode.
    State(Vec<f32>, EpisodeId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Viewed {
    /// For each frame, its agents. The first agent is drawn in full.
    Swarm(Vec<Vec<Sprite>>),
    Replay(Replay),
    /// Without drawings.
    Probe(Vec<Step>),
    Visits(Vec<Vec<f32>>),
    /// Both play on past the end of an episode; only a fault stops them.
    Drive {
        user: Vec<Step>,
        ghost: Vec<Step>,
    },
    /// It plays on past the end of the game, as a `Drive` does.
    Game {
        steps: Vec<Step>,
        /// In a game of turns, the position after the person's move and before any reply.
        own_move: Option<Drawing>,
    },
    /// With fewer steps than were asked for once the episode has ended. Their `policy` and `value` mean nothing.
    Preview(Vec<Step>),
    Pair([Clip; 2]),
    Exact(Solution),
    Robustness(Robustness),
    Weights(Weights),
    Actor(Actor),
    Evaluations(Vec<Scored>),
    Standings(Standings),
    Record(Dataset),
    Logged(LoggedEpisode),
    Estimate(Estimating),
    Audit {
        steps: u32,
        findings: Vec<String>,
    },
    Refused(Error),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sprite {
    /// Steps into its episode. 0 is a fresh start, so do not blend it with the frame before.
    pub t: u32,
    pub drawing: Drawing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    pub steps: Vec<Step>,
    pub totals: Totals,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    /// The agent after each step, drawn in full. There are fewer than `clip_steps` if its episode ended.
    pub drawings: Vec<Drawing>,
    /// Step after step, what the reward networks see.
    pub inputs: Vec<f32>,
}

impl Replay {
    pub fn of(steps: Vec<Step>) -> Self {
        let terms = 0..steps.first().map_or(0, |step| step.terms.len());
        let totals = Totals {
            score: Step::sum(&steps, |step| step.score),
            length: steps.len() as f32,
            terms: terms.map(|term| Step::sum(&steps, |step| step.terms[term])).collect(),
            ..Totals::default()
        };
        Self { steps, totals }
    }
}

/// One transition, with what the policy made of the state before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// What the policy saw, before normalisation, in the order of `Plan::observation_names`.
    pub observation: Vec<f32>,
    /// The probability of each choice, or the mean of each control in its own units.
    pub policy: Vec<f32>,
    /// The estimate of the discounted return from before the step, in the reward's units. NaN from a
    /// learner that makes none.
    pub value: f32,
    /// With `learner.values_by_term`, the part of that which is expected from each term, at its weight.
    pub term_values: Vec<f32>,
    /// With a novelty term, how often training has been in the first one's cell, before the step.
    pub visits: Option<u32>,
    /// The choice's index, or the controls before clamping.
    pub action: Vec<f32>,
    pub next_state: Vec<f32>,
    pub next_observation: Vec<f32>,
    /// In an environment with an action mask, what it allows before the step and after it.
    pub allowed: Option<Allowed>,
    pub next_allowed: Option<Allowed>,
    /// Unweighted.
    pub terms: Vec<f32>,
    /// Of each constraint.
    pub costs: Vec<f32>,
    pub reward: f32,
    pub score: f32,
    pub terminated: bool,
    pub truncated: bool,
    /// Why the step's numbers cannot be trusted. It ends the episode.
    pub fault: Option<Stop>,
    /// The agent after the step, drawn in full.
    pub drawing: Drawing,
}

impl Step {
    /// In 64 bits, so that a large number does not swallow the small ones after it.
    pub fn sum(steps: &[Self], of: impl Fn(&Self) -> f32) -> f32 {
        steps.iter().map(|step| f64::from(of(step))).sum::<f64>() as f32
    }
}

impl Demonstration {
    /// Records the steps that came before any fault.
    pub fn new(by: Demonstrator, steps: &[Step]) -> Self {
        let sound = || steps.iter().take_while(|step| step.fault.is_none());
        Self {
            by,
            steps: sound().count() as u32,
            score: sound().map(|step| step.score).sum(),
            observations: sound().flat_map(|step| step.observation.clone()).collect(),
            actions: sound().flat_map(|step| step.action.clone()).collect(),
            allowed: sound().filter_map(|step| step.allowed).collect(),
        }
    }
}
