//! The way through a lesson.

use leptos::prelude::*;
use rollick_core::experiment::lesson::{Lesson, Results, Settings, Step};
use rollick_core::metrics::Evaluations;
use rollick_core::{Experiment, gallery, link};

use super::Store;
use super::editing::Undo;
use crate::address;
use crate::lessons::progress::Progress;

/// A lesson that is open.
#[derive(Clone)]
pub(crate) struct Course {
    /// With its lesson.
    pub(crate) experiment: Experiment,
    /// What the address says throughout.
    pub(super) fragment: String,
    /// Counts the lessons that were opened in a row, since a lecturer may reopen one with other text.
    pub(crate) opening: u32,
    settings: Vec<Settings>,
    pub(crate) progress: Progress,
    /// The latest since the step began or the settings changed.
    results: Option<Results>,
    /// When the step began or the settings last changed, in updates. `None` until a restart has taken effect.
    since: Option<u32>,
    /// The reader has asked for training in this step. Until then, results are the last step's.
    is_tried: bool,
}

/// A lesson whose last step the reader has just left.
#[derive(Clone, Copy)]
pub(crate) struct Finished {
    /// Its follower in `gallery::lessons`.
    pub(crate) next: Option<usize>,
    /// How many of its steps were never done.
    pub(crate) skipped: usize,
}

impl Course {
    pub(crate) fn lesson(&self) -> &Lesson {
        self.experiment.lesson.as_ref().expect("a course has a lesson")
    }

    pub(crate) fn step(&self) -> &Step {
        &self.lesson().step[self.progress.at]
    }

    fn is_met(&self) -> bool {
        self.progress.met.is_some() || self.step().goal.is_empty()
    }

    fn has_predicted(&self) -> bool {
        self.progress.guess.is_some() || self.step().choices.is_empty()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.has_predicted() && self.is_met()
    }

