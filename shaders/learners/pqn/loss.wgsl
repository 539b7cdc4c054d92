// PQN's loss: half the squared error of the taken choice's value. Every vec4 runs over the samples `s`.
// Statistics: the squared error, and that value.
#import generated/backpropagation experience/rollout/minibatches

fn differentiate(run: u32, network: u32, s: vec4u, outputs: HeadBlocks) -> Derivatives {
    var head = outputs;
    let taken = actions_of(s, 0u);
    let goal = vec4f(lambda_return(s.x), lambda_return(s.y), lambda_return(s.z), lambda_return(s.w));
    var value = vec4f(0.0);
    var found = Derivatives();
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        let is_taken = vec4f(taken == vec4f(f32(choice)));
        value += is_taken * head[choice / 4u][choice % 4u];
        found.head[choice / 4u][choice % 4u] = is_taken * (head[choice / 4u][choice % 4u] - goal);
    }
    found.statistics = mat4x4f((value - goal) * (value - goal), value, vec4f(0.0), vec4f(0.0));
    return found;
}

// Where a state is worth its best choice, the value plus the advantage is Peng's Q(lambda).
fn lambda_return(sample: u32) -> f32 {
    return rollout[sample].value + rollout[sample].advantage;
}
