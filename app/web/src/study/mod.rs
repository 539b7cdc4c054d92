//! Questions that take many runs to answer: sweeps, comparisons, robustness and search.

mod compare;
mod controls;
mod heat;
mod interval;
mod progress;
mod robustness;
mod search;
mod settings;
mod state;
mod sweep;
mod verdict;

use leptos::prelude::*;

pub(crate) use self::compare::Ticks;
pub(crate) use self::state::{News, Request, Study, SweepForm};
use crate::browser::Place;
use crate::places::{PlaceLink, Places};
use crate::state::Settings;
use crate::ui::explained;

/// Each has its question, and how it answers that.
const PARTS: [(Place, &str, &str); 5] = [
    (
        Place::Runs,
        "What have you trained?",
        "Every run is kept here as it trains. Tick runs to see their curves together.",
    ),
    (
        Place::Sweep,
        "Which settings matter?",
        "A sweep trains every combination of the values that you choose, each with several seeds.",
    ),
    (Place::Compare, "Better, or only lucky?", "Each bar is a 95% bootstrap interval over seeds."),
    (
        Place::Robustness,
        "Does it cope with other worlds?",
        "Robustness is the policy's score over a grid of parameters.",
    ),
    (
        Place::Search,
        "Which settings score best?",
        "Each generation trains a population from nothing, and breeds the next from its best.",
    ),
];

/// The parts down one side, and the one that is shown. What they hold outlasts a visit to another place.
/// `children` are the kept runs.
#[component]
pub(crate) fn StudyPlace(children: ChildrenFn) -> impl IntoView {
    let (places, study, ticks) = (Places::get(), Study::get(), Ticks::get());
    let (grid, search) = (robustness::Form::new(), search::Form::new());
    Effect::new(move || {
        study.renewed.track();
        ticks.tick_every_variant();
    });
    let link = |(place, question, _): (Place, &'static str, _)| {
        view! { <li><PlaceLink to=place>{place.title()}</PlaceLink> <span>{question}</span></li> }
    };
    let environment = Settings::get().environment;
    let is_logged = Memo::new(move |_| environment.read().logged);
    let is_external = Memo::new(move |_| environment.read().external.is_some());
    let part = move || {
        let (place, question, method) = PARTS.into_iter().find(|part| part.0 == places.shown())?;
        let lacks_world = matches!(place, Place::Robustness | Place::Search) && is_logged.get();
        let needs_python = matches!(place, Place::Robustness | Place::Search) && is_external.get();
        let content = untrack(|| {
            match place {
            _ if needs_python => view! { <p class="empty">"This needs a world that plays here, and Python steps the open experiment's."</p> }.into_any(),
            _ if lacks_world => view! { <p class="empty">"This goes by the score, which needs a world. The open experiment has only a log."</p> }.into_any(),
            Place::Sweep => sweep::part(),
            Place::Compare => compare::part(ticks),
            Place::Robustness => robustness::part(grid),
            Place::Search => search::part(search),
            _ => children(),
        }
        });
        Some(view! {
            <div class="card">
                <hgroup><h2>{question}</h2> <p class="muted">{explained(method)}</p></hgroup>
                {content}
            </div>
        })
    };

    view! {
        <section class="page study" aria-label="Study" hidden=move || !places.shown().is_study()>
            <nav class="rail" aria-label="Parts of Study"><ul>{PARTS.map(link)}</ul></nav>
            {part}
        </section>
    }
}
