// How evolution strategies act: with no noise of their own, since they explore by their weights.
#import experience/policy

fn best_action(head: Head) -> Controls {
    return likeliest(head);
}

fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision {
    return Decision(likeliest(head), 0.0);
}

fn chances(run: u32, head: Head) -> Head {
    return one_hot(head);
}

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return 0.0;
}
