//! Work that is done in the workers of the exporter and the inspector, so that the page neither stalls
//! for it nor loads their code.

use std::sync::Arc;

use futures::StreamExt;
use futures::channel::mpsc;
use rollick_core::compare::{Comparison, Entry};
use rollick_core::dataset::{Dataset, Preview};
use rollick_core::environment::{Inspection, Source};
use rollick_core::experiment::Data;
use rollick_core::experiment::tables::{Origin, TableData};
use rollick_core::experiment::teaching::Teaching;
use rollick_core::message::{ByteBuf, Curve, Export, Exported, Inspected, Prospect};
use rollick_core::{Error, Experiment, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Transport;

pub(crate) async fn file(request: Export) -> Result<Vec<u8>> {
    match export(request).await? {
        Exported::File(bytes) => Ok(bytes.into_vec()),
        _ => Err(Error::new("the exporter made no file")),
    }
}

pub(crate) async fn compare(
    entries: Vec<Entry>,
    files: Vec<(String, ByteBuf)>,
) -> Result<Comparison> {
    match export(Export::Compare { entries, files }).await? {
        Exported::Compared(comparison) => Ok(comparison),
        _ => Err(Error::new("the exporter made no comparison")),
    }
}

pub(crate) async fn curve(file: Vec<u8>) -> Result<Curve> {
    match export(Export::Curve(file.into())).await? {
        Exported::Curve(curve) => Ok(curve),
        _ => Err(Error::new("the exporter read no curve")),
    }
}

/// The experiment's teaching, with what its `[start]` asks for from this run file.
pub(crate) async fn start(experiment: Experiment, file: Vec<u8>) -> Result<Teaching> {
    match export(Export::Start { experiment: experiment.into(), file: file.into() }).await? {
        Exported::Taught(teaching) => Ok(teaching),
        _ => Err(Error::new("the exporter read nothing to start from")),
    }
}

/// Returns a CSV file's columns of numbers, and what these origins read from it.
pub(crate) async fn rows(
    experiment: Experiment,
    origins: Vec<Origin>,
    csv: Vec<u8>,
) -> Result<(Vec<String>, Result<TableData>)> {
    match export(Export::Rows { experiment: experiment.into(), origins, csv: csv.into() }).await? {
        Exported::Rows(headers, rows) => Ok((headers, rows)),
        _ => Err(Error::new("the exporter read no rows")),
    }
}

/// Returns the log, and the environment that its columns make.
pub(crate) async fn log(data: Data, csv: Vec<u8>) -> Result<(Arc<Dataset>, Source)> {
    match export(Export::Log { data: data.into(), csv: csv.into() }).await? {
        Exported::Log(log, source) => Ok((log, source)),
        _ => Err(Error::new("the exporter read no log")),
    }
}

/// Returns the top of a CSV file, and what it holds if it is read as a log with these choices.
pub(crate) async fn columns(
    open: Experiment,
    data: Data,
    choices: Vec<(String, String)>,
    csv: Vec<u8>,
) -> Result<(Preview, Result<Prospect>)> {
    let request =
        Export::Columns { open: open.into(), data: data.into(), choices, csv: csv.into() };
    match export(request).await? {
        Exported::Columns(preview, prospect) => Ok((preview, prospect)),
        _ => Err(Error::new("the exporter read no columns")),
    }
}

/// Checks a world before the engine gets it, so that a fault disturbs no training.
pub(crate) async fn inspect(source: &Source) -> Result<Inspection> {
    match ask("inspector", source).await? {
        Inspected::Done(found) => found,
        Inspected::Ready => Err(Error::new("the inspector gave no verdict")),
    }
}

async fn export(request: Export) -> Result<Exported> {
    match ask("exporter", &request).await? {
        Exported::Refused(error) => Err(error),
        answer => Ok(answer),
    }
}

/// A worker first says that it is ready, and then answers. Dropping the future ends it.
async fn ask<T: DeserializeOwned + 'static>(name: &str, request: &impl Serialize) -> Result<T> {
    let broken = |cause| Error::new(format!("the {name} could not be reached")).with_help(cause);
    let (sender, mut messages) = mpsc::unbounded();
    let worker =
        Transport::open(name, move |it| drop(sender.unbounded_send(it))).map_err(broken)?;
    let mut next = async || messages.next().await.expect("the worker holds the sender");
    next().await.map_err(broken)?;
    worker.send(request);
    next().await.map_err(broken)
}
