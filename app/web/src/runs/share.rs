//! The link that opens this experiment.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::link::{SAFE_LENGTH, carries_rows, fragment, is_local};
use rollick_core::number::grouped;

use crate::browser::address::PANELS;
use crate::browser::{Address, files};
use crate::lessons::Lessons;
use crate::state::{Autosave, Drafts, Refusal, Settings};
use crate::study::SweepForm;

/// It copies the link as it appears, and whenever the choice changes it.
#[component]
pub(crate) fn Share() -> impl IntoView {
    let (refusal, autosave, drafts) = (Refusal::get(), Autosave::get(), Drafts::get());
    let (settings, lessons, sweep) = (Settings::get(), Lessons::get(), SweepForm::get());
    // Edits that are still being made must not change the clipboard.
    let [now, record] =
        untrack(|| [settings.experiment.get(), settings.record()].map(|each| sweep.added_to(each)));
    let lesson = untrack(|| lessons.experiment());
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
    let url = Memo::new(move |_| Address::of_source(None, source.get()).link());

    let choice = move |(index, label): (usize, String)| {
        view! {
            <label class="check"><input type="radio" name="shared" prop:checked=move || chosen.get() == index on:change=move |_| chosen.set(index) /> {label}</label>
        }
    };
    let choices = (labels.len() > 1).then(|| view! { <div class="bar bar-start">{labels.into_iter().enumerate().map(choice).collect_view()}</div> });
    let download = move |_| {
        let experiment = experiment.get_untracked();
        spawn_local(async move {
            let name = autosave.name().await;
            let saved = files::download(&name, ".toml", experiment.to_toml().as_bytes()).await;
            refusal.set(saved.err());
        });
    };
    let warning = move || {
        let length = Some(url.read().len()).filter(|length| *length >= SAFE_LENGTH)?;
        let [length, safe] = [length, SAFE_LENGTH].map(|count| grouped(count as u64));
        let text = format!(
            "This link has {length} characters, and some chat programs cut one at {safe}. "
        );
        let button =
            view! { <button class="link" on:click=download>"Download it as a file"</button> };
        Some(view! { <div class="notice"><p role="alert">{text} {button}</p></div> })
    };
    let caveat = |text: String| view! { <div class="notice"><p>{text}</p></div> };
    let local = is_local(&url.read_untracked()).then(|| {
        caveat("This link points at localhost, so it works on this computer only. Others can paste it under Study, Runs in their own Rollick.".into())
    });
    let left_out = untrack(|| settings.teaching_in_words()).map(|teaching| {
        let text = format!("A link does not carry your {teaching}, but the run file does. ");
        let download = move |_| spawn_local(async move { refusal.set(autosave.download().await.err()) });
        view! { <div class="notice"><p>{text} <button class="link" on:click=download>"Download the run file"</button></p></div> }
    });
    let rows = move || {
        let experiment = experiment.read();
        let file = experiment.used_table_data().0.first()?.origin.file_name().to_owned();
        Some(caveat(match carries_rows(&experiment) {
            true => format!(
                "The link carries the rows that were read from “{file}”, so whoever has it can see them."
            ),
            false => format!(
                "A link has no room for the rows of “{file}”, so it asks for that file. Send it too, or a run file."
            ),
        }))
    };
    let log = settings.experiment.read_untracked().data.file_name().to_owned();
    let log = (!log.is_empty()).then(|| {
        caveat(format!(
            "The link asks for the log “{log}”. It carries none of the rows, but may hold the columns' names and ranges."
        ))
    });
    let unapplied = untrack(|| drafts.in_words()).map(|places| {
        caveat(format!("The link leaves out your draft in {places}, which is not applied."))
    });
    let unswept = untrack(|| sweep.is_faulty())
        .then(|| caveat("The link leaves out your sweep, which has a fault.".into()));

    view! {
        <p class="muted">"The link holds the whole experiment, and nothing is uploaded. To send what was learned too, export a run file."</p>
        {choices}
        <Copyable label="Link" text=url is_eager=true />
        {local}
        {unapplied}
        {unswept}
        {left_out}
        {rows}
        {log}
        {warning}
        <details><summary>"Embed it in a page"</summary><EmbedCode source /></details>
    }
}

#[component]
fn EmbedCode(source: Memo<String>) -> impl IntoView {
    let is_lesson = untrack(|| Lessons::get().is_open());
    let chosen =
        PANELS.map(|(panel, name)| (panel, name, RwSignal::new(is_lesson || panel != "setup")));
    let code = Memo::new(move |_| {
        let panels: Vec<_> =
            chosen.iter().filter(|(.., is_on)| is_on.get()).map(|(panel, ..)| *panel).collect();
        let url = Address::of_source(Some(panels.join(",")), source.get()).link();
        let url = url.replace('&', "&amp;");
        format!(r#"<iframe src="{url}" title="Rollick" width="100%" height="720"></iframe>"#)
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
    let copy = move || files::copy(text.get_untracked(), outcome);
    let follow = move || if is_eager { copy() } else { outcome.set("") };
    Effect::watch(move || text.get(), move |_, _, _| follow(), true);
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
