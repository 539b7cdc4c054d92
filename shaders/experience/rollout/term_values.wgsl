// A value for each term of the reward (van Seijen and others, 2017). The critic's first output is the first term's.
// Any costs come next, and then the other terms. All are at their weights and in the learner's units, so they sum to the whole.
#import environment/lane nn/weights

fn output_of(term: u32) -> u32 {
    return select(CONSTRAINTS + term, 0u, term == 0u);
}

fn term_values_in(outputs: Head) -> Terms {
    var head = outputs;
    var values = Terms();
    for (var term = 0u; term < VALUED_TERMS; term++) {
        values[term / 4u][term % 4u] = head[output_of(term) / 4u][output_of(term) % 4u];
    }
    return values;
}

fn whole_value(head: Head) -> f32 {
    var values = term_values_in(head);
    var sum = 0.0;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        sum += dot(values[block], vec4f(1.0));
    }
    return sum;
}

fn keep_terms(run: u32, sample: u32, paid: Terms) {
    var terms = paid;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        rollout[sample].terms[block] = settings[run].term_weights[block] * terms[block];
    }
}

fn keep_term_values(sample: u32, head: Head, is_next: bool) {
    if is_next {
        rollout[sample].next_term_values = term_values_in(head);
    } else {
        rollout[sample].term_values = term_values_in(head);
    }
}

// What the critic should have given for a term, at each of four samples.
fn term_returns_of(s: vec4u, term: u32) -> vec4f {
    let block = term / 4u;
    return vec4f(
        rollout[s.x].terms[block][term % 4u],
        rollout[s.y].terms[block][term % 4u],
        rollout[s.z].terms[block][term % 4u],
        rollout[s.w].terms[block][term % 4u],
    );
}

// Takes each output's error as if the first valued the whole reward, which has these `returns`. Leaves each term's own
// error in its output, and gives that of their sum.
fn split_errors(s: vec4u, outputs: HeadBlocks, returns: vec4f, errors: ptr<function, HeadBlocks>) -> vec4f {
    var head = outputs;
    var whole = -returns;
    for (var term = 0u; term < VALUED_TERMS; term++) {
        let values = head[output_of(term) / 4u][output_of(term) % 4u];
        (*errors)[output_of(term) / 4u][output_of(term) % 4u] = values - term_returns_of(s, term);
        whole += values;
    }
    return whole;
}
