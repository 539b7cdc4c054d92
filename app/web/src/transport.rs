//! Carries messages to and from the engine, which lives in a Web Worker. No other module knows that.
//!
//! They travel as MessagePack with field names: experiments need a format that describes itself,
//! and JSON has no NaN.

use js_sys::Uint8Array;
use leptos::prelude::document;
use rollick_core::message::{Command, Event};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker};

/// A running engine. Dropping it ends the engine.
pub(crate) struct Transport {
    worker: Worker,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(JsValue)>,
}

impl Transport {
    /// `on_broken` gets the cause if the engine can no longer be reached.
    pub(crate) fn open(
        on_event: impl Fn(Event) + 'static,
        on_broken: impl Fn(String) + Copy + 'static,
    ) -> Result<Self, String> {
        let worker = Worker::new(&format!("worker.js?build={}", build_name()))
            .map_err(|_| "the browser did not allow a worker".to_string())?;
        let on_message = Closure::<dyn Fn(_)>::new(move |message: MessageEvent| {
            let bytes = message.data().unchecked_into::<Uint8Array>().to_vec();
            match rmp_serde::from_slice(&bytes) {
                Ok(event) => on_event(event),
                Err(error) => on_broken(format!("its message could not be read: {error}")),
            }
        });
        let on_error = Closure::<dyn Fn(_)>::new(move |error: JsValue| {
            let message = error.dyn_ref().map(ErrorEvent::message);
            on_broken(message.unwrap_or_else(|| "its script could not be loaded".into()));
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Ok(Self { worker, _on_message: on_message, _on_error: on_error })
    }

    /// The engine listens only once it has said `Event::Ready`.
    pub(crate) fn send(&self, command: &Command) {
        let bytes = rmp_serde::to_vec_named(command).expect("every command has an encoding");
        self.worker.post_message(&Uint8Array::from(bytes.as_slice())).expect("bytes can be posted");
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// The address of the page's own code. It holds a hash, which changes whenever the messages do.
fn build_name() -> String {
    let link = document().query_selector("link[href$='.wasm']").ok().flatten();
    link.and_then(|link| link.get_attribute("href")).unwrap_or_default()
}
