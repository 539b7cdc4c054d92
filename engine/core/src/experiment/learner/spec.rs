//! What a learner declares of itself. Other code asks this, and never which learner it is.

use std::sync::LazyLock;

use super::LearnerKind;
use crate::experiment::{Experiment, Field};
use crate::{Environment, Error, Result};

pub struct Spec {
    /// One sentence for a newcomer.
    pub summary: &'static str,
    pub actions: Actions,
    pub experience: Experience,
    pub policy: PolicyHead,
    pub keeps_constraints: bool,
    pub reference: Reference,
    /// The optional settings of `[learner]` that it uses beside its own and those of its `experience`.
    /// Each text may name several, with spaces between.
    pub(super) shares: &'static [&'static str],
    /// Its general preset, as TOML. That gives its budget as `updates`, since an update of whole episodes
    /// grows with their time limit.
    pub(crate) preset: &'static str,
    /// The settings that it takes from an environment's preset for the default learner.
    pub(crate) inherits: &'static [&'static str],
    /// Refuses settings that are each in range, but do not go together.
    pub(crate) check: fn(&Experiment) -> Result<()>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actions {
    Any,
    Discrete,
    Continuous,
}

/// What an update plays, and what it keeps of that to learn from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Experience {
    /// Each lane takes `horizon` steps, which are dealt into minibatches.
    Rollout,
    /// Each lane takes `horizon` steps, which go into a replay buffer.
    Replay,
    /// Each lane plays one episode, whose steps are dealt into minibatches.
    Episodes,
    /// Each lane plays one episode, of which only the return is kept.
    Returns,
    /// Minibatches are drawn from a log, one for each of the update's steps. Lanes take those steps only once the
    /// run goes on online.
    Log,
}

impl Experience {
    /// The optional settings that the engine reads for any learner with this experience.
    fn settings(self) -> &'static str {
        match self {
            Self::Rollout => {
                "horizon epochs minibatches gae_lambda normalize_returns reward_scale noise_hold
                memory"
            }
            Self::Replay => {
                "horizon minibatches minibatch_size replay_size target_rate value_head_gain
                normalize_returns reward_scale noise_hold log_share hindsight"
            }
            Self::Episodes => {
                "group_size epochs minibatches reward_scale noise_hold memory worst_share
                worst_share_updates"
            }
            Self::Returns => "group_size memory worst_share worst_share_updates",
            Self::Log => "horizon minibatch_size",
        }
    }
}

/// The optional settings of a stochastic policy that follows a clipped gradient.
pub(super) const POLICY_GRADIENT: &str = "kl_coef mirror_coef entropy_coef anneal_entropy bounds_coef std_mode action_std min_std max_std";

/// Those of a policy whose controls have a deviation that does not depend on the state.
pub(super) const GAUSSIAN: &str = "std_mode action_std min_std max_std";
/// Those of a deterministic actor that follows twin critics.
pub(super) const DETERMINISTIC: &str = "action_noise target_noise target_noise_clip policy_delay";
/// Those of an offline learner with critics, which can also learn from steps of its own.
pub(super) const GOES_ONLINE: &str =
    "log_share replay_size target_rate value_head_gain normalize_returns reward_scale noise_hold";

/// What gives the actor's weights their meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolicyHead {
    /// Learners of one family can start from each other's policies. Run files hold this text.
    pub family: &'static str,
    /// Whether each hidden layer has a LayerNorm before its activation.
    pub has_layer_norm: bool,
    /// Whether the outputs pass through tanh to become controls.
    pub is_squashed: bool,
}

impl PolicyHead {
    /// The outputs are logits, or the controls' means.
    pub(super) const PLAIN: Self =
        Self { family: "ppo, grpo or es", has_layer_norm: false, is_squashed: false };
    /// The outputs are the controls, before tanh.
    pub(super) const SQUASHED: Self =
        Self { family: "td3", has_layer_norm: false, is_squashed: true };
}

/// When a run keeps the policy that it started with, for a penalty on leaving it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reference {
    Never,
    AfterStart,
    Always,
}

