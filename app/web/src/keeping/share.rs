//! The link that opens this experiment.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::link::{SAFE_LENGTH, fragment, is_local};
use rollick_core::number::grouped;

use crate::address::{Address, PANELS};
use crate::files;
use crate::store::Store;

/// It copies the link as it appears, and whenever the choice changes it.
#[component]
pub(super) fn Share() -> impl IntoView {
    let store = Store::get();
    // Edits that are still being made must not change the clipboard.
    let [now, record] =
        untrack(|| [store.experiment.get(), store.record()].map(|each| store.with_sweep(each)));
    let lesson = store.course.read_untracked().as_ref().map(|course| course.experiment.clone());
    let repeat = match record.edit.len() {
        0 => (record.steps != now.steps)
            .then(|| format!("With its {} steps, to repeat this run", grouped(record.steps))),
        edits => Some(format!("With its edits ({edits}), to repeat this run")),
    };
    let offers = [
        lesson.map(|lesson| ("The lesson".into(), lesson)),
        repeat.map(|repeat| (repeat, record)),
        Some(("As it stands now".into(), now)),
    ];
    let (labels, experiments): (Vec<String>, Vec<_>) = offers.into_iter().flatten().unzip();
    let chosen = RwSignal::new(0);
    let experiment = Memo::new(move |_| experiments[chosen.get()].clone());
    let source = Memo::new(move |_| fragment(&experiment.read()));
    let url = Memo::new(move |_| Address { embed: None, source: source.get() }.link());

    let choice = move |(index, label): (usize, String)| {
        view! {
            <label class="check"><input type="radio" name="shared" prop:checked=move || chosen.get() == index on:change=move |_| chosen.set(index) /> {label}</label>
        }
    };
    let choices = (labels.len() > 1).then(|| view! { <div class="bar bar-start">{labels.into_iter().enumerate().map(choice).collect_view()}</div> });
    let download = move |_| {
        let experiment = experiment.get_untracked();
        spawn_local(async move {
            let name = store.run_name().await;
            let saved = files::download(&name, ".toml", experiment.to_toml().as_bytes()).await;
            store.refusal.set(saved.err());
        });
    };
    let warning = move || {
        let length = Some(url.read().len()).filter(|length| *length >= SAFE_LENGTH)?;
        let text = format!(
            "This link has {} characters, and some chat programs cut one at {}. ",
            grouped(length as u64),
            grouped(SAFE_LENGTH as u64)
        );
        Some(
            view! { <div class="notice"><p role="alert">{text} <button class="link" on:click=download>"Download it as a file"</button></p></div> },
        )
    };
    let local = is_local(&url.read_untracked()).then(|| {
        let text = "This link points at localhost, so it works on this computer only. Others can paste it under Runs in their own Rollick.";
        view! { <div class="notice"><p>{text}</p></div> }
    });
    let left_out = untrack(|| store.teaching_in_words()).map(|teaching| {
        let text = format!("A link does not carry your {teaching}, but the run file does. ");
        let download = move |_| spawn_local(store.download_run());
        view! { <div class="notice"><p>{text} <button class="link" on:click=download>"Download the run file"</button></p></div> }
    });
    let unapplied = untrack(|| store.drafts_in_words()).map(|places| {
        let text = format!("The link leaves out your draft in {places}, which is not applied.");
        view! { <div class="notice"><p>{text}</p></div> }
    });
    let has_faulty_sweep = untrack(|| {
        !store.study.draft.read().rows.is_empty() && store.study.planned.read().is_err()
    });
    let unswept = has_faulty_sweep.then(|| {
        view! { <div class="notice"><p>"The link leaves out your sweep, which has a fault."</p></div> }
    });

    view! {
        <p class="muted">"The link holds the whole experiment, and nothing is uploaded. To send what was learned too, export a run file."</p>
        {choices}
        <Copyable label="Link" text=url is_eager=true />
        {local}
        {unapplied}
        {unswept}
        {left_out}
        {warning}
        <details><summary>"Embed it in a page"</summary><Embed source /></details>
    }
}

#[component]
fn Embed(source: Memo<String>) -> impl IntoView {
    let is_lesson = Store::get().course.read_untracked().is_some();
    let chosen =
        PANELS.map(|(panel, name)| (panel, name, RwSignal::new(is_lesson || panel != "setup")));
    let code = Memo::new(move |_| {
        let panels: Vec<_> =
            chosen.iter().filter(|(.., is_on)| is_on.get()).map(|(panel, ..)| *panel).collect();
        let url = Address { embed: Some(panels.join(",")), source: source.get() }.link();
        format!(
            r#"<iframe src="{}" title="Rollick" width="100%" height="720"></iframe>"#,
            url.replace('&', "&amp;")
        )
    });
    let choice = |(_, name, is_on): (_, &'static str, RwSignal<bool>)| view! { <label class="check"><input type="checkbox" bind:checked=is_on /> {name}</label> };

    view! {
        <div class="bar bar-start embed-panels">{chosen.map(choice)}</div>
        <Copyable label="Code to embed" text=code is_eager=false />
    }
}

/// An eager one is copied unasked.
#[component]
fn Copyable(label: &'static str, text: Memo<String>, is_eager: bool) -> impl IntoView {
    let outcome = RwSignal::new("");
    let copy = move || {
        let text = text.get_untracked();
        spawn_local(async move {
            outcome.try_set(files::copy(&text).await);
        });
    };
    Effect::watch(
        move || text.get(),
        move |_, _, _| if is_eager { copy() } else { outcome.set("") },
        true,
    );
    let select =
        |event: leptos::ev::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();

    view! {
        <div class="bar">
            <input class="grows line" readonly aria-label=label prop:value=text on:focus=select />
            <button on:click=move |_| copy()>"Copy"</button>
        </div>
        <p role="status">{outcome}</p>
    }
}
