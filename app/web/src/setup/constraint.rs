//! The constraints, and the way from a penalty to one and back.

use leptos::prelude::*;
use rollick_core::experiment::{Constraint, Field, Term};
use rollick_core::metrics::multiplier_of;
use rollick_core::number::{rounded, significant};
use rollick_core::{Error, Experiment, Result, limits};

use super::entry::fault_of;
use super::expression::ExpressionField;
use super::fields::Setting;
use crate::state::{Session, Settings};
use crate::ui::{Card, Fault, explained};

/// Shown for a term that takes reward away, if the learner can keep one more constraint.
#[component]
pub(super) fn ConstrainButton(name: Memo<String>, term: Memo<Term>) -> impl IntoView {
    let (session, settings, fault) = (Session::get(), Settings::get(), fault_of(name));
    // What it takes from an episode, unweighted.
    let cost = move || {
        let sign = if term.read().weight < 0.0 { 1.0 } else { -1.0 };
        let history = session.history.read();
        let cost = history.evaluation.latest()?.paid(&name.read(), Some(sign))?.mean;
        Some(cost).filter(|cost| *cost != 0.0)
    };
    let is_offered = move || {
        let (experiment, term) = (settings.experiment.read(), term.read());
        let is_penalty = |expr: &String| {
            // A change, as in `-delta(distance)`, pays as readily as it charges.
            let is_change = expr.trim_start_matches(['-', ' ']).starts_with("delta(");
            !is_change && (term.weight < 0.0) != expr.trim().starts_with('-')
                || cost().is_some_and(|cost| cost > 0.0)
        };
        experiment.learner.kind.spec().keeps_constraints
            && experiment.constraint.len() < limits::CONSTRAINTS
            && term.expr.as_ref().is_some_and(is_penalty)
    };
    let constrain = move |_| {
        let limit =
            untrack(cost).filter(|cost| *cost > 0.0).map_or(1.0, |cost| rounded(cost / 2.0, 2));
        fault.try_set(settings.edit(|it| it.constraining(&name.read_untracked(), limit)).err());
    };
    let label = move || format!("Make it a constraint: {}", name.read());

    view! {
        <Show when=is_offered>
            <button class="link row-action" aria-label=label title="Set a limit, and let the learner find the weight. Training restarts" on:click=constrain>"Make it a constraint"</button>
        </Show>
        <Fault fault />
    }
}

#[component]
pub(super) fn Constraints() -> impl IntoView {
    let settings = Settings::get();
    let names = move || Vec::from_iter(settings.experiment.read().constraint.keys().cloned());

    view! {
        <Show when=move || !names().is_empty()>
            <Card title="Constraints" note="costs with a limit">
                <For each=names key=String::clone let(name)><ConstraintRow name /></For>
                <p class="help">{explained("The learner tunes a multiplier to price each cost in training episodes. Adding or removing a constraint restarts training.")}</p>
            </Card>
        </Show>
    }
}

#[component]
fn ConstraintRow(name: String) -> impl IntoView {
    let (session, settings) = (Session::get(), Settings::get());
    let (fault, name) = (RwSignal::new(None), StoredValue::new(name));
    let key = move |field: &str| format!("constraint.{}.{field}", name.read_value());
    let setting = move |field: &Field| view! { <Setting key=key(field.key) kind=field.kind effect=field.effect help=field.help() /> };
    let rows = move |is_wanted: fn(&str) -> bool| {
        Constraint::FIELDS.iter().filter(|field| is_wanted(field.key)).map(setting).collect_view()
    };
    let standing = move || {
        let (name, history) = (name.read_value(), session.history.read());
        let limit = settings.experiment.read().constraint.get(&*name)?.limit;
        let (phase, means) = match history.training.latest() {
            Some(means) => ("training", means),
            None => ("evaluation", history.evaluation.latest()?),
        };
        let cost = means.costs.get(&name)?.mean;
        let side = if cost > limit { "over" } else { "within" };
        let text =
            format!("Costs {} in {phase}, {side} its limit of {limit}.", significant(cost, 3));
        Some(view! { <p class="help figures" class:over-limit={cost > limit}>{text}</p> })
    };
    let remove = move |_| {
        fault.try_set(settings.set(&format!("constraint.{}", name.get_value()), false).err());
    };
    let release = move |_| {
        let name = name.get_value();
        let history = session.history.read_untracked();
        let multiplier = history.updates.latest().and_then(|it| it.get(&multiplier_of(&name)));
        let price = multiplier.map(|spread| rounded(spread.mean, 2)).filter(|price| *price > 0.0);
        fault.try_set(settings.edit(|it| penalising(it, name, price.unwrap_or(1.0))).err());
    };
    let about = move |what: &str| format!("{what} {}", name.read_value());

    view! {
        <div class="constraint" role="group" aria-label=about("Constraint")>
            <div class="row">
                <div class="term-head">
                    <h3>{name.get_value()}</h3>
                    <button class="icon" aria-label=about("Remove") title="Remove" on:click=remove>"×"</button>
                </div>
                <ExpressionField label=about("Step cost of") key=key("expr") />
                {standing}
            </div>
            {rows(|key| key == "limit")}
            <details>
                <summary>"Gains of the multiplier"</summary>
                {rows(|key| !["expr", "limit"].contains(&key))}
            </details>
            <button class="link row-action" aria-label=about("Make it a penalty:") title="Its weight is the present multiplier, or 1 without one. Training restarts" on:click=release>"Make it a penalty"</button>
            <Fault fault />
        </div>
    }
}

/// The constraint becomes a term that takes `price` for each unit of its cost.
fn penalising(mut experiment: Experiment, name: String, price: f64) -> Result<Experiment> {
    if experiment.reward.contains_key(&name) {
        return Err(Error::new(format!("there is already a term named `{name}`")));
    }
    let expr = experiment.constraint.shift_remove(&name).map(|constraint| constraint.expr);
    experiment.reward.insert(name, Term { expr, weight: -price, ..Term::default() });
    Ok(experiment)
}
