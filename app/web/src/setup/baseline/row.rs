//! One baseline: its name, its score and its rule.

use leptos::prelude::*;
use rollick_core::expr::Name;
use rollick_core::{Error, Experiment, Plan, Result};

use super::cloning::CloneButton;
use super::constants::Constants;
use crate::setup::entry::{Entry, fault_of};
use crate::setup::expression::{ExpressionField, Scope};
use crate::stage::StageState;
use crate::state::{Baselines, Session, Settings};
use crate::ui::Fault;

#[component]
pub(super) fn BaselineRow(index: usize) -> impl IntoView {
    let (session, settings) = (Session::get(), Settings::get());
    let (baselines, stage) = (Baselines::get(), StageState::get());
    // The last row outlives its baseline for a moment.
    let name = Memo::new(move |before: Option<&String>| {
        let experiment = settings.experiment.read();
        experiment.baseline.keys().nth(index).or(before).cloned().unwrap_or_default()
    });
    let whole = Signal::derive(move || format!("baseline.{}", name.read()));
    let about = move |what: &'static str| {
        Signal::derive(move || format!("{what} baseline {}", name.read()))
    };
    let fault = fault_of(name);
    let rename = move |new: String| settings.edit(|it| renamed(it, index, new.trim()));
    let remove = move |_| _ = fault.try_set(settings.set(&whole.get_untracked(), false).err());

    let score = Memo::new(move |_| {
        let scores = baselines.scores.read();
        Some(scores.iter().find(|(other, _)| *other == *name.read())?.1.clone())
    });
    let standing = move || match score.get() {
        Some(Ok(score)) => format!("score {score}"),
        None if session.is_loaded() => "playing…".into(),
        Some(Err(_)) | None => "no score".into(),
    };
    let failure = Signal::derive(move || score.get()?.err());
    let cannot_watch = move || {
        !baselines.names.read().contains(&name.read()) || session.typical_episode().is_none()
    };

    let field = move |place: Option<(usize, String)>| {
        let (end, title) =
            place.map_or((String::new(), None), |(at, control)| (format!(".{at}"), Some(control)));
        let key = Signal::derive(move || format!("{}.action{end}", whole.read()));
        let what = title.clone().unwrap_or("Action".into());
        let label = Signal::derive(move || format!("{what} of baseline {}", name.read()));
        view! {
            {title.map(|control| view! { <p class="help">{control}</p> })}
            <ExpressionField label key scope=Scope { names: names_at, with: with_action } />
        }
    };
    let fields = move || match Vec::from_iter(
        settings.environment.read().controls.keys().cloned().enumerate(),
    ) {
        several if several.len() > 1 => several.into_iter().map(Some).map(field).collect_view(),
        _ => vec![field(None)],
    };

    view! {
        <div class="row baseline" role="group" aria-label=move || format!("Baseline {}", name.read())>
            <div class="term-head">
                <Entry class="term-name" label=about("Name of") key=whole value=name apply=rename />
                <span class="muted figures" title="With its standard error">{standing}</span>
                <button class="icon" aria-label=about("Delete") title="Delete" on:click=remove>"×"</button>
            </div>
            {fields}
            <Fault fault=failure />
            <Constants name />
            <div class="baseline-actions">
                <button class="small" aria-label=about("Watch") disabled=cannot_watch on:click=move |_| stage.watch_baseline(name.get_untracked())>"Watch"</button>
                <CloneButton name fault />
            </div>
            <Fault fault />
        </div>
    }
}

/// `key` is `baseline.NAME.action`, with the place of a control after it if there are several.
fn name_and_place(key: &str) -> (&str, usize) {
    let parts = Vec::from_iter(key.split('.'));
    (parts[1], parts.get(3).and_then(|place| place.parse().ok()).unwrap_or(0))
}

fn names_at(experiment: &Experiment, key: &str) -> Vec<Name> {
    let (plan, rule) =
        (Plan::new(experiment.clone()).ok(), experiment.baseline.get(name_and_place(key).0));
    plan.zip(rule).map_or(Vec::new(), |(plan, rule)| plan.rule_names(rule))
}

fn with_action(experiment: &Experiment, key: &str, text: String) -> Result<Experiment> {
    let (mut changed, (name, place)) = (experiment.clone(), name_and_place(key));
    if let Some(action) = changed.baseline.get_mut(name).and_then(|rule| rule.action.get_mut(place))
    {
        *action = text;
    }
    Ok(Plan::new(changed)?.experiment)
}

fn renamed(mut experiment: Experiment, index: usize, name: &str) -> Result<Experiment> {
    match experiment.baseline.replace_index(index, name.into()) {
        Ok(_) => Ok(experiment),
        Err(_) => Err(Error::new(format!("there is already a baseline named `{name}`"))),
    }
}
