//! The views in which the policy plays: swarms, replays, probes, visits, drives and a person's games.

use std::cell::RefCell;
use std::rc::Rc;

use rollick_core::environment::Plot;
use rollick_core::experiment::Player;
use rollick_core::message::{NewGame, Replay, Sprite, Start, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Error, Result};

use super::recording::{Recording, lane_bytes};
use super::{Contents, Job, MAX_FRAMES, Viewer, within};
use crate::environment::{action_blocks, state_blocks};
use crate::experience::Pass;
use crate::runtime::Kernel;

const MAX_AGENTS: u32 = 512;
pub(super) const MAX_REPLAY_STEPS: u32 = 2_000;
const MAX_PROBES: u32 = 16_384;
const MAX_ACTIONS: u32 = 1_024;
const VISITORS: u32 = 16;
const MAX_VISIT_STEPS: u32 = 500;
const MAX_VISITS: u32 = 3_000;

/// A person's game that is under way.
#[derive(Clone, Copy)]
pub(super) struct Game {
    start: EpisodeId,
    rival: Player,
}

/// What `play.wgsl` is asked to do.
#[derive(Default)]
struct Script {
    /// The key and the number of lanes that carry on from an earlier view. Otherwise they are fresh.
    kept: Option<(&'static str, u32)>,
    plot: Rc<RefCell<Plot>>,
    /// Lanes take no step, and their one frame shows where they stand.
    stands_still: bool,
    /// Agents explore, and start afresh when an episode ends.
    is_swarm: bool,
    /// It takes the place of each episode's own.
    goal: Option<[f32; 2]>,
    /// Unstarted lanes begin this evaluation episode, or else each at its own of `states`.
    start: EpisodeId,
    states: Vec<Vec<f32>>,
    /// If there are any, lane 0 takes these, and lanes play on past the end of an episode.
    actions: Vec<Vec<f32>>,
    /// In a game, it opposes a lane that is driven, in the place of the policy.
    rival: Option<Player>,
    /// The one step of the one lane is followed by the frame of `own_move.wgsl`, which is recorded as a second lane's.
    shows_own_move: bool,
}

impl Script {
    fn job(
        self,
        mut pass: Pass,
        (lanes, steps, focused): (u32, u32, Option<u32>),
        answer: impl FnOnce(&Recording, &[Vec<u32>]) -> Viewed + 'static,
    ) -> Job {
        let padded = |rows: &[Vec<f32>], blocks: u32| -> Vec<u32> {
            let rows = rows.iter().map(|row| row.iter().chain(&[0.0; 3]).take(4 * blocks as usize));
            rows.flatten().map(|number| number.to_bits()).collect()
        };
        let mut script = padded(&self.states, state_blocks(&pass.shape.plan));
        script.resize(4 * (lanes * state_blocks(&pass.shape.plan)) as usize, 0);
        script.extend(padded(&self.actions, action_blocks(&pass.shape.plan)));

        let kernel = Kernel::new("views/play")
            .arg("lanes", lanes)
            .arg("episode", self.start.index)
            .arg("is_demonstrated", self.start.is_demonstrated())
            .arg("is_swarm", self.is_swarm)
            .arg("has_goal", self.goal.is_some())
            .arg("goal", self.goal.unwrap_or_default())
            .arg("stands_still", self.stands_still)
            .arg("has_scripted_starts", !self.states.is_empty())
            .arg("is_driven", !self.actions.is_empty())
            .arg("rival", pass.shape.plan.player_number(self.rival.unwrap_or(Player::Present)));
        pass.update = self.start.updates;
        if self.shows_own_move {
            let cost = 4.0 * pass.shape.transition_cost();
            pass.dispatch(Kernel::new("views/own_move").group(1).cost(cost), 1);
        }
        pass.dispatch_steps(kernel.cost(4.0 * pass.shape.step_cost()), lanes, steps);
        let contents = match self.kept {
            Some((key, count)) => Contents::Kept(key, lane_bytes(&pass, count)),
            None => Contents::Zeros(lane_bytes(&pass, lanes)),
        };
        let buffers = vec![("lanes", contents), ("script", Contents::Words(script))];
        let mut recording =
            Recording::new(&pass, lanes + u32::from(self.shows_own_move), steps, focused);
        recording.plot = self.plot;
        recording.job(pass, buffers, answer)
    }
}

impl Viewer {
    pub(super) fn swarm(
        &mut self,
        pass: Pass,
        key: &'static str,
        size: [u32; 2],
        point: Option<[f32; 2]>,
    ) -> Result<Job> {
        let goal = point.and_then(|point| pass.shape.plan.environment.goal_at(point));
        let agents = within("agents", size[0], MAX_AGENTS)?;
        let frames = within("frames", size[1], MAX_FRAMES)?;
        let start = EpisodeId { updates: self.swarm_frames, index: 0 };
        self.swarm_frames = self.swarm_frames.wrapping_add(frames);
        let (kept, plot) = (Some((key, MAX_AGENTS)), self.plot(key));
        let script = Script { kept, plot, is_swarm: true, goal, start, ..Script::default() };
        Ok(script.job(pass, (agents, frames, Some(1)), move |recording, reads| {
            let sprite = |step, lane| Sprite {
                t: recording.t(reads, step, lane).saturating_sub(1),
                drawing: recording.drawing(reads, step, lane),
            };
            let sprites = |step| (0..agents).map(|lane| sprite(step, lane)).collect();
            Viewed::Swarm((0..frames).map(sprites).collect())
        }))
    }

