//! The Rust twins of records in the shaders. A test compares their layouts.

use bytemuck::{Pod, Zeroable};
use rollick_core::Plan;
use rollick_core::experiment::{Average, Baseline, LearnerKind, StdMode};
use rollick_core::limits::{CELL_KINDS, CONSTRAINTS, GRID_SIDE, OBSERVATIONS, PARAMS, TERMS};
use rollick_core::noise::Noise;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Args {
    pub(crate) origin: [u32; 3],
    pub(crate) update: u32,
    pub(crate) first: u32,
    pub(crate) count: u32,
    pub(crate) index: u32,
    pub(crate) total: u32,
    pub(crate) flags: u32,
    pub(crate) zero: u32,
    pub(crate) numbers: [f32; 2],
    pub(crate) networks: [u32; 2],
    pub(crate) rate: f32,
    pub(crate) answered_at: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Settings {
    pub(crate) seed: u32,
    pub(crate) max_steps: u32,
    pub(crate) noise_hold: u32,
    pub(crate) normalize_advantages: u32,
    pub(crate) learning_rate: f32,
    pub(crate) anneal_rate: f32,
    pub(crate) gamma: f32,
    pub(crate) gae_lambda: f32,
    pub(crate) clip_low: f32,
    pub(crate) value_coef: f32,
    pub(crate) entropy_coef: f32,
    pub(crate) bounds_coef: f32,
    pub(crate) max_grad_norm: f32,
    pub(crate) reward_scale: f32,
    pub(crate) min_log_std: f32,
    pub(crate) max_log_std: f32,
    pub(crate) term_weights: [f32; TERMS],
    pub(crate) params: [[f32; 2]; PARAMS],
    pub(crate) easy_params: [[f32; 2]; PARAMS],
    pub(crate) stages: u32,
    pub(crate) threshold: f32,
    pub(crate) restarted_at: u32,
    pub(crate) explores_from: u32,
    pub(crate) first_log_std: f32,
    pub(crate) world_edited_at: u32,
    pub(crate) grid_size: [u32; 2],
    pub(crate) grid_cells: [u32; 2 * GRID_SIDE],
    pub(crate) grid_places: [u32; CELL_KINDS],
    pub(crate) clip_high: f32,
    pub(crate) kl_coef: f32,
    pub(crate) leaves_one_out: u32,
    pub(crate) divides_by_std: u32,
    pub(crate) averages_by_episode: u32,
    pub(crate) drops_equal_groups: u32,
    pub(crate) pass_score: f32,
    pub(crate) epsilon_start: f32,
    pub(crate) epsilon_end: f32,
    pub(crate) epsilon_rate: f32,
    pub(crate) target_rate: f32,
    pub(crate) target_entropy: f32,
    pub(crate) weight_noise: f32,
    pub(crate) padding: [u32; 3],
    pub(crate) constraints: [[f32; 4]; CONSTRAINTS],
    pub(crate) observation_noise: [f32; OBSERVATIONS],
}

impl Settings {
    pub(crate) fn new(plan: &Plan, seed: u32) -> Self {
        let experiment = &plan.experiment;
        let learner = &experiment.learner;
        let (min_log_std, max_log_std) = match learner.std_mode {
            _ if !matches!(learner.kind, LearnerKind::Ppo | LearnerKind::Grpo) => (-1e30, 1e30),
            StdMode::Learned => (-1e30, 1e30),
            StdMode::Bounded => (learner.min_std.ln(), learner.max_std.ln()),
            StdMode::Fixed => (learner.action_std.ln(), learner.action_std.ln()),
        };
        let anneal_rate = match learner.anneal_steps {
            0 => 0.0,
            steps => experiment.steps_per_update() as f64 / steps as f64,
        };
        let (clip_low, clip_high) = match learner.kind {
            LearnerKind::Grpo => (learner.own.grpo.clip_low, learner.own.grpo.clip_high),
            _ => (learner.own.ppo.clip, learner.own.ppo.clip),
        };
        let first_std = match learner.kind {
            LearnerKind::Sac => learner.own.sac.temperature,
            _ => learner.action_std,
        };
        let mut settings = Self {
            seed,
            max_steps: experiment.env.max_steps,
            noise_hold: learner.noise_hold,
            normalize_advantages: learner.own.ppo.normalize_advantages.into(),
            learning_rate: learner.learning_rate as f32,
            anneal_rate: anneal_rate as f32,
            gamma: learner.gamma as f32,
            gae_lambda: learner.gae_lambda as f32,
            clip_low: clip_low as f32,
            clip_high: clip_high as f32,
            kl_coef: learner.kl_coef as f32,
            leaves_one_out: (learner.own.grpo.baseline == Baseline::LeaveOneOut).into(),
            divides_by_std: learner.own.grpo.divide_by_std.into(),
            averages_by_episode: (learner.own.grpo.average_by == Average::Episode).into(),
            drops_equal_groups: learner.own.grpo.drop_equal_groups.into(),
            pass_score: learner.own.grpo.pass_score as f32,
            epsilon_start: learner.own.pqn.epsilon_start as f32,
            epsilon_end: learner.own.pqn.epsilon_end as f32,
            epsilon_rate: (experiment.steps_per_update() as f64
                / learner.own.pqn.epsilon_steps as f64) as f32,
            target_rate: learner.target_rate as f32,
            target_entropy: learner.own.sac.target_entropy as f32,
            weight_noise: learner.own.es.weight_noise as f32,
            value_coef: learner.own.ppo.value_coef as f32,
            entropy_coef: learner.entropy_coef as f32,
            bounds_coef: learner.bounds_coef as f32,
            max_grad_norm: learner.max_grad_norm as f32,
            reward_scale: learner.reward_scale as f32,
            min_log_std: min_log_std as f32,
            max_log_std: max_log_std as f32,
            stages: experiment.curriculum.stages,
            threshold: experiment.curriculum.threshold as f32,
            restarted_at: plan.restarts.learning,
            explores_from: plan.restarts.exploration,
            world_edited_at: plan.restarts.observations,
            first_log_std: first_std.ln() as f32,
            ..Self::zeroed()
        };
        for (slot, weight) in settings.term_weights.iter_mut().zip(experiment.weights()) {
            *slot = weight as f32;
        }
        for (slot, noise) in settings.observation_noise.iter_mut().zip(plan.observation_noise()) {
            *slot = match noise {
                Noise::Deviation(deviation) => deviation as f32,
                Noise::Share(share) => -share as f32,
            };
        }
        for (slot, kept) in settings.constraints.iter_mut().zip(experiment.constraint.values()) {
            *slot =
                [kept.limit, kept.proportional, kept.integral, kept.derivative].map(|x| x as f32);
        }
        for (index, (name, target)) in experiment.env.params.iter().enumerate() {
            let easy = experiment.curriculum.from.get(name).unwrap_or(target);
            [settings.params[index], settings.easy_params[index]] =
                [target, easy].map(|param| param.bounds().map(|bound| bound as f32));
        }
        let map = experiment.env.cells(&plan.environment).unwrap_or_default();
        for (y, row) in map.iter().rev().enumerate() {
            settings.grid_size = [row.len() as u32, map.len() as u32];
            for (x, &kind) in row.iter().enumerate() {
                settings.grid_cells[2 * y + x / 8] |= (kind as u32) << (4 * (x % 8));
                settings.grid_places[kind] = (GRID_SIDE * y + x) as u32;
            }
        }
        settings
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Run {
    pub(crate) status: u32,
    pub(crate) updates: u32,
    pub(crate) return_mean: f32,
    pub(crate) return_variance: f32,
    pub(crate) episodes: [f32; 4],
    pub(crate) losses: [[f32; 4]; 6],
    pub(crate) term_sums: [f32; TERMS],
    pub(crate) term_sizes: [f32; TERMS],
    pub(crate) negative_steps: f32,
    pub(crate) gradient_norm: f32,
    pub(crate) score: f32,
    pub(crate) evaluated: u32,
    pub(crate) stage: u32,
    pub(crate) kept: u32,
    pub(crate) replayed: u32,
    pub(crate) reference_kl: f32,
    pub(crate) measures: [f32; 4],
    pub(crate) multipliers: [f32; 4],
    pub(crate) integrals: [f32; 4],
    pub(crate) costs: [f32; 4],
    pub(crate) cost_sizes: [f32; 4],
    pub(crate) answers: u32,
    pub(crate) decided: f32,
    pub(crate) agreed: f32,
    pub(crate) fault: u32,
    pub(crate) replayed_sizes: [f32; TERMS],
}

impl Run {
    pub(crate) const TRAINING: u32 = 0;
    pub(crate) const REACHED: u32 = 1;
    pub(crate) const BAD_ROLLOUT: u32 = 2;
    pub(crate) const BAD_EVALUATION: u32 = 3;
    pub(crate) const DIVERGED: u32 = 4;
    pub(crate) const WAITING: u32 = 5;
}

/// The start of a `Lane`. The rest depends on the experiment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct LaneHeader {
    pub(crate) key: [u32; 4],
    pub(crate) phase: u32,
    pub(crate) t: u32,
    pub(crate) fault: u32,
    pub(crate) cut: u32,
}

/// The start of a `Frame`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct FrameHeader {
    pub(crate) played: u32,
    pub(crate) t: u32,
    pub(crate) fault: u32,
    pub(crate) ending: u32,
    pub(crate) value: f32,
    pub(crate) reward: f32,
    pub(crate) score: f32,
    pub(crate) padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct DrawnShape {
    pub(crate) corners: [[f32; 2]; 4],
    pub(crate) corner_count: u32,
    pub(crate) radius: f32,
    pub(crate) role: u32,
    pub(crate) is_cut: u32,
}

/// Splits a record of 32-bit words into its header and the numbers after it.
pub(crate) fn split_header<T: Pod>(record: &[u32]) -> (T, &[f32]) {
    let (header, rest) = record.split_at(size_of::<T>() / 4);
    (bytemuck::cast_slice(header)[0], bytemuck::cast_slice(rest))
}
