//! The whole experiment as text.

use leptos::html::Textarea;
use leptos::prelude::*;
use rollick_core::Experiment;

use super::entry::fault_of;
use crate::card::Card;
use crate::store::Store;

/// The same file that `rollick train` takes. It is checked as you type, and applied on request.
#[component]
pub(super) fn TextPanel() -> impl IntoView {
    let store = Store::get();
    let field = NodeRef::<Textarea>::new();
    let applied = Memo::new(move |_| store.with_sweep(store.experiment.get()).to_toml());
    let fault = fault_of(applied);
    let typed = move || {
        let text = field.get_untracked().map(|field| field.value()).unwrap_or_default();
        Experiment::parse("experiment", &text, &[])
    };
    let review = move |_| fault.set(typed().err());
    let take = move |wanted: Experiment| {
        if wanted.lesson.is_none() {
            return store.change_with_sweep(wanted);
        }
        store.open(wanted);
        Ok(())
    };
    let apply = move |_| fault.set(typed().and_then(take).err());
    let report = move || {
        fault.get().map(|error| view! { <pre class="fault" role="alert">{error.to_string()}</pre> })
    };
    let is_wrong = move || fault.read().is_some();
    let beside = move || {
        let text = format!(
            "The text does not show your {}, which Apply keeps.",
            store.teaching_in_words()?
        );
        Some(view! { <p class="help">{text}</p> })
    };

    view! {
        <Card title="TOML" note="a file for the rollick command">
            <textarea class="file" node_ref=field aria-label="Experiment as TOML" spellcheck="false" prop:value=applied on:input=review></textarea>
            {report}
            {beside}
            <button disabled=is_wrong on:click=apply>"Apply"</button>
        </Card>
    }
}
