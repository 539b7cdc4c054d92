// The table of a finite environment. One invocation owns one row of `scratch`: `args.total`
// transitions as [state][choice][outcome], and then some starts, up to `args.count`.
// A row is the number of the state that it leads to, the chance, the reward and the score.

// In place of a state's number.
const TERMINATES = -1.0;
const OFF_THE_TABLE = -2.0;
const UNDEFINED = -3.0;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let row = at.x * GROUP + local;
    if row >= args.count {
        return;
    }
    let key = key_for(settings[run].seed, FOR_VIEWING, row, 0u);
    if row >= args.total {
        scratch[row].x = number_of(begin_episode(run, key).state);
        return;
    }
    let outcomes = args.index;
    var lane = begin_at(run, key, episode_params(run, key, 0.0), numbered_state(row / outcomes / OUTPUTS));
    var action = Controls();
    action[0].x = f32(row / outcomes % OUTPUTS);
    let earlier_fault = lane.fault;

    is_dictated = true;
    dictated_draws = row % outcomes;
    dictated_chance = 1.0;
    let judged = transition(run, &lane, action);
    let next = select(number_of(lane.state), TERMINATES, judged.terminated);
    // A step that made fewer draws counts only where the rest are 0.
    let chance = select(0.0, dictated_chance, dictated_draws == 0u);
    scratch[row] = vec4f(select(next, UNDEFINED, (earlier_fault | judged.fault) != 0u), chance, judged.reward, judged.score);
}
