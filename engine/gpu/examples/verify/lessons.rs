//! Walks each lesson as a reader would. What a step's text claims is its goal, so every goal must be
//! met, and a goal that asks for a change must not be met without it.

use std::sync::mpsc;
use std::time::Instant;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use rollick_core::experiment::lesson::{Condition, Results};
use rollick_core::message::{Command, Event, Goal};
use rollick_core::number::compact;
use rollick_core::{Experiment, gallery};
use rollick_engine::host::{Options, serve};

use crate::training::{OTHER_SEEDS, SEEDS, Trained};
use crate::{MOST, Report};

/// The first seed of each lesson whose settings were chosen with `OTHER_SEEDS` in view.
const OWN_SEEDS: [(&str, u32); 2] = [("shaping", 1001), ("preferences", 4001)];

/// One for each step that has a goal, with its number.
pub(crate) fn walk(id: &str) -> Vec<(usize, Report)> {
    let experiment = gallery::named(id, &[]).expect("the lesson is built in");
    let lesson = experiment.lesson.as_ref().expect("it is a lesson");
    let all = lesson.settings(&experiment).expect("lessons are checked");
    let own = OWN_SEEDS.iter().find(|(lesson, _)| *lesson == id);
    let first_seed = own.map_or(OTHER_SEEDS.start, |(_, seed)| *seed);
    let (mut class, mut reports) = (Class::new(first_seed), Vec::new());
    for (index, (step, settings)) in lesson.step.iter().zip(all).enumerate() {
        if index == 0 || step.start.is_some() {
            class.load(&settings.begun);
        }
        if step.goal.is_empty() {
            continue;
        }
        let started = Instant::now();
        let idle = step
            .solution
            .is_some()
            .then(|| class.aside(|class| class.pursue(&step.goal, &settings.begun)));
        let solved = class.pursue(&step.goal, &settings.solved);
        let judge = |(run, after): (usize, &Option<u64>)| match (
            after,
            idle.as_ref().and_then(|idle| idle[run]),
        ) {
            (_, Some(_)) => ("met by doing nothing".into(), false),
            (None, _) => ("never".into(), false),
            (Some(steps), _) => (compact(*steps as f64), true),
        };
        let goal: Vec<_> =
            step.goal.iter().map(|one| format!("{} {}", one.subject(), one.demand())).collect();
        let claim =
            goal.join("; ") + if idle.is_some() { "; and not without the task" } else { "" };
        let mut trained = Trained::default();
        (trained.adapter, trained.seconds) =
            (class.adapter.clone(), started.elapsed().as_secs_f64());
        let seeds = solved.iter().enumerate().map(judge).collect();
        reports.push((index + 1, Report { claim, seeds, needed: MOST, trained }));
    }
    reports
}

/// A reader for each of the checks' seeds, with as many runs as the lesson has. They go on to the next step together.
struct Class {
    commands: UnboundedSender<Command>,
    events: mpsc::Receiver<Event>,
    adapter: String,
    first_seed: u32,
    steps: u64,
    is_alerted: Vec<bool>,
}

impl Class {
    fn new(first_seed: u32) -> Self {
        let ((commands, inbox), (outbox, events)) = (unbounded(), mpsc::channel());
        std::thread::spawn(move || {
            let options = Options { headless: true, ..Options::default() };
            pollster::block_on(serve(options, inbox, |event| drop(outbox.send(event))))
        });
        let Ok(Event::Ready(adapter)) = events.recv() else { panic!("no adapter was found") };
        let adapter = format!("{}, {}", adapter.name, adapter.driver);
        Self { commands, events, adapter, first_seed, steps: 0, is_alerted: Vec::new() }
    }

    fn on_seeds(&self, settings: &Experiment, steps: u64) -> Box<Experiment> {
        let (seed, seeds) = (self.first_seed, SEEDS.len() as u32 * settings.seeds);
        Experiment { seed, seeds, steps, ..settings.clone() }.into()
    }

    /// The first thing that `pick` makes of an event, and of which runs have an alert.
    fn ask<T>(&mut self, command: Command, mut pick: impl FnMut(Event, &[bool]) -> Option<T>) -> T {
        self.commands.unbounded_send(command).expect("the engine is running");
        let answer = self.events.iter().find_map(|event| match event {
            Event::Refused(error) => panic!("{error}"),
            Event::Failed(failure) => panic!("{failure}"),
            Event::Alert { run, alert } => {
                self.is_alerted[run as usize] = alert.is_some();
                None
            }
            event => pick(event, &self.is_alerted),
        });
        answer.expect("the engine is running")
    }

    fn load(&mut self, settings: &Experiment) {
        (self.steps, self.is_alerted) = (0, vec![false; SEEDS.len() * settings.seeds as usize]);
        self.ask(Command::Load(self.on_seeds(settings, 1)), |event, _| {
            matches!(event, Event::Loaded { .. }).then_some(())
        });
    }

    /// Does something, and then goes back to how things stood.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.ask(Command::Save { id: 0 }, |event, _| match event {
            Event::Saved(saved) => Some(saved),
            _ => None,
        });
        let (is_alerted, result) = (self.is_alerted.clone(), work(self));
        self.ask(Command::Open(saved.file), |event, _| {
            matches!(event, Event::Restored { .. }).then_some(())
        });
        (self.steps, self.is_alerted) = (saved.steps, is_alerted);
        result
    }

    /// The steps after which each run met the goal. The page paces `settings.steps` over 20 seconds,
    /// and a goal that takes longer counts as missed.
    fn pursue(&mut self, goal: &[Condition], settings: &Experiment) -> Vec<Option<u64>> {
        let (since, mut met) = (self.steps, vec![None; SEEDS.len()]);
        while met.contains(&None) && self.steps - since < settings.steps {
            self.steps += u64::from(settings.evaluation.every) * settings.steps_per_update();
            self.commands
                .unbounded_send(Command::Edit(self.on_seeds(settings, self.steps)))
                .expect("the engine is running");
            self.ask(Command::Train(Goal::default()), |event, is_alerted| {
                let Event::Evaluated(all) = &event else {
                    return matches!(event, Event::Finished(_)).then_some(());
                };
                let each = settings.seeds as usize;
                for (run, (own, alerts)) in
                    all.runs.chunks(each).zip(is_alerted.chunks(each)).enumerate()
                {
                    let (steps, evaluations) =
                        (all.steps() - since, Vec::from_iter(own.iter().flatten()));
                    let results = Results::new(
                        steps,
                        &evaluations,
                        &all.prices,
                        alerts.iter().filter(|alert| **alert).count(),
                    );
                    met[run] = met[run]
                        .or(results.filter(|results| results.meet(goal, settings)).map(|_| steps));
                }
                None
            });
        }
        met
    }
}
