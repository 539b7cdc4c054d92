//! Checks an expression's names and types, and lowers it to scalar operations.

use super::functions::functions;
use super::names::{Name, Type};
use super::parse::{Node, Syntax, parse};
use super::program::{Binary, Id, Input, Memory, Observed, Op, Output, Program, Unary};
use crate::environment::Seats;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Value {
    Number(Id),
    Boolean(Id),
    Vector(Id, Id),
}

/// A lowered operand, with the node that errors point at.
#[derive(Clone, Copy)]
struct Operand<'a>(Value, &'a Node<'a>);

impl Operand<'_> {
    fn refuse(self, wanted: &str, help: &str) -> Error {
        let found = match self.0 {
            Value::Number(_) => "a number",
            Value::Boolean(_) => "a condition",
            Value::Vector(..) => "a vector",
        };
        Error::new(format!("expected {wanted}, not {found},"))
            .with_help(help)
            .spanning(self.1.span.clone())
    }

    fn number(self) -> Result<Id> {
        match self.0 {
            Value::Number(id) | Value::Boolean(id) => Ok(id),
            Value::Vector(..) => {
                Err(self.refuse("a number", "take its `length(...)`, `.x` or `.y`"))
            }
        }
    }

    fn condition(self) -> Result<Id> {
        match self.0 {
            Value::Boolean(id) => Ok(id),
            _ => Err(self.refuse("a condition", "compare it with something, as in `... > 0`")),
        }
    }

    fn vector(self) -> Result<(Id, Id)> {
        match self.0 {
            Value::Vector(x, y) => Ok((x, y)),
            _ => Err(self.refuse("a vector", "make one with `vec(x, y)`")),
        }
    }

    fn is_vector(self) -> bool {
        matches!(self.0, Value::Vector(..))
    }
}

pub(crate) struct Lowering<'a> {
    names: &'a [Name],
    pub(crate) program: Program,
    /// The term whose memory the policy sees, while that term is lowered.
    pub(crate) observed_as: Option<String>,
    /// In a game's reward: its seats, and the one whose names are meant, counted from the agent that is paid.
    pub(crate) seats: Option<Seats>,
    pub(super) seat: u32,
}

impl<'a> Lowering<'a> {
    pub(crate) fn new(names: &'a [Name]) -> Self {
        Self { names, program: Program::default(), observed_as: None, seats: None, seat: 0 }
    }

    pub(crate) fn output(
        &mut self,
        key: &[&str],
        label: String,
        lower: impl FnOnce(&mut Self) -> Result<Id>,
    ) -> Result<()> {
        let value =
            lower(self).map_err(|error| error.followed_by(&format!("in {label}")).at(key))?;
        let ops_end = self.program.ops.len();
        self.program.outputs.push(Output { value, ops_end, label });
        Ok(())
    }

    pub(crate) fn learned(&mut self) -> Id {
        self.program.ops.push(Op::Input(Input::Learned));
        self.program.ops.len() - 1
    }

    pub(crate) fn scalar(&mut self, text: &str, wanted: Type) -> Result<Id> {
        let nodes = parse(text)?;
        let whole = Operand(self.value(&nodes, nodes.len() - 1)?, &nodes[nodes.len() - 1]);
        if wanted == Type::Boolean { whole.condition() } else { whole.number() }
    }

    /// Lowers the node `root`, and all that it is made of.
    pub(super) fn value(&mut self, nodes: &[Node], root: usize) -> Result<Value> {
        let (first, mut operands) = (first_operand(nodes, root), Vec::<Operand>::new());
        for node in &nodes[first..=root] {
            let value = match &node.syntax {
                Syntax::Number(number) => Value::Number(self.number(*number)),
                Syntax::Name(name) => self.name(name).map_err(|e| e.spanning(node.head.clone()))?,
                Syntax::Part(vector, axis) => {
                    Value::Number(<[Id; 2]>::from(operands[*vector - first].vector()?)[*axis])
                }
                Syntax::Apply(name, arguments) => match (self.group_named(name), &arguments[..]) {
                    (Some(group), &[operand]) => self.mean_over(group, nodes, operand)?,
                    _ => {
                        let arguments =
                            Vec::from_iter(arguments.iter().map(|&at| operands[at - first]));
                        (self.apply(name, &arguments)?)
                            .ok_or_else(|| self.bad_call(name).spanning(node.head.clone()))?
                    }
                },
            };
            operands.push(Operand(value, node));
        }
        Ok(operands[root - first].0)
    }

