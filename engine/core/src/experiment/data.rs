//! The `[data]` table: a log to learn from, which is read from a file or recorded in the environment.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::field::Kind::{Choice, Headers, Number, Text, Whole};
use super::field::{check_table, settings};
use super::table::{change_setting, child};
use super::{LearnerKind, NoiseLevels, Override, Param, Rule};
use crate::number::grouped;
use crate::spreadsheet::Decimal;
use crate::{Error, Experiment, Plan, Result, limits};

/// The player whose every action is drawn uniformly.
pub const RANDOM: &str = "random";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ActionKind {
    Auto,
    Choice,
    Controls,
}

settings! {
    pub struct Data {
        /// The log's CSV file, from the experiment file's folder. With none, a log is recorded in the environment.
        file: String = String::new(), Text(1000), Nothing;
        /// The hash of what was read. Rollick fills it in, and refuses a file that holds anything else.
        sha256: String = String::new(), Text(64), Restart;
        /// The column that names each row's episode.
        episode: String = String::new(), Text(200), Restart;
        /// A column that counts an episode's steps, by which their order is checked.
        step: String = String::new(), Text(200), Restart;
        /// The columns of what was observed before the action.
        observations: Vec<String> = Vec::new(), Headers, Restart;
        /// The columns of what was observed after it, in the same order. With none, that is in the next row.
        next_observations: Vec<String> = Vec::new(), Headers, Restart;
        /// The column of a choice's number, or one for each control.
        actions: Vec<String> = Vec::new(), Headers, Restart;
        /// Whether the action is a choice. With `auto`, one column of whole numbers from 0 to 31 is.
        action_kind: ActionKind = ActionKind::Auto, Choice(&["auto", "choice", "controls"]), Restart;
        /// The column of the reward.
        reward: String = String::new(), Text(200), Restart;
        /// The column that says an episode has ended for good.
        terminated: String = String::new(), Text(200), Restart;
        /// The column that says an episode was cut short, as by a time limit.
        truncated: String = String::new(), Text(200), Restart;
        /// The file's decimal mark. It must be given only where a number such as 1,234 leaves it in doubt.
        decimal: Decimal = Decimal::Auto, Choice(&Decimal::NAMES), Restart;
        /// Cuts longer episodes into pieces of this many steps, so that some can be held out; 0 cuts none.
        #[healthy = "Usually 0; a few hundred for a plant that never stops."]
        cut_every: u32 = 0, Whole(0, 100_000), Restart;
        /// The share of the episodes that an offline learner leaves for the estimate. With fewer than 10, it leaves none.
        #[healthy = "Usually 0.2."]
        hold_out: f64 = 0.2, Number(0.0, 0.9), Restart;
        /// Without a file: who plays the log. It is `random`, or the name of a baseline.
        player: String = String::new(), Text(limits::TERM_NAME_CHARS), Restart;
        /// The episodes that the player records.
        #[healthy = "Usually 100 to 1,000."]
        episodes: u32 = 250, Whole(1, 100_000), Restart;
        /// The share of the player's actions that are drawn uniformly.
        #[healthy = "From 0 for an expert's log to 1 for a random one."]
        random_share: f64 = 0.0, Number(0.0, 1.0), Restart;
        /// Deviation of the noise on the player's controls. 1 is half a control's range.
        #[healthy = "Usually 0 to 0.5."]
        noise: f64 = 0.0, Number(0.0, 10.0), Restart;
        /// The seed of the recording. All runs learn from the same log.
        #[healthy = "Any number is as good as another."]
        seed: u32 = 0, Whole(0, 4_000_000_000), Restart;
    }
}

impl Data {
    /// These settings are those of a recording, and all before them but `hold_out` are those of a file.
    pub const OF_RECORDING: [&str; 5] = ["player", "episodes", "random_share", "noise", "seed"];

    /// Leaves out the file's folders, which may be those of any system.
    pub fn file_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Whether it names a log, in a file or by its player.
    pub(super) fn names_log(&self) -> bool {
        !self.file.is_empty() || !self.player.is_empty()
    }

    /// A checked copy with those of `overrides` that are of `[data]`.
    pub fn changed(&self, overrides: &[Override]) -> Result<Self> {
        let mut root =
            Table::from_iter([("data".into(), Value::try_from(self).expect("it is a table"))]);
        for change in overrides.iter().filter(|change| change.is_data()) {
            change_setting(&mut root, &change.key, change.value.clone());
        }
        Self::read(&mut root)
    }

    pub(super) fn read(root: &mut Table) -> Result<Self> {
        let table = child(root, &["data"])?;
        check_table(table, &["data"], Self::FIELDS, &[])?;
        table.clone().try_into().map_err(|error| Error::new(error.message()))
    }
}

