//! Carries messages to and from the engine, the exporter and the inspector, through `js/line.ts`.

use js_sys::Uint8Array;
use rollick_core::wire::{decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

type OnMessage = Closure<dyn Fn(Vec<u8>)>;
type OnBroken = Closure<dyn Fn(String)>;

/// Dropping it ends what is at the other end.
pub(crate) struct Transport {
    line: Line,
    _callbacks: (OnMessage, OnBroken),
}

impl Transport {
    /// `name` is "engine", "exporter" or "inspector". `receive` gets each message, or why there will
    /// be no more.
    pub(crate) fn open<T: DeserializeOwned>(
        name: &str,
        receive: impl Fn(Result<T, String>) + Clone + 'static,
    ) -> Result<Self, String> {
        let on_broken = receive.clone();
        let on_broken = OnBroken::new(move |cause| on_broken(Err(cause)));
        let unread = |error| format!("its message could not be read: {error}");
        let on_message = OnMessage::new(move |it: Vec<u8>| receive(decode(&it).map_err(unread)));
        let line = connect(name, wasm_bindgen::module(), &on_message, &on_broken)
            .map_err(|_| "the browser did not allow a worker")?;
        Ok(Self { line, _callbacks: (on_message, on_broken) })
    }

    /// The other end listens only once it has said that it is ready.
    pub(crate) fn send(&self, message: &impl Serialize) {
        self.line.send(encode(message).as_slice().into());
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        self.line.close();
    }
}

#[wasm_bindgen(js_namespace = widgets)]
extern "C" {
    type Line;

    #[wasm_bindgen(catch)]
    fn connect(
        name: &str,
        module: JsValue,
        on_message: &OnMessage,
        on_broken: &OnBroken,
    ) -> Result<Line, JsValue>;

    #[wasm_bindgen(method)]
    fn send(this: &Line, bytes: Uint8Array);

    #[wasm_bindgen(method)]
    fn close(this: &Line);
}
