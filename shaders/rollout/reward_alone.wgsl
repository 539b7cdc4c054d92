// What a step pays, without constraints.

alias Paid = f32;

fn widened(paid: Paid) -> vec4f {
    return vec4f(paid, 0.0, 0.0, 0.0);
}

fn narrowed(paid: vec4f) -> Paid {
    return paid.x;
}
