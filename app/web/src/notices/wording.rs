//! Which notices apply, and their words.

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollick_core::client::Activity;
use rollick_core::message::Failure;
use rollick_core::metrics::{Alert, AlertKind, Hint, Stop};
use rollick_core::number::{counted, grouped};
use rollick_core::{Adapter, Error};

use super::{Notice, Offer, Tone, webgpu};
use crate::address::unknown_panel;
use crate::desktop::is_desktop;
use crate::shelf::Kept;
use crate::store::{Finished, News, Phase, Store, Unkept};

pub(super) fn current(store: Store) -> Vec<Notice> {
    let remarks = store.remarks.read();
    let is_software = store.adapter.read().as_ref().is_some_and(|adapter| adapter.software);
    let single = [
        halted(&store.phase.read()),
        store.refusal.read().as_ref().map(refused),
        store.embed.read().as_deref().and_then(unknown_panel).as_ref().map(refused),
        store.unkept.read().as_ref().map(unkept),
        store.recovered_at.get().map(recovered),
        store.resumable.read().as_ref().filter(|_| store.can_resume()).map(resumable),
        about_a_run(store, &remarks.stops, stopped).map(|notice| revivable(store, notice)),
        about_a_run(store, &remarks.alerts, alerted),
        study(store).filter(|_| store.embed.read().is_none()),
        store.finished.get().map(finished),
        invitation(store)
            .filter(|_| store.course.read().is_none() && store.finished.read().is_none()),
        is_software.then(slow),
        store.adapter.read().as_ref().and_then(integrated),
    ];
    // A hint could give away what a lesson asks the reader to predict.
    let hints = remarks.hints.iter().filter(|_| store.course.read().is_none());
    single.into_iter().flatten().chain(hints.map(hinted)).collect()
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

fn study(store: Store) -> Option<Notice> {
    let advice = |headline, detail: &str, offer| {
        Some(Notice::new(Tone::Advice, headline, detail).offering(offer))
    };
    if store.training.get() && store.study.activity.get() == Activity::Training {
        return advice(
            "Your own run holds the study back.",
            "The study gets only the time that this run leaves.",
            Offer::Pause,
        );
    }
    match store.study.news.get()? {
        News::SetUp if store.study.draft.read().rows.is_empty() => None,
        News::SetUp => advice(
            "This experiment has a sweep.",
            "It is set up, and waits for you to run it.",
            Offer::Study,
        ),
        News::Replaying(label) => advice(
            "This run is from your sweep.",
            &format!("Its variant is “{label}”."),
            Offer::Study,
        ),
    }
}

fn halted(phase: &Phase) -> Option<Notice> {
    let reload = |cause: &str| format!("The cause: {cause}. Reload the page to start again.");
    let (headline, detail) = match phase {
        Phase::Starting | Phase::Compiling { .. } | Phase::Ready => return None,
        Phase::Failed(Failure::NoAdapter) if is_desktop() => (
            "No GPU was found.",
            "Install or update its driver: Rollick needs Vulkan, Metal or Direct3D 12.".into(),
        ),
        Phase::Failed(Failure::NoAdapter) => ("WebGPU is not available.", webgpu::advice()),
        Phase::Failed(Failure::NoSuchAdapter(cause) | Failure::NoSuchTuning(cause)) => {
            ("The engine cannot start.", format!("The cause: {cause}."))
        }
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
        .then_some(notice.offering(Offer::PayForCoins))
}

fn finished(Finished { next, skipped }: Finished) -> Notice {
    let detail = "This is the whole playground, with your agents as you left them.";
    let notice = match skipped {
        0 => Notice::new(Tone::Advice, "You have finished the lesson.", detail),
        _ => {
            let detail = format!("You skipped {}. {detail}", counted(skipped, "step"));
            Notice::new(Tone::Advice, "That was the lesson's last step.", detail)
        }
    };
    next.map(Offer::Lesson).into_iter().fold(notice, Notice::offering)
}

fn slow() -> Notice {
    let detail = "This is a software adapter, which runs on the CPU.";
    Notice::new(Tone::Advice, "Training will be slow.", detail)
}

fn integrated(adapter: &Adapter) -> Option<Notice> {
    let detail = webgpu::how_to_switch(adapter)?;
    Some(Notice::new(Tone::Advice, "This browser may not be using your fastest GPU.", detail))
}

fn cause(error: &Error) -> String {
    let help = error.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    format!("The cause: {}{help}.", error.summary())
}

fn refused(error: &Error) -> Notice {
    Notice::new(Tone::Fault, "That could not be done.", cause(error))
}

fn unkept(unkept: &Unkept) -> Notice {
    let Unkept { name, others, is_leaving, .. } = unkept;
    let which = match others {
        0 => format!("“{name}” lasts"),
        _ => format!("“{name}” and {others} more in Runs last"),
    };
    let detail = format!("{which} only until this page closes. {}", cause(&unkept.cause));
    let notice = |headline| Notice::new(Tone::Fault, headline, detail).offering(Offer::Download);
    match is_leaving {
        true => {
            notice("A run would be lost, since it cannot be saved here.").offering(Offer::Discard)
        }
        false => notice("A run is not being saved."),
    }
}

fn recovered(steps: u64) -> Notice {
    let detail = format!(
        "It was opened again, and the run goes on from its checkpoint at {} steps.",
        grouped(steps)
    );
    Notice::new(Tone::Advice, "The GPU was lost.", detail)
}

fn resumable(kept: &Kept) -> Notice {
    let (headline, how) = match kept.label.steps {
        0 => ("You have taught here before.", "with what you taught it".into()),
        steps => ("You have trained here before.", format!("at {} steps", grouped(steps))),
    };
    Notice::new(Tone::Advice, headline, format!("“{}” was saved {how}.", kept.name()))
        .offering(Offer::Resume)
}

fn stopped(_: u32, stop: &Stop) -> Notice {
    Notice::new(
        Tone::Fault,
        "Training stopped:",
        format!("{stop}. Restart, or branch from an earlier policy in the replay."),
    )
}

fn revivable(store: Store, mut notice: Notice) -> Notice {
    if store.can_revive() {
        notice.detail += " Undo, or any other edit, also goes back to before the fault.";
    }
    notice
}

fn alerted(run: u32, alert: &Alert) -> Notice {
    let headline = match alert.kind {
        AlertKind::ScoreFell => "Reward is rising while the score falls.",
        AlertKind::ScoreNeverRose => "Reward is rising, but the score is not.",
    };
    let detail = format!("Most of the gain comes from “{}”.", alert.term);
    Notice::new(Tone::Advice, headline, detail)
        .offering(Offer::Watch { run, start: alert.episode.id })
}

fn hinted(hint: &Hint) -> Notice {
    Notice::new(Tone::Advice, "Hint:", hint.message.clone())
}
