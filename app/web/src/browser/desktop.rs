//! What the page has only in the desktop app, through `js/desktop.ts`.

use wasm_bindgen::prelude::*;

pub(crate) fn is_desktop() -> bool {
    base().is_some()
}

#[wasm_bindgen(js_namespace = ["widgets", "desktop"])]
extern "C" {
    /// The address that links point to. A browser has none, since there they point to the page.
    pub(crate) fn base() -> Option<String>;

    pub(crate) async fn adapters() -> JsValue;

    #[wasm_bindgen(catch, js_name = chooseAdapter)]
    pub(crate) async fn choose_adapter(name: &str) -> Result<(), JsValue>;

    pub(crate) fn quit();
}
