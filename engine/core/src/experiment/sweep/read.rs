//! Checks a `[sweep]` table as it is written, and turns each range in it into a list.

use std::collections::HashSet;

use toml::{Table, Value};

use super::compiled::CompiledTerms;
use super::{TOGETHER, WITHOUT, axes, values_of};
use crate::experiment::field::Kind::{Flag, Number, Whole};
use crate::experiment::field::{Effect, Field, check_table, quoted};
use crate::experiment::preset::check_learners_name;
use crate::experiment::table::{child, key_path};
use crate::number::{between, rounded};
use crate::order::Order;
use crate::{Error, Experiment, Result, limits};

pub const RANGE: &[Field] = &[
    Field::new("from", "The first value.", Number(-1e12, 1e12), Effect::Restart),
    Field::new("to", "The last value.", Number(-1e12, 1e12), Effect::Restart),
    Field::new("count", "Values at equal steps.", Whole(2, limits::RUNS), Effect::Restart),
    Field::new("samples", "Values drawn at random.", Whole(1, limits::RUNS), Effect::Restart),
    Field::new("log", "Steps are equal factors.", Flag, Effect::Restart),
];
const SHAPE: &str = "write a list, or `{ from = 1, to = 9, count = 3 }`";

/// Returns a written sweep with dotted keys in place of nested tables.
pub(in crate::experiment) fn flattened(written: Value) -> Result<Table> {
    let Value::Table(written) = written else {
        let error = Error::new("`sweep` must be a table").at(["sweep"]);
        return Err(error.with_help("write `[sweep]`, then `\"learner.gamma\" = [0.9, 0.99]`"));
    };
    let is_range = |table: &Table| {
        let is_end = |value: &Value| !value.is_table() && !value.is_array();
        ["from", "to"].iter().any(|end| table.get(*end).is_some_and(is_end))
    };
    let mut flat = Table::new();
    for (key, value) in written {
        let key = key_path(&key).join(".");
        let entries = match value {
            Value::Table(inner) if !is_range(&inner) => flattened(inner.into())?
                .into_iter()
                .map(|(rest, value)| (format!("{key}.{rest}"), value))
                .collect(),
            _ => vec![(key, value)],
        };
        for (key, value) in entries {
            let key = spelled_out(key);
            if flat.insert(key.clone(), value).is_some() {
                return Err(Error::new(format!("the sweep has `{key}` twice"))
                    .at(["sweep", &key])
                    .blaming_key());
            }
        }
    }
    Ok(flat)
}

/// A table's name alone stands for its file.
pub(in crate::experiment) fn spelled_out(key: String) -> String {
    if matches!(key_path(&key)[..], ["env", "tables", _]) { key + ".file" } else { key }
}

/// Takes `[presets]` out of a file's table. Its settings are checked as each variant is made.
pub(in crate::experiment) fn take_presets(written: &mut Table) -> Result<Table> {
    let presets = child(written, &["presets"])?.clone();
    for name in presets.keys() {
        check_learners_name("presets", name)?;
        child(written, &["presets", name])?;
    }
    written.remove("presets");
    Ok(presets)
}

impl Experiment {
    /// Returns a checked copy with this sweep, which may be spelt in any way.
    pub fn with_sweep(&self, written: Table) -> Result<Self> {
        let mut swept = Self { sweep: self.listed(flattened(written.into())?)?, ..self.clone() };
        swept.check_size()?;
        swept.check_swept_data()?;
        swept.presets = self.swept_presets(values_of(&swept.sweep, "learner.kind"));
        // Each value is tried once, with the first of the other axes. `variants` tries the rest.
        let (mut stride, mut canonical) = (swept.variant_count(), swept.sweep.clone());
        let (base, mut compiled) = (self.unswept(), CompiledTerms::default());
        for (keys, count) in axes(&swept.sweep) {
            stride /= count;
            for place in 0..count {
                let variant = swept.variant_of(&base, place * stride, &mut compiled)?;
                for (key, found) in keys.iter().filter_map(|key| Some((key, variant.get(key)?))) {
                    canonical[*key][place] = found;
                }
            }
            let values = values_of(&canonical, keys[0]);
            let mut seen = HashSet::new();
            let repeat = values.iter().position(|value| !seen.insert(value.to_string()));
            if let Some(place) = repeat
                .filter(|_| !values_of(&canonical, TOGETHER).contains(&keys[0].as_str().into()))
            {
                let error = Error::new(format!("the sweep has {} twice", quoted(&values[place])));
                let error = error.at(["sweep", keys[0], &place.to_string()]);
                return Err(error.with_help("to repeat a variant, raise `seeds`"));
            }
        }
        let mut seeds: Vec<_> =
            values_of(&canonical, "seed").iter().filter_map(Value::as_integer).collect();
        seeds.order_by(Ord::cmp);
        if seeds.windows(2).any(|pair| (1..i64::from(self.seeds)).contains(&(pair[1] - pair[0]))) {
            let error = Error::new("these variants would share some of their seeds");
            return Err(error
                .with_help("keep the values `seeds` apart or more")
                .at(["sweep", "seed"]));
        }
        swept.sweep = canonical;
        Ok(swept)
    }

