//! Gets the engine the log that an experiment or a run names: from storage, or else from the user.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::environment::Source;
use rollick_core::experiment::Data;
use rollick_core::{Error, Result, link};
use web_sys::Blob;

use super::{Engine, Library, Session, Settings, Training};
use crate::browser::{exporter, files, log_store, shelf};

/// It gets the log's hash, and the environment that its columns make.
type OnHeld = Box<dyn FnOnce(String, Source)>;

#[derive(Clone, Copy)]
pub(crate) struct Logs {
    /// The log that something waits for, once storage is known to lack it.
    pub(crate) missing: RwSignal<Option<Data>>,
    /// Only the latest request waits.
    on_held: StoredValue<Option<OnHeld>, LocalStorage>,
    requests: StoredValue<u32>,
    /// The environment of the log that the engine holds.
    source: StoredValue<Option<Source>>,
    /// The hash that each kept run's link names. The list changes at each save, so a link is read only once.
    named: StoredValue<BTreeMap<String, String>>,
    engine: Engine,
    settings: Settings,
    library: Library,
}
context!(Logs);

impl Logs {
    pub(super) fn new() -> Self {
        let (engine, settings, library) = (Engine::get(), Settings::get(), Library::get());
        let (missing, on_held, requests, source, named) = Default::default();
        let logs = Self { missing, on_held, requests, source, named, engine, settings, library };
        let (session, training) = (Session::get(), Training::get());
        settings.on_change(move || logs.cancel());
        Effect::new(move || {
            let data = settings.experiment.read().data.clone();
            if session.is_held.get() && engine.lacks_log(&data) {
                let load = move |sha256, _| {
                    if let Some(mut experiment) = training.pending() {
                        experiment.data.sha256 = sha256;
                        settings.load_or_hold(experiment);
                    }
                };
                logs.need(data, Box::new(load));
            }
        });
        Effect::new(move || {
            library.changed.track();
            spawn_local(logs.tidy());
        });
        logs
    }

    /// Calls `on_held` once the engine has the log of a file, unless the user has moved on by then.
    pub(crate) fn need(self, data: Data, on_held: OnHeld) {
        self.cancel();
        if let Some(source) = self.source.get_value().filter(|_| !self.engine.lacks_log(&data)) {
            return on_held(data.sha256, source);
        }
        self.on_held.set_value(Some(on_held));
        let request = self.requests.get_value();
        spawn_local(async move {
            if let Some(file) = log_store::read(&data.sha256).await {
                drop(self.read(request, &data, data.file_name(), &file).await);
            }
            if self.requests.get_value() == request {
                self.missing.set(Some(data));
            }
        });
    }

    /// Takes a file as the log that is missing, unless it holds anything else.
    pub(crate) async fn give(self, name: &str, file: &Blob) -> Result<()> {
        let Some(data) = self.missing.get_untracked() else { return Ok(()) };
        self.read(self.requests.get_value(), &data, name, file).await
    }

    async fn read(self, request: u32, data: &Data, name: &str, file: &Blob) -> Result<()> {
        let (csv, wanted) = (files::read_log(name, file).await?, data.file_name());
        let read = exporter::log(data.clone(), csv).await;
        if !data.sha256.is_empty() && !read.as_ref().is_ok_and(|it| it.0.sha256 == data.sha256) {
            let error = Error::new(match name == wanted {
                true => format!("the log `{name}` has changed since this experiment read it"),
                false => format!("`{name}` is not `{wanted}`, the log that this experiment read"),
            });
            return Err(
                error.with_help("give that file as it was, or start a new run from this one")
            );
        }
        let (log, source) = read?;
        let sha256 = log.sha256.clone();
        log_store::remember(&sha256, file);
        let on_held = self.on_held.write_value().take_if(|_| self.requests.get_value() == request);
        if let Some(on_held) = on_held {
            self.cancel();
            self.engine.hold(log);
            self.source.set_value(Some(source.clone()));
            untrack(|| on_held(sha256, source));
            self.library.changed.notify();
        }
        Ok(())
    }

    fn cancel(self) {
        *self.requests.write_value() += 1;
        self.on_held.set_value(None);
        self.missing.set(None);
    }

    /// Storage keeps the logs of the kept runs, and that of the open experiment, which a reload opens again.
    async fn tidy(self) {
        if !log_store::has_any().await {
            return;
        }
        let Ok(all) = shelf::list().await else { return };
        let mut hashes = vec![self.settings.experiment.read_untracked().data.sha256.clone()];
        for fragment in all.into_iter().map(|kept| kept.label.fragment) {
            let read = |fragment: &String| {
                link::read(fragment, &[]).map(|it| it.data.sha256).unwrap_or_default()
            };
            hashes.push(self.named.write_value().entry(fragment).or_insert_with_key(read).clone());
        }
        log_store::keep_only(hashes).await;
    }
}
