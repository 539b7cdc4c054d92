//! Work that is done in the exporter's worker, so that the page neither stalls for it nor loads its code.

use futures::StreamExt;
use futures::channel::mpsc;
use rollick_core::compare::{Comparison, Entry};
use rollick_core::experiment::teaching::Teaching;
use rollick_core::message::{ByteBuf, Export, Exported};
use rollick_core::{Error, Experiment, Result};

use crate::transport::Transport;

pub(crate) async fn file(request: Export) -> Result<Vec<u8>> {
    match ask(request).await? {
        Exported::File(bytes) => Ok(bytes.into_vec()),
        _ => Err(Error::new("the exporter made no file")),
    }
}

pub(crate) async fn compare(
    entries: Vec<Entry>,
    files: Vec<(String, ByteBuf)>,
) -> Result<Comparison> {
    match ask(Export::Compare { entries, files }).await? {
        Exported::Compared(comparison) => Ok(comparison),
        _ => Err(Error::new("the exporter made no comparison")),
    }
}

/// The experiment's teaching, with what its `[start]` asks for from this run file.
pub(crate) async fn start(experiment: Experiment, file: Vec<u8>) -> Result<Teaching> {
    match ask(Export::Start { experiment: experiment.into(), file: file.into() }).await? {
        Exported::Taught(teaching) => Ok(teaching),
        _ => Err(Error::new("the exporter read nothing to start from")),
    }
}

async fn ask(request: Export) -> Result<Exported> {
    let broken = |cause| Error::new("the exporter could not be reached").with_help(cause);
    let (sender, mut messages) = mpsc::unbounded();
    let exporter = Transport::open("exporter", move |message| drop(sender.unbounded_send(message)))
        .map_err(broken)?;
    loop {
        match messages.next().await.expect("the exporter holds the sender").map_err(broken)? {
            Exported::Ready => exporter.send(&request),
            Exported::Refused(error) => return Err(error),
            answer => return Ok(answer),
        }
    }
}
