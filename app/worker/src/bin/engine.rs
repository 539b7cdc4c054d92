//! Hosts the engine in a Web Worker. Each message is one `Command` or `Event`, as MessagePack.

use futures::channel::mpsc;
use js_sys::Uint8Array;
use rollick_core::message::{Command, Event};
use rollick_engine::host::{self, Options};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(serve(js_sys::global().unchecked_into()));
}

async fn serve(scope: DedicatedWorkerGlobalScope) {
    let (inbox, commands) = mpsc::unbounded();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |message| {
        inbox.unbounded_send(decode(&message)).expect("the engine outlives this listener");
    });
    scope.set_onmessage(Some(on_message.as_ref().unchecked_ref()));

    let options = Options { checkpoints: true, ..Options::default() };
    host::serve(options, commands, |event| post(&scope, &event)).await;
    scope.set_onmessage(None);
}

fn decode(message: &MessageEvent) -> Command {
    let bytes = message.data().unchecked_into::<Uint8Array>().to_vec();
    rmp_serde::from_slice(&bytes).expect("the page is of the same build")
}

fn post(scope: &DedicatedWorkerGlobalScope, event: &Event) {
    // Views are most of the traffic, and names would be most of their bytes.
    let bytes = match event {
        Event::Viewed { .. } => rmp_serde::to_vec(event),
        _ => rmp_serde::to_vec_named(event),
    };
    let bytes = bytes.expect("every event has an encoding");
    let bytes = Uint8Array::from(bytes.as_slice());
    scope
        .post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()))
        .expect("a fresh buffer can be transferred");
}
