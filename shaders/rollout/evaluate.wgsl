// Plays a range of steps of an evaluation, with no exploration noise. One invocation owns one
// episode, and stops when it ends, so long episodes count as much as short ones.

// It is a curriculum's test, at the run's own stage.
const STAGE_TEST = 4u;
// Every run plays the policy of the run `args.index`, under its own settings.
const ONE_POLICY = 8u;
// Runs that wait for the others play too.
const EVERY_RUN = 16u;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let index = at.x * GROUP + local;
    let status = runs[run].status;
    let joins = status == WAITING && (args.flags & EVERY_RUN) != 0u;
    if index >= EPISODES || (status != TRAINING && status != DIVERGED && !joins) {
        return;
    }
    var lane = lanes[run * EPISODES + index];
    if args.first == 0u {
        // How many updates pass before the host hears of a divergence depends on timing.
        let updates = select(args.update, runs[run].updates, status != TRAINING);
        let is_test = CURRICULUM && args.flags == STAGE_TEST;
        if is_test {
            take_up_stage(run);
        }
        let purpose = select(FOR_EVALUATION, FOR_CURRICULUM, is_test);
        lane = begin_episode(run, key_for(settings[run].seed, purpose, index, updates));
    }
    let policy = select(run, args.index, args.flags == ONE_POLICY);
    for (var taken = 0u; taken < args.count; taken++) {
        if lane.phase != PLAYING {
            break;
        }
        let seen = checked_observation(run, &lane);
        if lane.phase == FAULTED {
            break;
        }
        let head = infer(network_at(policy, ACTOR), normalize_observation(policy, seen));
        transition(run, &lane, to_env_units(best_action(head)));
    }
    lanes[run * EPISODES + index] = lane;
}
