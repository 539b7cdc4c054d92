//! How far teammates share their rewards.

use leptos::prelude::*;

use crate::games::has_setting;
use crate::state::Settings;
use crate::ui::{Fault, explained};

const KEY: &str = "agents.sharing";

/// It is shown only where a team has several agents.
#[component]
pub(super) fn Sharing() -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    // Shown while the slider is held; the edit is made on release.
    let dragged = RwSignal::new(None);
    let sharing = move || dragged.get().unwrap_or(settings.experiment.read().sharing());
    let drag = move |event| dragged.set(event_target_value(&event).parse::<f64>().ok());
    let release = move |event| {
        fault.set(settings.set(KEY, event_target_value(&event)).err());
        dragged.set(None);
    };
    let in_words = move || format!("{:.0}% shared", 100.0 * sharing());

    view! {
        <Show when=move || has_setting(&settings.experiment.read(), KEY)>
            <div class="row">
                <h3>"Sharing"</h3>
                <span class="muted figures">{in_words}</span>
                <p class="weight muted">
                    "selfish"
                    <input type="range" aria-label="Sharing" aria-valuetext=in_words min="0" max="1" step="0.05" prop:value=sharing on:input=drag on:change=release />
                    "shared"
                </p>
                <Fault fault />
                <p class="help">{explained("A selfish agent is paid its own reward, and one that shares is paid its team's mean.")}</p>
            </div>
        </Show>
    }
}
