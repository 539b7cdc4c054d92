//! A lesson's Markdown, on the page.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::ui::explain_within;

#[component]
pub(super) fn Prose(markdown: String) -> impl IntoView {
    let element = NodeRef::<Div>::new();
    element.on_load(move |element| {
        render(&element, &markdown);
        explain_within(&element);
    });
    view! { <div class="prose" node_ref=element></div> }
}

#[wasm_bindgen(js_namespace = ["widgets", "markdown"])]
extern "C" {
    fn render(element: &HtmlElement, markdown: &str);
}
