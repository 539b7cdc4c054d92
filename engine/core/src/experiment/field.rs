//! Settings are declared once, with `settings!`. Validation, forms and help read the declarations.

use std::collections::BTreeSet;

use toml::{Table, Value};

use super::SECTIONS;
use crate::number::grouped;
use crate::order::gathered;
use crate::{Environment, Error, Result, limits};

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    doc: &'static str,
    /// Which values usually work, as a sentence. It is empty where any will do.
    pub healthy: &'static str,
    pub kind: Kind,
    pub effect: Effect,
    /// Whether only some learners use it.
    pub is_optional: bool,
    /// Whether it decides only what weights start as, so that the runs of one batch can differ in it.
    pub is_initial: bool,
}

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

/// What changing a setting does to training that is under way, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// No update changes.
    Nothing,
    /// Applies at the next update.
    Live,
    /// One compile. The policy is kept, and every lane starts a new episode.
    Compile,
    Restart,
}

/// Declares a struct and its `FIELDS`. Each line is `key: type = default, kind, effect;`, with any of
/// `[optional, initial]` before the `;`. `#[healthy = "…"]` follows its doc comment. What follows `+` has rules of its own. The settings of what
/// follows `*` are optional ones of the same table.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ $(#[healthy = $healthy:literal])? $(#[serde $serde:tt])?
              $key:ident: $type:ty = $default:expr, $kind:expr, $effect:ident $([$($mark:ident),+])?;)*
        } $(+ {
            $($(#[$part_meta:meta])* $part:ident: $part_type:ty,)*
        })? $(* {
            $($flat:ident: $flat_type:ty,)*
        })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde $serde])? pub $key: $type,)*
            $($($(#[$part_meta])* pub $part: $part_type,)*)?
            $($(#[serde(flatten)] pub $flat: $flat_type,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($key: $default,)*
                    $($($part: Default::default(),)*)?
                    $($($flat: Default::default(),)*)?
                }
            }
        }

        impl $name {
            pub const FIELDS: &[$crate::experiment::Field] = {
                use $crate::experiment::Field;
                const OWN: &[Field] = &[$(Field::new(
                    stringify!($key),
                    concat!($($doc),+),
                    $kind,
                    $crate::experiment::Effect::$effect,
                )$(.healthy($healthy))? $($(.$mark())+)?,)*];
                const COUNT: usize = OWN.len() $($(+ <$flat_type>::FIELDS.len())*)?;
                &Field::joined::<COUNT>(&[OWN, $($(<$flat_type>::FIELDS,)*)?])
            };
        }
    };
}
pub(super) use settings;

impl Field {
    pub(super) const fn new(
        key: &'static str,
        doc: &'static str,
        kind: Kind,
        effect: Effect,
    ) -> Self {
        Self { key, doc, healthy: "", kind, effect, is_optional: false, is_initial: false }
    }

    pub(super) const fn healthy(self, healthy: &'static str) -> Self {
        Self { healthy, ..self }
    }

