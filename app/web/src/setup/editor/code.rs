//! The editor of one file, made by `js/code.ts`.

use rollick_core::Error;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::File;
use super::draft::Draft;
use super::mark::Mark;
use crate::browser::files::failed;

impl Code {
    /// For the life of the page. What is typed goes to `draft`.
    pub(super) async fn open(file: File, text: &str, draft: Draft) -> Result<Self, Error> {
        let on_typed = Closure::<dyn Fn(String)>::new(move |text| draft.write(file, text));
        let opened = open_editor(file.name(), text, on_typed.into_js_value()).await;
        Ok(opened.map_err(failed("the editor could not be fetched"))?.unchecked_into())
    }

    pub(super) fn mark(&self, mark: Option<&Mark>) {
        self.set_fault(serde_wasm_bindgen::to_value(&mark).expect("a mark is plain data"));
    }
}

#[wasm_bindgen(js_namespace = widgets)]
extern "C" {
    pub(super) type Code;

    #[wasm_bindgen(catch, js_name = openEditor)]
    async fn open_editor(name: &str, text: &str, on_typed: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, js_name = showIn)]
    pub(super) fn show_in(this: &Code, parent: &HtmlElement);

    #[wasm_bindgen(method, js_name = setText)]
    pub(super) fn set_text(this: &Code, text: &str);

    #[wasm_bindgen(method, js_name = setFault)]
    fn set_fault(this: &Code, mark: JsValue);

    /// `place` is counted in UTF-16.
    #[wasm_bindgen(method, js_name = goTo)]
    pub(super) fn go_to(this: &Code, place: usize);
}
