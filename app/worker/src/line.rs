//! A Web Worker's line to the page.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// For the life of the worker.
pub(crate) fn listen<T: DeserializeOwned>(on_message: impl Fn(T) + 'static) {
    console_error_panic_hook::set_once();
    let listener = Closure::<dyn Fn(_)>::new(move |message: MessageEvent| {
        let bytes = message.data().unchecked_into::<Uint8Array>().to_vec();
        on_message(rollick_core::wire::decode(&bytes).expect("the page is of the same build"));
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

pub(crate) fn post(message: &impl Serialize) {
    let bytes = Uint8Array::from(rollick_core::wire::encode(message).as_slice());
    scope()
        .post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer()))
        .expect("a fresh buffer can be transferred");
}
