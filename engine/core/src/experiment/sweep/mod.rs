//! A sweep's variants. A resolved `[sweep]` table lists every value, so that it means the same in every
//! release.

mod compiled;
pub(super) mod read;

use toml::{Table, Value};

use self::compiled::CompiledTerms;
pub use self::read::RANGE;
pub(crate) use self::read::stratified_samples;
use super::Learner;
use super::edit::effect_of;
use super::field::{Effect, quoted};
use super::table::{flatten, is_blamed, key_path};
use crate::number::{exact, grouped};
use crate::{Error, Experiment, Result, limits};

/// This key lists the keys whose values go together by their places, and not in every combination.
pub const TOGETHER: &str = "together";
/// This key takes the name of a reward term to switch off, or `false` for none.
pub const WITHOUT: &str = "without";

/// Stops sweeping a setting.
pub fn release(sweep: &mut Table, key: &str) {
    sweep.retain(|swept, _| swept != key);
    if let Some(Value::Array(together)) = sweep.get_mut(TOGETHER) {
        together.retain(|swept| swept.as_str() != Some(key));
    }
}

fn values_of<'a>(sweep: &'a Table, key: &str) -> &'a [Value] {
    sweep.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Returns each group of keys that vary as one, with how many values each has.
fn axes(sweep: &Table) -> Vec<(Vec<&String>, usize)> {
    let is_together =
        |key: &String| values_of(sweep, TOGETHER).iter().any(|other| other.as_str() == Some(key));
    let mut axes: Vec<(Vec<&String>, usize)> = Vec::new();
    for key in sweep.keys().filter(|key| *key != TOGETHER) {
        match axes.iter_mut().find(|(keys, _)| is_together(key) && is_together(keys[0])) {
            Some((keys, _)) => keys.push(key),
            None => axes.push((vec![key], values_of(sweep, key).len())),
        }
    }
    axes
}

impl Experiment {
    fn check_size(&self) -> Result<()> {
        let variants = self.variant_count();
        let runs = (variants as u64).saturating_mul(self.seeds.into());
        let message = if runs > limits::RUNS {
            let [runs, limit] = [runs, limits::RUNS].map(grouped);
            format!("this sweep has {runs} runs, over the limit of {limit}")
        } else if variants * self.edit.len() > limits::SWEPT_EDITS {
            format!("variants × edits can be at most {}", grouped(limits::SWEPT_EDITS as u64))
        } else {
            return Ok(());
        };
        Err(Error::new(message)
            .with_help("sweep fewer values, or draw them with `samples`")
            .at(["sweep"]))
    }

    /// An experiment without a sweep has one variant.
    pub fn variant_count(&self) -> usize {
        axes(&self.sweep).iter().fold(1, |product, (_, count)| product.saturating_mul(*count))
    }

    /// Runs are ordered by variant, and then by seed.
    pub fn run_count(&self) -> u32 {
        self.variant_count() as u32 * self.seeds
    }

    /// Returns each swept key, with its value's place in its list. The first key changes most slowly.
    fn places(&self, mut variant: usize) -> Vec<(&String, usize)> {
        let mut places = Vec::new();
        for (keys, count) in axes(&self.sweep).into_iter().rev() {
            places.extend(keys.into_iter().rev().map(|key| (key, variant % count)));
            variant /= count;
        }
        places.reverse();
        places
    }

    /// Returns each swept key, with its value in one variant.
    pub fn swept(&self, variant: usize) -> Table {
        let value = |(key, place): (&String, usize)| (key.clone(), self.sweep[key][place].clone());
        self.places(variant).into_iter().map(value).collect()
    }

    /// Returns each swept key, with its value in the variant that this run belongs to.
    pub fn swept_in_run(&self, run: u32) -> Table {
        self.swept((run / self.seeds) as usize)
    }

    /// Returns one point of the sweep, as an experiment of its own.
    pub fn variant(&self, variant: usize) -> Result<Self> {
        self.variant_of(&self.unswept(), variant, &mut CompiledTerms::default())
    }

