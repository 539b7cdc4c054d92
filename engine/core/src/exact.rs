//! The optimal values of a finite environment, by value iteration on its table of transitions.

use serde::{Deserialize, Serialize};

use crate::expr::{Input, Memory, Op, Program};
use crate::{Error, Plan, Result};

/// Transitions that value iteration may visit in all: about a second's work.
const MOST_WORK: usize = 300_000_000;
/// As a share of the largest value.
const TOLERANCE: f64 = 1e-10;

/// One way in which a step can turn out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Transition {
    pub chance: f32,
    /// A place among the states, unless the episode terminates.
    pub next: Option<u32>,
    pub reward: f32,
    pub score: f32,
}

/// The states that an episode can pass through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// With their events at 0. Those that episodes start in come first.
    pub states: Vec<Vec<f32>>,
    /// By state and choice. A choice that is not allowed has no outcomes.
    pub transitions: Vec<Vec<Vec<Transition>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solution {
    pub model: Model,
    /// By state and choice: the discounted return of that choice, and of the best ones after it. It is minus
    /// infinity for one that is not allowed.
    pub action_values: Vec<Vec<f64>>,
}

impl Model {
    /// With no time limit, as the learner sees it: what would follow a limit still counts.
    pub fn solve(self, gamma: f64) -> Result<Solution> {
        let mut values = vec![0.0; self.states.len()];
        let worth = |outcomes: &Vec<Transition>, values: &[f64]| {
            if outcomes.is_empty() {
                return f64::NEG_INFINITY;
            }
            let each = outcomes.iter().map(|outcome| {
                let later = outcome.next.map_or(0.0, |next| values[next as usize]);
                f64::from(outcome.chance) * (f64::from(outcome.reward) + gamma * later)
            });
            // Chances have 32 bits, and a sum that is just over 1 would compound.
            each.sum::<f64>()
                / outcomes.iter().map(|outcome| f64::from(outcome.chance)).sum::<f64>()
        };
        let work: usize =
            self.transitions.iter().flatten().map(|outcomes| 4 + outcomes.len()).sum();
        for _ in 0..MOST_WORK / work.max(1) {
            let (mut change, mut largest) = (0.0_f64, 0.0_f64);
            for (state, choices) in self.transitions.iter().enumerate().rev() {
                let best = choices
                    .iter()
                    .map(|outcomes| worth(outcomes, &values))
                    .fold(f64::MIN, f64::max);
                change = change.max((best - values[state]).abs());
                largest = largest.max(best.abs());
                values[state] = best;
            }
            if change <= TOLERANCE * largest {
                let of_state = |choices: &Vec<_>| {
                    choices.iter().map(|outcomes| worth(outcomes, &values)).collect()
                };
                return Ok(Solution {
                    action_values: self.transitions.iter().map(of_state).collect(),
                    model: self,
                });
            }
        }
        Err(Error::new("the optimal values do not settle at this discount")
            .with_help("lower `learner.gamma`"))
    }
}

impl Solution {
    pub fn value(&self, state: usize) -> f64 {
        self.action_values[state].iter().copied().fold(f64::MIN, f64::max)
    }

    pub fn is_allowed(&self, state: usize, choice: usize) -> bool {
        !self.model.transitions[state][choice].is_empty()
    }

    /// Whether no choice is better, by more than 32-bit rounding explains.
    pub fn is_optimal(&self, state: usize, choice: usize) -> bool {
        let best = self.value(state);
        self.action_values[state][choice] >= best - 1e-6 * best.abs().max(1e-3)
    }
}

pub fn refusal(cause: &str) -> Error {
    Error::new(format!("there are no exact values, since {cause}"))
}

/// Says why a plan's optimal values cannot be computed, if they cannot.
pub fn check(plan: &Plan) -> Result<()> {
    let refuse = |cause: String| Err(refusal(&cause));
    let env = &plan.experiment.env;
    if plan.environment.finite.is_none() {
        return refuse("this environment is not finite".into());
    }
    if let Some((name, _)) =
        env.params.iter().find(|(_, param)| param.bounds()[0] < param.bounds()[1])
    {
        return refuse(format!("`{name}` is drawn afresh for each episode"));
    }
    if plan.waiting_numbers() > 0 {
        return refuse("actions are delayed, so the state does not say what comes next".into());
    }
    let (program, weights) = (&plan.program, plan.experiment.weights());
    let paid = (Program::FIRST_TERM..).zip(weights).filter(|(_, weight)| *weight != 0.0);
    let of_state = functions_of_state(plan);
    for output in paid.map(|(output, _)| output).chain([Program::TERMINATE]) {
        let label = &program.outputs[output].label;
        for op in &program.ops[program.ops_of(output)] {
            match *op {
                Op::Memory { kind: Memory::Prev, operand, .. } if of_state[operand] => {}
                Op::Memory { .. } => {
                    return refuse(format!(
                        "{label} has memory: it depends on more of the past than the state holds"
                    ));
                }
                Op::Input(Input::Time | Input::Truncated) => {
                    return refuse(format!(
                        "{label} depends on the time, which the state does not hold"
                    ));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// For each operation: whether the state alone, less its events, gives its value.
fn functions_of_state(plan: &Plan) -> Vec<bool> {
    let mut found: Vec<bool> = Vec::new();
    for op in &plan.program.ops {
        found.push(match *op {
            Op::Number(_) | Op::Input(Input::Param(_) | Input::Gamma) => true,
            Op::Input(Input::State(index)) => !plan.environment.state[index].event,
            Op::Input(Input::Signal(index)) => !plan.environment.signals[index].event,
            Op::Input(_) | Op::Memory { .. } => false,
            Op::Unary(_, x) => found[x],
            Op::Binary(_, a, b) => found[a] && found[b],
            Op::If(c, a, b) => found[c] && found[a] && found[b],
        });
    }
    found
}
