//! Where the log comes from: a file, or a player in the world.

use leptos::prelude::*;

use super::fields::some_of;
use crate::logs::LogFiles;
use crate::state::Settings;
use crate::ui::{Card, Fault, coded};

#[component]
pub(super) fn LogCard() -> impl IntoView {
    let (settings, files, fault) = (Settings::get(), LogFiles::get(), RwSignal::new(None));
    let lacks_file = move || settings.experiment.read().data.file.is_empty();
    let origin = move || {
        let experiment = settings.experiment.read();
        coded(&match experiment.data.file_name() {
            "" if experiment.has_log() => {
                "The player records it in this world, before training.".into()
            }
            "" => "With a log, a share of each minibatch comes from that.".into(),
            file => format!("It is read from `{file}`, which stays on your computer."),
        })
    };
    let needs_file = move || lacks_file() || settings.environment.read().logged;
    let remove = move |_| fault.set(settings.set("data", false).err());

    view! {
        <Card title="Log" note="steps to learn from">
            <p class="help">{origin}</p>
            <div class="bar bar-start">
                <button class="small" on:click=move |_| files.pick()>"Choose a CSV log…"</button>
                <button class="small" hidden=lacks_file on:click=move |_| files.reopen()>"Change the columns…"</button>
                <button class="small" hidden=needs_file on:click=remove>"Leave out the file"</button>
            </div>
            <Fault fault />
            {some_of("data", |_| true)}
        </Card>
    }
}
