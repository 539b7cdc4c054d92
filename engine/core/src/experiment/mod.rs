//! One `Experiment` says everything about a training job. A file, `--set` and the page's forms are
//! spellings of it.

mod agents;
mod baseline;
mod constraint;
pub mod data;
mod document;
mod edit;
mod env;
mod external;
mod field;
mod learner;
pub mod lesson;
mod noise_level;
mod novelty;
mod observation;
mod own;
pub(crate) mod plan;
mod preset;
mod rename;
mod resolve;
mod restart;
pub mod sweep;
mod table;
pub mod tables;
pub mod teaching;

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

pub use self::agents::{Agents, Player, Rival};
pub use self::baseline::Rule;
pub use self::constraint::Constraint;
pub use self::data::Data;
pub use self::document::{Files, Outside, Override, text_of};
pub use self::env::{Curriculum, Env, Param};
use self::field::Kind::{Choice, Expression, Flag, Number, Text, Whole};
use self::field::settings;
pub use self::field::{Effect, Field, Kind};
pub use self::learner::{
    Actions, Activation, Average, Baseline, Experience, Layer, Learner, LearnerKind, PolicyHead,
    Reference, Spec, StdMode,
};
use self::lesson::Lesson;
pub use self::noise_level::NoiseLevels;
pub use self::rename::Rename;
pub use self::restart::Restarts;
use self::tables::TableData;
use self::teaching::Teaching;
pub use self::teaching::settings::{Beginning, Learned, Preferences, Start};
use crate::metrics::Prices;
use crate::{Environment, limits};

const FORMAT: u32 = 1;

settings! {
    /// A resolved experiment: presets are filled in, and every value has been checked.
    pub struct Experiment {
        /// The version of the file format.
        format: u32 = FORMAT, Whole(1, FORMAT as u64), Nothing;
        /// Marks a saved experiment: what it leaves out takes its default, never a preset's value.
        resolved: bool = true, Flag, Nothing;
        /// A title.
        name: String = String::new(), Text(200), Nothing;
        /// What the experiment shows.
        notes: String = String::new(), Text(2000), Nothing;
        /// The first run's seed. One seed on one adapter always gives the same result.
        #[healthy = "Any number is as good as another."]
        seed: u32 = 0, Whole(0, 4_000_000_000), Restart;
        /// Independent runs, trained side by side with seeds counting up from `seed`.
        #[healthy = "Use 1 to play, and 5 or more before you believe a difference."]
        seeds: u32 = 1, Whole(1, limits::RUNS), Restart;
        /// Steps to train each run for, rounded up to whole updates.
        #[healthy = "There are enough if the score has levelled off."]
        steps: u64 = 1_000_000, Whole(1, limits::STEPS), Nothing;
    } + {
        env: Env,
        reward: IndexMap<String, Term>,
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        constraint: IndexMap<String, Constraint>,
        score: Score,
        end: End,
        #[serde(serialize_with = "Learner::write")]
        learner: Learner,
        evaluation: Evaluation,
        /// A game always has it, and no other environment does.
        #[serde(skip_serializing_if = "Option::is_none")]
        agents: Option<Agents>,
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        baseline: IndexMap<String, Rule>,
        #[serde(skip_serializing_if = "Curriculum::is_empty")]
        curriculum: Curriculum,
        #[serde(skip_serializing_if = "is_default")]
        preferences: Preferences,
        #[serde(skip_serializing_if = "is_default")]
        start: Start,
        #[serde(skip_serializing_if = "is_default")]
        data: Data,
        /// Too large for text. Run files and messages carry it beside the settings, and links do not.
        #[serde(skip)]
        teaching: Teaching,
        /// What the files of `env.tables` held. It travels as the teaching does, and in a link if it is small.
        #[serde(skip)]
        table_data: TableData,
        /// In order of update.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        edit: Vec<Edit>,
        /// Dotted keys, each with its list of values, and `together`. See `sweep/`.
        #[serde(skip_serializing_if = "Table::is_empty")]
        sweep: Table,
        /// By name: the settings of each other learner that the sweep has.
        #[serde(skip_serializing_if = "Table::is_empty")]
        presets: Table,
        /// Only what was read from a file or link has one. A changed copy has none.
        #[serde(skip_serializing_if = "Option::is_none")]
        lesson: Option<Lesson>,
    }
}

settings! {
    /// A named part of the reward. It has one of `expr`, `potential`, `novelty` and `learned`.
    pub struct Term {
        /// What the term pays at each step.
        #[serde(skip_serializing_if = "Option::is_none")]
        expr: Option<String> = None, Expression, Compile;
        /// Pays the discounted change of this value, which guides without changing the best policy.
        #[serde(skip_serializing_if = "Option::is_none")]
        potential: Option<String> = None, Expression, Compile;
        /// Values, with commas between, whose whole parts name a cell. Pays 1 / √(1 + training's visits to that cell).
        #[serde(skip_serializing_if = "Option::is_none")]
        novelty: Option<String> = None, Expression, Compile;
        /// Pays what an ensemble of networks has learned from answers about pairs of clips.
        #[serde(skip_serializing_if = "Option::is_none")]
        learned: Option<Learned> = None, Choice(&["preferences"]), Compile;
        /// Multiplies the term. At 0 the term is still measured.
        weight: f64 = 1.0, Number(-1e9, 1e9), Live;
        /// Switched off, the term counts as weight 0 and remembers its weight.
        enabled: bool = true, Flag, Live;
        /// Shows the term's memory to the policy, as extra observations.
        observe: bool = false, Flag, Compile;
    }
}

