//! The `[preferences]` and `[start]` tables.

use serde::{Deserialize, Serialize};
use toml::Table;

use crate::experiment::field::Kind::{Choice, Expression, Magnitude, Number, Text, Whole};
use crate::experiment::field::settings;
use crate::{Error, Experiment, Result, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Learned {
    Preferences,
}

settings! {
    /// How a term with `learned = "preferences"` is taught.
    pub struct Preferences {
        /// A scripted teacher prefers the clip with the larger sum of this. Left empty, a person answers.
        teacher: String = String::new(), Expression, Restart;
        /// The share of the scripted teacher's answers that are turned round.
        #[healthy = "Usually 0; 0.1 is like a careless person."]
        error_rate: f64 = 0.0, Number(0.0, 0.5), Live;
        /// The most answers that a run takes, held-out ones included.
        #[healthy = "A few hundred are usually enough."]
        answers: u32 = 500, Whole(1, limits::ANSWERS), Restart;
        /// Pairs that the scripted teacher answers before each update.
        #[healthy = "Usually 4 to 16, so that answers last while the policy changes."]
        answers_per_update: u32 = 8, Whole(1, limits::CANDIDATE_PAIRS as u64), Restart;
        /// Steps in a clip.
        #[healthy = "Usually one or two seconds of play."]
        clip_steps: u32 = 25, Whole(1, 128), Restart;
        /// Optimiser steps of the reward networks before each update.
        #[healthy = "Usually 4 to 32; too many overfit the answers."]
        minibatches: u32 = 8, Whole(1, 256), Restart;
        /// Pairs in each of those steps.
        #[healthy = "Usually 16 to 64."]
        pairs: u32 = 16, Whole(1, 256), Restart;
        /// Size of each of those steps.
        #[healthy = "Usually 0.001 to 0.01."]
        learning_rate: f64 = 0.003, Magnitude(0.000001, 1.0), Live;
        /// Weight of a loss on the learned reward's square, which keeps few answers from making it huge.
        #[healthy = "Usually 0.001 to 0.1."]
        size_coef: f64 = 0.01, Magnitude(0.0, 100.0), Live;
    }
}

impl Preferences {
    pub fn is_scripted(&self) -> bool {
        !self.teacher.trim().is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Beginning {
    Scratch,
    Demonstrations,
    Policy,
}

settings! {
    /// What a run's policy begins as.
    pub struct Start {
        /// Random weights, a clone of demonstrations, or a saved policy.
        from: Beginning = Beginning::Scratch, Choice(&["scratch", "demonstrations", "policy"]), Restart;
        /// The run file that holds them, from this file. A run file keeps a copy, and needs it no more.
        #[serde(skip_serializing_if = "String::is_empty")]
        file: String = String::new(), Text(4096), Restart;
        /// Which of that file's runs gives the policy, counted from 0.
        run: u32 = 0, Whole(0, limits::RUNS), Restart;
        /// Optimiser steps of cloning, each on 256 steps of the demonstrations.
        #[healthy = "A few hundred usually do."]
        cloning_steps: u32 = 500, Whole(1, 20_000), Restart;
        /// Size of the first of those steps. It falls to zero.
        #[healthy = "Usually 0.003 to 0.03."]
        cloning_rate: f64 = 0.01, Magnitude(0.000001, 1.0), Restart;
    }
}

/// With `from = "scratch"` written out, a file may stay, for other variants of a sweep.
pub(in crate::experiment) fn check_start(written: &Table) -> Result<()> {
    let has = |key| written.get("start").is_some_and(|start| start.get(key).is_some());
    if has("file") && !has("from") {
        return Err(Error::new("`start.file` needs `start.from` to say what to take from it")
            .with_help("add `from = \"demonstrations\"` or `from = \"policy\"` under `[start]`")
            .at(["start", "file"]));
    }
    Ok(())
}

impl Experiment {
    /// Whether a term is learned from preferences.
    pub fn learns_reward(&self) -> bool {
        self.reward.values().any(|term| term.learned.is_some())
    }

    /// Whether a person answers the pairs.
    pub fn asks_a_person(&self) -> bool {
        self.learns_reward() && !self.preferences.is_scripted()
    }

    pub(crate) fn check_teachers(&self) -> Result<()> {
        if self.learns_reward() && self.preferences.clip_steps > self.env.max_steps {
            return Err(Error::new("`preferences.clip_steps` is longer than an episode can be")
                .with_help("lower it to `env.max_steps` or less")
                .at(["preferences", "clip_steps"]));
        }
        Ok(())
    }
}
