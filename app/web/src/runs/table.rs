//! The kept runs as a table, under the curves of those that are ticked.

use rollick_core::order::Order;
use rollick_core::order::gathered;
use std::collections::BTreeMap;

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Trash;
use super::chart::RunsChart;
use super::open::Open;
use super::row::{Row, size};
use crate::browser::Place;
use crate::browser::shelf::{self, Kept};
use crate::navigation::Opener;
use crate::places::{PlaceLink, Places};
use crate::state::Library;
use crate::study::{Study, Ticks};
use crate::ui::{Fault, is_first_click};

/// Until the user chooses, this many of the newest runs are ticked, if they are of one world.
const TICKED_AT_FIRST: usize = 4;

/// What the table can be sorted by, with the largest first.
type Column = (&'static str, fn(&Kept) -> f64);
const COLUMNS: [Column; 3] = [
    ("Steps", |kept| kept.label.steps as f64),
    ("Score", |kept| kept.label.score.map_or(f64::MIN, Into::into)),
    ("Saved", |kept| kept.saved_at),
];

/// The user's choices in the table, which outlast a visit to another place.
#[derive(Clone, Copy)]
pub(crate) struct Charted {
    /// The ids of the ticked runs, once the user has chosen. A run's place here is that of its colour.
    chosen: RwSignal<Option<Vec<Option<String>>>>,
    sorted_by: RwSignal<usize>,
}
context!(Charted);

impl Charted {
    pub(crate) fn new() -> Self {
        Self { chosen: RwSignal::default(), sorted_by: RwSignal::new(COLUMNS.len() - 1) }
    }
}

#[component]
pub(crate) fn Runs() -> impl IntoView {
    let (library, places) = (Library::get(), Places::get());
    let (Charted { chosen, sorted_by }, ticks, study) =
        (Charted::get(), Ticks::get(), Study::get());
    let fault = RwSignal::new(None);
    let all = library.list(move |error| drop(fault.try_set(Some(error))));
    let settings = super::row::settings_of(all);
    let slots = Memo::new(move |_| {
        chosen.get().unwrap_or_else(|| {
            let (all, settings) = (all.read(), settings.read());
            let world =
                |kept: &Kept| Some(settings.get(&kept.label.fragment)?.as_ref()?.env.id.clone());
            let runs = || all.iter().filter(|kept| !shelf::is_sweep(kept));
            let alike = runs().filter(|kept| world(kept) == runs().next().and_then(world));
            alike.take(TICKED_AT_FIRST).map(|kept| Some(kept.id.clone())).collect()
        })
    });
    let ticked = Memo::new(move |_| {
        let find = |id: &String| all.read().iter().find(|kept| kept.id == *id).cloned();
        let slots = slots.get().into_iter().enumerate();
        Vec::from_iter(slots.filter_map(|(colour, id)| Some((colour, find(&id?)?))))
    });
    let toggle = Callback::new(move |id: String| {
        let (mut slots, id) = (slots.get_untracked(), Some(id));
        let free = slots.iter().position(Option::is_none);
        match (slots.iter().position(|slot| *slot == id), free) {
            (Some(own), _) => slots[own] = None,
            (None, Some(free)) => slots[free] = id,
            (None, None) => slots.push(id),
        }
        chosen.set(Some(slots));
    });
    let is_short = move || ticked.read().len() < 2;
    let compare = move |_| {
        let ids = ticked.get_untracked().into_iter().map(|(_, kept)| kept.id).collect();
        ticks.choose(study, ids);
        places.go(Place::Compare);
    };

    let ids = move || {
        let (all, (_, measure)) = (all.read(), COLUMNS[sorted_by.get()]);
        let mut ranked = Vec::from_iter(all.iter().map(|kept| (measure(kept), kept.id.clone())));
        ranked.order_by(|a, b| b.0.total_cmp(&a.0));
        Vec::from_iter(ranked.into_iter().map(|(_, id)| id))
    };
    let colours = Memo::new(move |_| {
        gathered::<_, BTreeMap<_, _>>(
            ticked.get().into_iter().map(|(colour, kept)| (kept.id, colour)),
        )
    });
    let row = move |id: String| {
        let kept = Memo::new(move |before: Option<&Kept>| {
            all.read().iter().find(|kept| kept.id == id).or(before).cloned().expect("it was listed")
        });
        let colour = Signal::derive(move || colours.read().get(&kept.read().id).copied());
        view! { <Row kept settings colour toggle fault /> }
    };
    let heading = move |at: usize| {
        let order = move || (sorted_by.get() == at).then_some("descending");
        view! { <th scope="col" aria-sort=order><button on:click=move |_| sorted_by.set(at)>{COLUMNS[at].0}</button></th> }
    };
    let none = || view! { <p class="empty">"There are no runs yet. " <PlaceLink to=Place::Play>"Train something"</PlaceLink> ", and it appears here."</p> };

    view! {
        <Show when=move || !all.read().is_empty() fallback=none>
            <RunsChart runs=ticked fault />
            <table class="study-table runs" aria-label="Runs">
                <thead><tr>
                    <th scope="col" colspan="2">"Name"</th> <th scope="col">"Settings"</th> {[0, 1, 2].map(heading)}
                    <th scope="col"><button class="primary small" disabled=is_short on:click=compare>{move || if is_short() { "Tick two to compare" } else { "Compare the ticked" }}</button></th>
                </tr></thead>
                <tbody><For each=ids key=String::clone children=row /></tbody>
            </table>
        </Show>
        <Fault fault />
        <Storage all />
        <Open />
    }
}

/// What was deleted last, and how much is kept.
#[component]
fn Storage(all: ReadSignal<Vec<Kept>>) -> impl IntoView {
    let (library, opener, trash) = (Library::get(), Opener::get(), Trash::get());
    let undo = move |event: MouseEvent| {
        if is_first_click(&event) {
            spawn_local(trash.restore(opener, library));
        }
    };
    let deleted = move || {
        library.changed.track();
        let text = format!("“{}” was deleted. ", trash.latest()?);
        Some(view! { {text} <button class="link" on:click=undo>"Undo"</button> })
    };
    let used = move || {
        let all = all.read();
        let bytes =
            all.iter().filter(|kept| shelf::is_stored(&kept.id)).map(|kept| kept.bytes).sum();
        (!all.is_empty())
            .then(|| format!("Storage used: {}. To be sure of a run, download it.", size(bytes)))
    };

    view! { <div class="bar"><p role="status">{deleted}</p> <p class="help">{used}</p></div> }
}
