//! The ways in which an experiment or a run comes to the page. What the engine refuses changes nothing.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::experiment::{Data, Outside};
use rollick_core::message::{Command, Event, SweepCommand, SweepEvent};
use rollick_core::{Experiment, Result, gallery, link, run_file};
use web_sys::File;

use super::Location;
use crate::browser::files::{self, Contents};
use crate::browser::shelf::{self, Entry, Kept, Label};
use crate::browser::{Address, Place, address};
use crate::lessons::Lessons;
use crate::places::Places;
use crate::state::{Autosave, Engine, Library, Logs, Refusal, Session, Settings, Training};
use crate::study::{News, Request, Study, SweepForm};

/// It gets the experiment of a run that the engine has accepted.
type Arrival = Box<dyn FnOnce(&Experiment)>;

/// How a run file is opened.
#[derive(Default)]
struct Options {
    /// The place of a file from the shelf, which further training goes to.
    kept: Option<(Entry, Label)>,
    /// The file is known to be a sweep's or a search's.
    is_sweep: bool,
    /// The address names the file, so it has its place in the browser's history already.
    is_visited: bool,
    /// The run trains on, with the changes that are made while it compiles, and the sweep stays set up.
    resumes: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Opener {
    /// It counts what the user has asked to open. Only the latest takes the page.
    openings: StoredValue<u32>,
    refusal: Refusal,
    places: Places,
    library: Library,
    engine: Engine,
    session: Session,
    training: Training,
    autosave: Autosave,
    settings: Settings,
    logs: Logs,
    lessons: Lessons,
    sweep: SweepForm,
    study: Study,
    location: Location,
}
context!(Opener);

impl Opener {
    /// Opens what the address names, now and whenever it changes.
    pub(crate) fn new() -> Self {
        let opener = Self {
            openings: StoredValue::default(),
            refusal: Refusal::get(),
            places: Places::get(),
            library: Library::get(),
            engine: Engine::get(),
            session: Session::get(),
            training: Training::get(),
            autosave: Autosave::get(),
            settings: Settings::get(),
            logs: Logs::get(),
            lessons: Lessons::get(),
            sweep: SweepForm::get(),
            study: Study::get(),
            location: Location::get(),
        };
        opener.study.on_request(move |request| match request {
            Request::Settings(experiment) => opener.open_here(*experiment),
            Request::Variant { run, seed, label } => opener.open_variant(run, seed, label),
        });
        opener.visit(Address::current());
        // `hashchange` comes a task later, by when the page could have written over the new address.
        window_event_listener(leptos::ev::popstate, move |_| opener.visit(Address::current()));
        opener
    }

    /// Starts over with another experiment, paused, in the playground.
    pub(crate) fn open(self, experiment: Experiment) {
        self.open_here(experiment);
        self.places.show(Place::Play);
    }

    pub(crate) fn open_file(self, file: File) {
        spawn_local(async move {
            match files::read(&file.name(), &file).await {
                Ok(contents) => self.open_contents(contents),
                Err(error) => self.refusal.set(Some(error)),
            }
        });
    }

    pub(crate) async fn open_link(self, text: &str) -> Result<()> {
        match address::run_url(text) {
            Some(url) => self.open_contents(files::fetch(&url).await?),
            None => self.open(link::read(text, &[])?),
        }
        Ok(())
    }

    pub(crate) fn open_kept(self, kept: Kept, resumes: bool) {
        spawn_local(async move {
            // It may be the very run that is open, so it is read once that is kept.
            if self.autosave.entry().id() == kept.id {
                self.autosave.flush().await;
            }
            match shelf::open(&kept.id).await {
                Ok((entry, label, file)) => {
                    let is_sweep = shelf::is_sweep(&kept);
                    let (kept, resumes) = (Some((entry, label)), resumes && !is_sweep);
                    let options = Options { kept, is_sweep, is_visited: false, resumes };
                    self.open_run_file(file, options, Box::new(|_| {}));
                }
                Err(error) => {
                    self.library.changed.notify();
                    self.refusal.set(Some(error));
                }
            }
        });
    }

    /// The entries of the sweep, the search and the run that are open.
    pub(crate) fn open_entries(self) -> Vec<Entry> {
        self.study.entries().into_iter().chain(self.autosave.open_entry()).collect()
    }

    /// As `open`, at the place that is shown.
    pub(crate) fn open_here(self, experiment: Experiment) {
        self.location.push();
        self.take(experiment);
    }

    fn open_contents(self, contents: Contents) {
        match contents {
            Contents::Experiment(experiment) => self.open(*experiment),
            Contents::Run(file) => self.open_run_file(file, Options::default(), Box::new(|_| {})),
            Contents::OfLog(data, file) => self.open_with_log(*data, file),
        }
    }

    /// The experiment's environment is made of the columns of its log.
    fn open_with_log(self, data: Data, [name, text]: [String; 2]) {
        let open =
            move |sha256, source: rollick_core::environment::Source| match Experiment::parse_among(
                &name,
                &text,
                &[],
                Some(&|_: Outside| Ok(source.clone())),
            ) {
                Ok(mut experiment) => {
                    experiment.data.sha256 = sha256;
                    self.open(experiment);
                }
                Err(error) => self.refusal.set(Some(error)),
            };
        self.logs.need(data, Box::new(open));
    }

    /// A run that learns from a file waits for that.
    fn open_run_file(self, file: Vec<u8>, how: Options, arrive: Arrival) {
        let data = run_file::experiment_in(&file).map(|experiment| experiment.data);
        let open = move || self.open_run(Command::Open(file.into()), how, arrive);
        match data {
            Ok(data) if !data.file.is_empty() => self.logs.need(data, Box::new(|_, _| open())),
            _ => open(),
        }
    }

