//! An experiment that is ready to run: checked as a whole, with its expressions compiled.

use std::sync::Arc;

use toml::Table;

use super::{Activation, Beginning, Experience, Layer, Reference, Restarts, StdMode};
use crate::expr::{Lowering, Program, Type, names};
use crate::number::grouped;
use crate::{Environment, Error, Experiment, Result, limits};

#[derive(Clone, Debug)]
pub struct Plan {
    pub experiment: Experiment,
    pub environment: Arc<Environment>,
    pub program: Program,
    /// The edits that led to these settings have left these restarts.
    pub restarts: Restarts,
}

impl Plan {
    pub fn new(experiment: Experiment) -> Result<Self> {
        let environment = experiment.env.environment()?;
        Self::with_environment(experiment, environment)
    }

    pub fn with_environment(experiment: Experiment, environment: Arc<Environment>) -> Result<Self> {
        // Fields are public, so any of them may have changed since they were read.
        let experiment = experiment.changed(&Table::new(), &environment)?;
        experiment.learner.kind.check_fits(&environment)?;
        experiment.check_constraints()?;
        experiment.check_teachers()?;
        (experiment.learner.kind.spec().check)(&experiment)?;
        check_sizes(&experiment)?;
        check_memory(&experiment)?;
        let program = compile(&experiment, &environment)?;
        let mut plan = Self { experiment, environment, program, restarts: Restarts::default() };
        if plan.program.terms().len() > limits::TERMS {
            let message = format!(
                "terms, constraints and a scripted teacher can number at most {}",
                limits::TERMS
            );
            return Err(Error::new(message).at(["reward"]).blaming_key());
        }
        plan.check_observations()?;
        if plan.waiting_numbers() > 0 {
            plan.environment
                .check_can_delay()
                .map_err(|error| error.at(["env", "action_delay"]))?;
        }
        if plan.waiting_numbers() > limits::WAITING_NUMBERS {
            let message = format!(
                "`env.action_delay` × the controls can be at most {}",
                limits::WAITING_NUMBERS
            );
            return Err(Error::new(message).at(["env", "action_delay"]));
        }
        plan.check_external()?;
        plan.check_agents()?;
        plan.check_baselines()?;
        plan.check_data()?;
        plan.check_novelty()?;
        plan.check_hindsight()?;
        plan.check_edits()?;
        Ok(plan)
    }

    fn check_hindsight(&self) -> Result<()> {
        if self.experiment.learner.hindsight_copies() == 0 || self.environment.goal.is_some() {
            return Ok(());
        }
        let name = &self.environment.name;
        Err(Error::new(format!("`learner.hindsight` needs a goal, and {name} declares none"))
            .with_help("set it to 0, or give the environment a `[goal]`")
            .at(["learner", "hindsight"]))
    }

    /// How many terms have a value of their own. It is 0 where only the whole reward has one.
    pub fn valued_terms(&self) -> usize {
        if self.experiment.learner.has_values_by_term() { self.experiment.reward.len() } else { 0 }
    }

    /// Whether anything but a time limit ends an episode for good.
    pub fn can_terminate(&self) -> bool {
        self.environment.terminates.is_some() || !self.experiment.end.terminate.trim().is_empty()
    }

    /// Whether a run keeps the policy that it started with, for a penalty on leaving it.
    pub fn is_anchored(&self) -> bool {
        match self.experiment.learner.kind.spec().reference {
            Reference::Never => false,
            Reference::AfterStart => self.experiment.start.from != Beginning::Scratch,
            Reference::Always => true,
        }
    }

    /// The deterministic policy, from normalised observations to a score for each choice, or to controls
    /// whose bounds are -1 and 1. Its tensors are those of the network `actor`.
    pub fn policy(&self) -> Vec<Layer> {
        let learner = &self.experiment.learner;
        let mut layers =
            learner.actor_layers(self.observations(), self.environment.policy_outputs());
        let is_squashed = learner.kind.spec().policy.is_squashed;
        layers.extend(is_squashed.then_some(Layer::Activation(Activation::Tanh)));
        layers
    }

    /// How many numbers a reward network sees of a step: the environment's own observation after it, and
    /// its controls or a flag for each choice.
    pub fn reward_inputs(&self) -> usize {
        self.environment.observation.len() + self.environment.policy_outputs()
    }

    /// How many numbers a critic sees beyond the policy's: the whole state, and in a game a flag for each seat.
    pub fn privileged_inputs(&self) -> usize {
        let (learner, environment) = (&self.experiment.learner, &self.environment);
        let seats = environment.agents.map_or(0, |seats| seats.count as usize);
        let sees_state = learner.critic_sees_state && learner.kind.uses("critic_sees_state");
        if sees_state { environment.state.len() + seats } else { 0 }
    }

    /// How many numbers the actions have that wait out the longest delay.
    pub fn waiting_numbers(&self) -> usize {
        self.experiment.env.action_delay.bounds()[1] as usize * self.environment.action_width()
    }

