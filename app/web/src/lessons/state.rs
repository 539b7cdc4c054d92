//! The lesson that is open, and the way through it.

use leptos::prelude::*;
use rollick_core::experiment::lesson::{self, Lesson, Results, Step};
use rollick_core::message::Event;
use rollick_core::metrics::Evaluations;
use rollick_core::{Experiment, gallery, link};

use super::Progress;
use crate::curves::Pinned;
use crate::reactive::Emitter;
use crate::state::{Session, Settings, Training};

#[derive(Clone)]
pub(super) struct OpenLesson {
    /// The experiment holds the lesson.
    pub(super) experiment: Experiment,
    /// What the address says throughout.
    fragment: String,
    /// It counts the lessons that were opened in a row, since a lecturer may reopen one with other text.
    pub(super) opening: u32,
    settings: Vec<lesson::Settings>,
    pub(super) progress: Progress,
    /// The latest results since the step began or the settings changed.
    results: Option<Results>,
    /// When the step began or the settings last changed, in updates. `None` until a restart has taken effect.
    since: Option<u32>,
    /// The reader has asked for training in this step. Until then, results are the last step's.
    is_tried: bool,
}

/// A lesson whose last step the reader has just left.
#[derive(Clone, Copy)]
pub(crate) struct Finished {
    /// The place of the next lesson in `gallery::lessons`.
    pub(crate) next: Option<usize>,
    /// How many of its steps were never done.
    pub(crate) skipped: usize,
}

impl OpenLesson {
    pub(super) fn lesson(&self) -> &Lesson {
        self.experiment.lesson.as_ref().expect("the experiment has a lesson")
    }

    pub(super) fn step(&self) -> &Step {
        &self.lesson().step[self.progress.at]
    }

    fn is_met(&self) -> bool {
        self.progress.met.is_some() || self.step().goal.is_empty()
    }

    fn has_predicted(&self) -> bool {
        self.progress.guess.is_some() || self.step().choices.is_empty()
    }

    pub(super) fn is_done(&self) -> bool {
        self.has_predicted() && self.is_met()
    }

    /// What each condition of the goal is about, as things stand or stood when it was met.
    pub(super) fn figures(&self, now: &Experiment) -> Vec<Option<f64>> {
        self.progress.met.clone().unwrap_or_else(|| {
            let goal = self.step().goal.iter();
            goal.map(|condition| condition.figure(now, self.results.as_ref())).collect()
        })
    }

