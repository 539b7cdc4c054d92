//! What the page's Web Workers do. Each function serves for the life of its worker.

mod lettering;
mod line;

use futures::channel::mpsc;
use rollick_core::message::{Exported, Inspected};
use rollick_engine::host::{self, Options};

use self::lettering::painted;
use self::line::{listen, post};

/// Trains and plays, as the page commands.
pub fn engine() {
    let (inbox, commands) = mpsc::unbounded();
    // An engine that has failed takes no more.
    listen(move |command| drop(inbox.unbounded_send(command)));
    wasm_bindgen_futures::spawn_local(host::serve(Options::PAGE, commands, |event| post(&event)));
}

/// Makes exports, and reads run files for comparisons.
pub fn exporter() {
    listen(|request| {
        post(&rollick_export::export(request, &painted).unwrap_or_else(Exported::Refused))
    });
    post(&Exported::Ready);
}

/// Checks users' own environments.
pub fn inspector() {
    listen(|source| post(&Inspected::Done(rollick_inspect::inspect(&source))));
    post(&Inspected::Ready);
}
