//! Where the agents are seen.

mod animation;
mod camera;
mod painter;
mod palette;
mod playback;
mod swarm;

use leptos::prelude::*;

use self::swarm::Swarm;
use crate::card::Card;
use crate::store::{Phase, Store};

/// The live swarm, or what it is waiting for.
#[component]
pub(crate) fn Stage() -> impl IntoView {
    let store = Store::get();
    let summary = move || store.environment().summary.clone();
    let is_loaded = move || store.world.read().is_some();

    view! {
        <Card title="Live swarm" note=summary>
            <div class="stage">
                <Show when=is_loaded fallback=Waiting>
                    <Swarm />
                </Show>
            </div>
        </Card>
    }
}

/// Says why there is nothing to see yet.
#[component]
fn Waiting() -> impl IntoView {
    let store = Store::get();
    let message = move || match *store.phase.read() {
        Phase::Starting => "Opening the GPU…",
        Phase::Compiling { .. } => "Compiling shaders…",
        Phase::Ready | Phase::Failed(_) | Phase::Broken(_) => "No agents are running.",
    };
    let bar = move || match *store.phase.read() {
        Phase::Compiling { done, total } => {
            Some(view! { <progress aria-label="Shaders compiled" value=done max=total /> })
        }
        _ => None,
    };

    view! {
        <div class="stage-waiting muted" role="status">
            <p>{message}</p>
            {bar}
        </div>
    }
}
