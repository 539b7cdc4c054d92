//! Makes a log of the policy or of a baseline, to download.

use leptos::ev::Event;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Result;
use rollick_core::dataset::Dataset;
use rollick_core::experiment::{Data, Override};
use rollick_core::message::{Export, View, Viewed};
use web_sys::Element;

use crate::baseline_choice::BaselineChoice;
use crate::browser::{exporter, files};
use crate::state::{Autosave, Baselines, Session, Settings, halted};
use crate::ui::{Fault, explained};

/// The settings of `[data]` that a recording takes, with the text that each begins with.
const FIELDS: [(&str, &str); 4] =
    [("episodes", "100"), ("random_share", "0"), ("seed", "0"), ("noise", "0")];

#[component]
pub(crate) fn Record() -> impl IntoView {
    let (session, baselines, autosave) = (Session::get(), Baselines::get(), Autosave::get());
    let environment = Settings::get().environment.get_untracked();
    if environment.logged || environment.agents.is_some() {
        let why = "A log is recorded in a world of one agent. Choose one in the gallery.";
        return view! { <p class="muted">{why}</p> }.into_any();
    }
    let texts = StoredValue::new(FIELDS.map(|(_, text)| text.to_owned()));
    let (player, fault) = (RwSignal::new(None), RwSignal::new(None));
    // It counts the episodes so far, while there is a recording.
    let recorded = RwSignal::new(None);
    let note = move |event: Event| {
        let name = event_target::<Element>(&event).get_attribute("name");
        if let Some(at) = FIELDS.iter().position(|(key, _)| name.as_deref() == Some(key)) {
            texts.write_value()[at] = event_target_value(&event);
        }
    };
    let record = async move || {
        let set = |((key, _), text)| format!("data.{key}={text}").parse();
        let overrides: Result<Vec<Override>> =
            FIELDS.into_iter().zip(texts.get_value()).map(set).collect();
        let (recipe, mut log) =
            (Data::default().changed(&overrides?)?.recipe(), Dataset::default());
        let player: Option<String> = player.get_untracked();
        // Training would change the policy from one episode to the next.
        autosave.flush().await;
        while log.episodes.len() < recipe.episodes as usize {
            let first = log.episodes.len() as u32;
            // Closing the dialog ends the recording.
            if recorded.try_set(Some(first)).is_some() {
                return Ok(());
            }
            let view =
                untrack(|| baselines.playing(player.as_deref(), View::Record { recipe, first }));
            let Viewed::Record(more) = session.viewed(view).await? else { return Err(halted()) };
            log.append(more)?;
        }
        download_log(autosave, log).await
    };
    let start = move |_| {
        if recorded.write().replace(0).is_none() {
            spawn_local(async move {
                fault.try_set(record().await.err());
                recorded.try_set(None);
            });
        }
    };
    let label = move || {
        recorded.get().map_or("Record and download".into(), |count| {
            format!("Recording episode {}…", count + 1)
        })
    };
    let row = |(key, text): (&'static str, &'static str)| {
        let help = Data::FIELDS.iter().find(|field| field.key == key).map(|field| field.help());
        let name = key.replace('_', " ");
        view! { <div class="row"><h3>{name.clone()}</h3> <input class="number" name=key aria-label=name value=text /> <p class="help">{explained(&help.unwrap_or_default())}</p></div> }
    };
    let fields = &FIELDS[..FIELDS.len() - usize::from(environment.is_discrete())];

    view! {
        <p class="muted">{explained("Your latest policy, or a baseline, plays episodes for a CSV file that you can learn from. A random share of 1 needs no training.")}</p>
        <div class="record" on:input=note>{fields.iter().copied().map(row).collect_view()}</div>
        <div class="bar bar-start">
            <BaselineChoice chosen=player />
            <button class="primary" disabled=move || !session.is_loaded() on:click=start>{label}</button>
        </div>
        <Fault fault />
    }
    .into_any()
}

pub(crate) async fn download_log(autosave: Autosave, log: Dataset) -> Result<()> {
    let csv = exporter::file(Export::Csv(log)).await?;
    files::download(&autosave.name().await, "-log.csv", &csv).await.map(drop)
}
