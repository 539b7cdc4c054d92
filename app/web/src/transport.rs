//! Carries messages to and from the engine and the exporter. No other module knows where they run.

use js_sys::Uint8Array;
use leptos::prelude::document;
use rollick_core::message::encode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions};

/// A running worker. Dropping it ends the worker.
pub(crate) struct Transport {
    worker: Worker,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(JsValue)>,
}

impl Transport {
    /// `name` is "engine" or "exporter". `receive` gets each message, or why there will be no more.
    pub(crate) fn open<T: DeserializeOwned>(
        name: &str,
        receive: impl Fn(Result<T, String>) + Clone + 'static,
    ) -> Result<Self, String> {
        let options = WorkerOptions::new();
        options.set_name(name);
        let worker =
            Worker::new_with_options(&format!("worker.js?build={}", build_name()), &options)
                .map_err(|_| "the browser did not allow a worker".to_string())?;
        let on_broken = receive.clone();
        let on_message = Closure::<dyn Fn(_)>::new(move |message: MessageEvent| {
            let bytes = message.data().unchecked_into::<Uint8Array>().to_vec();
            receive(
                rmp_serde::from_slice(&bytes)
                    .map_err(|error| format!("its message could not be read: {error}")),
            );
        });
        let on_error = Closure::<dyn Fn(_)>::new(move |error: JsValue| {
            let message = error.dyn_ref().map(ErrorEvent::message);
            on_broken(Err(message.unwrap_or_else(|| "its script could not be loaded".into())));
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Ok(Self { worker, _on_message: on_message, _on_error: on_error })
    }

    /// A worker listens only once it has said that it is ready.
    pub(crate) fn send(&self, message: &impl Serialize) {
        self.worker
            .post_message(&Uint8Array::from(encode(message).as_slice()))
            .expect("bytes can be posted");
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
