//! An error, shown beside the control that caused it.

use leptos::prelude::*;
use rollick_core::Error;

use super::coded;

#[component]
pub(crate) fn Fault(#[prop(into)] fault: Signal<Option<Error>>) -> impl IntoView {
    move || {
        let error = fault.get()?;
        let help = error.help.as_ref().map(|help| view! { <span>{coded(help)}</span> });
        Some(view! { <p class="fault" role="alert">{coded(&error.summary())} {help}</p> })
    }
}
