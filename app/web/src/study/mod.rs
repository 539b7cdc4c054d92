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

use leptos::html::Dialog;
use leptos::prelude::*;
use rollick_core::client::Job;

pub(crate) use self::state::{News, Request, Study, SweepForm};
use crate::ui::{Modal, dialog, explained};

/// Each with the question that it answers.
const PARTS: [(&str, &str); 4] = [
    (
        "Sweep",
        "Which settings matter? A sweep trains every combination of the values that you choose, each with several seeds.",
    ),
    (
        "Compare",
        "Is one really better, or was it lucky? Each bar is a 95% bootstrap interval over seeds.",
    ),
    (
        "Robustness",
        "Does the policy cope with a world that it was not trained in? Robustness is its score over a grid of parameters.",
    ),
    (
        "Search",
        "Which settings score best? Each generation trains a population from nothing, and breeds the next from its best.",
    ),
];

/// A button that shows how far a job has come, and its dialog. What the parts hold outlasts it.
#[component]
pub(crate) fn StudyDialog() -> impl IntoView {
    let (study, dialog, part) = (Study::get(), NodeRef::<Dialog>::new(), RwSignal::new(0));
    let (ticks, grid, search) =
        (compare::Ticks::default(), robustness::Form::new(), search::Form::new());
    Effect::new(move || {
        if study.is_open.get() && dialog.read().is_some() {
            dialog::open(dialog);
        } else {
            dialog::close(dialog);
        }
    });
    // A sweep or a search that has just been opened is what the user wants to see.
    Effect::new(move || {
        study.renewed.track();
        part.set(if study.job.get_untracked() == Job::Search { 3 } else { 0 });
        ticks.tick_every_variant();
    });
    let done = move || {
        let [steps, total] =
            study.steps(study.job.get()).filter(|_| study.is_busy()).unwrap_or_default();
        format!("{}%", 100 * steps / total.max(1))
    };
    let tab = move |at: usize| {
        let is_open = move || (part.get() == at).to_string();
        view! { <button aria-pressed=is_open on:click=move |_| part.set(at)>{PARTS[at].0}</button> }
    };
    let open = Memo::new(move |_| part.get());
    let shown = move || match open.get() {
        0 => sweep::part(),
        1 => compare::part(ticks),
        2 => robustness::part(grid),
        _ => search::part(search),
    };

    view! {
        <button class="study-button" class:busy=move || study.is_busy() style:--done=done aria-haspopup="dialog" title="Sweep, compare, stress and search" on:click=move |_| study.is_open.set(true)>"Study"</button>
        <Modal dialog title="Study" class="wide study">
            <div class="tabs">{[0, 1, 2, 3].map(tab)}</div>
            <p class="muted">{move || explained(PARTS[part.get()].1)}</p>
            {shown}
        </Modal>
    }
}
