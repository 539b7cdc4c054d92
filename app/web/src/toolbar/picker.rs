//! The choice of what to train.

use leptos::prelude::*;
use rollick_core::gallery::Example;
use rollick_core::{Environment, Experiment};

use crate::store::Store;

/// Choosing an example, or an environment's preset, starts over with it.
#[component]
pub(super) fn Picker() -> impl IntoView {
    let store = Store::get();
    let examples = Example::all().filter_map(|example| example.experiment(&[]).ok());
    let presets =
        Environment::all().iter().filter_map(|known| Experiment::preset(&known.id, &[]).ok());
    let (examples, presets): (Vec<_>, Vec<_>) = (examples.collect(), presets.collect());
    let offered: Vec<_> = examples.iter().chain(&presets).cloned().collect();
    let titles: Vec<_> = offered.iter().map(title).collect();

    let chosen = Memo::new(move |_| title(&store.experiment.read()));
    let option = move |experiment: &Experiment| {
        let (label, own) = (title(experiment), title(experiment));
        view! { <option prop:selected=move || *chosen.read() == own>{label}</option> }
    };
    let unlisted = move || {
        let title = chosen.get();
        (!titles.contains(&title)).then(|| view! { <option selected>{title}</option> })
    };
    let choose = move |event| {
        let wanted = event_target_value(&event);
        if let Some(experiment) = offered.iter().find(|experiment| title(experiment) == wanted) {
            store.open(experiment.clone());
        }
    };

    view! {
        <select aria-label="Experiment" on:change=choose>
            {unlisted}
            <optgroup label="Examples">{examples.iter().map(option).collect_view()}</optgroup>
            <optgroup label="Environments">{presets.iter().map(option).collect_view()}</optgroup>
        </select>
    }
}

fn title(experiment: &Experiment) -> String {
    match Environment::find(&experiment.env.id) {
        Ok(environment) if experiment.name.is_empty() => environment.name.clone(),
        _ => experiment.name.clone(),
    }
}
