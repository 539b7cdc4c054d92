//! Times this adapter, for a report that can be pasted anywhere.

use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::Timing;
use rollick_core::number::{grouped, significant};
use rollick_core::{Adapter, Result, workloads};

use crate::browser::files;
use crate::state::Engine;
use crate::ui::Modal;

#[derive(Clone)]
enum State {
    Idle,
    Running,
    Done(Result<Timing>),
}

/// A benchmark goes on while the dialog is closed.
#[component]
pub(super) fn Benchmark(dialog: NodeRef<Dialog>) -> impl IntoView {
    let state = RwSignal::new(State::Idle);
    view! { <Modal dialog title="Benchmark"><Trial state /></Modal> }
}

#[component]
fn Trial(state: RwSignal<State>) -> impl IntoView {
    let (engine, outcome) = (Engine::get(), RwSignal::new(""));
    let text = Memo::new(move |_| match (state.get(), &*engine.adapter.read()) {
        (State::Done(Ok(timing)), Some(adapter)) => Some(report(adapter, &timing)),
        _ => None,
    });
    let status = move || match state.get() {
        _ if engine.is_halted() => "The engine is not running.".into(),
        State::Running => "Timing. This takes about 5 seconds, or a minute without a GPU.".into(),
        State::Done(Err(error)) => error.to_string(),
        _ => outcome.get().to_string(),
    };
    let start = move |_| {
        outcome.set("");
        state.set(State::Running);
        let timing = engine.benchmark(workloads::MATCHED.experiment(&[]).expect("it is tested"));
        spawn_local(
            async move { _ = state.try_set(timing.await.map_or(State::Idle, State::Done)) },
        );
    };
    let copy = move |_| files::copy(text.get_untracked().unwrap_or_default(), outcome);
    let is_running = move || matches!(state.get(), State::Running);
    let can_start = move || engine.adapter.read().is_some() && !engine.is_halted() && !is_running();

    view! {
        <p class="muted">
            "Trains 4,096 CartPoles with two hidden layers of 64, as " <code>"rollick bench"</code>
            " does. Your own run waits, and stays as it is. Nothing is uploaded."
        </p>
        {move || text.get().map(|text| view! { <pre class="report">{text}</pre> })}
        <div class="bar bar-start">
            <button aria-disabled=move || (!can_start()).to_string() on:click=move |click| if can_start() { start(click) }>"Time this GPU"</button>
            <Show when=move || text.read().is_some()><button on:click=copy>"Copy"</button></Show>
        </div>
        <p role="status">{status}</p>
    }
}

fn report(adapter: &Adapter, timing: &Timing) -> String {
    let Adapter { name, backend, driver, software } = adapter;
    let details = [backend.as_str(), driver, if *software { "software" } else { "" }];
    let details: Vec<_> = details.into_iter().filter(|detail| !detail.is_empty()).collect();
    format!(
        "Rollick {}, {}\n{} steps/s, {} GFLOP/s, {:.1} s compiling\nAdapter: {name} ({})\nBrowser: {}",
        env!("CARGO_PKG_VERSION"),
        workloads::MATCHED.id,
        grouped(timing.steps_per_second as u64),
        significant(timing.gflops, 3),
        timing.compile_seconds,
        details.join(", "),
        window().navigator().user_agent().unwrap_or_default(),
    )
}
