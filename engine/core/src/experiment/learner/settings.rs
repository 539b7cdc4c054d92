//! The settings that all learners have, and those that several share.

use serde::{Deserialize, Serialize, Serializer};
use toml::Table;

use super::{Activation, LearnerKind, Own};
use crate::experiment::field::Kind::{Choice, Flag, Magnitude, Number, Whole, Widths};
use crate::experiment::field::{Field, settings};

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
        learning_rate: f64 = 0.003, Magnitude(0.0, 1.0), Live;
        /// Discount: how much a reward one step later counts.
        gamma: f64 = 0.99, Number(0.0, 1.0), Live;
        /// Widths of the hidden layers, in each of the learner's networks.
        hidden: Vec<u32> = vec![32, 32], Widths, Restart;
        /// The function that hidden units apply.
        activation: Activation = Activation::Tanh, Choice(&["tanh", "relu"]), Restart;
        /// Steps that each lane takes between updates.
        horizon: u32 = 32, Whole(1, 4096), Restart [optional];
        /// Lanes whose episodes are compared (`grpo`), or which play the same weights (`es`).
        group_size: u32 = 8, Whole(1, 256), Restart [optional];
        /// Passes over an update's steps.
        epochs: u32 = 1, Whole(1, 64), Restart [optional];
        /// Optimiser steps in one pass, or with a replay buffer in one update.
        minibatches: u32 = 32, Whole(1, 4096), Restart [optional];
        /// Transitions that each optimiser step draws from the replay buffer.
        minibatch_size: u32 = 256, Whole(2, 16_384), Restart [optional];
        /// Transitions that the replay buffer holds, rounded up to whole updates.
        replay_size: u32 = 131_072, Whole(1, 16_777_216), Restart [optional];
        /// Steps over which the learning rate falls to zero, and again after an edit; 0 keeps it constant.
        anneal_steps: u64 = 0, Whole(0, 1_000_000_000_000), Live;
        /// How far targets rest on real rewards (1) and not on value estimates (0).
        gae_lambda: f64 = 0.95, Number(0.0, 1.0), Live [optional];
        /// Weight of a penalty for leaving the policy that the run started with. `ppo` needs a `[start]` for it.
        kl_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [optional];
        /// The share of the way that target networks move to their originals, each time that they move.
        target_rate: f64 = 0.005, Magnitude(0.0, 1.0), Live [optional];
        /// Weight of a bonus for keeping actions random.
        entropy_coef: f64 = 0.0, Magnitude(0.0, 10.0), Live [optional];
        /// Weight of a loss on continuous actions whose mean lies outside their bounds.
        bounds_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [optional];
        /// Gradients longer than this are shortened to it.
        max_grad_norm: f64 = 0.5, Magnitude(0.0001, 1e6), Live;
        /// Shift and scale observations by their running mean and deviation.
        normalize_observations: bool = true, Flag, Restart;
        /// Normalised observations are clamped to this many deviations.
        observation_clip: f64 = 10.0, Magnitude(1.0, 1e6), Restart;
        /// Divide the learner's rewards by the running deviation of the discounted return.
        normalize_returns: bool = true, Flag, Restart [optional];
        /// Multiplies the learner's rewards, after any normalisation. Charts show them unscaled.
        reward_scale: f64 = 1.0, Magnitude(0.000001, 1e6), Live [optional];
        /// Whether the deviation of continuous actions is learned, learned within bounds, or fixed.
        std_mode: StdMode = StdMode::Learned, Choice(&["learned", "bounded", "fixed"]), Live [optional];
        /// That deviation at the start, or throughout if fixed. 1 is half a control's range.
        action_std: f64 = 1.0, Magnitude(0.001, 10.0), Live [optional];
        /// The least that a bounded deviation can be.
        min_std: f64 = 0.1, Magnitude(0.001, 10.0), Live [optional];
        /// The most that a bounded deviation can be.
        max_std: f64 = 1.0, Magnitude(0.001, 10.0), Live [optional];
        /// Steps for which a lane keeps the same exploration noise.
        noise_hold: u32 = 1, Whole(1, 1000), Live [optional];
        /// Size of a value network's last layer at the start.
        value_head_gain: f64 = 1.0, Number(0.0, 10.0), Restart [optional, initial];
    } * {
        own: Own,
    }
}

impl Learner {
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
