// A critic sees the observation, and then the controls or a flag for each choice.
#import environment/lane nn/weights

// Where no network is a critic, the inputs may have no room for all of the action.
fn with_action(seen: Inputs, controls: Controls) -> Inputs {
    var inputs = seen;
    var action = controls;
    for (var output = 0u; output < min(OUTPUTS, 4u * INPUT_BLOCKS - OBSERVATIONS); output++) {
        let control = select(output, 0u, DISCRETE);
        let value = action[control / 4u][control % 4u];
        inputs[(OBSERVATIONS + output) / 4u][(OBSERVATIONS + output) % 4u] = select(value, f32(value == f32(output)), DISCRETE);
    }
    return inputs;
}
