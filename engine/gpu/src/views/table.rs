//! Tabulates a finite environment through its real transition, and solves the table.

use std::collections::HashMap;

use rollick_core::exact::{self, Model, Solution, Transition, refusal};
use rollick_core::message::Viewed;
use rollick_core::{Environment, Result};

use super::{Contents, Job};
use crate::experience::{Pass, Shape};
use crate::runtime::Kernel;
use crate::runtime::wgsl::constants;

/// Resets that are drawn, to find the states that episodes start in.
const STARTS: u32 = 4_096;
// These stand in place of a state's number.
const TERMINATES: f32 = -1.0;
const OFF_THE_TABLE: f32 = -2.0;
const UNDEFINED: f32 = -3.0;
const NOT_ALLOWED: f32 = -4.0;
const STUCK: f32 = -5.0;

pub(super) fn marks() -> String {
    constants!(TERMINATES, OFF_THE_TABLE, UNDEFINED, NOT_ALLOWED, STUCK)
}

fn outcomes(environment: &Environment) -> u32 {
    environment.finite.map_or(1, |finite| finite.outcomes())
}

pub(super) fn job(mut pass: Pass) -> Result<Job> {
    let shape = pass.shape.clone();
    exact::check(&shape.plan)?;
    let (environment, outcomes) = (&shape.plan.environment, outcomes(&shape.plan.environment));
    let transitions =
        environment.state_count() as u32 * environment.choices.len() as u32 * outcomes;
    let count = transitions + STARTS;
    let kernel = Kernel::new("views/tabulate").arg("count", count).arg("transitions", transitions);
    pass.dispatch(kernel.arg("outcomes", outcomes).cost(2.0 * shape.step_cost()), count);
    let answer = move |reads: &[Vec<u32>]| {
        solve(&shape, bytemuck::cast_slice(&reads[0])).map_or_else(Viewed::Refused, Viewed::Exact)
    };
    let buffers = vec![("table", Contents::Zeros(16 * u64::from(count)))];
    Ok(Job { pass, buffers, reads: vec!["table"], answer: Box::new(answer) })
}

fn solve(shape: &Shape, rows: &[[f32; 4]]) -> Result<Solution> {
    let environment = &shape.plan.environment;
    let (table, starts) = rows.split_at(rows.len() - STARTS as usize);
    let outcomes = outcomes(environment) as usize;
    let mut reached = Reached::default();
    starts.iter().try_for_each(|[number, ..]| reached.place_of(*number).map(drop))?;

    let mut transitions = Vec::new();
    while let Some(&number) = reached.numbers.get(transitions.len()) {
        let each_state = environment.choices.len() * outcomes;
        let choices = table[number as usize * each_state..][..each_state].chunks(outcomes);
        transitions.push(choices.map(|rows| reached.follow(rows)).collect::<Result<_>>()?);
    }
    let states = reached.numbers.iter().map(|number| state(environment, *number)).collect();
    Model { states, transitions }.solve(shape.plan.experiment.learner.gamma)
}

/// The states that have been found, in order.
#[derive(Default)]
struct Reached {
    numbers: Vec<u32>,
    places: HashMap<u32, u32>,
}

impl Reached {
    fn place_of(&mut self, number: f32) -> Result<Option<u32>> {
        match number {
            TERMINATES => Ok(None),
            OFF_THE_TABLE => Err(refusal("a state value is not a whole number within its range")),
            UNDEFINED => Err(refusal("an expression is undefined in some state")),
            STUCK => Err(refusal("no choice is allowed in some state")),
            _ => Ok(Some(*self.places.entry(number as u32).or_insert_with(|| {
                self.numbers.push(number as u32);
                self.numbers.len() as u32 - 1
            }))),
        }
    }

    /// The outcomes of one choice in one state.
    fn follow(&mut self, rows: &[[f32; 4]]) -> Result<Vec<Transition>> {
        if rows[0][0] == NOT_ALLOWED {
            return Ok(Vec::new());
        }
        let possible = || rows.iter().filter(|[_, chance, ..]| *chance > 0.0);
        if (possible().map(|[_, chance, ..]| chance).sum::<f32>() - 1.0).abs() > 1e-4 {
            return Err(refusal("the chances of a `choose` do not sum to 1"));
        }
        let transition = |&[number, chance, reward, score]: &[f32; 4]| {
            Ok(Transition { next: self.place_of(number)?, chance, reward, score })
        };
        possible().map(transition).collect()
    }
}

/// The state that `numbered_state` gives in WGSL.
fn state(environment: &Environment, mut number: u32) -> Vec<f32> {
    let mut state = vec![0.0; environment.state.len()];
    for (index, value) in environment.lasting_state() {
        state[index] = value.range[0] + (number % value.levels()) as f32;
        number /= value.levels();
    }
    state
}
