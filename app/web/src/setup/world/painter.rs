//! The map of a world that has one, to paint or to type.

use std::rc::Rc;
use std::sync::Arc;

use glam::IVec2;
use leptos::prelude::*;
use rollick_core::environment::{Cell, Grid, Map};
use rollick_core::{Environment, limits};

use super::brush::{resized, size_of};
use super::sheet::Sheet;
use crate::browser::Media;
use crate::setup::entry::fault_of;
use crate::setup::typing::Typing;
use crate::state::Settings;
use crate::ui::colours::{css, ink_on};
use crate::ui::{Card, Fault};

/// An environment that has a grid.
#[derive(Clone, Copy)]
pub(super) struct Kinds(StoredValue<Arc<Environment>>);

impl Kinds {
    pub(super) fn with<T>(self, read: impl FnOnce(&Grid) -> T) -> T {
        read(self.0.read_value().grid.as_ref().expect("only a grid is painted"))
    }

    /// A cell's own, and its symbol's.
    pub(super) fn colours(self, kind: usize, media: Media) -> [String; 2] {
        let colour = media.theme().colour(self.with(|grid| grid.cells[kind].role));
        [colour, ink_on(colour)].map(css)
    }
}

#[component]
pub(super) fn MapCard(environment: Arc<Environment>) -> impl IntoView {
    let (settings, media) = (Settings::get(), Media::get());
    let kinds = Kinds(StoredValue::new(environment));
    let text = Memo::new(move |_| settings.experiment.read().env.map.clone());
    let map = Memo::new(move |_| kinds.with(|grid| grid.read(&text.read())).unwrap_or_default());
    let fault = fault_of(text);
    let apply = move |text: String| settings.set("env.map", text);
    let commit =
        move |map: Map| _ = fault.try_set(apply(kinds.with(|grid| grid.write(&map))).err());
    let typing = Typing::new("env.map".into(), text, Rc::new(apply));

    // The first kind is the bare floor, which would seem to paint nothing.
    let brush = RwSignal::new(kinds.with(|grid| 1.min(grid.cells.len() - 1)));
    let offer = move |(kind, (name, cell)): (usize, (&String, &Cell))| {
        let colour = move |which: usize| move || kinds.colours(kind, media)[which].clone();
        let (name, doc, symbol) = (name.replace('_', " "), cell.doc.clone(), cell.symbol());
        view! {
            <button title=doc aria-pressed=move || (brush.get() == kind).to_string() on:click=move |_| brush.set(kind)>
                <span aria-hidden="true" style:background=colour(0) style:color=colour(1)>{symbol}</span> {name}
            </button>
        }
    };
    let palette = kinds.with(|grid| grid.cells.iter().enumerate().map(offer).collect_view());
    let meaning = move || kinds.with(|grid| format!("{}.", grid.cells[brush.get()].doc));

    let stepper = move |name: &'static str, along: IVec2| {
        let count = move || size_of(&map.read()).dot(along);
        let button = move |verb: &str, sign: &'static str, by: i32| {
            let resize = move |_| {
                let map = map.get_untracked();
                let size = size_of(&map) + by * along;
                commit(resized(map, size));
            };
            let is_off = move || !(1..=limits::GRID_SIDE as i32).contains(&(count() + by));
            view! { <button class="small" aria-label=format!("{verb} a {name}") disabled=is_off on:click=resize>{sign}</button> }
        };
        let label = move || format!("{} {name}{}", count(), if count() == 1 { "" } else { "s" });
        view! { <div class="stepper figures">{button("Remove", "−", -1)} <span>{label}</span> {button("Add", "+", 1)}</div> }
    };

    view! {
        <Card title="Map" note="paint it, even while agents learn">
            <div class="palette" role="group" aria-label="Brush">{palette}</div>
            <p class="help">{meaning}</p>
            <Sheet kinds map brush commit />
            <div class="bar">{stepper("row", IVec2::Y)} {stepper("column", IVec2::X)}</div>
            <details>
                <summary>"As text"</summary>
                <textarea
                    class="expression map-text"
                    aria-label="Map as text"
                    spellcheck="false"
                    autocapitalize="off"
                    rows=move || map.read().len() + 1
                    aria-invalid=move || typing.is_wrong()
                    prop:value=move || typing.text()
                    on:focus=move |_| typing.focus()
                    on:input=move |event| typing.write(event_target_value(&event), None)
                    on:keydown=move |event| _ = typing.take_key(&event, false)
                    on:blur=move |_| typing.leave(|| {})
                ></textarea>
            </details>
            <Fault fault=typing.fault() />
            <Fault fault />
        </Card>
    }
}
