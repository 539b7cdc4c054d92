//! One kept run, in the table.

use std::collections::BTreeMap;
use std::sync::Arc;

use js_sys::Date;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::number::{compact, counted, grouped, significant};
use rollick_core::order::gathered;
use rollick_core::{Error, Experiment, Result, link};
use wasm_bindgen::JsValue;

use super::Trash;
use crate::browser::shelf::{self, Kept};
use crate::navigation::Opener;
use crate::state::Library;
use crate::ui::{colours, is_first_click};

/// The experiment of each kept run, by its link.
pub(super) type SettingsByLink = BTreeMap<String, Option<Arc<Experiment>>>;

/// The list changes at each save, so a link is read only once.
pub(super) fn settings_of(all: ReadSignal<Vec<Kept>>) -> Memo<SettingsByLink> {
    Memo::new(move |known: Option<&SettingsByLink>| {
        let read = |Kept { label, .. }: &Kept| {
            let known = known.and_then(|known| known.get(&label.fragment).cloned());
            let read = || link::read(&label.fragment, &[]).ok().map(Arc::new);
            (label.fragment.clone(), known.unwrap_or_else(read))
        };
        gathered(all.read().iter().map(read))
    })
}

#[component]
pub(super) fn Row(
    kept: Memo<Kept>,
    settings: Memo<SettingsByLink>,
    /// The place of its line's colour, if it is ticked.
    colour: Signal<Option<usize>>,
    toggle: Callback<String>,
    fault: RwSignal<Option<Error>>,
) -> impl IntoView {
    let (library, name) = (Library::get(), Memo::new(move |_| kept.read().name()));
    let rename = move |event| {
        let (id, name) = (kept.get_untracked().id, event_target_value(&event));
        spawn_local(async move {
            fault.try_set(shelf::rename(&id, name.trim()).await.err());
            library.refresh();
        });
    };
    let tick = move |_| toggle.run(kept.get_untracked().id);
    let accent = move || colour.get().map(|colour| format!("var({})", colours::of_term(colour)));
    let of = move |kept: &Kept| settings.read().get(&kept.label.fragment).cloned().flatten();
    let outline = move || of(&kept.read()).map(|experiment| outline(&experiment, &kept.read()));
    let unsaved = move || {
        library.changed.track();
        (!shelf::is_stored(&kept.read().id)).then(|| view! { " · " <strong>"not saved"</strong> })
    };
    let hash = move || kept.read().label.weights_sha256.clone();
    let short_hash = move || hash().chars().take(8).collect::<String>();
    let weights = (!shelf::is_sweep(&kept.read_untracked()))
        .then(|| view! { " · weights " <code title=hash>{short_hash}</code> });
    let score =
        move || kept.read().label.score.map_or("–".into(), |it| significant(it.into(), 3));

    view! {
        <tr>
            <td><input type="checkbox" aria-label=move || format!("Chart {}", name.read()) style:accent-color=accent prop:checked=move || colour.get().is_some() on:change=tick /></td>
            <td><input class="name" aria-label="Name of the run" maxlength="200" prop:value=name on:change=rename /></td>
            <td class="settings">{outline}</td>
            <td>{move || grouped(kept.read().label.steps)} <span class="unit">" steps"</span></td>
            <td><span class="unit">"score "</span> <strong>{score}</strong></td>
            <td class="saved">{move || saved_at(&kept.read())} <p class="help">{move || size(kept.read().bytes)} {weights} {unsaved}</p></td>
            <td class="actions"><Actions kept fault /></td>
        </tr>
    }
}

#[component]
fn Actions(kept: Memo<Kept>, fault: RwSignal<Option<Error>>) -> impl IntoView {
    let (library, opener, trash) = (Library::get(), Opener::get(), Trash::get());
    let report = move |result: Result<()>| {
        fault.try_set(result.err());
        library.refresh();
    };
    let open = move |event: MouseEvent| {
        if is_first_click(&event) {
            opener.open_kept(kept.get_untracked(), false);
        }
    };
    let download = move |_| {
        let kept = kept.get_untracked();
        spawn_local(async move { report(library.download_kept(&kept).await) });
    };
    let is_deleting = RwSignal::new(false);
    let delete = move |event: MouseEvent| {
        if is_first_click(&event) && std::mem::replace(&mut *is_deleting.write(), true) {
            let kept = kept.get_untracked();
            spawn_local(async move { report(trash.delete(kept).await) });
        }
    };

    view! {
        <button class="small" on:click=open>"Open"</button>
        <button class="small quiet" on:click=download>"Download"</button>
        <button class="small quiet" class:danger=is_deleting on:click=delete on:blur=move |_| _ = is_deleting.try_set(false)>
            {move || if is_deleting.get() { "Yes, delete" } else { "Delete" }}
        </button>
    }
}

fn outline(experiment: &Experiment, kept: &Kept) -> String {
    let runs = match &kept.label.search {
        Some(_) => "a search".into(),
        None if shelf::is_sweep(kept) => {
            format!("a sweep of {}", counted(experiment.run_count() as usize, "run"))
        }
        None => counted(experiment.seeds as usize, "seed"),
    };
    let learner = experiment.learner.kind.name().to_ascii_uppercase();
    format!("{} · {learner} · {runs}", experiment.environment().name)
}

fn saved_at(kept: &Kept) -> String {
    let language = window().navigator().language().unwrap_or("en".into());
    Date::new(&kept.saved_at.into()).to_locale_string(&language, &JsValue::UNDEFINED).into()
}

pub(super) fn size(bytes: u64) -> String {
    let number = compact(bytes as f64);
    let digits = number.trim_end_matches(char::is_alphabetic);
    format!("{digits}\u{a0}{}B", &number[digits.len()..])
}
