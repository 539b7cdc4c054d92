//! Hosts the engine in a Web Worker.

use futures::channel::mpsc;
use rollick_engine::host::{self, Options};

fn main() {
    let (inbox, commands) = mpsc::unbounded();
    // An engine that has failed takes no more.
    rollick_worker::listen(move |command| drop(inbox.unbounded_send(command)));
    wasm_bindgen_futures::spawn_local(host::serve(Options::PAGE, commands, |event| {
        rollick_worker::post(&rollick_core::wire::encode(&event))
    }));
}
