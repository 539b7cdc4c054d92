// The size of the lower of the critics' values, whose mean the actor's loss is divided by.

fn size_of(values: array<f32, 4>) -> f32 {
    return abs(min(values[0], values[1]));
}
