//! Downloads of the run, in Rollick's formats and in other tools'.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::message::{Export, Footage, OtherPolicy, View, Viewed, Weights};
use rollick_core::number::compact;
use rollick_core::{Error, Result};

use crate::setup::Fault;
use crate::store::{Replaying, Showing, Store};
use crate::{exporter, files};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Run,
    Experiment,
    Onnx,
    Metrics,
    TensorBoard,
    Chart,
    Gif,
    Steps,
}

/// Each with its name, what it holds and the end of its file's name.
const KINDS: [(Kind, &str, &str, &str); 8] = [
    (
        Kind::Run,
        "Run file",
        "Everything, to replay or resume here or with the rollick command",
        ".rollick",
    ),
    (
        Kind::Experiment,
        "Experiment",
        "Its settings and edits as TOML, without answers or demonstrations",
        ".toml",
    ),
    (Kind::Onnx, "Policy", "As ONNX, from raw observations to actions", ".onnx"),
    (Kind::Metrics, "Metrics", "As CSV, with a row for each update and evaluation", "-metrics.csv"),
    (
        Kind::TensorBoard,
        "TensorBoard",
        "The metrics as event files, in a ZIP archive",
        "-tensorboard.zip",
    ),
    (Kind::Chart, "Chart", "The curves, as PNG", ".png"),
    (Kind::Gif, "Episode", "As GIF: the one being replayed, or else a typical one", ".gif"),
    (Kind::Steps, "Steps", "That episode as CSV, with a row for each step", "-steps.csv"),
];

#[component]
pub(super) fn Exports() -> impl IntoView {
    let store = Store::get();
    let (busy, fault) = (RwSignal::new(None), RwSignal::new(None));
    let row = move |(kind, name, holds, ending): (
        Kind,
        &'static str,
        &'static str,
        &'static str,
    )| {
        let start = move |_| {
            busy.set(Some(kind));
            spawn_local(async move {
                let saved = async {
                    let (file, name) = (make(store, kind).await?, store.run_name().await);
                    match kind {
                        Kind::Run => {
                            store.download_kept(&store.open_entry().id(), &name, &file).await
                        }
                        _ => files::download(&name, ending, &file).await.map(drop),
                    }
                };
                fault.try_set(saved.await.err());
                busy.try_set(None);
            });
        };
        let lacks_run = move || store.running.read().is_none() || store.is_halted();
        let is_off = move || busy.read().is_some() || kind != Kind::Experiment && lacks_run();
        let holds = move || match whose(store, kind).filter(|_| !lacks_run()) {
            Some(policy) => format!("{holds}. The policy is {policy}"),
            None => holds.into(),
        };
        view! {
            <li>
                <div><strong>{name}</strong> <p class="muted">{holds}</p></div>
                <button class="small" aria-label=format!("Download: {name}") disabled=is_off on:click=start>
                    {move || if busy.get() == Some(kind) { "Working…" } else { "Download" }}
                </button>
            </li>
        }
    };

    view! { <ul class="rows">{KINDS.map(row)}</ul> <Fault fault /> }
}

/// The entry of the gallery whose trained agents are on the stage, if any are.
fn guests(store: Store) -> Option<&'static str> {
    store.guests().filter(|_| store.showing.get() == Showing::Swarm)
}

/// The age of the policy that is being replayed, in updates.
fn checkpoint(store: Store) -> Option<u32> {
    store.kept_age(store.replaying()?.age)
}

/// Which policy an export is of, if it is of one.
fn whose(store: Store, kind: Kind) -> Option<String> {
    let history = store.history.read();
    let steps = checkpoint(store).map_or(history.now, |age| history.after(age)).steps;
    Some(match kind {
        Kind::Onnx if guests(store).is_some() => "the one that was trained beforehand".into(),
        Kind::Onnx | Kind::Gif if steps == 0 => "untrained".into(),
        Kind::Onnx | Kind::Gif => format!("the one after {} steps", compact(steps as f64)),
        _ => return None,
    })
}

/// Those of the policy on the stage, unless that is the latest.
async fn other_weights(store: Store) -> Result<Option<Weights>> {
    let policy = match untrack(|| (guests(store), checkpoint(store))) {
        (Some(id), _) => {
            let weights = files::fetch_bytes(&format!("gallery/{id}.safetensors")).await?;
            OtherPolicy::Guests(weights.into())
        }
        (None, Some(age)) => OtherPolicy::Checkpoint(age),
        (None, None) => return Ok(None),
    };
    match store.viewed(View::Weights(policy)).await {
        Some(Viewed::Weights(weights)) => Ok(Some(weights)),
        Some(Viewed::Refused(error)) => Err(error),
        _ => Err(halted()),
    }
}

async fn make(store: Store, kind: Kind) -> Result<Vec<u8>> {
    let file = async || Result::Ok(store.save().await.ok_or_else(halted)?.file.clone());
    let request = match kind {
        Kind::Run => return Ok(file().await?.into_vec()),
        Kind::Experiment => {
            return Ok(untrack(|| store.with_sweep(store.record())).to_toml().into());
        }
        Kind::Onnx => {
            let (run, weights) = (store.run.get_untracked(), other_weights(store).await?);
            Export::Onnx { file: file().await?, run, weights }
        }
        Kind::Metrics => Export::Metrics(file().await?),
        Kind::TensorBoard => Export::TensorBoard(file().await?),
        Kind::Chart => Export::Chart(file().await?),
        Kind::Gif => Export::Gif(film(store).await?),
        Kind::Steps => Export::Steps(film(store).await?),
    };
    exporter::file(request).await
}

async fn film(store: Store) -> Result<Footage> {
    let running = store.running.get_untracked().ok_or_else(halted)?;
    let typical = store
        .history
        .read_untracked()
        .latest(store.run.get_untracked())
        .map(|latest| latest.typical.id);
    let view = match untrack(|| store.replaying()) {
        Some(Replaying { start, age }) => View::Replay { checkpoint: store.kept_age(age), start },
        None => View::Replay { checkpoint: None, start: typical.unwrap_or_default() },
    };
    match store.viewed(view).await {
        Some(Viewed::Replay(replay)) => Ok(Footage {
            experiment: running.current.into(),
            world: running.world,
            steps: replay.steps,
        }),
        Some(Viewed::Refused(error)) => Err(error),
        _ => Err(halted()),
    }
}

fn halted() -> Error {
    Error::new("the engine has stopped")
}
