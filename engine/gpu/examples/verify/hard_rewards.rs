//! Each method for a hard reward does what the learner cannot do without it, or comes near an exact answer.

use rollick_core::exact::{Model, Transition};
use rollick_core::message::{Step, View, Viewed};
use rollick_core::{Experiment, Value};

use crate::training::{OTHER_SEEDS, Trained, example, parse, train_experiment};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check {
        name: "hard-novelty",
        run: || needs("six-rooms", "reward.explore.weight", [0.99, 0.01]),
    },
    Check {
        name: "hard-hindsight",
        run: || needs("maze-hindsight", "learner.hindsight", [0.9, 0.3]),
    },
    Check { name: "hard-mean", run: || crosses(1.0, 9) },
    Check { name: "hard-tail", run: || crosses(0.1, 11) },
    Check { name: "hard-values", run: values_by_term },
];

fn with(experiment: &Experiment, key: &str, value: impl Into<Value>) -> Experiment {
    experiment.with(key, value).unwrap_or_else(|error| panic!("{error}"))
}

/// The example scores `least` as it is, and under `most` with the setting at `key` put to 0.
fn needs(id: &str, key: &str, [least, most]: [f32; 2]) -> Report {
    let experiment = with(&parse(example(id)), "evaluation.episodes", 1000);
    let without = train_experiment(with(&experiment, key, 0), Vec::new());
    let claim = format!("Scores {least} or more, and under {most} with `{key}` at 0");
    Report::new(claim, train_experiment(experiment, Vec::new()), |trained, run| {
        let (with, without) = (trained.last(run).score, without.last(run).score);
        (format!("{} to {}", figure(with), figure(without)), with >= least && without < most)
    })
}

/// Its rewards are those of the terms that are `paid`.
fn model_of(experiment: &Experiment, paid: impl Fn(&str) -> bool) -> Model {
    let mut experiment = Experiment { seeds: 1, steps: 1, ..experiment.clone() };
    experiment.reward.iter_mut().for_each(|(name, term)| term.enabled = paid(name));
    experiment.learner.gamma = experiment.learner.gamma.min(0.99);
    match train_experiment(experiment, vec![View::Exact]).viewed.remove(0) {
        Viewed::Exact(solution) => solution.model,
        other => panic!("{other:?}"),
    }
}

fn probing(experiment: Experiment, model: &Model) -> Trained {
    train_experiment(experiment, vec![View::Probe { states: model.states.clone() }])
}

/// What a run's policy makes of each state.
fn steps_of(trained: &Trained, run: usize) -> &[Step] {
    let Viewed::Probe(steps) = &trained.viewed[run] else { panic!("{:?}", trained.viewed[run]) };
    steps
}

/// The mean of the worst `share` of the returns: of `policy`, or else the best of any, even one that knows what it
/// has been paid. That is the most of `-debt - shortfall / share` over every debt (Rockafellar and Uryasev, 2000), where
/// the shortfall is the mean of what an episode costs beyond the debt. Every reward must be a whole number below 0.
fn tail_mean(model: &Model, (share, steps): (f64, u32), policy: Option<&[Step]>) -> f64 {
    const DEBTS: usize = 200;
    let mut shortfalls = vec![[0.0; DEBTS]; model.states.len()];
    for _ in 0..steps {
        let of_state = |(state, choices): (usize, &Vec<Vec<Transition>>)| {
            let taken = policy
                .map_or(&choices[..], |steps| &choices[steps[state].action[0] as usize..][..1]);
            std::array::from_fn(|debt| {
                let of_outcome = |one: &Transition| {
                    let cost = -one.reward as usize;
                    let later = one
                        .next
                        .map_or(0.0, |next| shortfalls[next as usize][debt.saturating_sub(cost)]);
                    f64::from(one.chance) * (cost.saturating_sub(debt) as f64 + later)
                };
                taken
                    .iter()
                    .map(|outcomes| outcomes.iter().map(of_outcome).sum())
                    .fold(f64::MAX, f64::min)
            })
        };
        shortfalls = model.transitions.iter().enumerate().map(of_state).collect();
    }
    (0..)
        .zip(shortfalls[0])
        .map(|(debt, shortfall)| -f64::from(debt) - shortfall / share)
        .fold(f64::MIN, f64::max)
}

