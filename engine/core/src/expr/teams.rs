//! Lowers what an expression says of other agents, by lowering it again from each of their seats.

use std::ops::Range;

use super::lower::{Lowering, Value, first_operand};
use super::names::Type;
use super::parse::{Node, Syntax};
use super::program::{Binary, Id, Input, Op, Own};
use crate::{Error, Result};

impl Lowering<'_> {
    /// A reward term, moved towards its mean over the team by the setting `agents.sharing`.
    pub(crate) fn shared(&mut self, text: &str) -> Result<Id> {
        let own = self.scalar(text, Type::Number)?;
        let Some(team) = self.group_named("team").filter(|team| team.len() > 1) else {
            return Ok(own);
        };
        let mut all = self.in_seats(1..team.end, |lowering| lowering.scalar(text, Type::Number))?;
        all.push(own);
        let (mean, sharing) = (self.mean(all), self.op(Op::Input(Input::Sharing)));
        let lead = self.binary(Binary::Subtract, mean, own);
        let gift = self.binary(Binary::Multiply, sharing, lead);
        Ok(self.binary(Binary::Add, own, gift))
    }

    /// The seats that a function of this name takes the mean over.
    pub(super) fn group_named(&self, name: &str) -> Option<Range<u32>> {
        let group = match name {
            "team" => self.seats?.team(),
            "opponents" => self.seats?.opponents(),
            _ => return None,
        };
        Some(group).filter(|group| !group.is_empty())
    }

    pub(super) fn mean_over(
        &mut self,
        group: Range<u32>,
        nodes: &[Node],
        root: usize,
    ) -> Result<Value> {
        // Each level would multiply the work by the number of agents.
        let is_mean = |node: &&Node| matches!(node.syntax, Syntax::Apply("team" | "opponents", _));
        if let Some(inner) = nodes[first_operand(nodes, root)..=root].iter().find(is_mean) {
            return Err(
                Error::new("`team` and `opponents` cannot be nested").spanning(inner.head.clone())
            );
        }
        let values = self.in_seats(group, |lowering| lowering.value(nodes, root))?;
        let mut mean = |axis: usize| {
            let part = |value: &Value| match *value {
                Value::Number(x) | Value::Boolean(x) => x,
                Value::Vector(x, y) => [x, y][axis],
            };
            self.mean(values.iter().map(part).collect())
        };
        Ok(match values[0] {
            Value::Vector(..) => Value::Vector(mean(0), mean(1)),
            _ => Value::Number(mean(0)),
        })
    }

    /// What a name stands for in the present seat.
    pub(super) fn seated(&self, part: Op) -> Op {
        let own = match part {
            _ if self.seats.is_none() => return part,
            Op::Input(Input::RawAction(_)) if self.seat == 0 => return part,
            Op::Input(Input::Action(index) | Input::RawAction(index)) => Own::Action(index),
            Op::Input(Input::Signal(index)) => Own::Signal(index),
            Op::Input(Input::Chose(index)) => Own::Chose(index),
            Op::Input(Input::Of(_, own)) => own,
            _ => return part,
        };
        Op::Input(Input::Of(self.seat, own))
    }

    fn in_seats<T>(
        &mut self,
        offsets: Range<u32>,
        lower: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (own, seats) = (self.seat, self.seats.expect("only a game has other seats"));
        let each = offsets.map(|offset| {
            self.seat = seats.beside(own, offset);
            lower(self)
        });
        let all = each.collect();
        self.seat = own;
        all
    }

    fn mean(&mut self, values: Vec<Id>) -> Id {
        let share = self.number(1.0 / values.len() as f32);
        let sum = values.into_iter().reduce(|sum, value| self.binary(Binary::Add, sum, value));
        self.binary(Binary::Multiply, share, sum.expect("a group has a seat"))
    }
}
