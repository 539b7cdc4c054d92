//! What random actions bring to light in an environment.

use indexmap::IndexMap;

use crate::Plan;
use crate::environment::Allowed;
use crate::message::Step;
use crate::number::significant;
use crate::scene::Shape;

/// A range may be overshot by this share of itself, since an end such as π is written rounded.
const SLACK: f32 = 1e-4;

/// One lane's episode.
pub struct Trial {
    /// Episodes of one number have the same start and the same chances.
    pub number: u32,
    /// Only its `next_` fields and its drawing count. Here and in `steps`, `value` is the first signal
    /// that is not finite, counted from 1.
    pub reset: Step,
    pub steps: Vec<Step>,
}

/// One sentence for each kind of fault in each value.
pub fn findings(plan: &Plan, trials: &[Trial]) -> Vec<String> {
    let mut found = Findings { plan, first: IndexMap::new() };
    for trial in trials {
        for (t, step) in [&trial.reset].into_iter().chain(&trial.steps).enumerate() {
            found.numbers(step, &if t == 0 { "at a reset".into() } else { format!("at step {t}") });
        }
        found.events(&trial.reset);
        let twin = trials.iter().find(|other| other.number == trial.number).unwrap_or(trial);
        found.leftovers(&trial.reset, &twin.reset);
    }
    found.first.into_iter().map(|(what, first)| format!("{what}: {first}")).collect()
}

struct Findings<'a> {
    plan: &'a Plan,
    /// What is wrong, and its first instance.
    first: IndexMap<String, String>,
}

impl Findings<'_> {
    fn note(&mut self, what: String, instance: String) {
        self.first.entry(what).or_insert(instance);
    }

    fn numbers(&mut self, step: &Step, when: &str) {
        let (plan, environment) = (self.plan, &self.plan.environment);
        let mut state = environment.state.keys().zip(&step.next_state);
        // All else follows from the state, so that is the one cause to name.
        if let Some((name, value)) = state.find(|(_, value)| !value.is_finite()) {
            let what = format!("the state value `{name}` is not finite");
            return self.note(what, format!("{value} {when}"));
        }
        let signal = (step.value as usize).checked_sub(1);
        if let Some((name, _)) = signal.and_then(|signal| environment.signals.get_index(signal)) {
            self.note(format!("the signal `{name}` is not finite"), when.into());
        }
        if let Some(fault) = &step.fault {
            let is_stuck = step.next_allowed == Some(Allowed::NONE) && !step.terminated;
            let what = if is_stuck {
                "an agent is left with no choice"
            } else {
                "an expression is undefined"
            };
            self.note(what.into(), fault.to_string());
        }
        // No policy sees what follows the end.
        let seen = plan.visible().zip(&step.next_observation).filter(|_| !step.terminated);
        for ((name, declared), value) in seen {
            let ([low, high], instance) =
                (declared.bounds, || format!("{} {when}", significant((*value).into(), 4)));
            let slack = SLACK * (declared.range[1] - declared.range[0]);
            if !value.is_finite() {
                self.note(format!("the observation `{name}` is not finite"), instance());
            } else if !(low - slack..=high + slack).contains(value) {
                let what = format!("the observation `{name}` leaves its range of {low} to {high}");
                self.note(what, instance());
            }
        }
        if !step.drawing.iter().all(Shape::is_finite) {
            self.note("a shape of `draw_agent` is not finite".into(), when.into());
        }
    }

    fn events(&mut self, reset: &Step) {
        for ((name, declared), value) in self.plan.environment.state.iter().zip(&reset.next_state) {
            if declared.event && *value != 0.0 {
                let what = format!("a reset leaves the event `{name}` behind");
                self.note(what, format!("it is {value}, not 0"));
            }
        }
    }

    fn leftovers(&mut self, reset: &Step, twin: &Step) {
        let values = reset.next_state.iter().zip(&twin.next_state);
        for (name, (one, other)) in self.plan.environment.state.keys().zip(values) {
            if one != other && one.is_finite() {
                let instance = format!(
                    "the same start gave {one} after one episode and {other} after another"
                );
                self.note(format!("a reset leaves `{name}` behind"), instance);
            }
        }
    }
}
