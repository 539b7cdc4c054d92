//! Many agents that play the current policy.

use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::message::{View, Viewed};
use rollick_core::scene::Bounds;
use web_sys::HtmlCanvasElement;

use super::animation::{is_on_screen, on_each_frame};
use super::painter::Painter;
use super::playback::Playback;
use crate::store::Store;

const AGENTS: u32 = 128;

/// The swarm of one loaded experiment, with its first agent highlighted. Frames are asked for only
/// while it can be seen.
#[component]
pub(super) fn Swarm() -> impl IntoView {
    let store = Store::get();
    let environment = untrack(|| store.environment());
    let canvas = NodeRef::<Canvas>::new();
    let playback = StoredValue::new(Playback::new(environment.steps_per_second()));

    on_each_frame(move |seconds| {
        if let Some(canvas) = canvas.get_untracked().filter(|canvas| is_on_screen(canvas)) {
            request_frames(store, playback);
            playback.write_value().advance(seconds);
            paint(&canvas, environment.view, store, &playback.read_value());
        }
    });

    view! { <canvas node_ref=canvas role="img" aria-label="Agents that play the current policy" /> }
}

fn request_frames(store: Store, playback: StoredValue<Playback>) {
    let Some(frames) = playback.write_value().next_request() else { return };
    store.view(View::Swarm { agents: AGENTS, frames }, move |viewed| {
        if let Viewed::Swarm(frames) = viewed {
            playback.try_update_value(|playback| playback.receive(frames));
        }
    });
}

fn paint(canvas: &HtmlCanvasElement, bounds: Bounds, store: Store, playback: &Playback) {
    let Some(painter) = Painter::begin(canvas, bounds) else { return };
    if let Some(world) = store.world.read_untracked().as_ref() {
        painter.paint(world);
    }
    if let Some((highlighted, crowd)) = playback.agents().split_first() {
        painter.paint_crowd(crowd);
        painter.paint(highlighted);
    }
}
