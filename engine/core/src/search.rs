//! Evolves settings towards the highest score. Each generation is a sweep, which a host trains.
//!
//! Every member is trained from nothing, and each generation on new seeds, so what survives is a setting
//! and not a lucky network.

use std::f64::consts::TAU;

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::compare::{Comparison, Entry, compare};
use crate::experiment::sweep::{TOGETHER, stratified_samples};
use crate::experiment::{Kind, Learner};
use crate::metrics::RunResult;
use crate::number::{between, rounded};
use crate::order::Order;
use crate::{Error, Experiment, Result};

/// The deviation of the first mutations, as a share of a range, and what each generation keeps of it.
const MUTATION: f64 = 0.2;
const COOLING: f64 = 0.7;
/// One member in this many becomes a parent.
const SELECTION: usize = 4;

/// A number that the search may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    pub key: String,
    /// Searched by equal factors if they are of one sign.
    pub ends: [f64; 2],
    start: f64,
    is_whole: bool,
}

impl Knob {
    /// Without `ends`, a weight runs from a hundredth of itself to ten times it, and a learner's setting
    /// as far either way as suits its kind.
    pub fn new(experiment: &Experiment, key: &str, ends: Option<[f64; 2]>) -> Result<Self> {
        let known = Self::keys(experiment);
        let key = known
            .iter()
            .find(|known| *known == key || crate::experiment::sweep::short_key(known) == key)
            .ok_or_else(|| {
                Error::new(format!("`{key}` is not a reward's weight, nor a number of the learner"))
                    .suggesting(key, known.iter().map(String::as_str))
            })?;
        let value = experiment.get(key).expect("the key is known");
        let start =
            value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap_or_default();
        let field =
            Learner::FIELDS.iter().find(|field| key.strip_prefix("learner.") == Some(field.key));
        let usual = match field.map(|field| field.kind) {
            Some(Kind::Number(0.0, 1.0)) => {
                [(1.0 - 10.0 * (1.0 - start)).clamp(0.0, 0.9), 1.0 - (1.0 - start) / 10.0]
            }
            Some(Kind::Number(least, most) | Kind::Magnitude(least, most)) if start == 0.0 => {
                [least.max(1e-4), most.min(0.1)]
            }
            Some(Kind::Number(least, most) | Kind::Magnitude(least, most)) => {
                [least.max(start / 10.0), most.min(start * 10.0)]
            }
            Some(Kind::Whole(least, most)) => {
                [(start / 4.0).ceil().max(least as f64), (start.max(1.0) * 4.0).min(most as f64)]
            }
            _ if start == 0.0 => {
                let largest = experiment.weights().into_iter().map(f64::abs).fold(0.0, f64::max);
                [1e-3, 1.0].map(|share| share * if largest > 0.0 { largest } else { 1.0 })
            }
            _ => [start / 100.0, (start * 10.0).clamp(-1e9, 1e9)],
        };
        let ends = ends.unwrap_or(usual.map(|end| rounded(end, 3)));
        if ends[0] == ends[1] || !ends.iter().all(|end| end.is_finite()) {
            return Err(Error::new(format!("`{key}` needs two different ends to search between")));
        }
        let knob = Self { key: key.clone(), ends, start, is_whole: value.is_integer() };
        ends.iter().try_for_each(|end| experiment.with(key, knob.value(*end)).map(drop))?;
        Ok(knob)
    }

    /// All that can be searched: the weights of the terms that are on, and then the learner's numbers.
    pub fn keys(experiment: &Experiment) -> Vec<String> {
        let terms = experiment.reward.iter().filter(|(_, term)| term.enabled);
        let numbers = Learner::FIELDS.iter().filter(|field| {
            field.serves(experiment.learner.kind)
                && matches!(field.kind, Kind::Number(..) | Kind::Magnitude(..) | Kind::Whole(..))
        });
        (terms.map(|(name, _)| format!("reward.{name}.weight")))
            .chain(numbers.map(|field| format!("learner.{}", field.key)))
            .collect()
    }

    /// What is searched unless the user chooses.
    pub fn weights(experiment: &Experiment) -> Result<Vec<Self>> {
        let keys = Self::keys(experiment).into_iter().filter(|key| key.starts_with("reward."));
        keys.map(|key| Self::new(experiment, &key, None)).collect()
    }

    fn is_log(&self) -> bool {
        self.ends[0] * self.ends[1] > 0.0
    }

    fn at(&self, share: f64) -> f64 {
        let [from, to] = self.ends;
        let number = between(from, to, share.clamp(0.0, 1.0), self.is_log());
        rounded(number, 4).clamp(from.min(to), from.max(to))
    }