    /// What a potential pays: gamma * Phi(next) - Phi(now), with Phi = 0 at termination.
    pub(crate) fn shaping(&mut self, potential: Id) -> Id {
        self.observed_as = None;
        let before = self.remember(Memory::Prev, "prev", potential);
        let [gamma, ended] =
            [Input::Gamma, Input::Terminated].map(|input| self.op(Op::Input(input)));
        let zero = self.number(0.0);
        let after = self.op(Op::If(ended, zero, potential));
        let discounted = self.binary(Binary::Multiply, gamma, after);
        self.binary(Binary::Subtract, discounted, before)
    }

    fn name(&mut self, typed: &str) -> Result<Value> {
        let typed = match typed {
            "π" | "PI" => "pi",
            "True" => "true",
            "False" => "false",
            other => other,
        };
        let names = self.names;
        let Some(name) = names.iter().find(|name| name.name == typed) else {
            return Err(match functions(self.seats).find(|function| function.name == typed) {
                Some(function) => Error::new(format!("`{typed}` has no arguments"))
                    .with_help(format!("write `{}`", function.signature())),
                None => Error::new(format!("unknown name `{typed}`"))
                    .suggesting(typed, names.iter().map(|name| name.name.as_str())),
            });
        };
        let is_ending = matches!(name.parts[..], [Op::Input(Input::Terminated | Input::Truncated)]);
        if is_ending && self.program.outputs.len() < Program::SCORE {
            return Err(Error::new(format!("`{typed}` is not known yet"))
                .with_help("the endings are what decide it"));
        }
        let parts: Vec<_> = name.parts.iter().map(|part| self.op(self.seated(*part))).collect();
        Ok(match (name.kind, &parts[..]) {
            (Type::Number, &[id]) => Value::Number(id),
            (Type::Boolean, &[id]) => Value::Boolean(id),
            (Type::Vector, &[x, y]) => Value::Vector(x, y),
            _ => return Err(Error::new(format!("the environment declares `{typed}` wrongly"))),
        })
    }

    fn bad_call(&self, name: &str) -> Error {
        if let Some(function) = functions(self.seats).find(|function| function.name == name) {
            return Error::new(format!("wrong number of arguments for `{name}`"))
                .with_help(format!("write `{}`", function.signature()));
        }
        let error = Error::new(format!("unknown function `{name}`"));
        match name {
            "tan" => error.with_help("write `sin(x) / cos(x)`"),
            "team" => error.with_help("only the reward of a game with several agents has a team"),
            "opponents" => {
                error.with_help("only the reward of a game with several teams has opponents")
            }
            "ln" => error.with_help("did you mean `log`?"),
            _ if self.names.iter().any(|known| known.name == name) => {
                error.with_help("multiply with `*`")
            }
            _ => error.suggesting(name, functions(self.seats).map(|function| function.name)),
        }
    }

