//! Brings the policies of several runs into one pool, where they can play each other.

use std::collections::BTreeMap;

use crate::experiment::{Layer, Learner};
use crate::order::Order;
use crate::run_file::RunFile;
use crate::standings::{Entrant, Standings};
use crate::tensors::{Tensor, Tensors, Words};
use crate::{Error, Experiment, Plan, Result, limits};

/// A policy that does not normalise its observations is taken to clip them to this.
const NO_CLIP: f64 = 1e6;

/// One run of a file.
pub struct Contestant<'a> {
    pub name: String,
    pub file: &'a RunFile,
    pub run: u32,
}

pub struct Tournament {
    /// The first contestant's game, with a network that is wide enough for every one.
    pub experiment: Experiment,
    /// The tensors `pool.*` of that experiment, with a slot for each contestant.
    pub pool: Tensors,
    names: Vec<String>,
}

type Floats = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

impl Tournament {
    /// Each pair will play so many `games`.
    pub fn new(contestants: &[Contestant], games: u32) -> Result<Self> {
        if !(1..=limits::POOL).contains(&(contestants.len() as u64)) {
            let (most, count) = (limits::POOL, contestants.len());
            return Err(Error::new(format!("a tournament takes 1 to {most} runs, not {count}")));
        }
        let plans = contestants.iter().map(|one| one.file.plan()).collect::<Result<Vec<_>>>()?;
        for (contestant, plan) in contestants.iter().zip(&plans) {
            if plan.experiment.roles(&plan.environment) > 1 {
                let name = &contestant.name;
                return Err(Error::new(format!(
                    "`{name}` cannot play every seat, since it was trained with `agents.by_role`"
                )));
            }
            if let Some(cause) = obstacle(&plans[0], plan) {
                let (first, name) = (&contestants[0].name, &contestant.name);
                return Err(Error::new(format!("`{first}` cannot play `{name}`: {cause}")));
            }
        }
        let (shared, mut pool) = (shared_plan(&plans, games)?, Tensors::default());
        // A pool has at least two slots, so a lone contestant fills both.
        let slots = shared.pool_size() as usize;
        for (contestant, plan) in contestants.iter().zip(&plans).cycle().take(slots) {
            for (name, (shape, values)) in contestant.fitted(plan, &shared)? {
                let shape = [&[1, slots], &shape[..]].concat();
                let empty = Tensor { kind: Words::Floats, shape, words: Vec::new() };
                let tensor = pool.0.entry(format!("pool.{name}")).or_insert(empty);
                tensor.words.extend(values.into_iter().map(f32::to_bits));
            }
        }
        let names = contestants.iter().map(|one| one.name.clone()).collect();
        Ok(Self { experiment: shared.experiment, pool, names })
    }

    /// Names and rates the players of the engine's standings, where a contestant's age is its slot. The best come first.
    pub fn results(&self, mut standings: Standings) -> Standings {
        standings.fit_ratings();
        let Standings { players, games } = standings;
        let mut order = Vec::from_iter(0..players.len());
        order.order_by(|a, b| players[*b].rating.total_cmp(&players[*a].rating));
        let placed = |at: &usize| {
            let mut player = players[*at].clone();
            player.against = order.iter().map(|other| player.against[*other]).collect();
            if let Entrant::Past(slot) = player.entrant {
                player.entrant = Entrant::Named(self.names[slot as usize].clone());
            }
            player
        };
        Standings { players: order.iter().map(placed).collect(), games }
    }
}

/// Why two policies cannot be in one pool, if they cannot.
fn obstacle(a: &Plan, b: &Plan) -> Option<&'static str> {
    let [ours, theirs] = [a, b].map(|plan| &plan.experiment.learner);
    let [our_game, their_game] = [a, b].map(|plan| &plan.environment);
    let head = ours.kind.spec().policy;
    let causes = [
        (
            our_game.source.wgsl != their_game.source.wgsl
                || our_game.observation.keys().ne(their_game.observation.keys())
                || our_game.policy_outputs() != their_game.policy_outputs(),
            "their games have other rules",
        ),
        (a.experiment.env.observe != b.experiment.env.observe, "they differ in `env.observe`"),
        (head != theirs.kind.spec().policy, "their learners have other kinds of network"),
        (ours.activation != theirs.activation, "they differ in `learner.activation`"),
        (ours.hidden.len() != theirs.hidden.len(), "they differ in the number of hidden layers"),
        (
            head.has_layer_norm && ours.hidden != theirs.hidden,
            "they differ in `learner.hidden`, and a layer with a LayerNorm cannot be widened",
        ),
        (a.draws_choices() != b.draws_choices(), "only one draws its choices, by `agents.mixed`"),
    ];
    causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
}

