//! The buffers, constants and generated modules that a shape gives to kernels.

use rollick_core::experiment::{self, Beginning, Experience};

use super::{
    Run, Shape, evaluation, external, games, hindsight, novelty, play, preferences, replay,
    rollout, sequences, settings,
};
use crate::environment;
use crate::runtime::Array;
use crate::runtime::wgsl::constants;

impl Shape {
    /// Every buffer of training. The first two of the state are `runs` and `weights`.
    pub(crate) fn arrays(&self) -> Vec<Array> {
        let kept = match self.experience() {
            Experience::Rollout | Experience::Episodes => {
                [rollout::array(self)].into_iter().chain(sequences::array(self)).collect()
            }
            _ => Vec::from_iter((self.replay_rollouts() > 0).then(|| replay::array(self))),
        };
        let settings = Array::new("settings", settings::of(self.learner, &self.plan, 0).layout);
        let parts = [
            vec![settings, Run::array(self)],
            self.networks.arrays(),
            play::arrays(self),
            evaluation::arrays(self),
            kept,
            self.log.as_ref().map_or(Vec::new(), |log| log.arrays(&self.plan)),
            preferences::arrays(self),
            games::arrays(self),
            [novelty::array(self), hindsight::array(self)].into_iter().flatten().collect(),
            self.learner.arrays(self),
        ];
        parts.concat()
    }

    pub(crate) fn array(&self, name: &str) -> Array {
        let found = self.arrays().into_iter().find(|array| array.name == name);
        found.expect("the shape has this buffer")
    }

    pub(crate) fn state_arrays(&self) -> Vec<Array> {
        self.arrays().into_iter().filter(|array| array.is_state).collect()
    }

    pub(crate) fn state_bytes(&self) -> u64 {
        self.state_arrays().iter().map(|array| array.bytes(self.runs())).sum()
    }

    /// Every kernel can use these.
    fn declarations(&self) -> String {
        let (experiment, learner) = (&self.plan.experiment, &self.plan.experiment.learner);
        let sizes = constants! {
            LANES = self.lanes(),
            TALLIED = play::tallied(self),
            EPISODES = self.episodes(),
            HORIZON = self.horizon(),
            SAMPLES = self.samples(),
            MINIBATCHES = self.minibatches(),
            MINIBATCH_SIZE = self.minibatch_size(),
            HAS_LOG = experiment.has_log(),
            GROUP_SIZE = learner.group_size,
            REPLAY_ROLLOUTS = self.replay_rollouts(),
            HINDSIGHT_LANES = hindsight::lanes(self),
            EPISODIC = self.is_episodic(),
            ANCHORED = self.plan.is_anchored(),
            ADAPTS_NORMALISER = experiment.start.from == Beginning::Scratch && !learner.kind.is_offline(),
            NORMALIZE_RETURNS = learner.normalize_returns && !self.is_episodic(),
            NORMALIZE_OBSERVATIONS = learner.normalize_observations,
            OBSERVATION_CLIP = learner.observation_clip as f32,
            OBSERVATION_EPSILON = experiment::Learner::OBSERVATION_EPSILON,
        };
        let parts = [
            environment::constants(&self.plan),
            self.networks.constants(),
            preferences::constants(&self.plan),
            games::constants(&self.plan),
            rollout::endings(),
            Run::statuses(),
            self.arrays().iter().map(Array::wgsl).collect(),
        ];
        sizes + &parts.concat()
    }

    /// The text of the module `generated/NAME`.
    pub(crate) fn generated(&self, name: &str) -> Option<String> {
        let (plan, width) = (&self.plan, self.networks.input_width());
        let (learns_reward, has_costs) =
            (plan.experiment.learns_reward(), !plan.experiment.constraint.is_empty());
        let module = match (name, self.experience()) {
            ("declarations", _) => return Some(self.declarations()),
            ("reward_inputs", _) => return Some(environment::glue::reward_inputs(plan, width)),
            ("unhidden", _) => return Some(replay::unhidden(plan)),
            ("policy", _) => self.policy,
            ("record", Experience::Rollout | Experience::Episodes) => "experience/rollout/record",
            ("log", _) => return Some(self.log.as_ref()?.module(plan, width)),
            ("logged_expressions", _) => {
                return Some(environment::logged::expressions(plan, &self.log.as_ref()?.binding));
            }
            ("stored", _) if self.log.is_none() => "experience/stored/replay",
            ("stored", _) if self.replay_rollouts() == 0 => "experience/stored/log",
            ("stored", _) => "experience/stored/both",
            ("record", Experience::Replay | Experience::Log) => "experience/replay/record",
            ("record", Experience::Returns) => "experience/unrecorded",
            ("agents", _) if plan.environment.has_turns() => "experience/games/in_turns",
            ("agents", _) if plan.environment.agents.is_some() => "experience/games/at_once",
            ("agents", _) => "environment/alone",
            ("players", _) => "experience/games/players",
            ("exchange", _) => return Some(external::declarations(self)),
            ("teammates_rule", _) => "experience/games/no_teammates_rule",
            ("features", _) if self.has_memory() => "experience/memory/features",
            ("features", _) => "experience/memory/no_features",
            ("rollout_masks", _) if plan.environment.action_mask => "experience/rollout/masks",
            ("rollout_masks", _) => "experience/rollout/no_masks",
            ("rewards", _) if has_costs => "experience/rollout/reward_and_costs",
            ("rewards", _) => "experience/rollout/reward_alone",
            ("term_values", _) if plan.valued_terms() > 0 => "experience/rollout/term_values",
            ("term_values", _) => "experience/rollout/no_term_values",
            ("hindsight", _) if hindsight::lanes(self) > 0 => "experience/hindsight/keep",
            ("hindsight", _) => "experience/hindsight/keep_nothing",
            ("learned_reward", _) if learns_reward => "experience/preferences/learned_reward",
            ("learned_reward", _) => "experience/preferences/no_learned_reward",
            ("replayed_terms", _) if learns_reward => "experience/replay/relabelled_terms",
            ("replayed_terms", _) => "experience/replay/stored_terms",
            _ => {
                let of_environment = || environment::generated(plan, width, name);
                return self.networks.generated(name).or_else(of_environment);
            }
        };
        Some(format!("#import {module}\n"))
    }
}