    /// What each condition of the goal is about, as things stand or stood when it was met.
    pub(crate) fn figures(&self, now: &Experiment) -> Vec<Option<f64>> {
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

impl Store {
    /// At the step where the reader left off.
    pub(super) fn begin_course(self, experiment: Experiment) {
        let lesson = experiment.lesson.as_ref().expect("a course has a lesson");
        let settings = lesson.settings(&experiment).expect("lessons are checked");
        let mut progress = Progress::of(&experiment);
        if progress.at >= settings.len() {
            progress.go_to(0);
        }
        let fragment = link::fragment(&experiment);
        let opening = self.course.read_untracked().as_ref().map_or(0, |course| course.opening + 1);
        self.course.set(Some(Course {
            opening,
            experiment,
            fragment,
            settings,
            progress,
            results: None,
            since: None,
            is_tried: false,
        }));
        self.showing.set(Default::default());
        self.pinned.set(None);
        self.begin_step(true);
    }

    pub(super) fn keep_lesson_settings(self, wanted: &Experiment) {
        if let Some(course) = self.course.write_untracked().as_mut() {
            let begun = &course.settings[course.progress.at].begun;
            course.progress.edited = Some([begun.to_toml(), wanted.to_toml()]);
            course.keep_progress();
        }
    }

    pub(crate) fn predict(self, choice: usize) {
        if let Some(course) = self.course.write().as_mut() {
            course.progress.guess = Some(choice);
            course.keep_progress();
        }
    }

    /// Whether the open lesson, if there is one, wants this panel seen.
    pub(crate) fn lesson_shows(self, panel: &str) -> bool {
        self.course
            .read()
            .as_ref()
            .is_none_or(|course| course.lesson().shows(course.progress.at, panel))
    }

    /// A step that is skipped is solved first, since the next may build on it.
    pub(crate) fn next_step(self) {
        let Some((next, is_met, restarts)) = self.course.read_untracked().as_ref().map(|course| {
            let next = course.progress.at + 1;
            (next, course.is_met(), course.lesson().step.get(next).map(|step| step.start.is_some()))
        }) else {
            return;
        };
        match restarts {
            None => return self.finish_course(),
            Some(true) if self.history.read_untracked().now.steps > 0 => self.pin(),
            Some(false) if !is_met => self.solve_step(),
            Some(_) => {}
        }
        self.enter_step(next, restarts == Some(true));
    }

    pub(crate) fn previous_step(self) {
        let at = self
            .course
            .read_untracked()
            .as_ref()
            .and_then(|course| course.progress.at.checked_sub(1));
        at.into_iter().for_each(|at| self.enter_step(at, true));
    }

    /// Takes the settings that the step's task asks for, if it asks for any. A step that began with new
    /// agents gets new ones, since a wrong guess may have taught these too well.
    pub(crate) fn solve_step(self) {
        let solution = self.course.read_untracked().as_ref().and_then(|course| {
            course.step().solution.as_ref()?;
            Some((
                course.settings[course.progress.at].solved.clone(),
                course.step().start.is_some(),
            ))
        });
        let Some((solved, began_anew)) = solution else { return };
        self.change(solved).expect("lessons are checked");
        if began_anew && self.history.read_untracked().now.steps > 0 {
            self.restart();
        }
    }

    pub(super) fn note_try(self) {
        self.course.write_untracked().iter_mut().for_each(|course| course.is_tried = true);
    }

    /// The experiment and its training stay.
    pub(crate) fn leave_course(self) {
        address::leave_behind(&untrack(|| self.address()));
        self.course.set(None);
        self.note_change();
    }

    fn finish_course(self) {
        let finished = self.course.read_untracked().as_ref().map(|course| {
            let Course { experiment, progress, .. } = course;
            let (at, done) = (progress.at + 1, progress.done.clone());
            Progress { at, done, ..Progress::default() }.keep(experiment);
            let id = gallery::lesson_id(experiment);
            let place = gallery::lessons().iter().position(|(other, _)| Some(*other) == id);
            let next = place.map(|place| place + 1).filter(|next| *next < gallery::lessons().len());
            Finished { next, skipped: progress.steps_left(experiment) }
        });
        self.leave_course();
        self.finished.set(finished);
    }

    fn enter_step(self, at: usize, restarts: bool) {
        self.course.write().iter_mut().for_each(|course| course.progress.go_to(at));
        self.begin_step(restarts);
    }

    /// Paused, so that the reader predicts before anything happens.
    fn begin_step(self, restarts: bool) {
        self.pause();
        let since = (!restarts).then(|| self.history.read_untracked().now.updates);
        let begun = self.course.write().as_mut().map(|course| {
            (course.results, course.since, course.is_tried) = (None, since, false);
            course.keep_progress();
            let Settings { begun, solved } = &course.settings[course.progress.at];
            let edited =
                course.progress.edited.as_ref().filter(|[from, _]| *from == begun.to_toml());
            let edited = edited.and_then(|[_, to]| Experiment::parse("lesson", to, &[]).ok());
            // The next step may build on a goal that was met before a reload.
            edited.unwrap_or(if course.progress.met.is_some() { solved } else { begun }.clone())
        });
        if let Some(begun) = begun.filter(|_| restarts) {
            self.undo.set(Undo::default());
            self.load_or_hold(begun);
        }
    }

    /// Training has started over or gone back to `updates`, or its settings change there.
    pub(super) fn count_course_from(self, updates: u32) {
        if let Some(course) = self.course.write().as_mut() {
            (course.since, course.results) = (Some(updates), None);
        }
    }

    pub(super) fn judge(self, evaluations: &Evaluations) {
        let (running, alerts) =
            (self.running.read_untracked(), self.remarks.read_untracked().alerts.len());
        self.course.maybe_update(|course| {
            let course = course.as_mut().filter(|one| one.is_tried && one.progress.met.is_none());
            let (Some(course), Some(running)) = (course, &*running) else {
                return false;
            };
            let since = course.since.map(|since| self.history.read_untracked().after(since).steps);
            let steps = since.map_or(0, |since| evaluations.steps().saturating_sub(since));
            let runs: Vec<_> = evaluations.runs.iter().flatten().map(|run| &run.mean).collect();
            course.results = Results::new(steps, &runs, &evaluations.prices, alerts);
            let is_met = course
                .results
                .as_ref()
                .is_some_and(|results| results.meet(&course.step().goal, &running.current));
            if is_met {
                course.progress.met = Some(course.figures(&running.current));
                course.keep_progress();
            }
            true
        });
    }
}
