// The records and buffers that every kernel shares. `records.rs` has their Rust twins.
// A dispatch's z axis is the run, and every buffer's leading axis is the run.

// What differs between two dispatches of one kernel.
struct Args {
    // Added to the workgroup id: the host may cut a dispatch into several.
    origin: vec3u,
    update: u32,
    // A range of steps or samples.
    first: u32,
    count: u32,
    // Each kernel says what it takes these for.
    index: u32,
    total: u32,
    flags: u32,
    zero: u32,
    numbers: vec2f,
    // Those that a step of the optimiser concerns: the first, and how many.
    networks: vec2u,
    // The size of that step, or 0 for the learner's own.
    rate: f32,
    // The update at which a person's answers last changed.
    answered_at: u32,
}

// Everything that can differ between runs, or change with no compile.
struct Settings {
    seed: u32,
    max_steps: u32,
    noise_hold: u32,
    normalize_advantages: u32,
    learning_rate: f32,
    // The share of the learning rate that each update takes away.
    anneal_rate: f32,
    gamma: f32,
    gae_lambda: f32,
    clip_low: f32,
    value_coef: f32,
    entropy_coef: f32,
    bounds_coef: f32,
    max_grad_norm: f32,
    reward_scale: f32,
    min_log_std: f32,
    max_log_std: f32,
    term_weights: array<vec4f, 8>,
    // Low and high: the target, and where a curriculum starts.
    params: array<vec2f, 32>,
    easy_params: array<vec2f, 32>,
    stages: u32,
    threshold: f32,
    // The updates from which learning and exploration last started afresh. See `Restarts`.
    restarted_at: u32,
    explores_from: u32,
    // What a run starts with in the place of the log deviations.
    first_log_std: f32,
    // The update of the latest edit of the environment, or 0.
    world_edited_at: u32,
    grid_size: vec2u,
    // Four bits a cell, and two words a row.
    grid_cells: array<u32, 32>,
    // For each kind: 16 y + x.
    grid_places: array<u32, 16>,
    clip_high: f32,
    kl_coef: f32,
    leaves_one_out: u32,
    divides_by_std: u32,
    averages_by_episode: u32,
    drops_equal_groups: u32,
    pass_score: f32,
    epsilon_start: f32,
    epsilon_end: f32,
    // The share of the way between the two that each update goes.
    epsilon_rate: f32,
    target_rate: f32,
    target_entropy: f32,
    weight_noise: f32,
    // Each: the limit, and the proportional, integral and derivative gains.
    constraints: array<vec4f, 3>,
    // The deviation of each observation's noise. A negative one is a share of the observation's own size.
    observation_noise: array<vec4f, 32>,
}

// A run that is not training is frozen: no kernel writes its weights or lanes.
const TRAINING = 0u;
const REACHED = 1u;
const BAD_ROLLOUT = 2u;
const BAD_EVALUATION = 3u;
const DIVERGED = 4u;
// It has had more updates than the others, and joins them when they have caught up.
const WAITING = 5u;

// A run's status, and sums over its latest update.
struct Run {
    status: u32,
    updates: u32,
    // Of the discounted return, over the updates since `restarted_at`.
    return_mean: f32,
    return_variance: f32,
    // Over the episodes that ended: their number, length and score.
    episodes: vec4f,
    // The learner's own sums: a vector for each network that it trains.
    losses: array<vec4f, 6>,
    // Unweighted: over the episodes that ended, and absolute values over all steps.
    term_sums: array<vec4f, 8>,
    term_sizes: array<vec4f, 8>,
    negative_steps: f32,
    gradient_norm: f32,
    // The latest evaluation: its mean score, and 1 if its results are there to read.
    score: f32,
    evaluated: u32,
    // Of its curriculum.
    stage: u32,
    // Of an update of whole episodes, the samples that it learns from.
    kept: u32,
    // Rollouts that have gone into the replay buffer since it was emptied.
    replayed: u32,
    reference_kl: f32,
    // Further figures, which each learner lays out.
    measures: vec4f,
    // Constraints take the last three places of these, as their costs follow the reward in `Paid`.
    multipliers: vec4f,
    integrals: vec4f,
    // Of an episode, smoothed; and the largest that the discounted sum has been.
    costs: vec4f,
    cost_sizes: vec4f,
    // About pairs of clips. Of those that are held out: how many have a preferred clip, and how many
    // of these the ensemble orders rightly.
    answers: u32,
    decided: f32,
    agreed: f32,
    // That of the latest evaluation's first faulted episode, or 0.
    fault: u32,
    // The most that each term's mean size has been in a rollout of the replay buffer.
    replayed_sizes: array<vec4f, 8>,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> settings: array<Settings>;
@group(0) @binding(2) var<storage, read_write> runs: array<Run>;

// Holds one stage's results for the next. Each kernel says how it lays them out.
@group(0) @binding(8) var<storage, read_write> scratch: array<vec4f>;

// A loop bound that the compiler cannot see, so that it leaves the loop rolled. A software adapter
// takes milliseconds to compile each load or store whose address differs between invocations.
fn rolled(count: u32) -> u32 {
    return count + args.zero;
}

// The share of `learning_rate` that this update takes.
fn annealed(run: u32) -> f32 {
    let since = min(max(settings[run].restarted_at, args.answered_at), args.update);
    let remaining = 1.0 - f32(args.update - since) * settings[run].anneal_rate;
    // Rounding must not leave a trace of the rate at the schedule's end.
    return select(remaining, 0.0, remaining < 1e-6);
}
