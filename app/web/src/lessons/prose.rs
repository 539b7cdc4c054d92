//! A lesson's Markdown, on the page.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::ui::explain_within;

#[component]
pub(super) fn Prose(markdown: String) -> impl IntoView {
    let element = NodeRef::<Div>::new();
    element.on_load(move |element| {
        spawn_local(async move {
            match render(&element, &markdown).await {
                Ok(_) => explain_within(&element),
                // Its reader could not be fetched, and Markdown can be read as it is.
                Err(_) => element.set_text_content(Some(&markdown)),
            }
        });
    });
    view! { <div class="prose" node_ref=element></div> }
}

#[wasm_bindgen(js_namespace = ["widgets", "markdown"])]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn render(element: &HtmlElement, markdown: &str) -> Result<JsValue, JsValue>;
}