impl Term {
    /// A term has exactly one of these keys.
    pub const SOURCES: [&str; 4] = ["expr", "potential", "novelty", "learned"];

    /// The weight that is paid.
    pub fn paid_weight(&self) -> f64 {
        if self.enabled { self.weight } else { 0.0 }
    }

    /// The key that holds the expression, and its text.
    pub fn source(&self) -> (&'static str, &str) {
        match (&self.potential, &self.novelty) {
            (Some(text), _) => ("potential", text),
            (_, Some(text)) => ("novelty", text),
            _ if self.learned.is_some() => ("learned", "preferences"),
            _ => ("expr", self.expr.as_deref().unwrap_or_default()),
        }
    }
}

settings! {
    pub struct Score {
        /// What you really want, summed over an episode. No gradient sees it.
        expr: String = String::new(), Expression, Compile;
    }
}

settings! {
    /// Endings beside the environment's own. An empty expression is none.
    pub struct End {
        /// Ends the episode for good: nothing more can be earned.
        terminate: String = String::new(), Expression, Compile;
        /// Cuts the episode short, as a time limit does: the learner still counts what would follow.
        truncate: String = String::new(), Expression, Compile;
    }
}

settings! {
    pub struct Evaluation {
        /// Updates between evaluations.
        #[healthy = "Usually 1 to 10; more leaves more time for training."]
        every: u32 = 4, Whole(1, 1_000_000), Nothing;
        /// Fresh episodes that each evaluation plays to their end, without exploration noise.
        #[healthy = "About 100 will do for a curve, and 1,000 for a final figure."]
        episodes: u32 = 128, Whole(100, 16_384), Restart;
        /// The share of those episodes, from the worst up, whose mean return is reported as the tail.
        #[healthy = "Usually 0.1, or the same as `learner.worst_share`."]
        tail_share: f64 = 0.1, Number(0.001, 1.0), Nothing;
    }
}

/// A change made mid-run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// Applied before this update, counted from 0.
    pub update: u32,
    /// Dotted keys and their new values.
    pub set: Table,
}

/// The tables whose keys are all declared, by name. The top level has the empty name.
pub const SECTIONS: [(&str, &[Field]); 11] = [
    ("", Experiment::FIELDS),
    ("env", Env::FIELDS),
    ("score", Score::FIELDS),
    ("end", End::FIELDS),
    ("learner", Learner::FIELDS),
    ("evaluation", Evaluation::FIELDS),
    ("agents", Agents::FIELDS),
    ("curriculum", Curriculum::FIELDS),
    ("preferences", Preferences::FIELDS),
    ("start", Start::FIELDS),
    ("data", Data::FIELDS),
];

impl Experiment {
    pub fn environment(&self) -> Arc<Environment> {
        self.env.environment().expect("experiments are checked")
    }

    /// Its name, or else its environment's.
    pub fn title(&self) -> String {
        if self.name.is_empty() { self.environment().name.clone() } else { self.name.clone() }
    }

    /// Its notes, or else its environment's.
    pub fn summary(&self) -> String {
        if self.notes.is_empty() { self.environment().summary.clone() } else { self.notes.clone() }
    }

    /// The most steps of each lane in one update.
    pub fn horizon(&self) -> u32 {
        if self.learner.kind.is_episodic() { self.env.max_steps } else { self.learner.horizon }
    }

    /// The most steps that one run plays in one update. It plays fewer if that is one episode in each lane.
    pub fn steps_per_update(&self) -> u64 {
        u64::from(self.env.count) * u64::from(self.horizon())
    }

    /// Whether merely loading it takes much memory or time, since its first evaluation comes unasked.
    pub fn is_heavy(&self) -> bool {
        let widths = self.learner.hidden.iter().map(|&width| f64::from(width).powi(2));
        let evaluation = f64::from(self.evaluation.episodes) * f64::from(self.env.max_steps);
        let multiplications = evaluation * (500.0 + widths.sum::<f64>());
        let runs = f64::from(self.seeds);
        runs * multiplications > 1e10 || runs * self.steps_per_update() as f64 > 1e6
    }

    pub fn updates(&self) -> u64 {
        self.steps.div_ceil(self.steps_per_update())
    }

    /// The weight that each term is paid, in order.
    pub fn weights(&self) -> Vec<f64> {
        self.reward.values().map(Term::paid_weight).collect()
    }

    pub fn prices(&self) -> Prices {
        self.reward.keys().cloned().zip(self.weights()).collect()
    }

    /// The value at a dotted key. A number picks a place in a list.
    pub fn get(&self, key: &str) -> Option<Value> {
        let root = Value::Table(self.to_table());
        key.split('.')
            .try_fold(&root, |value, part| {
                value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?))
            })
            .cloned()
    }

    pub fn to_toml(&self) -> String {
        self.written().to_string()
    }

    fn written(&self) -> Table {
        Table::try_from(self).expect("every setting has a TOML spelling")
    }

    fn to_table(&self) -> Table {
        let mut table = self.written();
        table.remove("lesson");
        table.remove("sweep");
        table.remove("presets");
        // Text leaves these out at their defaults, but a change back to those is a change too.
        table.insert(
            "preferences".into(),
            Value::try_from(&self.preferences).expect("it is a table"),
        );
        table.insert("start".into(), Value::try_from(&self.start).expect("it is a table"));
        table.insert("data".into(), Value::try_from(&self.data).expect("it is a table"));
        table
    }
}

fn is_default<T: Default + PartialEq>(table: &T) -> bool {
    *table == T::default()
}
