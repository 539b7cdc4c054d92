//! Which notices apply, and their words.

use std::collections::BTreeMap;

use leptos::prelude::*;
use rollick_core::client::Activity;
use rollick_core::experiment::Data;
use rollick_core::experiment::tables::Origin;
use rollick_core::message::{Event, Failure};
use rollick_core::metrics::{Alert, AlertKind, Stop};
use rollick_core::number::{counted, grouped};
use rollick_core::{Adapter, Error};

use super::{Notice, Offer, webgpu};
use crate::browser::address::unknown_panel;
use crate::browser::desktop::is_desktop;
use crate::browser::shelf::Kept;
use crate::lessons::{Finished, Lessons};
use crate::navigation::{Closing, TableFiles};
use crate::state::{Embed, Engine, Library, Logs, Phase, Refusal, Session, Settings, Training};
use crate::study::{News, Study, SweepForm};

pub(super) fn current(last_open: Signal<Option<Kept>>) -> Memo<Vec<Notice>> {
    let (engine, session, settings) = (Engine::get(), Session::get(), Settings::get());
    let (embed, refusal, library) = (Embed::get(), Refusal::get(), Library::get());
    let (lessons, closing) = (Lessons::get(), Closing::get());
    // Where training went on from, in steps, when the GPU was last lost.
    let recovered_at = RwSignal::new(None);
    settings.on_change(move || recovered_at.set(None));
    session.on_event(move |event| {
        if let Event::DeviceLost { steps } = event {
            recovered_at.set(Some(*steps));
        }
    });
    // A visitor who has only looked has no use for news of the adapter.
    let has_trained = RwSignal::new(false);
    Training::get().on_start(move || has_trained.set(true));
    Memo::new(move |_| {
        let (diagnostics, adapter) = (session.diagnostics.read(), engine.adapter.read());
        let single = [
            halted(&engine.phase.read()),
            refusal.error().as_ref().map(refused),
            embed.panels().as_deref().and_then(unknown_panel).as_ref().map(refused),
            unsaved(&library.unsaved.read(), closing.is_waiting()),
            TableFiles::get().unread().first().map(lacking),
            Logs::get().missing.read().as_ref().map(lacking_log),
            recovered_at.get().map(recovered),
            last_open.read().as_ref().map(resumable),
            about_a_run(&diagnostics.stops, stopped).map(with_rollback),
            about_a_run(&diagnostics.alerts, alerted).map(Notice::beside_stage),
            study().filter(|_| !embed.is_on()),
            edits_to_come().filter(|_| !lessons.is_open()),
            lessons.finished().map(finished).map(Notice::beside_stage),
            invitation().filter(|_| !lessons.is_open() && lessons.finished().is_none()),
        ];
        // A hint could give away what a lesson asks the reader to predict.
        let hints = diagnostics.hints.iter().filter(|_| !lessons.is_open());
        let hints = hints.map(|hint| Notice::advice("Hint:", &hint.message).beside_stage());
        let mut all = Vec::from_iter(single.into_iter().flatten().chain(hints));
        // It would otherwise take room from them for the whole of a visit.
        if all.is_empty() && has_trained.get() {
            let standing = |notice: Notice| Notice { is_standing: true, ..notice.beside_stage() };
            all.extend(adapter.as_ref().and_then(slow).map(standing));
        }
        all
    })
}

/// The notice is about the viewed run, or else the first that there is something to say about.
fn about_a_run<T>(by_run: &BTreeMap<u32, T>, word: fn(u32, &T) -> Notice) -> Option<Notice> {
    let viewed = by_run.get_key_value(&Session::get().run.get());
    let (&run, remark) = viewed.or(by_run.first_key_value())?;
    let (mut notice, experiment) = (word(run, remark), Settings::get().experiment.read());
    if experiment.seeds > 1 {
        let (seed, count, seeds) = (experiment.seed + run, by_run.len(), experiment.seeds);
        notice.detail += &format!(" That is seed {seed}; it holds for {count} of {seeds}.");
    }
    Some(notice)
}

fn study() -> Option<Notice> {
    if Training::get().is_on() && Study::get().activity.get() == Activity::Training {
        let detail = "The study gets only the time that this run leaves.";
        let notice = Notice::advice("Your own run holds the study back.", detail);
        return Some(notice.offering(Offer::Pause));
    }
    let (headline, detail) = match SweepForm::get().news()? {
        News::SetUp => {
            ("This experiment has a sweep.", "It is set up, and waits for you to run it.".into())
        }
        News::Replaying(label) => {
            ("This run is from your sweep.", format!("Its variant is “{label}”."))
        }
    };
    Some(Notice::advice(headline, detail).offering(Offer::Study).beside_stage())
}

