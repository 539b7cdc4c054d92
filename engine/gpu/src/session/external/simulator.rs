//! An environment that the host steps, as the engine sees it.

use std::rc::Rc;
use std::sync::Arc;

use rollick_core::{Environment, Error, Plan, Result};

/// Copies of one environment, which step together.
pub trait Simulator {
    /// How many copies there are.
    fn lanes(&self) -> u32;

    /// Begins an episode in every lane, and returns the observations as [lane][value].
    fn reset(&self, seed: u64) -> Result<Vec<f32>>;

    /// `actions` are [lane][value], in the environment's units.
    fn step(&self, actions: &[f32]) -> Result<Stepped>;

    /// An evaluation has given up on an episode that had not ended after so many steps.
    fn note_cut(&self, steps: u32);
}

/// What became of each lane in one step of a simulator. Observations are [lane][value].
#[derive(Default)]
pub struct Stepped {
    /// It is false for a lane that ignored its action, to begin an episode instead.
    pub has_stepped: Vec<bool>,
    /// The steps led to these, even those that ended an episode.
    pub observations: Vec<f32>,
    /// The environment's own.
    pub rewards: Vec<f32>,
    /// The episode has ended for good.
    pub terminated: Vec<bool>,
    /// The episode was cut short.
    pub truncated: Vec<bool>,
    /// An episode has begun, after any step.
    pub has_begun: Vec<bool>,
    /// The first observations of those episodes.
    pub starts: Vec<f32>,
}

/// What a host lends the engine, for an experiment whose environment is external.
#[derive(Clone)]
pub struct Simulators {
    /// It declares their spaces.
    pub environment: Arc<Environment>,
    /// The lanes that training plays.
    pub training: Rc<dyn Simulator>,
    /// With none, evaluations borrow the lanes of training, whose episodes then start afresh.
    pub evaluation: Option<Rc<dyn Simulator>>,
}

impl Stepped {
    /// No lane has done anything.
    pub(super) fn idle(lanes: u32) -> Self {
        let none = vec![false; lanes as usize];
        Self { has_stepped: none.clone(), has_begun: none, ..Self::default() }
    }

    /// Every lane has begun an episode.
    pub(super) fn begun(lanes: u32, starts: Vec<f32>) -> Self {
        Self { has_begun: vec![true; lanes as usize], starts, ..Self::idle(lanes) }
    }
}

impl Simulators {
    /// Refuses a plan whose policy these would not fit.
    pub(super) fn check_fits(&self, plan: &Plan) -> Result<()> {
        let (ours, theirs) = (&plan.environment, &self.environment);
        let spaces = |one: &Environment| {
            let ranges = Vec::from_iter(one.controls.values().map(|control| control.range));
            (one.external, one.state.len(), one.choices.len(), ranges)
        };
        if spaces(ours) == spaces(theirs) {
            return Ok(());
        }
        let (run, given) = (&ours.name, &theirs.name);
        Err(match ours.external {
            Some(_) => Error::new(format!("this run is of {run}, and {given} has other spaces")),
            None if ours.logged => Error::new(format!(
                "this run learned from `{run}` alone, so it does not fit {given}"
            ))
            .with_help("train on the log again, with the environment as `env`"),
            None => {
                Error::new(format!("this run is of {run}, which is not a Gymnasium environment"))
                    .with_help("leave out `env`")
            }
        })
    }
}
