//! What the log says that the policy is worth. It is asked for, since a fit takes a while.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::dataset::Estimate;
use rollick_core::message::{Estimating, Event, Fit, View, Viewed};
use rollick_core::number::{counted, significant};
use rollick_core::{Error, Experiment, Result};

use crate::state::{Autosave, Engine, Session, halted};
use crate::ui::{Fault, coded, explained, is_first_click};

const MOST_STEPS: u32 = 10_000_000;

/// An estimate, with the policy and the reward that it is of.
struct Made {
    estimate: Estimate,
    run: u32,
    updates: u32,
    settings: Experiment,
    /// The policy's score, if there is a world.
    score: Option<f32>,
}

#[component]
pub(super) fn Estimator() -> impl IntoView {
    let (session, autosave, engine) = (Session::get(), Autosave::get(), Engine::get());
    let (made, fault) = (RwSignal::new(None::<Made>), RwSignal::new(None));
    // The share of the fit that is done, while there is one.
    let progress = RwSignal::new(None::<f64>);
    // Only the latest fit goes on.
    let (fits, steps) = (StoredValue::new(0), StoredValue::new(String::new()));
    let stop = move || {
        *fits.write_value() += 1;
        progress.set(None);
    };
    session.on_event(move |event| {
        if matches!(event, Event::Loaded { .. } | Event::Rewound { .. }) {
            stop();
            made.set(None);
            fault.set(None);
        }
    });
    engine.on_halt(stop);

    let fit = async move |number: u32, steps: Result<Option<u32>>| {
        let mut restart = Some(Fit { log: None, steps: steps? });
        // The estimate would be out of date before it was made.
        autosave.flush().await;
        let (run, updates) =
            (session.run.get_untracked(), session.history.read_untracked().now.updates);
        let settings = session.settings.get_untracked().ok_or_else(halted)?;
        while fits.try_get_value() == Some(number) {
            match session.viewed(View::Estimate { restart: restart.take() }).await? {
                _ if fits.try_get_value() != Some(number) => {}
                Viewed::Estimate(Estimating::Fitting { done, total }) => {
                    progress.set(Some(f64::from(done) / f64::from(total)))
                }
                Viewed::Estimate(Estimating::Done(estimate)) => {
                    let history = session.history.read_untracked();
                    let evaluation = history.latest(run).filter(|it| it.best.id.updates == updates);
                    let score = evaluation.map(|it| it.mean.score);
                    made.set(Some(Made { estimate, run, updates, settings, score }));
                    break;
                }
                _ => return Err(halted()),
            }
        }
        Result::Ok(())
    };
    let press = move |event: leptos::ev::MouseEvent| {
        if !is_first_click(&event) {
            return;
        }
        let was_fitting = progress.read_untracked().is_some();
        stop();
        if !was_fitting {
            let (number, steps) = (fits.get_value(), read_steps(&steps.read_value()));
            progress.set(Some(0.0));
            fault.set(None);
            spawn_local(async move {
                let outcome = fit(number, steps).await;
                if fits.try_get_value() == Some(number) {
                    fault.set(outcome.err());
                    stop();
                }
            });
        }
    };
    let is_idle = move || progress.read().is_none();
    let is_off = move || !session.is_loaded() || engine.is_loading() || engine.is_halted();
    let is_outdated = Memo::new(move |_| {
        let (made, now) = (made.read(), session.settings.read());
        let (Some(made), Some(now)) = (made.as_ref(), now.as_ref()) else { return false };
        let then = &made.settings;
        (made.run, made.updates) != (session.run.get(), session.history.read().now.updates)
            || (&then.reward, &then.end, then.learner.gamma)
                != (&now.reward, &now.end, now.learner.gamma)
            || then.env.params != now.env.params
    });
    let result = move || {
        let made = made.read();
        Some(report(made.as_ref().filter(|_| !is_off())?, is_outdated.get()))
    };

    view! {
        <div class="bar bar-start">
            <button class="small" disabled=is_off on:click=press>{move || if is_idle() { "Estimate its value" } else { "Stop" }}</button>
            <progress class="grows" aria-label="Fit" hidden=is_idle max="1" value=move || progress.get().unwrap_or(0.0) />
            <label class="check" hidden=move || !is_idle()>"in" <input class="number" aria-label="Steps of the fit" inputmode="numeric" placeholder="usual" on:input=move |event| steps.set_value(event_target_value(&event)) /> "steps"</label>
        </div>
        <Fault fault />
        <div role="status">{result}</div>
    }
}

fn read_steps(text: &str) -> Result<Option<u32>> {
    match text.trim().parse() {
        _ if text.trim().is_empty() => Ok(None),
        Ok(steps @ 1..=MOST_STEPS) => Ok(Some(steps)),
        _ => Err(Error::new("the steps of a fit must be a whole number from 1 to 10,000,000")),
    }
}

/// An estimate that the log cannot support has no figure among the others.
fn report(Made { estimate, score, .. }: &Made, is_outdated: bool) -> AnyView {
    let names =
        ["Estimated return", "The log's own return", "States where it strays", "Action gap"];
    let mut figures = Vec::from_iter(names.into_iter().zip(estimate.figures()));
    let mut remarks = vec![format!(
        "Both returns are discounted, at gamma {}, and rest on {}.",
        estimate.gamma,
        counted(estimate.episodes as usize, "episode")
    )];
    remarks.extend(estimate.is_supported().then(|| "The brackets hold a 95% interval.".into()));
    if let Some(score) = score {
        figures.insert(2, ("True score in the world", significant(f64::from(*score), 3)));
        remarks.push("The score is not discounted, so the estimate need not match it.".into());
    }
    remarks.extend(estimate.remarks.iter().cloned());
    let warning = |text: String| view! { <p class="warning">{coded(&text)}</p> };
    let outdated = "Out of date: the policy or the reward has changed since.";
    let doubts = format!("The log cannot support an estimate. {}", estimate.doubts.join(" "));
    let warnings = [(is_outdated, outdated.into()), (!estimate.is_supported(), doubts)];
    let warnings =
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| warning(text));
    let figure =
        |(name, value): (&str, String)| view! { <dt>{explained(name)}</dt> <dd>{value}</dd> };

    view! {
        {warnings.collect_view()}
        <dl class=if is_outdated { "figures muted" } else { "figures" }>{figures.into_iter().map(figure).collect_view()}</dl>
        <p class="help">{explained(&remarks.join(" "))}</p>
    }
    .into_any()
}
