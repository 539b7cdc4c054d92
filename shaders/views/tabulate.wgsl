// The table of a finite environment. One invocation owns one row of `table`: `args.transitions`
// transitions as [state][choice][outcome], and then some starts, up to `args.count`.
// A row is the number of the state that it leads to, the chance, the reward and the score.
#import environment/transition generated/numbering generated/table_marks
#reads settings runs weights
#writes table

var<storage> table: array<vec4f>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let row = group.x * GROUP + local;
    if row >= args.count {
        return;
    }
    let key = key_for(settings[run].seed, FOR_VIEWING, row, 0u);
    if row >= args.transitions {
        table[row].x = number_of(begin_episode(run, key).state);
        return;
    }
    var lane = begin_at(run, key, episode_params(run, key, 0.0), numbered_state(row / args.outcomes / OUTPUTS));
    var action = Controls();
    action[0].x = f32(row / args.outcomes % OUTPUTS);
    let earlier_fault = lane.fault;
    if MASKED && allowed_in(lane) != 0u && !has_choice(allowed_in(lane), u32(action[0].x)) {
        table[row].x = NOT_ALLOWED;
        return;
    }

    is_dictated = true;
    dictated_draws = row % args.outcomes;
    dictated_chance = 1.0;
    let feedback = transition(run, &lane, action);
    let next = select(number_of(lane.state), TERMINATES, feedback.terminated);
    // A step that made fewer draws counts only where the rest are 0.
    let chance = select(0.0, dictated_chance, dictated_draws == 0u);
    let fault = first_fault(earlier_fault, feedback.fault);
    let mark = select(UNDEFINED, STUCK, fault == NO_CHOICE);
    table[row] = vec4f(select(next, mark, fault != 0u), chance, feedback.reward, feedback.score);
}
