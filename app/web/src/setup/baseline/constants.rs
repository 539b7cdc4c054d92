//! A baseline's constants, and a sweep of one of them.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::number::{exact, rounded};
use rollick_core::scores::Estimate;
use rollick_core::{Error, Experiment, Result, Value};

use crate::setup::typing::Typing;
use crate::state::{Baselines, Session, Settings};
use crate::ui::Fault;

/// A sweep tries these multiples of the present value, or for a value of 0 these very values less 1.
const FACTORS: [f64; 9] = [0.0, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 5.0];

/// Each value that has been tried, with its score unless a step was undefined.
type Tried = Vec<(f64, Option<Estimate>)>;

#[component]
pub(super) fn Constants(name: Memo<String>) -> impl IntoView {
    let (session, settings, baselines) = (Session::get(), Settings::get(), Baselines::get());
    let key = Signal::derive(move || format!("baseline.{}.constants", name.read()));
    let label = Signal::derive(move || format!("Constants of baseline {}", name.read()));
    let rule = Memo::new(move |_| {
        settings.experiment.read().baseline.get(&*name.read()).cloned().unwrap_or_default()
    });
    let value = Memo::new(move |_| {
        let spell = |(name, value): (&String, &f64)| format!("{name} = {}", exact(*value));
        Vec::from_iter(rule.read().constants.iter().map(spell)).join(", ")
    });
    let apply =
        move |text: String| settings.edit(|it| with_constants(it, &name.get_untracked(), &text));
    let typing = Typing::new(key, value, Rc::new(apply));

    let (swept, tried) = (RwSignal::new(None::<String>), RwSignal::new(Tried::new()));
    // The scores hold only for as long as all but the swept constant stays as it is.
    let conditions = Memo::new(move |_| {
        let (mut settings, constant) = (session.settings.get()?, swept.get()?);
        let mut rule = std::mem::take(&mut settings.baseline).swap_remove(&*name.read())?;
        *rule.constants.get_mut(&constant)? = 0.0;
        Some((settings, rule, constant))
    });
    let latest = StoredValue::new(0);
    Effect::new(move || {
        let round = latest.get_value() + 1;
        latest.set_value(round);
        tried.set(Vec::new());
        let Some((_, mut trial, constant)) = conditions.get() else { return };
        let present = rule.read_untracked().constants.get(&constant).copied().unwrap_or(0.0);
        spawn_local(async move {
            for value in values_around(present) {
                trial.constants[&constant] = value;
                let score = baselines.score(trial.clone()).await.ok();
                if latest.try_get_value() != Some(round) {
                    return;
                }
                tried.write().push((value, score));
            }
        });
    });

    let button = move |constant: String| {
        let (text, constant) = (format!("Sweep {constant}"), StoredValue::new(constant));
        let is_swept = move || swept.get() == Some(constant.get_value());
        let toggle = move |_| swept.set((!untrack(is_swept)).then(|| constant.get_value()));
        view! { <button class="link" aria-expanded=move || is_swept().to_string() disabled=move || !session.is_loaded() on:click=toggle>{text}</button> }
    };
    let constants = move || Vec::from_iter(rule.read().constants.keys().cloned());
    let fault = RwSignal::new(None);
    let result = move |(value, score): (f64, Option<Estimate>)| {
        let constant = StoredValue::new(swept.get_untracked().unwrap_or_default());
        let is_present = move || {
            (rule.read().constants.get(&*constant.read_value()) == Some(&value)).to_string()
        };
        let take = move |_| {
            let key = format!("{}.{}", key.get_untracked(), constant.get_value());
            fault.try_set(settings.set(&key, value).err());
        };
        let score = score.map_or("no score".into(), |score| score.to_string());
        view! { <li><button aria-pressed=is_present title="Take this value" on:click=take><span>{format!("{} = {}", constant.get_value(), exact(value))}</span> " " <strong>{score}</strong></button></li> }
    };

    view! {
        <textarea
            class="expression"
            rows="1"
            spellcheck="false"
            autocapitalize="off"
            placeholder="constants, as in gain = 2"
            aria-label=label
            aria-invalid=move || typing.is_wrong()
            prop:value=move || typing.text()
            on:focus=move |_| typing.focus()
            on:input=move |event| typing.write(event_target_value(&event), None)
            on:keydown=move |event| _ = typing.take_key(&event, true)
            on:blur=move |_| typing.leave(|| {})
        ></textarea>
        <Fault fault=typing.fault() />
        <p class="baseline-actions"><For each=constants key=String::clone children=button /></p>
        <ul class="baseline-sweep tabs" aria-label="Score at each value"><For each=move || tried.get() key=|(value, _)| value.to_bits() children=result /></ul>
        <Fault fault />
    }
}

fn values_around(present: f64) -> [f64; 9] {
    FACTORS.map(|factor| match present {
        0.0 => rounded(factor - 1.0, 2),
        _ if factor == 1.0 => present,
        _ => rounded(factor * present, 2),
    })
}

/// `text` is as in `gain = 2, offset = 0.5`.
fn with_constants(mut experiment: Experiment, name: &str, text: &str) -> Result<Experiment> {
    let written = format!("{{ {} }}", text.replace('−', "-")).parse::<Value>().map_err(|_| {
        Error::new("constants need a name and a number each")
            .with_help("write them as in `gain = 2, offset = 0.5`")
    })?;
    experiment.baseline.entry(name.into()).or_default().constants.clear();
    experiment.with(&format!("baseline.{name}.constants"), written)
}
