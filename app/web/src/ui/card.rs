//! The frame that every panel shares.

use leptos::prelude::*;

use crate::ui::explained;

/// A titled panel.
#[component]
pub(crate) fn Card(
    title: &'static str,
    /// A few words beside the title.
    #[prop(into)]
    note: TextProp,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="card" aria-label=title>
            <header>
                <h2>{explained(title)}</h2>
                <p class="muted">{move || explained(&note.get())}</p>
            </header>
            {children()}
        </section>
    }
}