impl Experiment {
    pub fn has_log(&self) -> bool {
        !self.data.file.is_empty() || self.records_log()
    }

    /// Whether the engine makes its log, before training.
    pub fn records_log(&self) -> bool {
        self.data.file.is_empty()
            && (self.learner.kind.is_offline() || !self.data.player.is_empty())
    }

    /// The share of each minibatch that comes from the log.
    pub fn log_share(&self) -> f64 {
        match self.has_log() {
            true if self.learner.kind.uses("log_share") => self.learner.log_share,
            has_log => f64::from(has_log),
        }
    }

    /// Whether training takes steps in the environment.
    pub fn collects(&self) -> bool {
        self.log_share() < 1.0 || !self.learner.kind.is_offline()
    }

    /// The share of the log's episodes that training leaves alone.
    pub fn held_out_share(&self) -> f64 {
        if self.learner.kind.is_offline() { self.data.hold_out } else { 0.0 }
    }

    /// The rule that plays a recorded log, unless that is all random.
    pub fn log_player(&self) -> Result<Option<Rule>> {
        match self.data.player.as_str() {
            "" | RANDOM => Ok(None),
            name => self.rule(name).map(Some).map_err(|error| error.at(["data", "player"])),
        }
    }

    /// Refuses a sweep whose variants would each need their own reading of a file.
    pub(super) fn check_swept_data(&self) -> Result<()> {
        let is_of_file = |key: &&String| {
            key.strip_prefix("data.")
                .is_some_and(|name| name != "hold_out" && !Data::OF_RECORDING.contains(&name))
        };
        let Some(key) = self.sweep.keys().find(is_of_file) else { return Ok(()) };
        Err(Error::new(format!("`{key}` cannot be swept, since a sweep reads one log"))
            .with_help("train on each, and compare the run files")
            .at(["sweep", key])
            .blaming_key())
    }
}

impl Plan {
    pub(super) fn check_data(&self) -> Result<()> {
        let (experiment, environment) = (&self.experiment, &self.environment);
        let (data, kind) = (&experiment.data, experiment.learner.kind);
        let refuse = |key: [&str; 2], message: &str, help: &str| {
            Err(Error::new(message).with_help(help).at(key))
        };
        if environment.logged && data.file.is_empty() {
            let message = "this environment is the columns of a log, and no file is named";
            return refuse(["data", "file"], message, "set `data.file`");
        }
        if !experiment.has_log() {
            return Ok(());
        }
        if !kind.takes_log() {
            let others = LearnerKind::names_of(|kind| kind.takes_log() && kind.fits(environment));
            let message =
                format!("`{}` learns only from its own steps, not from a log", kind.name());
            let help = format!("remove `[data]`, or choose one of: {}", others.join(", "));
            return refuse(["learner", "kind"], &message, &help);
        }
        if experiment.agents.is_some() {
            let message =
                "a game cannot learn from a log, which does not say what other agents did";
            return refuse(["data", "file"], message, "remove `[data]`");
        }
        if experiment.learns_reward() {
            let message = "a term cannot be learned from preferences beside a log";
            return refuse(["data", "file"], message, "remove that term, or `[data]`");
        }
        if kind.is_offline() && experiment.steps_per_update() > limits::OFFLINE_UPDATE_STEPS {
            let most = grouped(limits::OFFLINE_UPDATE_STEPS);
            let message = format!("`env.count` × `learner.horizon` can be at most {most}");
            let help = "an offline learner's update has that many steps of the optimiser";
            return refuse(["env", "count"], &message, help);
        }
        if !data.file.is_empty() && !data.player.is_empty() {
            let message = "`data.file` and `data.player` each name a log";
            return refuse(["data", "player"], message, "keep one of them");
        }
        if data.noise > 0.0 && environment.is_discrete() {
            let message = "`data.noise` is for controls, and this environment has choices";
            return refuse(["data", "noise"], message, "set `data.random_share` in its place");
        }
        if let Some(rule) = experiment.log_player()? {
            self.compile_rule(&data.player, &rule)?;
        }
        let needs_world = [
            (experiment.collects(), ["learner", "log_share"]),
            (experiment.env.history > 1, ["env", "history"]),
            (experiment.env.observation_noise != NoiseLevels::NONE, ["env", "observation_noise"]),
            (experiment.env.action_delay != Param::Fixed(0), ["env", "action_delay"]),
            (!experiment.baseline.is_empty(), ["baseline", ""]),
        ];
        match needs_world.into_iter().find(|(is_wanted, _)| *is_wanted && environment.logged) {
            Some((_, key)) => {
                let message = format!("`{}` needs an environment", key.join(".").trim_matches('.'));
                refuse(key, &message, "name an `env` beside `[data]`, or leave that as it was")
            }
            None => Ok(()),
        }
    }
}
