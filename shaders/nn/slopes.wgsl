// A network's first output, and its derivatives by the inputs that follow the observation.

struct Sloped {
    value: f32,
    by_input: Inputs,
}
