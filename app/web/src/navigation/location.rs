//! The address that opens what the page has now.

use leptos::prelude::*;
use rollick_core::link;

use crate::browser::{Address, address};
use crate::lessons::Lessons;
use crate::state::{Embed, Settings};
use crate::study::SweepForm;

#[derive(Clone, Copy)]
pub(crate) struct Location {
    /// What the address says, until the experiment is changed.
    pub(super) visited: RwSignal<Option<String>>,
    embed: Embed,
    settings: Settings,
    lessons: Lessons,
    sweep: SweepForm,
}
context!(Location);

impl Location {
    pub(crate) fn new() -> Self {
        let (visited, embed) = (RwSignal::new(Some(String::new())), Embed::get());
        let (settings, lessons, sweep) = (Settings::get(), Lessons::get(), SweepForm::get());
        let location = Self { visited, embed, settings, lessons, sweep };
        settings.on_change(move || visited.set(None));
        sweep.on_edit(move || visited.set(None));
        lessons.on_leave(move || location.push());
        address::keep_up(move || location.address());
        location
    }

    pub(crate) fn address(self) -> Address {
        let source = self.lessons.fragment().or_else(|| self.visited.get());
        let settings = || link::fragment(&self.sweep.added_to(self.settings.experiment.get()));
        Address { embed: self.embed.panels(), source: source.unwrap_or_else(settings) }
    }

    /// Lets Back return to the present address, once the page has moved on from it.
    pub(super) fn push(self) {
        address::leave_behind(&untrack(|| self.address()));
    }

    /// The page now has what this address names.
    pub(super) fn arrive(self, address: &Address) {
        self.embed.set(address.embed.clone());
        self.visited.set(Some(address.source.clone()));
    }
}
