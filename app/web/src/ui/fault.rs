//! An error, shown beside the control that caused it.

use leptos::prelude::*;
use rollick_core::Error;

#[component]
pub(crate) fn Fault(#[prop(into)] fault: Signal<Option<Error>>) -> impl IntoView {
    move || {
        let error = fault.get()?;
        let help = error.help.clone().map(|help| view! { <span>{help}</span> });
        Some(view! { <p class="fault" role="alert">{error.summary()} {help}</p> })
    }
}
