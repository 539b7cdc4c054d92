//! What the stage says in place of its agents.

use leptos::prelude::*;

use crate::state::{Engine, Logs, Phase, Refusal, Session, Settings};

/// Says what the engine is busy with, while it is.
#[component]
pub(super) fn Waiting() -> impl IntoView {
    let (refusal, engine) = (Refusal::get(), Engine::get());
    let (session, settings) = (Session::get(), Settings::get());
    let missing = Logs::get().missing;
    move || {
        let (message, bar) = match *engine.phase.read() {
            Phase::Failed(_) | Phase::Broken(_) => ("No agents are running.", None),
            _ if session.is_held.get() && settings.experiment.read().lacks_start() => (
                "This experiment starts from demonstrations or a policy, which only a run file holds. \
                 Choose one under Start, in the Learner panel.",
                None,
            ),
            _ if session.is_held.get() && settings.experiment.read().lacks_rows() => {
                ("This experiment waits for the CSV file of its table.", None)
            }
            _ if session.is_held.get() && missing.read().is_some() => {
                ("This experiment waits for the CSV file of its log.", None)
            }
            _ if session.is_held.get() && engine.lacks_log(&settings.experiment.read().data) => {
                ("Reading the log…", None)
            }
            _ if session.is_held.get() && settings.experiment.read().is_heavy() => {
                ("This is a large experiment, so it waits until you press Train.", None)
            }
            _ if session.is_held.get() && refusal.error().is_some() => ("Nothing is loaded.", None),
            Phase::Ready => return None,
            Phase::Starting => ("Opening the GPU…", None),
            Phase::Compiling { done, total } => (
                "Compiling shaders…",
                Some(view! { <progress aria-label="Shaders compiled" value=done max=total /> }),
            ),
        };
        Some(view! { <div class="stage-waiting muted" role="status"><p>{message}</p> {bar}</div> })
    }
}