/// The steps of an episode in which nothing slips, up to 40.
fn way_length(model: &Model, policy: &[Step]) -> usize {
    let next = |state: &usize| {
        let outcomes = &model.transitions[*state][policy[*state].action[0] as usize];
        outcomes.iter().find(|one| one.chance > 0.5)?.next.map(|next| next as usize)
    };
    std::iter::successors(Some(0), next).take(40).count()
}

fn crosses(share: f64, way: usize) -> Report {
    let experiment = with(&parse(example("cliff-cautious")), "learner.worst_share", share);
    // A policy that is near the best finishes in all but a millionth of its episodes.
    let model = model_of(&experiment, |term| term != "unfinished");
    let task = (share, experiment.env.max_steps);
    let best = tail_mean(&model, task, None);
    let claim = format!(
        "Takes the way of {way} steps, and the exact mean of its worst {share} is within 5% of {best:.2}"
    );
    Report::new(claim, probing(experiment, &model), |trained, run| {
        let policy = steps_of(trained, run);
        let (mean, length) = (tail_mean(&model, task, Some(policy)), way_length(&model, policy));
        (format!("{mean:.2} by {length}"), length == way && mean >= 1.05 * best)
    })
}

/// Each way on from a state as the policy acts in training, with its chance.
fn ways_on<'a>(
    model: &'a Model,
    policy: &'a [Step],
    state: usize,
) -> impl Iterator<Item = (f64, &'a Transition)> {
    let choices = model.transitions[state].iter().zip(&policy[state].policy);
    choices.flat_map(|(outcomes, chosen)| {
        outcomes.iter().map(move |one| (f64::from(chosen * one.chance), one))
    })
}

fn exact_values(model: &Model, policy: &[Step], gamma: f64) -> Vec<f64> {
    (0..1000).fold(vec![0.0; policy.len()], |values, _| {
        let worth = |(chance, one): (f64, &Transition)| {
            chance
                * (f64::from(one.reward)
                    + gamma * one.next.map_or(0.0, |next| values[next as usize]))
        };
        (0..policy.len()).map(|state| ways_on(model, policy, state).map(worth).sum()).collect()
    })
}

/// The steps that an episode takes from each state, on average.
fn occupancy(model: &Model, policy: &[Step], steps: u32) -> Vec<f64> {
    let (mut sums, mut now) = (vec![0.0; policy.len()], vec![0.0; policy.len()]);
    now[0] = 1.0;
    for _ in 0..steps {
        for (state, share) in
            std::mem::replace(&mut now, vec![0.0; policy.len()]).into_iter().enumerate()
        {
            sums[state] += share;
            for (chance, one) in ways_on(model, policy, state) {
                one.next.inspect(|next| now[*next as usize] += share * chance);
            }
        }
    }
    sums
}

fn values_by_term() -> Report {
    let experiment = Experiment { seed: OTHER_SEEDS.start, ..parse(example("bridge-values")) };
    let (gamma, steps) = (experiment.learner.gamma, experiment.env.max_steps);
    let models = Vec::from_iter(
        experiment.reward.keys().map(|name| model_of(&experiment, |term| term == name)),
    );
    let claim = "The terms' values sum to the whole, and each is within 5% of the exact one, over the states that agents are in";
    Report::new(claim.into(), probing(experiment, &models[0]), |trained, run| {
        let policy = steps_of(trained, run);
        let shares = occupancy(&models[0], policy, steps);
        let error_of = |(term, model): (usize, &Model)| {
            let exact = exact_values(model, policy, gamma);
            let mean = |size: &dyn Fn(usize) -> f64| -> f64 {
                (0..policy.len()).map(|at| shares[at] * size(at).abs()).sum()
            };
            mean(&|at| f64::from(policy[at].term_values[term]) - exact[at]) / mean(&|at| exact[at])
        };
        let errors = Vec::from_iter(models.iter().enumerate().map(error_of));
        let sums = |step: &Step| (step.term_values.iter().sum::<f32>() - step.value).abs() < 1e-4;
        let shown = Vec::from_iter(errors.iter().map(|error| format!("{:.1}%", 100.0 * error)));
        (shown.join(" "), policy.iter().all(sums) && errors.iter().all(|error| *error <= 0.05))
    })
}
