// The one network values each choice, and a state is worth its best.

const VALUER = ACTOR;

fn value_of(outputs: Head) -> f32 {
    var head = outputs;
    var best = head[0].x;
    for (var choice = 1u; choice < OUTPUTS; choice++) {
        best = max(best, head[choice / 4u][choice % 4u]);
    }
    return best;
}
