//! Recordings of trained agents. They need no engine, so they move while shaders compile.

use std::sync::Arc;

use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::film::Film;
use rollick_core::gallery;

use super::animation::{is_on_screen, on_each_frame};
use super::game::Invitation;
use super::painter::{Cast, Layers, Look, size_of};
use super::playback::{Playback, unblend};
use super::player::{PlayButton, autoplay};
use super::viewport::Viewport;
use crate::browser::{Media, files};
use crate::navigation::Opener;
use crate::state::{Embed, Showcase, Training};
use crate::ui::colours::css;

const AGENTS_ON_STAGE: usize = 60;
const AGENTS_ON_THUMBNAIL: usize = 16;

/// An entry's recording on the stage, and what to do next.
#[component]
pub(super) fn Showing(id: &'static str) -> impl IntoView {
    let (embed, opener, showcase) = (Embed::get(), Opener::get(), Showcase::get());
    let (training, is_playing, film) = (Training::get(), autoplay(), RwSignal::new(None));
    spawn_local(async move {
        match fetch(id).await {
            Some(found) => drop(film.try_set(Some(Arc::new(found)))),
            None if showcase.entry.get_untracked() == Some(id) => showcase.dismiss(),
            None => {}
        }
    });
    Effect::new(move || showcase.is_on_stage.set(true));
    on_cleanup(move || showcase.is_on_stage.set(false));
    let mut projector = Projector::new(AGENTS_ON_STAGE);
    let cast = move |seconds| {
        let seconds = if is_playing.get() { seconds } else { 0.0 };
        film.get().map(|film| projector.advance(&film, seconds)).unwrap_or_default()
    };
    let first_lesson = move |_| opener.open(gallery::lessons()[0].1.clone());
    let invitation = move || {
        match training.is_on() {
        true => "Yours take over as soon as their shaders are ready.".into_any(),
        false => view! {
            "Press Train to watch new ones learn from nothing"
            <Show when=move || !embed.is_on()>", or " <button class="link" on:click=first_lesson>"take the first lesson"</button></Show>
            "."
        }
        .into_any(),
    }
    };

    view! {
        <Viewport label="A recording of trained agents" cast film />
        <div class="bar caption">
            <PlayButton is_playing />
            <p class="grows"><strong>"These agents were trained beforehand. "</strong> {invitation}</p>
            <Invitation />
        </div>
    }
}

/// An entry's recording, small. It is fetched once it is scrolled into view.
#[component]
pub(crate) fn Thumbnail(id: String, is_playing: RwSignal<bool>) -> impl IntoView {
    let (media, film, mut id) = (Media::get(), StoredValue::new(None::<Film>), Some(id));
    let (scenery, agents) = (NodeRef::<Canvas>::new(), NodeRef::<Canvas>::new());
    let (mut projector, mut layers) = (Projector::new(AGENTS_ON_THUMBNAIL), Layers::default());
    let mut paint = move |seconds| {
        let canvases = [scenery.get()?, agents.get().filter(|agents| is_on_screen(agents))?];
        if let Some(id) = id.take() {
            spawn_local(async move { _ = film.try_set_value(fetch(&id).await) });
        }
        let film = film.read_value();
        let film = film.as_ref()?;
        let cast = projector.advance(film, if is_playing.get() { seconds } else { 0.0 });
        let look = Look { bounds: film.bounds, size: size_of(&canvases[1]), theme: media.theme() };
        layers.paint(&canvases, look, (&film.world, Vec::new), cast)
    };
    on_each_frame(move |seconds| _ = untrack(|| paint(seconds)));

    view! {
        <span class="thumbnail" aria-hidden="true" style:background=move || css(media.theme().sky)>
            <canvas node_ref=scenery /> <canvas node_ref=agents />
        </span>
    }
}

/// A game of turns is shown alone, one position after another.
async fn fetch(id: &str) -> Option<Film> {
    let mut film = files::fetch_film(id).await?;
    if gallery::named(id, &[]).is_ok_and(|entry| entry.environment().has_turns()) {
        unblend(&mut film.takes);
        film.takes[1..].iter_mut().flatten().for_each(|sprite| sprite.drawing.clear());
    }
    Some(film)
}

/// Plays a film without end.
struct Projector {
    agents: usize,
    frames_taken: usize,
    playback: Option<Playback>,
}

impl Projector {
    fn new(agents: usize) -> Self {
        Self { agents, frames_taken: 0, playback: None }
    }

    fn advance(&mut self, film: &Film, seconds: f32) -> Cast {
        let playback = self.playback.get_or_insert_with(|| Playback::new(film.frames_per_second));
        if let Some(count) = playback.next_request() {
            let frames = self.frames_taken..self.frames_taken + count as usize;
            self.frames_taken = frames.end;
            playback.receive(frames.map(|frame| film.crowd(frame, self.agents)).collect());
        }
        playback.advance(seconds);
        playback.cast()
    }
}
