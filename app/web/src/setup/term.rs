//! One term of the reward.

use leptos::prelude::*;
use rollick_core::experiment::Term;
use rollick_core::{Error, Experiment, Result, Value};

use super::constraint::ConstrainButton;
use super::entry::Entry;
use super::expression::ExpressionField;
use super::preferences::Provenance;
use crate::colours;
use crate::glossary::explained;
use crate::store::{Episodes, Store};

/// Places on a slider's positive half.
const NOTCHES: f64 = 100.0;

/// `source` is the key that holds its expression, or says what it is learned from.
#[component]
pub(super) fn TermRow(name: String, source: &'static str) -> impl IntoView {
    let store = Store::get();
    let name = StoredValue::new(name);
    let key = move |field: &str| format!("reward.{}.{field}", name.read_value());
    let about = move |what: &str| format!("{what} of {}", name.read_value());
    let term = Memo::new(move |_| {
        store.experiment.read().reward.get(&*name.read_value()).cloned().unwrap_or_default()
    });
    let set = move |field, value: Value| {
        store.set(&key(field), value).expect("the control keeps it valid")
    };

    // Shown while the slider is held; the edit is made on release.
    let dragged = RwSignal::new(None);
    let weight = move || dragged.get().unwrap_or(term.read().weight);
    let reach =
        Memo::new(move |before: Option<&f64>| slider_reach(term.read().weight, before.copied()));
    let lowest = move || if term.read().weight < 0.0 { -reach.get() } else { 0.0 };
    let drag = move |event| dragged.set(event_target_value(&event).parse::<f64>().ok());
    let release = move |event| {
        set("weight", event_target_value(&event).into());
        dragged.set(None);
    };
    let typed = Memo::new(move |_| weight().to_string());
    let apply_weight = move |text: String| store.set(&key("weight"), text.replace('−', "-"));

    let rename = move |new: String| {
        store.change(renamed(store.experiment.get_untracked(), &name.get_value(), new.trim())?)
    };
    let remove = move |_| {
        store.set(&format!("reward.{}", name.get_value()), false).expect("a term can always go")
    };
    let switch = move |event| set("enabled", event_target_checked(&event).into());
    let colour = move || {
        let index = store.experiment.read().reward.get_index_of(&*name.read_value());
        format!("var({})", colours::of_term(index.unwrap_or_default()))
    };
    let share = move || {
        let (running, history) = (store.running.read(), store.history.read());
        let means = history.present_means(&running.as_ref()?.record)?;
        let share = share(&store.experiment.read(), means, &name.read_value())?;
        Some(format!("{:.0}% of reward", 100.0 * share))
    };
    let definition = match source {
        "learned" => Provenance.into_any(),
        _ => view! { <ExpressionField label=about("Expression") key=key(source) /> }.into_any(),
    };

    view! {
        <div class="row term" role="group" aria-label=name.get_value() style=("--term", colour) class:off=move || !term.read().enabled>
            <div class="term-head">
                <input type="checkbox" aria-label=about("Payment") prop:checked=move || term.read().enabled on:change=switch />
                <Entry class="term-name" label=about("Name") value=Memo::new(move |_| name.get_value()) apply=rename />
                <span class="muted">{(source == "potential").then(|| explained("potential · "))} {share}</span>
                <button class="icon" aria-label=format!("Delete {}", name.read_value()) title="Delete" on:click=remove>"×"</button>
            </div>
            {definition}
            <input
                type="range"
                aria-label=about("Weight")
                min=lowest
                max=reach
                step=move || reach.get() / NOTCHES
                prop:value=move || (reach.track(), weight()).1
                on:input=drag
                on:change=release
            />
            <Entry class="number" label=about("Exact weight") value=typed apply=apply_weight />
            <ConstrainButton name term />
        </div>
    }
}

/// The slider's far end: twice a power of ten. It stays while the weight is on it, so that the
/// scale does not shift under a hand that has just let go.
fn slider_reach(weight: f64, before: Option<f64>) -> f64 {
    match before {
        Some(reach) if weight.abs() <= reach => reach,
        _ if weight == 0.0 => 2.0,
        _ => 2.0 * 10f64.powf((weight.abs() / 1.5).log10().ceil()),
    }
}

fn renamed(mut experiment: Experiment, old: &str, new: &str) -> Result<Experiment> {
    if new != old && experiment.reward.contains_key(new) {
        return Err(Error::new(format!("there is already a term named `{new}`")));
    }
    let rename = |(name, term): (String, Term)| (if name == old { new.into() } else { name }, term);
    experiment.reward = experiment.reward.into_iter().map(rename).collect();
    Ok(experiment)
}

/// Of the summed sizes of all terms, at the present weights.
fn share(experiment: &Experiment, means: &Episodes, name: &str) -> Option<f64> {
    let size = |name: &str| {
        Some(means.paid(name, Some(experiment.reward.get(name)?.paid_weight()))?.mean.abs())
    };
    let total: f64 = experiment.reward.keys().map(|name| size(name)).sum::<Option<_>>()?;
    Some(size(name)? / total).filter(|share| share.is_finite())
}
