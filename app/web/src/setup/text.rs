//! The whole experiment as text.

use leptos::prelude::*;
use rollick_core::Experiment;

use crate::card::Card;
use crate::store::{Draft, Store};

/// The same file that `rollick train` takes. It is checked as you type, and applied on request.
#[component]
pub(super) fn TextPanel() -> impl IntoView {
    let store = Store::get();
    let applied = Memo::new(move |_| store.with_sweep(store.experiment.get()).to_toml());
    let draft = Memo::new(move |_| store.draft(Draft::TOML));
    let text = move || draft.get().map_or_else(|| applied.get(), |draft| draft.text);
    let fault = move || draft.get()?.fault;
    let parse = |text: &str| Experiment::parse("experiment", text, &[]);
    let review = move |event| match event_target_value(&event) {
        text if text == *applied.read_untracked() => store.cancel_draft(Draft::TOML),
        text => store.set_draft(Draft::TOML, text.clone(), parse(&text).err()),
    };
    let take = move |wanted: Experiment| {
        if wanted.lesson.is_none() {
            return store.change_with_sweep(wanted);
        }
        store.open(wanted);
        Ok(())
    };
    // The draft keeps the fault.
    let apply = move |_| drop(store.apply_draft(Draft::TOML, |text| parse(text).and_then(take)));
    let report = move || {
        fault().map(|error| view! { <pre class="fault" role="alert">{error.to_string()}</pre> })
    };
    let is_wrong = move || fault().is_some();
    let beside = move || {
        let text = format!(
            "The text does not show your {}, which Apply keeps.",
            store.teaching_in_words()?
        );
        Some(view! { <p class="help">{text}</p> })
    };

    view! {
        <Card title="TOML" note="a file for the rollick command">
            <textarea class="file" aria-label="Experiment as TOML" spellcheck="false" prop:value=text on:input=review></textarea>
            {report}
            {beside}
            <Show when=move || draft.read().is_some()>
                <p class="help">
                    "This text is a draft. Apply puts it in place of every setting. "
                    <button class="link" on:click=move |_| store.discard_draft(Draft::TOML)>"Discard the draft"</button>
                </p>
            </Show>
            <button disabled=is_wrong on:click=apply>"Apply"</button>
        </Card>
    }
}
