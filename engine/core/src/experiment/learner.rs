//! The `[learner]` table.

use serde::{Deserialize, Serialize};

use super::field::Kind::{Choice, Flag, Magnitude, Number, Whole, Widths};
use super::field::settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LearnerKind {
    Ppo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    Tanh,
    Relu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StdMode {
    Learned,
    Bounded,
    Fixed,
}

settings! {
    pub struct Learner {
        /// The learning method.
        kind: LearnerKind = LearnerKind::Ppo, Choice(&["ppo"]), Restart;
        /// Size of each step of the optimiser, Adam.
        learning_rate: f64 = 0.003, Magnitude(0.0, 1.0), Live;
        /// Discount: how much a reward one step later counts.
        gamma: f64 = 0.99, Number(0.0, 1.0), Live;
        /// Widths of the hidden layers, of both the policy and the value network.
        hidden: Vec<u32> = vec![32, 32], Widths, Restart;
        /// The function that hidden units apply.
        activation: Activation = Activation::Tanh, Choice(&["tanh", "relu"]), Restart;
        /// Steps that each lane takes between updates.
        horizon: u32 = 32, Whole(1, 4096), Restart;
        /// Passes over those steps in one update.
        epochs: u32 = 1, Whole(1, 64), Restart;
        /// Optimiser steps in one pass.
        minibatches: u32 = 32, Whole(1, 4096), Restart;
        /// Steps over which the learning rate falls to zero; 0 keeps it constant.
        anneal_steps: u64 = 0, Whole(0, 1_000_000_000_000), Live;
        /// How far advantages rest on real rewards (1) and not on value estimates (0).
        gae_lambda: f64 = 0.95, Number(0.0, 1.0), Live;
        /// How far one update gains from changing an action's probability, as a share of it.
        clip: f64 = 0.2, Number(0.001, 10.0), Live;
        /// Weight of the value network's squared error in the loss.
        value_coef: f64 = 0.5, Magnitude(0.0, 100.0), Live;
        /// Weight of a bonus for keeping actions random.
        entropy_coef: f64 = 0.0, Magnitude(0.0, 10.0), Live;
        /// Weight of a loss on continuous actions whose mean lies outside their bounds.
        bounds_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live;
        /// Gradients longer than this are shortened to it.
        max_grad_norm: f64 = 0.5, Magnitude(0.0001, 1e6), Live;
        /// Shift and scale each minibatch's advantages to mean 0 and deviation 1.
        normalize_advantages: bool = true, Flag, Live;
        /// Shift and scale observations by their running mean and deviation.
        normalize_observations: bool = true, Flag, Restart;
        /// Normalised observations are clamped to this many deviations.
        observation_clip: f64 = 10.0, Magnitude(1.0, 1e6), Restart;
        /// Divide the learner's rewards by the running deviation of the discounted return.
        normalize_returns: bool = true, Flag, Restart;
        /// Multiplies the learner's rewards, after any normalisation. Charts show them unscaled.
        reward_scale: f64 = 1.0, Magnitude(0.000001, 1e6), Live;
        /// Whether the deviation of continuous actions is learned, learned within bounds, or fixed.
        std_mode: StdMode = StdMode::Learned, Choice(&["learned", "bounded", "fixed"]), Live;
        /// That deviation at the start, or throughout if fixed. 1 is half a control's range.
        action_std: f64 = 1.0, Magnitude(0.001, 10.0), Live;
        /// The least that a bounded deviation can be.
        min_std: f64 = 0.1, Magnitude(0.001, 10.0), Live;
        /// The most that a bounded deviation can be.
        max_std: f64 = 1.0, Magnitude(0.001, 10.0), Live;
        /// Steps for which a lane keeps the same exploration noise.
        noise_hold: u32 = 1, Whole(1, 1000), Live;
        /// Size of the value network's last layer at the start.
        value_head_gain: f64 = 1.0, Number(0.0, 10.0), Restart;
    }
}
