//! The user takes the controls, with the policy as a ghost beside them.

mod demonstrations;
mod driver;
mod keys;
mod outing;
mod pad;

use leptos::prelude::*;
use rollick_core::experiment::teaching::{Demonstration, Demonstrator};
use rollick_core::message::Step;
use rollick_core::number::significant;

use self::demonstrations::Demonstrations;
use self::driver::Driver;
use self::outing::Outing;
use self::pad::Pad;
use super::player::SpeedChoice;
use super::timeline::paid_by_term;
use super::viewport::Viewport;
use crate::curves::Chart;
use crate::setup::Fault;
use crate::store::Store;

#[component]
pub(super) fn Drive() -> impl IntoView {
    let store = Store::get();
    let settings = store.running_settings();
    // So that a view which is opened anew does not go through the same starts.
    let attempt = RwSignal::new(untrack(|| store.demonstration_count()) as u32);
    let fault = RwSignal::new(None);
    let (speed, driver) = (RwSignal::new(0.5), Driver::new(store));
    let (outing, down) = (driver.outing, driver.down);
    // The terms of an episode must be those of one reward.
    Effect::watch(
        move || (settings.get(), attempt.get()),
        move |(_, attempt), _, _| driver.line_up(*attempt),
        true,
    );

    let cast = move |seconds: f32| {
        driver.drive(seconds * speed.get() * store.steps_per_second());
        driver.playback.write_value().advance(seconds * speed.get());
        driver.playback.read_value().cast()
    };
    let lines = Memo::new(move |_| {
        settings
            .read()
            .as_ref()
            .map_or(Vec::new(), |settings| paid_by_term(settings, &outing.read().user))
    });
    let prompt = move || match &*outing.read() {
        outing if outing.user.is_empty() => "Press a key to start. That pauses training.".into(),
        outing if outing.is_over() => match outing.user.last().and_then(|step| step.fault.as_ref())
        {
            Some(fault) => format!("The episode stopped: {fault}."),
            None => "The episode is over. Keep it as a demonstration?".into(),
        },
        _ => "The blue ghost is the policy.".into(),
    };
    let is_unplayed = Memo::new(move |_| outing.read().user.is_empty());
    let is_over = Memo::new(move |_| outing.read().is_over());
    let start_anew = move || {
        fault.set(None);
        *attempt.write() += 1;
    };
    let keep = move |_| {
        if !is_unplayed.get_untracked() {
            let episode = Demonstration::new(Demonstrator::Person, &outing.read_untracked().user);
            match store.keep_demonstrations(vec![episode]) {
                Ok(()) => start_anew(),
                Err(error) => fault.set(Some(error)),
            }
        }
    };
    let tally = move |name: &'static str, steps: fn(&Outing) -> &[Step]| {
        let sum = move |of: fn(&Step) -> f32| {
            significant(steps(&outing.read()).iter().map(|step| f64::from(of(step))).sum(), 3)
        };
        view! {
            <tr>
                <th scope="row">{name}</th>
                <td>{move || sum(|step| step.reward)}</td>
                <td>{move || sum(|step| step.score)}</td>
                <td>{move || steps(&outing.read()).len()}</td>
            </tr>
        }
    };

    view! {
        <Viewport label="Your agent, and the policy as a ghost" cast short=true keyless=true />
        <div class="bar">
            <Pad down on_press=move || driver.start() />
            <table class="tally">
                <tr><td></td><th>"Reward"</th><th>"Score"</th><th>"Steps"</th></tr>
                {tally("You", |outing| &outing.user)}
                {tally("Policy", |outing| &outing.ghost)}
            </table>
        </div>
        <div class="bar">
            <button class="small keep" class:primary=is_over aria-disabled=move || is_unplayed.get().to_string() title="Keep the steps so far as a demonstration" on:click=keep>"Keep"</button>
            <button class="small" on:click=move |_| start_anew()>{move || if is_over.get() { "Discard" } else { "New start" }}</button>
            <SpeedChoice speed />
            <span class="muted figures grows" role="status">{prompt}</span>
        </div>
        <Fault fault />
        <Chart name="your reward at each step" lines />
        <Demonstrations />
    }
}