fn clip_of(learner: &Learner) -> f64 {
    if learner.normalize_observations { learner.observation_clip } else { NO_CLIP }
}

fn shared_plan(plans: &[Plan], games: u32) -> Result<Plan> {
    let mut experiment = Experiment {
        seeds: 1,
        edit: Vec::new(),
        start: Default::default(),
        baseline: Default::default(),
        curriculum: Default::default(),
        ..plans[0].experiment.unswept()
    };
    experiment.env.hide.clear();
    let learner = &mut experiment.learner;
    learner.critic_sees_state = false;
    for other in plans.iter().map(|plan| &plan.experiment.learner) {
        let widths = learner.hidden.iter_mut().zip(&other.hidden);
        widths.for_each(|(width, theirs)| *width = (*width).max(*theirs));
        learner.observation_clip = clip_of(learner).min(clip_of(other));
        learner.normalize_observations = true;
    }
    if let Some(agents) = &mut experiment.agents {
        agents.pool = (plans.len() as u32).max(2);
        agents.rating_games = games;
        // Controls are not drawn, since the pool's policies would all have one deviation.
        agents.mixed = plans[0].draws_choices();
    }
    Plan::new(experiment)
}

impl Contestant<'_> {
    fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        self.file.tensor_of(self.run as usize, name, shape)
    }

    /// Its policy, as tensors of the `shared` network that give the same outputs. The units that it lacks and
    /// the observations that were hidden from it get weights of zero.
    fn fitted(&self, own: &Plan, shared: &Plan) -> Result<Floats> {
        let (learner, seen) = (&own.experiment.learner, own.observation_names());
        let place = |name: &String| seen.iter().position(|own| own == name);
        let mut columns = Vec::from_iter(shared.observation_names().iter().map(place));
        // Inputs shrink by this factor to meet the shared clip where they would have met their own, and the
        // first layer makes up for that.
        let mut gain = (clip_of(learner) / clip_of(&shared.experiment.learner)) as f32;
        let (mut means, mut variances) = (vec![0.0; seen.len()], vec![1.0; seen.len()]);
        if learner.normalize_observations {
            means = self.tensor("observation.mean", &[seen.len()])?;
            variances = self.tensor("observation.variance", &[seen.len()])?;
        }
        let epsilon = Learner::OBSERVATION_EPSILON;
        let variances = variances.iter().map(|own| (own + epsilon) * gain * gain - epsilon);
        let mut all = Floats::new();
        let mut add = |name: &str, shape: &[usize], values: Vec<f32>| {
            all.insert(name.into(), (shape.into(), values));
        };
        add("observation.mean", &[columns.len()], spread(&means, &columns));
        add("observation.variance", &[columns.len()], spread(&Vec::from_iter(variances), &columns));

        for layers in own.policy().into_iter().zip(shared.policy()) {
            let names = |name| ["weight", "bias"].map(|part| format!("actor.{name}.{part}"));
            match layers {
                (Layer::Linear { name, inputs, outputs }, Layer::Linear { outputs: wide, .. }) => {
                    let [weight, bias] = names(name);
                    let rows = self.tensor(&weight, &[outputs, inputs])?;
                    let rows = rows.chunks(inputs).flat_map(|row| spread(row, &columns));
                    let mut weights = Vec::from_iter(rows.map(|weight| weight * gain));
                    weights.resize(wide * columns.len(), 0.0);
                    add(&weight, &[wide, columns.len()], weights);
                    columns = (0..wide).map(|unit| (unit < outputs).then_some(unit)).collect();
                    add(&bias, &[wide], spread(&self.tensor(&bias, &[outputs])?, &columns));
                    gain = 1.0;
                }
                (Layer::LayerNorm { name, width }, _) => {
                    for name in names(name) {
                        add(&name, &[width], self.tensor(&name, &[width])?);
                    }
                }
                _ => {}
            }
        }
        Ok(all)
    }
}

/// The value at each of `places`, or 0 for none.
fn spread(values: &[f32], places: &[Option<usize>]) -> Vec<f32> {
    places.iter().map(|place| place.map_or(0.0, |at| values[at])).collect()
}
