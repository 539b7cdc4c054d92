//! A field for an expression, with completion and errors as you type.

use std::rc::Rc;

use leptos::ev::KeyboardEvent;
use leptos::html::Textarea;
use leptos::prelude::*;
use rollick_core::environment::Seats;
use rollick_core::expr::{Name, functions, names};
use rollick_core::{Experiment, Result};

use super::typing::Typing;
use crate::state::Settings;
use crate::ui::Fault;

const MOST_COMPLETIONS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
struct Completion {
    label: String,
    doc: String,
    /// What the typed word lacks.
    rest: String,
}

/// What an expression at some key can read, and how it enters an experiment. The default is a reward's.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) names: fn(&Experiment, &str) -> Vec<Name>,
    pub(super) with: fn(&Experiment, &str, String) -> Result<Experiment>,
}

impl Default for Scope {
    fn default() -> Self {
        Self { names: |it, _| names(&it.environment()), with: |it, key, text| it.with(key, text) }
    }
}

/// Edits the expression at a dotted key. Enter or leaving the field applies it, Escape takes it
/// back, and Tab takes the first completion.
#[component]
pub(super) fn ExpressionField(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] key: Signal<String>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] scope: Scope,
) -> impl IntoView {
    let settings = Settings::get();
    let field = NodeRef::<Textarea>::new();
    let applied = Memo::new(move |_| {
        let value = settings.experiment.read().get(&key.read());
        value.and_then(|value| value.as_str().map(String::from)).unwrap_or_default()
    });
    let apply = move |text| settings.edit(|it| (scope.with)(&it, &key.get_untracked(), text));
    let typing = Typing::new(key, applied, Rc::new(apply));
    let completions = RwSignal::new(Vec::new());

    let review = move || {
        let Some(field) = field.get_untracked() else { return };
        let text = field.value();
        // The caret is counted in UTF-16.
        let caret = field.selection_start().ok().flatten().unwrap_or_default() as usize;
        let before = String::from_utf16_lossy(&text.encode_utf16().take(caret).collect::<Vec<_>>());
        let (experiment, key) = (settings.experiment.read_untracked(), key.get_untracked());
        // A baseline's rule sees no other agent.
        let seats = experiment.environment().agents.filter(|_| !key.starts_with("baseline."));
        completions.set(complete(&before, (scope.names)(&experiment, &key), seats));
        let found = (scope.with)(&experiment, &key, text.clone()).err();
        drop(experiment);
        // Half a name is not a mistake yet.
        typing.write(text, found.filter(|_| completions.read_untracked().is_empty()));
    };
    let accept = move |completion: &Completion| {
        if let Some(field) = field.get_untracked() {
            let caret = field.selection_start().ok().flatten().unwrap_or_default();
            let rest = &completion.rest;
            drop(field.set_range_text_with_start_and_end_and_mode(rest, caret, caret, "end"));
            review();
        }
    };
    let stop_completing = move || completions.set(Vec::new());
    let on_key = move |event: KeyboardEvent| match completions.get_untracked().first() {
        Some(first) if event.key() == "Tab" && !event.shift_key() => {
            event.prevent_default();
            accept(first);
        }
        _ if typing.take_key(&event, true) => stop_completing(),
        _ => {}
    };
    let offer = move |completion: Completion| {
        let (label, doc) = (completion.label.clone(), completion.doc.clone());
        // Acting on the press, and cancelling it, leaves the focus in the field.
        let press = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            accept(&completion);
        };
        view! { <li on:mousedown=press><code>{label}</code> <span class="muted">{doc}</span></li> }
    };
    let offers = move || completions.get().into_iter().map(offer).collect_view();

    view! {
        <textarea
            class="expression"
            node_ref=field
            rows="1"
            spellcheck="false"
            autocapitalize="off"
            aria-label=label
            aria-invalid=move || typing.is_wrong()
            placeholder=placeholder
            prop:value=move || typing.text()
            on:focus=move |_| typing.focus()
            on:input=move |_| review()
            on:blur=move |_| typing.leave(stop_completing)
            on:keydown=on_key
        ></textarea>
        <ul class="completions" aria-label="Completions" aria-live="polite">{offers}</ul>
        <Fault fault=typing.fault() />
    }
}

/// For the word that `before` ends in. A word that is already a name has none, so Tab moves on.
fn complete(before: &str, names: Vec<Name>, seats: Option<Seats>) -> Vec<Completion> {
    let word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    if word.is_empty() || names.iter().any(|name| name.name == word) {
        return Vec::new();
    }
    let names = names.into_iter().map(|name| (name.name.clone(), name.name, name.doc));
    let functions =
        functions(seats).map(|f| (format!("{}(", f.name), f.signature(), f.doc.to_string()));
    let completion = |(text, label, doc): (String, _, _)| {
        Some(Completion { label, doc, rest: text.strip_prefix(word)?.into() })
    };
    names.chain(functions).filter_map(completion).take(MOST_COMPLETIONS).collect()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn the_last_word_is_completed_unless_it_is_a_name_already() {
        let cartpole = rollick_core::Environment::find("cartpole").unwrap();
        let rests = |before| {
            complete(before, names(&cartpole), None)
                .into_iter()
                .map(|found| found.rest)
                .collect::<Vec<_>>()
        };
        assert_eq!(rests("1 − abs(the"), ["ta", "ta_dot"]);
        assert_eq!(rests("cla"), ["mp("]);
        assert!(rests("theta").is_empty() && rests("x + ").is_empty());
    }
}
