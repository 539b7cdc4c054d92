//! Many agents that play the current policy.

use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::message::{View, Viewed};

use super::animation::{is_on_screen, on_each_frame};
use super::playback::Playback;
use super::{Waiting, paint};
use crate::store::Store;

const AGENTS: u32 = 200;

/// The swarm of one loaded experiment, with its first agent highlighted. Frames are asked for only
/// while it can be seen.
#[component]
pub(super) fn Swarm() -> impl IntoView {
    let (store, zoom) = (Store::get(), expect_context());
    let canvas = NodeRef::<Canvas>::new();
    let playback = StoredValue::new(Playback::new(store.steps_per_second()));

    on_each_frame(move |seconds| {
        if let Some(canvas) = canvas.get_untracked().filter(|canvas| is_on_screen(canvas)) {
            request_frames(store, playback);
            playback.write_value().advance(seconds);
            let agents = playback.read_value().agents();
            let (highlighted, crowd) = agents.split_first().unwrap_or((const { &Vec::new() }, &[]));
            paint(&canvas, store, zoom, highlighted, crowd);
        }
    });

    view! {
        <div class="stage">
            <canvas node_ref=canvas role="img" aria-label="Agents that play the current policy" />
            <Waiting />
        </div>
    }
}

fn request_frames(store: Store, playback: StoredValue<Playback>) {
    let Some(frames) = playback.write_value().next_request() else { return };
    store.view(View::Swarm { agents: AGENTS, frames }, move |viewed| {
        if let Viewed::Swarm(frames) = viewed {
            playback.try_update_value(|playback| playback.receive(frames));
        }
    });
}