    fn share_of(&self, number: f64) -> f64 {
        let [from, to] = self.ends;
        let number = number.clamp(from.min(to), from.max(to));
        if self.is_log() {
            (number / from).ln() / (to / from).ln()
        } else {
            (number - from) / (to - from)
        }
    }

    fn value(&self, number: f64) -> Value {
        if self.is_whole { (number.round() as i64).into() } else { number.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub population: u32,
    pub generations: u32,
    /// For each member.
    pub seeds: u32,
    /// For the winner, and for the starting point.
    pub final_seeds: u32,
}

impl Effort {
    pub const USUAL: Self = Self { population: 8, generations: 3, seeds: 1, final_seeds: 5 };

    pub fn runs(self) -> u64 {
        let [population, generations, seeds, final_seeds] =
            [self.population, self.generations, self.seeds, self.final_seeds].map(u64::from);
        (population * generations).saturating_mul(seeds).saturating_add(2 * final_seeds)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// For each knob.
    pub values: Vec<f64>,
    /// The mean of its runs, unless one failed.
    pub score: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Search {
    start: Experiment,
    pub knobs: Vec<Knob>,
    pub effort: Effort,
    /// Each with its best member first.
    pub generations: Vec<Vec<Member>>,
    /// Those that the next sweep trains.
    coming: Vec<Vec<f64>>,
    rng: Rng,
}

/// What a search holds beside the experiment of its next sweep. It is stored with kept runs, so every type
/// that is named here is part of that format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchState {
    /// The starting point's, as is `seeds`. Each sweep has its own.
    seed: u32,
    seeds: u32,
    /// Each with its ends.
    knobs: Vec<(String, [f64; 2])>,
    effort: Effort,
    generations: Vec<Vec<Member>>,
    coming: Vec<Vec<f64>>,
    /// The high and the low half, since JavaScript's numbers cannot hold 64 bits.
    rng: [u32; 2],
}

impl Search {
    pub fn new(experiment: &Experiment, knobs: Vec<Knob>, effort: Effort) -> Result<Self> {
        experiment.environment().check_can_play()?;
        let Effort { population, generations, seeds, final_seeds } = effort;
        if !(3..=1_024).contains(&population)
            || !(1..=100).contains(&generations)
            || seeds == 0
            || !(1..=1_024).contains(&final_seeds)
        {
            return Err(Error::new(
                "a search needs a population of 3 to 1,024, 1 to 100 generations, and 1 to 1,024 final seeds",
            ));
        }
        let is_repeat =
            |at: &usize| knobs[..*at].iter().any(|earlier| earlier.key == knobs[*at].key);
        if knobs.is_empty() || (0..knobs.len()).any(|at| is_repeat(&at)) {
            return Err(Error::new(
                "a search needs one setting or more to change, each named once",
            ));
        }
        let mut rng = Rng::with_seed(experiment.seed.into());
        let shares: Vec<_> =
            knobs.iter().map(|_| stratified_samples(population as usize - 1, &mut rng)).collect();
        let drawn = (0..population as usize - 1).map(|member| {
            knobs.iter().zip(&shares).map(|(knob, shares)| knob.at(shares[member])).collect()
        });
        let coming =
            [knobs.iter().map(|knob| knob.start).collect()].into_iter().chain(drawn).collect();
        let start = experiment.unswept();
        let search = Self { start, knobs, effort, generations: Vec::new(), coming, rng };
        search.sweep_of(&search.coming[..2], generations, final_seeds)?;
        search.sweep().map(|_| search)
    }

    pub fn state(&self) -> SearchState {
        let rng = self.rng.get_seed();
        SearchState {
            seed: self.start.seed,
            seeds: self.start.seeds,
            knobs: self.knobs.iter().map(|knob| (knob.key.clone(), knob.ends)).collect(),
            effort: self.effort,
            generations: self.generations.clone(),
            coming: self.coming.clone(),
            rng: [(rng >> 32) as u32, rng as u32],
        }
    }

    /// The search that had this state, and whose next sweep was `sweep`.
    pub fn restore(sweep: &Experiment, state: SearchState) -> Result<Self> {
        let SearchState { seed, seeds, knobs, effort, generations, coming, rng } = state;
        let start = sweep.unswept().with("seed", seed)?.with("seeds", seeds)?;
        let knobs = knobs.iter().map(|(key, ends)| Knob::new(&start, key, Some(*ends)));
        let fresh = Self::new(&start, knobs.collect::<Result<_>>()?, effort)?;
        let mut values = generations.iter().flatten().map(|member| &member.values).chain(&coming);
        let fits = values.all(|values| values.len() == fresh.knobs.len())
            && generations.len() <= effort.generations as usize
            && generations.iter().all(|members| members.len() == effort.population as usize)
            && coming.len() >= 2;
        if !fits {
            return Err(Error::new("the record of this search is damaged"));
        }
        let rng = Rng::with_seed(u64::from(rng[0]) << 32 | u64::from(rng[1]));
        Ok(Self { generations, coming, rng, ..fresh })
    }

    /// The settings that it began from.
    pub fn start(&self) -> &Experiment {
        &self.start
    }

    /// Whether the next sweep is the last, of the winner beside the starting point.
    pub fn is_at_final(&self) -> bool {
        self.generations.len() == self.effort.generations as usize
    }

    /// What to train next.
    pub fn sweep(&self) -> Result<Experiment> {
        let seeds = if self.is_at_final() { self.effort.final_seeds } else { self.effort.seeds };
        self.sweep_of(&self.coming, self.generations.len() as u32, seeds)
    }

    fn sweep_of(&self, members: &[Vec<f64>], generation: u32, seeds: u32) -> Result<Experiment> {
        let list = |(at, knob): (usize, &Knob)| {
            let values = members.iter().map(|values| knob.value(values[at]));
            (knob.key.clone(), Value::Array(values.collect()))
        };
        self.start.check_whole_games(0..seeds)?;
        let mut sweep: Table = self.knobs.iter().enumerate().map(list).collect();
        sweep.insert(TOGETHER.into(), true.into());
        let seed =
            i64::from(self.start.seed) + i64::from(generation) * i64::from(self.effort.seeds);
        self.start.with("seed", seed)?.with("seeds", seeds)?.with_sweep(sweep)
    }

    /// Takes the results of a generation's sweep, and breeds the next. Nothing changes if no member has a score.
    pub fn advance(&mut self, results: &[RunResult]) -> Result<()> {
        let seeds = self.effort.seeds;
        let member = |(values, variant): (Vec<f64>, u32)| {
            let runs = results.iter().filter(|run| run.run / seeds == variant);
            Member { values, score: runs.map(|run| Some(run.score()? / f64::from(seeds))).sum() }
        };
        let mut members: Vec<_> = self.coming.iter().cloned().zip(0..).map(member).collect();
        members
            .order_by(|a, b| b.score.unwrap_or(f64::MIN).total_cmp(&a.score.unwrap_or(f64::MIN)));
        if members[0].score.is_none() {
            return Err(
                Error::new("every member of a generation failed").with_help("narrow the ranges")
            );
        }
        self.generations.push(members.clone());
        let best = members[0].values.clone();
        self.coming = match self.is_at_final() {
            true => vec![self.knobs.iter().map(|knob| knob.start).collect(), best],
            false => {
                let parents = &members[..(members.len() / SELECTION).max(2)];
                [best].into_iter().chain((1..members.len()).map(|_| self.child(parents))).collect()
            }
        };
        Ok(())
    }

    /// Each value comes from one of two parents, and is then moved a little.
    fn child(&mut self, parents: &[Member]) -> Vec<f64> {
        let Self { rng, knobs, generations, .. } = self;
        let pair = [(); 2].map(|()| &parents[rng.u32(..parents.len() as u32) as usize]);
        let deviation = MUTATION * COOLING.powi(generations.len() as i32 - 1);
        let value = |(at, knob): (usize, &Knob)| {
            let normal = (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos();
            knob.at(knob.share_of(pair[usize::from(rng.bool())].values[at]) + deviation * normal)
        };
        knobs.iter().enumerate().map(value).collect()
    }

    /// The latest generation's best, as dotted keys.
    pub fn winner(&self) -> Table {
        let best = self.generations.last().into_iter().flat_map(|members| &members[0].values);
        let setting = |(knob, value): (&Knob, &f64)| (knob.key.clone(), knob.value(*value));
        self.knobs.iter().zip(best).map(setting).collect()
    }

    /// The starting point with the winner's settings.
    pub fn adopted(&self) -> Result<Experiment> {
        Ok(crate::Plan::new(self.start.changed(&self.winner(), &self.start.environment())?)?
            .experiment)
    }

    /// From the results of the final sweep: the starting point, and then the winner.
    pub fn verdict(&self, results: &[RunResult]) -> Result<Comparison> {
        let sweep = self.sweep()?;
        let entry = |(variant, name): (u32, &str)| {
            let own = results.iter().filter(|run| run.run / sweep.seeds == variant);
            let results =
                own.map(|run| RunResult { run: run.run % sweep.seeds, ..run.clone() }).collect();
            let experiment = Experiment { name: name.into(), ..sweep.variant(variant as usize)? };
            Ok(Entry::new(name, experiment, results))
        };
        compare(&[entry((0, "start"))?, entry((1, "winner"))?])
    }
}
