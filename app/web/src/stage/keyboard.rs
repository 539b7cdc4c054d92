//! Keys that the stage hears anywhere on the page.

use leptos::ev::{self, Event, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// Whether a key is neither one of the browser's shortcuts, nor meant for a field or a dialog.
pub(super) fn is_for_the_stage(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    !(takes_keys(target) || event.alt_key() || event.meta_key() || event.ctrl_key())
}

/// For as long as the view that calls this lasts, a menu, a slider or a checkbox gives up the focus once a pointer
/// has changed it. It would otherwise take the stage's keys, which whoever works it by keyboard needs it to.
pub(super) fn reclaim_keys() {
    const CONTROLS: &str = ":is(select, [type=range], [type=checkbox]):not(dialog *, .menu *)";
    let is_pointed_at = StoredValue::new(false);
    let leave = move |event: Event| {
        let control = event_target::<HtmlElement>(&event);
        if is_pointed_at.get_value() && control.matches(CONTROLS) == Ok(true) {
            drop(control.blur());
        }
    };
    let listeners = [
        window_event_listener(ev::pointerdown, move |_| is_pointed_at.set_value(true)),
        window_event_listener(ev::keydown, move |_| is_pointed_at.set_value(false)),
        window_event_listener(ev::change, leave),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}

/// Whether an element has a use of its own for keys.
pub(super) fn takes_keys(element: Option<Element>) -> bool {
    const OTHERS: &str = "input, textarea, select, dialog, .menu, .chart, .code, .sheet";
    element.and_then(|element| element.closest(OTHERS).ok()?).is_some()
}
