//! Small pieces that the study's parts share.

use leptos::html::Section;
use leptos::prelude::*;
use rollick_core::{Error, Result};

use crate::ui::{Fault, explained};

/// A line of text after a caption. `label` tells it from others with that caption.
pub(super) fn entry(
    caption: &'static str,
    label: String,
    value: impl Fn() -> String + Send + Sync + 'static,
    commit: impl Fn(String) + Send + Sync + 'static,
) -> AnyView {
    let (value, commit) = (Signal::derive(value), Callback::new(commit));
    let class = if caption == "values" { "study-entry grows" } else { "study-entry" };
    view! {
        <label class=class>
            <span>{explained(caption)}</span>
            <input aria-label=label spellcheck="false" prop:value=value on:change=move |event| _ = commit.try_run(event_target_value(&event)) />
        </label>
    }
    .into_any()
}

pub(super) fn number(text: &str) -> Result<f64> {
    let number =
        text.trim().replace('−', "-").parse::<f64>().ok().filter(|number| number.is_finite());
    number.ok_or_else(|| Error::new(format!("“{text}” is not a number")))
}

pub(super) fn whole(text: &str) -> Result<u32> {
    text.trim().parse().map_err(|_| Error::new(format!("“{text}” is not a whole number")))
}

/// One that is off keeps the focus, as a disabled button would not.
pub(super) fn button(
    class: &'static str,
    name: Signal<&'static str>,
    is_on: Signal<bool>,
    press: Callback<()>,
) -> AnyView {
    let click = move |_| {
        if is_on.get_untracked() {
            press.run(());
        }
    };
    view! { <button class=class aria-disabled=move || (!is_on.get()).to_string() on:click=click>{name}</button> }.into_any()
}

pub(super) fn remove_button(name: &str, remove: impl Fn() + 'static) -> AnyView {
    view! { <button class="icon" aria-label=format!("Remove {name}") title="Remove" on:click=move |_| remove()>"×"</button> }.into_any()
}

pub(super) fn fault(error: Signal<Option<Error>>) -> AnyView {
    view! { <Fault fault=error /> }.into_any()
}

pub(super) fn help(text: &str) -> AnyView {
    view! { <p class="help">{explained(text)}</p> }.into_any()
}

/// A table too wide for a phone scrolls by itself, under the keys too.
pub(super) fn scrolling(label: &'static str, table: AnyView) -> AnyView {
    view! { <div class="study-scroll" role="group" aria-label=label tabindex="0">{table}</div> }
        .into_any()
}

pub(super) fn table(label: &'static str, head: AnyView, body: AnyView) -> AnyView {
    let table = view! { <table class="study-table" aria-label=label><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table> };
    scrolling(label, table.into_any())
}

pub(super) fn headings(names: Vec<String>) -> AnyView {
    let heading = |name: &String| view! { <th scope="col">{explained(name)}</th> };
    names.iter().map(heading).collect_view().into_any()
}

/// The frame of a job's results. Those of a job that has just been started are scrolled to.
pub(super) fn results_frame(is_fresh: bool, content: AnyView) -> AnyView {
    let frame = NodeRef::<Section>::new();
    if is_fresh {
        frame.on_load(|frame| request_animation_frame(move || frame.scroll_into_view()));
    }
    view! { <section class="study-results" aria-label="Results" node_ref=frame>{content}</section> }
        .into_any()
}
