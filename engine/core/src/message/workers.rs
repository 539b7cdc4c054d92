//! What the page says to its exporter and its inspector, and what they say back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Step, Weights};
use crate::compare::{self, Comparison};
use crate::dataset::{Dataset, Preview};
use crate::environment::{Inspection, Source};
use crate::experiment::Data;
use crate::experiment::tables::{Origin, TableData};
use crate::experiment::teaching::Teaching;
use crate::figure::{Figure, Format};
use crate::metrics::Spread;
use crate::scene::Drawing;
use crate::{Error, Experiment, wire};

/// An episode, with all that is needed to show it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Footage {
    /// The settings that it was played under.
    #[serde(with = "wire::as_toml")]
    pub experiment: Box<Experiment>,
    pub world: Drawing,
    pub steps: Vec<Step>,
}

/// The score of all the runs of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve {
    /// Those that the runs last trained with. A sweep has those of its first variant.
    #[serde(with = "wire::as_toml")]
    pub settings: Box<Experiment>,
    /// By steps.
    pub points: Vec<(f64, Spread)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PolicyFormat {
    Onnx,
    C,
}

/// What the page asks of its exporter. Each `ByteBuf` but `csv` is a run file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Export {
    Policy {
        format: PolicyFormat,
        file: ByteBuf,
        run: u32,
        /// These take the place of the file's own.
        weights: Option<Weights>,
    },
    Metrics(ByteBuf),
    /// As a ZIP archive.
    TensorBoard(ByteBuf),
    Chart(ByteBuf, Format),
    Gif(Footage),
    Steps(Footage),
    /// Of these entries, and then of these named run files. Answered by `Compared`.
    Compare {
        entries: Vec<compare::Entry>,
        files: Vec<(String, ByteBuf)>,
    },
    Figure(Figure, Format),
    /// What the experiment's `[start]` asks for, from this file. Answered by `Taught`.
    Start {
        #[serde(with = "wire::as_toml")]
        experiment: Box<Experiment>,
        file: ByteBuf,
    },
    /// Answered by `Curve`.
    Curve(ByteBuf),
    /// What these origins read from a file, for the experiment's environment. Answered by `Rows`.
    Rows {
        #[serde(with = "wire::as_toml")]
        experiment: Box<Experiment>,
        origins: Vec<Origin>,
        csv: ByteBuf,
    },
    /// Reads a log as `data` says. Answered by `Log`.
    Log {
        data: Box<Data>,
        csv: ByteBuf,
    },
    /// What could be learned from a file, beside the experiment that is open. Answered by `Columns`.
    Columns {
        #[serde(with = "wire::as_toml")]
        open: Box<Experiment>,
        data: Box<Data>,
        /// Each changes `data`: a column's place with the key that takes it, or else a key with its value.
        choices: Vec<(String, String)>,
        csv: ByteBuf,
    },
    /// Writes a log as CSV.
    Csv(Dataset),
}

/// What a file holds, if it is read as a log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prospect {
    pub sha256: String,
    pub sentences: Vec<String>,
    /// The text of the experiment that learns from the log alone, and then of the one that learns in the open world.
    pub experiments: Vec<Result<String, Error>>,
}

/// What the exporter says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Exported {
    Ready,
    File(ByteBuf),
    Compared(Comparison),
    Taught(Teaching),
    Curve(Curve),
    /// It has the file's columns of numbers even if the rows could not be read, so that others can be chosen.
    Rows(Vec<String>, Result<TableData, Error>),
    /// It comes with the environment that its columns make.
    Log(Arc<Dataset>, Source),
    /// The preview's keys are those by which the file was read.
    Columns(Preview, Result<Prospect, Error>),
    Refused(Error),
}

/// What the inspector says. It is sent an environment's `Source`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Inspected {
    Ready,
    Done(Result<Inspection, Error>),
}
