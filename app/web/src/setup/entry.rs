//! A typed value that is applied once it is complete, and keeps its text while it is wrong.

use leptos::prelude::*;
use rollick_core::{Error, Result};

/// Why what was typed cannot be used, if it cannot. It clears whenever `value` changes.
pub(super) fn fault_of(value: Memo<String>) -> RwSignal<Option<Error>> {
    let fault = RwSignal::new(None);
    Effect::watch(move || value.get(), move |_, _, _| fault.set(None), false);
    fault
}

/// One line of text. Its error goes below it, across the row that holds it.
#[component]
pub(super) fn Entry(
    #[prop(into)] label: String,
    value: Memo<String>,
    apply: impl Fn(String) -> Result<()> + 'static,
    #[prop(optional)] class: &'static str,
) -> impl IntoView {
    let fault = fault_of(value);
    let commit = move |event| drop(fault.try_set(apply(event_target_value(&event)).err()));
    let is_wrong = move || fault.read().is_some().to_string();

    view! {
        <input class=class aria-label=label aria-invalid=is_wrong spellcheck="false" prop:value=value on:change=commit />
        <Fault fault />
    }
}

#[component]
pub(crate) fn Fault(#[prop(into)] fault: Signal<Option<Error>>) -> impl IntoView {
    move || {
        let error = fault.get()?;
        let help = error.help.clone().map(|help| view! { <span>{help}</span> });
        Some(view! { <p class="fault" role="alert">{error.message.clone()} {help}</p> })
    }
}