    /// Loads the runs of a sweep's variant, and views the one with this seed.
    fn open_variant(self, run: u32, seed: u32, label: String) {
        let show = Command::Sweep(SweepCommand::Show { run });
        let arrive = move |runs: &Experiment| {
            self.session.run.set(seed.saturating_sub(runs.seed));
            self.sweep.set_news(Some(News::Replaying(label)));
        };
        self.open_run(show, Options::default(), Box::new(arrive));
    }

    /// The address has changed to this already.
    fn visit(self, address: Address) {
        if self.location.follow_move(&address) {
            return;
        }
        // A page that has just loaded has nothing to lose, and must not show other panels first.
        if self.openings.get_value() == 0 && self.session.is_held.get_untracked() {
            self.location.arrive(&address);
            self.settings.hold(self.settings.experiment.get_untracked());
        }
        spawn_local(async move {
            let contents = match address.run_path() {
                Some(path) => files::fetch(&path).await,
                None if address.source.is_empty() => {
                    Ok(Contents::Experiment(gallery::first().into()))
                }
                None => link::read(&address.source, &[]).map(|it| Contents::Experiment(it.into())),
            };
            match contents {
                _ if !address.opens_the_same(&Address::current()) => {}
                Err(error) => self.refusal.set(Some(error)),
                Ok(Contents::Experiment(experiment)) => {
                    self.take(*experiment);
                    self.location.arrive(&address);
                    self.lessons.set_fragment(address.source);
                }
                Ok(Contents::Run(file)) => {
                    let options = Options { is_visited: true, ..Options::default() };
                    let arrive = move |_: &Experiment| self.location.arrive(&address);
                    self.open_run_file(file, options, Box::new(arrive));
                }
                Ok(Contents::OfLog(data, file)) => self.open_with_log(*data, file),
            }
        });
    }

    /// Training pauses, and a file that still waits for the engine is no longer wanted. Returns whether
    /// training was under way, and a test of whether this is still the latest opening.
    fn begin(self) -> (bool, impl Fn() -> bool + Copy + 'static) {
        let was_training = self.training.interrupt();
        self.engine.withdraw(|command| matches!(command, Command::Open(_)));
        *self.openings.write_value() += 1;
        let opening = self.openings.get_value();
        (was_training, move || self.openings.get_value() == opening)
    }

    /// The panels show the experiment at once, since it may compile for long. If the engine refuses it, the
    /// page goes back to what it had.
    fn take(self, experiment: Experiment) {
        let visited = self.location.visited.get_untracked();
        let (restore_sweep, restore_lesson) = (self.sweep.snapshot(), self.lessons.snapshot());
        let (was_training, is_latest) = self.begin();
        self.settings.leave();
        self.sweep.set_up(&experiment);
        if experiment.lesson.is_some() {
            self.lessons.begin(experiment);
        } else {
            self.lessons.close();
            // Unlike the panels, the address keeps the experiment's edits.
            self.location.visited.set(Some(link::fragment(&experiment)));
            self.settings.load_or_hold(experiment);
        }
        if untrack(|| self.session.is_loaded()) {
            self.engine.if_load_is_refused(move || {
                if is_latest() {
                    restore_sweep();
                    restore_lesson();
                    self.location.visited.set(visited);
                    if was_training {
                        self.training.start();
                    }
                }
            });
        }
    }

    /// Only the engine can check a run, so nothing changes until it has accepted it. Then `arrive` gets the
    /// run's experiment.
    fn open_run(self, open: Command, how: Options, arrive: Arrival) {
        let Options { kept, is_sweep, is_visited, resumes } = how;
        // The stage says how far compiling has come, so the user waits there.
        let moves = !is_visited && !is_sweep && !untrack(|| self.places.shown()).has_stage();
        if moves {
            self.places.go(Place::Play);
        }
        let (was_training, is_latest) = self.begin();
        let is_variant = matches!(open, Command::Sweep(_));
        let asked = self.settings.experiment.get_untracked();
        // The file may be a sweep's, and take the place of the job that is under way.
        self.study.save();
        let accept = move |opened: &Experiment| {
            if moves {
                self.location.renew();
            } else if !is_visited {
                self.location.push();
            }
            self.settings.leave();
            let carries_over = resumes && opened.env.id == self.settings.experiment.read().env.id;
            if !carries_over && !is_variant {
                self.sweep.set_up(opened);
            }
            if resumes {
                self.training.start_when_loaded();
            }
            arrive(opened);
            self.lessons.close();
            self.settings.yield_to_run(carries_over.then_some(asked));
        };
        self.engine.open(open, move |answer| {
            match answer {
                Event::Loaded { ref experiment, .. } => {
                    if is_latest() {
                        accept(experiment);
                    }
                    self.autosave.expect_run(kept.map(|(entry, _)| entry));
                    return Some(answer);
                }
                Event::Sweep(SweepEvent::Opened { experiment, batches }) => {
                    let settings = self.study.adopt(*experiment, batches, kept);
                    if is_latest() {
                        accept(&settings);
                        self.places.show(self.study.place());
                        self.sweep.set_news(None);
                        self.settings.load_or_hold(settings);
                    }
                }
                Event::Refused(error) | Event::Sweep(SweepEvent::Refused(error)) => {
                    self.refusal.set(Some(error));
                    if was_training && is_latest() {
                        self.training.start();
                    }
                }
                other => return Some(other),
            }
            None
        });
    }
}
