//! The names that an expression can use in an environment.

use super::program::{Input, Op, Own};
use crate::Environment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    /// Counts as 0 or 1 wherever a number is wanted.
    Boolean,
    Vector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    State,
    Signal,
    Action,
    Parameter,
    Episode,
    Constant,
    Observation,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub name: String,
    pub doc: String,
    pub unit: String,
    pub kind: Type,
    pub group: Group,
    /// One for a scalar, and two for a vector.
    pub(super) parts: Vec<Op>,
}

/// In the order that help should list them. The first of two equal names wins.
pub fn names(environment: &Environment) -> Vec<Name> {
    let mut names = Names(Vec::new());
    let quantities = [
        (Group::Signal, &environment.signals, Input::Signal as fn(usize) -> Input),
        (Group::State, &environment.state, Input::State),
    ];
    for (group, declared, input) in quantities {
        for (index, (name, quantity)) in declared.iter().enumerate().filter(|(_, (_, q))| !q.hidden)
        {
            let kind = if quantity.boolean { Type::Boolean } else { Type::Number };
            names.input(group, kind, name, &quantity.doc, &quantity.unit, [input(index)]);
        }
    }
    for (name, vector) in &environment.vectors {
        let parts = vector.parts.iter().filter_map(|part| {
            let state = environment.state.get_index_of(part).map(Input::State);
            state.or(environment.signals.get_index_of(part).map(Input::Signal))
        });
        names.input(Group::Signal, Type::Vector, name, &vector.doc, &vector.unit, parts);
    }
    names.actions(environment);
    for (index, (name, param)) in environment.params.iter().enumerate() {
        let (doc, unit) = (&param.doc, &param.unit);
        names.input(Group::Parameter, Type::Number, name, doc, unit, [Input::Param(index)]);
    }
    for (name, kind, doc, input) in [
        ("t", Type::Number, "Steps taken in this episode: 1 after the first", Input::Time),
        ("terminated", Type::Boolean, "This step ends the episode for good", Input::Terminated),
        ("truncated", Type::Boolean, "The episode is cut short at this step", Input::Truncated),
    ] {
        names.input(Group::Episode, kind, name, doc, "", [input]);
    }
    if environment.agents.is_some() {
        let doc = "The agent's seat, counted from 0";
        names.input(Group::Episode, Type::Number, "agent", doc, "", [Input::Of(0, Own::Seat)]);
    }
    if environment.has_turns() {
        let doc = "The latest move was this agent's";
        names.input(Group::Episode, Type::Boolean, "moved", doc, "", [Input::Of(0, Own::Moved)]);
    }
    for (name, kind, doc, value) in [
        ("pi", Type::Number, "Half a turn, in radians", std::f32::consts::PI),
        ("true", Type::Boolean, "Counts as 1", 1.0),
        ("false", Type::Boolean, "Counts as 0", 0.0),
    ] {
        names.add(Group::Constant, kind, name, doc, "", vec![Op::Number(value)]);
    }
    names.0
}

/// The names in a baseline's rule. An observation's words are joined by `_`, as in `params_gravity`.
pub(crate) fn rule_names<'a>(
    environment: &Environment,
    observations: &[String],
    constants: impl Iterator<Item = &'a String>,
) -> Vec<Name> {
    let mut own = Names(Vec::new());
    for (index, name) in observations.iter().enumerate() {
        let declared = environment.observation.get(name);
        let (doc, unit) = declared.map_or(("", ""), |one| (&one.doc, &one.unit));
        let kind =
            if declared.is_some_and(|one| one.boolean) { Type::Boolean } else { Type::Number };
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        own.input(Group::Observation, kind, &name, doc, unit, [Input::Observation(index)]);
    }
    for (index, (name, choice)) in environment.choices.iter().enumerate() {
        let doc = format!("{}: the number {index}", choice.doc);
        own.add(Group::Action, Type::Number, name, &doc, "", vec![Op::Number(index as f32)]);
    }
    for (index, name) in environment.choices.keys().enumerate().filter(|_| environment.action_mask)
    {
        let (doc, name) = (format!("Whether `{name}` is allowed"), format!("allowed_{name}"));
        own.input(Group::Action, Type::Boolean, &name, &doc, "", [Input::Allowed(index)]);
    }
    for (index, (name, advice)) in environment.advice.iter().enumerate() {
        let kind = if advice.boolean { Type::Boolean } else { Type::Number };
        own.input(Group::Signal, kind, name, &advice.doc, &advice.unit, [Input::Advice(index)]);
    }
    let doc = "Steps taken in this episode: 0 at the first action";
    own.input(Group::Episode, Type::Number, "t", doc, "", [Input::Time]);
    own.0.extend(names(environment).into_iter().filter(|name| name.group == Group::Constant));
    for (index, name) in constants.enumerate() {
        let doc = "A constant of this baseline";
        own.input(Group::Parameter, Type::Number, name, doc, "", [Input::Constant(index)]);
    }
    own.0
}

struct Names(Vec<Name>);

impl Names {
    fn add(&mut self, group: Group, kind: Type, name: &str, doc: &str, unit: &str, parts: Vec<Op>) {
        let (name, doc, unit) = (name.into(), doc.into(), unit.into());
        self.0.push(Name { name, doc, unit, kind, group, parts });
    }

    fn input(
        &mut self,
        group: Group,
        kind: Type,
        name: &str,
        doc: &str,
        unit: &str,
        parts: impl IntoIterator<Item = Input>,
    ) {
        self.add(group, kind, name, doc, unit, parts.into_iter().map(Op::Input).collect());
    }

    fn actions(&mut self, environment: &Environment) {
        for (index, (name, choice)) in environment.choices.iter().enumerate() {
            self.input(Group::Action, Type::Boolean, name, &choice.doc, "", [Input::Chose(index)]);
        }
        for (index, (name, control)) in environment.controls.iter().enumerate() {
            let (doc, unit) = (&control.doc, &control.unit);
            self.input(Group::Action, Type::Number, name, doc, unit, [Input::Action(index)]);
        }
        let width = environment.action_width();
        let kind = match width {
            1 => Type::Number,
            2 => Type::Vector,
            _ => return,
        };
        let (doc, raw_doc) = match environment.is_discrete() {
            true => ("The number of the choice made, from 0", "The same as `action`"),
            false => ("The controls, clamped to their bounds", "The controls before clamping"),
        };
        self.input(Group::Action, kind, "action", doc, "", (0..width).map(Input::Action));
        let raw = (0..width).map(Input::RawAction);
        self.input(Group::Action, kind, "raw_action", raw_doc, "", raw);
    }
}