    /// `None` when no function has this name and number of arguments.
    fn apply(&mut self, name: &str, arguments: &[Operand]) -> Result<Option<Value>> {
        use Value::{Boolean, Number, Vector};
        if let (Some(op), [x]) = (unary_named(name), arguments) {
            return Ok(Some(Number(self.op(Op::Unary(op, x.number()?)))));
        }
        if let (Some(op), [a, b]) = (binary_named(name), arguments) {
            return Ok(Some(Number(self.binary(op, a.number()?, b.number()?))));
        }
        Ok(Some(match (name, arguments) {
            ("+", &[x]) => x.0,
            ("-", &[x]) => self.each(x.0, |l, x| l.op(Op::Unary(Unary::Negate, x))),
            ("+", &[a, b]) => self.pairwise(Binary::Add, a, b)?,
            ("-", &[a, b]) => self.pairwise(Binary::Subtract, a, b)?,
            ("*", &[a, b]) if b.is_vector() => self.scaled(Binary::Multiply, b, a)?,
            ("*", &[a, b]) => self.scaled(Binary::Multiply, a, b)?,
            ("/", &[a, b]) => self.scaled(Binary::Divide, a, b)?,
            ("pow", &[x, y]) => Number(self.power(x.number()?, y.number()?)),
            ("<", &[a, b]) | (">", &[b, a]) => self.compare(Binary::Less, a, b)?,
            ("<=", &[a, b]) | (">=", &[b, a]) => self.compare(Binary::AtMost, a, b)?,
            ("==", &[a, b]) => self.compare(Binary::Equal, a, b)?,
            ("!=", &[a, b]) => {
                let equal = self.binary(Binary::Equal, a.number()?, b.number()?);
                Boolean(self.not(equal))
            }
            ("not", &[c]) => Boolean(self.not(c.condition()?)),
            ("and", &[a, b]) => {
                Boolean(self.op(Op::If(a.condition()?, b.condition()?, a.number()?)))
            }
            ("or", &[a, b]) => {
                Boolean(self.op(Op::If(a.condition()?, a.number()?, b.condition()?)))
            }
            ("if", &[c, a, b]) => self.choose(c.condition()?, a, b)?,
            ("clamp", &[x, low, high]) => {
                let raised = self.binary(Binary::Max, x.number()?, low.number()?);
                Number(self.binary(Binary::Min, raised, high.number()?))
            }
            ("vec", &[x, y]) => Vector(x.number()?, y.number()?),
            ("dot", &[a, b]) => Number(self.dot(a.vector()?, b.vector()?)),
            ("length", &[v]) => Number(self.length(v.0)),
            ("distance", &[a, b]) => Number(self.distance(a, b)?),
            ("near", &[x, target, width]) => {
                let distance = self.distance(x, target)?;
                let widths = self.binary(Binary::Divide, distance, width.number()?);
                let squared = self.binary(Binary::Multiply, widths, widths);
                let exponent = self.op(Op::Unary(Unary::Negate, squared));
                Number(self.op(Op::Unary(Unary::Exp, exponent)))
            }
            ("prev", &[x]) => match x.0 {
                Boolean(c) => Boolean(self.remember(Memory::Prev, name, c)),
                other => self.each(other, |l, x| l.remember(Memory::Prev, name, x)),
            },
            ("delta", &[x]) => self.each(x.0, |l, x| {
                let before = l.remember(Memory::Prev, name, x);
                l.binary(Binary::Subtract, x, before)
            }),
            ("once", &[c]) => Boolean(self.remember(Memory::Once, name, c.condition()?)),
            ("ever", &[c]) => Boolean(self.remember(Memory::Ever, name, c.condition()?)),
            ("always", &[c]) => Boolean(self.remember(Memory::Always, name, c.condition()?)),
            ("count", &[c]) => Number(self.remember(Memory::Count, name, c.condition()?)),
            ("held", &[c, n]) => {
                let streak = self.remember(Memory::Streak, name, c.condition()?);
                Boolean(self.binary(Binary::AtMost, n.number()?, streak))
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn op(&mut self, op: Op) -> Id {
        self.program.ops.push(op);
        self.program.ops.len() - 1
    }

    pub(super) fn number(&mut self, number: f32) -> Id {
        self.op(Op::Number(number))
    }

    pub(super) fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        self.op(Op::Binary(op, a, b))
    }

    fn not(&mut self, condition: Id) -> Id {
        let one = self.number(1.0);
        self.binary(Binary::Subtract, one, condition)
    }

    fn compare(&mut self, op: Binary, a: Operand, b: Operand) -> Result<Value> {
        Ok(Value::Boolean(self.binary(op, a.number()?, b.number()?)))
    }

    /// Small whole powers are products, which are exact and cheap.
    fn power(&mut self, base: Id, exponent: Id) -> Id {
        match self.program.ops[exponent] {
            Op::Number(n @ (1.0 | 2.0 | 3.0 | 4.0)) => {
                (1..n as u32).fold(base, |product, _| self.binary(Binary::Multiply, product, base))
            }
            _ => self.binary(Binary::Pow, base, exponent),
        }
    }

    fn each(&mut self, value: Value, mut part: impl FnMut(&mut Self, Id) -> Id) -> Value {
        match value {
            Value::Number(x) | Value::Boolean(x) => Value::Number(part(self, x)),
            Value::Vector(x, y) => Value::Vector(part(self, x), part(self, y)),
        }
    }

    fn scaled(&mut self, op: Binary, value: Operand, factor: Operand) -> Result<Value> {
        let factor = factor.number()?;
        Ok(self.each(value.0, |l, x| l.binary(op, x, factor)))
    }

    fn zip(&mut self, a: Operand, b: Operand, op: impl Fn(Id, Id) -> Op) -> Result<Value> {
        if !a.is_vector() {
            return Ok(Value::Number(self.op(op(a.number()?, b.number()?))));
        }
        let (a, b) = (a.vector()?, b.vector()?);
        Ok(Value::Vector(self.op(op(a.0, b.0)), self.op(op(a.1, b.1))))
    }

    fn pairwise(&mut self, op: Binary, a: Operand, b: Operand) -> Result<Value> {
        self.zip(a, b, |a, b| Op::Binary(op, a, b))
    }

    fn choose(&mut self, condition: Id, a: Operand, b: Operand) -> Result<Value> {
        match (a.0, b.0) {
            (Value::Boolean(a), Value::Boolean(b)) => {
                Ok(Value::Boolean(self.op(Op::If(condition, a, b))))
            }
            _ => self.zip(a, b, |a, b| Op::If(condition, a, b)),
        }
    }

    fn dot(&mut self, a: (Id, Id), b: (Id, Id)) -> Id {
        let (x, y) =
            (self.binary(Binary::Multiply, a.0, b.0), self.binary(Binary::Multiply, a.1, b.1));
        self.binary(Binary::Add, x, y)
    }

    fn length(&mut self, value: Value) -> Id {
        match value {
            Value::Number(x) | Value::Boolean(x) => self.op(Op::Unary(Unary::Abs, x)),
            Value::Vector(x, y) => {
                let squared = self.dot((x, y), (x, y));
                self.op(Op::Unary(Unary::Sqrt, squared))
            }
        }
    }

    fn distance(&mut self, a: Operand, b: Operand) -> Result<Id> {
        let difference = self.pairwise(Binary::Subtract, a, b)?;
        Ok(self.length(difference))
    }

    fn remember(&mut self, kind: Memory, function: &str, operand: Id) -> Id {
        let slot = self.program.slots;
        self.program.slots += 1;
        if let Some(term) = &self.observed_as {
            let name = format!("{term}.{function}");
            let observed = &mut self.program.observed;
            let name = match observed.iter().filter(|other| other.name.starts_with(&name)).count() {
                0 => name,
                earlier => format!("{name}{}", earlier + 1),
            };
            observed.push(Observed { slot, output: self.program.outputs.len(), name });
        }
        self.op(Op::Memory { kind, slot, operand })
    }
}

/// The first of the nodes that `root` is made of. All of those stand together, and end with it.
pub(super) fn first_operand(nodes: &[Node], mut root: usize) -> usize {
    loop {
        root = match &nodes[root].syntax {
            Syntax::Apply(_, operands) if !operands.is_empty() => operands[0],
            Syntax::Part(operand, _) => *operand,
            _ => return root,
        }
    }
}

fn unary_named(name: &str) -> Option<Unary> {
    Some(match name {
        "abs" => Unary::Abs,
        "sign" => Unary::Sign,
        "floor" => Unary::Floor,
        "sqrt" => Unary::Sqrt,
        "exp" => Unary::Exp,
        "log" => Unary::Log,
        "sin" => Unary::Sin,
        "cos" => Unary::Cos,
        "tanh" => Unary::Tanh,
        "wrap" => Unary::Wrap,
        _ => return None,
    })
}

fn binary_named(name: &str) -> Option<Binary> {
    Some(match name {
        "mod" => Binary::Mod,
        "min" => Binary::Min,
        "max" => Binary::Max,
        "atan2" => Binary::Atan2,
        _ => return None,
    })
}
