//! The state that several panels share, in parts. Each part alone writes its signals, and uses only the
//! parts that `provide` makes before it.

mod autosave;
mod baselines;
mod engine;
mod library;
mod logs;
mod session;
mod settings;
mod showcase;
mod training;
mod unsaved_edit;

use leptos::prelude::*;
use rollick_core::{Error, gallery};

pub(crate) use self::autosave::Autosave;
pub(crate) use self::baselines::Baselines;
pub(crate) use self::engine::{Engine, Phase, halted};
pub(crate) use self::library::Library;
pub(crate) use self::logs::Logs;
pub(crate) use self::session::{Episodes, History, Running, Session};
pub(crate) use self::settings::{Draft, Drafts, Settings};
pub(crate) use self::showcase::Showcase;
pub(crate) use self::training::Training;

/// Starts the engine with nothing loaded. The parts hear its events in this order.
pub(crate) fn provide() {
    let (experiment, set_experiment) = signal(gallery::first());
    provide_context(Embed(RwSignal::default()));
    provide_context(Refusal(RwSignal::default()));
    provide_context(Library::new());
    provide_context(Engine::connect());
    provide_context(Session::new());
    provide_context(Baselines::new());
    provide_context(Training::new(experiment));
    provide_context(Autosave::new(experiment));
    provide_context(Drafts::new(experiment));
    provide_context(Settings::new(experiment, set_experiment));
    provide_context(Logs::new());
    provide_context(Showcase::new());
}

/// The value of `embed=` in the address. An embedded page shows only those panels, and keeps no runs.
#[derive(Clone, Copy)]
pub(crate) struct Embed(RwSignal<Option<String>>);
context!(Embed);

impl Embed {
    pub(crate) fn panels(self) -> Option<String> {
        self.0.get()
    }

    pub(crate) fn is_on(self) -> bool {
        self.0.read().is_some()
    }

    pub(crate) fn set(self, panels: Option<String>) {
        self.0.set(panels);
    }
}

/// Why the user's latest request could not be met, where no field is there to say so.
#[derive(Clone, Copy)]
pub(crate) struct Refusal(RwSignal<Option<Error>>);
context!(Refusal);

impl Refusal {
    pub(crate) fn error(self) -> Option<Error> {
        self.0.get()
    }

    pub(crate) fn set(self, error: Option<Error>) {
        self.0.set(error);
    }
}
