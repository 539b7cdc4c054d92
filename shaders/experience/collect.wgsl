// Plays a range of the rollout's steps: observe, act, step, reward and reset, in one kernel.
// A workgroup owns TOGETHER lanes of one run. An EPISODIC learner's lanes play one episode and then wait.
#import environment/transition experience/step experience/tally generated/features generated/infer_together generated/policy generated/record
#reads settings runs weights
#writes lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    // Invocations may share a network's work, so those with nothing to play still go as far as the network.
    let is_spare = local >= TOGETHER || group.x * TOGETHER + local >= LANES;
    let index = min(group.x * TOGETHER + min(local, TOGETHER - 1u), LANES - 1u);
    hold_weights(acting_network(run, group.x * TOGETHER), local);
    let slot = run * LANES + index;
    var lane = lanes[slot];
    enter_stage(run);
    refresh_params(run, &lane, 1.0);
    if !is_spare {
        open_tally(slot, args.first == 0u);
    }
    if args.first == 0u && !EPISODIC && args.update == settings[run].restarted_at {
        lane.discounted_return = repriced_return(run, lane);
    }

    for (var now = args.first; now < args.first + args.count; now++) {
        if !is_spare && select(lane.phase == UNSTARTED || lane.phase == ENDED, now == 0u, EPISODIC) {
            lane = next_episode(run, index, now, lane.phase == UNSTARTED && !EPISODIC);
        }
        if EPISODIC && !any_together(!is_spare && lane.phase == PLAYING) {
            break;
        }
        let network = acting_network(run, select(index, group.x * TOGETHER, GROUP_SIZE % TOGETHER == 0u));
        var raw = Inputs();
        var observation = Features();
        if local < TOGETHER {
            raw = observation_of(run, lane);
            observation = features_of(network, normalize_observation(run, raw), &lane);
        }
        let head = infer_together(network, observation);
        if !is_spare && lane.phase == PLAYING {
            require_finite(&lane, raw);
        }
        if !is_spare && lane.phase == PLAYING {
            let feedback = play_step(run, index, now, raw, observation, head, &lane);
            tally_step(slot, lane, raw, feedback);
            tally_episode(slot, lane, feedback);
        }
    }

    if !is_spare {
        close_tally(slot, lane);
        lanes[slot] = lane;
    }
}

fn play_step(run: u32, index: u32, now: u32, raw: Inputs, observation: Features, head: Head, lane: ptr<function, Lane>) -> Feedback {
    // A group shares its key, and so its luck. Its lanes differ by their own choices alone.
    let own_key = (*lane).key + vec4u(select(0u, index, EPISODIC), 0u, 0u, 0u);
    let choices = allowed_in(*lane);
    let decision = sample_action(run, masked(head, choices), own_key, (*lane).t);
    let feedback = transition(run, lane, to_env_units(decision.action));
    count_visit(run, *lane);
    var kept = feedback;
    if EPISODIC {
        kept.reward = add_to_return(run, lane, feedback.terms);
    } else {
        (*lane).discounted_return = settings[run].gamma * (*lane).discounted_return + feedback.reward;
    }
    record(run, index, now, Experience(raw, observation, choices, decision, kept), lane);
    return feedback;
}

// For a learner that sees only whole returns, every episode ends for good. A potential then sums to minus
// its first value, which all that are compared share. It is left out, since it could add only rounding.
// This returns the step's reward without it.
fn add_to_return(run: u32, lane: ptr<function, Lane>, paid: Terms) -> f32 {
    var terms = paid;
    var step = vec2f(0.0);
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        let prices = settings[run].term_weights[block] * (1.0 - terms_among(POTENTIAL_TERMS, block));
        step += vec2f(dot(prices, terms[block]), dot(abs(prices), abs(terms[block])));
    }
    let reward = step.x;
    step *= power_by_logarithm(settings[run].gamma, f32((*lane).t - 1u));
    let total = add_compensated(vec4f((*lane).discounted_return), vec4f((*lane).return_error), step.xxxx);
    (*lane).discounted_return = total.sum.x;
    (*lane).return_error = total.error.x;
    (*lane).return_size += step.y;
    return reward;
}

// What the discounted return so far would be at the present weights, had every step paid the same.
fn repriced_return(run: u32, lane: Lane) -> f32 {
    var terms = lane.terms;
    var paid = 0.0;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        paid += dot(settings[run].term_weights[block], terms[block]);
    }
    let steps = f32(max(lane.t, 1u));
    let gamma = min(settings[run].gamma, 0.9999);
    return paid / steps * (1.0 - power_by_logarithm(gamma, steps)) / (1.0 - gamma);
}

// Each member of a population has a group of lanes.
fn acting_network(run: u32, index: u32) -> u32 {
    return network_at(run, select(ACTOR, FIRST_MEMBER + index / GROUP_SIZE, MEMBERS > 0u));
}

// Lanes with the same number play the same episode: a group's lanes, or one lane of every member.
fn episode_number(index: u32) -> u32 {
    return select(index, select(index / GROUP_SIZE, index % GROUP_SIZE, MEMBERS > 0u), EPISODIC);
}

// A lane's first episode is cut at a random step. Otherwise lanes with episodes of one length would
// stay in step for ever, and each rollout would show only one part of an episode.
fn next_episode(run: u32, index: u32, now: u32, is_first: bool) -> Lane {
    let key = key_for(settings[run].seed, FOR_TRAINING, episode_number(index), args.update * HORIZON + now);
    var lane = begin_episode(run, key);
    if is_first {
        var rng = stream_of(key, STAGGER_STREAM, 0u);
        lane.cut = u32(random(&rng) * f32(settings[run].max_steps));
    }
    return lane;
}
