//! The address that opens what the page has now.

use leptos::prelude::*;
use rollick_core::link;

use crate::browser::history::{self, Visit};
use crate::browser::{Address, Place};
use crate::lessons::Lessons;
use crate::places::Places;
use crate::state::{Embed, Settings};
use crate::study::SweepForm;

#[derive(Clone, Copy)]
pub(crate) struct Location {
    /// What the address says, until the experiment is changed.
    pub(super) visited: RwSignal<Option<String>>,
    /// There is none until the page has taken its first address.
    visit: StoredValue<Option<Visit>>,
    embed: Embed,
    places: Places,
    settings: Settings,
    lessons: Lessons,
    sweep: SweepForm,
}
context!(Location);

impl Location {
    pub(crate) fn new() -> Self {
        let (visited, visit) = (RwSignal::new(Some(String::new())), StoredValue::default());
        let (embed, places) = (Embed::get(), Places::get());
        let (settings, lessons, sweep) = (Settings::get(), Lessons::get(), SweepForm::get());
        let location = Self { visited, visit, embed, places, settings, lessons, sweep };
        settings.on_change(move || visited.set(None));
        sweep.on_edit(move || visited.set(None));
        lessons.on_leave(move || location.push());
        places.on_move(move || location.leave_behind(visit.get_value().unwrap_or_else(Visit::new)));
        history::keep_up(move || location.address());
        location
    }

    pub(crate) fn address(self) -> Address {
        let source = self.lessons.fragment().or_else(|| self.visited.get());
        let settings = || link::fragment(&self.sweep.added_to(self.settings.experiment.get()));
        let (embed, place) = (self.embed.panels(), self.places.shown());
        Address { embed, place, source: source.unwrap_or_else(settings) }
    }

    /// Lets Back return to the present experiment, once the page has moved on from it.
    pub(super) fn push(self) {
        self.leave_behind(Visit::new());
    }

    /// The present entry is now another experiment's than the entries before it.
    pub(super) fn renew(self) {
        self.mark(Visit::new());
    }

    /// The page now has what this address names.
    pub(super) fn arrive(self, address: &Address) {
        self.mark(Visit::current().unwrap_or_else(Visit::new));
        self.embed.set(address.embed.clone());
        self.places.show(Address::current().place);
        self.visited.set(Some(address.source.clone()));
    }

    /// Follows a change of the address that asks only for another place, and returns whether this was one.
    /// Going back to the gallery or to the table of runs must not end the training that began there.
    pub(super) fn follow_move(self, address: &Address) -> bool {
        let Some(visit) = self.visit.get_value() else { return false };
        let now = untrack(|| self.address());
        let is_bare = address.source.is_empty() && address.place != Place::Play;
        let is_move = address.opens_the_same(&now)
            || is_bare && Visit::current().is_none()
            || Visit::current().is_some_and(|other| other == visit || !address.place.has_stage());
        if is_move {
            history::replace(Some(visit), Some(&Address { place: address.place, ..now }));
            self.places.show(address.place);
        }
        is_move
    }

    fn leave_behind(self, next: Visit) {
        let address = untrack(|| self.address());
        let is_behind = address != Address::current();
        history::replace(self.visit.get_value(), is_behind.then_some(&address));
        history::push(next);
        self.visit.set_value(Some(next));
    }

    fn mark(self, visit: Visit) {
        history::replace(Some(visit), None);
        self.visit.set_value(Some(visit));
    }
}
