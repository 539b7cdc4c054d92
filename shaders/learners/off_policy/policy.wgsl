// An actor whose controls pass through tanh, with critics that see the observation and then the action.
// For `sample_replay.wgsl`, the learner's `policy.wgsl` also defines
//
//     const NEXT_ACTOR                  the network that acts at a transition's next state
//     fn fresh_action(run: u32, head: Head, noise: Controls, is_next: bool) -> Decision
#import experience/policy generated/infer learners/off_policy/critic_inputs

fn best_action(head: Head) -> Controls {
    var action = likeliest(head);
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        action[block] = squash(action[block]);
    }
    return action;
}

fn chances(run: u32, head: Head) -> Head {
    return Head();
}

fn state_value(run: u32, seen: Inputs, head: Head) -> f32 {
    return infer(network_at(run, CRITIC1), with_action(seen, best_action(head)))[0].x;
}
