//! The settings that all learners have, and those that several share.

use serde::{Deserialize, Serialize, Serializer};
use toml::Table;

use super::{Activation, LearnerKind, Own};
use crate::experiment::field::Kind::{Choice, Flag, Magnitude, Number, Whole, Widths};
use crate::experiment::field::{Field, settings};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StdMode {
    Learned,
    Bounded,
    Fixed,
}

settings! {
    pub struct Learner {
        /// The learning method. Changing it loads that learner's preset.
        kind: LearnerKind = LearnerKind::default(), Choice(&LearnerKind::NAMES), Restart;
        /// Size of each step of the optimiser, Adam.
        #[healthy = "Usually 0.0003 to 0.01; lower it if the score jumps about."]
        learning_rate: f64 = 0.003, Magnitude(0.0, 1.0), Live;
        /// Discount: how much a reward one step later counts.
        #[healthy = "Usually 0.95 to 0.995; agents look about 1 / (1 − gamma) steps ahead."]
        gamma: f64 = 0.99, Number(0.0, 1.0), Live;
        /// Widths of the hidden layers, in each of the learner's networks.
        #[healthy = "Two layers of 32 or 64 suit most small worlds."]
        hidden: Vec<u32> = vec![32, 32], Widths, Restart;
        /// The function that hidden units apply.
        #[healthy = "Usually `tanh` for small networks, and `relu` for wide ones."]
        activation: Activation = Activation::Tanh, Choice(&["tanh", "relu"]), Restart;
        /// Units of a recurrent layer (minGRU), by which the first hidden layer remembers the episode so far; 0 for none.
        #[healthy = "Usually 0; 16 to 64 where one observation does not tell the state."]
        memory: u32 = 0, Whole(0, limits::MEMORY_UNITS), Restart [optional];
        /// Steps that each lane takes between updates.
        #[healthy = "Usually 16 to 128; rewards that come late want more."]
        horizon: u32 = 32, Whole(1, 4096), Restart [optional];
        /// Lanes whose episodes are compared (`grpo`), or which play the same weights (`es`).
        #[healthy = "Usually 4 to 16."]
        group_size: u32 = 8, Whole(1, 256), Restart [optional];
        /// Passes over an update's steps.
        #[healthy = "Usually 1 to 10; lower it if the KL divergence is large."]
        epochs: u32 = 1, Whole(1, 64), Restart [optional];
        /// Optimiser steps in one pass, or with a replay buffer in one update.
        #[healthy = "Usually 4 to 64, with a few hundred steps or more in each."]
        minibatches: u32 = 32, Whole(1, 4096), Restart [optional];
        /// Transitions that each optimiser step draws from the replay buffer.
        #[healthy = "Usually 128 to 512."]
        minibatch_size: u32 = 256, Whole(2, 16_384), Restart [optional];
        /// Transitions that the replay buffer holds, with any from `hindsight`, rounded up to whole updates.
        #[healthy = "Usually 100,000 to a million."]
        replay_size: u32 = 131_072, Whole(1, 16_777_216), Restart [optional];
        /// Times that each step is stored again, with a goal that its episode went on to reach (HER).
        #[healthy = "Usually 2 to 4, where a goal is seldom reached by chance."]
        hindsight: u32 = 0, Whole(0, 8), Restart [optional];
        /// The share of the episodes, from the worst up, whose mean return is raised (CVaR). 1 is all of them.
        #[healthy = "Usually 1; 0.05 to 0.25 where a rare disaster matters most."]
        worst_share: f64 = 1.0, Number(0.001, 1.0), Live [optional];
        /// Updates over which that share falls from 1, since the worst episodes alone say nothing of what success is.
        #[healthy = "Usually 5 to 30; raise it if agents never succeed."]
        worst_share_updates: u32 = 12, Whole(0, limits::UPDATES), Live [optional];
        /// Steps over which the learning rate falls to zero, and again after an edit; 0 keeps it constant.
        #[healthy = "Usually 0, or the whole of training for a steadier end."]
        anneal_steps: u64 = 0, Whole(0, limits::STEPS), Live;
        /// How far targets rest on real rewards (1) and not on value estimates (0).
        #[healthy = "Usually 0.65 to 0.98; lower is steadier, and more biased."]
        gae_lambda: f64 = 0.95, Number(0.0, 1.0), Live [optional];
        /// Weight of a penalty for leaving the policy that the run started with. `ppo` needs a `[start]` for it.
        #[healthy = "Usually 0, or 0.01 to 0.1 to stay near a good start."]
        kl_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [optional];
        /// Weight of a penalty for leaving the policy that played the rollout. With `entropy_coef`, this is magnetic mirror descent.
        #[healthy = "Usually 0, or 0.05 to 0.5 in a game of hidden information."]
        mirror_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [optional];
        /// The share of the way that target networks move to their originals, each time that they move.
        #[healthy = "Usually 0.005 to 0.05; lower it if Q values run away."]
        target_rate: f64 = 0.005, Magnitude(0.0, 1.0), Live [optional];
        /// Weight of a bonus for keeping actions random.
        #[healthy = "Usually 0 to 0.01; raise it if agents settle too soon."]
        entropy_coef: f64 = 0.0, Magnitude(0.0, 10.0), Live [optional];
        /// That bonus falls as the learning rate does, over `anneal_steps`.
        #[healthy = "Usually off; on in a game of hidden information."]
        anneal_entropy: bool = false, Flag, Live [optional];
        /// Weight of a loss on continuous actions whose mean lies outside their bounds, or for `td3` within 2% of them.
        #[healthy = "Usually 0, or about 0.1 if actions stick at their limits."]
        bounds_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [optional];
        /// Gradients longer than this are shortened to it.
        #[healthy = "Usually 0.5 to 10."]
        max_grad_norm: f64 = 0.5, Magnitude(0.0001, 1e6), Live;
        /// Shift and scale observations by their running mean and deviation.
        #[healthy = "Usually on, unless all observations are near 1 in size."]
        normalize_observations: bool = true, Flag, Restart;
        /// Normalised observations are clamped to this many deviations.
        #[healthy = "Usually 5 to 10."]
        observation_clip: f64 = 10.0, Magnitude(1.0, 1e6), Restart;
        /// Divide the learner's rewards by the running deviation of the discounted return.
        #[healthy = "Usually on, so that the size of your weights does not matter."]
        normalize_returns: bool = true, Flag, Restart [optional];
        /// Multiplies the learner's rewards, after any normalisation. Charts show them unscaled.
        #[healthy = "Usually 1; without normalising, aim for returns of about 1 to 100."]
        reward_scale: f64 = 1.0, Magnitude(0.000001, 1e6), Live [optional];
        /// Whether the deviation of continuous actions is learned, learned within bounds, or fixed.
        #[healthy = "Usually `learned`; bound it if exploration dies out."]
        std_mode: StdMode = StdMode::Learned, Choice(&["learned", "bounded", "fixed"]), Live [optional];
        /// That deviation at the start, or throughout if fixed. 1 is half a control's range.
        #[healthy = "Usually 0.3 to 1."]
        action_std: f64 = 1.0, Magnitude(0.001, 10.0), Live [optional];
        /// The least that a bounded deviation can be.
        #[healthy = "Usually 0.05 to 0.2."]
        min_std: f64 = 0.1, Magnitude(0.001, 10.0), Live [optional];
        /// The most that a bounded deviation can be.
        #[healthy = "Usually 0.5 to 1."]
        max_std: f64 = 1.0, Magnitude(0.001, 10.0), Live [optional];
        /// Steps for which a lane keeps the same exploration noise.
        #[healthy = "Usually 1; 5 to 20 helps where only a long push does anything."]
        noise_hold: u32 = 1, Whole(1, 1000), Live [optional];
        /// Deviation of the noise on actions in training. 1 is half a control's range.
        #[healthy = "Usually 0.1 to 0.3."]
        action_noise: f64 = 0.1, Magnitude(0.0, 10.0), Live [optional];
        /// Deviation of the noise on the target policy's actions, which smooths the critics' targets.
        #[healthy = "Usually 0.1 to 0.2."]
        target_noise: f64 = 0.2, Magnitude(0.0, 10.0), Live [optional];
        /// The most that this noise can be.
        #[healthy = "Usually 0.5."]
        target_noise_clip: f64 = 0.5, Magnitude(0.0, 10.0), Live [optional];
        /// The actor and the target networks move once in this many steps of the critics.
        #[healthy = "Usually 2."]
        policy_delay: u32 = 2, Whole(1, 64), Restart [optional];
        /// With a log: the share of each minibatch that is drawn from it. The rest comes from steps in the environment.
        #[healthy = "1 is offline; 0.5 goes on online."]
        log_share: f64 = 0.5, Number(0.0, 1.0), Live [optional];
        /// The critic sees the whole state, and not only what the policy does. In a game, this is MAPPO.
        #[healthy = "Usually off; try it where much is hidden from an agent."]
        critic_sees_state: bool = false, Flag, Restart [optional];
        /// The critic learns a value for each term of the reward, and the whole is their sum.
        #[healthy = "Usually off; on to see what the agent expects from each term."]
        values_by_term: bool = false, Flag, Restart [optional];
        /// Size of a value network's last layer at the start.
        #[healthy = "Usually 1."]
        value_head_gain: f64 = 1.0, Number(0.0, 10.0), Restart [optional, initial];
    } * {
        own: Own,
    }
}

impl Learner {
    pub fn hindsight_copies(&self) -> u32 {
        if self.kind.uses("hindsight") { self.hindsight } else { 0 }
    }

    pub fn worst_share(&self) -> f64 {
        if self.kind.uses("worst_share") { self.worst_share } else { 1.0 }
    }

    pub fn has_values_by_term(&self) -> bool {
        self.values_by_term && self.kind.uses("values_by_term")
    }

    fn to_table(&self) -> Table {
        Table::try_from(self).expect("every setting has a TOML spelling")
    }

    /// The settings that are not at their defaults, although this learner has no use for them.
    pub fn idle_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        let (own, defaults, kind) = (self.to_table(), Self::default().to_table(), self.kind);
        (Self::FIELDS.iter())
            .filter(move |field| !field.serves(kind) && own[field.key] != defaults[field.key])
    }

    /// Leaves out the other learners' settings, unless they were changed.
    pub(crate) fn write<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let used = Self::FIELDS.iter().filter(|field| field.serves(self.kind));
        let kept: Vec<_> = used.chain(self.idle_fields()).map(|field| field.key).collect();
        let mut table = self.to_table();
        table.retain(|key, _| kept.contains(&key));
        table.serialize(to)
    }
}
