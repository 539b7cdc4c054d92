// TD3's actor raises the first critic's value of its action. Every vec4 here runs over the four samples `s`.
// Statistics: minus that value, the mean size of the controls, and 1 to count the steps.
#import learners/off_policy/losses

// Past this size, tanh passes on under a tenth of an output's gradient, and soon none. `bounds_coef` pulls it back.
const SATURATING = 2.0;

fn differentiate(run: u32, network: u32, s: vec4u, outputs: HeadBlocks) -> Derivatives {
    var head = outputs;
    var size = vec4f(0.0);
    var found = Derivatives();
    for (var control = 0u; control < OUTPUTS; control++) {
        let output = head[control / 4u][control % 4u];
        let action = squash(output);
        let overshoot = output - clamp(output, vec4f(-SATURATING), vec4f(SATURATING));
        found.head[control / 4u][control % 4u] = (action * action - 1.0) * q_slope(s, 0u, control) + 2.0 * settings[run].bounds_coef * overshoot;
        size += abs(action) / f32(OUTPUTS);
    }
    found.statistics = mat4x4f(-q_value(s, 0u), size, vec4f(1.0), vec4f(0.0));
    return found;
}
