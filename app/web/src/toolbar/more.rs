//! The menu of what is seldom needed.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::adapter::AdapterChoice;
use super::benchmark::Benchmark;
use crate::browser::Place;
use crate::browser::desktop::is_desktop;
use crate::logs::Record;
use crate::places::Places;
use crate::runs::Exports;
use crate::state::{Embed, Engine, Settings, Training};
use crate::ui::{Glossary, Modal, dialog};

const MENU: &str = "more";

#[component]
pub(super) fn More() -> impl IntoView {
    let (embed, engine, places) = (Embed::get(), Engine::get(), Places::get());
    let (training, settings) = (Training::get(), Settings::get());
    let [export, record, benchmark, glossary] = [(); 4].map(|()| NodeRef::<Dialog>::new());
    let set_speed = move |event| training.set_full_speed(event_target_checked(&event));
    let cannot_repeat = Signal::derive(move || engine.is_halted() || !settings.can_repeat());
    let repeat = Callback::new(move |()| settings.repeat());
    let opening = |target| Callback::new(move |()| dialog::open(target));

    view! {
        <button class="square" data-icon="more" aria-label="More" title="More" popovertarget=MENU />
        <div id=MENU class="menu" popover="auto" role="group" aria-label="More actions">
            <label>
                <span><input type="checkbox" aria-label="Full speed" disabled=move || engine.is_halted() prop:checked=move || training.is_full_speed() on:change=set_speed /> " Full speed"</span>
                <small>"Otherwise a fast GPU is held back, so that you can watch"</small>
            </label>
            <Item name="Repeat" help="Train again, with the same edits at the same moments" act=repeat is_off=cannot_repeat />
            <Show when=move || !embed.is_on()>
                <hr />
                <Item name="Open" help="A kept run, a file or a link" act=Callback::new(move |()| places.go(Place::Runs)) />
                <Item name="Export" help="The run, its policy, its metrics and its figures" act=opening(export) />
                <Item name="Record a log" help="Episodes of the policy or a baseline, as CSV" act=opening(record) />
                <hr />
                <a href="manual/index.html" target="_blank" aria-label="Manual">"Manual" <small>"A tutorial, guides and every setting"</small></a>
                <Item name="Glossary" help="Every dotted word, explained" act=opening(glossary) />
                <Item name="Benchmark" help="Time this computer's GPU" act=opening(benchmark) />
                {is_desktop().then(AdapterChoice)}
            </Show>
        </div>
        <Modal dialog=export title="Export"><Exports /></Modal>
        <Modal dialog=record title="Record a log"><Record /></Modal>
        <Glossary dialog=glossary />
        <Benchmark dialog=benchmark />
    }
}

/// Pressing it closes the menu.
#[component]
fn Item(
    name: &'static str,
    help: &'static str,
    act: Callback<()>,
    #[prop(optional)] is_off: Signal<bool>,
) -> impl IntoView {
    // A dialog gives the focus back to what had it, so it opens once the menu has given it to its button.
    let press = move |_| set_timeout(move || _ = act.try_run(()), std::time::Duration::ZERO);
    view! {
        <button aria-label=name disabled=is_off popovertarget=MENU popovertargetaction="hide" on:click=press>
            {name} <small>{help}</small>
        </button>
    }
}
