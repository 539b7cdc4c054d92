//! The figures of training.

use leptos::prelude::*;
use rollick_core::message::Event;
use rollick_core::number::{compact, grouped};

use super::speed::Speedometer;
use crate::state::{Engine, Phase, Session, Settings, Training};

/// Steps, and under them the speed and the time left, or else the adapter. `data-steps` is a promise to outside scripts.
#[component]
pub(super) fn Status() -> impl IntoView {
    let (engine, session) = (Engine::get(), Session::get());
    let (training, settings) = (Training::get(), Settings::get());
    let meter = StoredValue::new(Speedometer::default());
    training.on_start(move || meter.set_value(Speedometer::default()));
    session.on_event(move |event| {
        if let Event::Progress(progress) = event {
            meter.write_value().note(js_sys::Date::now() / 1000.0, progress.steps());
        }
    });
    let steps = move || session.steps();
    let counter =
        move || format!("{} steps", grouped(if engine.is_loading() { 0 } else { steps() }));
    let speed = Memo::new(move |_| {
        session.history.track();
        meter.read_value().steps_per_second().filter(|_| training.is_on())
    });
    let rate = move || {
        let all_runs = speed.get()? * f64::from(settings.experiment.read().seeds);
        Some(format!("{} steps/s", compact(all_runs)))
    };
    let left = move || {
        let last = session.history.read().steps_in_the_end(&settings.experiment.read());
        Some(time_left(last.saturating_sub(steps()), speed.get()?))
    };
    let adapter = move || engine.adapter.read().as_ref().map(|adapter| adapter.name.clone());
    let activity = move || match (&*engine.phase.read(), rate().zip(left())) {
        (Phase::Compiling { total: 0, .. }, _) => Some("Compiling…".into()),
        (Phase::Compiling { done, total }, _) => Some(format!("Compiling {done} of {total}…")),
        (_, Some((rate, left))) => Some(format!("{rate} · {left}")),
        _ => adapter(),
    };

    view! {
        <p class="status">
            <strong data-steps=steps>{counter}</strong>
            <span title=adapter>{activity}</span>
        </p>
    }
}

fn time_left(steps: u64, steps_per_second: f64) -> String {
    match (steps as f64 / steps_per_second).ceil() {
        _ if steps == 0 => "until you pause".into(),
        seconds @ ..100.0 => format!("{seconds} s left"),
        seconds @ ..6_000.0 => format!("{:.0} min left", seconds / 60.0),
        seconds => format!("{} h left", compact(seconds / 3_600.0)),
    }
}
