//! The run files that outlast the page, through `js/shelf.ts` or the desktop app.

use js_sys::Uint8Array;
use rollick_core::shelf::{Kept, Label, Place};
use rollick_core::{Error, Result};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use crate::browser::files::failed;

const UNAVAILABLE: &str = "storage is full or blocked";

pub(super) async fn list() -> Result<Vec<Kept>> {
    from_value(js::list().await.map_err(failed(UNAVAILABLE))?).map_err(unknown)
}

pub(super) async fn read(id: &str) -> Result<Vec<u8>> {
    let file = js::read(id).await.map_err(failed("that run could not be read"))?;
    Ok(file.unchecked_into::<Uint8Array>().to_vec())
}

/// Returns where it went: to a new place, if this one is empty, or another tab has written to it since.
pub(super) async fn write(place: &Place, label: &Label, file: &[u8]) -> Result<Place> {
    let (place, label) = (to_value(place).map_err(unknown)?, to_value(label).map_err(unknown)?);
    from_value(js::write(place, label, file.into()).await.map_err(failed(UNAVAILABLE))?)
        .map_err(unknown)
}

pub(super) async fn rename(id: &str, name: &str) -> Result<()> {
    js::rename(id, name).await.map_err(failed(UNAVAILABLE))
}

pub(super) async fn remove(id: &str) -> Result<()> {
    js::remove(id).await.map_err(failed(UNAVAILABLE))
}

fn unknown(error: serde_wasm_bindgen::Error) -> Error {
    Error::new("storage holds something unknown").with_help(error.to_string())
}

mod js {
    use super::*;

    type Result<T> = std::result::Result<T, JsValue>;

    #[wasm_bindgen(js_namespace = ["widgets", "shelf"])]
    extern "C" {
        #[wasm_bindgen(catch)]
        pub(super) async fn list() -> Result<JsValue>;

        #[wasm_bindgen(catch)]
        pub(super) async fn read(id: &str) -> Result<JsValue>;

        #[wasm_bindgen(catch)]
        pub(super) async fn write(
            place: JsValue,
            label: JsValue,
            file: Uint8Array,
        ) -> Result<JsValue>;

        #[wasm_bindgen(catch)]
        pub(super) async fn rename(id: &str, name: &str) -> Result<()>;

        #[wasm_bindgen(catch)]
        pub(super) async fn remove(id: &str) -> Result<()>;
    }
}
