//! What a lesson's step waits for: conditions such as `score >= 475`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::Value;

use crate::error::nearest;
use crate::experiment::Kind;
use crate::experiment::table::flatten;
use crate::metrics::{Evaluation, Prices, Spread, Totals};
use crate::number::compact;
use crate::{Error, Experiment, Result};

const MEASURES: [(&str, &str); 8] = [
    ("score", "Score"),
    ("worst", "Worst seed's score"),
    ("spread", "Gap between the best seed and the worst"),
    ("return", "Return"),
    ("tail", "Mean return of the worst episodes"),
    ("length", "Episode length"),
    ("steps", "Steps trained"),
    ("alerts", "Alerts"),
];

type Test = fn(&f64, &f64) -> bool;

/// Each with its words. Longer signs come first.
const COMPARISONS: [(&str, &str, Test); 6] = [
    (">=", "at least", f64::ge),
    ("<=", "at most", f64::le),
    ("==", "exactly", f64::eq),
    (">", "over", f64::gt),
    ("<", "under", f64::lt),
    ("=", "exactly", f64::eq),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    text: String,
    name: String,
    /// An index of `COMPARISONS`.
    comparison: usize,
    bound: f64,
}

/// One evaluation, as means over its runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Results(IndexMap<String, f64>);

impl Results {
    /// `steps` have been trained since the step began or the settings changed. Without any, or without
    /// a run, there are no results: so no goal is met by doing nothing.
    pub fn new(steps: u64, runs: &[&Evaluation], prices: &Prices, alerts: usize) -> Option<Self> {
        if steps == 0 || runs.is_empty() {
            return None;
        }
        let mean = |of: &dyn Fn(&Totals) -> f32| Spread::of(runs, |run| of(&run.mean)).mean;
        let paid = |(index, (name, weight)): (usize, (&String, &f64))| {
            (format!("terms.{name}"), weight * mean(&|run| run.terms[index]))
        };
        let mut figures: IndexMap<_, _> = prices.iter().enumerate().map(paid).collect();
        let episodic_return = figures.values().sum();
        let cost = |name: &String| (format!("costs.{name}"), mean(&|run| run.costs[name]));
        figures.extend(runs[0].mean.costs.keys().map(cost));
        let (score, length) = (Spread::of(runs, |run| run.mean.score), mean(&|run| run.length));
        let tail = Spread::of(runs, |run| run.returns.as_ref().map_or(f64::NAN, |it| it.tail));
        let measures = [
            score.mean,
            score.low,
            score.high - score.low,
            episodic_return,
            tail.mean,
            length,
            steps as f64,
            alerts as f64,
        ];
        figures.extend(MEASURES.map(|(name, _)| name.to_string()).into_iter().zip(measures));
        Some(Self(figures))
    }

    /// `settings` are those that it was trained under.
    pub fn meet(&self, goal: &[Condition], settings: &Experiment) -> bool {
        goal.iter().all(|condition| condition.holds(condition.figure(settings, Some(self))))
    }
}

impl Condition {
    /// The number that it is about, if there is one yet.
    pub fn figure(&self, settings: &Experiment, results: Option<&Results>) -> Option<f64> {
        if self.measure().is_some()
            || self.name.starts_with("terms.")
            || self.name.starts_with("costs.")
        {
            return results?.0.get(&self.name).copied();
        }
        match self.weighted_term() {
            Some(term) => Some(settings.reward.get(term)?.paid_weight()),
            None => as_number(&settings.get(&self.name)?),
        }
    }

    pub fn holds(&self, figure: Option<f64>) -> bool {
        figure.is_some_and(|figure| COMPARISONS[self.comparison].2(&figure, &self.bound))
    }

    /// Such as "Score".
    pub fn subject(&self) -> String {
        match (self.measure(), self.name.strip_prefix("terms."), self.weighted_term()) {
            (Some(words), ..) => words.into(),
            (_, Some(term), _) => format!("Paid by “{term}”"),
            (.., Some(term)) => format!("Weight of “{term}”"),
            _ => self
                .name
                .strip_prefix("costs.")
                .map_or(self.name.clone(), |name| format!("Cost of “{name}”")),
        }
    }

    /// Such as "at least 475".
    pub fn demand(&self) -> String {
        format!("{} {}", COMPARISONS[self.comparison].1, compact(self.bound))
    }

    /// Refuses a name that means nothing under these settings.
    pub(super) fn check(&self, settings: &Experiment) -> Result<()> {
        let numbers = flatten(&settings.to_table()).into_iter();
        let numbers = numbers.filter_map(|(key, value)| as_number(&value).map(|_| key));
        let terms = settings.reward.keys().map(|term| format!("terms.{term}"));
        let terms = terms.chain(settings.constraint.keys().map(|name| format!("costs.{name}")));
        let measures: Vec<_> =
            MEASURES.iter().map(|(name, _)| name.to_string()).chain(terms).collect();
        let known: Vec<_> = measures.iter().cloned().chain(numbers).collect();
        if known.contains(&self.name) {
            return Ok(());
        }
        let error = Error::new(format!("a goal cannot be about `{}`", self.name));
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        Err(match nearest(&self.name, &known) {
            _ if self.name == "reward" => error.with_help("an episode's reward is its `return`"),
            Some(name) => error.suggesting(&self.name, [name]),
            None => error
                .with_help(format!("name {}, or a setting that is a number", measures.join(", "))),
        })
    }

    fn measure(&self) -> Option<&'static str> {
        MEASURES.iter().find(|(name, _)| *name == self.name).map(|(_, words)| *words)
    }

    fn weighted_term(&self) -> Option<&str> {
        self.name.strip_prefix("reward.")?.strip_suffix(".weight")
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

impl TryFrom<String> for Condition {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let plain = text.replace('≥', ">=").replace('≤', "<=").replace('−', "-");
        let parts = COMPARISONS.iter().enumerate().find_map(|(comparison, (sign, ..))| {
            let (name, bound) = plain.split_once(sign)?;
            let kinds = [Kind::Number(f64::MIN, f64::MAX), Kind::Whole(0, 1 << 53)];
            let bound = kinds.iter().find_map(|kind| kind.read(&bound.into()))?;
            Some((name.trim().into(), comparison, as_number(&bound)?))
        });
        let is_plain = |(name, ..): &(String, _, _)| !name.contains(['<', '>', '=', '!']);
        let (name, comparison, bound) = parts.filter(is_plain).ok_or_else(|| {
            Error::new("a condition is a name, one of `>= <= > < =`, and a number")
                .with_help(r#"write one to an item, as in `["score >= 475", "steps >= 100k"]`"#)
        })?;
        Ok(Self { text, name, comparison, bound })
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.text
    }
}
