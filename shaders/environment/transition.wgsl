// One lane's episode: how it begins, and one step of it. Training, evaluation and viewing all
// import these, each with its own source of actions. `alone.wgsl` says what a game does otherwise.
#import nn/weights environment/lane environment/expression environment/sight generated/action_mask generated/agents generated/environment generated/learned_reward generated/novelty

// What expressions read.
struct Moment {
    state: State,
    signals: Signals,
    params: Params,
    action: Controls,
    raw_action: Controls,
    t: f32,
    gamma: f32,
    terminated: bool,
    truncated: bool,
    starting: bool,
    learned: f32,
    company: Company,
}

// What they make of it.
struct Feedback {
    terms: Terms,
    score: f32,
    reward: f32,
    terminated: bool,
    truncated: bool,
    fault: u32,
    // The one that took effect, after any delay and within its bounds.
    action: Controls,
}

// 1 where a curriculum starts, and 0 at its target. Evaluation leaves it at 0.
var<private> ease: f32;

// It keeps a lane from the rows of a table that are held out. Evaluation leaves it false.
var<private> is_training: bool;

// Whatever plays as training does begins with this.
fn enter_stage(run: u32) {
    is_training = true;
    if CURRICULUM {
        ease = f32(settings[run].stages - runs[run].stage) / f32(settings[run].stages);
    }
}

// `spread` is 1 to draw from the parameter's range, and 0 for its midpoint.
fn draw_param(run: u32, index: u32, spread: f32, rng: ptr<function, Rng>) -> f32 {
    var range = settings[run].params[index];
    if CURRICULUM {
        range += ease * (settings[run].easy_params[index] - range);
    }
    return range.x + (range.y - range.x) * (0.5 + spread * (random(rng) - 0.5));
}

// One key always gives the same place within each range, so an edit can be applied mid-episode.
fn episode_params(run: u32, key: vec4u, spread: f32) -> Params {
    var rng = stream_of(key, PARAMS_STREAM, 0u);
    return draw_params(run, spread, &rng);
}

// Every whole number of the range is as likely.
fn draw_delay(run: u32, key: vec4u) -> f32 {
    var rng = stream_of(key, DELAY_STREAM, 0u);
    let range = vec2f(settings[run].action_delay);
    return min(range.x + floor(random(&rng) * (range.y - range.x + 1.0)), range.y);
}

fn begin_at(run: u32, key: vec4u, params: Params, state: State) -> Lane {
    var lane = Lane();
    lane.key = key;
    lane.state = state;
    lane.params = params;
    take_seats(run, &lane);
    let signals = measure_in_seat(lane.state, seat_of(lane), params);
    let gamma = settings[run].gamma;
    let company = first_company(run, lane);
    let moment = Moment(lane.state, signals, params, Controls(), Controls(), 0.0, gamma, false, false, true, 0.0, company);
    var memory = Memory();
    keep_delay(run, key, &memory);
    let first = apply_expressions(moment, &memory);
    enter_cells(&lane, first.terms);
    let fault = first_fault(first_fault(select(BAD_STATE, 0u, state_is_finite(lane.state)), lane.fault), first.fault);
    lane.memory = memory;
    find_allowed(&lane);
    lane.fault = first_fault(fault, select(0u, NO_CHOICE, allowed_in(lane) == 0u && is_to_move(lane)));
    lane.phase = select(PLAYING, FAULTED, lane.fault != 0u);
    return lane;
}

fn first_state(key: vec4u, params: Params) -> State {
    var rng = stream_of(key, RESET_STREAM, 0u);
    return reset(params, &rng);
}

fn begin_episode(run: u32, key: vec4u) -> Lane {
    let params = episode_params(run, key, 1.0);
    return begin_at(run, key, params, first_state(key, params));
}

// Applies any edit of the parameters to an episode that is under way. A run file holds no lane's allowed choices,
// so this also finds them again.
fn refresh_params(run: u32, lane: ptr<function, Lane>, spread: f32) {
    (*lane).params = episode_params(run, (*lane).key, spread);
    find_allowed(lane);
}

// `chosen` is in the environment's units. Leaves the lane in the state that the step led to, even when
// the episode has ended. A choice that is not allowed faults the lane, and is not taken.
fn transition(run: u32, lane: ptr<function, Lane>, chosen: Controls) -> Feedback {
    if MASKED && !has_choice(allowed_in(*lane), u32(chosen[0].x)) && is_to_move(*lane) {
        var refused = Feedback();
        refused.fault = select(naming(BAD_CHOICE, u32(chosen[0].x)), NO_CHOICE, allowed_in(*lane) == 0u);
        (*lane).fault = refused.fault;
        (*lane).phase = FAULTED;
        return refused;
    }
    return take_step(run, lane, chosen);
}

