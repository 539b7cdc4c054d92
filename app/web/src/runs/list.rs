//! The list of kept runs.

use js_sys::Date;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::number::{compact, grouped, significant};
use rollick_core::{Error, Result};
use wasm_bindgen::JsValue;

use super::Trash;
use crate::browser::shelf::{self, Kept};
use crate::navigation::Opener;
use crate::state::Library;
use crate::ui::Fault;

#[component]
pub(super) fn Runs(on_open: Callback<()>) -> impl IntoView {
    let (library, opener, trash) = (Library::get(), Opener::get(), Trash::get());
    let fault = RwSignal::new(None);
    let all = library.list(move |error| drop(fault.try_set(Some(error))));
    let ids = move || all.read().iter().map(|kept| kept.id.clone()).collect::<Vec<_>>();
    let row = move |id: String| {
        let kept = Memo::new(move |before: Option<&Kept>| {
            all.read().iter().find(|kept| kept.id == id).or(before).cloned().expect("it was listed")
        });
        view! { <Row kept fault on_open /> }
    };
    let undo = move |event: MouseEvent| {
        if is_first_click(&event) {
            spawn_local(trash.restore(opener, library));
        }
    };
    let deleted = move || {
        library.changed.track();
        let text = format!("“{}” was deleted. ", trash.latest()?);
        Some(view! { {text} <button class="link" on:click=undo>"Undo"</button> })
    };
    let stored = move || {
        let all = all.read();
        all.iter().filter(|kept| shelf::is_stored(&kept.id)).map(|kept| kept.bytes).sum()
    };
    let used = move || match stored() {
        _ if all.read().is_empty() => {
            "Runs are saved here as they train. There are none yet.".into()
        }
        bytes => format!("Storage used: {}. To be sure of a run, download it.", size(bytes)),
    };

    view! {
        <ul class="rows"><For each=ids key=String::clone children=row /></ul>
        <Fault fault />
        <p role="status">{deleted}</p>
        <p class="muted">{used}</p>
    }
}

#[component]
fn Row(kept: Memo<Kept>, fault: RwSignal<Option<Error>>, on_open: Callback<()>) -> impl IntoView {
    let (library, opener) = (Library::get(), Opener::get());
    let name = Memo::new(move |_| kept.read().name());
    let report = move |result: Result<()>| {
        fault.try_set(result.err());
        library.refresh();
    };
    let rename = move |event| {
        let (id, name) = (kept.get_untracked().id, event_target_value(&event));
        spawn_local(async move { report(shelf::rename(&id, name.trim()).await) });
    };
    let open = move |_| {
        opener.open_kept(kept.get_untracked(), false);
        on_open.run(());
    };
    let download = move |_| {
        let kept = kept.get_untracked();
        spawn_local(async move { report(library.download_kept(&kept).await) });
    };
    let (trash, is_deleting) = (Trash::get(), RwSignal::new(false));
    let delete = move |event: MouseEvent| {
        if is_first_click(&event) && std::mem::replace(&mut *is_deleting.write(), true) {
            let kept = kept.get_untracked();
            spawn_local(async move { report(trash.delete(kept).await) });
        }
    };
    let unsaved = move || {
        library.changed.track();
        (!shelf::is_stored(&kept.read().id)).then(|| view! { " · " <strong>"not saved"</strong> })
    };
    let hash = move || kept.read().label.weights_sha256.clone();
    let short_hash = move || hash().chars().take(8).collect::<String>();
    let weights = (!shelf::is_sweep(&kept.read_untracked()))
        .then(|| view! { " · weights " <code title=hash>{short_hash}</code> });

    view! {
        <li>
            <div>
                <input class="line" aria-label="Name of the run" maxlength="200" prop:value=name on:change=rename />
                <p class="muted figures">{move || describe(&kept.read())} {weights} {unsaved}</p>
            </div>
            <button class="small" on:click=open>"Open"</button>
            <button class="small" on:click=download>"Download"</button>
            <button class="small" class:danger=is_deleting on:click=delete on:blur=move |_| _ = is_deleting.try_set(false)>
                {move || if is_deleting.get() { "Yes, delete" } else { "Delete" }}
            </button>
        </li>
    }
}

/// The second click of a double click lands on whatever the first has put under the pointer.
fn is_first_click(event: &MouseEvent) -> bool {
    event.detail() < 2
}

fn describe(kept: &Kept) -> String {
    let score = kept.label.score.map(|score| format!(" · score {}", significant(score.into(), 3)));
    let language = window().navigator().language().unwrap_or("en".into());
    let saved_at =
        Date::new(&kept.saved_at.into()).to_locale_string(&language, &JsValue::UNDEFINED);
    let (steps, score) = (grouped(kept.label.steps), score.unwrap_or_default());
    format!("{steps} steps{score} · {saved_at} · {}", size(kept.bytes))
}

fn size(bytes: u64) -> String {
    let number = compact(bytes as f64);
    let digits = number.trim_end_matches(char::is_alphabetic);
    format!("{digits}\u{a0}{}B", &number[digits.len()..])
}
