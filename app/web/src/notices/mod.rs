//! What the user should know about the engine and the experiment.

mod webgpu;

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollick_core::Error;
use rollick_core::message::Failure;
use rollick_core::metrics::{Alert, AlertKind, EpisodeId, Hint, Stop};

use crate::store::{Phase, Store};

/// Every notice that applies, the gravest first.
#[component]
pub(crate) fn Notices() -> impl IntoView {
    let store = Store::get();
    let notices = Memo::new(move |_| current(store));
    let dismissed = RwSignal::new(Vec::new());
    // A notice that comes back later is news again.
    Effect::new(move || {
        let notices = notices.get();
        dismissed.write().retain(|notice| notices.contains(notice));
    });
    let shown = move || {
        let mut notices = notices.get();
        notices.retain(|notice| !dismissed.read().contains(notice));
        notices
    };

    view! {
        <For each=shown key=Notice::clone let:notice>
            <Banner notice dismissed />
        </For>
    }
}

#[component]
fn Banner(notice: Notice, dismissed: RwSignal<Vec<Notice>>) -> impl IntoView {
    let store = Store::get();
    let (class, role) = match notice.tone {
        Tone::Advice => ("notice", "status"),
        Tone::Fault => ("notice notice-fault", "alert"),
    };
    let offer = |offer: Offer| view! { " " <button class="link" on:click=move |_| offer.take(store)>{offer.label()}</button> };
    let Notice { headline, detail, offer: offered, .. } = notice.clone();
    let dismiss = move |_| dismissed.write().push(notice.clone());

    view! {
        <div class=class>
            <p role=role><strong>{headline}</strong> " " {detail} {offered.map(offer)}</p>
            <button class="icon" aria-label="Dismiss" title="Dismiss" on:click=dismiss>"×"</button>
        </div>
    }
}

/// Something that a notice can do for the user.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Offer {
    Watch { run: u32, start: EpisodeId },
    PayForCoins,
}

impl Offer {
    fn label(self) -> &'static str {
        match self {
            Self::Watch { .. } => "Watch an episode that shows it",
            Self::PayForCoins => "Raise it for me",
        }
    }

    fn take(self, store: Store) {
        match self {
            Self::Watch { run, start } => {
                store.run.set(run);
                store.replay(start);
            }
            Self::PayForCoins => {
                store.set("reward.coins.weight", 1.0).expect("the term is there");
                store.train();
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tone {
    Advice,
    Fault,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Notice {
    tone: Tone,
    headline: &'static str,
    detail: String,
    offer: Option<Offer>,
}

impl Notice {
    fn new(tone: Tone, headline: &'static str, detail: impl Into<String>) -> Self {
        Self { tone, headline, detail: detail.into(), offer: None }
    }
}

fn current(store: Store) -> Vec<Notice> {
    let remarks = store.remarks.read();
    let is_software = store.adapter.read().as_ref().is_some_and(|adapter| adapter.software);
    let single = [
        halted(&store.phase.read()),
        remarks.refusal.as_ref().map(refused),
        about_a_run(store, &remarks.stops, stopped),
        about_a_run(store, &remarks.alerts, alerted),
        invitation(store),
        is_software.then(slow),
    ];
    single.into_iter().flatten().chain(remarks.hints.iter().map(hinted)).collect()
}

/// For the shown run, or else the first that there is something to say about.
fn about_a_run<T>(
    store: Store,
    remarks: &BTreeMap<u32, T>,
    word: fn(u32, &T) -> Notice,
) -> Option<Notice> {
    let (&run, remark) = remarks.get_key_value(&store.run.get()).or(remarks.first_key_value())?;
    let (mut notice, experiment) = (word(run, remark), store.experiment.read());
    if experiment.seeds > 1 {
        let (seed, count, seeds) = (experiment.seed + run, remarks.len(), experiment.seeds);
        notice.detail += &format!(" That is seed {seed}; it holds for {count} of {seeds}.");
    }
    Some(notice)
}

fn halted(phase: &Phase) -> Option<Notice> {
    let reload = |cause: &str| format!("The cause: {cause}. Reload the page to start again.");
    let (headline, detail) = match phase {
        Phase::Starting | Phase::Compiling { .. } | Phase::Ready => return None,
        Phase::Failed(Failure::NoAdapter) => ("WebGPU is not available.", webgpu::advice()),
        Phase::Failed(Failure::WrongAnswer(what)) => (
            "This GPU computes wrongly.",
            format!(
                "It gave a wrong answer for {what}, so nothing is trained on it. Update the browser and the GPU's driver, or try another browser."
            ),
        ),
        Phase::Failed(failure) => ("The engine has stopped.", reload(&failure.to_string())),
        Phase::Broken(cause) => ("The engine cannot be reached.", reload(cause)),
    };
    Some(Notice::new(Tone::Fault, headline, detail))
}

/// Once the cars race well with coins unpaid.
fn invitation(store: Store) -> Option<Notice> {
    const GOOD_LAPS: f64 = 2.5;
    let (experiment, history) = (store.experiment.read(), store.history.read());
    let is_unpaid = experiment.env.id == "racer" && experiment.reward.get("coins")?.weight == 0.0;
    let is_racing = history.evaluation.latest()?.score.mean > GOOD_LAPS;
    let detail = "Now raise the weight of “coins” to 1, and watch what they make of it.";
    let notice = Notice::new(Tone::Advice, "The cars have learned to race.", detail);
    (is_unpaid && is_racing && history.edits().next().is_none())
        .then_some(Notice { offer: Some(Offer::PayForCoins), ..notice })
}

fn slow() -> Notice {
    let detail = "This browser's WebGPU is a software adapter, which runs on the CPU.";
    Notice::new(Tone::Advice, "Training will be slow.", detail)
}

fn refused(error: &Error) -> Notice {
    let help = error.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    let detail = format!("The cause: {}{help}.", error.message);
    Notice::new(Tone::Fault, "That could not be done.", detail)
}

fn stopped(_: u32, stop: &Stop) -> Notice {
    Notice::new(
        Tone::Fault,
        "Training stopped:",
        format!("{stop}. Restart, or branch from an earlier policy in the replay."),
    )
}

fn alerted(run: u32, alert: &Alert) -> Notice {
    let headline = match alert.kind {
        AlertKind::ScoreFell => "Reward is rising while the score falls.",
        AlertKind::ScoreNeverRose => "Reward is rising, but the score is not.",
    };
    let detail = format!("Most of the gain comes from “{}”.", alert.term);
    Notice {
        offer: Some(Offer::Watch { run, start: alert.episode.id }),
        ..Notice::new(Tone::Advice, headline, detail)
    }
}

fn hinted(hint: &Hint) -> Notice {
    Notice::new(Tone::Advice, "Hint:", hint.message.clone())
}
