//! What has become of the text in the editor.

use leptos::prelude::*;
use rollick_core::Error;

use super::draft::{Draft, Verdict};
use super::mark::Mark;
use crate::state::{Engine, Settings};
use crate::ui::coded;

#[component]
pub(super) fn Status(draft: Draft, go_to: impl Fn(Mark) + Copy + Send + 'static) -> impl IntoView {
    let (engine, settings) = (Engine::get(), Settings::get());
    let faulty = move |error: &Error| {
        let lead = match Mark::of(error) {
            Some(mark) => {
                let place = format!("{}, line {}", mark.file.name(), mark.line);
                view! { <button class="link" on:click=move |_| go_to(mark.clone())>{place}</button> ": " }.into_any()
            }
            None => view! { <button class="small" on:click=move |_| draft.check()>"Try again"</button> " " }.into_any(),
        };
        let is_changed = settings.environment.get().source != *draft.text.read();
        let revert = is_changed.then(|| view! {
            <p class="muted">"The stage keeps the last good version. " <button class="link" on:click=move |_| draft.revert()>"Go back to it"</button></p>
        });
        view! { <p class="fault">{lead} {coded(&error.message)} <span>{error.help.as_deref().map(coded)}</span></p> {revert} }
    };
    let report = move || {
        let news = match &*draft.verdict.read() {
            Verdict::Faulty(error) => return faulty(error).into_any(),
            Verdict::Checking => "Checking…",
            Verdict::Passed(_) => "Compiling…",
            Verdict::Taken if engine.is_compiling() => "Compiling…",
            Verdict::Taken if settings.environment.get().is_own() => {
                "✓ This is your own world now. Links and run files carry it."
            }
            Verdict::Taken => {
                "Change anything. Each version that compiles goes on the stage, and training starts over."
            }
        };
        let unportable = draft.unportable.get();
        let warning = unportable.filter(|(source, _)| *source == settings.environment.get().source);
        let warning = warning.map(|(_, cause)| {
            view! { <p class="muted">{coded(&cause.message)} ", so its link will not run there."</p> }
        });
        view! { <p class="muted">{news}</p> {warning} }.into_any()
    };

    view! { <div class="editor-status" role="status">{report}</div> }
}
