//! The whole experiment as text.

use leptos::prelude::*;
use rollick_core::Experiment;

use crate::navigation::Opener;
use crate::state::{Draft, Drafts, Settings};
use crate::study::SweepForm;
use crate::ui::Card;

/// The same file that `rollick train` takes. It is checked as you type, and applied on request.
#[component]
pub(super) fn TextPanel() -> impl IntoView {
    let (drafts, settings) = (Drafts::get(), Settings::get());
    let (sweep, opener) = (SweepForm::get(), Opener::get());
    let applied = Memo::new(move |_| sweep.added_to(settings.experiment.get()).to_toml());
    let draft = Memo::new(move |_| drafts.at(Draft::TOML));
    let text = move || draft.get().map_or_else(|| applied.get(), |draft| draft.text);
    let fault = move || draft.get()?.fault;
    let parse = |text: &str| Experiment::parse("experiment", text, &[]);
    let review = move |event| match event_target_value(&event) {
        text if text == *applied.read_untracked() => drafts.cancel(Draft::TOML),
        text => drafts.set(Draft::TOML, text.clone(), parse(&text).err()),
    };
    let take = move |mut wanted: Experiment| {
        if wanted.lesson.is_some() {
            opener.open(wanted);
            return Ok(());
        }
        sweep.set_up(&wanted);
        // Beside a sweep, `seeds` is the sweep's, and restarts nothing.
        if !wanted.sweep.is_empty() {
            wanted.seeds = settings.experiment.read_untracked().seeds;
        }
        settings.change(wanted)
    };
    // The draft keeps the fault.
    let apply = move |_| drop(drafts.apply(Draft::TOML, |text| parse(text).and_then(take)));
    let report = move || {
        fault().map(|error| view! { <pre class="fault" role="alert">{error.to_string()}</pre> })
    };
    let is_wrong = move || fault().is_some();
    let beside = move || {
        let teaching = settings.teaching_in_words()?;
        let text = format!("The text does not show your {teaching}, which Apply keeps.");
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
                    <button class="link" on:click=move |_| drafts.discard(Draft::TOML)>"Discard the draft"</button>
                </p>
            </Show>
            <button disabled=is_wrong on:click=apply>"Apply"</button>
        </Card>
    }
}
