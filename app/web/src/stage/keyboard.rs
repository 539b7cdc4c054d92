//! Keys that the stage hears anywhere on the page.

use leptos::ev::KeyboardEvent;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// Whether a key is neither one of the browser's shortcuts, nor meant for a field or a dialog.
pub(super) fn is_for_the_stage(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    !(takes_keys(target) || event.alt_key() || event.meta_key() || event.ctrl_key())
}

/// Whether an element has a use of its own for keys.
pub(super) fn takes_keys(element: Option<Element>) -> bool {
    const OTHERS: &str = "input, textarea, select, dialog, .menu, .chart, .code, .sheet";
    element.and_then(|element| element.closest(OTHERS).ok()?).is_some()
}
