// What a step pays, with constraints: the reward, and then each cost.

alias Paid = vec4f;

fn widened(paid: Paid) -> vec4f {
    return paid;
}

fn narrowed(paid: vec4f) -> Paid {
    return paid;
}