fn is_out_of_time(run: u32, lane: Lane, t: u32) -> bool {
    return t >= settings[run].max_steps || t == lane.cut;
}

// Pays for a move, and puts the lane where that has led. `kept` takes the place of the lane's memory.
fn settle(run: u32, lane: ptr<function, Lane>, moment: Moment, t: u32, kept: Memory) -> Feedback {
    var memory = kept;
    var feedback = apply_expressions(moment, &memory);
    enter_cells(lane, feedback.terms);
    feedback.terms = with_novelty(run, feedback.terms);
    let score = add_compensated(vec4f((*lane).score), vec4f((*lane).score_error), vec4f(feedback.score));
    (*lane).score = score.sum.x;
    (*lane).score_error = score.error.x;
    var sums_are_finite = is_finite((*lane).score);
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        feedback.reward += dot(settings[run].term_weights[block], feedback.terms[block]);
        let terms = add_compensated((*lane).terms[block], (*lane).term_errors[block], feedback.terms[block]);
        (*lane).terms[block] = terms.sum;
        (*lane).term_errors[block] = terms.error;
        sums_are_finite = sums_are_finite && all_finite((*lane).terms[block]);
    }
    feedback.fault = first_fault(select(BAD_STATE, 0u, state_is_finite(moment.state)), feedback.fault);
    if !sums_are_finite || !is_finite(feedback.reward) {
        feedback.fault = first_fault(feedback.fault, BAD_TOTAL);
    }

    (*lane).state = moment.state;
    find_allowed(lane);
    if MASKED && allowed_in(*lane) == 0u && !feedback.terminated && is_to_move(*lane) {
        feedback.fault = first_fault(feedback.fault, NO_CHOICE);
    }
    (*lane).memory = memory;
    (*lane).t = t;
    (*lane).fault = feedback.fault;
    let phase = select(PLAYING, ENDED, feedback.terminated || feedback.truncated);
    (*lane).phase = select(phase, FAULTED, feedback.fault != 0u);
    return feedback;
}

// What the policy is shown. One moment always has the same noise, and one episode the same levels of it.
fn observation_of(run: u32, lane: Lane) -> Inputs {
    var seen = exact_observation(lane);
    if NOISY_BLOCKS > 0u {
        var rng = stream_of(lane.key, NOISE_STREAM, lane.t);
        var levels = stream_of(lane.key, NOISE_LEVEL_STREAM, 0u);
        for (var block = 0u; block < NOISY_BLOCKS; block++) {
            var noise = settings[run].least_noise[block];
            if DRAWS_NOISE {
                noise += (settings[run].most_noise[block] - noise) * random4(&levels);
            }
            let deviation = select(noise, -noise * abs(seen[block]), noise < vec4f(0.0));
            seen[block] += deviation * random_normal4(&rng);
        }
    }
    return with_privileged(lane, with_history(lane, seen));
}

// Faults the lane unless all of `seen` is finite: a normaliser's clamp would make a number of anything.
fn require_finite(lane: ptr<function, Lane>, seen: Inputs) {
    var values = seen;
    var first = OBSERVATIONS;
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        let value = values[block];
        let is_sound = vec4(is_finite(value.x), is_finite(value.y), is_finite(value.z), is_finite(value.w));
        let bad = select(4u * block + vec4u(0u, 1u, 2u, 3u), vec4u(OBSERVATIONS), is_sound);
        first = min(first, min(min(bad.x, bad.y), min(bad.z, bad.w)));
    }
    if first < OBSERVATIONS && (*lane).phase != FAULTED {
        (*lane).phase = FAULTED;
        (*lane).fault = naming(BAD_OBSERVATION, first);
    }
}

// An observation that a network will be given.
fn checked_observation(run: u32, lane: ptr<function, Lane>) -> Inputs {
    let seen = observation_of(run, *lane);
    require_finite(lane, seen);
    return seen;
}

// 1 for each of a block's terms that has its bit in `terms`.
fn terms_among(terms: u32, block: u32) -> vec4f {
    return vec4f((vec4u(terms) >> (4u * block + vec4u(0u, 1u, 2u, 3u))) & vec4u(1u));
}
