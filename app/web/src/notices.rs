//! What the user should know about the engine and the experiment.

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

    view! {
        <For each=move || notices.get() key=Notice::clone let:notice>
            <Banner notice />
        </For>
    }
}

#[component]
fn Banner(notice: Notice) -> impl IntoView {
    let (class, role) = match notice.tone {
        Tone::Advice => ("notice", "status"),
        Tone::Fault => ("notice notice-fault", "alert"),
    };

    let store = Store::get();
    let watch = |start| view! { " " <button class="link" on:click=move |_| store.replay(start)>"Watch an episode that shows it"</button> };
    let link = notice.episode.map(watch);

    view! {
        <p class=class role=role>
            <strong>{notice.headline}</strong>
            " "
            {notice.detail}
            {link}
        </p>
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
    episode: Option<EpisodeId>,
}

impl Notice {
    fn new(tone: Tone, headline: &'static str, detail: impl Into<String>) -> Self {
        Self { tone, headline, detail: detail.into(), episode: None }
    }
}

fn current(store: Store) -> Vec<Notice> {
    let remarks = store.remarks.read();
    let is_software = store.adapter.read().as_ref().is_some_and(|adapter| adapter.software);
    let single = [
        halted(&store.phase.read()),
        remarks.refusal.as_ref().map(refused),
        remarks.stop.as_ref().map(stopped),
        remarks.alert.as_ref().map(alerted),
        invitation(store),
        is_software.then(slow),
    ];
    single.into_iter().flatten().chain(remarks.hints.iter().map(hinted)).collect()
}

fn halted(phase: &Phase) -> Option<Notice> {
    let reload = |cause: &str| format!("The cause: {cause}. Reload the page to start again.");
    let (headline, detail) = match phase {
        Phase::Starting | Phase::Compiling { .. } | Phase::Ready => return None,
        Phase::Failed(Failure::NoAdapter) => ("WebGPU is not available.", way_to_webgpu()),
        Phase::Failed(failure) => ("The engine has stopped.", reload(&failure.to_string())),
        Phase::Broken(cause) => ("The engine cannot be reached.", reload(cause)),
    };
    Some(Notice::new(Tone::Fault, headline, detail))
}

fn way_to_webgpu() -> String {
    let remedy = if window().is_secure_context() {
        "This browser offers no GPU to train on. Use a current Chrome, Edge, Firefox or Safari, \
         with hardware acceleration switched on."
    } else {
        "Browsers offer it only to secure pages. Open this one over HTTPS, or on localhost."
    };
    format!("{remedy} The rollick command trains without a browser.")
}

/// Once the cars race well with coins unpaid.
fn invitation(store: Store) -> Option<Notice> {
    const GOOD_LAPS: f64 = 2.5;
    let (experiment, history) = (store.experiment.read(), store.history.read());
    let is_unpaid = experiment.env.id == "racer" && experiment.reward.get("coins")?.weight == 0.0;
    let is_racing = history.evaluation.latest()?.score > GOOD_LAPS;
    let detail = "Now raise the weight of “coins” to 1, and watch what they make of it.";
    (is_unpaid && is_racing && history.edits.is_empty())
        .then(|| Notice::new(Tone::Advice, "The cars have learned to race.", detail))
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

fn stopped(stop: &Stop) -> Notice {
    Notice::new(
        Tone::Fault,
        "Training stopped:",
        format!("{stop}. Restart, or branch from an earlier policy in the replay."),
    )
}

fn alerted(alert: &Alert) -> Notice {
    let headline = match alert.kind {
        AlertKind::ScoreFell => "Reward is rising while the score falls.",
        AlertKind::ScoreNeverRose => "Reward is rising, but the score is not.",
    };
    let detail = format!("Most of the gain comes from “{}”.", alert.term);
    Notice { episode: Some(alert.episode.id), ..Notice::new(Tone::Advice, headline, detail) }
}

fn hinted(hint: &Hint) -> Notice {
    Notice::new(Tone::Advice, "Hint:", hint.message.clone())
}
