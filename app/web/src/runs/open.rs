//! Opens a file or a link.

use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::DragEvent;

use crate::logs::LogFiles;
use crate::navigation::{Opener, TableFiles};
use crate::state::Settings;
use crate::ui::{Fault, take_file};

#[component]
pub(super) fn Open() -> impl IntoView {
    let (opener, picker) = (Opener::get(), NodeRef::<Input>::new());
    let (logs, fault) = (LogFiles::get(), RwSignal::new(None));
    let pick = move |_| picker.get_untracked().iter().for_each(|picker| picker.click());
    let open_file = move |event| {
        if let Some(file) = take_file(&event) {
            if TableFiles::is_one(&file) { logs.take(file) } else { opener.open_file(file) }
        }
    };
    let open_link = move |event: ev::KeyboardEvent| {
        if event.key() != "Enter" {
            return;
        }
        let text = event_target_value(&event);
        spawn_local(async move {
            fault.try_set(opener.open_link(&text).await.err());
        });
    };

    view! {
        <div class="bar opening">
            <button on:click=pick>"Open a file…"</button>
            <input type="file" hidden accept=".rollick,.toml,.csv,.tsv" node_ref=picker on:change=open_file />
            <input class="grows line" aria-label="Link to open" placeholder="or paste a link, and press Enter" spellcheck="false" on:keydown=open_link />
        </div>
        <Fault fault />
    }
}

/// Opens a file that is dropped anywhere on the page. It also holds the picker of CSV files.
#[component]
pub(crate) fn DropZone() -> impl IntoView {
    let (opener, logs, is_offered) = (Opener::get(), LogFiles::get(), RwSignal::new(false));
    let (tables, environment) = (TableFiles::get(), Settings::get().environment);
    let has_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_offered.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            is_offered.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_offered.set(false);
        let Some(list) = event.data_transfer().and_then(|data| data.files()) else { return };
        let files = Vec::from_iter((0..list.length()).filter_map(|at| list.get(at)));
        if let Some(first) = files.first().cloned() {
            event.prevent_default();
            match TableFiles::is_one(&first) {
                true => logs.take_dropped(files),
                false => opener.open_file(first),
            }
        }
    });
    let take_csv =
        move |event| take_file(&event).into_iter().for_each(|file| tables.take_picked(file));
    let invitation = move || match environment.read().tables.is_empty() {
        true => "Drop a run or an experiment to open it, or a CSV log to learn from",
        false => "Drop a run or an experiment to open it, or a CSV file to fill the table",
    };
    let has_tables = move || !environment.read().tables.is_empty();

    view! {
        <p class="drop-zone" hidden=move || !is_offered.get()>{invitation}</p>
        <Show when=has_tables><input type="file" hidden accept=TableFiles::ENDINGS node_ref=tables.picker on:change=take_csv /></Show>
    }
}
