//! The choice of what to train, or to learn.

mod shelves;

use leptos::prelude::*;
use rollick_core::{Experiment, gallery};

use self::shelves::{Entry, shelves};
use crate::browser::Place;
use crate::lessons::{Lessons, Progress};
use crate::logs::LogFiles;
use crate::navigation::Opener;
use crate::places::Places;
use crate::stage::{PlayButton, Thumbnail, autoplay};

/// Choosing an entry starts over with it.
#[component]
pub(crate) fn Gallery() -> impl IntoView {
    let (opener, is_playing) = (Opener::get(), autoplay());
    let (places, logs) = (Places::get(), LogFiles::get());
    let tile = move |Entry { id, line, teaches, experiment }| {
        let tag = teaches.map(|topic| format!("Teaches: {topic}"));
        let title = experiment.title();
        let choose = Callback::new(move |()| opener.open(experiment.clone()));
        view! { <Tile film=id.into() title line tag is_playing choose /> }
    };
    let shelf = move |(heading, entries): (&'static str, Vec<Entry>)| {
        view! { <h3>{heading}</h3> <ul class="tiles">{entries.into_iter().map(tile).collect_view()}</ul> }
    };

    view! {
        <section class="page catalogue" aria-label="Gallery">
            <header>
                <hgroup>
                    <h2>"Choose something to train"</h2>
                    <p class="muted">"Each picture is a recording of trained agents. Yours start from nothing. For a problem of your own, "
                        <button class="link" on:click=move |_| places.go(Place::World)>"make a world"</button> " or "
                        <button class="link" on:click=move |_| logs.pick()>"learn from a CSV log"</button> "."
                    </p>
                </hgroup>
                <PlayButton is_playing name="Animate" />
            </header>
            {shelves().into_iter().map(shelf).collect_view()}
        </section>
    }
}

/// The course, with a button for the lesson that is open, or else for the first that is unfinished.
#[component]
pub(crate) fn Course() -> impl IntoView {
    let (opener, places, is_playing) = (Opener::get(), Places::get(), autoplay());
    let (all, open) = (gallery::lessons(), untrack(|| Lessons::get().experiment()));
    let place_of_open = all.iter().position(|(_, lesson)| Some(lesson) == open.as_ref());
    let take = move |at: usize| match place_of_open == Some(at) {
        true => places.go(Place::Play),
        false => opener.open(all[at].1.clone()),
    };
    let is_unfinished = |(_, lesson): &(_, Experiment)| Progress::of(lesson).steps_left(lesson) > 0;
    let next = place_of_open.or(all.iter().position(is_unfinished)).map(|at| {
        let lesson = &all[at].1;
        let has_begun = open.is_some() || !Progress::of(lesson).in_words(lesson).is_empty();
        let name = format!("{} lesson {}", if has_begun { "Continue" } else { "Start" }, at + 1);
        view! { <button class="primary" on:click=move |_| take(at)>{name}</button> }
    });
    let tile = move |(at, (_, lesson)): (usize, &(&str, Experiment))| {
        let title = format!("{}. {}", at + 1, lesson.title());
        let tag = Some(Progress::of(lesson).in_words(lesson)).filter(|words| !words.is_empty());
        let choose = Callback::new(move |()| take(at));
        view! { <Tile film=gallery::film_of(lesson) title line=lesson.summary() tag is_playing choose /> }
    };

    view! {
        <section class="page catalogue course" aria-label="Lessons">
            <header>
                <hgroup>
                    <h2>"Learn what rewards do"</h2>
                    <p class="muted">"Each lesson takes a few minutes. You predict what agents will learn, and then you train them."</p>
                </hgroup>
                <PlayButton is_playing name="Animate" />
                {next}
            </header>
            <ul class="tiles">{all.iter().enumerate().map(tile).collect_view()}</ul>
        </section>
    }
}

#[component]
fn Tile(
    /// The id of an example or a preset.
    film: String,
    title: String,
    line: String,
    tag: Option<String>,
    is_playing: RwSignal<bool>,
    choose: Callback<()>,
) -> impl IntoView {
    view! {
        <li>
            <button class="tile" on:click=move |_| choose.run(())>
                <Thumbnail id=film is_playing />
                <strong>{title}</strong>
                <span class="muted">{line}</span>
                {tag.map(|tag| view! { <span class="tag">{tag}</span> })}
            </button>
        </li>
    }
}
