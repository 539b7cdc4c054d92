//! Rollick's page. It sends the engine `Command`s and turns its `Event`s into the signals that
//! components read. Nothing here touches the GPU. docs/development.md has a map of its folders.

#![allow(unreachable_pub, reason = "`#[component]` makes items that are always `pub`")]

#[macro_use]
mod reactive;

mod app;
mod baseline_choice;
mod browser;
mod curves;
mod gallery;
mod games;
mod lessons;
mod logs;
mod navigation;
mod notices;
mod places;
mod runs;
mod setup;
mod stage;
mod state;
mod study;
mod toolbar;
mod ui;

/// The engine's worker runs this program too, so that a visitor downloads what the two share only once.
fn main() {
    console_error_panic_hook::set_once();
    match web_sys::window() {
        Some(_) => leptos::mount::mount_to_body(app::App),
        None => rollick_worker::engine(),
    }
}