/// Makes `LearnerKind` and `Own` of the modules that each have a `SPEC` and a struct of `Settings`.
macro_rules! learners {
    ($($kind:ident: $module:ident,)+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum LearnerKind {
            #[default]
            $($kind,)+
        }

        impl LearnerKind {
            pub const NAMES: [&str; Self::ALL.len()] = [$(stringify!($module)),+];
            pub const ALL: [Self; [$(Self::$kind),+].len()] = [$(Self::$kind),+];

            pub fn spec(self) -> &'static Spec {
                [$(&$module::SPEC),+][self as usize]
            }

            fn own_fields(self) -> &'static [$crate::experiment::Field] {
                [$($module::Settings::FIELDS),+][self as usize]
            }
        }

        $crate::experiment::field::settings! {
            /// The settings that only one learner has.
            pub struct Own {} * { $($module: $module::Settings,)+ }
        }
    };
}
pub(super) use learners;

impl LearnerKind {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The name may be in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }

    /// The names of the learners that pass `test`.
    pub fn names_of(test: impl Fn(Self) -> bool) -> Vec<&'static str> {
        Self::ALL.into_iter().filter(|kind| test(*kind)).map(Self::name).collect()
    }

    /// Whether each lane plays one whole episode in an update. Such learners learn no values.
    pub fn is_episodic(self) -> bool {
        matches!(self.spec().experience, Experience::Episodes | Experience::Returns)
    }

    /// Whether it needs a log, and no environment.
    pub fn is_offline(self) -> bool {
        self.spec().experience == Experience::Log
    }

    pub(crate) fn first_offline() -> Self {
        Self::ALL.into_iter().find(|kind| kind.is_offline()).expect("the list has one")
    }

    pub fn takes_log(self) -> bool {
        self.is_offline() || self.uses("log_share")
    }

    /// Whether it estimates what a state is worth.
    pub fn learns_values(self) -> bool {
        !self.is_episodic() && (!self.is_offline() || self.uses("target_rate"))
    }

    /// Whether it uses this optional setting of `[learner]`.
    pub fn uses(self, key: &str) -> bool {
        static USED: LazyLock<[Vec<&str>; LearnerKind::ALL.len()]> =
            LazyLock::new(|| LearnerKind::ALL.map(LearnerKind::used));
        USED[self as usize].contains(&key)
    }

    fn used(self) -> Vec<&'static str> {
        let lists = [&[self.spec().experience.settings()], self.spec().shares].concat();
        let own = self.own_fields().iter().map(|field| field.key);
        lists.into_iter().flat_map(str::split_whitespace).chain(own).collect()
    }

    /// What it needs and the environment lacks, if anything.
    pub fn lacks(self, environment: &Environment) -> Option<&'static str> {
        match (self.spec().actions, environment.is_discrete()) {
            (Actions::Continuous, true) => Some("continuous actions"),
            (Actions::Discrete, false) => Some("discrete actions"),
            _ if environment.logged && !self.is_offline() => Some("an environment"),
            _ if environment.external.is_some() && self.is_episodic() => {
                Some("episodes that repeat")
            }
            _ if environment.agents.is_some() && self.is_offline() => Some("one agent"),
            _ => None,
        }
    }

    pub fn fits(self, environment: &Environment) -> bool {
        self.lacks(environment).is_none()
    }

    pub(crate) fn check_fits(self, environment: &Environment) -> Result<()> {
        let Some(needed) = self.lacks(environment) else { return Ok(()) };
        let (name, others) = (&environment.name, Self::names_of(|kind| kind.fits(environment)));
        let found = match needed.ends_with("actions") {
            true if environment.is_discrete() => format!("those of {name} are discrete"),
            true => format!("those of {name} are continuous"),
            false if environment.logged => format!("`{name}` is only a log"),
            false if environment.external.is_some() => format!("Python steps {name}"),
            false => format!("{name} is a game"),
        };
        Err(Error::new(format!("`{}` needs {needed}, and {found}", self.name()))
            .with_help(format!("these learners fit: {}", others.join(", ")))
            .at(["learner", "kind"]))
    }
}

impl Field {
    pub fn serves(&self, learner: LearnerKind) -> bool {
        !self.is_optional || learner.uses(self.key)
    }
}

/// Refuses lanes that do not divide into sets of `unit`.
pub(super) fn check_lanes(experiment: &Experiment, unit: u32, reason: &str) -> Result<()> {
    if experiment.env.count.is_multiple_of(unit) {
        return Ok(());
    }
    let error = Error::new(format!("`env.count` must be a multiple of {unit}"));
    Err(error.with_help(reason).at(["env", "count"]))
}