    /// How many numbers a lane remembers: those of the expressions, the actions that wait, and then the
    /// episode's delay if that is drawn.
    pub fn memory_slots(&self) -> usize {
        let is_drawn = self.experiment.env.action_delay.is_drawn();
        self.program.slots + self.waiting_numbers() + usize::from(is_drawn)
    }
}

fn check_sizes(experiment: &Experiment) -> Result<()> {
    let learner = &experiment.learner;
    let lane_counts = [
        (["env", "count"], experiment.env.count),
        (["evaluation", "episodes"], experiment.evaluation.episodes),
    ];
    for (key, each) in lane_counts {
        let lanes = u64::from(each) * u64::from(experiment.seeds);
        if lanes > limits::LANES {
            let (name, lanes, limit) = (key.join("."), grouped(lanes), grouped(limits::LANES));
            let message = format!("`seeds` × `{name}` is {lanes} lanes, over the limit of {limit}");
            return Err(Error::new(message)
                .with_help(format!("lower `seeds` or `{name}`"))
                .at(["seeds"]));
        }
    }
    let samples = experiment.steps_per_update();
    let is_dealt =
        matches!(learner.kind.spec().experience, Experience::Rollout | Experience::Episodes);
    if is_dealt && samples < 2 * u64::from(learner.minibatches) {
        let horizon = if learner.kind.is_episodic() { "env.max_steps" } else { "learner.horizon" };
        return Err(Error::new(format!(
            "`env.count` × `{horizon}` is {samples}, too few steps for {} minibatches of 2 or more",
            learner.minibatches
        ))
        .with_help("lower `learner.minibatches`, or raise one of the others")
        .at(["learner", "minibatches"]));
    }
    if experiment.updates() > limits::UPDATES {
        let message = format!("`steps` needs more than {} updates", grouped(limits::UPDATES));
        return Err(Error::new(message).with_help("lower it, or raise `env.count`").at(["steps"]));
    }
    if learner.std_mode == StdMode::Bounded && learner.min_std > learner.max_std {
        let message = "`learner.min_std` is above `learner.max_std`";
        return Err(Error::new(message).at(["learner", "min_std"]));
    }
    Ok(())
}

fn check_memory(experiment: &Experiment) -> Result<()> {
    let refuse = |message: String, help: &str| {
        Err(Error::new(message).with_help(help).at(["learner", "memory"]))
    };
    if experiment.learner.memory_units() == 0 {
        return Ok(());
    }
    if experiment.start.from == Beginning::Demonstrations {
        let message =
            "a policy with `learner.memory` cannot be cloned, since cloning takes single steps";
        return refuse(message.into(), "use `env.history` in its place, or start from scratch");
    }
    let is_whole = experiment.learner.kind.spec().experience == Experience::Episodes;
    if is_whole && experiment.env.max_steps > limits::MEMORY_STEPS {
        let (name, most) = (experiment.learner.kind.name(), grouped(limits::MEMORY_STEPS.into()));
        let message = format!("`{name}` trains `learner.memory` through at most {most} steps");
        return refuse(message, "lower `env.max_steps`");
    }
    Ok(())
}

/// Lowers all of an experiment's expressions, in the order of `Program::outputs`.
fn compile(experiment: &Experiment, environment: &Environment) -> Result<Program> {
    let names = names(environment);
    let mut lowering = Lowering::new(&names);
    lowering.seats = environment.agents;

    let end = &experiment.end;
    for (key, text) in [("terminate", &end.terminate), ("truncate", &end.truncate)] {
        let text = if text.trim().is_empty() { "false" } else { text };
        lowering
            .output(&["end", key], format!("`end.{key}`"), |l| l.scalar(text, Type::Boolean))?;
    }
    let score = &experiment.score.expr;
    lowering.output(&["score", "expr"], "the score".into(), |l| l.scalar(score, Type::Number))?;

    for (name, term) in &experiment.reward {
        let (key, text) = term.source();
        lowering.observed_as = term.observe.then(|| name.clone());
        lowering.output(&["reward", name, key], format!("reward term `{name}`"), |l| {
            if term.learned.is_some() {
                return Ok(l.learned());
            }
            if term.novelty.is_some() {
                return l.cell(text);
            }
            let value = l.shared(text)?;
            Ok(if term.potential.is_some() { l.shaping(value) } else { value })
        })?;
    }
    lowering.observed_as = None;
    for (name, constraint) in &experiment.constraint {
        lowering.output(&["constraint", name, "expr"], format!("constraint `{name}`"), |l| {
            l.scalar(&constraint.expr, Type::Number)
        })?;
    }
    if experiment.learns_reward() && experiment.preferences.is_scripted() {
        lowering.output(&["preferences", "teacher"], "the scripted teacher".into(), |l| {
            l.scalar(&experiment.preferences.teacher, Type::Number)
        })?;
    }
    Ok(lowering.program)
}
