//! The user takes the controls, with the policy as a ghost beside them.

mod demonstrations;
pub(super) mod driver;
mod episode;
pub(super) mod held;
pub(super) mod keys;
mod log;
pub(super) mod pad;

use leptos::prelude::*;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::Step;
use rollick_core::number::significant;

use self::demonstrations::Demonstrations;
use self::driver::Driver;
use self::episode::Episode;
use self::pad::Pad;
use super::StageState;
use super::episode::paid_by_term;
use super::player::SpeedChoice;
use super::viewport::Viewport;
use crate::state::{Session, Settings};
use crate::ui::{Chart, Fault};

#[component]
pub(super) fn Drive() -> impl IntoView {
    let (session, settings) = (Session::get(), Settings::get());
    let running = session.settings;
    // So that a view which is opened anew does not go through the same starts.
    let attempt = RwSignal::new(untrack(|| settings.demonstration_count()) as u32);
    let (fault, speed, driver) = (RwSignal::new(None), RwSignal::new(0.5), Driver::new());
    let (episode, down) = (driver.episode, driver.down);
    // The terms of an episode must be those of one reward.
    let task = move || (running.track(), attempt.get()).1;
    Effect::watch(task, move |attempt, _, _| driver.line_up(*attempt), true);

    let cast = move |seconds: f32| {
        driver.drive(seconds * speed.get() * session.steps_per_second());
        driver.playback.write_value().advance(seconds * speed.get());
        driver.playback.read_value().cast()
    };
    let lines = Memo::new(move |_| paid_by_term(&running.read(), &episode.read().user));
    let prompt = move || match &*episode.read() {
        episode if episode.user.is_empty() => "Press a key to start. That pauses training.".into(),
        episode if episode.is_over() => {
            match episode.user.last().and_then(|step| step.fault.as_ref()) {
                Some(fault) => format!("The episode stopped: {fault}."),
                None => "The episode is over. Keep it as a demonstration?".into(),
            }
        }
        _ => "The blue ghost is the policy.".into(),
    };
    let is_unplayed = Memo::new(move |_| episode.read().user.is_empty());
    let is_over = Memo::new(move |_| episode.read().is_over());
    let start_anew = move || {
        fault.set(None);
        *attempt.write() += 1;
    };
    let keep = move |_| {
        if !is_unplayed.get_untracked() {
            let shown = Demonstration::new(Demonstrator::Person, &episode.read_untracked().user);
            match settings.teach(|it| it.with_demonstrations(vec![shown])) {
                Ok(()) => start_anew(),
                Err(error) => fault.set(Some(error)),
            }
        }
    };
    let stage = StageState::get();
    let add_to_log = move |_| {
        if !is_unplayed.get_untracked() {
            log::add(stage, session, driver)
                .map_or_else(|error| fault.set(Some(error)), |()| start_anew());
        }
    };
    let tally = move |name: &'static str, steps: fn(&Episode) -> &[Step]| {
        let sum = move |of: fn(&Step) -> f32| {
            significant(steps(&episode.read()).iter().map(|step| f64::from(of(step))).sum(), 3)
        };
        view! {
            <tr>
                <th scope="row">{name}</th>
                <td>{move || sum(|step| step.reward)}</td>
                <td>{move || sum(|step| step.score)}</td>
                <td>{move || steps(&episode.read()).len()}</td>
            </tr>
        }
    };

    view! {
        <Viewport label="Your agent, and the policy as a ghost" cast short=true keyless=true />
        <div class="bar">
            <Pad down allowed=driver.allowed on_press=move || driver.start() />
            <table class="tally">
                <tr><td></td><th>"Reward"</th><th>"Score"</th><th>"Steps"</th></tr>
                {tally("You", |episode| &episode.user)}
                {tally("Policy", |episode| &episode.ghost)}
            </table>
        </div>
        <div class="bar">
            <button class="small keep" class:primary=is_over aria-disabled=move || is_unplayed.get().to_string() title="Keep the steps so far as a demonstration" on:click=keep>"Keep"</button>
            <button class="small" aria-disabled=move || is_unplayed.get().to_string() title="Add the steps so far to a CSV log" on:click=add_to_log>"Add to a log"</button>
            <button class="small" on:click=move |_| start_anew()>{move || if is_over.get() { "Discard" } else { "New start" }}</button>
            <SpeedChoice speed />
            <span class="muted figures grows" role="status">{prompt}</span>
        </div>
        {log::offer(fault)}
        <Fault fault />
        <Chart name="your reward at each step" lines />
        <Demonstrations />
    }
}
