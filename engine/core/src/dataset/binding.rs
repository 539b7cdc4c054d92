//! Where a plan finds its observations, its actions and what its terms read, among a log's columns.

use indexmap::IndexMap;

use super::columns::find_named;
use super::{Dataset, Ending, Role};
use crate::environment::Quantity;
use crate::experiment::Term;
use crate::expr::{Input, Op, Program};
use crate::number::counted;
use crate::{Environment, Error, Plan, Result};

/// A place counts from the start of a step's row, so one past the row's end is in the next. Each pair is of the
/// value before the step, and of the value after it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binding {
    pub observations: Vec<[usize; 2]>,
    pub actions: Vec<usize>,
    /// A value that the log lacks is one that no term reads.
    pub state: Vec<Option<[usize; 2]>>,
    /// These are of an environment with no WGSL. Any other measures its signals from its state.
    pub signals: Vec<Option<usize>>,
    /// If the terms cannot be worked out: the column that is paid in their place, and what the log lacks.
    pub paid_column: Option<(usize, String)>,
    /// The log's names are not the environment's, so its columns are taken in their order.
    pub is_by_order: bool,
    /// Terms that are paid read what follows a termination, and the log has only what came before it.
    pub is_blind: bool,
}

impl Binding {
    /// What a user would not expect of it, in whole sentences.
    pub(super) fn remarks(&self, environment: &Environment) -> Vec<String> {
        let name = &environment.name;
        let by_order = self.is_by_order.then(|| {
            format!(
                "The log's names are not those of {name}, so its columns are taken in their order."
            )
        });
        let paid = self.paid_column.as_ref().map(|(_, lacked)| {
            format!("The log's `reward` is paid in the place of the terms, which need {lacked}.")
        });
        let blind = self.is_blind.then(|| {
            "With no `next_observation:NAME` columns, terms see no change in a step that terminates."
                .into()
        });
        [by_order, paid, blind].into_iter().flatten().collect()
    }
}

/// What a log calls this name of the environment's.
fn column_name<'a>(environment: &Environment, name: &'a String, doc: &'a String) -> &'a String {
    if environment.logged { doc } else { name }
}

impl Plan {
    /// What a log calls each of the numbers that the policy sees.
    pub(super) fn observation_columns(&self) -> Vec<String> {
        let mut names = self.observation_names();
        for (column, (name, quantity)) in names.iter_mut().zip(self.visible()) {
            column.clone_from(column_name(&self.environment, name, &quantity.doc));
        }
        names
    }

    pub(super) fn control_columns(&self) -> Vec<String> {
        let controls = self.environment.controls.iter();
        controls.map(|(name, one)| column_name(&self.environment, name, &one.doc).clone()).collect()
    }

    /// The reward that the environment has unless an experiment gives it another.
    fn usual_reward(&self) -> Option<IndexMap<String, Term>> {
        self.environment.defaults.get("reward")?.clone().try_into().ok()
    }
}

impl Dataset {
    pub fn bind(&self, plan: &Plan) -> Result<Binding> {
        let environment = &plan.environment;
        let (observed, is_by_order) =
            self.matched(Role::Observation, &plan.observation_columns(), plan)?;
        let (actions, are_by_order) = self.bind_actions(plan)?;
        let state = |(name, quantity): (&String, &Quantity)| {
            // An observation of the same name may be in other units.
            let is_same = |seen: &Quantity| {
                !environment.defines("observe")
                    || (&seen.unit, seen.bounds) == (&quantity.unit, quantity.bounds)
            };
            let column = column_name(environment, name, &quantity.doc);
            let own = self.find(Role::State, column).filter(|_| self.knows_next_states());
            let seen = plan.visible().position(|(other, seen)| other == name && is_same(seen));
            let hidden = self.find(Role::Observation, column).filter(|_| environment.logged);
            Some(self.before_and_after(own.or(seen.map(|at| observed[at])).or(hidden)?))
        };
        let signal = |(name, one): (&String, &Quantity)| {
            self.find(Role::Reward, name).or(self.find(Role::Signal, &one.doc))
        };
        let mut binding = Binding {
            observations: observed.iter().map(|place| self.before_and_after(*place)).collect(),
            actions,
            state: environment.state.iter().map(state).collect(),
            signals: environment
                .signals
                .iter()
                .filter(|_| !environment.can_play())
                .map(signal)
                .collect(),
            paid_column: None,
            is_by_order: is_by_order || are_by_order,
            is_blind: self.is_blind(plan),
        };
        binding.paid_column = self.paid_column(plan, &binding)?;
        binding.is_blind &= binding.paid_column.is_none();
        Ok(binding)
    }

    /// As `bind`, for training. It refuses terms that would change nothing.
    pub fn bind_for_training(&self, plan: &Plan) -> Result<Binding> {
        let binding = self.bind(plan)?;
        let is_idle = !plan.experiment.collects() && plan.experiment.learner.kind.learns_values();
        match &binding.paid_column {
            Some((_, lacked)) if is_idle && plan.usual_reward().as_ref() != Some(&plan.experiment.reward) => {
                Err(unpayable(lacked).with_help(
                    "leave the reward as it was, and the log's `reward` is paid; or leave out `env`, and write terms over the log's columns",
                ))
            }
            _ => Ok(binding),
        }
    }

    fn find(&self, role: Role, name: &str) -> Option<usize> {
        find_named(self.places(role), |place| &self.columns[*place].name, name)
    }

