//! A plain interpreter of the language, written from its documentation. It shares nothing with the
//! engine, and looks back over the whole episode where the engine keeps a memory.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::fmt;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Number(f64),
    Name(&'static str),
    /// A function, or an operator such as `+`, `not` or `.x`.
    Apply(&'static str, Vec<Expr>),
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_function =
            |name: &str| name.starts_with(char::is_alphabetic) && !["and", "or"].contains(&name);
        match self {
            Self::Number(number) => write!(f, "({number})"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Apply(name, arguments) => match &arguments[..] {
                [x] if name.starts_with('.') => write!(f, "{x}{name}"),
                [x] if ["-", "not"].contains(name) => write!(f, "({name} {x})"),
                [a, b] if !is_function(name) => write!(f, "({a} {name} {b})"),
                _ => write!(
                    f,
                    "{name}({})",
                    arguments.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
                ),
            },
        }
    }
}

/// The names' values at the reset, and after each step.
pub(crate) type Episode = [HashMap<&'static str, Vec<f64>>];

pub(crate) struct Interpreter<'a> {
    pub(crate) episode: &'a Episode,
    /// Applied to every computed number, to find out how much rounding matters.
    pub(crate) disturb: &'a mut dyn FnMut(f64) -> f64,
}

impl Interpreter<'_> {
    /// A term's value at step `t`, or `None` where it or anything that it remembers is undefined.
    pub(crate) fn term(&mut self, expr: &Expr, t: usize) -> Option<f64> {
        self.memories_are_defined(expr, t).then(|| Some(self.value(expr, t)?[0]))?
    }

    fn memories_are_defined(&mut self, expr: &Expr, t: usize) -> bool {
        let Expr::Apply(name, arguments) = expr else { return true };
        let first = match *name {
            "prev" | "delta" => 0,
            "once" | "ever" | "always" | "count" | "held" => 1,
            _ => t + 1,
        };
        (first..=t).all(|step| self.value(&arguments[0], step).is_some())
            && arguments.iter().all(|argument| self.memories_are_defined(argument, t))
    }

    fn holds(&mut self, condition: &Expr, t: usize) -> Option<bool> {
        Some(self.value(condition, t)?[0] != 0.0)
    }

    fn value(&mut self, expr: &Expr, t: usize) -> Option<Vec<f64>> {
        let (name, arguments) = match expr {
            Expr::Number(number) => return Some(vec![*number]),
            Expr::Name(name) => return Some(self.episode[t][name].clone()),
            Expr::Apply(name, arguments) => (*name, arguments),
        };
        let first = &arguments[0];
        let truth = |truth: bool| Some(vec![f64::from(truth)]);
        match name {
            "if" => {
                let branch = if self.holds(first, t)? { 1 } else { 2 };
                self.value(&arguments[branch], t)
            }
            "and" => truth(self.holds(first, t)? && self.holds(&arguments[1], t)?),
            "or" => truth(self.holds(first, t)? || self.holds(&arguments[1], t)?),
            "prev" => self.value(first, t.saturating_sub(1)),
            "delta" => {
                let (now, before) =
                    (self.value(first, t)?, self.value(first, t.saturating_sub(1))?);
                Some(now.iter().zip(before).map(|(now, before)| now - before).collect())
            }
            "once" | "ever" | "always" | "count" | "held" => {
                let history =
                    (1..=t).map(|step| self.holds(first, step)).collect::<Option<Vec<_>>>()?;
                let count = history.iter().filter(|held| **held).count();
                let streak = history.iter().rev().take_while(|held| **held).count();
                match name {
                    "once" => truth(count == 1 && streak == 1),
                    "ever" => truth(count > 0),
                    "always" => truth(count == t),
                    "count" => Some(vec![count as f64]),
                    _ => truth(streak as f64 >= self.value(&arguments[1], t)?[0]),
                }
            }
            _ => {
                let values = arguments
                    .iter()
                    .map(|argument| self.value(argument, t))
                    .collect::<Option<Vec<_>>>()?;
                let result = pure(name, &values)?;
                let is_sane = result.iter().all(|number| number.abs() < 1e6);
                is_sane.then(|| result.into_iter().map(&mut *self.disturb).collect())
            }
        }
    }
}

fn pure(name: &str, values: &[Vec<f64>]) -> Option<Vec<f64>> {
    let [x, y, z] = [0, 1, 2].map(|index| values.get(index).map_or(f64::NAN, |value| value[0]));
    let zip =
        |op: fn(f64, f64) -> f64| values[0].iter().zip(&values[1]).map(move |(a, b)| op(*a, *b));
    let distance = || zip(|a, b| (a - b).powi(2)).sum::<f64>().sqrt();
    let scaled = |factor: f64| Some(values[0].iter().map(|part| part * factor).collect());
    Some(vec![match name {
        "-" if values.len() == 1 => return scaled(-1.0),
        "+" => return Some(zip(|a, b| a + b).collect()),
        "-" => return Some(zip(|a, b| a - b).collect()),
        "*" => return scaled(y),
        "/" => return scaled(1.0 / y),
        "vec" => return Some(vec![x, y]),
        ".x" => x,
        ".y" => values[0][1],
        "^" | "pow" => x.powf(y),
        "%" | "mod" => x - y * (x / y).floor(),
        "<" => f64::from(x < y),
        "<=" => f64::from(x <= y),
        ">" => f64::from(x > y),
        ">=" => f64::from(x >= y),
        "==" => f64::from(x == y),
        "!=" => f64::from(x != y),
        "not" => f64::from(x == 0.0),
        "abs" => x.abs(),
        "min" => x.min(y),
        "max" => x.max(y),
        "clamp" => x.max(y).min(z),
        "sign" => f64::from(x > 0.0) - f64::from(x < 0.0),
        "floor" => x.floor(),
        "sqrt" => x.sqrt(),
        "exp" => x.exp(),
        "log" => x.ln(),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tanh" => x.tanh(),
        // Adding zero drops the sign of -0.
        "atan2" => (x + 0.0).atan2(y + 0.0),
        "wrap" => (x + PI).rem_euclid(TAU) - PI,
        "length" => values[0].iter().map(|part| part * part).sum::<f64>().sqrt(),
        "distance" => distance(),
        "dot" => zip(|a, b| a * b).sum(),
        "near" if z == 0.0 => return None,
        "near" => (-(distance() / z).powi(2)).exp(),
        _ => panic!("the interpreter has no `{name}`"),
    }])
}
