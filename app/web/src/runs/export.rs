//! Downloads of the run, in Rollick's formats and in other tools'.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::Result;
use rollick_core::figure::Format;
use rollick_core::message::{Export, Footage, OtherPolicy, PolicyFormat, View, Viewed, Weights};
use rollick_core::number::compact;

use crate::browser::{exporter, files};
use crate::stage::StageState;
use crate::state::{Autosave, Engine, Library, Running, Session, Settings, halted};
use crate::study::SweepForm;
use crate::ui::Fault;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Run,
    Experiment,
    Policy(PolicyFormat),
    Metrics,
    TensorBoard,
    Chart(Format),
    Gif,
    Steps,
}

/// An export has its name, what it holds and the end of its file's name.
type Offer = (Kind, &'static str, &'static str, &'static str);

const KINDS: [Offer; 11] = [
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
    (
        Kind::Policy(PolicyFormat::Onnx),
        "Policy",
        "As ONNX, from raw observations to actions",
        ".onnx",
    ),
    (Kind::Policy(PolicyFormat::C), "C header", "The same, as C99 for a microcontroller", ".h"),
    (Kind::Metrics, "Metrics", "As CSV, with a row for each update and evaluation", "-metrics.csv"),
    (
        Kind::TensorBoard,
        "TensorBoard",
        "The metrics as event files, in a ZIP archive",
        "-tensorboard.zip",
    ),
    (Kind::Chart(Format::Png), "Chart", "The curves, as PNG", ".png"),
    (Kind::Chart(Format::Svg), "Chart as SVG", "The curves, with text that can be edited", ".svg"),
    (Kind::Chart(Format::Pdf), "Chart as PDF", "The curves, with their fonts, for a paper", ".pdf"),
    (Kind::Gif, "Episode", "As GIF: the one being replayed, or else a typical one", ".gif"),
    (Kind::Steps, "Steps", "That episode as CSV, with a row for each step", "-steps.csv"),
];

#[component]
pub(crate) fn Exports() -> impl IntoView {
    let (engine, session, autosave) = (Engine::get(), Session::get(), Autosave::get());
    let (settings, sweep, stage) = (Settings::get(), SweepForm::get(), StageState::get());
    let (library, run) = (Library::get(), OpenRun { session, autosave, settings, sweep, stage });
    let (busy, fault) = (RwSignal::new(None), RwSignal::new(None));
    let row = move |(kind, name, holds, ending): Offer| {
        let start = move |_| {
            busy.set(Some(kind));
            spawn_local(async move {
                let saved = async {
                    let (file, name) = (run.make(kind).await?, autosave.name().await);
                    match kind {
                        Kind::Run => library.download(&autosave.entry().id(), &name, &file).await,
                        _ => files::download(&name, ending, &file).await.map(drop),
                    }
                };
                fault.try_set(saved.await.err());
                busy.try_set(None);
            });
        };
        let lacks_run = move || !session.is_loaded() || engine.is_halted();
        let is_off = move || busy.read().is_some() || kind != Kind::Experiment && lacks_run();
        let holds = move || match run.policy_in_words(kind).filter(|_| !lacks_run()) {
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

    let can_play = settings.environment.read_untracked().can_play();
    let is_offered = |(kind, ..): &Offer| can_play || !matches!(kind, Kind::Gif | Kind::Steps);

    view! { <ul class="rows">{KINDS.into_iter().filter(is_offered).map(row).collect_view()}</ul> <Fault fault /> }
}

/// What exports are made of. The policy and the episode are those on the stage.
#[derive(Clone, Copy)]
struct OpenRun {
    session: Session,
    autosave: Autosave,
    settings: Settings,
    sweep: SweepForm,
    stage: StageState,
}

impl OpenRun {
    /// The entry of the gallery whose trained agents are on the stage, if any are.
    fn pretrained(self) -> Option<&'static str> {
        self.stage.pretrained_on_stage()
    }

    /// The age of the policy that is being replayed or played against, in updates.
    fn checkpoint(self) -> Option<u32> {
        self.session.nearest_checkpoint(self.stage.age_on_stage()?)
    }

    /// Which policy an export is of, if it is of one.
    fn policy_in_words(self, kind: Kind) -> Option<String> {
        let history = self.session.history.read();
        let steps = self.checkpoint().map_or(history.now, |age| history.after(age)).steps;
        Some(match kind {
            Kind::Policy(_) if self.pretrained().is_some() => {
                "the one that was trained beforehand".into()
            }
            Kind::Policy(_) | Kind::Gif if steps == 0 => "untrained".into(),
            Kind::Policy(_) | Kind::Gif => format!("the one after {} steps", compact(steps as f64)),
            _ => return None,
        })
    }

    /// The weights of the policy on the stage, unless that is the latest.
    async fn other_weights(self) -> Result<Option<Weights>> {
        let policy = match untrack(|| (self.pretrained(), self.checkpoint())) {
            (Some(id), _) => OtherPolicy::Guests(files::fetch_policy(id).await?.into()),
            (None, Some(age)) => OtherPolicy::Checkpoint(age),
            (None, None) => return Ok(None),
        };
        match self.session.viewed(View::Weights(policy)).await? {
            Viewed::Weights(weights) => Ok(Some(weights)),
            _ => Err(halted()),
        }
    }

    async fn footage(self) -> Result<Footage> {
        let Running { current, world, .. } =
            self.session.running.get_untracked().ok_or_else(halted)?;
        let (checkpoint, start) = untrack(|| {
            let start = self.stage.replaying().map(|replaying| replaying.start);
            (self.checkpoint(), start.or(self.session.typical_episode()).unwrap_or_default())
        });
        match self.session.viewed(View::Replay { checkpoint, start }).await? {
            Viewed::Replay(it) => {
                Ok(Footage { experiment: current.into(), world, steps: it.steps })
            }
            _ => Err(halted()),
        }
    }

    async fn make(self, kind: Kind) -> Result<Vec<u8>> {
        let file = async || Result::Ok(self.autosave.save().await?.file.clone());
        let request = match kind {
            Kind::Run => return Ok(file().await?.into_vec()),
            Kind::Experiment => {
                let experiment = untrack(|| self.sweep.added_to(self.settings.record()));
                return Ok(experiment.to_toml().into());
            }
            Kind::Policy(format) => {
                let (run, weights) =
                    (self.session.run.get_untracked(), self.other_weights().await?);
                Export::Policy { format, file: file().await?, run, weights }
            }
            Kind::Metrics => Export::Metrics(file().await?),
            Kind::TensorBoard => Export::TensorBoard(file().await?),
            Kind::Chart(format) => Export::Chart(file().await?, format),
            Kind::Gif => Export::Gif(self.footage().await?),
            Kind::Steps => Export::Steps(self.footage().await?),
        };
        exporter::file(request).await
    }
}
