//! One term of the reward.

use leptos::prelude::*;
use rollick_core::experiment::{Kind, Term};
use rollick_core::{Error, Experiment, Result, Value};

use super::constraint::ConstrainButton;
use super::entry::{Entry, fault_of};
use super::expression::ExpressionField;
use super::preferences::Provenance;
use crate::state::{Episodes, Session, Settings, Showcase};
use crate::ui::{Fault, colours, explained};

/// Places on a slider's positive half.
const NOTCHES: f64 = 100.0;

/// `source` is the key that holds its expression, or says what it is learned from.
#[component]
pub(super) fn TermRow(index: usize, source: &'static str) -> impl IntoView {
    let (session, settings, showcase) = (Session::get(), Settings::get(), Showcase::get());
    // The last row outlives its term for a moment.
    let name = Memo::new(move |before: Option<&String>| {
        settings.experiment.read().reward.keys().nth(index).or(before).cloned().unwrap_or_default()
    });
    let whole = Signal::derive(move || format!("reward.{}", name.read()));
    let key = move |field| Signal::derive(move || format!("{}.{field}", whole.read()));
    let about = move |what| Signal::derive(move || format!("{what} of {}", name.read()));
    let term = Memo::new(move |_| {
        settings.experiment.read().reward.get(&*name.read()).cloned().unwrap_or_default()
    });
    let fault = fault_of(name);
    let set = move |field, value: Value| {
        fault.set(settings.set(&format!("{}.{field}", whole.get_untracked()), value).err())
    };

    // Shown while the slider is held; the edit is made on release.
    let dragged = RwSignal::new(None);
    let weight = move || dragged.get().unwrap_or(term.read().weight);
    // The row may pass to another term, which must not inherit its scale.
    let scale = Memo::new(move |before: Option<&(String, f64)>| {
        let before = before.filter(|(owner, _)| *owner == *name.read()).map(|(_, reach)| *reach);
        (name.get(), slider_reach(term.read().weight, before))
    });
    let reach = Memo::new(move |_| scale.read().1);
    let lowest = move || if term.read().weight < 0.0 { -reach.get() } else { 0.0 };
    let drag = move |event| dragged.set(event_target_value(&event).parse::<f64>().ok());
    let release = move |event| {
        set("weight", event_target_value(&event).into());
        dragged.set(None);
    };
    let weight_key = key("weight");
    let typed = Memo::new(move |_| weight().to_string());
    let apply_weight =
        move |text: String| settings.set(&weight_key.get_untracked(), text.replace('−', "-"));

    let rename = move |new: String| settings.edit(|it| renamed(it, &name.get(), new.trim()));
    let remove = move |_| _ = fault.try_set(settings.set(&whole.get_untracked(), false).err());
    let switch = move |event| set("enabled", event_target_checked(&event).into());
    let colour = format!("var({})", colours::of_term(index));
    let has_kind = matches!(source, "potential" | "novelty");
    let share = move || {
        let (running, history) = (session.running.read(), session.history.read());
        let means = history.present_means(&running.as_ref()?.record);
        let means = means.filter(|_| !showcase.is_on_stage.get())?;
        let share = share(&settings.experiment.read(), means, &name.read())?;
        Some(format!("{}{:.0}% of reward", if has_kind { " · " } else { "" }, 100.0 * share))
    };
    let kind = has_kind.then(|| explained(source));
    let definition = match source {
        "learned" => Provenance.into_any(),
        _ => view! { <ExpressionField label=about("Expression") key=key(source) /> }.into_any(),
    };

    view! {
        <div class="row term" role="group" aria-label=name style=("--term", colour) class:off=move || !term.read().enabled>
            <div class="term-head">
                <input type="checkbox" aria-label=about("Payment") prop:checked=move || term.read().enabled on:change=switch />
                <Entry class="term-name" label=about("Name") key=whole value=name apply=rename />
                <span class="muted">{kind} {share}</span>
                <button class="icon" aria-label=move || format!("Delete {}", name.read()) title="Delete" on:click=remove>"×"</button>
            </div>
            {definition}
            {(source == "novelty").then(|| view! { <p class="help">"These values, rounded down, name a cell. Seldom visited cells pay most."</p> })}
            <label class="weight muted">"weight" <input
                type="range"
                aria-label=about("Weight")
                min=lowest
                max=reach
                step=move || reach.get() / NOTCHES
                prop:value=move || (reach.track(), weight()).1
                on:input=drag
                on:change=release
            /></label>
            <Entry class="number" label=about("Exact weight") key=weight_key value=typed apply=apply_weight />
            <Fault fault />
            <ConstrainButton name term />
        </div>
    }
}

/// The slider's far end: twice a power of ten, within the limit of a weight. It stays while the weight is
/// on one of its notches, so that the scale does not shift under a hand that has just let go.
fn slider_reach(weight: f64, before: Option<f64>) -> f64 {
    let limit = Term::FIELDS.iter().find_map(|field| match (field.key, field.kind) {
        ("weight", Kind::Number(_, most)) => Some(most),
        _ => None,
    });
    let reach = match before {
        Some(reach) if weight == 0.0 || (0.5 * reach / NOTCHES..=reach).contains(&weight.abs()) => {
            reach
        }
        _ if weight == 0.0 => 2.0,
        _ => 2.0 * 10f64.powf((weight.abs() / 1.5).log10().ceil()),
    };
    reach.min(limit.unwrap_or(reach))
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
