//! Asks the inspector about a source before the engine is, so that a fault disturbs no training.

use futures::StreamExt;
use futures::channel::mpsc;
use rollick_core::environment::{Inspection, Source};
use rollick_core::message::Inspected;
use rollick_core::{Error, Result};

use crate::transport::Transport;

/// Dropping the future ends the inspector.
pub(super) async fn inspect(source: &Source) -> Result<Inspection> {
    let broken = |cause| Error::new("the inspector could not be reached").with_help(cause);
    let (sender, mut messages) = mpsc::unbounded();
    let inspector =
        Transport::open("inspector", move |message| drop(sender.unbounded_send(message)))
            .map_err(broken)?;
    loop {
        match messages.next().await.expect("the inspector holds the sender").map_err(broken)? {
            Inspected::Ready => inspector.send(source),
            Inspected::Done(found) => return found,
        }
    }
}
