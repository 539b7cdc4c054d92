//! What a run's policy begins as, and the run file that gives it.

use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::Beginning::{self, Demonstrations, Policy, Scratch};
use rollick_core::number::{compact, counted, significant};
use rollick_core::run_file::file_stem;
use rollick_core::{Error, Result};
use web_sys::{File, HtmlSelectElement};

use super::entry::Entry;
use super::fields::some_of;
use crate::browser::exporter;
use crate::browser::files::{self, Contents};
use crate::browser::shelf::{self, Kept};
use crate::state::{Library, Settings};
use crate::ui::{Card, Fault, explained, menu, take_file};

const BEGINNINGS: [(Beginning, &str); 3] =
    [(Scratch, "Random weights"), (Demonstrations, "Demonstrations"), (Policy, "A saved policy")];

/// A choice that needs a run file changes nothing until it has one.
#[component]
pub(super) fn StartCard() -> impl IntoView {
    let (settings, fault) = (Settings::get(), RwSignal::new(None));
    let start = Memo::new(move |_| settings.experiment.read().start.clone());
    let chosen = RwSignal::new(start.read_untracked().from);
    let follow = move |from: &Beginning| {
        chosen.set(*from);
        fault.set(None);
    };
    Effect::watch(move || start.read().from, move |from, _, _| follow(from), false);

    let choose = move |from| {
        follow(&from);
        if from == Scratch
            || from == Demonstrations && untrack(|| settings.demonstration_count()) > 0
        {
            fault.set(settings.start_from(settings.with_start(from, 0)).err());
        }
    };

    let is_met =
        move || chosen.get() == start.read().from && !settings.experiment.read().lacks_start();
    let standing = move || {
        match (chosen.get(), is_met()) {
        (Scratch, _) => "The agents learn from nothing.".into(),
        (Demonstrations, true) => format!(
            "Behaviour cloning copies {} before training. Those of another run would replace them.",
            counted(settings.demonstration_count(), "demonstration")
        ),
        (Demonstrations, false) if settings.experiment.read().lacks_start() => {
            "Take those of a run, or start from random weights and record some.".into()
        }
        (Demonstrations, false) if settings.environment.read().logged => {
            "Take those of another run. With a log alone, none can be recorded.".into()
        }
        (Demonstrations, false) if settings.environment.read().agents.is_some() => {
            "Take those of another run. The page records none of a game.".into()
        }
        (Demonstrations, false) => {
            "Take those of another run, or record some in “Drive it yourself” and press “Start from them”.".into()
        }
        (Policy, true) => match &*start.read().file {
            "" => "The run holds a copy of the policy that it starts from.".into(),
            file => format!("The run holds a copy of a policy from “{file}”."),
        },
        (Policy, false) => "Nothing changes until you choose a run in this world, with networks of the same size.".into(),
    }
    };

    view! {
        <Card title="Start" note="what the policy begins as">
            <div class="row">
                <h3>"from " <span class="badge">"restarts"</span></h3>
                {menu("Start from", BEGINNINGS, move || chosen.get(), choose)}
                <p class="help">{move || explained(&standing())}</p>
            </div>
            <Show when=move || chosen.get() != Scratch><Sources chosen fault /></Show>
            <Fault fault />
            <Show when=move || is_met() && chosen.get() == Demonstrations>{some_of("start", |key| key.starts_with("cloning"))}</Show>
        </Card>
    }
}

enum Source {
    Kept(Kept),
    File(File),
}

impl Source {
    /// Starts from the file's demonstrations, or from the policy of one of its runs.
    async fn start(self, settings: Settings, from: Beginning, run: u32) -> Result<()> {
        let (name, file) = self.read().await?;
        let found = exporter::start(settings.with_start(from, run), file).await?;
        // The experiment may have changed while the file was read.
        let mut wanted = settings.with_start(from, run);
        match from {
            Policy => (wanted.teaching.policy, wanted.start.file) = (found.policy, name),
            _ => wanted.teaching.demonstrations = found.demonstrations,
        }
        settings.start_from(wanted)
    }

    /// Returns its name as a file, and its bytes.
    async fn read(self) -> Result<(String, Vec<u8>)> {
        match self {
            Self::Kept(kept) => {
                Ok((file_stem(&kept.name()) + ".rollick", shelf::read(&kept.id).await?))
            }
            Self::File(file) => match files::read(&file.name(), &file).await? {
                Contents::Run(bytes) => Ok((file.name(), bytes)),
                _ => Err(Error::new(format!("`{}` is not a run file", file.name()))),
            },
        }
    }
}

/// The kept runs, and any run file.
#[component]
fn Sources(chosen: RwSignal<Beginning>, fault: RwSignal<Option<Error>>) -> impl IntoView {
    let (picker, is_reading) = (NodeRef::<Input>::new(), RwSignal::new(false));
    let (settings, all, run) = (Settings::get(), Library::get().list(drop), RwSignal::new(0));
    let take = move |source: Source| {
        let from = chosen.get_untracked();
        let run = if from == Policy { run.get_untracked() } else { 0 };
        is_reading.set(true);
        spawn_local(async move {
            fault.try_set(source.start(settings, from, run).await.err());
            is_reading.try_set(false);
        });
    };
    // The menu is emptied, so that the same can be chosen again after a refusal.
    let take_kept = move |event| {
        let menu = event_target::<HtmlSelectElement>(&event);
        let kept = all.read_untracked().iter().find(|kept| kept.id == menu.value()).cloned();
        menu.set_value("");
        kept.map(Source::Kept).into_iter().for_each(take);
    };
    let take_file = move |event| take_file(&event).map(Source::File).into_iter().for_each(take);
    let pick = move |_| picker.get_untracked().iter().for_each(|picker| picker.click());
    let option = |kept: Kept| {
        let score =
            kept.label.score.map(|score| format!(", score {}", significant(score.into(), 3)));
        let steps = compact(kept.label.steps as f64);
        let text = format!("{}: {steps} steps{}", kept.name(), score.unwrap_or_default());
        view! { <option value=kept.id>{text}</option> }
    };
    let set_run = move |text: String| {
        let number = text.trim().parse().map_err(|_| Error::new("a run is a whole number, from 0"));
        number.map(|number| run.set(number))
    };

    view! {
        <Show when=move || chosen.get() == Policy>
            <div class="row">
                <h3>"run"</h3>
                <Entry class="number" label="Run of the file" key="start.run" value=Memo::new(move |_| run.get().to_string()) apply=set_run />
                <p class="help">"Which run gives the policy, counted from 0, if the one that you choose next has several seeds."</p>
            </div>
        </Show>
        <div class="bar">
            <select class="small grows" aria-label="Kept run to start from" disabled=is_reading on:change=take_kept>
                <option value="">"A kept run…"</option>
                {move || all.get().into_iter().map(option).collect_view()}
            </select>
            <button class="small" disabled=is_reading on:click=pick>"A run file…"</button>
            <input type="file" hidden accept=".rollick" node_ref=picker on:change=take_file />
        </div>
    }
}
