//! The choice of what to train.

use leptos::html::Dialog;
use leptos::prelude::*;
use rollick_core::{Experiment, gallery};

use crate::dialog::Modal;
use crate::store::Store;

/// A button with the experiment's title, which opens the gallery. Choosing there starts over.
#[component]
pub(crate) fn Gallery() -> impl IntoView {
    let (store, dialog) = (Store::get(), NodeRef::<Dialog>::new());
    let title = move || store.experiment.read().title();
    let label = move || format!("Gallery: {}", title());
    let tile = move |(id, experiment): (&'static str, Experiment)| {
        let (title, summary) = (experiment.title(), experiment.summary());
        let choose = move |_| {
            store.open(experiment.clone());
            crate::dialog::close(dialog);
        };
        view! {
            <li>
                <button class="tile" on:click=choose>
                    <picture>
                        <source media="(prefers-color-scheme: dark)" srcset=format!("gallery/{id}-dark.png") />
                        <img loading="lazy" alt="" src=format!("gallery/{id}-light.png") />
                    </picture>
                    <strong>{title}</strong>
                    <span class="muted">{summary}</span>
                </button>
            </li>
        }
    };

    view! {
        <button class="chooser" aria-haspopup="dialog" aria-label=label on:click=move |_| crate::dialog::open(dialog)>
            {title}
        </button>
        <Modal dialog title="Gallery" class="wide">
            <h3>"Examples"</h3>
            <ul class="tiles">{gallery::examples().map(tile).collect_view()}</ul>
            <h3>"Worlds, each with a reward that works"</h3>
            <ul class="tiles">{gallery::presets().map(tile).collect_view()}</ul>
        </Modal>
    }
}
