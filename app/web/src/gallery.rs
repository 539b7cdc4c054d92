//! The choice of what to train, or to learn.

use leptos::html::Dialog;
use leptos::prelude::*;
use rollick_core::{Experiment, gallery};

use crate::lessons::Progress;
use crate::navigation::Opener;
use crate::state::Settings;
use crate::ui::{Modal, dialog};

/// A button with the experiment's title, which opens the gallery, and one for its lessons alone.
/// Choosing there starts over.
#[component]
pub(crate) fn Gallery() -> impl IntoView {
    let settings = Settings::get();
    let [all, lessons_only] = [(); 2].map(|()| NodeRef::<Dialog>::new());
    let title = move || settings.experiment.read().title();
    let label = move || format!("Gallery: {}", title());
    let entry = move |(id, experiment): (&str, Experiment)| {
        view! { <Tile dialog=all picture=id.into() title=experiment.title() experiment /> }
    };

    view! {
        <button class="chooser" aria-haspopup="dialog" aria-label=label on:click=move |_| dialog::open(all)>
            {title}
        </button>
        <button aria-haspopup="dialog" on:click=move |_| dialog::open(lessons_only)>"Lessons"</button>
        <Modal dialog=all title="Gallery" class="wide">
            <h3>"Examples"</h3>
            <ul class="tiles">{gallery::examples().map(entry).collect_view()}</ul>
            <h3>"Worlds, each with a reward that works"</h3>
            <ul class="tiles">{gallery::presets().map(entry).collect_view()}</ul>
            <h3>"Lessons"</h3>
            <LessonTiles dialog=all />
        </Modal>
        <Modal dialog=lessons_only title="Lessons" class="wide">
            <p class="muted">"Each takes a few minutes. You predict what agents will learn, and then you train them."</p>
            <LessonTiles dialog=lessons_only />
        </Modal>
    }
}

#[component]
fn LessonTiles(dialog: NodeRef<Dialog>) -> impl IntoView {
    let tile = |(index, (_, experiment)): (usize, &(&str, Experiment))| {
        let badge = Progress::of(experiment).in_words(experiment);
        let title = format!("{}. {}", index + 1, experiment.title());
        view! { <Tile dialog picture=experiment.env.id.clone() title badge experiment=experiment.clone() /> }
    };
    view! { <ul class="tiles">{gallery::lessons().iter().enumerate().map(tile).collect_view()}</ul> }
}

#[component]
fn Tile(
    dialog: NodeRef<Dialog>,
    /// The id of an example or a preset.
    picture: String,
    title: String,
    #[prop(optional)] badge: String,
    experiment: Experiment,
) -> impl IntoView {
    let (opener, summary) = (Opener::get(), experiment.summary());
    let choose = move |_| {
        opener.open(experiment.clone());
        dialog::close(dialog);
    };
    view! {
        <li>
            <button class="tile" on:click=choose>
                <picture>
                    <source media="(prefers-color-scheme: dark)" srcset=format!("gallery/{picture}-dark.png") />
                    <img loading="lazy" alt="" src=format!("gallery/{picture}-light.png") />
                </picture>
                <strong>{title}</strong>
                <span class="muted">{summary}</span>
                {(!badge.is_empty()).then(|| view! { <span class="badge">{badge}</span> })}
            </button>
        </li>
    }
}