    /// Returns the sweep with a list of values for each key.
    fn listed(&self, mut written: Table) -> Result<Table> {
        let mut together = match written.remove(TOGETHER) {
            Some(Value::Array(keys)) => keys,
            Some(Value::Boolean(true)) => written.keys().map(|key| key.as_str().into()).collect(),
            Some(Value::Boolean(false)) | None => Vec::new(),
            Some(other) => vec![other],
        };
        for key in &mut together {
            if let Value::String(key) = key {
                *key = spelled_out(key.clone());
            }
        }
        if let Some(stray) =
            together.iter().find(|key| !key.as_str().is_some_and(|key| written.contains_key(key)))
        {
            let error =
                Error::new(format!("`together` must list swept settings, not {}", quoted(stray)));
            return Err(error
                .suggesting(stray.as_str().unwrap_or_default(), written.keys().map(String::as_str))
                .at(["sweep", TOGETHER]));
        }
        if written.len() > limits::SWEPT_SETTINGS {
            let message = format!("a sweep can have at most {} settings", limits::SWEPT_SETTINGS);
            return Err(Error::new(message).at(["sweep"]));
        }
        let (mut sweep, mut seen) = (Table::new(), HashSet::new());
        together.retain(|key| seen.insert(key.to_string()));
        let is_sampled = written.values().any(|value| value.get("samples").is_some());
        for (key, value) in written {
            check_key(&key).map_err(|error| error.at(["sweep", &key]).blaming_key())?;
            if value.get("samples").is_some() && !together.contains(&key.as_str().into()) {
                together.push(key.as_str().into());
            }
            let values = match value {
                Value::Array(values) if !values.is_empty() => values,
                Value::Table(range) => self.ranged(&key, range)?,
                Value::Boolean(true) if key == WITHOUT => {
                    let paid = self.reward.iter().filter(|(_, term)| term.paid_weight() != 0.0);
                    [false.into()]
                        .into_iter()
                        .chain(paid.map(|(name, _)| name.as_str().into()))
                        .collect()
                }
                _ => {
                    return Err(Error::new(format!("`{key}` needs values to sweep over"))
                        .with_help(SHAPE)
                        .at(["sweep", &key]));
                }
            };
            sweep.insert(key, values.into());
        }
        let count = |key: &Value| values_of(&sweep, key.as_str().unwrap_or_default()).len();
        if let Some(odd) = together.iter().find(|key| count(key) != count(&together[0])) {
            let (first, ours, theirs) = (&together[0], count(odd), count(&together[0]));
            let message =
                format!("{odd} has {ours} values and {first} has {theirs}, but they go together");
            return Err(Error::new(message).at(["sweep", odd.as_str().unwrap_or_default()]));
        }
        if is_sampled {
            // Whole numbers can come up twice, which would only train the same runs again.
            let keys: Vec<_> = together.iter().filter_map(Value::as_str).collect();
            let row = |place: usize| {
                keys.iter().map(|key| sweep[*key][place].to_string()).collect::<Vec<_>>().join(" ")
            };
            let fresh: Vec<_> = (0..values_of(&sweep, keys[0]).len())
                .filter(|place| seen.insert(row(*place)))
                .collect();
            for key in keys {
                sweep[key] =
                    fresh.iter().map(|place| sweep[key][*place].clone()).collect::<Vec<_>>().into();
            }
        }
        sweep.extend((!together.is_empty()).then(|| (TOGETHER.into(), together.into())));
        Ok(sweep)
    }

    fn ranged(&self, key: &str, mut range: Table) -> Result<Vec<Value>> {
        // An end may be written as the setting is, such as "1M".
        for end in ["from", "to"] {
            let whole = range.get(end).and_then(|value| Whole(0, 1 << 53).read(value));
            range.extend(whole.map(|value| (end.into(), value)));
        }
        check_table(&mut range, &["sweep", key], RANGE, &[])?;
        let refuse = |message: &str| Err(Error::new(message).with_help(SHAPE).at(["sweep", key]));
        let [Some(from), Some(to)] = ["from", "to"].map(|end| range.get(end)?.as_float()) else {
            return refuse("a range needs `from` and `to`");
        };
        let is_log = range.get("log") == Some(&true.into());
        if is_log && from * to <= 0.0 {
            return refuse("the ends of a `log` range must be of one sign, and not 0");
        }
        let shares: Vec<_> = match ["count", "samples"].map(|key| range.get(key)?.as_integer()) {
            [Some(count), None] => {
                (0..count).map(|step| step as f64 / (count - 1) as f64).collect()
            }
            [None, Some(count)] => {
                let seed = u64::from(self.seed) << 32 | u64::from(crc32fast::hash(key.as_bytes()));
                stratified_samples(count as usize, &mut fastrand::Rng::with_seed(seed))
            }
            _ => return refuse("a range needs either `count` or `samples`"),
        };
        let is_whole = self.get(key).is_some_and(|now| now.get(0).unwrap_or(&now).is_integer());
        let value = |share| match between(from, to, share, is_log) {
            number if is_whole => Value::from(number.round() as i64),
            number => rounded(number, 6).into(),
        };
        let mut values: Vec<_> = shares.into_iter().map(value).collect();
        if range.contains_key("count") {
            values.dedup();
        }
        Ok(values)
    }
}

fn check_key(key: &str) -> Result<()> {
    let help = match key_path(key)[..] {
        ["env"] | ["env", "id" | "path" | "source", ..] => {
            "train a file for each environment, and `rollick compare` them"
        }
        ["start", "file" | "run"] => "train a file for each start, and `rollick compare` them",
        ["seeds"] => "every variant has the same number of runs",
        [
            "format" | "resolved" | "name" | "notes" | "edit" | "sweep" | "presets" | "lesson",
            ..,
        ] => "it is no setting of training",
        _ => return Ok(()),
    };
    Err(Error::new(format!("`{key}` cannot be swept")).with_help(help))
}

/// Draws one number from each of `count` equal parts of 0 to 1, in a random order. They make one column of
/// a Latin hypercube.
pub(crate) fn stratified_samples(count: usize, rng: &mut fastrand::Rng) -> Vec<f64> {
    let mut shares: Vec<_> =
        (0..count).map(|part| (part as f64 + rng.f64()) / count as f64).collect();
    rng.shuffle(&mut shares);
    shares
}
