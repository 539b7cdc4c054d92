//! The files of logs, by their hashes, through `js/logs.ts`. Where storage fails, a file lasts as long as the page.

use wasm_bindgen::prelude::*;
use web_sys::Blob;

pub(crate) use self::js::remember;

pub(crate) async fn read(sha256: &str) -> Option<Blob> {
    js::read(sha256).await.ok()?.dyn_into().ok()
}

pub(crate) async fn has_any() -> bool {
    js::has_any().await.is_ok_and(|has_any| has_any.is_truthy())
}

/// Stores those of these logs that were remembered, and removes all others.
pub(crate) async fn keep_only(hashes: Vec<String>) {
    drop(js::keep_only(hashes).await);
}

mod js {
    use super::*;

    #[wasm_bindgen(js_namespace = ["widgets", "logs"])]
    extern "C" {
        pub(crate) fn remember(sha256: &str, file: &Blob);

        #[wasm_bindgen(catch)]
        pub(super) async fn read(sha256: &str) -> Result<JsValue, JsValue>;

        #[wasm_bindgen(catch, js_name = hasAny)]
        pub(super) async fn has_any() -> Result<JsValue, JsValue>;

        #[wasm_bindgen(catch, js_name = keepOnly)]
        pub(super) async fn keep_only(hashes: Vec<String>) -> Result<JsValue, JsValue>;
    }
}