    pub(super) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) const fn initial(self) -> Self {
        Self { is_initial: true, ..self }
    }

    /// The `N` fields of `parts`, of which those after the first part become optional.
    pub(super) const fn joined<const N: usize>(parts: &[&[Self]]) -> [Self; N] {
        let mut all = [Self::new("", "", Kind::Flag, Effect::Nothing); N];
        let (mut at, mut part, mut index) = (0, 0, 0);
        while at < N {
            while index == parts[part].len() {
                (part, index) = (part + 1, 0);
            }
            all[at] = if part == 0 { parts[part][index] } else { parts[part][index].optional() };
            (at, index) = (at + 1, index + 1);
        }
        all
    }

    pub fn doc(&self) -> &'static str {
        self.doc.trim()
    }

    /// What it is, and then which values usually work.
    pub fn help(&self) -> String {
        format!("{} {}", self.doc(), self.healthy).trim_end().into()
    }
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
    pub(super) fn read(self, value: &Value) -> Option<Value> {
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

/// A value as an error message quotes it.
pub(super) fn quoted(value: &Value) -> String {
    match value.to_string() {
        text if text.len() <= 40 => text,
        _ => format!("this {}", value.type_str()),
    }
}

/// Checks the table at `path` and rewrites its values canonically. The keys in `parts` are left
/// to the caller.
pub(super) fn check_table(
    table: &mut Table,
    path: &[&str],
    fields: &[Field],
    parts: &[&str],
) -> Result<()> {
    for (key, value) in table.iter_mut().filter(|(key, _)| !parts.contains(&key.as_str())) {
        let path = [path, &[key.as_str()]].concat();
        let Some(field) = fields.iter().find(|field| field.key == key) else {
            let valid = fields.iter().map(|field| field.key).chain(parts.iter().copied());
            return Err(unknown_key(&path, valid));
        };
        *value = field.kind.read(value).ok_or_else(|| {
            let (name, wanted) = (path.join("."), field.kind.describe());
            let error = Error::new(format!("`{name}` must be {wanted}, not {}", quoted(value)));
            match (field.kind, value.as_str()) {
                (Kind::Choice(valid), Some(typed)) => {
                    error.suggesting(typed, valid.iter().copied())
                }
                (Kind::Widths, _) => error.with_help("write a list, such as `[64, 64]`"),
                (Kind::WholeOrRange(..), _) => {
                    error.with_help("write it as in `2`, or as in `[1, 5]` with the lower first")
                }
                (Kind::Levels(..), _) => error.with_help(
                    "write it as in `0.01`, `[0, 0.05]` with the lower first, or `{ NAME = 0.01 }`",
                ),
                (Kind::Whole(..), Some(_)) => {
                    error.with_help("write it as in `2500`, `2.5e3` or `\"2.5k\"`")
                }
                (Kind::Number(..) | Kind::Magnitude(..), Some(_)) => {
                    error.with_help("write it as in `0.003` or `3e-3`")
                }
                _ => error.with_help(field.doc()),
            }
            .at(&path)
        })?;
    }
    Ok(())
}

pub(super) fn unknown_key<'a>(path: &[&str], valid: impl IntoIterator<Item = &'a str>) -> Error {
    let key = path.last().copied().unwrap_or_default();
    let error = Error::new(format!("unknown setting `{}`", path.join("."))).at(path).blaming_key();
    match (synonym(key), home_of(key, path)) {
        (Some(ours), _) => error.with_help(format!("Rollick calls it `{ours}`")),
        (None, Some(home)) => error.with_help(format!("`{key}` belongs {home}")),
        (None, None) => error.suggesting(key, valid),
    }
}

/// Names from CleanRL and Stable-Baselines3, for which the nearest spelling is the wrong setting.
fn synonym(key: &str) -> Option<&'static str> {
    Some(match key {
        "lr" => "learner.learning_rate",
        "total_timesteps" => "steps",
        "n_envs" | "num_envs" => "env.count",
        "n_steps" | "num_steps" => "learner.horizon",
        "net_arch" => "learner.hidden",
        "clip_coef" | "clip_range" => "learner.clip",
        "vf_coef" => "learner.value_coef",
        "buffer_size" => "learner.replay_size",
        "n_stack" | "stack_size" | "frame_stack" => "env.history",
        "lstm_hidden_size" | "recurrent" | "rnn" | "lstm" | "gru" => "learner.memory",
        "tau" => "learner.target_rate",
        "q_lambda" => "learner.gae_lambda",
        "sigma" => "learner.weight_noise",
        _ => return None,
    })
}

/// Where a key that was put in the wrong table belongs.
fn home_of(key: &str, path: &[&str]) -> Option<String> {
    let declares = |fields: &[Field]| fields.iter().any(|field| field.key == key);
    let is_param = !path.starts_with(&["env", "params"])
        && !path.starts_with(&["curriculum", "from"])
        && Environment::all().iter().any(|environment| environment.params.contains_key(key));
    // The keys of `[data]` are everyday words, which in another table are likelier to be slips.
    let sections = SECTIONS.iter().filter(|(name, _)| *name != "data" || path.len() == 1);
    let section = sections.filter(|(_, fields)| declares(fields)).map(|(name, _)| *name).next();
    Some(match section.or(is_param.then_some("env.params"))? {
        "" => "at the top of the file, above every table".into(),
        "score" => "in `[score]`, or in a term's `[reward.NAME]`".into(),
        section => format!("in `[{section}]`, as `{section}.{key}`"),
    })
}
