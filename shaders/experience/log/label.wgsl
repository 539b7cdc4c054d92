// Works out the terms of a log's steps, as if each had just been played. One invocation owns one of `args.count`
// pieces from `args.first`, each a stretch of one episode. `labels` is [run][row], from the run `args.first_run`.
#import environment/transition generated/log generated/logged_expressions
#reads settings
#writes runs labels carried

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.count {
        return;
    }
    let at = args.pieces_at + 4u * (args.first + index);
    let first = logged[at];
    let count = logged[at + 1u];
    let begun = logged[at + 2u];
    let ending = logged[at + 3u];
    let own = run - args.first_run;
    // The longest episodes come first, so an episode's pieces all have the same index.
    let slot = own * args.long_episodes + index;
    let params = episode_params(run, vec4u(), 0.0);
    let gamma = settings[run].gamma;
    is_training = true;

    var memory = Memory();
    var fault = 0u;
    if begun == 0u {
        let state = logged_state(first, false);
        let signals = logged_signals(first, state, params);
        keep_delay(run, vec4u(), &memory);
        let start = Moment(state, signals, params, Controls(), Controls(), 0.0, gamma, false, false, true, 0.0, Company());
        fault = label_step(start, &memory).fault;
    } else if args.carries != 0u {
        memory = carried[slot].memory;
    }
    for (var step = 0u; step < count; step++) {
        let ends = select(GOES_ON, ending, step + 1u == count);
        let entry = (first + step) | select(IS_FOLLOWED, 0u, (ends & UNFOLLOWED) != 0u);
        let raw_action = delayed(logged_action(entry), begun + step == 0u, &memory);
        let state = logged_state(entry, true);
        let signals = logged_signals(entry, state, params);
        let t = f32(begun + step + 1u);
        let terminated = (ends & TERMINATES) != 0u;
        let truncated = (ends & TRUNCATES) != 0u;
        let moment = Moment(state, signals, params, clamp_controls(raw_action), raw_action, t, gamma, terminated, truncated, false, 0.0, Company());
        var feedback = label_step(moment, &memory);
        let label = own * args.rows + first + step;
        for (var term = 0u; term < LABELLED_TERMS; term++) {
            labels[label].terms[term] = feedback.terms[term / 4u][term % 4u];
        }
        fault = first_fault(fault, feedback.fault);
        labels[label].outcome = 2u * fault + u32(feedback.terminated);
    }
    if ending == GOES_ON && args.carries != 0u {
        carried[slot].memory = memory;
    }
    if fault != 0u && runs[run].status == TRAINING {
        runs[run].status = BAD_LABEL;
    }
}