    fn keep_progress(&mut self) {
        if self.is_done() {
            self.progress.done.insert(self.progress.at);
        }
        self.progress.keep(&self.experiment);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lessons {
    pub(super) open: ReadSignal<Option<OpenLesson>>,
    set_open: WriteSignal<Option<OpenLesson>>,
    finished: RwSignal<Option<Finished>>,
    begins: Emitter<()>,
    leaves: Emitter<()>,
    session: Session,
    training: Training,
    settings: Settings,

    pinned: Pinned,
}
context!(Lessons);

impl Lessons {
    pub(crate) fn new() -> Self {
        let ((open, set_open), finished) = (signal(None::<OpenLesson>), RwSignal::new(None));
        let (session, training, settings) = (Session::get(), Training::get(), Settings::get());
        let (begins, leaves, pinned) = (Emitter::new(), Emitter::new(), Pinned::get());
        let lessons =
            Self { open, set_open, finished, begins, leaves, session, training, settings, pinned };
        session.on_event(move |event| lessons.follow(event));
        training.on_start(move || {
            set_open.write_untracked().iter_mut().for_each(|open| open.is_tried = true)
        });
        settings.on_change(move || finished.set(None));
        settings.on_edit(move |wanted| {
            if let Some(open) = set_open.write_untracked().as_mut() {
                let begun = &open.settings[open.progress.at].begun;
                open.progress.edited = Some([begun.to_toml(), wanted.to_toml()]);
                open.keep_progress();
            }
        });
        lessons
    }

    pub(crate) fn on_begin(self, listener: impl Fn() + 'static) {
        self.begins.listen(move |()| listener());
    }

    /// The listener is called as the reader leaves a lesson, while that is still open.
    pub(crate) fn on_leave(self, listener: impl Fn() + 'static) {
        self.leaves.listen(move |()| listener());
    }

    pub(crate) fn is_open(self) -> bool {
        self.open.read().is_some()
    }

    /// The experiment that holds the open lesson.
    pub(crate) fn experiment(self) -> Option<Experiment> {
        Some(self.open.read().as_ref()?.experiment.clone())
    }

    /// What the address says while a lesson is open.
    pub(crate) fn fragment(self) -> Option<String> {
        Some(self.open.read().as_ref()?.fragment.clone())
    }

    pub(crate) fn set_fragment(self, fragment: String) {
        self.update(|open| open.fragment = fragment);
    }

    pub(crate) fn finished(self) -> Option<Finished> {
        self.finished.get()
    }

    /// Whether the open lesson, if there is one, wants this panel seen.
    pub(crate) fn shows(self, panel: &str) -> bool {
        self.open.read().as_ref().is_none_or(|open| open.lesson().shows(open.progress.at, panel))
    }

    /// Opens an experiment's lesson at the step where the reader left off.
    pub(crate) fn begin(self, experiment: Experiment) {
        let lesson = experiment.lesson.as_ref().expect("the experiment has a lesson");
        let settings = lesson.settings(&experiment).expect("lessons are checked");
        let mut progress = Progress::of(&experiment);
        if progress.at >= settings.len() {
            progress.go_to(0);
        }
        self.set_open.set(Some(OpenLesson {
            opening: self.peek(|last| last.opening + 1).unwrap_or(0),
            fragment: link::fragment(&experiment),
            experiment,
            settings,
            progress,
            results: None,
            since: None,
            is_tried: false,
        }));
        self.begins.emit(());
        self.pinned.clear();
        self.begin_step(true);
    }

    /// Something else has taken the page.
    pub(crate) fn close(self) {
        self.set_open.set(None);
    }

    /// Returns what puts the lesson back as it is now.
    pub(crate) fn snapshot(self) -> impl FnOnce() {
        let open = self.open.get_untracked();
        move || self.set_open.set(open)
    }

    /// The experiment and its training stay.
    pub(super) fn leave(self) {
        self.leaves.emit(());
        self.close();
        self.settings.announce_change();
    }

    pub(super) fn predict(self, choice: usize) {
        self.update(|open| {
            open.progress.guess = Some(choice);
            open.keep_progress();
        });
    }

    /// A step that is skipped is solved first, since the next may build on it.
    pub(super) fn next_step(self) {
        let Some((next, is_met)) = self.peek(|it| (it.progress.at + 1, it.is_met())) else {
            return;
        };
        let restarts = self.peek(|open| Some(open.lesson().step.get(next)?.start.is_some()));
        match restarts.flatten() {
            None => return self.finish(),
            Some(true) if untrack(|| self.session.steps()) > 0 => self.pinned.pin(),
            Some(false) if !is_met => self.solve_step(),
            Some(_) => {}
        }
        self.update(|open| open.progress.go_to(next));
        self.begin_step(restarts == Some(Some(true)));
    }

    pub(super) fn previous_step(self) {
        if let Some(at) = self.peek(|open| open.progress.at.checked_sub(1)).flatten() {
            self.update(|open| open.progress.go_to(at));
            self.begin_step(true);
        }
    }

    /// Takes the settings that the step's task asks for, if it asks for any. A step that began with new
    /// agents gets new ones, since a wrong guess may have taught these too well.
    pub(super) fn solve_step(self) {
        let solution = self.peek(|open| {
            open.step().solution.as_ref()?;
            Some((open.settings[open.progress.at].solved.clone(), open.step().start.is_some()))
        });
        let Some((solved, began_anew)) = solution.flatten() else { return };
        self.settings.change(solved).expect("lessons are checked");
        if began_anew && untrack(|| self.session.steps()) > 0 {
            self.settings.restart();
        }
    }

    fn peek<T>(self, read: impl FnOnce(&OpenLesson) -> T) -> Option<T> {
        self.open.read_untracked().as_ref().map(read)
    }

    fn update<T>(self, change: impl FnOnce(&mut OpenLesson) -> T) -> Option<T> {
        self.set_open.write().as_mut().map(change)
    }

    fn finish(self) {
        let finished = self.peek(|OpenLesson { experiment, progress, .. }| {
            let (at, done) = (progress.at + 1, progress.done.clone());
            Progress { at, done, ..Progress::default() }.keep(experiment);
            let id = gallery::lesson_id(experiment);
            let place = gallery::lessons().iter().position(|(other, _)| Some(*other) == id);
            let next = place.map(|place| place + 1).filter(|next| *next < gallery::lessons().len());
            Finished { next, skipped: progress.steps_left(experiment) }
        });
        self.leave();
        self.finished.set(finished);
    }

    /// A step begins paused, so that the reader predicts before anything happens.
    fn begin_step(self, restarts: bool) {
        self.training.pause();
        let since = (!restarts).then(|| self.session.history.read_untracked().now.updates);
        let begun = self.update(|open| {
            (open.results, open.since, open.is_tried) = (None, since, false);
            open.keep_progress();
            let lesson::Settings { begun, solved } = &open.settings[open.progress.at];
            let edited = open.progress.edited.as_ref().filter(|[from, _]| *from == begun.to_toml());
            let edited = edited.and_then(|[_, to]| Experiment::parse("lesson", to, &[]).ok());
            // The next step may build on a goal that was met before a reload.
            edited.unwrap_or(if open.progress.met.is_some() { solved } else { begun }.clone())
        });
        if let Some(begun) = begun.filter(|_| restarts) {
            self.settings.undo.clear();
            self.settings.load_or_hold(begun);
        }
    }

    /// A goal's steps are counted from where training started over, went back or was last edited.
    fn follow(self, event: &Event) {
        let since = match event {
            Event::Loaded { .. } => 0,
            Event::Restored { updates, .. } | Event::Rewound { updates, .. } => *updates,
            Event::Edited { update, experiment, .. }
                if experiment.edit.iter().any(|edit| edit.update == *update) =>
            {
                *update
            }
            Event::Evaluated(evaluations) => return self.judge(evaluations),
            _ => return,
        };
        self.update(|open| (open.since, open.results) = (Some(since), None));
    }

    fn judge(self, evaluations: &Evaluations) {
        let is_awaited = self.peek(|open| open.is_tried && open.progress.met.is_none());
        let running = self.session.running.read();
        let Some(running) = running.as_ref().filter(|_| is_awaited == Some(true)) else { return };
        self.update(|open| {
            let since = open.since.map(|since| self.session.history.read().after(since).steps);
            let steps = since.map_or(0, |since| evaluations.steps().saturating_sub(since));
            let runs: Vec<_> = evaluations.runs.iter().flatten().collect();
            let alerts = self.session.diagnostics.read().alerts.len();
            open.results = Results::new(steps, &runs, &evaluations.prices, alerts);
            if open.results.as_ref().is_some_and(|it| it.meet(&open.step().goal, &running.current))
            {
                open.progress.met = Some(open.figures(&running.current));
                open.keep_progress();
            }
        });
    }
}
