//! All that can differ between the runs of a batch, or change with no compile.

use rollick_core::Plan;
use rollick_core::experiment::StdMode;
use rollick_core::limits::{CELL_KINDS, CONSTRAINTS, GRID_SIDE, OBSERVATIONS, PARAMS, TERMS};
use rollick_core::noise::Noise;

use super::{Learner, games, tail};
use crate::runtime::Record;

pub(crate) fn of(owner: &dyn Learner, plan: &Plan, seed: u32) -> Record {
    let (experiment, learner) = (&plan.experiment, &plan.experiment.learner);
    let [min_log_std, max_log_std] = match learner.std_mode {
        StdMode::Bounded if learner.kind.uses("std_mode") => {
            [learner.min_std.ln(), learner.max_std.ln()]
        }
        StdMode::Fixed if learner.kind.uses("std_mode") => [learner.action_std.ln(); 2],
        _ => [-1e30, 1e30],
    };
    let anneal_rate = match learner.anneal_steps {
        0 => 0.0,
        steps => experiment.steps_per_update() as f64 / steps as f64,
    };
    let noise = plan.observation_noise();
    let noise = |end: usize| {
        padded::<4, { OBSERVATIONS / 4 }>(noise.iter().map(|ends| match ends[end] {
            Noise::Deviation(deviation) => deviation,
            Noise::Share(share) => -share,
        }))
    };
    let targets = || experiment.env.params.iter();
    let easy =
        targets().map(|(name, target)| experiment.curriculum.from.get(name).unwrap_or(target));
    let controllers = (experiment.constraint.values())
        .flat_map(|one| [one.limit, one.proportional, one.integral, one.derivative]);
    let common = Record::new("Settings")
        .with("term_weights", padded::<4, { TERMS / 4 }>(experiment.weights()))
        // A negative deviation is a share of the observation's own size.
        .with("least_noise", noise(0))
        .with("most_noise", noise(1))
        .with("constraints", padded::<4, CONSTRAINTS>(controllers))
        // These are each parameter's low and high: at the target, and where a curriculum starts.
        .with("params", padded::<2, PARAMS>(targets().flat_map(|(_, param)| param.bounds())))
        .with("easy_params", padded::<2, PARAMS>(easy.flat_map(|param| param.bounds())))
        .with("action_delay", experiment.env.action_delay.bounds())
        .with("stages", experiment.curriculum.stages)
        .with("threshold", experiment.curriculum.threshold)
        .with("seed", seed)
        .with("max_steps", experiment.env.max_steps)
        .with("noise_hold", learner.noise_hold)
        .with("learning_rate", learner.learning_rate)
        // This is the share of the learning rate that each update takes away.
        .with("anneal_rate", anneal_rate)
        .with("gamma", learner.gamma)
        .with("gae_lambda", learner.gae_lambda)
        .with("max_grad_norm", learner.max_grad_norm)
        .with("log_share", experiment.log_share())
        .with("reward_scale", learner.reward_scale)
        .with("min_log_std", min_log_std)
        .with("max_log_std", max_log_std)
        .with("restarted_at", plan.restarts.learning)
        .with("explores_from", plan.restarts.exploration)
        .with("world_edited_at", plan.restarts.observations);
    owner.settings(plan, with_map(games::settings(plan, tail::settings(plan, common)), plan))
}

fn padded<const WIDTH: usize, const COUNT: usize>(
    numbers: impl IntoIterator<Item = f64>,
) -> [[f64; WIDTH]; COUNT] {
    let mut all = [[0.0; WIDTH]; COUNT];
    all.as_flattened_mut().iter_mut().zip(numbers).for_each(|(place, number)| *place = number);
    all
}

/// A cell takes four bits, and a row two words. Each kind has the place of one such cell, as 16 y + x.
fn with_map(settings: Record, plan: &Plan) -> Record {
    let map = plan.experiment.env.cells(&plan.environment).unwrap_or_default();
    let (mut cells, mut places) = ([0; 2 * GRID_SIDE], [0; CELL_KINDS]);
    for (y, row) in map.iter().rev().enumerate() {
        for (x, &kind) in row.iter().enumerate() {
            cells[2 * y + x / 8] |= (kind as u32) << (4 * (x % 8));
            places[kind] = (GRID_SIDE * y + x) as u32;
        }
    }
    let size = [map.first().map_or(0, Vec::len), map.len()].map(|side| side as u32);
    settings.with("grid_size", size).with("grid_cells", cells).with("grid_places", places)
}