    /// The user has the first lane, and the policy's ghost the second.
    pub(super) fn drive(
        &mut self,
        pass: Pass,
        restart: Option<Start>,
        actions: Vec<Vec<f32>>,
    ) -> Result<Job> {
        let (environment, steps) = (
            &pass.shape.plan.environment,
            within("actions", actions.len().max(1) as u32, MAX_ACTIONS)?,
        );
        actions.iter().try_for_each(|action| environment.check_action(action))?;
        if let Some(Start::State(state, _)) = &restart {
            environment.check_state(state)?;
        }
        if restart.is_some() {
            self.kept.remove("drive");
            self.plots.remove("drive");
            self.drive = restart;
        }
        let (start, states) = match self.drive.clone() {
            Some(Start::State(state, id)) => (id, vec![state; 2]),
            Some(Start::Episode(id)) => (id, Vec::new()),
            None => Default::default(),
        };
        let (kept, plot, stands_still) =
            (Some(("drive", 2)), self.plot("drive"), actions.is_empty());
        let script =
            Script { kept, plot, stands_still, start, states, actions, ..Script::default() };
        Ok(script.job(pass, (2, steps, Some(2)), |recording, reads| Viewed::Drive {
            user: recording.played(reads, 0),
            ghost: recording.played(reads, 1),
        }))
    }

    /// The person has the one lane.
    pub(super) fn game(
        &mut self,
        pass: Pass,
        restart: Option<NewGame>,
        actions: Vec<Vec<f32>>,
    ) -> Result<Job> {
        let (plan, environment) = (&pass.shape.plan, &pass.shape.plan.environment);
        if environment.agents.is_none() {
            return Err(Error::new(format!(
                "{} has one agent, so it is no game",
                environment.name
            )));
        }
        let most = if environment.has_turns() { 1 } else { MAX_ACTIONS };
        let steps = within("actions", actions.len().max(1) as u32, most)?;
        actions.iter().try_for_each(|action| environment.check_action(action))?;
        if let Some(NewGame { start, opponent, .. }) = restart {
            self.kept.remove("game");
            self.plots.remove("game");
            self.game = None;
            let named = |name: String| {
                plan.opponent_named(&name)
                    .ok_or_else(|| Error::new(format!("there is no opponent `{name}`")))
            };
            self.game = Some(Game { start, rival: opponent.map_or(Ok(Player::Present), named)? });
        }
        let Game { start, rival } = self.game.ok_or_else(|| {
            Error::new("this game cannot go on, since the experiment has changed")
                .with_help("start a new one")
        })?;
        let shows_own_move = environment.has_turns() && !environment.has_plain_view();
        let script = Script {
            kept: Some(("game", 1)),
            plot: self.plot("game"),
            stands_still: actions.is_empty(),
            start,
            actions,
            rival: Some(rival),
            shows_own_move,
            ..Script::default()
        };
        let lanes = 1 + u32::from(shows_own_move);
        Ok(script.job(pass, (1, steps, Some(lanes)), move |recording, reads| {
            let own_move = shows_own_move.then(|| recording.played(reads, 1).pop()).flatten();
            Viewed::Game {
                steps: recording.played(reads, 0),
                own_move: own_move.map(|step| step.drawing),
            }
        }))
    }
}

pub(super) fn replay(pass: Pass, start: EpisodeId) -> Job {
    let steps = pass.shape.plan.experiment.env.max_steps.min(MAX_REPLAY_STEPS);
    let script = Script { start, ..Script::default() };
    script.job(pass, (1, steps, Some(1)), |recording, reads| {
        Viewed::Replay(Replay::of(recording.played(reads, 0)))
    })
}

pub(super) fn probe(pass: Pass, states: Vec<Vec<f32>>) -> Result<Job> {
    let count = within("states", states.len() as u32, MAX_PROBES)?;
    states.iter().try_for_each(|state| pass.shape.plan.environment.check_state(state))?;
    let script = Script { states, ..Script::default() };
    Ok(script.job(pass, (count, 1, None), move |recording, reads| {
        Viewed::Probe((0..count).flat_map(|lane| recording.played(reads, lane)).collect())
    }))
}

pub(super) fn visits(pass: Pass) -> Job {
    let steps = pass.shape.plan.experiment.env.max_steps.min(MAX_VISIT_STEPS);
    let script = Script { is_swarm: true, ..Script::default() };
    script.job(pass, (VISITORS, steps, None), move |recording, reads| {
        // An odd stride meets both phases of a policy that alternates.
        let stride = (VISITORS * steps).div_ceil(MAX_VISITS) | 1;
        let state = |pick| recording.state(reads, pick % steps, pick / steps);
        Viewed::Visits((0..VISITORS * steps).step_by(stride as usize).map(state).collect())
    })
}
