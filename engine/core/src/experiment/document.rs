//! From text to an experiment, with errors that point back into the text.

use std::ops::Range;
use std::str::FromStr;

use toml::{Table, Value};

use super::lesson::Lesson;
use super::table::key_path;
use super::tables::TableData;
use super::{Data, resolve};
use crate::environment::Source;
use crate::error::{bad_toml, locate, narrow};
use crate::{Error, Experiment, Plan, Result, limits};

/// Where an environment is found, outside the experiment's own text.
pub enum Outside<'a> {
    /// The folder that an `env.path` names.
    Folder(&'a str),
    /// The columns of a log, where no environment is named.
    Log(&'a Data),
}

pub type Files<'a> = &'a dyn Fn(Outside) -> Result<Source>;

/// A `KEY=VALUE` from the command line.
#[derive(Clone, Debug)]
pub struct Override {
    text: String,
    pub(super) key: String,
    pub(super) value: Value,
}

impl FromStr for Override {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((key, value)) = text.split_once('=') else {
            return Err(Error::new(format!("`--set {text}` has no value"))
                .with_help("write KEY=VALUE, such as `learner.gamma=0.9`"));
        };
        let value = value.trim();
        Ok(Self {
            text: text.into(),
            key: key.into(),
            value: value.parse().unwrap_or_else(|_| value.into()),
        })
    }
}

impl Override {
    /// Whether it names an environment's folder.
    pub fn is_path(&self) -> bool {
        self.sets(["env", "path"])
    }

    /// Whether it changes `[data]`.
    pub fn is_data(&self) -> bool {
        key_path(&self.key)[0] == "data"
    }

    /// Whether it names the log's file.
    pub fn is_log_file(&self) -> bool {
        self.sets(["data", "file"]) || key_path(&self.key) == ["data"] && self.value.is_str()
    }

    /// Whether it gives this key of this table a value.
    pub fn sets(&self, [table, key]: [&str; 2]) -> bool {
        let path = key_path(&self.key);
        path == [table, key] || path == [table] && self.value.get(key).is_some()
    }

    /// Whether it names this file, for a table or among the values that a table's file is swept over.
    pub fn names_table_file(&self, file: &str) -> bool {
        fn has(value: &Value, file: &str) -> bool {
            match value {
                Value::Array(values) => values.iter().any(|value| has(value, file)),
                Value::Table(values) => values.values().any(|value| has(value, file)),
                value => value.as_str() == Some(file),
            }
        }
        matches!(key_path(&self.key)[0], "env" | "sweep") && has(&self.value, file)
    }

    /// The bytes of this override that `error` is about, if it is about this one.
    fn locate(&self, error: &Error) -> Option<Range<usize>> {
        let path = key_path(&self.key);
        if let [table, swept, ..] = &error.key[..]
            && table == "sweep"
            && path.len() > 1
        {
            return (path[0] == table && path[1..].join(".") == *swept)
                .then_some(0..self.text.len());
        }
        if error.key.is_empty() || !path.iter().zip(&error.key).all(|(a, b)| a == b) {
            return None;
        }
        // `env=cartpole` sets only `env.id`, and an inline table only its own keys.
        let sets = |part: &String| match &self.value {
            Value::Table(table) => table.contains_key(part),
            value => value.is_array() || part == "id",
        };
        if !error.key.get(path.len()).is_none_or(sets) {
            return None;
        }
        Some(match error.blames_key && error.key.len() <= path.len() {
            true => 0..self.key.len(),
            false => {
                narrow(&self.text, self.key.len() + 1..self.text.len(), self.value.as_str(), error)
            }
        })
    }
}

impl Experiment {
    /// Reads an experiment file. Errors call it `name`.
    pub fn parse(name: &str, text: &str, overrides: &[Override]) -> Result<Self> {
        Self::parse_among(name, text, overrides, None)
    }

    /// As `parse`, where the file may name a folder or a log.
    pub fn parse_among(
        name: &str,
        text: &str,
        overrides: &[Override],
        files: Option<Files>,
    ) -> Result<Self> {
        limits::check_file_size(name, text.len())?;
        let experiment = Self::parse_any_length(name, text, overrides, files)?;
        experiment.to_file()?;
        Ok(experiment)
    }

    /// Reads a run file's experiment, which edits may have made longer than an experiment file can be.
    pub fn parse_saved(text: &str, overrides: &[Override], files: Option<Files>) -> Result<Self> {
        Self::parse_any_length("experiment.toml", text, overrides, files)
    }

    /// The text of an experiment file or a link, unless it is too long to be read again.
    pub fn to_file(&self) -> Result<String> {
        Some(self.to_toml()).filter(|text| text.len() <= limits::FILE_BYTES).ok_or_else(|| {
            Error::new("with every setting filled in, this experiment is over the limit of 4 MB")
                .with_help("give it fewer edits or swept values")
        })
    }

    fn parse_any_length(
        name: &str,
        text: &str,
        overrides: &[Override],
        files: Option<Files>,
    ) -> Result<Self> {
        let table = text.parse().map_err(|error| bad_toml(name, text, &error))?;
        Self::checked(table, overrides, files).map_err(|error| {
            if error.place.is_some() {
                return error;
            }
            let set = overrides.iter().rev().find_map(|set| Some((set, set.locate(&error)?)));
            match (set, locate(text, &error)) {
                (Some((set, span)), _) => error.placed("--set", &set.text, span),
                (None, Some(span)) => error.placed(name, text, span),
                (None, None) => error.followed_by(&format!("(in `{name}`)")),
            }
        })
    }

    pub(super) fn checked(
        mut table: Table,
        overrides: &[Override],
        files: Option<Files>,
    ) -> Result<Self> {
        let lesson = table.remove("lesson");
        let table_data = TableData::take_from(&mut table)?;
        let experiment = Plan::new(resolve::resolve(table, overrides, files)?)?.experiment;
        let experiment = experiment.with_sweep(experiment.sweep.clone())?;
        let lesson = lesson.map(|lesson| Lesson::read(&lesson, &experiment)).transpose()?;
        Ok(Self { lesson, table_data, ..experiment })
    }

    /// As `parse`, from a file's bytes.
    pub fn read(name: &str, bytes: &[u8], overrides: &[Override]) -> Result<Self> {
        limits::check_file_size(name, bytes.len())?;
        Self::parse(name, text_of(name, bytes)?, overrides)
    }

    /// An environment's preset.
    pub fn preset(id: &str, overrides: &[Override]) -> Result<Self> {
        Self::parse(id, &Table::from_iter([("env".into(), id.into())]).to_string(), overrides)
    }
}

pub fn text_of<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|_| {
        Error::new(format!("`{name}` is not UTF-8 text")).with_help("save it as UTF-8")
    })
}
