//! An episode in which a planner seeks the reward, to see what it asks for before any training.

use leptos::prelude::*;
use rollick_core::Error;
use rollick_core::message::{Planner, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::number::significant;

use super::episode::{EpisodePlayer, paid_by_term};
use super::playback::batch_size;
use crate::state::Session;
use crate::ui::{Chart, Fault, Line, explained};

/// A preview has as many steps at most as a replay.
const MOST_STEPS: u32 = 2_000;
/// Batches double from this many frames, so that the first picture comes soon.
const FIRST_BATCH: u32 = 2;

#[derive(Clone, Copy, Default)]
struct Stream {
    /// Counts the restarts, so that an answer from before one is dropped.
    restarts: u32,
    is_awaiting: bool,
}

/// Steps are planned only while the stage can be seen, and little ahead of the picture.
#[component]
pub(super) fn Preview() -> impl IntoView {
    let (session, planner) = (Session::get(), Planner::default());
    let (settings, start) = (session.settings, RwSignal::new(EpisodeId::default()));
    let (steps, position) = (RwSignal::new(Vec::<Step>::new()), RwSignal::new(0.0));
    let (stream, fault) = (StoredValue::new(Stream::default()), RwSignal::new(None));
    let cursor = Memo::new(move |_| position.get() as usize);

    let has_ended = RwSignal::new(false);
    let longest = Memo::new(move |_| {
        settings.read().as_ref().map_or(0, |settings| settings.env.max_steps.min(MOST_STEPS))
    });

    let restart = move || {
        stream.write_value().restarts += 1;
        has_ended.set(false);
        steps.set(Vec::new());
        position.set(0.0);
        fault.set(None);
    };
    Effect::watch(move || (settings.track(), start.track()), move |_, _, _| restart(), false);

    let receive = move |restarts: u32, asked: u32, viewed| {
        let Some(mut stream) = stream.try_write_value() else { return };
        stream.is_awaiting = false;
        match viewed {
            _ if restarts != stream.restarts => {}
            Viewed::Preview(more) => {
                let stop = more.last().and_then(|step| step.fault.as_ref());
                fault.set(stop.map(|stop| Error::new(stop.to_string())));
                has_ended.set(more.len() < asked as usize || stop.is_some());
                steps.write().extend(more);
            }
            Viewed::Refused(error) => {
                has_ended.set(true);
                fault.set(Some(error));
            }
            _ => has_ended.set(true),
        }
    };
    let expected = Signal::derive(move || if has_ended.get() { 0 } else { longest.get() as usize });
    let on_frame = Callback::new(move |()| {
        let Stream { restarts, is_awaiting } = stream.get_value();
        let (planned, batch) = (steps.read().len() as u32, batch_size(session.steps_per_second()));
        let left = (expected.get() as u32).saturating_sub(planned);
        if left > 0 && !is_awaiting && planned <= cursor.get() as u32 + 2 * batch {
            stream.write_value().is_awaiting = true;
            let frames = planned.clamp(FIRST_BATCH, batch).min(left);
            let view =
                View::Preview { planner, restart: (planned == 0).then(|| start.get()), frames };
            session.view(view, move |viewed| receive(restarts, frames, viewed));
        }
    });

    let place = Signal::derive(move || {
        let steps = steps.read();
        let Some(played) = steps.get(..=cursor.get()) else { return Some("Planning…".into()) };
        let score = significant(played.iter().map(|step| f64::from(step.score)).sum(), 3);
        Some(format!("step {}, score so far {score}", played.len()))
    });
    let lines = Memo::new(move |_| {
        paid_by_term(&settings.read(), &steps.read()).into_iter().map(Line::accumulated).collect()
    });
    let span = Signal::derive(move || longest.get().into());
    let is_game = session.environment().is_some_and(|environment| environment.agents.is_some());
    let caveat = move || {
        explained(&format!(
            "Nothing is trained here: a planner seeks your reward by trying actions in the simulator. \
             It sees only {} steps ahead, so it misses what pays later.{}",
            planner.horizon,
            if is_game {
                " It has one seat, and sees through all that the game hides from a player."
            } else {
                ""
            },
        ))
    };

    view! {
        <EpisodePlayer label="A planner that seeks the reward" steps position place expected on_frame />
        <Fault fault />
        <p class="help">{caveat}</p>
        <div class="bar">
            <h3>"Paid so far"</h3>
            <button class="small" on:click=move |_| start.write().index += 1>"Another start"</button>
        </div>
        <Chart name="what each term has paid so far" lines span at=Signal::derive(move || cursor.get() as f64 + 1.0) />
    }
}
