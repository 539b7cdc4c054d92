//! The runs that are kept between visits, through `js/shelf.ts` or the desktop app.

use js_sys::Uint8Array;
pub(crate) use rollick_core::shelf::{Kept, Label, Place};
use rollick_core::{Error, Result};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use crate::files::failed;

const UNAVAILABLE: &str = "storage is full or blocked";

/// The newest first.
pub(crate) async fn list() -> Result<Vec<Kept>> {
    let mut all: Vec<Kept> =
        from_value(js::list().await.map_err(failed(UNAVAILABLE))?).map_err(unknown)?;
    all.sort_by(|a, b| b.saved_at.total_cmp(&a.saved_at));
    Ok(all)
}

/// A sweep has no one policy, so its label has no hash.
pub(crate) fn is_sweep(kept: &Kept) -> bool {
    kept.label.weights_sha256.is_empty()
}

pub(crate) async fn read(id: &str) -> Result<Vec<u8>> {
    let file = js::read(id).await.map_err(failed("that run could not be read"))?;
    Ok(file.unchecked_into::<Uint8Array>().to_vec())
}

/// Returns where it went: to a new place, if another tab has written to this one since.
pub(crate) async fn write(place: Option<&Place>, label: &Label, file: &[u8]) -> Result<Place> {
    let (place, label) = (to_value(&place).map_err(unknown)?, to_value(label).map_err(unknown)?);
    from_value(js::write(place, label, file.into()).await.map_err(failed(UNAVAILABLE))?)
        .map_err(unknown)
}

pub(crate) async fn rename(id: &str, name: &str) -> Result<()> {
    js::rename(id, name).await.map_err(failed(UNAVAILABLE))
}

pub(crate) async fn remove(id: &str) -> Result<()> {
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
