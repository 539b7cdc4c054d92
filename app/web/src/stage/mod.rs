//! Where the agents are seen.

mod animation;
mod camera;
mod choice;
mod painter;
mod palette;
mod playback;
mod replay;
mod swarm;

use leptos::prelude::*;
use rollick_core::scene::Drawing;
use web_sys::HtmlCanvasElement;

use self::camera::zoomed;
use self::painter::Painter;
use self::replay::Replay;
use self::swarm::Swarm;
use crate::card::Card;
use crate::store::{Phase, Store};

/// How far the stage is zoomed in on the highlighted agent.
#[derive(Clone, Copy)]
struct Zoom(RwSignal<f32>);

/// The live swarm or a replay.
#[component]
pub(crate) fn Stage() -> impl IntoView {
    let (store, zoom) = (Store::get(), RwSignal::new(1.0));
    provide_context(Zoom(zoom));
    let summary = move || match &store.experiment.read().notes {
        notes if notes.is_empty() => store.environment().summary.clone(),
        notes => notes.clone(),
    };
    let load = Memo::new(move |_| store.running.read().as_ref().map(|running| running.load));
    let is_replaying = Memo::new(move |_| store.replaying.read().is_some());
    let shown = move || match (load.get(), is_replaying.get()) {
        (None, _) => view! { <div class="stage"><Waiting /></div> }.into_any(),
        (Some(_), false) => Swarm.into_any(),
        (Some(_), true) => Replay.into_any(),
    };

    let typical = move || store.history.read().latest.as_ref().map(|latest| latest.typical.id);
    let show_swarm = move |_| store.replaying.set(None);
    let show_replay = move |_| untrack(typical).into_iter().for_each(|start| store.replay(start));
    let pressed = move |replay: bool| move || (is_replaying.get() == replay).to_string();
    let set_zoom = move |event| zoom.set(event_target_value(&event).parse().unwrap_or(1.0));

    view! {
        <Card title="Agents" note=summary>
            <div class="stage-bar">
                <div class="tabs">
                    <button aria-pressed=pressed(false) on:click=show_swarm>"Live swarm"</button>
                    <button aria-pressed=pressed(true) disabled=move || typical().is_none() on:click=show_replay>"Replay"</button>
                </div>
                <label class="check">
                    "Zoom"
                    <input type="range" min="1" max="6" step="0.1" value="1" on:input=set_zoom />
                </label>
            </div>
            {shown}
        </Card>
    }
}

/// Says what the engine is busy with, while it is.
#[component]
fn Waiting() -> impl IntoView {
    let store = Store::get();
    move || {
        let (message, bar) = match *store.phase.read() {
            Phase::Ready => return None,
            Phase::Starting => ("Opening the GPU…", None),
            Phase::Compiling { done, total } => (
                "Compiling shaders…",
                Some(view! { <progress aria-label="Shaders compiled" value=done max=total /> }),
            ),
            Phase::Failed(_) | Phase::Broken(_) => ("No agents are running.", None),
        };
        Some(view! { <div class="stage-waiting muted" role="status"><p>{message}</p> {bar}</div> })
    }
}

/// Paints the world, a crowd, and the highlighted agent over them.
fn paint(
    canvas: &HtmlCanvasElement,
    store: Store,
    zoom: Zoom,
    highlighted: &Drawing,
    crowd: &[Drawing],
) {
    let running = store.running.read_untracked();
    let Some(running) = running.as_ref() else { return };
    let bounds = zoomed(running.environment().view, highlighted, zoom.0.get_untracked());
    if let Some(painter) = Painter::begin(canvas, bounds) {
        painter.paint(&running.world);
        painter.paint_crowd(crowd);
        painter.paint(highlighted);
    }
}
