// How evolution strategies act. They explore by their weights, and at most by drawing their choices as well.
#import experience/policy

fn best_action(head: Head) -> Controls {
    return likeliest(head);
}

fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision {
    if DISCRETE && settings[run].samples_choices != 0u {
        return drawn_choice(head, stream_of(key, ACTION_STREAM, t));
    }
    return Decision(likeliest(head), 0.0);
}

fn chances(run: u32, head: Head) -> Head {
    if settings[run].samples_choices != 0u {
        return probabilities(head);
    }
    return one_hot(head);
}

fn state_value(run: u32, seen: Features, head: Head) -> f32 {
    return 0.0;
}