    pub fn unswept(&self) -> Self {
        Self { sweep: Table::new(), presets: Table::new(), lesson: None, ..self.clone() }
    }

    fn variant_of(
        &self,
        base: &Self,
        variant: usize,
        compiled: &mut CompiledTerms,
    ) -> Result<Self> {
        let swept = self.swept(variant);
        let blame = |error: Error| {
            let places = self.places(variant);
            let related = places.iter().find(|(key, _)| is_blamed(key, &error));
            match related.or(places.first().filter(|_| places.len() == 1)) {
                Some((key, _)) if error.blames_key => error.at(["sweep", key]),
                Some((key, place)) => error.at(["sweep", key, &place.to_string()]),
                None => error.followed_by(&format!("(where {})", label(&swept))).at(["sweep"]),
            }
        };
        let mut set = swept.clone();
        match set.remove(WITHOUT) {
            None | Some(Value::Boolean(false)) => {}
            Some(Value::String(term)) if self.reward.contains_key(&term) => {
                drop(set.insert(format!("reward.{term}.enabled"), false.into()))
            }
            Some(other) => {
                let error =
                    Error::new(format!("there is no reward term {} to leave out", quoted(&other)));
                let terms = self.reward.keys().map(String::as_str);
                let error = error.suggesting(other.as_str().unwrap_or_default(), terms);
                return Err(blame(error.at([WITHOUT])));
            }
        }
        let base = Self { presets: self.presets.clone(), ..base.clone() };
        let changed = base.changed(&set, &self.environment());
        Ok(changed.and_then(|changed| compiled.check(changed)).map_err(blame)?.unswept())
    }

    pub fn variants(&self) -> Result<Vec<Self>> {
        self.check_size()?;
        let (base, mut compiled) = (self.unswept(), CompiledTerms::default());
        (0..self.variant_count())
            .map(|variant| self.variant_of(&base, variant, &mut compiled))
            .collect()
    }

    /// Experiments with the same key can train in one batch, since all else is data for each run.
    pub fn batch_key(&self) -> String {
        let is_drawn = self.env.params.values().any(|param| param.is_drawn());
        let is_shared = |key: &str| match key_path(key)[..] {
            // A batch has one log, which holds the rewards wherever its states alone cannot give them.
            ["env", ..] if self.has_log() => true,
            ["reward", ..] if self.records_log() && is_drawn => true,
            ["env", "max_steps" | "map"] | ["curriculum", "every"] | ["preferences", _] => true,
            ["seed" | "seeds"] | ["curriculum", "from" | "stages", ..] => false,
            ["learner", name]
                if Learner::FIELDS.iter().any(|field| field.is_initial && field.key == name) =>
            {
                false
            }
            _ => effect_of(key) != Effect::Live,
        };
        let mut settings = flatten(&self.to_table());
        settings.retain(|key, _| is_shared(key));
        settings.insert("collects".into(), self.collects().into());
        settings.to_string()
    }
}

/// Spells a key in as few words as tell it apart.
pub fn short_key(key: &str) -> &str {
    let short = key.strip_prefix("learner.").or(key.strip_prefix("env.params."));
    short
        .or(key.strip_prefix("baseline."))
        .or(key.strip_prefix("env.tables."))
        .or(key.strip_prefix("reward.").and_then(|rest| rest.strip_suffix(".weight")))
        .unwrap_or(key)
}

pub fn short_value(value: &Value) -> String {
    match value {
        Value::Float(number) => exact(*number),
        Value::String(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Names a variant, as in "gamma = 0.9, without coins".
pub fn label(swept: &Table) -> String {
    let part = |(key, value): (&String, &Value)| match (key.as_str(), value.as_str()) {
        (WITHOUT, Some(term)) => format!("without {term}"),
        (WITHOUT, None) => "all terms".into(),
        _ => format!("{} = {}", short_key(key), short_value(value)),
    };
    swept.iter().map(part).collect::<Vec<_>>().join(", ")
}
