//! How long a job is likely to take, and how far it has come.

use leptos::prelude::*;
use rollick_core::client::{Activity, Job};
use rollick_core::number::{compact, counted};

use super::controls::{button, fault};
use crate::state::{Session, Settings, Training};
use crate::study::state::{Source, Study};

/// A job that is ready to start.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Size {
    pub(super) runs: u32,
    /// Over all runs.
    pub(super) steps: f64,
}

/// Nothing is known to the second, so it is rounded.
fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{:.0} s", seconds.max(1.0)),
        ..90.0 => format!("{:.0} s", (seconds / 5.0).round() * 5.0),
        ..5_400.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{} h", compact((seconds / 360.0).round() / 10.0)),
    }
}

/// The button that starts a job, beside its size and likely time. With `is_wanted`, the user has set it up,
/// so the adapter is timed unasked if nothing is known of it.
pub(super) fn starter(
    name: &'static str,
    size: Memo<Option<Size>>,
    is_wanted: Signal<bool>,
    start: Callback<()>,
) -> AnyView {
    let (session, settings, study) = (Session::get(), Settings::get(), Study::get());
    let speed = Memo::new(move |_| {
        study.activity.track();
        study.pace.best(&settings.experiment.read(), &session.history.read())
    });
    let is_on_trial = move || study.pace.is_on_trial();
    let can_start = Signal::derive(move || size.read().is_some() && study.can_start());
    let measure = move || {
        if let Some(size) = size.get_untracked().filter(|_| can_start.get_untracked()) {
            study.pace.measure(settings.experiment.get_untracked(), size.runs);
        }
    };
    Effect::new(move |has_tried: Option<bool>| {
        let tries = has_tried != Some(true)
            && can_start.get()
            && is_wanted.get()
            && speed.read().is_none()
            && !settings.experiment.read().is_heavy();
        if tries {
            measure();
        }
        tries || has_tried == Some(true)
    });
    let estimate = move || {
        let Size { runs, steps } = size.get()?;
        let time = match speed.get().map(|(speed, source)| (duration(steps / speed), source)) {
            _ if is_on_trial() => "Timing this adapter…".into(),
            None => "The time is not known yet.".into(),
            Some((time, Source::OwnRun)) => {
                format!("A rough guess from your own run: {time}, and more for compiling.")
            }
            Some((time, Source::Trial)) => {
                format!("About {time}, and more for evaluations and compiling.")
            }
            Some((time, Source::Job)) => format!("About {time}, at the speed last seen."),
        };
        let rest = format!(", {} steps in all. {time} ", compact(steps));
        Some(view! { <strong>{counted(runs as usize, "run")}</strong> {rest} })
    };
    let offer = move || {
        let is_rough = speed.get().is_none_or(|(_, source)| source == Source::OwnRun);
        let button =
            view! { <button class="link" on:click=move |_| measure()>"Measure it"</button> };
        (is_rough && can_start.get() && !is_on_trial()).then_some(button)
    };

    view! { <div class="bar bar-start">{button("primary", name.into(), can_start, start)} <p class="grows study-estimate">{estimate} {offer}</p></div> }.into_any()
}

/// Why the job could not start or go on.
pub(super) fn job_fault(job: Job) -> AnyView {
    let study = Study::get();
    fault(Signal::derive(move || study.fault.get().filter(|_| study.job.get() == job)))
}

/// A bar, and the one button that stops the job and lets it go on.
pub(super) fn progress(job: Job, is_finished: Signal<bool>) -> AnyView {
    let (training, study) = (Training::get(), Study::get());
    let is_own = move || study.job.get() == job;
    let activity = Memo::new(move |_| if is_own() { study.activity.get() } else { Activity::Idle });
    let steps = Memo::new(move |_| study.steps(job).unwrap_or_default());
    let share = move || {
        if is_finished.get() { 1.0 } else { steps.get()[0] as f64 / steps.get()[1].max(1) as f64 }
    };
    let state = move || match activity.get() {
        Activity::Idle if is_finished.get() => "Finished.",
        Activity::Idle => "Stopped.",
        Activity::Training if training.is_on() => "Held back until you pause your own run.",
        Activity::Training => "Training.",
        Activity::Stopping => "Stopping…",
        Activity::Saving => "Saving…",
    };
    let left = move || {
        let [steps, total] = steps.get();
        let is_timed = activity.get() == Activity::Training && !training.is_on();
        let left = study.pace.of_job().filter(|_| is_timed).map(|speed| {
            format!(", about {} left", duration(total.saturating_sub(steps) as f64 / speed))
        });
        let [steps, total] = [steps, total].map(|steps| compact(steps as f64));
        format!("{steps} of {total} steps{}", left.unwrap_or_default())
    };
    let name =
        Signal::derive(move || if activity.get() == Activity::Idle { "Go on" } else { "Stop" });
    let is_on = Signal::derive(move || {
        activity.get() == Activity::Training || study.can_start() && !is_finished.get()
    });
    let press = Callback::new(move |()| match activity.get_untracked() {
        Activity::Idle => study.resume(job),
        _ => study.stop(),
    });

    view! {
        <div class="bar bar-start study-progress" class:finished=is_finished>
            {button("small", name, is_on, press)}
            <progress aria-label="Share of the steps taken" max="1" value=share />
            <span role="status">{state}</span>
            <span class="muted figures">{left}</span>
        </div>
    }
    .into_any()
}
