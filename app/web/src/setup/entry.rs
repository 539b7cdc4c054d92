//! A typed value that is applied once it is complete, and keeps its text while it is wrong.

use std::rc::Rc;

use leptos::prelude::*;
use rollick_core::{Error, Result};

use super::typing::Typing;
use crate::ui::Fault;

/// Why what was chosen cannot be used, if it cannot. It clears whenever `value` changes.
pub(super) fn fault_of(value: Memo<String>) -> RwSignal<Option<Error>> {
    let fault = RwSignal::new(None);
    Effect::watch(move || value.get(), move |_, _, _| fault.set(None), false);
    fault
}

/// One line of text. Its error goes below it, across the row that holds it.
#[component]
pub(super) fn Entry(
    #[prop(into)] label: Signal<String>,
    /// The dotted key of what it edits.
    #[prop(into)]
    key: Signal<String>,
    value: Memo<String>,
    apply: impl Fn(String) -> Result<()> + 'static,
    #[prop(optional)] class: &'static str,
) -> impl IntoView {
    let typing = Typing::new(key, value, Rc::new(apply));

    view! {
        <input
            class=class
            aria-label=label
            aria-invalid=move || typing.is_wrong()
            spellcheck="false"
            prop:value=move || typing.text()
            on:focus=move |_| typing.focus()
            on:input=move |event| typing.write(event_target_value(&event), None)
            on:keydown=move |event| _ = typing.take_key(&event, true)
            on:blur=move |_| typing.leave(|| {})
        />
        <Fault fault=typing.fault() />
    }
}
