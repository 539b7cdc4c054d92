//! Times this adapter, for a report that can be pasted anywhere.

use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::Timing;
use rollick_core::number::{grouped, significant};
use rollick_core::{Adapter, workloads};

use crate::dialog::{self, Modal};
use crate::files;
use crate::store::{Benchmarking, Store};

/// A small button, and its dialog.
#[component]
pub(super) fn Benchmark() -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    view! {
        <button class="link" aria-haspopup="dialog" on:click=move |_| dialog::open(dialog)>"Benchmark"</button>
        <Modal dialog title="Benchmark"><Trial /></Modal>
    }
}

#[component]
fn Trial() -> impl IntoView {
    let (store, outcome) = (Store::get(), RwSignal::new(""));
    let is_running = move || *store.benchmarking.read() == Benchmarking::Running;
    let text = Memo::new(move |_| match (&*store.benchmarking.read(), &*store.adapter.read()) {
        (Benchmarking::Done(timing), Some(adapter)) => Some(report(adapter, timing)),
        _ => None,
    });
    let status = move || match &*store.benchmarking.read() {
        _ if store.is_halted() => "The engine is not running.".into(),
        Benchmarking::Running => {
            "Timing. This takes about 5 seconds, or a minute without a GPU.".into()
        }
        Benchmarking::Refused(reason) => reason.clone(),
        _ => outcome.get().to_string(),
    };
    let start = move |_| {
        outcome.set("");
        store.benchmark();
    };
    let copy = move |_| {
        let text = text.get_untracked().unwrap_or_default();
        spawn_local(async move {
            outcome.try_set(files::copy(&text).await);
        });
    };
    let can_start = move || store.adapter.read().is_some() && !store.is_halted() && !is_running();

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
