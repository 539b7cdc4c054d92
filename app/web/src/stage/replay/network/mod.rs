//! The policy's network at one step of a replay: what it sees, which units fire, and what it does.

mod diagram;
mod rows;

use std::sync::Arc;

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::Plan;
use rollick_core::actor::Actor;
use rollick_core::message::{Step, View, Viewed};
use rollick_core::number::significant;

use self::diagram::{Diagram, Unit};
use self::rows::{Inputs, Outputs, busiest_inputs};
use crate::browser::Media;
use crate::stage::StageState;
use crate::stage::map::{ResponseMap, measured, place_of};
use crate::state::Session;
use crate::ui::{explained, take_arrow};

#[component]
pub(super) fn Network(
    steps: RwSignal<Vec<Step>>,
    step: Signal<Option<Step>>,
    #[prop(into)] cursor: Signal<usize>,
) -> impl IntoView {
    let (session, media, canvas) = (Session::get(), Media::get(), NodeRef::<Canvas>::new());
    let (fresh, size) = (replayed_actor(), measured(canvas));
    let actor = at_step(fresh, steps, cursor);
    let names = Memo::new(move |_| {
        let plan = session.settings.get().and_then(|settings| Plan::new(settings).ok());
        plan.map(|plan| plan.observation_names()).unwrap_or_default()
    });
    let shown = Memo::new(move |_| {
        fresh.get().map_or(Vec::new(), |actor| busiest_inputs(&actor, &steps.read()))
    });
    let observation = Memo::new(move |_| Some(step.read().as_ref()?.observation.clone()));
    let activations = Memo::new(move |_| Some(actor.get()?.activations(&observation.get()?)));
    let dependence = Memo::new(move |_| {
        actor.get().zip(observation.get()).map_or(Vec::new(), |(actor, it)| actor.dependence(&it))
    });
    let diagram = move || Some(Diagram::new(activations.get()?, shown.get(), size.get()));

    let pointed = RwSignal::new(None::<Unit>);
    Effect::new(move |_| {
        diagram()?.paint(&canvas.get()?, &*actor.get()?, media.theme(), pointed.get())
    });
    let point_at = move |unit| _ = (unit != pointed.get_untracked()).then(|| pointed.set(unit));
    let point = move |event: PointerEvent| {
        point_at(untrack(diagram).and_then(|diagram| diagram.nearest(place_of(&event))))
    };
    // A finger leaves as soon as it is lifted, and the map should outlast that.
    let leave = move |event: PointerEvent| {
        _ = (event.pointer_type() == "mouse").then(|| pointed.try_set(None))
    };
    let press = move |event: KeyboardEvent| match take_arrow(&event).zip(untrack(diagram)) {
        Some((direction, diagram)) => {
            point_at(Some(diagram.beside(pointed.get_untracked(), direction)))
        }
        None if event.key() == "Escape" => point_at(None),
        None => {}
    };
    let reading = move || {
        let Unit { layer, index } = pointed.get()?;
        let value = *activations.read().as_ref()?.get(layer)?.get(index)?;
        Some(format!("Layer {layer}, unit {}: {}", index + 1, significant(value.into(), 4)))
    };
    let help = move || {
        let (shown, all) = (shown.read().len(), names.read().len());
        let some = (1..all).contains(&shown).then(|| format!(" ({shown} of {all} are shown)"));
        let memory = fresh
            .get()
            .filter(|actor| actor.has_memory())
            .map(|_| " The first layer also has a memory of earlier steps.");
        let [some, memory] = [some.as_deref(), memory].map(Option::unwrap_or_default);
        format!("Bars mark the inputs that the action depends on{some}.{memory}")
    };
    let unit = Signal::derive(move || pointed.get().map(|Unit { layer, index }| [layer, index]));

    view! {
        <section class="network" aria-label="Network">
            <header>
                <h3>{explained("Network")}</h3>
                <p class="help">{help} " Point at a unit to map it."</p>
            </header>
            <Inputs names shown observation dependence />
            <div class="network-units">
                <canvas
                    node_ref=canvas
                    role="application"
                    tabindex="0"
                    aria-label="Hidden units. Arrow keys read and map each."
                    on:pointermove=point
                    on:pointerdown=point
                    on:pointerleave=leave
                    on:blur=move |_| _ = pointed.try_set(None)
                    on:keydown=press
                />
            </div>
            <Outputs step />
            <div class="network-map" class:unseen=move || pointed.get().is_none()>
                <p class="figures" role="status">{reading}</p>
                <ResponseMap actor unit step />
            </div>
        </section>
    }
}

/// The network of the policy that is being replayed.
fn replayed_actor() -> Signal<Option<Arc<Actor>>> {
    let (session, stage, actor) = (Session::get(), StageState::get(), RwSignal::new(None));
    let checkpoint = Memo::new(move |_| session.nearest_checkpoint(stage.replaying()?.age));
    Effect::new(move |_| {
        session.view(View::Actor { checkpoint: checkpoint.get()? }, move |viewed| {
            if let Viewed::Actor(found) = viewed {
                actor.try_set(Some(Arc::new(found)));
            }
        });
        Some(())
    });
    actor.into()
}

/// The same network, with what it remembers of the steps before `cursor`.
fn at_step(
    fresh: Signal<Option<Arc<Actor>>>,
    steps: RwSignal<Vec<Step>>,
    cursor: Signal<usize>,
) -> Signal<Option<Arc<Actor>>> {
    let remembering = move |actor: Arc<Actor>| match actor.has_memory() {
        true => Arc::new(
            actor.after(steps.read().iter().take(cursor.get()).map(|step| &step.observation[..])),
        ),
        false => actor,
    };
    Memo::new(move |_| fresh.get().map(remembering)).into()
}
