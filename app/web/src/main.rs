//! Rollick's page. It sends `Command`s through `transport`, and `store` turns the engine's `Event`s
//! into the signals that components read. Nothing here touches the GPU.

#![allow(unreachable_pub, reason = "`#[component]` makes items that are always `pub`")]

mod address;
mod app;
mod card;
mod colours;
mod curves;
mod desktop;
mod dialog;
mod exporter;
mod files;
mod gallery;
mod glossary;
mod keeping;
mod lessons;
mod media;
mod notices;
mod setup;
mod shelf;
mod stage;
mod store;
mod study;
mod toolbar;
mod transport;
mod web_storage;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(app::App);
}