/// The panels show the starting values, so whoever opens such a link would think that its edits were lost.
fn edits_to_come() -> Option<Notice> {
    let (running, steps) = (Session::get().running.read(), Session::get().steps());
    let count = running.as_ref()?.record.edit.iter().filter(|edit| edit.update > 0).count();
    let detail = format!("It makes {} by itself as it trains.", counted(count, "edit"));
    let notice = Notice::prompt("These are the experiment's starting values.", detail);
    (count > 0 && steps == 0 && !Engine::get().is_compiling()).then_some(notice.beside_stage())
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
    Some(Notice::fault(headline, detail))
}

/// It applies once the cars race well with coins unpaid.
fn invitation() -> Option<Notice> {
    const GOOD_LAPS: f64 = 2.5;
    let (experiment, history) = (Settings::get().experiment.read(), Session::get().history.read());
    let is_unpaid = experiment.env.id == "racer" && experiment.reward.get("coins")?.weight == 0.0;
    let is_racing = history.evaluation.latest()?.score.mean > GOOD_LAPS;
    let detail = "Now raise the weight of “coins” to 1, and watch what they make of it.";
    let notice = Notice::prompt("The cars have learned to race.", detail);
    (is_unpaid && is_racing && history.edits().next().is_none())
        .then_some(notice.offering(Offer::PayForCoins).beside_stage())
}

fn finished(Finished { next, skipped }: Finished) -> Notice {
    let detail = "This is the whole playground, with your agents as you left them.";
    let notice = match skipped {
        0 => Notice::prompt("You have finished the lesson.", detail),
        _ => {
            let detail = format!("You skipped {}. {detail}", counted(skipped, "step"));
            Notice::advice("That was the lesson's last step.", detail)
        }
    };
    next.map(Offer::Lesson).into_iter().fold(notice, Notice::offering)
}

fn slow(adapter: &Adapter) -> Option<Notice> {
    if adapter.software {
        let detail = "This is a software adapter, which runs on the CPU.";
        return Some(Notice::advice("Training will be slow.", detail));
    }
    let detail = webgpu::how_to_switch(adapter)?;
    Some(Notice::advice("This browser may not be using your fastest GPU.", detail))
}

fn cause(error: &Error) -> String {
    let help = error.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    format!("The cause: {}{help}.", error.summary())
}

fn refused(error: &Error) -> Notice {
    Notice::fault("That could not be done.", cause(error))
}

fn unsaved(runs: &[(Kept, Error)], is_closing: bool) -> Option<Notice> {
    let (newest, error) = runs.first()?;
    let which = match runs.len() - 1 {
        0 => format!("“{}” lasts", newest.name()),
        others => format!("“{}” and {others} more in Runs last", newest.name()),
    };
    let detail = format!("{which} only until this page closes. {}", cause(error));
    let notice = |headline| Notice::fault(headline, detail).offering(Offer::Download);
    if !is_closing {
        return Some(notice("A run is not being saved."));
    }
    Some(notice("A run would be lost, since it cannot be saved here.").offering(Offer::Discard))
}

fn lacking(origin: &Origin) -> Notice {
    let detail = format!(
        "Its table `{}` is filled from `{}`, which stays on your computer.",
        origin.table,
        origin.file_name()
    );
    Notice::prompt("This experiment needs a CSV file.", detail).offering(Offer::ChooseCsv)
}

fn lacking_log(data: &Data) -> Notice {
    let detail = format!(
        "It learns from `{}`, which no link or run file carries. Drop that file here; it stays on your computer.",
        data.file_name()
    );
    Notice::prompt("This experiment needs its log.", detail).offering(Offer::ChooseLog)
}

fn recovered(steps: u64) -> Notice {
    let steps = grouped(steps);
    let detail =
        format!("It was opened again, and the run goes on from its checkpoint at {steps} steps.");
    Notice::advice("The GPU was lost.", detail)
}

fn resumable(kept: &Kept) -> Notice {
    if Engine::get().is_opening() {
        return Notice::prompt("Opening the run.", "Its shaders must compile first.");
    }
    let (headline, how) = match kept.label.steps {
        0 => ("You have taught here before.", "with what you taught it".into()),
        steps => ("You have trained here before.", format!("at {} steps", grouped(steps))),
    };
    Notice::prompt(headline, format!("“{}” was saved {how}.", kept.name())).offering(Offer::Resume)
}

fn stopped(_: u32, stop: &Stop) -> Notice {
    let detail = format!("{stop}. Restart, or branch from an earlier policy in the replay.");
    Notice::fault("Training stopped:", detail)
}

fn with_rollback(mut notice: Notice) -> Notice {
    if Settings::get().can_roll_back() {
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
    Notice::advice(headline, detail).offering(Offer::Watch { run, start: alert.episode.id })
}
