//! The kinds of value that a setting can have, and every spelling of each.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::limits;
use crate::number::grouped;
use crate::order::gathered;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag,
    /// From the first to the second, inclusive. Also written `1e6` or `"1M"`.
    Whole(u64, u64),
    Number(f64, f64),
    /// A number that is best shown on a logarithmic scale.
    Magnitude(f64, f64),
    /// A whole number, or a pair of them to draw from.
    WholeOrRange(u64, u64),
    /// A number or a pair of them to draw from, for all observations or in a table by their names.
    Levels(f64, f64),
    /// The names of some observations.
    Names,
    /// The names of some columns of a file, in order.
    Headers,
    Choice(&'static [&'static str]),
    /// The widths of hidden layers.
    Widths,
    /// At most this many characters.
    Text(usize),
    Expression,
    /// One expression, or a list of them.
    Expressions,
}

impl Kind {
    /// What a value must be, as the end of a sentence.
    pub fn describe(self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Whole(min, max) if min == max => min.to_string(),
            Self::Whole(min, max) => {
                format!("a whole number from {} to {}", grouped(min), grouped(max))
            }
            Self::Number(min, max) | Self::Magnitude(min, max) => {
                format!("a number from {} to {}", short(min), short(max))
            }
            Self::WholeOrRange(min, max) => {
                format!("{}, or a pair", Self::Whole(min, max).describe())
            }
            Self::Levels(min, max) => {
                format!("{}, a pair, or a table of those", Self::Number(min, max).describe())
            }
            Self::Names => "a list of observations' names".into(),
            Self::Headers => "a column's name, or a list of them".into(),
            Self::Choice([others @ .., last]) if !others.is_empty() => {
                format!("{} or {last}", others.join(", "))
            }
            Self::Choice(only) => only.concat(),
            Self::Widths => format!(
                "a list of 1 to {} widths, each from 1 to {}",
                limits::HIDDEN_LAYERS,
                limits::WIDTH
            ),
            Self::Text(max) => format!("text of at most {} characters", grouped(max as u64)),
            Self::Expression => "an expression in quotes".into(),
            Self::Expressions => "an expression in quotes, or a list of them".into(),
        }
    }

    /// The value in its one canonical spelling, if it is of this kind.
    pub(in crate::experiment) fn read(self, value: &Value) -> Option<Value> {
        match self {
            Self::Flag => text(value)?.trim().to_lowercase().parse::<bool>().ok().map(Value::from),
            Self::Whole(min, max) => {
                let whole = count(value).filter(|n| (min as f64..=max as f64).contains(n))?;
                Some((whole as i64).into())
            }
            Self::Number(min, max) | Self::Magnitude(min, max) => {
                number(value).filter(|n| (min..=max).contains(n)).map(Value::from)
            }
            Self::WholeOrRange(min, max) => Self::Whole(min, max).read_range(value),
            Self::Levels(min, max) => {
                let level = |value| Self::Number(min, max).read_range(value);
                let Some(levels) = value.as_table() else { return level(value) };
                let each = levels.iter().map(|(name, value)| Some((name.clone(), level(value)?)));
                each.collect::<Option<Table>>().map(Value::from)
            }
            Self::Names => names(value).map(|names| Vec::from_iter(names).into()),
            Self::Headers => headers(value).map(Value::from),
            Self::Choice(choices) => {
                let typed = value.as_str()?.trim();
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(typed))?;
                Some((*choice).into())
            }
            Self::Widths => {
                let widths = value.as_array()?;
                let read = |width| Self::Whole(1, limits::WIDTH).read(width);
                let widths: Vec<_> = widths.iter().map(read).collect::<Option<_>>()?;
                (1..=limits::HIDDEN_LAYERS).contains(&widths.len()).then(|| widths.into())
            }
            Self::Text(max) => {
                text(value).filter(|text| text.chars().count() <= max).map(Value::from)
            }
            Self::Expression => text(value).map(Value::from),
            Self::Expressions => match value {
                Value::Array(list) => {
                    list.iter().map(text).collect::<Option<Vec<_>>>().map(Value::from)
                }
                one => text(one).map(Value::from),
            },
        }
    }

    /// Reads one value of this kind, or a pair with the lower first. A pair of equals is one value.
    fn read_range(self, value: &Value) -> Option<Value> {
        let Some([low, high]) = value.as_array().map(Vec::as_slice) else {
            return self.read(value);
        };
        let (low, high) = (self.read(low)?, self.read(high)?);
        match low == high {
            true => Some(low),
            false => (number(&low) < number(&high)).then(|| vec![low, high].into()),
        }
    }
}

/// With an exponent where there would be zeros to count.
fn short(bound: f64) -> String {
    match bound == 0.0 || (1e-4..1e5).contains(&bound.abs()) {
        true => bound.to_string(),
        false => format!("{bound:e}"),
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Integer(whole) => Some(*whole as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}

fn count(value: &Value) -> Option<f64> {
    let suffixed = || {
        let text = value.as_str()?.trim();
        let exponents = [(['k', 'K'], 3), (['m', 'M'], 6), (['g', 'G'], 9), (['b', 'B'], 9)];
        exponents.into_iter().find_map(|(suffix, exponent)| {
            // Parsed as one literal, since 1.1 * 1e6 is not whole in floating point.
            format!("{}e{exponent}", text.strip_suffix(suffix)?.trim()).parse().ok()
        })
    };
    number(value).or_else(suffixed).filter(|number| number.fract() == 0.0)
}

/// A shell strips the quotes from a list, which then comes as text.
fn names(value: &Value) -> Option<BTreeSet<&str>> {
    match value {
        Value::Boolean(false) => Some(BTreeSet::new()),
        Value::Array(names) => {
            names.iter().map(Value::as_str).collect::<Option<Vec<_>>>().map(gathered)
        }
        Value::String(text) => {
            let names = text.split([',', ' ', '[', ']', '"', '\'']);
            Some(gathered(names.filter(|name| !name.is_empty())))
        }
        _ => None,
    }
}

/// A name may have spaces and commas, so text is a list only within brackets, as a shell leaves one.
fn headers(value: &Value) -> Option<Vec<String>> {
    if let Value::Array(names) = value {
        return names.iter().map(|name| text(name).filter(|_| !name.is_bool())).collect();
    }
    let typed = text(value)?;
    Some(match typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(list) => list.split(',').map(|name| name.trim().into()).collect(),
        None => Vec::from_iter((!typed.is_empty()).then_some(typed)),
    })
}

/// Line endings are unified, so that a file means the same on every system.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.replace("\r\n", "\n")),
        Value::Datetime(date) => Some(date.to_string()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Some(value.to_string()),
        Value::Array(_) | Value::Table(_) => None,
    }
}
