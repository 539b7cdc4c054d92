//! Compares the sweep's variants, the present run and kept runs.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::compare::Comparison;
use rollick_core::number::compact;
use rollick_core::{Error, Result};

use super::controls::{fault, help};
use super::verdict::report;
use crate::exporter;
use crate::shelf::{self, Kept};
use crate::store::{Results, Store};

#[derive(Clone, PartialEq)]
enum Item {
    Variant(usize),
    Present,
    /// By its id.
    Kept(String),
}

/// The items that the user has pressed. A variant is ticked until then, and all else is not.
#[derive(Clone, Copy)]
pub(super) struct Ticks(RwSignal<Vec<Item>>);

impl Ticks {
    pub(super) fn new() -> Self {
        Self(RwSignal::default())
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
    let (store, kept) = (Store::get(), RwSignal::new(Vec::<Kept>::new()));
    Effect::new(move || {
        store.shelved.track();
        spawn_local(async move { drop(kept.try_set(shelf::list().await.unwrap_or_default())) });
    });
    let variants = Memo::new(move |_| {
        let named = |results: &Results| {
            results
                .entrants()
                .into_iter()
                .map(|variant| (Item::Variant(variant), results.labels[variant].clone()))
                .collect()
        };
        store.study.results.read().as_ref().map_or(Vec::new(), named)
    });
    let runs = Memo::new(move |_| {
        let has_run = store.running.read().is_some() && store.history.read().now.steps > 0;
        // No run is offered twice, since it would then be compared with itself.
        let (mut kept, open) = (kept.get(), store.open_entry().id());
        let own = kept.extract_if(.., |kept| has_run && kept.id == open).next();
        kept.retain(|kept| !store.is_in_results(kept));
        let is_variant = own.is_some_and(|own| store.is_in_results(&own));
        let present =
            (has_run && !is_variant).then(|| (Item::Present, "The present run".to_string()));
        let named = |kept: &Kept| {
            (
                Item::Kept(kept.id.clone()),
                format!("{}, {} steps", kept.name(), compact(kept.label.steps as f64)),
            )
        };
        Vec::from_iter(present.into_iter().chain(kept.iter().map(named)))
    });
    let question = Memo::new(move |_| {
        let mut chosen = [variants.get(), runs.get()].concat();
        chosen.retain(|(item, _)| ticks.has(item));
        (chosen, store.study.results.read().as_ref().map(|results| results.revision))
    });
    let answer = LocalResource::new(move || {
        let (chosen, _) = question.get();
        async move { (chosen.clone(), compare(store, chosen).await) }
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

async fn compare(store: Store, chosen: Vec<(Item, String)>) -> Result<Comparison> {
    let (mut variants, mut files) = (Vec::new(), Vec::new());
    let entry =
        |variants: &[usize]| Some(store.study.results.read_untracked().as_ref()?.entry(variants));
    variants.extend(chosen.iter().filter_map(|(item, _)| {
        if let Item::Variant(variant) = item { Some(*variant) } else { None }
    }));
    let entries = Vec::from_iter(entry(&variants).filter(|_| !variants.is_empty()));
    for (item, name) in chosen {
        match item {
            Item::Variant(_) => {}
            Item::Present => {
                let saved =
                    store.save().await.ok_or_else(|| Error::new("the engine has stopped"))?;
                files.push((name, saved.file.clone()));
            }
            Item::Kept(id) => files.push((name, shelf::read(&id).await?.into())),
        }
    }
    if entries.is_empty() && files.is_empty() {
        return Err(Error::new("nothing is ticked"));
    }
    exporter::compare(entries, files).await
}
