//! Compares the sweep's variants, the present run and kept runs.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::compare::Comparison;
use rollick_core::number::compact;
use rollick_core::{Error, Result};

use super::controls::{fault, help};
use super::verdict::report;
use crate::browser::exporter;
use crate::browser::shelf::{self, Kept};
use crate::state::{Autosave, Library, Session};
use crate::study::state::Study;

#[derive(Clone, PartialEq)]
enum Item {
    Variant(usize),
    /// By its id, whether it is the present run or a kept one.
    Run(String),
}

/// What Compare compares, as the items that the user has pressed. A variant is ticked until then, and all else is not.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ticks(RwSignal<Vec<Item>>);
context!(Ticks);

impl Ticks {
    /// Ticks these kept runs and nothing else.
    pub(crate) fn choose(self, study: Study, kept: Vec<String>) {
        let variants = study.sweep.results.read_untracked().as_ref().map(|it| it.labels.len());
        let variants = (0..variants.unwrap_or(0)).map(Item::Variant);
        self.0.set(variants.chain(kept.into_iter().map(Item::Run)).collect());
    }

    pub(super) fn tick_every_variant(self) {
        self.0.write().retain(|item| !matches!(item, Item::Variant(_)));
    }

    fn has(self, item: &Item) -> bool {
        self.0.read().contains(item) != matches!(item, Item::Variant(_))
    }

    fn toggle(self, item: &Item) {
        let mut pressed = self.0.write();
        match pressed.iter().position(|other| other == item) {
            Some(place) => drop(pressed.remove(place)),
            None => pressed.push(item.clone()),
        }
    }
}

pub(super) fn part(ticks: Ticks) -> AnyView {
    let (session, autosave, study) = (Session::get(), Autosave::get(), Study::get());
    let kept = Library::get().list(drop);
    let variants = Memo::new(move |_| {
        let results = study.sweep.results.read();
        let Some(results) = results.as_ref() else { return Vec::new() };
        let named = |variant: usize| (Item::Variant(variant), results.labels[variant].clone());
        results.entrants().into_iter().map(named).collect()
    });
    let runs = Memo::new(move |_| {
        let has_run = session.is_loaded() && session.steps() > 0;
        // No run is offered twice, since it would then be compared with itself.
        let (mut kept, open) = (kept.get(), autosave.entry().id());
        let own = kept.extract_if(.., |kept| has_run && kept.id == open).next();
        kept.retain(|kept| !study.sweep.holds(kept));
        let is_variant = own.is_some_and(|own| study.sweep.holds(&own));
        let present =
            (has_run && !is_variant).then(|| (Item::Run(open), "The present run".to_string()));
        let named = |kept: &Kept| {
            let steps = compact(kept.label.steps as f64);
            (Item::Run(kept.id.clone()), format!("{}, {steps} steps", kept.name()))
        };
        Vec::from_iter(present.into_iter().chain(kept.iter().map(named)))
    });
    let question = Memo::new(move |_| {
        let mut chosen = [variants.get(), runs.get()].concat();
        chosen.retain(|(item, _)| ticks.has(item));
        (chosen, study.sweep.results.read().as_ref().map(|results| results.revision))
    });
    let answer = RwSignal::new(None);
    Effect::new(move || {
        let asked = question.get();
        spawn_local(async move {
            let comparison = compare(study, autosave, asked.0.clone()).await;
            // The answer to an earlier question may come last.
            if question.try_get_untracked().as_ref() == Some(&asked) {
                answer.set(Some((asked.0, comparison)));
            }
        });
    });
    let shown = move || match answer.get() {
        _ if question.read().0.is_empty() => help(
            "Tick what to compare. There is more to choose from once you have trained, or run a sweep.",
        ),
        Some((chosen, Ok(comparison))) if chosen == question.read().0 => report(&comparison),
        Some((chosen, Err(error))) if chosen == question.read().0 => fault(Some(error).into()),
        _ => view! { <p class="muted" role="status">"Comparing…"</p> }.into_any(),
    };

    view! {
        <div class="study-choices">{choices("The sweep's variants", variants, ticks)} {choices("Runs", runs, ticks)}</div>
        {shown}
    }
    .into_any()
}

fn choices(title: &'static str, items: Memo<Vec<(Item, String)>>, ticks: Ticks) -> AnyView {
    let choice = move |(item, name): (Item, String)| {
        let is_ticked = ticks.has(&item);
        view! { <label class="check"><input type="checkbox" prop:checked=is_ticked on:change=move |_| ticks.toggle(&item) /> {name}</label> }
    };
    let all = move || items.get().into_iter().map(choice).collect_view();
    view! { <fieldset hidden=move || items.read().is_empty()><legend>{title}</legend> <div>{all}</div></fieldset> }.into_any()
}

async fn compare(
    study: Study,
    autosave: Autosave,
    chosen: Vec<(Item, String)>,
) -> Result<Comparison> {
    let variant =
        |(item, _): &(Item, _)| if let Item::Variant(at) = item { Some(*at) } else { None };
    let (variants, mut files) = (Vec::from_iter(chosen.iter().filter_map(variant)), Vec::new());
    let entry = study.sweep.results.read_untracked().as_ref().map(|it| it.entry(&variants));
    let entries = Vec::from_iter(entry.filter(|_| !variants.is_empty()));
    for (item, name) in chosen {
        match item {
            Item::Variant(_) => {}
            Item::Run(id) if id == autosave.entry().id() => {
                files.push((name, autosave.save().await?.file.clone()))
            }
            Item::Run(id) => files.push((name, shelf::read(&id).await?.into())),
        }
    }
    if entries.is_empty() && files.is_empty() {
        return Err(Error::new("nothing is ticked"));
    }
    exporter::compare(entries, files).await
}
