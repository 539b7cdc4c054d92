//! The `[learner]` table.

use serde::{Deserialize, Serialize, Serializer};
use toml::Table;

use self::LearnerKind::{Es, Grpo, Ppo, Pqn, Sac};
use super::field::Kind::{Choice, Flag, Magnitude, Number, Whole, Widths};
use super::field::{Field, settings};
use crate::{Environment, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LearnerKind {
    Ppo,
    Grpo,
    Pqn,
    Sac,
    Es,
}

impl LearnerKind {
    pub const ALL: [Self; 5] = [Ppo, Grpo, Pqn, Sac, Es];
    pub const NAMES: [&str; 5] = ["ppo", "grpo", "pqn", "sac", "es"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// In any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }

    /// Whether each lane plays one whole episode in an update. These learn no values.
    pub fn is_episodic(self) -> bool {
        matches!(self, Grpo | Es)
    }

    pub fn fits(self, environment: &Environment) -> bool {
        self != if environment.is_discrete() { Sac } else { Pqn }
    }

    pub(crate) fn check_fits(self, environment: &Environment) -> Result<()> {
        if self.fits(environment) {
            return Ok(());
        }
        let (needed, found) = match environment.is_discrete() {
            true => ("continuous", "discrete"),
            false => ("discrete", "continuous"),
        };
        let others = Self::ALL.into_iter().filter(|kind| kind.fits(environment)).map(Self::name);
        let (name, others) = (self.name(), others.collect::<Vec<_>>().join(", "));
        let message = format!(
            "`{name}` needs {needed} actions, and those of {} are {found}",
            environment.name
        );
        Err(Error::new(message)
            .with_help(format!("these learners fit: {others}"))
            .at(["learner", "kind"]))
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Baseline {
    Mean,
    LeaveOneOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Average {
    Step,
    Episode,
}

settings! {
    pub struct Learner {
        /// The learning method. Changing it loads that learner's preset.
        kind: LearnerKind = Ppo, Choice(&LearnerKind::NAMES), Restart;
        /// Size of each step of the optimiser, Adam.
        learning_rate: f64 = 0.003, Magnitude(0.0, 1.0), Live;
        /// Discount: how much a reward one step later counts.
        gamma: f64 = 0.99, Number(0.0, 1.0), Live;
        /// Widths of the hidden layers, in each of the learner's networks.
        hidden: Vec<u32> = vec![32, 32], Widths, Restart;
        /// The function that hidden units apply.
        activation: Activation = Activation::Tanh, Choice(&["tanh", "relu"]), Restart;
        /// Steps that each lane takes between updates.
        horizon: u32 = 32, Whole(1, 4096), Restart [Ppo, Pqn, Sac];
        /// Lanes whose episodes are compared (`grpo`), or which play the same weights (`es`).
        group_size: u32 = 8, Whole(1, 256), Restart [Grpo, Es];
        /// Passes over an update's steps.
        epochs: u32 = 1, Whole(1, 64), Restart [Ppo, Grpo, Pqn];
        /// Optimiser steps in one pass, or with `sac` in one update.
        minibatches: u32 = 32, Whole(1, 4096), Restart [Ppo, Grpo, Pqn, Sac];
        /// Transitions that each optimiser step draws from the replay buffer.
        minibatch_size: u32 = 256, Whole(2, 16_384), Restart [Sac];
        /// Transitions that the replay buffer holds, rounded up to whole updates.
        replay_size: u32 = 131_072, Whole(1, 16_777_216), Restart [Sac];
        /// Steps over which the learning rate falls to zero, and again after an edit; 0 keeps it constant.
        anneal_steps: u64 = 0, Whole(0, 1_000_000_000_000), Live;
        /// How far targets rest on real rewards (1) and not on value estimates (0).
        gae_lambda: f64 = 0.95, Number(0.0, 1.0), Live [Ppo, Pqn];
        /// How far one update gains from changing an action's probability, as a share of it.
        clip: f64 = 0.2, Number(0.001, 10.0), Live [Ppo];
        /// How far one update gains from lowering an action's probability, as a share of it.
        clip_low: f64 = 0.2, Number(0.001, 10.0), Live [Grpo];
        /// How far one update gains from raising an action's probability, as a share of it.
        clip_high: f64 = 0.2, Number(0.001, 10.0), Live [Grpo];
        /// What a return is compared with: the mean of its group, or of the group's others.
        baseline: Baseline = Baseline::Mean, Choice(&["mean", "leave-one-out"]), Live [Grpo];
        /// Divide advantages by the deviation of their group's returns.
        divide_by_std: bool = true, Flag, Live [Grpo];
        /// What counts equally in the loss: each step, or each episode.
        average_by: Average = Average::Step, Choice(&["step", "episode"]), Live [Grpo];
        /// Leave out groups whose returns are all equal.
        drop_equal_groups: bool = false, Flag, Live [Grpo];
        /// The least score with which an episode passes, in the charts of pass@1 and pass@k.
        pass_score: f64 = 1.0, Number(-1e9, 1e9), Live [Grpo];
        /// Weight of a penalty for leaving the policy that the run started with. `ppo` needs a `[start]` for it.
        kl_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [Ppo, Grpo];
        /// The share of actions that are random, at the start.
        epsilon_start: f64 = 1.0, Number(0.0, 1.0), Live [Pqn];
        /// The share of actions that are random, in the end.
        epsilon_end: f64 = 0.2, Number(0.0, 1.0), Live [Pqn];
        /// Steps over which that share goes from the one to the other.
        epsilon_steps: u64 = 200_000, Whole(1, 1_000_000_000_000), Live [Pqn];
        /// The share of the way that target networks move to the critics, at each optimiser step.
        target_rate: f64 = 0.005, Magnitude(0.0, 1.0), Live [Sac];
        /// The entropy for each control that the learned temperature aims at.
        target_entropy: f64 = -1.0, Number(-20.0, 0.69), Live [Sac];
        /// The weight of entropy against the learner's rewards, at the start.
        temperature: f64 = 0.1, Magnitude(0.000001, 1000.0), Restart [Sac];
        /// Deviation of the noise that each member adds to the weights.
        weight_noise: f64 = 0.05, Magnitude(0.0001, 10.0), Live [Es];
        /// Weight of the value network's squared error in the loss.
        value_coef: f64 = 0.5, Magnitude(0.0, 100.0), Live [Ppo];
        /// Weight of a bonus for keeping actions random.
        entropy_coef: f64 = 0.0, Magnitude(0.0, 10.0), Live [Ppo, Grpo];
        /// Weight of a loss on continuous actions whose mean lies outside their bounds.
        bounds_coef: f64 = 0.0, Magnitude(0.0, 100.0), Live [Ppo, Grpo];
        /// Gradients longer than this are shortened to it.
        max_grad_norm: f64 = 0.5, Magnitude(0.0001, 1e6), Live;
        /// Shift and scale each minibatch's advantages to mean 0 and deviation 1.
        normalize_advantages: bool = true, Flag, Live [Ppo];
        /// Shift and scale observations by their running mean and deviation.
        normalize_observations: bool = true, Flag, Restart;
        /// Normalised observations are clamped to this many deviations.
        observation_clip: f64 = 10.0, Magnitude(1.0, 1e6), Restart;
        /// Divide the learner's rewards by the running deviation of the discounted return.
        normalize_returns: bool = true, Flag, Restart [Ppo, Pqn, Sac];
        /// Multiplies the learner's rewards, after any normalisation. Charts show them unscaled.
        reward_scale: f64 = 1.0, Magnitude(0.000001, 1e6), Live [Ppo, Grpo, Pqn, Sac];
        /// Whether the deviation of continuous actions is learned, learned within bounds, or fixed.
        std_mode: StdMode = StdMode::Learned, Choice(&["learned", "bounded", "fixed"]), Live [Ppo, Grpo];
        /// That deviation at the start, or throughout if fixed. 1 is half a control's range.
        action_std: f64 = 1.0, Magnitude(0.001, 10.0), Live [Ppo, Grpo];
        /// The least that a bounded deviation can be.
        min_std: f64 = 0.1, Magnitude(0.001, 10.0), Live [Ppo, Grpo];
        /// The most that a bounded deviation can be.
        max_std: f64 = 1.0, Magnitude(0.001, 10.0), Live [Ppo, Grpo];
        /// Steps for which a lane keeps the same exploration noise.
        noise_hold: u32 = 1, Whole(1, 1000), Live [Ppo, Grpo, Pqn, Sac];
        /// Size of a value network's last layer at the start.
        value_head_gain: f64 = 1.0, Number(0.0, 10.0), Restart [Ppo, Sac];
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
    pub(super) fn write<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let used = Self::FIELDS.iter().filter(|field| field.serves(self.kind));
        let kept: Vec<_> = used.chain(self.idle_fields()).map(|field| field.key).collect();
        let mut table = self.to_table();
        table.retain(|key, _| kept.contains(&key));
        table.serialize(to)
    }
}