    fn before_and_after(&self, place: usize) -> [usize; 2] {
        let role = self.columns[place].role;
        let next =
            self.places(if role == Role::State { Role::NextState } else { Role::NextObservation });
        [
            place,
            next.into_iter().nth(place - self.places(role).start).unwrap_or(place + self.width()),
        ]
    }

    /// Finds each of `wanted` by its name. If there are as many, and no name says otherwise, their order will do.
    fn matched(&self, role: Role, wanted: &[String], plan: &Plan) -> Result<(Vec<usize>, bool)> {
        let found = Vec::from_iter(wanted.iter().map(|name| self.find(role, name)));
        let Some(missing) = found.iter().position(Option::is_none) else {
            return Ok((found.into_iter().flatten().collect(), false));
        };
        let places = self.places(role);
        let is_in_place =
            |(found, place): (&Option<usize>, usize)| found.is_none_or(|at| at == place);
        if places.len() == wanted.len() && found.iter().zip(places.clone()).all(is_in_place) {
            return Ok((places.collect(), true));
        }
        let (prefix, name) = (role.prefix(), &plan.environment.name);
        let message =
            format!("the log has no column `{prefix}:{}`, which {name} needs", wanted[missing]);
        let (has, needs) = (counted(places.len(), prefix), wanted.join(", "));
        Err(Error::new(message).with_help(format!("it has {has}; name one for each of: {needs}")))
    }

    fn bind_actions(&self, plan: &Plan) -> Result<(Vec<usize>, bool)> {
        let environment = &plan.environment;
        let places = self.places(Role::Choice).start..self.places(Role::Control).end;
        if !environment.is_discrete() {
            // A control may happen to have only small whole numbers.
            return match self.has(Role::Choice) && environment.controls.len() == 1 {
                true => Ok((places.collect(), false)),
                false => self.matched(Role::Control, &plan.control_columns(), plan),
            };
        }
        let is_wrong =
            |row: &u32| environment.check_action(&self.row(*row)[places.clone()]).is_err();
        match (0..self.steps()).find(is_wrong) {
            None => Ok((places.collect(), false)),
            Some(row) => Err(Error::new(format!(
                "the action of {} is none of the choices of {}, which count from 0 to {}",
                self.describe_step(row),
                environment.name,
                environment.choices.len() - 1
            ))),
        }
    }

    fn is_blind(&self, plan: &Plan) -> bool {
        let follows_step = |input| match input {
            Input::Signal(_) => plan.environment.can_play(),
            input => matches!(input, Input::State(_)),
        };
        !self.has(Role::NextObservation)
            && self.episodes.iter().any(|episode| episode.ending == Ending::Terminated)
            && paid_inputs(&plan.program).any(follows_step)
    }

    /// The terms are paid if the log has all that they read. In an environment they also need to know where each
    /// termination led, since the log's `reward` is the likelier to be right otherwise.
    fn paid_column(&self, plan: &Plan, binding: &Binding) -> Result<Option<(usize, String)>> {
        let column = self.places(Role::Reward).next().filter(|_| plan.environment.can_play());
        if let Some(lacked) =
            paid_inputs(&plan.program).find_map(|input| lacked(plan, binding, input))
        {
            let help = "add that to the log, or a `reward` column";
            return column
                .map(|place| Some((place, lacked.clone())))
                .ok_or_else(|| unpayable(&lacked).with_help(help));
        }
        let column = column.filter(|_| binding.is_blind);
        Ok(column.map(|place| (place, "the state that a termination led to".into())))
    }

    /// Names a row as a user can find it.
    fn describe_step(&self, row: u32) -> String {
        let episode = self.episode_of(row);
        format!(
            "step {} of the log's episode {}",
            row - self.episodes[episode].first + 1,
            episode + 1
        )
    }
}

fn paid_inputs(program: &Program) -> impl Iterator<Item = Input> {
    let paid = (0..program.outputs.len()).filter(|output| *output != Program::SCORE);
    let ops = paid.flat_map(|output| &program.ops[program.ops_of(output)]);
    ops.filter_map(|op| if let Op::Input(input) = op { Some(*input) } else { None })
}

/// Says what an expression's input needs, if the log does not have it.
fn lacked(plan: &Plan, binding: &Binding, input: Input) -> Option<String> {
    let (environment, env) = (&plan.environment, &plan.experiment.env);
    let state = |at: usize| {
        binding.state[at].is_none().then(|| format!("`{}`", environment.state.keys()[at]))
    };
    let param = |at: usize| {
        let (name, param) = env.params.get_index(at)?;
        param.is_drawn().then(|| format!("`{name}`, which is drawn for each episode"))
    };
    match input {
        Input::State(at) => state(at),
        Input::Param(at) => param(at),
        Input::Signal(at) if !environment.can_play() => {
            binding.signals[at].is_none().then(|| format!("`{}`", environment.signals.keys()[at]))
        }
        Input::Signal(_) => (0..binding.state.len())
            .find_map(state)
            .or_else(|| (0..env.params.len()).find_map(param)),
        Input::Action(_) | Input::RawAction(_) | Input::Chose(_) => {
            env.action_delay.is_drawn().then(|| "the delay of each episode".into())
        }
        _ => None,
    }
}

fn unpayable(lacked: &str) -> Error {
    Error::new(format!("the reward's terms need {lacked}, and the log does not have that"))
        .at(["reward"])
}
