//! What expressions can read in the present environment.

use leptos::prelude::*;
use rollick_core::expr::{Group, Name, functions, names};

use crate::state::Settings;

/// Each name with its meaning and unit, and each function.
#[component]
pub(super) fn Names() -> impl IntoView {
    let environment = Settings::get().environment;
    let entries = move || {
        let names = names(&environment.get()).into_iter();
        names.filter(|name| name.group != Group::Constant).map(describe).collect_view()
    };
    let functions = move || {
        functions(environment.read().agents)
            .map(|it| entry(it.signature(), it.doc.into()))
            .collect_view()
    };

    view! {
        <details>
            <summary>"Signals and other names"</summary>
            <dl class="glossary">{entries}</dl>
        </details>
        <details>
            <summary>"Functions"</summary>
            <dl class="glossary">{functions}</dl>
        </details>
    }
}

pub(super) fn describe(name: Name) -> impl IntoView {
    let unit = if name.unit.is_empty() { String::new() } else { format!(" ({})", name.unit) };
    entry(name.name, name.doc + &unit)
}

fn entry(name: String, meaning: String) -> impl IntoView {
    view! { <dt><code>{name}</code></dt> <dd class="muted">{meaning}</dd> }
}
